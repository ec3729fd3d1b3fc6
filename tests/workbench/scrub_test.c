// Dragging the timeline: a tick's preview is shown at once, and the exact state follows.
#include "support/json_helpers.h"
#include "workbench/workbench_fixture.h"

#include <playhead/scrubbing.h>
#include <playhead/viewport.h>

// Scrubs to `tick` and waits for the seek. Returns whether there was a preview, which must show
// what the exact frame shows.
static bool scrub_and_compare(uint64_t tick) {
    REQUIRE(get_status()->tick != tick);
    ph_workbench_scrub(workbench, tick);
    const ph_frame preview = *ph_workbench_frame(workbench);
    REQUIRE(ph_workbench_viewport(workbench)->frame->tick == preview.tick);
    ph_affine poses[PH_PAGE_SIZE];
    ph_look looks[PH_PAGE_SIZE];
    memcpy(poses, preview.pages->poses, sizeof poses);
    memcpy(looks, preview.pages->looks, sizeof looks);

    call_command("bookmarks", NULL);
    const ph_frame *exact = ph_workbench_frame(workbench);
    REQUIRE(exact->tick == tick && get_status()->tick == tick);
    if (preview.tick != tick) return false;
    assert_memory_equal(looks, exact->pages->looks, sizeof looks);
    assert_memory_equal(&preview.camera, &exact->camera, sizeof preview.camera);
    for (uint32_t slot = 0; slot < PH_PAGE_SIZE; slot++) {
        for (int i = 0; ph_look_is_drawn(&looks[slot]) && i < 12; i++)
            assert_near(poses[slot].m[i / 4][i % 4], exact->pages->poses[slot].m[i / 4][i % 4],
                        1.0 / 64);
    }
    return true;
}

static void throw_box(int speed) {
    call_command("set", ph_arena_format(test_arena(),
                                        "{\"target\": \"object:box\", \"key\": \"body.velocity\", "
                                        "\"value\": [1, %d, 0]}",
                                        speed));
}

TEST(a_preview_has_the_poses_objects_and_camera_of_its_tick) {
    workbench_fixture_play(NULL);
    step_ticks(10);
    call_command("spawn",
                 "{\"object\": {\"name\": \"ball\", \"mesh\": \"sphere\", \"at\": [0, 9, 0], "
                 "\"body\": {\"spin\": [90, 0, 200]}}}");
    call_command("set", "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 60}");
    step_ticks(40);
    call_command("destroy", "{\"name\": \"box\"}");
    step_ticks(40);
    const uint64_t ticks[] = {5, 89, 10, 11, 50, 51, 33, 1, 90};
    for (size_t i = 0; i < PH_COUNT(ticks); i++) REQUIRE(scrub_and_compare(ticks[i]));
    workbench_fixture_close();
}

TEST(a_replaced_future_is_never_previewed) {
    workbench_fixture_play(NULL);
    step_ticks(60);
    call_command("seek", "{\"tick\": 10}");
    throw_box(8);
    step_ticks(30);
    REQUIRE(scrub_and_compare(25) && scrub_and_compare(5));
    call_command("restore_future", NULL);
    REQUIRE(!scrub_and_compare(26) && scrub_and_compare(55));
    REQUIRE(scrub_and_compare(26)); // the seek has recorded it again
    workbench_fixture_close();
}

TEST(commands_see_exact_states_in_the_order_sent) {
    const char *position = "{\"target\": \"object:box\", \"key\": \"at\"}";
    workbench_fixture_play(NULL);
    throw_box(8);
    step_ticks(20);
    const ph_value *expected = call_command("get", position);
    step_ticks(40);

    ph_workbench_scrub(workbench, 50);
    ph_workbench_scrub(workbench, 20);
    REQUIRE(get_status()->tick == 60 && ph_workbench_get_scrub_tick(workbench) == 20);
    const command_response *response = send_command("get", position);
    send_command("branch", NULL);
    ph_workbench_scrub(workbench, 7);
    REQUIRE(ph_value_equal(&await_response(response)->result, expected));
    call_command("bookmarks", NULL);
    REQUIRE(get_status()->tick == 7 && get_status()->last_tick == 20);
    workbench_fixture_close();
}

TEST(previews_stay_within_the_budget_and_the_oldest_are_dropped) {
    enum { BUDGET = 4 << 20 };
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){.history_bytes = BUDGET});
    call_command("play", "{\"paused\": true}");
    throw_box(400); // each tick then needs a whole page
    step_ticks(200);
    REQUIRE(get_status()->history_bytes > BUDGET / 5 && get_status()->history_bytes <= BUDGET);
    REQUIRE(scrub_and_compare(170) && !scrub_and_compare(get_status()->first_tick + 20));
    workbench_fixture_close();
}

TEST(another_level_and_a_crash_fall_back_to_the_seek) {
    test_write("second.scene.toml", "[[object]]\nname = 'ball'\nmesh = 'sphere'\nbody = {}\n");
    workbench_fixture_play(
        GAME(.tick = "if (++s->count == 20) ph_level_change(world, \"second.scene.toml\");"
                     "if (ph_input(world, \"go\").held) abort();"));
    step_ticks(40);
    REQUIRE(scrub_and_compare(30) && scrub_and_compare(20));
    REQUIRE(!scrub_and_compare(10) && scrub_and_compare(19));
    REQUIRE(!scrub_and_compare(40));

    call_command("input", "{\"action\": \"go\", \"value\": true}");
    step_ticks(1);
    REQUIRE(get_status()->fault.kind == PH_FAULT_CRASH);
    REQUIRE(!scrub_and_compare(5) && scrub_and_compare(4));
    workbench_fixture_close();
}

static bool count_down(void *context) { return --*(int *)context < 0; }

TEST(a_cancelled_seek_pauses_at_the_exact_state_of_an_earlier_tick) {
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    ph_session *session =
        ph_session_create(&(ph_session_desc){.scene = ph_workbench_scene(workbench)}, NULL);
    REQUIRE_OK(ph_session_play(session, &(ph_play_desc){.paused = true}, &test_error));
    REQUIRE_OK(ph_session_step(session, 2, &test_error));
    const uint64_t expected_hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_step(session, 30, &test_error));

    int remaining_ticks = 2;
    const ph_cancellation cancellation = {count_down, &remaining_ticks};
    REQUIRE_OK(ph_session_seek_cancellable(session, 4, cancellation, &test_error));
    REQUIRE(ph_session_get_status(session).tick == 2 && ph_session_hash(session) == expected_hash);
    ph_session_destroy(session);
    workbench_fixture_close();
}
