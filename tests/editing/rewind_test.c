// History and recordings, through the workbench and the command line.
#include "editing/editing_fixture.h"

#include <playhead/recording.h>

#include <inttypes.h>

static void seek_to(int tick) { call_formatted("seek", "{'tick': %d}", tick); }

static void set_go_input(bool held) {
    call_formatted("input", "{'action': 'go', 'value': %s}", held ? "true" : "false");
}

static const char *errors;

static int run_playhead(const char *const *argv) {
    const int exit_status = child_wait(child_start(".command", argv));
    errors = child_read_stderr(".command");
    return exit_status;
}
#define PLAYHEAD(...) run_playhead(ARGV(BINARY_DIR "/bin/playhead", __VA_ARGS__))

static const char *format_counter_game(const char *at_600) {
    return GAME(.tick = ph_arena_format(test_arena(),
                                        "s->count += ph_input(world, \"go\").held;\n    if "
                                        "(ph_world_tick(world) == 600 && s->count > 25) %s;",
                                        at_600));
}

TEST(after_a_crash_at_tick_600_the_same_input_plays_through_the_fix) {
    workbench_fixture_play(format_counter_game("*(volatile int *)8 = 1"));
    step_ticks(550);
    set_go_input(true);
    step_ticks(30);
    set_go_input(false);
    step_ticks(100);
    REQUIRE(get_status()->fault.kind == PH_FAULT_CRASH && get_status()->tick == 599);
    call_formatted("record", "{'path': '%s'}", test_path("bug.recording"));
    assert_int_equal(PLAYHEAD("replay", test_path("bug.recording")), 1);

    call_formatted("step_back", "{'ticks': 60}");
    assert_near(get_state_number("count"), 0, 0);
    reload_source(format_counter_game("s->count += 1000"));
    step_ticks(100);
    REQUIRE(get_status()->tick == 639 && get_status()->fault.kind == PH_FAULT_NONE);
    assert_near(get_state_number("count"), 1030, 0);
    // The bug report has become a regression test.
    assert_int_equal(PLAYHEAD("replay", test_path("bug.recording"), "--input-only"), 0);
}

TEST(a_recording_replays_with_unsaved_changes_and_names_the_first_tick_that_differs) {
    write_box_project(GAME(.tick = "s->count += ph_input(world, \"go\").held;"));
    workbench_fixture_open((ph_workbench_desc){0});
    set_key("object:box", "at", "[0, 4, 0]");
    call_formatted("play", "{'paused': true, 'seed': 7}");
    step_ticks(20);
    set_go_input(true);
    set_key("object:box", "body.velocity", "[1, 0, 0]");
    // Edits kept and saved during the play must not change the recording's scene.
    call_command("keep", NULL);
    call_command("save", NULL);
    step_ticks(40);
    call_formatted("bookmark", "{'tick': 30, 'name': 'here'}");
    const uint64_t hash = get_status()->hash;
    const char *file = test_path("run.recording");
    call_formatted("record", "{'path': '%s'}", file);
    assert_int_equal(PLAYHEAD("replay", file, "--dump", "-"), 0);
    assert_contains(child_read_stdout(".command"),
                    ph_arena_format(test_arena(), "%016" PRIx64, hash));

    call_formatted("replay", "{'path': '%s'}", file);
    REQUIRE(get_status()->tick == 0 && get_status()->last_tick == 60);
    assert_json(call_command("bookmarks", NULL), "[{'tick': 30, 'name': 'here'}]");
    seek_to(60);
    REQUIRE(get_status()->hash == hash && !get_status()->diverged);
    seek_to(10);
    set_key("camera", "fov", "70");
    REQUIRE(get_status()->last_tick == 10);
    call_command("stop", NULL);
    assert_value("object:box", "body.velocity", "[1, 0, 0]");

    write_game_source(GAME(.tick = "s->count += 2 * ph_input(world, \"go\").held;"));
    assert_int_equal(PLAYHEAD("replay", file), 1);
    assert_contains(errors, "tick 21");
    assert_int_equal(PLAYHEAD("replay", file, "--update"), 0);
    assert_int_equal(PLAYHEAD("replay", file), 0);

    write_game_source(GAME(.tick = "static _Thread_local int hidden; s->count = ++hidden;"));
    assert_int_equal(PLAYHEAD("verify", test_directory(), "--ticks", "30"), 1);
    assert_contains(errors, "count");
}

TEST(a_recording_that_is_cut_corrupt_newer_or_foreign_is_rejected) {
    workbench_fixture_play(NULL);
    step_ticks(10);
    call_formatted("record", "{'path': '%s'}", test_path("good.recording"));
    const ph_bytes good = test_read(test_path("good.recording"));
    const char *params =
        ph_arena_format(test_arena(), "{'path': '%s'}", test_path("bad.recording"));
    for (size_t size = 0; size < good.size; size += 7) {
        test_write_bytes("bad.recording", (ph_bytes){good.data, size});
        expect_error(PH_MALFORMED, "replay", params);
    }
    uint8_t *bytes = memcpy(ph_arena_alloc(test_arena(), good.size), good.data, good.size);
    bytes[good.size - 3] ^= 1;
    test_write_bytes("bad.recording", (ph_bytes){bytes, good.size});
    assert_contains(expect_error(PH_MALFORMED, "replay", params)->message, "damaged");
    bytes[8] = PH_RECORDING_FORMAT + 1;
    test_write_bytes("bad.recording", (ph_bytes){bytes, good.size});
    expect_error(PH_TOO_NEW, "replay", params);
    REQUIRE(get_status()->tick == 10);

    test_write("other/project.toml", "[project]\nname = 'other'\n");
    test_write("other/main.scene.toml", BOX("box", ""));
    assert_int_equal(
        PLAYHEAD("replay", test_path("good.recording"), "--project", test_path("other")), 1);
    assert_contains(errors, "another project");
}

TEST(a_branch_can_be_undone_once_and_loses_no_pending_edit) {
    workbench_fixture_play(NULL);
    step_ticks(30);
    set_key("camera", "fov", "70");
    step_ticks(30);
    const uint64_t hash = get_status()->hash;
    seek_to(10);
    REQUIRE(get_status()->has_future && get_status()->pending == 1);
    set_key("object:box", "at", "[2, 2, 0]");
    REQUIRE(get_status()->last_tick == 10 && get_status()->pending == 2);
    call_command("restore_future", NULL);
    seek_to(60);
    REQUIRE(get_status()->hash == hash && get_status()->pending == 2);
    expect_rejection(PH_MISSING, "restore_future", NULL);
    assert_string_equal(expect_error(PH_OUT_OF_RANGE, "seek", "{'tick': 61}")->key, "tick");
}

static double get_last_height(const ph_value *series) {
    const ph_value *values = ph_value_at(series, "values");
    REQUIRE(values && values->count > 0);
    return require_number_at(&values->items[values->count - 1], "1");
}

TEST(in_a_loop_a_new_value_redraws_the_trail_beside_the_old_one) {
    workbench_fixture_play(NULL);
    step_ticks(20);
    call_formatted("select", "{'targets': ['object:box']}");
    call_formatted("loop", "{'first': 0, 'last': 20}");
    call_command("pause", NULL);
    seek_to(0);
    const double fallen = get_last_height(call_command("trail", NULL));
    REQUIRE(fallen < 0.5);
    set_key("object:box", "body.gravity_scale", "0");
    const ph_value *trail = call_command("trail", NULL);
    assert_near(get_last_height(trail), 1, 1e-6);
    assert_near(get_last_height(ph_value_at(trail, "old")), fallen, 0);
    assert_near(get_last_height(call_formatted("plot", "{'target': 'object:box', 'key': 'at'}")), 1,
                1e-6);
    assert_string_equal(require_text_at(call_command("marks", NULL), "0.kind"), "edit");
    REQUIRE(get_status()->looping && get_status()->last_tick == 20);
}

TEST(any_tick_becomes_a_scene_that_plays_on_from_there) {
    workbench_fixture_play(GAME(.tick = "s->count++;"));
    call_formatted("spawn",
                   "{'object': {'name': 'ball', 'mesh': 'sphere', 'at': [3, 9, 0], 'body': {}}}");
    step_ticks(40);
    const ph_vec3 later = get_vector("object:ball", "at");
    seek_to(25);
    const char *params =
        ph_arena_format(test_arena(), "{'path': '%s'}", test_path("moment.scene.toml"));
    call_formatted("write_scene", "%s", params);
    expect_error(PH_CONFLICT, "write_scene",
                 ph_arena_format(test_arena(), "{'path': '%s'}", test_path("main.scene.toml")));
    call_command("stop", NULL);
    call_formatted("open", "%s", params);
    call_formatted("play", "{'paused': true}");
    step_ticks(15);
    assert_near(get_state_number("count"), 40, 0);
    assert_vector(get_vector("object:ball", "at"), later.x, later.y, later.z);
}
