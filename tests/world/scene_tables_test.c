// The scene's other tables, as a game reads and changes them.
#include "world/session_fixture.h"

#include <playhead/history.h>
#include <playhead/reload.h>

TEST(the_sun_the_sky_and_the_finish_are_read_changed_and_shown) {
    play_scene("[sun]\nhour = 7\n[sky]\nturbidity = 5\n[finish]\nexposure = 2");
    IN_TICK {
        ph_sun sun = ph_world_sun(world);
        ph_sky sky = ph_world_sky(world);
        ph_finish finish = ph_world_finish(world);
        sun.hour++, sky.turbidity++, finish.exposure++;
        assert_ok(ph_world_set_sun(world, sun));
        assert_ok(ph_world_set_sky(world, sky));
        assert_ok(ph_world_set_finish(world, finish));
        sky.turbidity = 21;
        assert_rejected(ph_world_set_sky(world, sky), PH_OUT_OF_RANGE, "20");
    }
    const ph_frame *frame = ph_session_frame(session);
    assert_near(frame->sun.hour, 8, 0);
    assert_near(frame->sky.turbidity, 6, 0);
    assert_near(frame->finish.exposure, 3, 0);
}

TEST(a_mesh_is_found_by_name) {
    play_scene(PLAIN("ball", "mesh = \"sphere\""));
    const ph_mesh_id sphere = ph_mesh_find(world, "sphere");
    assert_true(sphere.id != 0 &&
                sphere.id == ph_object_look(world, require_object("ball")).mesh.id);
    assert_rejected(ph_mesh_find(world, "sphear").id == 0, PH_UNKNOWN_NAME, "sphere");
}

static const char mill[] = OBJECT("tower", "0, 0, 0", "rotate = [0, 90, 0]") //
    OBJECT(
        "sail", "0, 0, 0",
        CHILD_OF("tower")) "[[mover]]\nname = 'lift'\nobjects = ['sail']\nkind = 'slide'\naxis = "
                           "[1, 0, 0]\n"
                           "travel = [0, 6]\nperiod = 1\nmotion = 'once'\n"
                           "[[light]]\nname = 'lamp'\nposition = [0, 2, 0]\nintensity = 5\n";

static void spawn_mill(const char *name, float z) {
    ph_spawn(world, &(ph_spawn_desc){.name = name, .prefab = "mill.prefab.toml", .at = {0, 0, z}});
}

TEST(a_spawned_prefab_brings_its_lights_and_movers_and_takes_them_away) {
    test_write("mill.prefab.toml", mill);
    play_scene(PLAIN("placed", "prefab = 'mill.prefab.toml'"));
    step_session(100);
    IN_TICK {
        spawn_mill("near", 10);
        spawn_mill("far", 20);
    }
    step_session(30);
    assert_vec3(get_position("placed/sail"), 6, 0, 0, 1e-4);
    assert_vec3(get_position("far/sail"), 3, 0, 20, 1e-3);
    assert_int_equal(ph_session_frame(session)->light_count, 3);

    IN_TICK assert_ok(ph_destroy(world, require_object("near")));
    step_session(9);
    assert_vec3(get_position("far/sail"), 4, 0, 20, 1e-3);
    assert_int_equal(ph_session_frame(session)->light_count, 2);
    assert_vec3(ph_session_frame(session)->lights[1].position, 0, 2, 20, 1e-4);
    REQUIRE(ph_object_equal(ph_light_placement(world, "far/lamp"), require_object("far")));
    assert_rejected(ph_light_get(world, "near/lamp").intensity != 5, PH_UNKNOWN_NAME, "near/lamp");

    IN_TICK spawn_mill("near", 30);
    step_session(1);
    assert_vec3(get_position("near/sail"), 0.1, 0, 30, 1e-4);
    assert_vec3(ph_session_frame(session)->lights[2].position, 0, 2, 30, 1e-4);
}

TEST(a_spawn_that_fails_leaves_no_light_behind) {
    test_write("bad.prefab.toml",
               ph_arena_format(test_arena(), "%s" PLAIN("odd", "body.none = 1"), mill));
    play_scene("");
    IN_TICK ph_spawn(world, &(ph_spawn_desc){.name = "bad", .prefab = "bad.prefab.toml"});
    step_session(1);
    REQUIRE(!has_named_object("bad") && ph_session_frame(session)->light_count == 0);
    assert_contains(get_log_text(), "none");
}

static void toggle_random_mill(ph_world *w) {
    const char *name = ph_arena_format(test_arena(), "mill %d", (int)ph_random_int(w, 0, 9));
    const ph_object mill_now = ph_object_try_find(w, name);
    if (ph_object_is_none(mill_now)) {
        ph_spawn(w, &(ph_spawn_desc){.name = name, .prefab = "mill.prefab.toml"});
    } else {
        ph_destroy(w, mill_now);
    }
}

TEST(spawned_lights_and_movers_rewind) {
    test_write("mill.prefab.toml", mill);
    play_game("", GAME(.tick = toggle_random_mill));
    step_session(70);
    const uint64_t hash = ph_session_hash(session);
    const uint32_t lights = ph_session_frame(session)->light_count;
    step_session(200);
    REQUIRE_OK(ph_session_seek(session, 70, &test_error));
    assert_int_equal(ph_session_hash(session), hash);
    REQUIRE(lights > 0 && ph_session_frame(session)->light_count == lights);
    assert_string_equal(get_log_text(), "");
}

static void spawn_one_mill(ph_world *w) {
    if (ph_world_tick(w) != 20) return;
    ph_spawn(w, &(ph_spawn_desc){.name = "late", .prefab = "mill.prefab.toml", .at = {0, 0, 20}});
}

TEST(spawned_lights_and_movers_go_on_through_a_reload) {
    test_write("mill.prefab.toml", mill);
    play_game("", GAME(.tick = spawn_one_mill));
    step_session(40);
    const float risen = get_position("late/sail").x;
    REQUIRE(risen > 1);
    static const ph_game newer = {.version = PH_GAME_VERSION};
    REQUIRE_OK(ph_session_reload(session, (ph_code){.game = &newer, .id = 1}, NULL, &test_error));
    step_session(10);
    assert_vec3(get_position("late/sail"), risen + 1, 0, 20, 1e-3);
    assert_int_equal(ph_session_frame(session)->light_count, 1);
    assert_vec3(ph_session_frame(session)->lights[0].position, 0, 2, 20, 1e-4);
}

TEST(an_authored_prefab_instance_can_be_spawned_again_with_the_same_movers) {
    test_write("mill.prefab.toml", mill);
    play_scene(PLAIN("placed", "prefab = 'mill.prefab.toml'")
                   PLAIN("other", "prefab = 'mill.prefab.toml'"));
    IN_TICK assert_ok(ph_destroy(world, require_object("placed")));
    IN_TICK spawn_mill("placed", 0);
    step_session(70);
    assert_int_equal(ph_session_frame(session)->light_count, 2);
    assert_near(get_world_value("mover:placed/lift", "offset").number, 0, 0);
    IN_TICK {
        assert_ok(ph_object_turn(world, require_object("placed/tower"), ph_quat_about(PH_UP, 90)));
        assert_ok(ph_object_turn(world, require_object("other/tower"), ph_quat_about(PH_UP, 90)));
    }
    step_session(1);
    assert_vec3(get_position("other/sail"), 0, 0, -6, 1e-4);
    assert_vec3(get_position("placed/sail"), 0, 0, -6, 1e-4);
}
