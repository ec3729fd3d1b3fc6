#include "editing/editing_fixture.h"

#include <glob.h>

void open_test_level(const char *scene_text) {
    test_write("project.toml",
               "[project]\nscene = 'main.scene.toml'\n\n"
               "[tunables.jump]\ntype = 'float'\ndefault = 2.50 # metres\nmax = 10.0\n");
    test_write("main.scene.toml", scene_text);
    workbench_fixture_open((ph_workbench_desc){0});
}

void reopen_after_kill(void) {
    ph_bytes contents[2];
    glob_t logs = {0};
    glob(test_path(".playhead/*"), 0, NULL, &logs);
    REQUIRE(logs.gl_pathc <= PH_COUNT(contents));
    char **paths = logs.gl_pathv;
    for (size_t i = 0; i < logs.gl_pathc; i++) contents[i] = test_read(paths[i]);
    workbench_fixture_close();
    for (size_t i = 0; i < logs.gl_pathc; i++)
        test_write_bytes(strstr(paths[i], ".playhead"), contents[i]);
    globfree(&logs);
    workbench_fixture_open((ph_workbench_desc){0});
}

const char *read_file_text(const char *file) {
    return (const char *)test_read(test_path(file)).data;
}

void set_key(const char *target, const char *key, const char *value) {
    call_formatted("set", "{'target': '%s', 'key': '%s', 'value': %s}", target, key, value);
}

const ph_value *get_key(const char *target, const char *key) {
    return call_formatted("get", "{'target': '%s', 'key': '%s'}", target, key);
}

bool can_get_target(const char *target) {
    const char *params = ph_arena_format(test_arena(), "{\"target\": \"%s\"}", target);
    return await_response(send_command("get", params))->error.code == PH_OK;
}

const ph_error *expect_error(ph_status code, const char *method, const char *params) {
    return &expect_rejection(code, method, to_double_quotes(params))->error;
}

ph_bytes capture_screenshot(void) {
    call_formatted("screenshot", "{'path': '%s', 'width': 96, 'height': 64}",
                   test_path(".picture.png"));
    return test_read(test_path(".picture.png"));
}

void check_json_equal(const char *file, int line, const ph_value *value, const char *expected) {
    const ph_value expected_value = parse_json(to_double_quotes(expected), strlen(expected));
    if (ph_value_equal(value, &expected_value)) return;
    test_fail(file, line, "got %s, expected %s", format_json(*value), expected);
}
