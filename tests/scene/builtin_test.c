// The descriptors of the built-in components, through <playhead/builtin.h>.
#include "scene/scene_fixture.h"

#include <playhead/builtin.h>
#include <playhead/embed.h>

TEST(each_listed_component_loads_under_its_key_and_locates_its_errors) {
    uint32_t count = 0;
    for (ph_builtin_component c; (c = ph_builtin_get_component(count)).key; count++) {
        if (strcmp(c.key, "attachment") == 0) continue; // it needs a bone of a parent's model
        load_scene_text(ph_arena_format(test_arena(), OBJECT("a", "%s = {}"), c.key));
        assert_true(get_json("object:a", c.key)[0] == '{');
        assert_load_error(
            MAIN, ph_arena_format(test_arena(), OBJECT("a", "%s = { ^zzz = 1 }"), c.key),
            PH_UNKNOWN_KEY, ph_arena_format(test_arena(), "object.%s.zzz", c.key), "");
    }
    assert_true(count >= 4);
}

static bool key_applies(const ph_type *type, const char *key, const char *selector,
                        const char *option) {
    const ph_member member = {.key = selector, .value = ph_value_text(option)};
    const ph_value table = ph_value_table(&member, 1);
    return ph_key_applies(type, key, &table);
}

TEST(a_key_applies_only_under_its_condition) {
    const ph_builtin_component body = ph_builtin_get_component(0);
    assert_true(key_applies(body.type, "friction", "kind", "fixed"));
    assert_false(key_applies(body.type, "velocity", "kind", "fixed"));
    assert_true(key_applies(body.type, "velocity", "kind", "kinematic"));
    assert_true(key_applies(body.alias, "mass", "kind", "dynamic"));
    assert_false(key_applies(body.alias, "mass", "kind", "kinematic"));
    const ph_type *camera = ph_builtin_find_target_type("camera");
    assert_false(key_applies(camera, "fov", "projection", "orthographic"));
}

static const char *list_conflicts(const char *key, ph_value value) {
    const ph_value keys = ph_key_list_conflicts(key, &value, test_arena());
    const char *joined = "";
    for (uint32_t i = 0; i < keys.count; i++)
        joined = ph_arena_format(test_arena(), "%s%s%s", joined, i ? " " : "", keys.items[i].text);
    return joined;
}

TEST(an_alias_and_a_shape_exclude_other_keys) {
    assert_string_equal(ph_key_resolve_alias("body.mass", test_arena()), "body.density");
    assert_null(ph_key_resolve_alias("body.density", test_arena()));
    assert_null(ph_key_resolve_alias("character.mass", test_arena()));
    assert_string_equal(list_conflicts("body.mass", ph_value_number(2)), "body.density");
    assert_string_equal(list_conflicts("body.density", ph_value_number(2)), "body.mass");
    assert_string_equal(list_conflicts("body.shape", ph_value_text("capsule")), "body.half");
    assert_string_equal(list_conflicts("trigger.shape", (ph_value){0}),
                        "trigger.radius trigger.half_height");
    assert_string_equal(list_conflicts("body.kind", ph_value_text("fixed")), "");
    assert_string_equal(list_conflicts("at", ph_value_number(2)), "");
}

TEST(a_diff_finds_a_change_within_a_component_list) {
    test_write("project.toml", "[layers]\nleft = []\nright = []\n");
    load_scene_text(OBJECT("a", "trigger.mask = [\"left\"]"));
    ph_scene *before = ph_scene_retain(scene);
    load_scene_text(OBJECT("a", "trigger.mask = [\"right\"]"));
    uint32_t count = 0;
    const ph_edit *edits = ph_scene_diff(before, scene, test_arena(), &count);
    ph_scene_release(before);
    assert_int_equal(count, 1);
    assert_string_equal(edits[0].key, "trigger.mask");
}
