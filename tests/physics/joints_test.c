#include "world/session_fixture.h"

static ph_joint_desc joint_desc;
static ph_joint joint;

static void create_joint(void) {
    joint_desc.a = require_object("a");
    joint_desc.b = ph_object_try_find(world, "b");
    joint = ph_joint_create(world, &joint_desc);
    assert_true(ph_joint_exists(world, joint));
}

static void play_joined(const char *scene, ph_joint_desc desc) {
    joint_desc = desc;
    play_with_start(scene, create_joint);
}

static float get_angle_of_a(void) {
    return ph_quat_to_angles(ph_object_transform(world, require_object("a")).rotation).z;
}

TEST(a_fixed_joint_makes_two_bodies_move_as_one) {
    play_joined(NO_GRAVITY BOX("a", "0, 0, 0", "velocity = [0, 2, 0]") BOX("b", "2, 0, 0", ""),
                (ph_joint_desc){.kind = PH_JOINT_FIXED});
    step_session(60);
    assert_vec3(ph_vec3_lerp(get_position("a"), get_position("b"), 0.5f), 1, 1, 0, 0.01);
    const ph_affine a = ph_object_matrix(world, require_object("a"));
    assert_true(get_angle_of_a() < -30);
    assert_near(ph_vec3_distance(ph_affine_point(&a, ph_v3(2, 0, 0)), get_position("b")), 0, 0.01);
}

TEST(a_hinge_swings_about_its_axis_as_far_as_its_limit) {
    const char *const scenes[] = {BOX("a", "2, 0, 0", "velocity = [0, 0, 3]"),
                                  BOX("a", "2, 0, 0", "plane = \"xy\""),
                                  BOX("a", "2, 0, 0", "offset = [0.3, 0.1, 0]")};
    for (size_t i = 0; i < PH_COUNT(scenes); i++) {
        play_joined(
            scenes[i],
            (ph_joint_desc){.kind = PH_JOINT_HINGE, .axis = {0, 0, 2}, .min = -30, .max = 5});
        step_session(180);
        assert_near(get_angle_of_a(), -30, 0.5);
        assert_vec3(get_position("a"), sqrt(3), -1, 0, 0.02);
    }
}

TEST(a_hinge_with_no_limits_turns_all_the_way_round) {
    play_joined(NO_GRAVITY BOX("a", "0, 0, 0", "spin = [50, 0, 270]"),
                (ph_joint_desc){.kind = PH_JOINT_HINGE, .axis = {0, 0, -1}});
    step_session(60);
    assert_near(get_angle_of_a(), -90, 0.5);
}

TEST(a_distance_joint_is_a_rod_or_a_rope) {
    play_joined(BALL("a", "3, 0, 0", ""),
                (ph_joint_desc){.kind = PH_JOINT_DISTANCE, .anchor = {3, 0, 0}});
    step_session(40);
    assert_true(get_position("a").y < -1);
    assert_near(ph_vec3_length(get_position("a")), 3, 0.01);

    play_joined(BALL("a", "0, -1, 0", ""),
                (ph_joint_desc){.kind = PH_JOINT_DISTANCE, .anchor = {0, -1, 0}, .max = 4});
    step_until_asleep("a");
    assert_vec3(get_position("a"), 0, -4, 0, 0.01);
}

static void destroy_joint(void) { assert_ok(ph_joint_destroy(world, joint)); }

TEST(joined_bodies_collide_only_if_requested_or_once_they_are_unjoined) {
    const char *scene = BOX("a", "0, 2, 0", "") BOX("b", "0, 0, 0", FIXED);
    ph_joint_desc rope = {.kind = PH_JOINT_DISTANCE,
                          .anchor = {0, 2, 0},
                          .anchor_b = {0, 3, 0},
                          .max = 2.2f,
                          .collide = true};
    play_joined(scene, rope);
    step_until_asleep("a");
    assert_near(get_position("a").y, 1, 0.01);

    rope.collide = false;
    play_joined(scene, rope);
    step_until_asleep("a");
    assert_near(get_position("a").y, 0.8, 0.01);
    step_with_callback(1, destroy_joint);
    step_until_asleep("a");
    assert_near(get_position("a").y, 1, 0.01);
    assert_false(ph_joint_exists(world, joint));
}

static void increase_mass_of_a(void) { assert_ok(ph_body_set_mass(world, require_object("a"), 5)); }
static void move_b(void) { assert_ok(teleport_named("b", 0, 9, 0)); }
static void destroy_b(void) { assert_ok(ph_destroy(world, require_object("b"))); }
static void destroy_stale_joint(void) {
    assert_rejected(ph_joint_destroy(world, joint), PH_STALE_HANDLE, "no such joint");
}

TEST(a_joint_survives_edits_and_teleports_and_ends_with_either_body) {
    play_joined(BOX("a", "0, -3, 0", "") BOX("b", "0, 0, 0", FIXED),
                (ph_joint_desc){.kind = PH_JOINT_FIXED});
    step_with_callback(1, increase_mass_of_a);
    step_until_asleep("a");
    assert_vec3(get_position("a"), 0, -3, 0, 0.01);
    step_with_callback(1, move_b);
    step_until_asleep("a");
    assert_vec3(get_position("a"), 0, 6, 0, 0.01);
    step_with_callback(1, destroy_b);
    step_with_callback(60, destroy_stale_joint);
    assert_true(get_position("a").y < 2);
}

#define assert_bad_joint(status, cause, ...)                                                       \
    assert_rejected(ph_joint_create(world, &(ph_joint_desc){__VA_ARGS__}).id == 0, status, cause)

static void create_invalid_joints(void) {
    const ph_object a = require_object("a");
    assert_bad_joint(PH_CONFLICT, "itself", .a = a, .b = a);
    assert_bad_joint(PH_CONFLICT, "dynamic", .a = require_object("floor"));
    assert_bad_joint(PH_MISSING, "no body", .a = a, .b = require_object("bare"));
    assert_bad_joint(PH_OUT_OF_RANGE, "axis", .kind = PH_JOINT_HINGE, .a = a);
    assert_bad_joint(PH_OUT_OF_RANGE, "min", .kind = PH_JOINT_HINGE, .a = a, .axis = PH_UP,
                     .min = 9);
    assert_bad_joint(PH_OUT_OF_RANGE, "min", .kind = PH_JOINT_DISTANCE, .a = a, .min = 2, .max = 1);
    assert_bad_joint(PH_OUT_OF_RANGE, "anchor", .a = a, .anchor = {NAN, 0, 0});
}

TEST(a_bad_joint_is_rejected_with_its_cause) {
    play_with_start(FLOOR BOX("a", "0, 9, 0", "") OBJECT("bare", "0, 0, 0", ""),
                    create_invalid_joints);
    step_session(60);
    assert_true(get_position("a").y < 5);
}
