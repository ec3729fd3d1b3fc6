// The files in release-0.1/ were written by that release, and must always open whole. Never
// regenerate them.
#include "editing/editing_fixture.h"

#include <playhead/json.h>
#include <playhead/recording.h>
#include <playhead/terrain.h>

#include <stdlib.h>

#define FIXTURES SOURCE_DIR "/tests/compatibility/release-0.1/"
#define RECORDING FIXTURES "play.recording"
#define RUN_PLAYHEAD(...)                                                                          \
    child_wait(child_start(".command", ARGV(BINARY_DIR "/bin/playhead", __VA_ARGS__)))

static void copy_fixture(const char *name, const char *destination) {
    const char *source = ph_arena_format(test_arena(), FIXTURES "%s", name);
    assert_int_equal(child_wait(child_start(".copy", ARGV("cp", "-rT", source, destination))), 0);
}

static float get_hill_height(void) {
    float height;
    REQUIRE(ph_relief_height(ph_workbench_frame(workbench)->reliefs, (ph_vec2){0, 0}, &height));
    return height;
}

static const char *get_dumped_state(const char *key) {
    const char *text = child_read_stdout(".command");
    const ph_value dump = parse_json(text, strlen(text));
    ph_buffer json = {0};
    ph_json_write(ph_value_at(&dump, key), &json);
    const char *result = ph_arena_text(test_arena(), (const char *)json.data, json.size);
    ph_buffer_free(&json);
    return result;
}

TEST(heights_open) {
    copy_fixture("project", test_directory());
    workbench_fixture_open((ph_workbench_desc){0});
    assert_near(get_hill_height(), 2, 0);
    workbench_fixture_close();
}

TEST(unsaved_work_and_unkept_live_edits_open) {
    copy_fixture("project", test_directory());
    copy_fixture("unsaved-work", test_path(".playhead"));
    workbench_fixture_open((ph_workbench_desc){0});
    assert_value("object:sign", "at", "[6, 1, 0]");
    assert_near(get_hill_height(), 3, 0);
    assert_int_equal(get_status()->pending, 2);
    call_command("keep", NULL);
    assert_value("object:crate", "body.friction", "0.75");
    assert_value("tunable:reward", "value", "25");
    workbench_fixture_close();
}

static void check_saved_game_and_settings(void) {
    test_write(".data/playhead/keeper/settings.toml", ""); // makes the directories
    copy_fixture("player", test_path(".data/playhead/keeper"));
    call_command("play", "{\"paused\": true, \"saves\": true}");
    assert_value("state", "", "{'score': 120, 'hero': 'Zoë', 'press_ticks': [3, 11, 41]}");

    enum { KEY_G = 10 }; // which the stored settings bind to "go"
    ph_workbench_feed(workbench, &(ph_device_event){PH_DEVICE_KEY, KEY_G, .down = true});
    step_ticks(1);
    assert_near(get_state_number("score"), 130, 0);
    assert_int_equal(count_log_lines("settings.toml"), 0);
}

static void check_recording_in_the_editor(void) {
    call_formatted("replay", "{'path': '%s', 'input_only': true}", RECORDING);
    REQUIRE(count_log_lines("simulation version 1") > 0);
    assert_json(call_command("bookmarks", NULL), "[{'tick': 30, 'name': 'halfway'}]");
    step_ticks(60);
    assert_value("state", "", "{'score': 120, 'hero': 'Zoë', 'press_ticks': [3, 11, 41]}");
    assert_value("object:sign", "at", "[6, 1, 0]");
    REQUIRE(can_get_target("object:extra"));
}

// A changed constant stands in for a change to the simulation, which may not affect this scene.
static void check_mismatch_names_the_version(void) {
    const char *source = read_file_text("src/game.c"),
               *rest = strstr(source, "ph_world_tick(world)");
    write_game_source(
        ph_arena_format(test_arena(), "%.*s1000 + (int)%s", (int)(rest - source), source, rest));
    assert_int_equal(RUN_PLAYHEAD("replay", RECORDING, "--project", test_directory(), "--dump=-"),
                     1);
    assert_contains(child_read_stderr(".command"),
                    "its recorded run; that had simulation version 1");
    assert_null(strstr(child_read_stderr(".command"), "does not rewind"));
    assert_string_equal(get_dumped_state("tick"), "60");
    assert_string_equal(get_dumped_state("state.score"), "120");

    call_formatted("replay", "{'path': '%s'}", RECORDING);
    await_response(send_command("step", "{\"ticks\": 60}"));
    WAIT_UNTIL(count_log_lines("that had simulation version 1") > 0);
}

static void check_update_records_this_version(void) {
    const char *copy = test_write_bytes("updated.recording", test_read(RECORDING));
    assert_int_equal(RUN_PLAYHEAD("replay", copy, "--project", test_directory(), "--update"), 0);
    assert_int_equal(RUN_PLAYHEAD("replay", copy, "--project", test_directory()), 0);
    ph_recording *recording = ph_recording_read(copy, &test_error);
    REQUIRE(recording);
    assert_int_equal(ph_journal_get_info(recording->journal).simulation_version,
                     PH_SIMULATION_VERSION);
    ph_recording_destroy(recording);
}

// One test, since each would build the game again.
TEST(a_saved_game_settings_and_a_recording_open) {
    copy_fixture("project", test_directory());
    setenv("XDG_DATA_HOME", test_path(".data"), true);
    workbench_fixture_open((ph_workbench_desc){0});
    check_saved_game_and_settings();
    check_recording_in_the_editor();
    check_mismatch_names_the_version();
    check_update_records_this_version();
    workbench_fixture_close();
}
