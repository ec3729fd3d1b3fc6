#include "viewport/viewport_fixture.h"

#include <stdio.h>

void open_front_view(const char *scene_text) {
    test_write("project.toml", "[project]\nscene = 'main.scene.toml'\n");
    test_write(
        "main.scene.toml",
        ph_arena_format(test_arena(),
                        "[camera]\nprojection = 'orthographic'\nat = [0, 0, 10]\nheight = 8\n%s",
                        scene_text));
    workbench_fixture_open((ph_workbench_desc){0});
}

const ph_value *call_formatted(const char *method, const char *format, ...) {
    char params[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(params, sizeof params, format, arguments);
    va_end(arguments);
    for (char *c = params; (c = strchr(c, '\''));) *c = '"';
    return call_command(method, params);
}

const char *click_at(double x, double y, const char *mode) {
    const ph_value *hit = call_formatted("pick", "{'at': [%g, %g], 'aspect': 1, 'select': '%s'}",
                                         0.5 + x / 8, 0.5 - y / 8, mode);
    const ph_value *target = ph_value_member(hit, "target");
    return target->kind == PH_VALUE_TEXT ? target->text : "";
}

ph_vec3 require_vector_at(const ph_value *value, const char *key) {
    const ph_value *array = key ? ph_value_member(value, key) : value;
    double n[3];
    REQUIRE(array && array->kind == PH_VALUE_ARRAY && array->count == 3);
    for (int i = 0; i < 3; i++) REQUIRE(ph_value_as_number(&array->items[i], &n[i]));
    return ph_v3((float)n[0], (float)n[1], (float)n[2]);
}

ph_vec3 get_vector(const char *target, const char *key) {
    return require_vector_at(call_formatted("get", "{'target': '%s', 'key': '%s'}", target, key),
                             NULL);
}
