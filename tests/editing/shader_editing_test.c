// Shader parameters as live values, and shader files that change on disk.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>

#define TINT_SOURCE(expression)                                                                    \
    "uniform float amount = 0.25; // range(0, 1)\nuniform vec3 tint = vec3(1, 0, 0); // color\n"   \
    "void shade(inout Surface surface) {\n    surface.base = " expression ";\n}\n"
#define SCENE(material_keys)                                                                       \
    "[materials.skin]\nunlit = true\n" material_keys "\n" BOX("enemy", "material = 'skin'")

static void open_shaded_level(void) {
    test_write("tint.glsl", TINT_SOURCE("tint * amount"));
    open_test_level(SCENE("shader = 'tint.glsl'\nparameters = { amount = 0.5 }"));
}

static const ph_value *require_row(const char *target, const char *key) {
    const ph_value *sections =
        ph_value_at(call_formatted("inspect", "{'targets': ['%s']}", target), "sections");
    for (uint32_t i = 0; i < sections->count; i++) {
        const ph_value *rows = ph_value_at(&sections->items[i], "rows");
        for (uint32_t k = 0; k < rows->count; k++) {
            if (strcmp(require_text_at(&rows->items[k], "key"), key) == 0) return &rows->items[k];
        }
    }
    FAIL("%s has no row for %s", target, key);
}

static void wait_for_error_count(uint32_t expected) {
    WAIT_UNTIL(ph_workbench_shader_problems(workbench)->error_count == expected);
}

TEST(the_inspector_shows_each_uniform_with_the_value_that_applies) {
    open_shaded_level();
    const ph_value *amount = require_row("material:skin", "parameters.amount");
    assert_json(ph_value_at(amount, "values"), "[0.5]");
    assert_json(ph_value_at(amount, "initial"), "0.25");
    assert_json(ph_value_at(amount, "max"), "1");
    assert_string_equal(require_text_at(require_row("object:enemy", "parameters.tint"), "kind"),
                        "color");
    assert_json(ph_value_at(require_row("object:enemy", "parameters.amount"), "values"), "[0.5]");
    set_key("object:enemy", "parameters.amount", "0.75");
    assert_json(ph_value_at(require_row("object:enemy", "parameters.amount"), "values"), "[0.75]");
    set_key("object:enemy", "parameters.amount", "null");
    assert_value("object:enemy", "parameters", "{}");
}

TEST(live_parameters_are_undone_and_kept) {
    open_shaded_level();
    call_formatted("play", "{'paused': true}");
    const ph_bytes before = capture_screenshot();
    set_key("object:enemy", "parameters.tint", "[0, 1, 0]");
    REQUIRE(!bytes_are_equal(capture_screenshot(), before));
    set_key("material:skin", "parameters", "{'tint': [0, 0, 1]}");
    call_command("undo", NULL);
    assert_value("material:skin", "parameters", "{'amount': 0.5}");
    call_command("undo", NULL);
    REQUIRE(bytes_are_equal(capture_screenshot(), before));
    set_key("object:enemy", "parameters.tint", "[0, 1, 0]");
    set_key("material:skin", "parameters.amount", "1");
    const ph_bytes edited = capture_screenshot();
    call_command("keep", NULL);
    call_command("stop", NULL);
    assert_value("object:enemy", "parameters", "{'tint': [0, 1, 0]}");
    assert_value("material:skin", "parameters", "{'amount': 1}");
    REQUIRE(bytes_are_equal(capture_screenshot(), edited));
}

static void check_saved_versions(void) {
    const ph_bytes original = capture_screenshot();
    test_write("tint.glsl", TINT_SOURCE("missing"));
    wait_for_error_count(1);
    REQUIRE(count_log_lines("missing") > 0);
    assert_int_equal(ph_workbench_shader_problems(workbench)->items[0].error.place.line, 4);
    REQUIRE(bytes_are_equal(capture_screenshot(), original));
    test_write("tint.glsl", TINT_SOURCE("tint.gbr"));
    wait_for_error_count(0);
    REQUIRE(!bytes_are_equal(capture_screenshot(), original));
}

TEST(saving_swaps_a_shader_while_editing) {
    open_shaded_level();
    check_saved_versions();
}

TEST(saving_swaps_a_shader_during_play) {
    open_shaded_level();
    call_formatted("play", "{'paused': true}");
    step_ticks(2);
    check_saved_versions();
}

TEST(saving_swaps_a_shader_that_a_live_edit_named) {
    test_write("tint.glsl", TINT_SOURCE("tint * amount"));
    open_test_level(SCENE(""));
    call_formatted("play", "{'paused': true}");
    set_key("material:skin", "shader", "'tint.glsl'");
    step_ticks(2);
    require_row("object:enemy", "parameters.amount");
    check_saved_versions();
}
