// Fast bodies neither tunnel nor miss triggers, with default settings.
#include "world/session_fixture.h"

#define TERRAIN "[[terrain]]\nname = \"ground\"\nat = [-24, 0, -24]\ntiles = [4, 4]\n"
#define BULLET(name, at, velocity) BALL(name, at, "radius = 0.05\nvelocity = [" velocity "]")
#define GATE(name, at) OBJECT(name, at, "") "[object.trigger]\nhalf = [0.05, 1, 1]\n"

static ph_vec3 get_random_vector(float limit) {
    const float x = ph_random_float(world, -limit, limit);
    const float y = ph_random_float(world, -limit, limit);
    return ph_v3(x, y, ph_random_float(world, -limit, limit));
}

// Of every convex shape, from a 2 cm grain to a 1 m plank, at up to 150 m/s.
static void spawn_falling_bodies(void) {
    for (int i = 0; i < 100; i++) {
        ph_body body = PH_DEFAULT(ph_body);
        body.collider.shape = (ph_shape_kind)ph_random_int(world, PH_BOX, PH_HULL);
        body.velocity = get_random_vector(1);
        body.velocity.y = ph_random_float(world, -150, -5);
        body.spin = get_random_vector(360);
        const ph_vec3 at = {(float)(i % 10) * 1.5f - 7, 5, (float)(i - i % 10) * 0.15f - 7};
        ph_spawn_desc desc = {.mesh = "cylinder", .at = at, .body = &body};
        desc.scale = ph_vec3_add(get_random_vector(0.49f), ph_v3(0.51f, 0.51f, 0.51f));
        desc.rotation = ph_quat_from_angles(get_random_vector(180));
        ph_spawn(world, &desc);
    }
}

// Those that were thrown past the edge of the ground do not count.
static void assert_none_below_ground(void) {
    PH_FOR_EACH (world, ph_body, object) {
        const ph_vec3 at = ph_object_position(world, object);
        if (at.y < -0.05f && fabsf(at.x) < 20 && fabsf(at.z) < 20)
            FAIL("slot %u is at (%g, %g, %g)", object.slot, (double)at.x, (double)at.y,
                 (double)at.z);
    }
}

TEST(no_body_falls_through_terrain_or_a_thin_floor) {
    const char *const scenes[] = {TERRAIN, BOX("floor", "0, 0, 0", FIXED "half = [40, 0.005, 40]")};
    for (size_t i = 0; i < PH_COUNT(scenes); i++) {
        play_scene(scenes[i]);
        step_with_callback(1, spawn_falling_bodies);
        step_session(90);
        assert_none_below_ground();
    }
}

TEST(a_falling_stack_does_not_push_its_base_through_terrain) {
    const char *text = TERRAIN;
    for (int i = 0; i < 8; i++) {
        text = ph_arena_format(
            test_arena(),
            "%s" BOX("b%d", "1.3, %g, 1.4", "half = [0.15, 0.15, 0.15]\nvelocity = [0, -30, 0]"),
            text, i, 3 + 0.35 * i);
    }
    play_scene(text);
    step_session(60);
    assert_none_below_ground();
}

TEST(a_heavy_body_does_not_crush_a_light_one_through_terrain) {
    play_scene(TERRAIN BALL("light", "1.3, 0.03, 1.4", "radius = 0.03")
                   BOX("heavy", "1.3, 3, 1.4", "density = 1000\nvelocity = [0, -15, 0]"));
    step_session(120);
    assert_none_below_ground();
}

TEST(a_post_that_is_half_buried_in_terrain_is_pushed_out) {
    const char *text = TERRAIN;
    for (int i = 0; i < 20; i++) {
        text = ph_arena_format(test_arena(),
                               "%s" BOX("b%d", "%g, 0.02, %g", "half = [0.08, 0.4, 0.15]"), text, i,
                               i * 1.03 - 10, i * 0.71 - 5);
    }
    play_scene(text);
    step_session(90);
    PH_FOR_EACH (world, ph_body, object) assert_true(ph_object_position(world, object).y > 0.075f);
}

TEST(two_bullets_meet_head_on) {
    play_scene(NO_GRAVITY BULLET("left", "-7, 0, 0", "120, 0, 0")
                   BULLET("right", "7, 0, 0", "-120, 0, 0"));
    step_session(10);
    assert_events("begin left right");
    assert_near(get_position("left").x, -0.05, 0.02);
    assert_near(get_position("right").x, 0.05, 0.02);
}

static void move_subject(void) {
    assert_ok(ph_object_move(world, require_object("subject"), ph_v3(2, 0, 0)));
}

TEST(a_fast_kinematic_body_hits_a_sleeping_one) {
    play_scene(NO_GRAVITY BOX("subject", "0, 0, 0", KINEMATIC "half = [0.05, 1, 1]")
                   BULLET("ball", "3, 0, 0", "0, 0, 0"));
    step_until_asleep("ball");
    step_with_callback(4, move_subject);
    assert_events("begin subject ball");
    assert_true(get_position("ball").x > 8);
}

#define ROD "half = [1, 0.02, 0.02]\n"

// At 40° per tick, the rod is never near the obstacle at the end of one.
TEST(a_thin_body_that_spins_fast_hits_what_is_in_its_way) {
    const char *const obstacles[] = {
        BOX("other", "0.85, 0.31, 0", FIXED "half = [0.02, 0.02, 1]"),
        BALL("other", "0.85, 0.31, 0", "radius = 0.03\ndensity = 1000"),
    };
    for (size_t i = 0; i < PH_COUNT(obstacles); i++) {
        play_scene(ph_arena_format(test_arena(),
                                   NO_GRAVITY BOX("rod", "0, 0, 0", ROD "spin = [0, 0, 2400]") "%s",
                                   obstacles[i]));
        step_session(2);
        assert_events("begin rod other");
        assert_true(ph_body_spin(world, require_object("rod")).z < 1000);
    }
}

static void swing_subject(void) {
    const ph_quat rotation = ph_quat_from_angles(ph_v3(0, 0, 40));
    assert_ok(ph_object_turn(world, require_object("subject"), rotation));
}

TEST(a_kinematic_bat_hits_a_ball_and_misses_one_out_of_reach) {
    play_scene(NO_GRAVITY BOX("subject", "0, 0, 0", KINEMATIC ROD) BULLET(
        "ball", "0.85, 0.31, 0", "0, 0, 0") BULLET("far", "-1.05, -0.38, 0", "0, 0, 0"));
    step_with_callback(2, swing_subject);
    assert_events("begin subject ball");
    assert_true(ph_vec3_length(ph_body_velocity(world, require_object("ball"))) > 20);
    assert_vec3(get_position("far"), -1.05, -0.38, 0, 1e-6);
}

TEST(a_body_that_crosses_a_trigger_within_a_tick_enters_and_exits_once) {
    play_scene(NO_GRAVITY GATE("gate", "7, 0, 0") BULLET("hit", "0, 0, 0", "300, 0, 0")
                   BULLET("miss", "0, 1.1, 0", "300, 0, 0"));
    step_session(1);
    assert_events("");
    step_session(1);
    assert_events("enter gate hit; exit gate hit");
    assert_int_equal(ph_trigger_inside(world, require_object("gate")).count, 0);
    step_session(5);
    assert_events("");
    assert_int_equal(get_stay_count(), 0);
}

#define SMALL_TRIGGER(name, at) OBJECT(name, at, "") "[object.trigger]\nhalf = [0.02, 0.02, 1]\n"

// In one tick the rod turns by 40°, past "hit" at 20° and short of "miss" at 60°.
TEST(a_body_that_turns_through_a_trigger_within_a_tick_enters_and_exits_once) {
    const char *const keys[] = {ROD "spin = [0, 0, 2400]", KINEMATIC ROD};
    for (size_t i = 0; i < PH_COUNT(keys); i++) {
        play_scene(ph_arena_format(test_arena(),
                                   NO_GRAVITY BOX("subject", "0, 0, 0", "%s")
                                       SMALL_TRIGGER("hit", "0.85, 0.31, 0")
                                           SMALL_TRIGGER("miss", "0.45, 0.78, 0"),
                                   keys[i]));
        if (i == 0) step_session(1);
        if (i == 1) step_with_callback(1, swing_subject);
        assert_events("enter hit subject; exit hit subject");
    }
}

// The blade is 2 m from the origin that it turns about, so it passes outside the chord.
TEST(a_trigger_that_turns_meets_the_bodies_along_its_arc) {
    play_scene(NO_GRAVITY OBJECT("subject", "0, 0, 0", "")                      //
               "[object.trigger]\nhalf = [0.02, 0.02, 1]\noffset = [2, 0, 0]\n" //
               BALL("arc", "1.879, 0.684, 0", FIXED "radius = 0.02")
                   BALL("chord", "1.766, 0.643, 0", FIXED "radius = 0.02"));
    step_with_callback(1, swing_subject);
    assert_events("enter subject arc; exit subject arc");
    step_with_callback(1, swing_subject);
    assert_events("");
}

TEST(a_fast_body_that_ends_a_tick_in_a_trigger_exits_in_the_next) {
    play_scene(NO_GRAVITY GATE("gate", "5, 0, 0") BULLET("a", "0, 0, 0", "300, 0, 0"));
    step_session(1);
    assert_events("enter gate a");
    step_session(3);
    assert_events("exit gate a");
}

TEST(a_trigger_behind_a_wall_or_with_another_mask_is_not_crossed) {
    play_scene(NO_GRAVITY GATE("hidden", "3, 0, 0")
                   GATE("masked", "1, 0, 0") "mask = [\"red\"]\n" //
               BOX("wall", "2, 0, 0", FIXED "half = [0.01, 1, 1]")
                   BULLET("a", "0, 0, 0", "300, 0, 0") "layer = \"ground\"\n");
    step_session(5);
    assert_events("begin wall a");
}

static void teleport_subject(void) { assert_ok(teleport_named("subject", 0, 0, 0)); }

TEST(a_move_sweeps_a_kinematic_body_or_a_trigger_and_a_teleport_does_not) {
    const char *const scenes[] = {
        GATE("other", "1, 0, 0") BOX("subject", "0, 0, 0", KINEMATIC),
        BOX("other", "1, 0, 0", FIXED) GATE("subject", "0, 0, 0"),
    };
    const char *const expected[] = {"enter other subject; exit other subject",
                                    "enter subject other; exit subject other"};
    for (size_t i = 0; i < PH_COUNT(scenes); i++) {
        play_scene(scenes[i]);
        step_with_callback(1, move_subject);
        assert_events(expected[i]);
        step_with_callback(1, teleport_subject);
        step_session(2);
        assert_events("");
    }
}

TEST(a_trigger_is_not_crossed_by_a_body_that_travels_with_it) {
    play_scene(NO_GRAVITY BULLET("lead", "1, 0, 0", "300, 0, 0")
                   BULLET("carrier", "0, 0, 0", "300, 0, 0")
                       OBJECT("gate", "0.5, 0, 0",
                              CHILD_OF("carrier")) "[object.trigger]\nhalf = [0.05, 1, 1]\n");
    step_session(5);
    assert_events("");
}
