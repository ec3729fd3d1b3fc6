#include "world/session_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>

#define CHARACTER(name, at, more)                                                                  \
    OBJECT(name, at, "") "[object.character]\nradius = 0.3\nheight = 1.8\n" more "\n"
#define PLAYER(more) CHARACTER("hero", "0, 0, 0", more)
#define SLAB(name, at, half) BOX(name, at, FIXED "half = [" half "]")
#define TILTED(name, at, degrees, half)                                                            \
    OBJECT(name, at, "rotate = [0, 0, " degrees "]") "[object.body]\n" FIXED "half = [" half "]\n"
// Its top rises from the origin toward +X.
#define SLOPE(degrees) TILTED("slope", "0, 0, 0", degrees, "20, 0.001, 5")
// Its face is at x = 2.
#define WALL SLAB("wall", "3, 20, 0", "1, 20, 10")
#define STEP(half_height) SLAB("step", "4, " half_height ", 0", "2, " half_height ", 5")
// Its top is at y = 5, and ends at x = 1.
#define LEDGE SLAB("ledge", "-4, 4.5, 0", "5, 0.5, 5")

static ph_vec3 direction;
static bool jump;
static float max_height;

static void drive_player(void) {
    assert_ok(ph_character_drive(world, require_object("hero"), direction, jump));
    max_height = ph_max(max_height, get_position("hero").y);
}

static void hold_input(uint32_t ticks, float x, float z, bool button) {
    direction = ph_v3(x, 0, z);
    jump = button;
    step_with_callback(ticks, drive_player);
}

static void play_and_land(const char *scene) {
    play_scene(scene);
    hold_input(5, 0, 0, false);
    max_height = get_position("hero").y;
}

static ph_character_status get_player_status(void) {
    return ph_character_get_status(world, require_object("hero"));
}
static const char *get_object_name(ph_object object) { return ph_object_name(world, object); }

TEST(it_stands_still_with_its_feet_on_the_floor) {
    play_scene(FLOOR CHARACTER("hero", "0, 2, 0", ""));
    while (!get_player_status().landed) step_session(1);
    assert_near(get_player_status().landing_speed, sqrt(2 * 9.81 * 2), 0.2);
    const ph_vec3 landed = get_position("hero");
    assert_vec3(landed, 0, 0, 0, 1e-3);
    step_session(100);
    assert_true(ph_vec3_equal(get_position("hero"), landed));
    assert_true(get_player_status().grounded && !get_player_status().landed);
    assert_string_equal(get_object_name(get_player_status().ground), "floor");
}

TEST(it_speeds_up_and_stops_at_its_acceleration) {
    play_and_land(FLOOR PLAYER(""));
    hold_input(2, 3, 4, false);
    assert_vec3(get_player_status().velocity, 1.2, 0, 1.6, 1e-4);
    hold_input(10, 3, 4, false);
    const ph_vec3 before = get_position("hero");
    hold_input(60, 3, 4, false);
    assert_vec3(ph_vec3_sub(get_position("hero"), before), 3, 0, 4, 1e-3);
    step_session(5);
    assert_vec3(get_player_status().velocity, 0, 0, 0, 1e-5);
}

TEST(its_fall_has_a_top_speed) {
    play_scene(PLAYER("max_fall = 7"));
    step_session(120);
    assert_near(get_player_status().velocity.y, -7, 0);
}

TEST(it_slides_along_a_wall_and_stops_in_a_corner) {
    play_and_land(FLOOR WALL SLAB("end", "0, 1, 6", "10, 1, 1") PLAYER(""));
    hold_input(60, 1, 1, false);
    assert_near(get_position("hero").x, 1.7, 2e-3);
    assert_true(get_position("hero").z > 3);
    assert_string_equal(get_object_name(get_player_status().wall), "wall");
    assert_vec3(get_player_status().wall_normal, -1, 0, 0, 1e-3);
    hold_input(60, 1, 1, false);
    assert_vec3(get_position("hero"), 1.7, 0, 4.7, 2e-3);
}

TEST(it_climbs_a_step_no_higher_than_max_step) {
    play_and_land(FLOOR STEP("0.15") PLAYER(""));
    for (int tick = 0; tick < 100; tick++) {
        hold_input(1, 1, 0, false);
        assert_true(get_player_status().grounded || get_position("hero").x > 6);
    }
    assert_near(max_height, 0.3, 2e-3);
    assert_vec3(get_position("hero"), 8.17, 0, 0, 0.1);

    play_and_land(FLOOR STEP("0.17") PLAYER(""));
    hold_input(100, 1, 0, false);
    assert_vec3(get_position("hero"), 1.7, 0, 0, 5e-3);
    play_and_land(FLOOR STEP("0.1") PLAYER("max_step = 0.1"));
    hold_input(100, 1, 0, false);
    assert_true(get_position("hero").x < 2 && max_height < 0.1f);
}

// A box's faces have a closed-form test, and a hull's do not.
TEST(it_moves_over_a_box_as_over_a_hull_of_the_same_shape) {
    enum { TICK_COUNT = 90 };
    ph_vec3 box_path[TICK_COUNT];
    for (int is_hull = 0; is_hull < 2; is_hull++) {
        play_and_land(ph_arena_format(
            test_arena(),
            FLOOR PLAYER("") OBJECT(
                "ramp", "3, 0, 0",
                "mesh = \"box\"\nscale = [4, 0.5, 6]\nrotate = [5, 20, 15]") "[object.body]\n" FIXED
                                                                             "shape = \"%s\"\n",
            is_hull ? "hull" : "box"));
        for (int tick = 0; tick < TICK_COUNT; tick++) {
            hold_input(1, 1, 0.1f, false);
            if (!is_hull) box_path[tick] = get_position("hero");
            assert_near(ph_vec3_distance(get_position("hero"), box_path[tick]), 0, 5e-3);
        }
        assert_true(max_height > 0.5f && get_position("hero").x > 6);
    }
}

TEST(it_climbs_a_step_at_a_crawl_and_at_a_slant) {
    play_and_land(FLOOR STEP("0.125") PLAYER(""));
    hold_input(600, 0.05f, 0, false);
    assert_near(get_position("hero").y, 0.25, 2e-3);
    play_and_land(FLOOR STEP("0.125") CHARACTER("hero", "1.5, 0, -4", ""));
    hold_input(90, 0.2f, 1, false);
    assert_near(get_position("hero").y, 0.25, 2e-3);
}

TEST(it_walks_up_and_down_a_slope_and_does_not_creep) {
    play_and_land(SLOPE("40") CHARACTER("hero", "0, 0.1, 0", ""));
    hold_input(60, 1, 0, false);
    assert_near(get_position("hero").x, 4.83, 0.02);
    step_session(10);
    const ph_vec3 resting = get_position("hero");
    step_session(120);
    assert_vec3(get_position("hero"), resting.x, resting.y, 0, 1e-4);
    for (int tick = 0; tick < 60; tick++) {
        hold_input(1, -1, 0, false);
        assert_true(get_player_status().grounded);
    }
}

TEST(it_slides_down_a_steep_slope_and_cannot_climb_or_jump_up_it) {
    play_scene(SLAB("floor", "0, -3.5, 0", "50, 0.5, 50") SLOPE("50")
                   CHARACTER("hero", "0, 0.2, 0", ""));
    max_height = -3;
    for (int tick = 0; tick < 40; tick++) {
        hold_input(1, 1, 0, tick % 2);
        assert_false(get_player_status().grounded);
    }
    assert_true(max_height <= 0.2f);
    hold_input(120, 1, 0, false);
    assert_near(get_position("hero").y, -3, 2e-3);
}

TEST(it_can_jump_out_of_a_crevice) {
    play_scene(SLOPE("60") TILTED("other", "0, 0, 0", "-60", "20, 0.001, 5")
                   CHARACTER("hero", "0, 1, 0", ""));
    hold_input(60, 0, 0, false);
    assert_true(get_player_status().grounded);
    hold_input(1, 0, 0, true);
    assert_true(get_player_status().jumped);
}

TEST(tiles_have_no_seams) {
    const char *scene = PLAYER("wall_slide = 1");
    for (int i = 0; i < 12; i++)
        scene = ph_arena_format(test_arena(), "%s" SLAB("%d", "%d, -0.5, 0", "0.5, 0.5, 1"), scene,
                                i, i);
    play_and_land(scene);
    hold_input(10, 1, 0, false);
    for (int tick = 0; tick < 100; tick++) {
        hold_input(1, 1, 0, false);
        assert_vec3(get_player_status().velocity, 5, 0, 0, 1e-4);
        assert_near(get_position("hero").y, 0, 1e-3);
    }
}

TEST(a_jump_has_the_same_height_at_any_rate_and_holding_does_not_repeat_it) {
    const char *const scenes[] = {FLOOR PLAYER(""), "[physics]\nrate = 30\n" FLOOR PLAYER("")};
    for (size_t i = 0; i < PH_COUNT(scenes); i++) {
        play_and_land(scenes[i]);
        hold_input(90, 0, 0, true);
        assert_near(max_height, 25 / (2 * 9.81), 2e-3);
        assert_true(get_player_status().grounded);
    }
}

TEST(releasing_the_button_cuts_a_variable_jump_and_not_a_launch) {
    play_and_land(FLOOR PLAYER("variable_jump = 0.5"));
    hold_input(6, 0, 0, true);
    hold_input(1, 0, 0, false);
    assert_near(get_player_status().velocity.y, (5 - 0.981) / 2 - 0.1635, 1e-3);
    hold_input(60, 0, 0, false);
    IN_TICK assert_ok(ph_character_launch(world, require_object("hero"), ph_v3(0, 8, 0)));
    hold_input(90, 0, 0, false);
    assert_near(max_height, 64 / (2 * 9.81), 2e-3);
}

TEST(a_ceiling_ends_a_jump) {
    play_and_land(FLOOR SLAB("roof", "0, 3, 0", "5, 1, 5") PLAYER(""));
    hold_input(3, 0, 0, true);
    assert_string_equal(get_object_name(get_player_status().ceiling), "roof");
    assert_near(get_position("hero").y, 0.2, 2e-3);
    assert_true(get_player_status().velocity.y <= 0);
}

TEST(coyote_time_lasts_its_ticks) {
    for (uint32_t late = 5; late <= 6; late++) {
        play_and_land(LEDGE CHARACTER("hero", "0, 5, 0", ""));
        while (get_player_status().grounded) hold_input(1, 1, 0, false);
        hold_input(late, 1, 0, false);
        assert_int_equal(get_player_status().can_jump, late == 5);
        hold_input(1, 1, 0, true);
        assert_int_equal(get_player_status().jumped, late == 5);
    }
}

TEST(an_early_press_is_buffered_for_its_ticks) {
    play_scene(FLOOR CHARACTER("hero", "0, 1, 0", ""));
    while (!get_player_status().landed) step_session(1);
    const uint32_t landing = (uint32_t)ph_world_tick(world);
    for (uint32_t early = 6; early <= 7; early++) {
        play_scene(FLOOR CHARACTER("hero", "0, 1, 0", ""));
        hold_input(landing - early, 0, 0, false);
        hold_input(early + 1, 0, 0, true);
        assert_int_equal(get_player_status().jumped, early == 6);
    }
}

TEST(it_slides_down_a_wall_that_it_presses_on_and_jumps_off_it) {
    play_scene(
        WALL CHARACTER("hero", "1.6, 30, 0", "kind = \"2d\"\nwall_slide = 2\nwall_jump = [5, 7]"));
    hold_input(60, 1, 0, false);
    assert_true(get_player_status().wall_sliding && get_player_status().can_jump);
    assert_near(get_player_status().velocity.y, -2, 0);
    hold_input(10, 0, 0, false);
    assert_true(get_player_status().on_wall && !get_player_status().wall_sliding &&
                get_player_status().velocity.y < -3);
    hold_input(1, 0, 0, true);
    assert_true(get_player_status().wall_jumped);
    assert_vec3(get_player_status().velocity, -5, 7 - 0.1635, 0, 1e-3);
    hold_input(1, 0, 0, false);
    hold_input(1, 0, 0, true);
    assert_false(get_player_status().jumped);
}

TEST(a_2d_character_keeps_to_its_plane) {
    play_and_land(FLOOR BALL("rock", "2, 0.5, 0.3", FIXED) PLAYER("kind = \"2d\""));
    hold_input(90, 1, 1, true);
    assert_near(get_position("hero").z, 0, 0);
    play_and_land(FLOOR PLAYER("kind = \"2d\"\nplane = \"yz\""));
    hold_input(60, 1, 1, false);
    assert_vec3(get_position("hero"), 0, 0, 4.83, 0.01);
}

#define PLATFORM(mover)                                                                            \
    BOX("lift", "0, -0.5, 0", KINEMATIC "half = [3, 0.5, 3]")                                      \
    "[[mover]]\nname = \"m\"\nobjects = [\"lift\"]\n" mover "\n"

TEST(it_rides_a_platform_up_down_and_across) {
    play_and_land(PLATFORM("kind = \"slide\"\naxis = [1, 2, 0]\ntravel = [0, 8]\nperiod = 2")
                      PLAYER(""));
    const ph_vec3 offset = ph_vec3_sub(get_position("hero"), get_position("lift"));
    for (int tick = 0; tick < 240; tick++) {
        step_session(1);
        assert_true(get_player_status().grounded);
        assert_vec3(ph_vec3_sub(get_position("hero"), get_position("lift")), offset.x, 0.5, 0,
                    2e-3);
    }
}

TEST(it_turns_with_a_platform) {
    play_and_land(
        PLATFORM("kind = \"turn\"\naxis = [0, 1, 0]\ntravel = [0, 90]\nmotion = \"once\"\n"
                 "period = 1\noffset = -0.5") CHARACTER("hero", "2, 0, 0", ""));
    step_session(120);
    assert_vec3(get_position("hero"), 0, 0, -2, 2e-3);
    assert_near(ph_quat_to_angles(ph_object_transform(world, require_object("hero")).rotation).y,
                90, 0.1);
}

TEST(a_jump_on_a_moving_platform_lands_where_it_left) {
    play_and_land(
        PLATFORM("kind = \"slide\"\naxis = [1, 0, 0]\ntravel = [0, 40]\nmotion = \"once\"\n"
                 "period = 10") PLAYER(""));
    const float offset = get_position("hero").x - get_position("lift").x;
    hold_input(80, 0, 0, true);
    assert_true(get_player_status().grounded && max_height > 1);
    assert_near(get_position("hero").x - get_position("lift").x, offset, 0.01);
}

TEST(a_moving_wall_pushes_it) {
    play_and_land(FLOOR BOX("ram", "-2, 1, 0", KINEMATIC "half = [0.5, 1, 3]") PLAYER(
        "") "[[mover]]\nname = \"m\"\nobjects = [\"ram\"]\nkind = \"slide\"\naxis = [1, 0, 0]\n"
            "travel = [0, 5]\nmotion = \"once\"\nperiod = 1\n");
    step_session(70);
    assert_vec3(get_position("hero"), 3.8, 0, 0, 2e-3);
}

TEST(it_pushes_a_body_by_their_masses) {
    play_and_land(FLOOR BOX("crate", "2, 0.5, 0", "") PLAYER(""));
    hold_input(90, 1, 0, false);
    assert_true(get_position("hero").x > 6);
    assert_near(get_position("crate").x - get_position("hero").x, 0.85, 0.1);
    assert_near(ph_body_velocity(world, require_object("crate")).x, 5, 0.3);
    assert_events("begin floor crate; begin floor hero; begin crate hero");
    play_and_land(FLOOR BOX("crate", "2, 0.5, 0", "density = 5000") PLAYER(""));
    hold_input(90, 1, 0, false);
    assert_near(get_position("crate").x, 2, 0.1);
}

TEST(a_light_body_stays_put_under_it_and_a_seesaw_tips) {
    play_and_land(FLOOR BOX("crate", "0, 0.5, 0", "") CHARACTER("hero", "0.2, 1.5, 0", ""));
    step_session(180);
    assert_vec3(get_position("crate"), 0, 0.5, 0, 0.01);
    assert_vec3(get_position("hero"), 0.2, 1, 0, 0.01);
    play_and_land(FLOOR SLAB("pivot", "0, 0.25, 0", "0.1, 0.25, 1")
                      BOX("plank", "0, 0.55, 0", "half = [2, 0.05, 0.5]\ndensity = 200")
                          CHARACTER("hero", "1.5, 0.6, 0", ""));
    step_session(120);
    assert_true(get_position("hero").y < 0.35f);
}

TEST(two_characters_block_each_other_unless_their_layers_differ) {
    play_and_land(FLOOR PLAYER("") CHARACTER("guard", "2, 0, 0", "") "");
    hold_input(60, 1, 0, false);
    assert_vec3(get_position("hero"), 1.4, 0, 0, 2e-3);
    assert_vec3(get_position("guard"), 2, 0, 0, 1e-3);
    play_and_land(FLOOR PLAYER("layer = \"red\"")
                      CHARACTER("guard", "2, 0, 0", "layer = \"blue\""));
    hold_input(60, 1, 0, false);
    assert_true(get_position("hero").x > 4);
}

TEST(triggers_and_queries_see_it) {
    play_and_land(FLOOR ZONE("zone", "3, 1.5, 0", "") PLAYER(""));
    ph_hit hit;
    assert_true(ph_cast_ray(world, (ph_ray){{0, 9, 0}, {0, -1, 0}}, 20, NULL, &hit));
    assert_string_equal(get_object_name(hit.object), "hero");
    assert_near(hit.point.y, 1.8, 1e-3);
    hold_input(90, 1, 0, false);
    assert_events("begin floor hero; enter zone hero; exit zone hero");
}

TEST(its_contacts_begin_and_end_like_a_bodys) {
    play_and_land(FLOOR WALL PLAYER(""));
    drain_events();
    hold_input(60, 1, 0, false);
    step_session(30);
    assert_events("begin wall hero");
    assert_vec3(get_last_event(PH_CONTACT_BEGIN).normal, -1, 0, 0, 1e-3);
    assert_near(get_last_event(PH_CONTACT_BEGIN).impulse, 80 * 5, 1);
    hold_input(80, -1, 0, true);
    assert_events("end floor hero; end wall hero; begin floor hero");
    IN_TICK ph_destroy(world, require_object("hero"));
    step_session(1);
    assert_events("end floor hero");
}

TEST(it_can_be_added_disabled_teleported_and_frozen) {
    play_scene(FLOOR OBJECT("hero", "0, 1, 0", "mesh = \"capsule\""));
    IN_TICK {
        assert_rejected(ph_character_drive(world, require_object("hero"), PH_UP, false), PH_MISSING,
                        "has no character");
        assert_ok(PH_ADD(world, require_object("hero"), ph_character, NULL));
    }
    step_session(60);
    assert_true(get_player_status().grounded);
    IN_TICK {
        assert_rejected(ph_character_drive(world, require_object("hero"), ph_v3(NAN, 0, 0), false),
                        PH_OUT_OF_RANGE, "direction");
        assert_rejected(ph_character_launch(world, require_object("hero"), ph_v3(1e4f, 0, 0)),
                        PH_OUT_OF_RANGE, "500");
        assert_rejected(ph_body_add_impulse(world, require_object("hero"), PH_UP), PH_MISSING,
                        "no body");
        assert_ok(teleport_named("hero", 5, 3, 0));
        assert_ok(ph_world_freeze(world, true));
    }
    hold_input(10, 1, 0, true);
    assert_vec3(get_position("hero"), 5, 3, 0, 0);
    IN_TICK {
        assert_ok(ph_world_freeze(world, false));
        assert_ok(PH_ENABLE(world, require_object("hero"), ph_character, false));
    }
    step_session(10);
    assert_vec3(get_position("hero"), 5, 3, 0, 0);
    assert_int_equal(ph_overlap_point(world, ph_v3(5, 3.5f, 0), NULL).count, 0);
}

TEST(its_settings_are_live) {
    play_and_land(FLOOR WALL PLAYER(""));
    const ph_edit edits[] = {{"object:hero", "character.speed", ph_value_float(2)},
                             {"object:hero", "character.radius", ph_value_float(0.8f)}};
    REQUIRE_OK(ph_session_edit(session, edits, PH_COUNT(edits), &test_error));
    hold_input(10, 1, 0, false);
    assert_near(get_player_status().velocity.x, 2, 0);
    hold_input(60, 1, 0, false);
    assert_near(get_position("hero").x, 1.2, 2e-3);
    assert_int_equal(ph_overlap_point(world, ph_v3(0.5f, 0.9f, 0), NULL).count, 1);
}

static void drive_randomly(ph_world *w) {
    PH_FOR_EACH (w, ph_character, walker) {
        const float degrees = (float)(ph_world_tick(w) * 2 + walker.slot * 97);
        const ph_vec3 inward = ph_vec3_scale(ph_object_position(w, walker), -0.2f);
        const ph_vec3 heading = ph_v3(ph_cos_deg(degrees), 0, ph_sin_deg(degrees));
        ph_character_drive(w, walker, ph_vec3_add(heading, inward), ph_random(w) % 30 == 0);
    }
}

// The two floors coincide, so every step down is a tie.
TEST(a_crowd_rewinds_exactly) {
    const char *scene = FLOOR SLAB("twin", "1, -0.5, 0", "50, 0.5, 50") STEP("0.1")
        PLATFORM("kind = \"slide\"\naxis = [0, 1, 1]\ntravel = [0, 1]") ZONE("zone", "2, 1, 2", "");
    for (int i = 0; i < 8; i++) {
        scene = ph_arena_format(test_arena(),
                                "%s" CHARACTER("p%d", "%d, 0.5, 0", "wall_jump = [3, 5]")
                                    BOX("b%d", "%d.2, 1, 2", "density = 20"),
                                scene, i, i - 4, i, i - 4);
    }
    play_game(scene, GAME(.tick = drive_randomly));
    REQUIRE_OK(ph_session_verify(session, 300, &test_error));
    PH_FOR_EACH (world, ph_character, walker)
        assert_true(ph_object_position(world, walker).y > -0.01f);
}
