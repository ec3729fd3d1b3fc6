#include "world/session_fixture.h"

#define ROW                                                                                        \
    ZONE("zone", "2, 0, 0", "layer = \"blue\"")                                                    \
    BOX("far", "9, 0, 0", FIXED "layer = \"ghost\"")                                               \
    BALL("near", "5, 0, 0", "layer = \"red\"\ngravity_scale = 0")                                  \
    BOX("any", "13, 0, 0", KINEMATIC)

static const ph_ray along_x = {{0, 0, 0}, {7, 0, 0}};

static const char *get_first_hit_name(ph_ray ray, const ph_filter *filter) {
    ph_hit hit;
    return ph_cast_ray(world, ray, INFINITY, filter, &hit) ? ph_object_name(world, hit.object) : "";
}

static void cast_at_near(void) {
    ph_hit hit;
    assert_true(ph_cast_ray(world, along_x, 20, NULL, &hit));
    assert_true(ph_object_equal(hit.object, require_object("near")) && !hit.trigger);
    assert_near(hit.distance, 4.5, 1e-4);
    assert_vec3(hit.point, 4.5, 0, 0, 1e-4);
    assert_vec3(hit.normal, -1, 0, 0, 1e-4);
}

TEST(a_ray_gives_the_nearest_hit_from_start_on) {
    play_with_start(ROW, cast_at_near);
    step_with_callback(2, cast_at_near);
    cast_at_near();
    assert_false(ph_cast_ray(world, along_x, 4.4f, NULL, NULL));
    assert_false(ph_cast_ray(world, (ph_ray){.from = {5, 0, 0}}, 9, NULL, NULL));
    ph_hit hit;
    assert_true(ph_cast_ray(world, (ph_ray){{5, 0, 0}, PH_UP}, 0, NULL, &hit));
    assert_near(hit.distance, 0, 0);
    assert_string_equal(get_log_text(), "");
}

TEST(a_long_ray_is_as_exact_as_a_short_one) {
    play_scene(ROW);
    ph_hit hit;
    assert_true(ph_cast_ray(world, (ph_ray){{0, 0.3f, 0}, {1, 0, 0}}, INFINITY, NULL, &hit));
    assert_near(hit.distance, 4.6, 1e-3);
    const ph_volume ball = {.shape = {PH_SPHERE, .radius = 0.25f}};
    assert_true(ph_cast_shape(world, &ball, ph_v3(1, 0, 0), INFINITY, NULL, &hit));
    assert_near(hit.distance, 4.25, 1e-3);
}

TEST(a_filter_picks_layers_leaves_one_out_and_lets_triggers_in) {
    play_scene(ROW);
    assert_string_equal(get_first_hit_name(along_x, &(ph_filter){.layers = {"ghost"}}), "far");
    assert_string_equal(get_first_hit_name(along_x, &(ph_filter){.layers = {"ground", "blue"}}),
                        "any");
    assert_string_equal(
        get_first_hit_name(along_x, &(ph_filter){.mask = ph_layer_bit(world, "ghost")}), "far");
    assert_string_equal(
        get_first_hit_name(along_x, &(ph_filter){.exclude = require_object("near")}), "far");
    assert_string_equal(
        get_first_hit_name(along_x, &(ph_filter){.layers = {"red"}, .triggers = true}), "near");
    ph_hit hit;
    assert_true(ph_cast_ray(world, along_x, 20, &(ph_filter){.triggers = true}, &hit));
    assert_true(hit.trigger && ph_object_equal(hit.object, require_object("zone")));
}

TEST(layers_have_their_bits_in_order_of_name) {
    play_scene("");
    assert_true(ph_layer_bit(world, "blue") == 1 && ph_layer_bit(world, "red") == 8);
    assert_int_equal(ph_layer_collisions(world, "red"), ph_layer_bit(world, "ground"));
    assert_rejected(ph_layer_collisions(world, "rad") == 0, PH_UNKNOWN_NAME, "red");
}

TEST(each_shape_is_cast_with_its_rotation_and_offset) {
    play_scene(FLOOR);
    const ph_quat lying = ph_quat_about(ph_v3(0, 0, 1), 90);
    const struct {
        ph_volume volume;
        double distance;
    } casts[] = {
        {{.shape = {PH_SPHERE, .radius = 1, .offset = {0, 2, 0}}}, 11},
        {{.shape = {PH_BOX, .half = {1, 2, 3}}}, 8},
        {{.shape = {PH_BOX, .half = {1, 2, 3}}, .rotation = lying}, 9},
        {{.shape = {PH_CAPSULE, .radius = 1, .half_height = 2}}, 7},
        {{.shape = {PH_CYLINDER, .radius = 1, .half_height = 2}}, 8},
        {{.shape = {PH_BOX, .half = {1, 11, 1}}}, 0},
    };
    for (size_t i = 0; i < PH_COUNT(casts); i++) {
        ph_volume volume = casts[i].volume;
        volume.at = ph_v3(0, 10, 0);
        ph_hit hit;
        assert_true(ph_cast_shape(world, &volume, ph_v3(0, -1, 0), 20, NULL, &hit));
        assert_near(hit.distance, casts[i].distance, 1e-3);
        assert_near(hit.point.y, 0, 1e-3);
        assert_vec3(hit.normal, 0, 1, 0, 1e-3);
    }
}

TEST(an_overlap_lists_each_object_once_in_slot_order) {
    play_scene(ROW "[object.trigger]\nhalf = [2, 2, 2]\n");
    const ph_volume all = {.shape = {PH_BOX, .half = {20, 1, 1}}};
    const ph_filter triggers = {.triggers = true};
    assert_string_equal(join_names(ph_overlap_shape(world, &all, NULL)), "far near any");
    assert_string_equal(join_names(ph_overlap_shape(world, &all, &triggers)), "zone far near any");
    assert_string_equal(join_names(ph_overlap_point(world, ph_v3(5.4f, 0, 0), NULL)), "near");
    assert_string_equal(join_names(ph_overlap_point(world, ph_v3(5.4f, 0.4f, 0), NULL)), "");
    assert_string_equal(join_names(ph_overlap_point(world, ph_v3(2, 0, 0), &triggers)), "zone");
}

static void change_and_query(void) {
    assert_ok(teleport_named("near", 5, 9, 0));
    assert_string_equal(get_first_hit_name(along_x, NULL), "far");
    assert_ok(ph_object_move(world, require_object("any"), ph_v3(-6, 0, 0)));
    assert_string_equal(get_first_hit_name(along_x, NULL), "any");
    PH_WRITE(world, require_object("far"), ph_body)->collider.half.x = 4;
    assert_string_equal(get_first_hit_name(along_x, NULL), "far");
    assert_ok(ph_object_move(world, require_object("zone"), ph_v3(0, 9, 0)));
    assert_string_equal(get_first_hit_name(along_x, &(ph_filter){.triggers = true}), "far");
}

TEST(a_query_sees_a_change_made_just_before_it) {
    play_scene(ROW);
    step_session(2);
    step_with_callback(1, change_and_query);
    assert_vec3(ph_body_velocity(world, require_object("any")), -360, 0, 0, 0.01);
}

static uint32_t edit_count;
static void rebuild_next_body(void) {
    const char *name = ph_arena_format(test_arena(), "t%u", edit_count++ * 5 % 12);
    PH_WRITE(world, require_object(name), ph_body)->friction += 1;
}

TEST(among_many_triggers_a_query_sees_one_that_its_parent_has_just_carried) {
    const char *scene = PLAIN("cart", "")
        OBJECT("load", "0, 5, 0", CHILD_OF("cart")) "trigger = { half = [1, 1, 1] }\n";
    for (int i = 0; i < 20; i++)
        scene = ph_arena_format(test_arena(), "%s" ZONE("zone %d", "0, -9, 0", ""), scene, i);
    play_scene(scene);
    const ph_filter triggers = {.triggers = true};
    IN_TICK {
        for (int x = 10; x <= 30; x += 10) {
            assert_ok(ph_object_move(world, require_object("cart"), ph_v3(10, 0, 0)));
            const ph_objects found = ph_overlap_point(world, ph_v3((float)x, 5, 0), &triggers);
            assert_string_equal(join_names(found), "load");
        }
    }
}

TEST(of_equal_hits_the_lowest_slot_wins_whatever_the_history) {
    const char *text = "";
    for (int i = 0; i < 12; i++) {
        text = ph_arena_format(test_arena(), "%s" BOX("t%d", "0, 0, 0", FIXED), text, i);
    }
    play_scene(text);
    const ph_volume ball = {.shape = {PH_SPHERE, .radius = 0.2f}, .at = {0, 5, 0}};
    for (int i = 0; i < 24; i++) {
        step_with_callback(1, rebuild_next_body);
        assert_string_equal(get_first_hit_name((ph_ray){ball.at, {0, -1, 0}}, NULL), "t0");
        ph_hit hit;
        assert_true(ph_cast_shape(world, &ball, ph_v3(0, -1, 0), 9, NULL, &hit));
        assert_true(ph_object_equal(hit.object, require_object("t0")));
    }
}

TEST(a_world_with_no_bodies_answers_that_nothing_is_there) {
    play_scene("");
    assert_false(ph_cast_ray(world, along_x, 9, NULL, NULL));
    assert_int_equal(ph_overlap_point(world, PH_UP, NULL).count, 0);
    assert_string_equal(get_log_text(), "");
}

#define assert_bad_volume(cause, ...)                                                              \
    assert_rejected(ph_overlap_shape(world, &(ph_volume){__VA_ARGS__}, NULL).count == 0,           \
                    PH_OUT_OF_RANGE, cause)

TEST(a_bad_query_names_its_cause) {
    play_scene(ROW);
    const ph_object near = require_object("near");
    const ph_filter stale = {.exclude = {near.slot, near.generation + 1, near.session}};
    assert_rejected(!ph_cast_ray(world, along_x, 9, &stale, NULL), PH_STALE_HANDLE, "");
    assert_rejected(!ph_cast_ray(world, along_x, 9, &(ph_filter){.layers = {"rad"}}, NULL),
                    PH_UNKNOWN_NAME, "rad");
    assert_rejected(!ph_cast_ray(world, along_x, NAN, NULL, NULL), PH_OUT_OF_RANGE, "distance");
    assert_rejected(!ph_cast_ray(world, (ph_ray){PH_UP, {NAN, 0, 0}}, 9, NULL, NULL),
                    PH_OUT_OF_RANGE, "direction");
    assert_rejected(!ph_cast_shape(world, NULL, PH_UP, 9, NULL, NULL), PH_MISSING, "volume");
    assert_bad_volume("half", .shape = {PH_BOX, .half = {1, 0, 1}});
    assert_bad_volume("radius", .shape = {.shape = PH_SPHERE});
    assert_bad_volume("half_height", .shape = {PH_CYLINDER, .radius = 1});
    assert_bad_volume("a query's shape", .shape = {.shape = PH_HULL});
    assert_bad_volume("rotation", .shape = {PH_SPHERE, .radius = 1}, .rotation = {NAN, 0, 0, 1});

    ph_world *authored = ph_world_authored(world);
    assert_false(ph_cast_ray(authored, along_x, 9, NULL, NULL));
    assert_int_equal(ph_world_error(authored)->code, PH_WRONG_STATE);
}
