// A plugin's components and state work as the game's do, with and without game code.
#include "workbench/workbench_fixture.h"

#include <signal.h>
#include <unistd.h>

#define PATIENT(fields) "[[object]]\nname = 'a'\ncomponents.health = {" fields "}\n"

static const char scene[] = PATIENT("points = 10, healer = 'b'") "[[object]]\nname = 'b'\n";

static void open_project(const char *source, const char *scene_text) {
    write_box_project(source);
    test_write_bytes("health.so", test_read(BINARY_DIR "/tests/health.so"));
    test_write("project.toml", source ? "[game]\ntarget = 'game'\nplugins = ['health.so']"
                                      : "[game]\nplugins = ['health.so']");
    test_write("main.scene.toml", scene_text);
    workbench_fixture_open((ph_workbench_desc){0});
}

// These take JSON with ' for ".

static const ph_value *request(const char *method, const char *params) {
    return call_command(method, to_double_quotes(params));
}

static void assert_rejected(ph_status code, const char *method, const char *params) {
    expect_rejection(code, method, to_double_quotes(params));
}

static double get_number(const char *target, const char *key) {
    const char *params =
        ph_arena_format(test_arena(), "{'target': '%s', 'key': '%s'}", target, key);
    return require_number_at(request("get", params), "");
}

static double get_points(const char *target) {
    return get_number(target, "components.health.points");
}

static const ph_value *find_inspector_row(const char *target, const char *key) {
    const char *params = ph_arena_format(test_arena(), "{'targets': ['%s']}", target);
    const ph_value *sections = ph_value_member(request("inspect", params), "sections");
    for (uint32_t s = 0; s < sections->count; s++) {
        const ph_value *rows = ph_value_member(&sections->items[s], "rows");
        for (uint32_t r = 0; r < rows->count; r++) {
            if (strcmp(require_text_at(&rows->items[r], "key"), key) == 0) return &rows->items[r];
        }
    }
    FAIL("%s has no row for %s", target, key);
}

static void check_play_edit_and_keep(const char *source) {
    open_project(source, scene);
    request("play", "{'paused': true}");
    step_ticks(3);
    const ph_value *dump = call_command("dump", NULL);
    assert_near(require_number_at(dump, "objects.0.components.health.points"), 13, 0);
    assert_near(require_number_at(dump, "systems.health.tick_count"), 3, 0);
    assert_near(require_number_at(dump, "systems.health.count_at_attach"), 1, 0);
    assert_near(
        require_number_at(find_inspector_row("object:a", "components.health.points"), "min"), 0, 0);
    assert_near(require_number_at(find_inspector_row("system:health", "tick_count"), "min"), 0, 0);

    request("set", "{'target': 'object:a', 'key': 'components.health.points', 'value': 50}");
    request("set", "{'target': 'object:b', 'key': 'components.health', 'value': {'points': 7}}");
    request("set", "{'target': 'system:health', 'key': 'tick_count', 'value': 100}");
    assert_rejected(PH_OUT_OF_RANGE, "set",
                    "{'target': 'object:a', 'key': 'components.health.points', 'value': -1}");
    assert_rejected(PH_UNKNOWN_NAME, "get", "{'target': 'system:physics'}");
    request("spawn", "{'object': {'name': 'c', 'components': {'health': {}}}}");
    step_ticks(1);
    const int host = get_status()->host_pid;
    REQUIRE(kill(host, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid != host);
    REQUIRE(get_points("object:a") == 51 && get_points("object:b") == 8);
    assert_near(get_points("object:c"), 2, 0);
    assert_near(get_number("system:health", "tick_count"), 101, 0);
    assert_near(get_number("system:health", "added_count"), 2, 0);
    assert_near(get_number("system:health", "edited_count"), 1, 0);

    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(get_points("object:a") == 50 && get_points("object:b") == 7);
    assert_rejected(PH_OUT_OF_RANGE, "set",
                    "{'target': 'object:a', 'key': 'components.health.points', 'value': -1}");
    request("rename", "{'target': 'object:b', 'name': 'nurse'}");
    assert_string_equal(
        require_text_at(request("get", "{'target': 'object:a'}"), "components.health.healer"),
        "nurse");
    workbench_fixture_close();
}

TEST(plugin_types_work_without_game_code) { check_play_edit_and_keep(NULL); }

TEST(plugin_types_work_beside_game_code) { check_play_edit_and_keep(GAME(0)); }

TEST(a_written_scene_resumes_a_plugins_components_and_state) {
    open_project(NULL, scene);
    request("play", "{'paused': true}");
    request("set", "{'target': 'object:a', 'key': 'components.health', 'value': null}");
    request("set", "{'target': 'object:b', 'key': 'components.health', 'value': {}}");
    step_ticks(5);
    const char *path = ph_arena_format(test_arena(), "{'path': '%s'}", test_path("m.scene.toml"));
    request("write_scene", path);
    call_command("stop", NULL);
    call_command("discard", NULL);
    request("open", path);
    request("play", "{'paused': true}");
    assert_rejected(PH_MISSING, "get", "{'target': 'object:a', 'key': 'components.health'}");
    assert_near(get_points("object:b"), 6, 0);
    assert_near(get_number("system:health", "tick_count"), 5, 0);
    workbench_fixture_close();
}

TEST(an_invalid_plugin_component_fails_the_play) {
    open_project(NULL, PATIENT("points = -1"));
    assert_string_equal(expect_rejection(PH_OUT_OF_RANGE, "play", NULL)->error.key,
                        "components.health.points");
    workbench_fixture_close();
}

TEST(a_level_gets_plugin_components_and_plays_without_a_missing_plugin) {
    test_write("good.scene.toml", PATIENT("points = 30"));
    test_write("bad.scene.toml", PATIENT("points = -1"));
    open_project(GAME(.tick = "if (s->count++ == 0) ph_level_change(world, \"bad.scene.toml\");\n"
                              "if (s->count == 2) ph_level_change(world, \"good.scene.toml\");"),
                 scene);
    request("play", "{'paused': true}");
    step_ticks(1);
    assert_near(get_points("object:a"), 11, 0);
    step_ticks(2);
    assert_near(get_points("object:a"), 31, 0);
    request("seek", "{'tick': 1}");
    assert_near(get_points("object:a"), 11, 0);

    call_command("stop", NULL);
    REQUIRE(unlink(test_path("health.so")) == 0);
    request("play", "{'paused': true}");
    assert_string_equal(require_text_at(step_ticks(3), "level"), "good.scene.toml");
    workbench_fixture_close();
}
