#include "world/session_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>

#define RIG(name, kind, more)                                                                      \
    "[[rig]]\nname = \"" name "\"\nkind = \"" kind "\"\ntarget = \"hero\"\n" more "\n"
#define PLAYER PLAIN("hero", "")
#define FOLLOW(more) PLAYER RIG("side", "follow", "offset = [0, 0, 10]\n" more)

static ph_camera get_camera(void) { return ph_world_camera(world); }
static ph_camera get_rendered_camera(void) { return ph_session_frame(session)->camera; }
static ph_vec3 get_view_direction(void) {
    return ph_vec3_normalize(ph_vec3_sub(get_camera().look_at, get_camera().at));
}

static void move_player(float x, float y, float z) {
    IN_TICK assert_ok(ph_object_set_position(world, require_object("hero"), ph_v3(x, y, z)));
}

static void step_player_right(void) {
    ph_object_move(world, require_object("hero"), ph_v3(0.1f, 0, 0));
}

TEST(the_first_rig_has_the_camera_from_the_start) {
    play_scene(FOLLOW("aim = [0, 1, 0]\northographic = 12"));
    assert_string_equal(ph_rig_current(world), "side");
    assert_vec3(get_camera().at, 0, 0, 10, 0);
    assert_vec3(get_camera().look_at, 0, 1, 0, 0);
    assert_int_equal(get_camera().projection, PH_ORTHOGRAPHIC);
    assert_near(get_camera().height, 12, 0);
}

TEST(a_follow_rig_moves_by_the_excess_over_its_dead_zone_and_stays_in_bounds) {
    play_scene(FOLLOW("dead_zone = [2, 1]\nbounds = {min = [-5, -5, -5], max = [5, 5, 5]}"));
    step_session(1);
    move_player(1.5f, -0.5f, 0);
    assert_vec3(get_camera().at, 0, 0, 10, 0);
    move_player(3, -2.5f, 0);
    assert_vec3(get_camera().at, 1, -1.5, 10, 0);
    move_player(30, -1, 0);
    assert_vec3(get_camera().at, 5, -1.5, 10, 0);
}

TEST(damping_is_exponential_and_look_ahead_leads) {
    play_scene(FOLLOW("damping = 0.5"));
    step_session(1);
    move_player(1, 0, 0);
    step_session(29);
    assert_near(get_camera().at.x, 1 - exp(-1), 1e-4);
    play_scene(FOLLOW("look_ahead = 0.5"));
    step_with_callback(180, step_player_right);
    assert_near(get_camera().at.x - get_position("hero").x, 3, 0.01);
}

TEST(the_camera_cuts_when_its_target_jumps) {
    play_scene(FOLLOW("damping = 1"));
    step_session(2);
    const ph_edit jump = {"object:hero", "at",
                          ph_value_floats(test_arena(), (float[]){8, 0, 0}, 3)};
    REQUIRE_OK(ph_session_edit(session, &jump, 1, &test_error));
    advance_real_time(1.5);
    assert_near(get_rendered_camera().at.x, 8, 0);
}

TEST(looking_turns_a_first_person_rig_within_its_pitch) {
    play_scene(PLAYER RIG("eyes", "first-person",
                          "offset = [0, 1.6, 0]\nsensitivity = 2\npitch = [-30, 30]"));
    IN_TICK assert_ok(ph_rig_look(world, (ph_vec2){45, 0}));
    assert_vec3(get_camera().at, 0, 1.6, 0, 1e-6);
    assert_vec3(get_view_direction(), 1, 0, 0, 1e-6);
    assert_vec3(ph_camera_steer(world, (ph_vec2){0.5f, 1}), 1, 0, 0.5, 1e-6);
    IN_TICK assert_ok(ph_rig_look(world, (ph_vec2){0, 80}));
    assert_near(get_view_direction().y, 0.5, 1e-6);
    const ph_edit invert = {"rig:eyes", "invert", ph_value_bool(true)};
    REQUIRE_OK(ph_session_edit(session, &invert, 1, &test_error));
    IN_TICK assert_ok(ph_rig_look(world, (ph_vec2){0, 10}));
    assert_near(ph_rig_heading(world).y, 10, 0);
}

TEST(smoothing_takes_the_short_way_past_a_half_turn) {
    play_scene(PLAYER RIG("eyes", "first-person", "smoothing = 0.1"));
    IN_TICK assert_ok(ph_rig_set_heading(world, (ph_vec2){170, 0}));
    IN_TICK assert_ok(ph_rig_look(world, (ph_vec2){20, 0}));
    assert_true(get_view_direction().x > 0);
    for (int tick = 0; tick < 60; tick++) {
        step_session(1);
        assert_true(get_view_direction().z > 0.98f);
    }
    assert_near(get_view_direction().x, -0.1736, 1e-3);
}

TEST(an_arm_shortens_at_once_and_recovers_gradually) {
    play_scene(BOX("hero", "0, 0, 0", KINEMATIC) BOX("wall", "10, 0, 3", FIXED)
                   RIG("arm", "third-person", "distance = 5"));
    step_session(1);
    assert_vec3(get_camera().at, 0, 0, 5, 1e-5);
    move_player(10, 0, 0);
    assert_vec3(get_camera().at, 10, 0, 2.3, 1e-3);
    move_player(0, 0, 0);
    assert_true(get_camera().at.z > 2.3f && get_camera().at.z < 2.6f);
    step_session(180);
    assert_near(get_camera().at.z, 5, 1e-3);
    IN_TICK {
        ph_rig rig = ph_rig_get(world, "arm");
        rig.collide = false;
        assert_ok(ph_rig_set(world, "arm", rig));
    }
    move_player(10, 0, 0);
    assert_near(get_camera().at.z, 5, 1e-3);
}

TEST(a_blend_eases_between_two_running_rigs_in_whole_ticks) {
    play_scene(FOLLOW("") RIG("above", "follow", "offset = [0, 10, 0]"));
    IN_TICK assert_ok(ph_rig_use(world, "above", 1));
    assert_vec3(get_camera().at, 0, 0, 10, 0.01);
    step_with_callback(29, step_player_right);
    assert_vec3(get_camera().at, 2.9, 5, 5, 1e-4);
    assert_vec3(get_view_direction(), 0, -sqrt(0.5), -sqrt(0.5), 1e-4);
    step_session(30);
    assert_vec3(get_camera().at, 2.9, 10, 0, 1e-4);
    IN_TICK {
        assert_rejected(ph_rig_use(world, "abve", 0), PH_UNKNOWN_NAME, "above");
        assert_rejected(ph_rig_use(world, "side", -1), PH_OUT_OF_RANGE, "blend");
        assert_ok(ph_rig_use(world, NULL, 0));
    }
    move_player(9, 0, 0);
    assert_vec3(get_camera().at, 2.9, 10, 0, 1e-4);
}

TEST(the_camera_stays_when_its_target_is_destroyed) {
    play_scene(FOLLOW(""));
    move_player(3, 0, 0);
    IN_TICK ph_destroy(world, require_object("hero"));
    step_session(3);
    assert_vec3(get_camera().at, 3, 0, 10, 0);
    assert_string_equal(get_log_text(), "");
}

static float measure_shake(float trauma, float comfort, uint64_t *hash) {
    play_scene(FOLLOW("orthographic = 10"));
    REQUIRE_OK(ph_session_set_setting(session, "comfort", ph_value_float(comfort), &test_error));
    IN_TICK assert_ok(ph_camera_shake(world, trauma));
    *hash = ph_session_hash(session);
    assert_vec3(get_camera().at, 0, 0, 10, 0);
    return get_rendered_camera().at.x;
}

TEST(shake_is_trauma_squared_times_comfort_and_outside_the_hash) {
    uint64_t hashes[4];
    const float full = measure_shake(1, 1, &hashes[0]);
    assert_true(fabsf(full) > 0.01f);
    assert_near(measure_shake(1, 0.25f, &hashes[1]) / full, 0.25, 1e-4);
    assert_near(measure_shake(0.5f, 1, &hashes[2]) / full, pow(29.0 / 59, 2), 1e-4);
    assert_near(measure_shake(1, 0, &hashes[3]), 0, 0);
    for (size_t i = 1; i < PH_COUNT(hashes); i++) assert_int_equal(hashes[i], hashes[0]);
    measure_shake(1, 1, &hashes[0]);
    step_session(60);
    assert_vec3(get_rendered_camera().at, 0, 0, 10, 0);
}

TEST(snapping_and_head_bob_change_only_the_image) {
    play_scene(FOLLOW("snap = 16\northographic = 10"));
    move_player(1.02f, 0.04f, 0);
    assert_vec3(get_rendered_camera().at, 1, 0.0625, 10, 1e-6);
    assert_near(get_camera().at.x, 1.02, 1e-6);
    play_scene(PLAYER RIG("eyes", "first-person", "head_bob = 0.1"));
    float max_height = 0;
    for (int tick = 0; tick < 60; tick++) {
        step_with_callback(1, step_player_right);
        max_height = ph_max(max_height, get_rendered_camera().at.y);
        assert_near(get_camera().at.y, 0, 0);
    }
    assert_near(max_height, 0.1, 0.01);
}

TEST(a_rig_is_live) {
    play_scene(FOLLOW(""));
    const ph_edit edits[] = {{"rig:side", "kind", ph_value_text("third-person")},
                             {"rig:side", "distance", ph_value_float(3)}};
    REQUIRE_OK(ph_session_edit(session, edits, PH_COUNT(edits), &test_error));
    step_session(300);
    assert_vec3(get_camera().at, 0, 0, 13, 1e-4);
}

static void drive_rigs(ph_world *w) {
    ph_object_move(w, ph_object_find(w, "hero"), ph_v3(0.05f, 0, 0));
    ph_rig_look(w, (ph_vec2){3, 1});
    if (ph_world_tick(w) % 25 == 0) ph_rig_use(w, ph_random(w) % 2 ? "side" : "arm", 0.6f);
    if (ph_world_tick(w) % 40 == 0) ph_camera_shake(w, 0.8f);
}

TEST(rigs_and_shake_rewind_exactly) {
    play_game(FLOOR FOLLOW("damping = 0.2") RIG("arm", "third-person", "smoothing = 0.1"),
              GAME(.tick = drive_rigs));
    REQUIRE_OK(ph_session_verify(session, 130, &test_error));
    const ph_camera first = get_rendered_camera();
    step_session(50);
    REQUIRE_OK(ph_session_seek(session, 130, &test_error));
    const ph_camera again = get_rendered_camera();
    assert_memory_equal(&first, &again, sizeof first);
    assert_false(ph_vec3_equal(again.look_at, get_camera().look_at));
}
