#include "workbench/workbench_fixture.h"

#include <playhead/terrain.h>

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define SCENE                                                                                      \
    "[[terrain]]\nname = 'green hills'\nat = [-16, 0, -16]\ntiles = [2, 2]\nsamples = 17\n"        \
    "[[object]]\nname = 'box'\nmesh = 'box'\nat = [0, 0.5, 0]\nbody = {}\n"
#define HEIGHTS "green-hills.heights"
#define RAISE(more) "{\"at\": [0, 0], \"radius\": 9, \"strength\": 2" more "}"

static void open_hills(void) {
    test_write("main.scene.toml", SCENE);
    workbench_fixture_open((ph_workbench_desc){0});
}

static float get_ground_height(void) {
    float y;
    REQUIRE(ph_relief_height(ph_workbench_frame(workbench)->reliefs, (ph_vec2){0, 0}, &y));
    return y;
}

static bool is_on_disk(const char *file) { return access(test_path(file), F_OK) == 0; }

TEST(strokes_while_editing_are_undone_as_one_and_saved_to_a_file_of_their_own) {
    open_hills();
    call_command("sculpt", RAISE(""));
    call_command("sculpt", RAISE(", \"merge\": true"));
    assert_near(get_ground_height(), 4, 0);
    assert_near(require_number_at(
                    call_command("get", "{\"target\": \"object:box\", \"key\": \"at\"}"), "1"),
                0.5, 0);
    call_command("undo", NULL);
    assert_near(get_ground_height(), 0, 0);
    assert_false(get_status()->unsaved);
    call_command("sculpt", RAISE(", \"brush\": \"lower\""));
    call_command("rename", "{\"target\": \"object:box\", \"name\": \"crate\"}");
    assert_near(get_ground_height(), -2, 0);
    assert_false(is_on_disk(HEIGHTS));
    call_command("save", NULL);
    assert_contains((const char *)test_read(test_path("main.scene.toml")).data,
                    "samples = 17\nheights = ");

    workbench_fixture_open((ph_workbench_desc){0});
    assert_near(get_ground_height(), -2, 0);
    const ph_bytes saved = test_read(test_path(HEIGHTS));
    call_command(
        "sculpt",
        "{\"at\": [0, 0], \"radius\": 30, \"brush\": \"flatten\", \"height\": 5, \"strength\": 9}");
    call_command("save", NULL);
    call_command("undo", NULL);
    call_command("save", NULL);
    const ph_bytes again = test_read(test_path(HEIGHTS));
    assert_int_equal(again.size, saved.size);
    assert_memory_equal(again.data, saved.data, saved.size);
    workbench_fixture_close();
}

TEST(a_stroke_during_play_lifts_what_rests_there_rewinds_and_can_be_kept) {
    open_hills();
    call_command("play", "{\"paused\": true}");
    step_ticks(30);
    call_command("sculpt", RAISE(""));
    step_ticks(60);
    assert_near(require_number_at(
                    call_command("get", "{\"target\": \"object:box\", \"key\": \"at\"}"), "1"),
                2.5, 0.1);
    assert_int_equal(get_status()->pending, 4);
    call_command("seek", "{\"tick\": 30}");
    assert_near(get_ground_height(), 0, 0);
    call_command("seek", "{\"tick\": 31}");
    assert_near(get_ground_height(), 2, 0);
    call_command("sculpt", RAISE(""));
    call_command("undo", NULL);
    assert_near(get_ground_height(), 2, 0);
    call_command("stop", NULL);
    assert_near(get_ground_height(), 0, 0);
    call_command("keep", NULL);
    call_command("save", NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    assert_near(get_ground_height(), 2, 0);
    workbench_fixture_close();
}

TEST(a_recording_holds_strokes_that_were_never_saved) {
    open_hills();
    const char *file =
        ph_arena_format(test_arena(), "{\"path\": \"%s\"}", test_path("hill.recording"));
    // First with no heights on disk, then with lower ones.
    for (int strokes = 1; strokes <= 2; strokes++) {
        call_command("sculpt", RAISE(""));
        call_command("play", "{\"paused\": true}");
        step_ticks(60);
        const uint64_t hash = get_status()->hash;
        call_command("record", file);
        call_command("stop", NULL);
        call_command("undo", NULL);

        call_command("replay", file);
        call_command("seek", "{\"tick\": 60}");
        assert_near(get_ground_height(), 2 * strokes, 0);
        REQUIRE(get_status()->hash == hash && !get_status()->diverged);
        call_command("stop", NULL);
        call_command("redo", NULL);
        call_command("save", NULL);
    }
    workbench_fixture_close();
}

TEST(a_bad_stroke_is_rejected_by_its_key) {
    open_hills();
    assert_string_equal(
        expect_rejection(PH_OUT_OF_RANGE, "sculpt", "{\"at\": [0, 0], \"radius\": 0}")->error.key,
        "radius");
    assert_string_equal(expect_rejection(PH_WRONG_TYPE, "sculpt", "{\"at\": [0, 0, 0]}")->error.key,
                        "at");
    assert_contains(
        expect_rejection(PH_UNKNOWN_NAME, "sculpt", RAISE(", \"brush\": \"rise\""))->error.message,
        "raise");
    assert_contains(
        expect_rejection(PH_UNKNOWN_NAME, "sculpt", RAISE(", \"terrain\": \"green hill\""))
            ->error.message,
        "green hills");
    expect_rejection(PH_UNKNOWN_NAME, "set",
                     "{\"target\": \"terrain:x\", \"key\": \"patch.0.0\", \"value\": 1}");
    expect_rejection(PH_WRONG_TYPE, "set",
                     "{\"target\": \"terrain:green hills\", \"key\": \"patch.0.0\", \"value\": 1}");
    call_command("sculpt", "{\"at\": [99, 0]}");
    assert_false(get_status()->unsaved);
    workbench_fixture_close();
}

TEST(a_heights_file_that_is_corrupt_under_the_editor_is_named_and_nothing_is_lost) {
    test_write(HEIGHTS, "someone else's");
    open_hills();
    call_command("sculpt", RAISE(""));
    call_command("save", NULL);
    assert_string_equal((const char *)test_read(test_path(HEIGHTS)).data, "someone else's");
    test_write("green-hills-2.heights", "damage");
    call_command("watch", NULL);
    call_command("sculpt", RAISE(""));
    assert_string_equal(expect_rejection(PH_CONFLICT, "save", NULL)->error.file,
                        "green-hills-2.heights");
    assert_contains(expect_rejection(PH_MALFORMED, "revert", NULL)->error.message,
                    "green-hills-2.heights");
    call_command("save", "{\"overwrite\": true}");
    workbench_fixture_open((ph_workbench_desc){0});
    assert_near(get_ground_height(), 4, 0);
    workbench_fixture_close();
}

TEST(unsaved_strokes_outlive_a_killed_editor) {
    test_write("main.scene.toml", SCENE);
    const pid_t editor = fork();
    if (editor == 0) {
        workbench_fixture_open((ph_workbench_desc){0});
        call_command("sculpt", RAISE(""));
        call_command("sculpt", RAISE(""));
        raise(SIGKILL);
    }
    assert_int_equal(child_wait(editor), 128 + SIGKILL);
    workbench_fixture_open((ph_workbench_desc){0});
    assert_near(get_ground_height(), 4, 0);
    call_command("save", NULL);
    assert_true(is_on_disk(HEIGHTS));
    workbench_fixture_close();
}

TEST(a_click_picks_the_terrain_unless_an_object_is_nearer) {
    open_hills();
    call_command("view", "{\"at\": [0, 20, 1], \"look_at\": [0, 0, 0]}");
    assert_string_equal(require_text_at(call_command("pick", "{\"at\": [0.5, 0.5]}"), "target"),
                        "object:box");
    call_command("sculpt", RAISE(""));
    assert_string_equal(require_text_at(call_command("pick", "{\"at\": [0.5, 0.5]}"), "target"),
                        "terrain:green hills");
    workbench_fixture_close();
}

TEST(play_lists_what_runs_and_what_is_missing_and_only_the_host_loads_a_plugin) {
    test_write_bytes("tide.so", test_read(BINARY_DIR "/tests/tide.so"));
    test_write("project.toml", "[game]\nplugins = ['tide.so', 'gone.so']");
    open_hills();
    assert_int_equal(call_command("systems", NULL)->count, 0);
    call_command("play", "{\"paused\": true}");
    const ph_value *systems = call_command("systems", NULL),
                   *last = &systems->items[systems->count - 1];
    assert_string_equal(require_text_at(last, "name"), "the plugin gone.so");
    assert_string_equal(require_text_at(last, "state"), "missing");
    assert_string_equal(require_text_at(last - 1, "said"), "a buoy");
    assert_int_equal(count_log_lines("playing without the plugin gone.so"), 1);
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    for (char line[1024]; fgets(line, sizeof line, maps);) assert_null(strstr(line, "tide.so"));
    fclose(maps);
    workbench_fixture_close();
}
