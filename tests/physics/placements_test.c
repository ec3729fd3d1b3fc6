// Colliders match their meshes under prefab instances that mirror, and shear is reported.
#include "world/session_fixture.h"

#define PLACEMENT(more) PLAIN("group", "placement = true\n" more)
#define CHILD(more) OBJECT("child", "1, 2, 3", CHILD_OF("group") "mesh = \"box\"\n" more)

static const char *const mirrors[] = {"-1, 1, 1",  "1, -1, 1",   "1, 1, -1",
                                      "-1, 1, -1", "-1, -1, -1", "1, 1, 1"};

static ph_vec3 transform_point(ph_vec3 local) {
    const ph_affine matrix = ph_object_matrix(world, require_object("child"));
    return ph_affine_point(&matrix, local);
}

TEST(an_offset_is_mirrored_with_its_prefab_instance) {
    const char *const tables[] = {"[object.body]\n" FIXED, "[object.body]\n" KINEMATIC,
                                  "[object.body]\n", "[object.trigger]\n"};
    for (size_t i = 0; i < PH_COUNT(mirrors) * PH_COUNT(tables); i++) {
        play_scene(ph_arena_format(test_arena(),
                                   NO_GRAVITY PLACEMENT("rotate = [0, 40, 0]\nscale = [%s]")
                                       CHILD("rotate = [10, 20, 30]") "%soffset = [3, 4, 5]\n",
                                   mirrors[i / PH_COUNT(tables)], tables[i % PH_COUNT(tables)]));
        step_session(2);
        const ph_filter filter = {.triggers = true};
        assert_string_equal(join_names(ph_overlap_point(
                                world, transform_point(ph_v3(3.45f, 4.45f, 5.45f)), &filter)),
                            "child");
    }
}

TEST(a_rotating_body_is_drawn_as_it_is_simulated_under_any_mirror) {
    const size_t count = PH_COUNT(mirrors);
    for (size_t i = 0; i < count * count; i++) {
        play_scene(ph_arena_format(test_arena(),
                                   NO_GRAVITY PLACEMENT("scale = [%s]") CHILD("scale = [%s]") //
                                   "[object.body]\nspin = [0, 90, 0]\n",
                                   mirrors[i / count], mirrors[i % count]));
        const ph_vec3 corner = {1, 1, 1};
        const ph_vec3 before = ph_vec3_sub(transform_point(corner), get_position("child"));
        step_session(60);
        const ph_vec3 after = ph_vec3_sub(transform_point(corner), get_position("child"));
        assert_vec3(after, (double)before.z, (double)before.y, (double)-before.x, 0.01);
    }
}

// Empty if the scene loads without a warning.
static const char *get_load_warning(const char *scene_text) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", scene_text), &problems);
    assert_non_null(scene);
    const char *message =
        ph_arena_format(test_arena(), "%s", problems.count ? problems.items[0].error.message : "");
    ph_problems_free(&problems);
    ph_scene_release(scene);
    return message;
}

TEST(loading_warns_of_a_collider_that_is_or_can_become_sheared) {
#define STRETCHED(scale, rotation, keys)                                                           \
    get_load_warning(PLACEMENT("scale = [" scale "]")                                              \
                         CHILD("rotate = [" rotation "]") "[object.body]\n" keys)
    assert_contains(STRETCHED("4, 1, 1", "0, 45, 0", FIXED), "\"child\" shears it,");
    assert_contains(STRETCHED("4, 1, 1", "0, 0, 0", ""), "shears it when it rotates");
    assert_string_equal(STRETCHED("4, 1, 1", "0, 90, 0", FIXED), "");
    assert_string_equal(STRETCHED("-2, 2, 2", "0, 45, 0", ""), "");
    assert_string_equal(STRETCHED("2, 2, 1", "0, 0, 45", "plane = \"xy\""), "");
}

TEST(a_body_that_is_added_under_shear_is_reported) {
    play_scene(PLACEMENT("scale = [4, 1, 1]") CHILD("rotate = [0, 45, 0]"));
    IN_TICK {
        ph_body body = PH_DEFAULT(ph_body);
        body.kind = PH_FIXED;
        assert_ok(PH_ADD(world, require_object("child"), ph_body, &body));
    }
    step_session(1);
    assert_contains(get_log_text(), "\"child\" shears it");
}
