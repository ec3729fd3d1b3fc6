#include "world/session_fixture.h"

#include "heap_calls.h"

static ph_vec3 get_velocity(const char *name) {
    return ph_body_velocity(world, require_object(name));
}
static ph_vec3 get_spin(const char *name) { return ph_body_spin(world, require_object(name)); }

TEST(a_body_falls_by_gravity_and_its_scale_whatever_the_substeps) {
    play_scene("[physics]\nsubsteps = 4\n" BOX("a", "0, 0, 0", "")
                   BOX("b", "5, 0, 0", "gravity_scale = -0.5"));
    step_session(60);
    assert_vec3(get_velocity("a"), 0, -9.81, 0, 1e-3);
    assert_vec3(get_position("a"), 0, -9.81 / 2, 0, 0.03);
    assert_vec3(get_velocity("b"), 0, 9.81 / 2, 0, 1e-3);
}

TEST(velocity_spin_and_damping_come_from_the_scene) {
    play_scene(NO_GRAVITY BOX("free", "0, 0, 0", "velocity = [2, 0, 0]\nspin = [0, 45, 0]") BOX(
        "slowed", "0, 5, 0", "velocity = [2, 0, 0]\nspin = [0, 45, 0]\ndamping = [1, 2]"));
    step_session(60);
    assert_vec3(get_position("free"), 2, 0, 0, 1e-4);
    assert_vec3(ph_quat_to_angles(ph_object_transform(world, require_object("free")).rotation), 0,
                45, 0, 0.01);
    assert_near(get_velocity("slowed").x, 2 * exp(-1), 0.02);
    assert_near(get_spin("slowed").y, 45 * exp(-2), 0.3);
}

TEST(every_shape_rests_at_its_own_height) {
    play_scene(
        FLOOR BOX("box", "0, 1, 0", "half = [1, 0.25, 1]") BALL("ball", "3, 1, 0", "radius = 0.3")
            BOX("capsule", "6, 1, 0", "shape = \"capsule\"\nradius = 0.2\nhalf_height = 0.4")
                BOX("drum", "9, 1, 0", "shape = \"cylinder\"\nradius = 1\nhalf_height = 0.4")
                    BOX("raised", "12, 1, 0", "offset = [0, 0.2, 0]")
                        OBJECT("hull", "15, 2, 0",
                               "mesh = \"cylinder\"\nscale = [3, 1.4, 3]") "[object.body]\nshape "
                                                                           "= \"hull\"\n");
    step_session(120);
    const char *const names[] = {"box", "ball", "capsule", "drum", "raised", "hull"};
    const double heights[] = {0.25, 0.3, 0.6, 0.4, 0.3, 0.7};
    for (size_t i = 0; i < PH_COUNT(names); i++) {
        assert_near(get_position(names[i]).y, heights[i], 0.004);
        assert_true(ph_body_grounded(world, require_object(names[i])));
    }
}

#define MESH_FLOOR(scale)                                                                          \
    OBJECT("floor", "0, -1, 0", "mesh = \"box\"\nscale = [" scale "]")                             \
    "[object.body]\nshape = \"mesh\"\n" FIXED

TEST(a_mesh_is_solid_at_its_scale_even_when_mirrored) {
    const char *const scenes[] = {MESH_FLOOR("20, 2, 20") BOX("a", "7, 1, 0", ""),
                                  MESH_FLOOR("-20, 2, 20") BOX("a", "7, 1, 0", "")};
    for (size_t i = 0; i < PH_COUNT(scenes); i++) {
        play_scene(scenes[i]);
        step_until_asleep("a");
        assert_vec3(get_position("a"), 7, 0.5, 0, 0.01);
        assert_events("begin floor a");
    }
}

TEST(the_default_settings_hold_each_stack_of_up_to_ten_boxes_still) {
    const char *text = FLOOR;
    for (int top = 0; top < 10; top++) {
        text = ph_arena_format(test_arena(), "%s" BOX("b%d", "0, %d.5, 0", ""), text, top, top);
        const char *top_name = ph_arena_format(test_arena(), "b%d", top);
        play_scene(text);
        step_until_asleep(top_name);
        assert_uint_in_range(ph_world_tick(world), 1, top < 5 ? 60 : 240);
        assert_vec3(get_position(top_name), 0, top + 0.5, 0, 0.03);
    }
}

TEST(a_wall_and_a_block_of_five_layers_come_to_rest_where_they_were_built) {
    const int row_lengths[] = {18, 5}; // of a wall in running bond, and of a block of columns
    for (size_t shape = 0; shape < PH_COUNT(row_lengths); shape++) {
        const char *text = FLOOR;
        ph_vec3 positions[90];
        for (int i = 0; i < 90; i++) {
            const int layer = i / 18, row = i % 18 / row_lengths[shape];
            const float shift = shape == 0 ? 0.4f * (float)(layer % 2) : 0;
            positions[i] = ph_v3(1.01f * (float)(i % 18 % row_lengths[shape]) + shift,
                                 0.5f + (float)layer, 1.01f * (float)row);
            text = ph_arena_format(test_arena(), "%s" BOX("b%d", "%g, %g, %g", ""), text, i,
                                   (double)positions[i].x, (double)positions[i].y,
                                   (double)positions[i].z);
        }
        play_scene(text);
        step_until_asleep("b89");
        assert_uint_in_range(ph_world_tick(world), 1, 60);
        for (int i = 0; i < 90; i++) {
            assert_vec3(get_position(ph_arena_format(test_arena(), "b%d", i)), positions[i].x,
                        positions[i].y, positions[i].z, 0.02);
        }
    }
}

TEST(a_light_box_supports_a_heavy_one_that_lands_on_it) {
    const int densities[] = {2, 4, 10, 20};
    for (size_t i = 0; i < PH_COUNT(densities); i++) {
        play_scene(ph_arena_format(test_arena(),
                                   FLOOR BOX("light", "0, 0.5, 0", "")
                                       BOX("heavy", "0, 1.8, 0", "density = %d"),
                                   densities[i]));
        step_until_asleep("heavy");
        assert_vec3(get_position("heavy"), 0, 1.5, 0, 0.03);
    }
}

TEST(friction_and_restitution_are_averaged_over_a_pair) {
    play_scene(BOX("floor", "0, -0.5, 0", FIXED "half = [50, 0.5, 50]\nfriction = 0")
                   BOX("slider", "0, 0.5, 0", "velocity = [4, 0, 0]\nfriction = 0.8")
                       BALL("bouncer", "0, 0.6, 9",
                            "velocity = [0, -10, 0]\nrestitution = 0.8\n"
                            "gravity_scale = 0"));
    step_session(30);
    assert_near(get_velocity("slider").x, 4 - 0.4 * 9.81 / 2, 0.05);
    assert_near(get_velocity("bouncer").y, 4, 0.01);
}

static void apply_angular_impulse(void) {
    // A cube's inertia is its mass times a sixth of its side squared.
    const float inertia = ph_body_mass(world, require_object("a")) * 0.02f * 0.02f / 6;
    assert_ok(ph_body_add_angular_impulse(world, require_object("a"), ph_v3(0, inertia, 0)));
    assert_vec3(get_spin("a"), 0, 1 / PH_RADIANS_PER_DEGREE, 0, 0.01);
}

TEST(a_tiny_body_has_its_true_inertia_and_rests_on_the_surface) {
    play_scene(FLOOR BOX("a", "0, 0.05, 0", "half = [0.01, 0.01, 0.01]"));
    step_with_callback(1, apply_angular_impulse);
    step_until_asleep("a");
    assert_near(get_position("a").y, 0.01, 0.0025);
}

TEST(a_flat_body_keeps_to_its_plane) {
    play_scene(
        FLOOR BOX("a", "0, 2, 3", "plane = \"xy\"\nvelocity = [1, 0, 5]\nspin = [90, 90, 90]"));
    step_session(120);
    const ph_transform now = ph_object_transform(world, require_object("a"));
    assert_true(now.at.x > 0.2f && now.at.z == 3);
    assert_true(now.rotation.x == 0 && now.rotation.y == 0 && now.rotation.z != 0);
}

TEST(a_bullet_is_stopped_by_a_thin_wall_with_or_without_ccd) {
#define BULLET "radius = 0.05\nvelocity = [90, 0, 0]\n"
    play_scene(NO_GRAVITY BOX("wall", "10, 0, 0", FIXED "half = [0.01, 5, 5]")
                   BALL("plain", "0, 1, 0", BULLET) BALL("swept", "0, 0, 0", BULLET "ccd = true"));
    step_session(20);
    assert_near(get_position("plain").x, 9.94, 0.02);
    assert_near(get_position("swept").x, 9.94, 0.02);
    assert_events("begin wall plain; begin wall swept");
}

TEST(a_sweep_ignores_what_a_body_slides_on_or_travels_with) {
#define SLIDER "friction = 0\nccd = true\nvelocity = [90, 0, 0]\n"
    play_scene(BOX("floor", "0, -0.5, 0", FIXED "half = [99, 0.5, 9]\nfriction = 0")
                   BOX("first", "0, 0.5, 0", SLIDER) BOX("second", "-1.2, 0.5, 0", SLIDER));
    step_session(30);
    assert_near(get_position("first").x, 45, 0.01);
    assert_near(get_position("second").x, 43.8, 0.01);
}

TEST(layers_decide_what_collides) {
    play_scene(BOX("floor", "0, -0.5, 0", FIXED "half = [9, 0.5, 9]\nlayer = \"ground\"")
                   BOX("red", "0, 0.5, 0", "layer = \"red\"")
                       BOX("blue", "0, 2, 0", "layer = \"blue\"") BOX("any", "0, 4, 0", "")
                           BOX("ghost", "0, 6, 0", "layer = \"ghost\""));
    step_session(120);
    assert_near(get_position("blue").y, 0.5, 0.01);
    assert_near(get_position("any").y, 1.5, 0.02);
    assert_true(get_position("ghost").y < -5);
}

static void apply_each_force_kind(void) {
    assert_ok(ph_body_set_mass(world, require_object("struck"), 4));
    assert_near(ph_body_mass(world, require_object("struck")), 4, 1e-6);
    assert_ok(ph_body_add_impulse(world, require_object("struck"), ph_v3(2, 0, 0)));
    assert_vec3(get_velocity("struck"), 0.5, 0, 0, 1e-6);

    assert_ok(ph_body_add_impulse_at(world, require_object("clipped"), ph_v3(0, 0, 1),
                                     ph_v3(0.5f, 3, 0)));
    assert_vec3(get_spin("clipped"), 0, -3 / PH_RADIANS_PER_DEGREE, 0, 0.01);

    assert_ok(ph_body_add_force(world, require_object("pushed"), ph_v3(60, 0, 0)));
    assert_ok(
        ph_body_add_force_at(world, require_object("pushed"), ph_v3(60, 0, 0), ph_v3(0, 6.5f, 0)));
    assert_ok(ph_body_add_torque(world, require_object("pushed"), ph_v3(10, 0, 0)));

    assert_ok(ph_body_set_velocity(world, require_object("set"), ph_v3(0, 0, 3)));
    assert_ok(ph_body_set_spin(world, require_object("set"), ph_v3(0, 0, 30)));
}

TEST(impulses_act_at_once_and_forces_for_one_step) {
    play_scene(NO_GRAVITY BOX("struck", "0, 0, 0", "") BOX("clipped", "0, 3, 0", "")
                   BOX("pushed", "0, 6, 0", "") BOX("set", "0, 9, 0", ""));
    step_until_asleep("set");
    step_with_callback(1, apply_each_force_kind);
    step_session(59);
    assert_vec3(get_position("struck"), 0.5, 0, 0, 1e-4);
    assert_vec3(get_velocity("pushed"), 2, 0, 0, 1e-4);
    assert_vec3(ph_vec3_scale(get_spin("pushed"), PH_RADIANS_PER_DEGREE), 1, 0, -3, 1e-3);
    assert_vec3(get_position("set"), 0, 9, 3, 1e-4);
    assert_vec3(get_spin("set"), 0, 0, 30, 1e-3);
}

static void freeze_and_push(void) {
    assert_ok(ph_world_freeze(world, true));
    assert_ok(ph_body_add_force(world, require_object("a"), ph_v3(600, 0, 0)));
}
static void unfreeze_world(void) { assert_ok(ph_world_freeze(world, false)); }

TEST(a_frozen_world_holds_still_and_stores_up_no_force) {
    play_scene(NO_GRAVITY BOX("a", "0, 0, 0", "velocity = [6, 0, 0]"));
    step_with_callback(10, freeze_and_push);
    assert_vec3(get_position("a"), 0, 0, 0, 0);
    step_with_callback(1, unfreeze_world);
    assert_vec3(get_position("a"), 0.1, 0, 0, 1e-6);
}

TEST(grounded_needs_a_near_and_gentle_surface_and_lasts_through_sleep) {
    play_scene(FLOOR BOX("a", "0, 0.53, 0", "") BOX("near", "3, 0.51, 0", "")
                   BOX("wall", "9, 5, 0", FIXED) BOX("beside", "10, 5, 0", "")
                       BOX("under", "9, 4, 0", "") BOX("ghost", "6, 0.5, 0", "layer = \"ghost\""));
    assert_true(ph_body_grounded(world, require_object("near")));
    const char *const airborne[] = {"a", "beside", "under", "ghost"};
    for (size_t i = 0; i < PH_COUNT(airborne); i++) {
        assert_false(ph_body_grounded(world, require_object(airborne[i])));
    }
    step_until_asleep("a");
    assert_true(ph_body_grounded(world, require_object("a")));
}

static void move_lift_slowly(void) {
    assert_ok(ph_object_move(world, require_object("lift"), ph_v3(0.01f / 60, 0.02f / 60, 0)));
}

TEST(a_kinematic_body_carries_its_load_however_slowly_and_stops_with_its_object) {
    play_scene(BOX("lift", "0, -0.5, 0", KINEMATIC "half = [2, 0.5, 2]") BOX("a", "0, 0.5, 0", ""));
    step_until_asleep("a");
    step_with_callback(600, move_lift_slowly);
    assert_vec3(get_velocity("lift"), 0.01, 0.02, 0, 1e-4);
    assert_vec3(get_position("a"), 0.1, 0.7, 0, 0.01);
    step_until_asleep("a");
    assert_vec3(get_velocity("lift"), 0, 0, 0, 0);
    assert_events("begin lift a");
}

TEST(a_mover_carries_a_kinematic_body) {
    play_scene(
        BOX("lift", "0, -0.5, 0", KINEMATIC) BOX("a", "0, 0.5, 0", "") //
        "[[mover]]\nname = \"up\"\nobjects = [\"lift\"]\nkind = \"slide\"\naxis = [0, 1, 0]\n"
        "travel = [0, 2]\nperiod = 4\n");
    step_session(120);
    assert_vec3(get_position("a"), 0, 2.5, 0, 0.01);
}

TEST(a_body_under_a_prefab_instance_is_simulated_in_the_world) {
    test_write("crate.prefab.toml", BOX("box", "1, 2, 0", "velocity = [0, 0, 0]"));
    play_scene(
        FLOOR OBJECT("p", "10, 1, 0", "rotate = [0, 90, 0]\nprefab = \"crate.prefab.toml\""));
    step_until_asleep("p/box");
    assert_vec3(get_position("p/box"), 10, 0.5, -1, 0.01);
    assert_vec3(ph_object_transform(world, require_object("p/box")).at, 1, -0.5, 0, 0.01);
}

static void teleport_a(void) { assert_ok(teleport_named("a", 0, 10, 0)); }

TEST(a_teleport_keeps_velocity) {
    play_scene(NO_GRAVITY BOX("a", "0, 0, 0", "velocity = [6, 0, 0]"));
    step_session(5);
    step_with_callback(1, teleport_a);
    assert_vec3(get_position("a"), 0.1, 10, 0, 1e-6);
}

static void destroy_shelf(void) { assert_ok(ph_destroy(world, require_object("shelf"))); }
static void remove_shelf(void) { assert_ok(PH_REMOVE(world, require_object("shelf"), ph_body)); }
static void disable_shelf(void) {
    assert_ok(PH_ENABLE(world, require_object("shelf"), ph_body, false));
}
static void teleport_shelf(void) { assert_ok(teleport_named("shelf", 9, 0, 0)); }
static void shrink_shelf(void) {
    PH_WRITE(world, require_object("shelf"), ph_body)->collider.half.y = 0.1f;
}
static void make_shelf_dynamic(void) {
    PH_WRITE(world, require_object("shelf"), ph_body)->kind = PH_DYNAMIC;
}
static void move_shelf_to_ghost_layer(void) {
    PH_WRITE(world, require_object("shelf"), ph_body)->layer =
        PH_READ(world, require_object("ghost"), ph_body)->layer;
}

TEST(sleeping_bodies_fall_however_their_support_goes) {
    void (*const changes[])(void) = {destroy_shelf,
                                     remove_shelf,
                                     disable_shelf,
                                     teleport_shelf,
                                     shrink_shelf,
                                     make_shelf_dynamic,
                                     move_shelf_to_ghost_layer};
#define ON_SHELF(kind)                                                                             \
    BOX("shelf", "0, -0.5, 0", kind)                                                               \
    BOX("a", "0, 0.5, 0", "")                                                                      \
    BOX("b", "0, 1.5, 0", "") BOX("ghost", "9, 9, 9", FIXED "layer = \"ghost\"")
    const char *const scenes[] = {ON_SHELF(FIXED), ON_SHELF(KINEMATIC)};
    for (size_t i = 0; i < 2 * PH_COUNT(changes); i++) {
        play_scene(scenes[i % 2]);
        step_until_asleep("b");
        step_with_callback(1, changes[i / 2]);
        step_session(30);
        if (get_position("b").y > 1.2f) FAIL("b floats after way %zu", i);
    }
}

static void flip_gravity(void) {
    ph_physics settings = ph_world_physics(world);
    settings.gravity.y = 5;
    assert_ok(ph_world_set_physics(world, settings));
    settings.rate = 30;
    assert_rejected(ph_world_set_physics(world, settings), PH_WRONG_STATE, "rate");
}

TEST(changing_gravity_wakes_every_body_and_turns_what_counts_as_ground) {
    play_scene(FLOOR BOX("a", "0, 0.5, 0", "") BOX("ceiling", "0, 3.5, 0", FIXED));
    step_until_asleep("a");
    step_with_callback(1, flip_gravity);
    step_until_asleep("a");
    assert_near(get_position("a").y, 2.5, 0.01);
    assert_true(ph_body_grounded(world, require_object("a")));
}

static void add_bodies(void) {
    ph_body body = PH_DEFAULT(ph_body);
    ph_spawn(world, &(ph_spawn_desc){.name = "a", .mesh = "box", .at = {0, 2, 0}, .body = &body});
    body.kind = PH_FIXED;
    assert_ok(PH_ADD(world, require_object("table"), ph_body, &body));
}

TEST(bodies_can_be_added_to_a_world_that_had_none) {
    play_scene(OBJECT("table", "0, 0, 0", "mesh = \"box\"\nscale = [4, 1, 4]"));
    step_session(3);
    step_with_callback(1, add_bodies);
    step_session(90);
    assert_vec3(get_position("a"), 0, 1, 0, 0.01);
}

static void write_a(void) {
    ph_body *body = PH_WRITE(world, require_object("a"), ph_body);
    body->velocity = ph_v3(1, 0, 0);
    body->collider.shape = PH_SPHERE;
    assert_ok(ph_body_add_impulse(world, require_object("a"),
                                  ph_v3(0, ph_body_mass(world, require_object("a")), 0)));
}

TEST(writing_a_body_takes_effect_in_order_with_the_calls_around_it) {
    play_scene(NO_GRAVITY BOX("a", "0, 0, 0", ""));
    step_until_asleep("a");
    step_with_callback(1, write_a);
    assert_vec3(get_velocity("a"), 1, 1, 0, 1e-5);
    assert_near(PH_READ(world, require_object("a"), ph_body)->collider.radius, 0.5, 1e-6);
}

static void make_a_a_mesh(void) {
    PH_WRITE(world, require_object("a"), ph_body)->collider.shape = PH_TRIANGLES;
}

TEST(a_body_that_is_written_wrongly_stays_as_it_was) {
    play_scene(FLOOR BOX("a", "0, 2, 0", ""));
    step_session(5);
    step_with_callback(1, make_a_a_mesh);
    assert_contains(get_log_text(), "fixed");
    assert_int_equal(PH_READ(world, require_object("a"), ph_body)->collider.shape, PH_BOX);
    step_until_asleep("a");
    assert_near(get_position("a").y, 0.5, 0.01);
}

static void misuse_bodies(void) {
    const ph_object a = require_object("a");
    const ph_object stale = {a.slot, a.generation + 1, a.session};
    assert_rejected(ph_body_add_impulse(world, stale, PH_UP), PH_STALE_HANDLE, "");
    assert_rejected(ph_body_mass(world, require_object("bare")) == 0, PH_MISSING,
                    "\"bare\" has no body");
    assert_rejected(ph_body_add_force(world, require_object("floor"), PH_UP), PH_WRONG_STATE,
                    "fixed body");
    assert_rejected(ph_body_set_velocity(world, a, ph_v3(NAN, 0, 0)), PH_OUT_OF_RANGE, "velocity");
    assert_rejected(ph_body_add_torque(world, a, ph_v3(0, 1e30f, 0)), PH_OUT_OF_RANGE, "torque");
    assert_rejected(ph_body_add_impulse_at(world, a, PH_UP, ph_v3(0, INFINITY, 0)), PH_OUT_OF_RANGE,
                    "point");
    const float masses[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < PH_COUNT(masses); i++) {
        assert_rejected(ph_body_set_mass(world, a, masses[i]), PH_OUT_OF_RANGE, "mass");
    }
}

TEST(a_bad_call_names_its_cause_and_changes_nothing) {
    const char *scene = FLOOR BOX("a", "0, 2, 0", "") OBJECT("bare", "0, 0, 0", "");
    play_scene(scene);
    step_session(2);
    const uint64_t untouched = ph_session_hash(session);
    play_scene(scene);
    step_with_callback(1, misuse_bodies);
    assert_rejected(ph_body_add_impulse(world, require_object("a"), PH_UP), PH_WRONG_STATE, "");
    step_session(1);
    assert_int_equal(ph_session_hash(session), untouched);
}

static void apply_extreme_impulses(void) {
    const ph_vec3 huge = {1e12f, -1e12f, 1e12f};
    assert_ok(ph_body_add_impulse(world, require_object("speck"), huge));
    assert_ok(ph_body_add_torque(world, require_object("speck"), huge));
    assert_ok(ph_body_add_angular_impulse(world, require_object("speck"), huge));
}

TEST(extreme_bodies_and_pushes_stay_finite) {
    play_scene(FLOOR BOX("speck", "0, 1, 0", "half = [1e-5, 1e-5, 1e-5]\ndensity = 1e-20") BOX(
        "lead", "3, 0.5, 0", "density = 1e30\nfriction = 1e38\nvelocity = [1e30, 0, 0]"));
    step_with_callback(10, apply_extreme_impulses);
    assert_true(ph_vec3_finite(get_position("speck")) && ph_vec3_finite(get_spin("speck")));
    assert_true(ph_vec3_finite(get_position("lead")));
}

static void query_and_push(void) {
    assert_true(ph_cast_shape(world,
                              &(ph_volume){.shape = {PH_SPHERE, .radius = 1}, .at = {0, 9, 0}},
                              ph_v3(0, -1, 0), 20, NULL, NULL));
    assert_true(ph_overlap_point(world, ph_v3(0, -0.5f, 0), NULL).count == 1);
    assert_ok(ph_body_add_force(world, require_object("a"), ph_v3(0, -1, 0)));
}

TEST(a_steady_tick_with_queries_and_triggers_makes_no_heap_call) {
    without_history = true; // history allocates as it grows
    play_scene(FLOOR BOX("a", "0, 0.5, 0", "") ZONE("zone", "0, 1, 0", ""));
    step_with_callback(600, query_and_push);
    // The engine allocates as it saves, which it does every hundred ticks or so.
    uint32_t ticks_with_calls = 0;
    for (int tick = 0; tick < 100; tick++) {
        heap_calls_start();
        step_with_callback(1, query_and_push);
        ticks_with_calls += heap_calls_stop() > 0;
    }
    assert_uint_in_range(ticks_with_calls, 0, 3);
}
