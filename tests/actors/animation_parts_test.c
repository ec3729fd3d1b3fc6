// What addresses part of a model: layers with masks, attachments to bones, and hidden nodes.
#include "actors/skinned_model.h"
#include "render/render_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>
#include <playhead/prefab.h>

#define HAT(more)                                                                                  \
    PLAIN("hat", CHILD_OF("puppet")) "[object.attachment]\nbone = \"knee\"\n" more "\n"

static void play_puppet(const char *scene) {
    write_skinned_model(NULL, NULL);
    play_scene(scene);
}

static ph_object get_puppet(void) { return require_object("puppet"); }

static ph_vec3 get_joint_position(const char *node) {
    const ph_affine joint = ph_animation_joint(world, get_puppet(), node);
    return ph_affine_position(&joint);
}

static ph_status edit_key(const char *target, const char *key, ph_value value) {
    return ph_session_edit(session, &(ph_edit){target, key, value}, 1, &test_error);
}

static const char *get_load_error(const char *scene) {
    ph_problems problems = {0};
    REQUIRE(!ph_scene_load(test_write("bad.scene.toml", scene), &problems));
    const char *message = ph_arena_format(test_arena(), "%s", problems.items[0].error.message);
    ph_problems_free(&problems);
    return message;
}

// Layers

// Masks the second layer to the knee. A list is edited as a whole.
static void edit_second_layer(double weight) {
    const char *text = ph_arena_format(test_arena(),
                                       "layers = [{name = 'a', clip = '4'}, {name = 'b', clip = "
                                       "'hop', bones = ['knee'], weight = %g}]",
                                       weight);
    ph_value table;
    REQUIRE_OK(ph_toml_parse((ph_bytes){(const uint8_t *)text, strlen(text)}, test_arena(), &table,
                             &test_error));
    REQUIRE_OK(edit_key("object:puppet", "animation.layers", table.members[0].value));
}

TEST(a_layer_replaces_only_what_its_mask_selects_and_its_clip_animates) {
    play_puppet(SKINNED_OBJECT("clip = \"slide\"\n"
                               "layers = [{name = \"a\", clip = \"4\", except = [\"flag\"]},\n"
                               "          {name = \"b\", clip = \"hop\", bones = [\"flag\"]}]"));
    step_session(30);
    assert_vec3(get_joint_position("knee"), 1, 2, 0, 1e-5);
    assert_vec3(get_joint_position("flag"), -3, 0, 0, 1e-5);
    edit_second_layer(1);
    assert_vec3(get_joint_position("knee"), 0, 4, 0, 1e-5);
    edit_second_layer(0.25);
    assert_vec3(get_joint_position("knee"), 0.75, 2.5, 0, 1e-5);
}

static void trace_events(ph_world *w, const ph_animation_event *events, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        append_trace("%s %d", events[i].done ? "done" : events[i].name, (int)ph_world_tick(w));
}

TEST(a_game_fades_a_clip_in_and_out_on_a_layer_and_receives_its_events) {
    write_skinned_model(NULL, NULL);
    play_game(SKINNED_OBJECT("clip = \"4\"\nspeed = 0\n"
                             "events = [{name = \"hit\", clip = \"slide\", time = 0.5}]"),
              GAME(.animated = trace_events));
    IN_TICK {
        assert_ok(ph_animation_set_layer(world, get_puppet(), "legs", "knee", 1));
        assert_ok(ph_animate(world, get_puppet(),
                             &(ph_animate_desc){"slide", 1, .loop = PH_ONCE, .layer = "legs"}));
    }
    step_session(29);
    assert_vec3(get_joint_position("knee"), 0.5, 1, 0, 1e-5);
    assert_string_equal(ph_animation_get_status(world, get_puppet()).clip, "4");
    step_session(30);
    assert_trace("hit 30; done 60");
    assert_true(ph_animation_get_layer_status(world, get_puppet(), "legs").done);
    IN_TICK assert_ok(ph_animation_stop_layer(world, get_puppet(), "legs", 0.5f));
    step_session(14);
    assert_vec3(get_joint_position("knee"), 1, 1, 0, 1e-5);
    step_session(20);
    assert_vec3(get_joint_position("knee"), 0, 1, 0, 1e-5);
}

TEST(a_layer_from_a_file_rewinds_and_poses_the_frame_without_a_base_clip) {
    play_puppet(SKINNED_OBJECT("layers = [{name = \"legs\", clip = \"slide\"}]"));
    step_session(45);
    const uint64_t expected_hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 15, &test_error));
    assert_vec3(get_joint_position("knee"), 0.5, 1, 0, 1e-5);
    assert_int_equal(ph_session_frame(session)->posed_count, 1);
    step_session(30);
    assert_true(ph_session_hash(session) == expected_hash);
}

TEST(an_invalid_layer_or_node_is_rejected_by_name) {
    play_puppet(SKINNED_OBJECT("layers = [{name = \"legs\"}]"));
    assert_contains(get_load_error(SKINNED_OBJECT("layers = [{name = \"a\", bones = [\"kne\"]}]")),
                    "knee");
    assert_contains(get_load_error(SKINNED_OBJECT("layers = [{name = \"a\"}, {name = \"a\"}]")),
                    "two layers");
    assert_contains(get_load_error(PLAIN("puppet", "") HAT("")), "a parent with a model");
    assert_contains(get_load_error(SKINNED_OBJECT("[object.nodes]\nhidden = [\"flg\"]")), "flag");
    IN_TICK {
        const ph_object puppet = get_puppet();
        assert_rejected(ph_animate(world, puppet, &(ph_animate_desc){"hop", .layer = "leg"}),
                        PH_UNKNOWN_NAME, "legs");
        assert_rejected(ph_animation_set_layer(world, puppet, "legs", NULL, 2), PH_OUT_OF_RANGE,
                        "0 to 1");
        assert_rejected(ph_animation_attach(world, puppet, puppet, "kne"), PH_UNKNOWN_NAME, "knee");
        assert_rejected(ph_object_set_node_hidden(world, puppet, "flg", true), PH_UNKNOWN_NAME,
                        "flag");
    }
}

// Attachments

TEST(an_attached_object_is_at_its_bone_while_editing_in_each_tick_and_between_ticks) {
    play_puppet(SKINNED_OBJECT("clip = \"bend\"\nspeed = 20") HAT("at = [0, 1, 0]"));
    assert_vec3(ph_object_position(ph_world_authored(world), require_object("hat")), 0, 2, 0, 1e-6);
    IN_TICK assert_ok(ph_object_move(world, get_puppet(), ph_v3(0, 0, 5)));
    assert_vec3(get_position("hat"), -0.5, 1 + sqrt(0.75), 5, 1e-4);
    advance_real_time(1.5);
    assert_vec3(get_rendered_position("hat"), -sqrt(0.5), 1 + sqrt(0.5), 5, 1e-4);
    REQUIRE_OK(ph_session_pause(session, &test_error));
    REQUIRE_OK(edit_key("object:hat", "attachment.at",
                        PH_VALUES(ph_value_integer(0), ph_value_integer(0), ph_value_integer(1))));
    assert_vec3(get_rendered_position("hat"), 0, 1, 6, 1e-4);
}

TEST(a_game_attaches_a_spawned_prefab_to_a_spawned_model_and_detaches_it) {
    test_write("hat.prefab.toml", PLAIN("brim", "mesh = \"box\""));
    play_puppet(SKINNED_MESH);
    ph_object hat = {0};
    IN_TICK {
        const ph_object puppet =
            ph_spawn(world, &(ph_spawn_desc){.name = "puppet", .mesh = "puppet"});
        hat = ph_spawn(world, &(ph_spawn_desc){.name = "hat", .prefab = "hat.prefab.toml"});
        assert_ok(ph_animation_attach(world, hat, puppet, "flag"));
    }
    step_session(1);
    assert_vec3(get_position("hat/brim"), -3, 0, 0, 1e-6);
    for (int i = 0; i < 30; i++) {
        IN_TICK {
            assert_ok(ph_animate(world, get_puppet(), &(ph_animate_desc){.clip = "slide"}));
            assert_ok(ph_animation_attach(world, hat, get_puppet(), "knee"));
        }
    }
    assert_vec3(get_position("hat/brim"), 1, 1, 0, 1e-5);
    IN_TICK assert_ok(ph_animation_attach(world, hat, (ph_object){0}, NULL));
    const ph_vec3 released = get_position("hat");
    step_session(10);
    assert_vec3(get_position("hat"), (double)released.x, 1, 0, 1e-5);
    assert_string_equal(get_log_text(), "");
}

// Hidden nodes

static uint64_t get_hidden_parts(const char *name) {
    return ph_object_look(world, require_object(name)).hidden_parts;
}

TEST(a_node_is_hidden_for_one_object_by_a_file_a_game_or_an_edit) {
    enum { SKIN_PART = 1, FLAG_PART = 2 };
    play_puppet(SKINNED_MESH PLAIN("other", "mesh = \"puppet\"")
                    PLAIN("puppet", "mesh = \"puppet\"") "[object.nodes]\nhidden = [\"flag\"]");
    assert_true(get_hidden_parts("puppet") == FLAG_PART && get_hidden_parts("other") == 0);
    IN_TICK {
        assert_ok(ph_object_set_node_hidden(world, get_puppet(), "skin", true));
        assert_ok(ph_object_set_node_hidden(world, get_puppet(), "flag", false));
        assert_ok(ph_object_set_node_hidden(world, require_object("other"), "hip", true));
    }
    assert_int_equal(get_hidden_parts("puppet"), SKIN_PART);
    assert_int_equal(get_hidden_parts("other"), SKIN_PART | FLAG_PART);
    REQUIRE_OK(edit_key("object:puppet", "nodes", (ph_value){0}));
    assert_int_equal(get_hidden_parts("puppet"), 0);
    IN_TICK {
        ph_look look = ph_object_look(world, require_object("other"));
        look.mesh = ph_mesh_find(world, "box");
        assert_ok(ph_object_set_look(world, require_object("other"), look));
    }
    assert_int_equal(get_hidden_parts("other"), 0);
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    assert_int_equal(get_hidden_parts("puppet"), FLAG_PART);
}

TEST(objects_of_one_batch_each_draw_only_their_own_parts_also_when_blended) {
    const char *const materials[] = {"", "opacity = 0.99"};
    for (size_t i = 0; i < PH_COUNT(materials); i++) {
        play_puppet(ph_arena_format(
            test_arena(),
            FRONT_VIEW NO_LIGHTING MATERIAL("red", "unlit = true\nbase = [1, 0, 0]\n%s")
                SKINNED_MESH MESH_OBJECT("low", "puppet", "red", "0, -4, 0", "") MESH_OBJECT(
                    "puppet", "puppet", "red", "0, -1, 0", "nodes.hidden = [\"flag\"]")
                    MESH_OBJECT("high", "puppet", "red", "0, 2, 0", "nodes.hidden = [\"skin\"]"),
            materials[i]));
        const rendered_image image = render_linear();
        const bool is_drawn[3][2] = {{true, true}, {true, false}, {false, true}};
        for (int row = 0; row < 3; row++) {
            for (int part = 0; part < 2; part++)
                assert_near(sample_at(image, -3.0f * (float)part, 3.0f * (float)row - 3, 0).r,
                            is_drawn[row][part], 0.02);
        }
    }
}
