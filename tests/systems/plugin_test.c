#include "world/session_fixture.h"

static ph_bytes read_built_plugin(const char *name) {
    return test_read(ph_arena_format(test_arena(), BINARY_DIR "/tests/%s.so", name));
}

static void play_with(const char *plugins, bool loads, const ph_game *game) {
    test_write("project.toml", ph_arena_format(test_arena(), "[game]\nplugins = [%s]", plugins));
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", ""), NULL);
    REQUIRE(scene);
    ph_session_destroy(session);
    session =
        ph_session_create(&(ph_session_desc){scene, .load_plugins = loads, .threads = 1}, NULL);
    ph_scene_release(scene);
    REQUIRE_OK(ph_session_play(session, &(ph_play_desc){game, .paused = true}, &test_error));
    world = ph_session_world(session);
}

static const ph_system_report *get_last_report(void) {
    uint32_t count;
    const ph_system_report *reports = ph_world_systems(world, &count);
    return &reports[count - 1];
}

TEST(a_plugin_runs_and_a_games_system_finds_its_service) {
    static const ph_system boats = {.name = "boats", .needs = {"tide"}};
    static const ph_game game = {.version = PH_GAME_VERSION, .systems = {&boats}};
    test_write_bytes("plugins/tide.so", read_built_plugin("tide"));
    play_with("\"plugins/tide.so\"", true, &game);
    // A copy is loaded, so a linker may overwrite the file during play.
    test_write("plugins/tide.so", "");
    step_session(3);
    assert_near(get_position("buoy").y, 3, 0);
    assert_string_equal(ph_world_service(world, "tide"), "high");
    assert_int_equal(get_last_report()->state, PH_SYSTEM_RUNNING);

    test_write_bytes("plugins/tide.so", read_built_plugin("tide"));
    play_with("\"plugins/tide.so\"", false, &game);
    assert_int_equal(get_last_report()->state, PH_SYSTEM_MISSING);
}

static void expect_absent(ph_system_state state, const char *cause) {
    play_with("\"bad.so\", \"tide.so\"", true, NULL);
    assert_string_equal(get_last_report()->name, "the plugin bad.so");
    assert_int_equal(get_last_report()->state, state);
    assert_contains(get_last_report()->problem, cause);
    step_session(2);
    assert_near(get_position("buoy").y, 2, 0);
}

TEST(a_missing_or_broken_plugin_is_named_and_play_goes_on) {
    const ph_bytes intact = read_built_plugin("tide");
    test_write_bytes("tide.so", intact);
    expect_absent(PH_SYSTEM_MISSING, "there is no file");
    test_write("bad.so", "int main(void) {}");
    expect_absent(PH_SYSTEM_REFUSED, "not a library");
    for (size_t size = 64; size < intact.size; size += intact.size / 7) {
        test_write_bytes("bad.so", (ph_bytes){intact.data, size});
        expect_absent(PH_SYSTEM_REFUSED, "truncated");
    }
    test_write_bytes("bad.so", read_built_plugin("tide_newer"));
    expect_absent(PH_SYSTEM_REFUSED, "version 2");
    test_write_bytes("bad.so", read_built_plugin("tide_unlinked"));
    expect_absent(PH_SYSTEM_REFUSED, "a_function_that_is_nowhere");
}
