#include "workbench/workbench_fixture.h"

#include <playhead/monitor.h>
#include <playhead/viewport.h>

static double get_box_height(void) {
    return require_number_at(call_command("get", "{\"target\": \"object:box\", \"key\": \"at\"}"),
                             "1");
}

static bool files_are_equal(const char *a, const char *b) {
    return bytes_are_equal(test_read(test_path(a)), test_read(test_path(b)));
}

static void save_screenshot(const char *name) {
    call_command("screenshot",
                 ph_arena_format(test_arena(), "{\"path\": \"%s\", \"width\": 96, \"height\": 64}",
                                 test_path(name)));
}

TEST(stop_restores_the_state_and_the_image_and_play_writes_no_file) {
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    const ph_value *before = call_command("dump", NULL);
    save_screenshot("before.png");
    call_command("play", "{\"paused\": true}");
    REQUIRE(process_exists(get_status()->host_pid));
    step_ticks(30);
    REQUIRE(get_box_height() < 0.5);
    save_screenshot("during.png");
    const int host = get_status()->host_pid;
    assert_string_equal(require_text_at(call_command("stop", NULL), "state"), "editing");
    REQUIRE(ph_value_equal(before, call_command("dump", NULL)));
    save_screenshot("after.png");
    REQUIRE(files_are_equal("before.png", "after.png") &&
            !files_are_equal("before.png", "during.png"));
    assert_int_equal(count_files(test_directory()), 5);
    WAIT_UNTIL(!process_exists(host));
    workbench_fixture_close();
}

TEST(a_plays_bookmarks_and_camera_end_with_it) {
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    step_ticks(3);
    assert_int_equal(call_command("bookmark", NULL)->count, 1);
    call_command("view", "{\"free\": true}");
    REQUIRE(ph_workbench_camera_is_free(workbench));

    call_command("restart", NULL);
    assert_int_equal(call_command("bookmarks", NULL)->count, 0);
    REQUIRE(get_status()->state == PH_PAUSED && !ph_workbench_camera_is_free(workbench));
    call_command("bookmark", NULL);

    call_command("stop", NULL);
    assert_int_equal(call_command("bookmarks", NULL)->count, 0);
    call_command("details", NULL);
    expect_rejection(PH_MISSING, "remove_bookmark", "{\"tick\": 0}");
    expect_rejection(PH_WRONG_STATE, "seek", "{\"tick\": 1}");
    const char *const methods[] = {"bookmark", "marks", "costs", "trail", "restore_future"};
    for (size_t i = 0; i < PH_COUNT(methods); i++)
        expect_rejection(PH_WRONG_STATE, methods[i], NULL);
    workbench_fixture_close();
}

TEST(redundant_commands_succeed_and_wrong_ones_change_nothing) {
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("pause", NULL);
    call_command("resume", NULL);
    call_command("stop", NULL);
    call_command("interrupt", NULL);
    expect_rejection(PH_WRONG_STATE, "step", NULL);
    expect_rejection(PH_MISSING, "reload", NULL);
    call_command("play", NULL);
    const int host = get_status()->host_pid;
    call_command("play", "{\"paused\": true}");
    call_command("interrupt", NULL);
    REQUIRE(get_status()->state == PH_PLAYING && get_status()->host_pid == host);
    expect_rejection(PH_WRONG_STATE, "step", NULL);
    WAIT_UNTIL(get_status()->tick > 2);
    call_command("pause", NULL);

    const uint64_t hash = get_status()->hash;
    expect_rejection(PH_UNKNOWN_NAME, "fly", NULL);
    assert_string_equal(expect_rejection(PH_UNKNOWN_KEY, "step", "{\"tick\": 1}")->error.key,
                        "tick");
    expect_rejection(PH_WRONG_TYPE, "step", "{\"ticks\": 1.5}");
    expect_rejection(PH_OUT_OF_RANGE, "step", "{\"ticks\": -1}");
    expect_rejection(PH_UNKNOWN_NAME, "get", "{\"target\": \"object:bx\", \"key\": \"at\"}");
    expect_rejection(PH_UNKNOWN_NAME, "input", "{\"action\": \"go\", \"value\": true}");
    expect_rejection(PH_OUT_OF_RANGE, "screenshot", "{\"path\": \"x.png\", \"width\": 0}");
    call_command("status", NULL);
    REQUIRE(get_status()->hash == hash);
    workbench_fixture_close();
}

static const ph_value *step_to_an_event(void) {
    for (int i = 0; i < 120; i++) {
        step_ticks(1);
        const ph_value *events = call_command("events", NULL);
        if (events->count > 0) return events;
    }
    FAIL("nothing touched");
}

TEST(objects_come_and_go_at_the_next_tick_and_events_name_them) {
    workbench_fixture_play(NULL);
    call_command("destroy", "{\"name\": \"box\"}");
    call_command("spawn",
                 "{\"object\": {\"name\": \"ball\", \"mesh\": \"sphere\", \"at\": [0, 0.2, 0], "
                 "\"body\": {}}}");
    assert_near(get_box_height(), 1, 0);
    const ph_value *events = step_to_an_event();
    expect_rejection(PH_UNKNOWN_NAME, "get", "{\"target\": \"object:box\"}");
    assert_string_equal(require_text_at(events, "0.phase"), "begin");
    assert_string_equal(require_text_at(events, "0.a"), "floor");
    assert_string_equal(require_text_at(events, "0.b"), "ball");
    workbench_fixture_close();
}

TEST(status_interrupt_and_stop_overtake_a_long_step_and_nothing_else_does) {
    workbench_fixture_play(NULL);
    const command_response *long_step = send_command("step", "{\"ticks\": 1e15}");
    const command_response *queued = send_command("get", "{\"target\": \"camera\"}");
    WAIT_UNTIL(get_status()->tick > 0);
    // A command sent too soon is treated as a script's next line, and stays in queue order.
    for (uint64_t seen = 0, reports = 0; reports < 12; reports++, seen = get_status()->tick) {
        WAIT_UNTIL(get_status()->tick > seen);
    }
    call_command("status", NULL);
    REQUIRE(!long_step->is_received && !queued->is_received);

    const int host = get_status()->host_pid;
    const command_response *interrupt = await_response(send_command("interrupt", NULL));
    REQUIRE(long_step->error.code == PH_OK && long_step->sequence < interrupt->sequence);
    REQUIRE(get_status()->host_pid == host && get_status()->fault.kind == PH_FAULT_NONE);

    long_step = send_command("step", "{\"ticks\": 1e15}");
    call_command("stop", NULL);
    REQUIRE(long_step->error.code == PH_WRONG_STATE && get_status()->state == PH_EDITING);
    workbench_fixture_close();
}

TEST(a_repeated_request_gets_its_first_outcome_and_a_late_one_is_rejected) {
    workbench_fixture_play(NULL);
    const char *once = ph_arena_format(test_arena(), "{\"request_id\": \"a\", \"session\": %.0f}",
                                       require_number_at(call_command("status", NULL), "session"));
    const ph_value *first = call_command("step", once);
    step_ticks(1);
    REQUIRE(ph_value_equal(first, call_command("step", once)));
    assert_int_equal(get_status()->tick, 2);
    expect_rejection(PH_CONFLICT, "pause", once);

    const char *stale_params =
        ph_arena_format(test_arena(), "{\"session\": %.0f}", require_number_at(first, "session"));
    call_command("restart", NULL);
    expect_rejection(PH_STALE_HANDLE, "step", stale_params);
    expect_rejection(PH_STALE_HANDLE, "stop", stale_params);
    REQUIRE(get_status()->state == PH_PAUSED && get_status()->tick == 0);
    workbench_fixture_close();
}

TEST(timing_has_the_latest_frames_and_each_system) {
    workbench_fixture_play(NULL);
    call_command("speed", "{\"speed\": 16}");
    call_command("resume", NULL);
    ph_timing timing;
    WAIT_UNTIL((ph_workbench_timing(workbench, &timing), timing.frame_count == PH_TIMED_FRAMES));
    call_command("pause", NULL);
    const ph_value *reported = call_command("timing", NULL);
    assert_near(require_number_at(reported, "target"), 1.0 / 60, 1e-6);
    REQUIRE(require_number_at(reported, "frames.119.ticks") >= 1 &&
            require_number_at(reported, "frames.119.interval") > 0);
    REQUIRE(require_number_at(reported, "systems.physics") > 0);
    workbench_fixture_close();
}

TEST(each_play_starts_with_clean_statics_and_ends_all_that_it_started) {
    workbench_fixture_play(
        GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, child)",
             .top =
                 "static void stop(ph_world *world) { ph_log(world, \"bye\"); for (;;) pause(); }",
             .tick = "static int calls; s->count = ++calls + ph_input(world, \"go\").held * 100;\n"
                     "if (calls == 4 && !(s->child = fork())) for (setsid();;) pause();",
             .members = ".stop = stop"));
    const char *hash = require_text_at(step_ticks(3), "hash");
    call_command("input", "{\"action\": \"go\", \"value\": true}");
    step_ticks(2);
    assert_near(get_state_number("count"), 105, 0);
    const int host = get_status()->host_pid, child = (int)get_state_number("child");
    REQUIRE(process_exists(child));

    call_command("restart", NULL);
    REQUIRE(count_log_lines("bye") == 1);
    WAIT_UNTIL(!process_exists(host) && !process_exists(child) &&
               count_log_lines("was killed") == 1);
    assert_string_equal(require_text_at(step_ticks(3), "hash"), hash);
    workbench_fixture_close();
}
