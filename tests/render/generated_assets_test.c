// Meshes and images made by game code, and the colliders of those meshes.
#include "render/render_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>
#include <playhead/reload.h>

#define SCREEN                                                                                     \
    FRONT_VIEW NO_LIGHTING FLAT("screen", "1, 1, 1")                                               \
        MESH_OBJECT("monitor", "quad", "screen", "0, 0, 0", "scale = 8")

static const uint32_t quad_indices[] = {0, 1, 2, 0, 2, 3};

// A square of 4 m that faces up, at height `y`.
static ph_status set_floor(const char *name, float y) {
    const ph_vertex vertices[] = {{.position = {-2, y, -2}},
                                  {.position = {-2, y, 2}},
                                  {.position = {2, y, 2}},
                                  {.position = {2, y, -2}}};
    return ph_mesh_set(world, name, &(ph_mesh_desc){vertices, 4, quad_indices, .index_count = 6});
}

static void add_floor(void) {
    assert_ok(set_floor("floor", 0));
    const ph_object floor = ph_spawn(world, &(ph_spawn_desc){.name = "floor", .mesh = "floor"});
    ph_body body = PH_DEFAULT(ph_body);
    body.kind = PH_FIXED;
    body.collider.shape = PH_TRIANGLES;
    assert_ok(PH_ADD(world, floor, ph_body, &body));
}

// Returns the height at which a ray from above hits, or -100.
static float cast_down(void) {
    ph_hit hit;
    const ph_ray ray = {{1.5f, 10, 1}, {0, -1, 0}};
    return ph_cast_ray(world, ray, 50, NULL, &hit) ? 10 - hit.distance : -100;
}

static const ph_mesh *get_drawn_mesh(const char *name) {
    return &ph_session_frame(session)->meshes[ph_mesh_find(world, name).id - 1];
}

static void seek_to(uint64_t tick) {
    assert_int_equal(ph_session_seek(session, tick, &test_error), PH_OK);
}

static void set_texture(uint8_t red, uint8_t green) {
    const uint8_t pixels[] = {red, green, 0, 255};
    assert_ok(ph_image_set(world, "paint", &(ph_image_desc){1, 1, pixels}));
    ph_material material = ph_material_get(world, "screen");
    material.texture = ph_image_find(world, "paint");
    assert_ok(ph_material_set(world, "screen", material));
}

static void paint_red(void) { set_texture(255, 0); }

static void paint_and_destroy(ph_world *w) {
    const uint64_t tick = ph_world_tick(w) - 1; // the ticks done
    if (tick <= 3) set_texture(tick < 3 ? 255 : 0, tick < 3 ? 0 : 255);
    if (tick == 4) assert_ok(ph_image_destroy(w, "paint"));
}

TEST(a_mesh_is_lit_by_computed_normals) {
    play_with_start(TOP_VIEW BLACK_SKY SUN("0, 1, 0"), add_floor);
    step_session(1);
    const rendered_image image = render_linear();
    REQUIRE(sample_at(image, 1, 0, 1).g > 0.4f);
    assert_color(sample_at(image, 3, 0, 3), 0, 0, 0, 0.01);
    assert_vec3(get_drawn_mesh("floor")->parts[0].geometry->vertices[0].normal, 0, 1, 0, 1e-6);
}

TEST(a_mesh_has_the_default_material_in_a_scene_with_a_model) {
    test_write("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    play_with_start("[mesh.triangle]\nfile = 'triangle.obj'\n", add_floor);
    assert_int_equal(get_drawn_mesh("floor")->parts[0].material.id,
                     get_drawn_mesh("box")->parts[0].material.id);
}

static void lower_and_destroy_floor(ph_world *w) {
    const uint64_t tick = ph_world_tick(w) - 1; // the ticks done
    if (tick == 0) add_floor();
    if (tick == 100) assert_ok(set_floor("floor", -3));
    if (tick == 100) assert_near(cast_down(), -3, 1e-3);
    if (tick == 220) assert_ok(ph_mesh_destroy(w, "floor"));
}

TEST(a_seek_shows_the_mesh_and_the_collider_of_that_tick) {
    play_game(BALL("ball", "0, 1, 0", ""), GAME(.tick = lower_and_destroy_floor));
    step_session(100);
    REQUIRE(ph_body_asleep(world, require_object("ball")));
    assert_near(get_position("ball").y, 0.5, 0.03);
    step_session(120);
    assert_near(get_position("ball").y, -2.5, 0.03);
    step_session(1);
    assert_near(cast_down(), -100, 0);
    assert_int_equal(ph_object_look(world, require_object("floor")).mesh.id, 0);

    seek_to(100);
    assert_near(cast_down(), 0, 1e-3);
    assert_near(get_drawn_mesh("floor")->bounds.max.y, 0, 0);
    seek_to(200);
    assert_near(cast_down(), -3, 1e-3);
    assert_near(get_drawn_mesh("floor")->bounds.max.y, -3, 0);
}

static void move_floor(ph_world *w) {
    if (ph_world_tick(w) == 1) add_floor();
    assert_ok(set_floor("floor", -0.002f * (float)ph_world_tick(w)));
}

TEST(a_mesh_that_changes_each_tick_replays_exactly) {
    play_game(BALL("ball", "0, 1, 0", ""), GAME(.tick = move_floor));
    step_session(200);
    const uint64_t hash = ph_session_hash(session);
    seek_to(97);
    step_session(103);
    assert_int_equal(ph_session_hash(session), hash);
    assert_near(get_position("ball").y, 0.1, 0.03);
}

TEST(a_mesh_and_its_collider_outlast_a_reload) {
    play_game("", GAME(.tick = lower_and_destroy_floor));
    step_session(102);
    static const ph_game newer = {.version = PH_GAME_VERSION};
    REQUIRE_OK(ph_session_reload(session, (ph_code){.game = &newer, .id = 1}, NULL, &test_error));
    step_session(1);
    assert_near(cast_down(), -3, 1e-3);
    assert_near(get_drawn_mesh("floor")->bounds.max.y, -3, 0);
}

TEST(an_empty_mesh_has_no_collider_until_it_has_triangles) {
    play_with_start("", add_floor);
    IN_TICK assert_ok(ph_mesh_set(world, "floor", &(ph_mesh_desc){0}));
    assert_near(cast_down(), -100, 0);
    assert_int_equal(render_srgb().stats.objects_drawn, 1);
    IN_TICK assert_ok(set_floor("floor", 2));
    assert_near(cast_down(), 2, 1e-3);
    assert_string_equal(get_log_text(), "");
}

TEST(the_id_of_a_destroyed_mesh_does_not_name_the_next_one) {
    play_with_start("", add_floor);
    const ph_mesh_id stale = ph_mesh_find(world, "floor");
    IN_TICK {
        assert_ok(ph_mesh_destroy(world, "floor"));
        assert_ok(set_floor("cellar", -5));
        assert_rejected(ph_mesh_find(world, "floor").id == 0, PH_UNKNOWN_NAME, "floor");
    }
    assert_int_equal(ph_session_frame(session)->meshes[stale.id - 1].part_count, 0);
    assert_near(get_drawn_mesh("cellar")->bounds.max.y, -5, 0);
}

// clang-format off
PH_STRUCT(room, PH_FIELD(ph_mesh_id, mesh));
PH_STRUCT(floor_plan, PH_ARRAY(ph_mesh_id, meshes, 2), PH_LIST(room, rooms));
// clang-format on

TEST(destroying_a_mesh_clears_its_id_in_components_state_and_lists) {
    play_game(PLAIN("hall", "") "[object.components.room]",
              GAME(.state = &ph_type_floor_plan, .components = {{.type = &ph_type_room}}));
    IN_TICK {
        assert_ok(set_floor("floor", 0));
        const ph_mesh_id floor = ph_mesh_find(world, "floor");
        floor_plan *plan = PH_STATE(world, floor_plan);
        plan->meshes[0] = ph_mesh_find(world, "box");
        plan->meshes[1] = PH_WRITE(world, require_object("hall"), room)->mesh = floor;
        PH_PUSH(world, &plan->rooms, room, {floor});
    }
    IN_TICK {
        assert_ok(ph_mesh_destroy(world, "floor"));
        assert_ok(set_floor("cellar", -5));
    }
    assert_string_equal(get_world_value("state", "meshes").items[0].text, "box");
    assert_int_equal(get_world_value("state", "meshes").items[1].kind, PH_VALUE_NONE);
    const ph_value rooms = get_world_value("state", "rooms");
    assert_int_equal(ph_value_member(&rooms.items[0], "mesh")->kind, PH_VALUE_NONE);
    assert_int_equal(PH_READ(world, require_object("hall"), room)->mesh.id, 0);
}

TEST(a_damaged_mesh_is_refused_by_name_and_changes_nothing) {
    play_with_start("", add_floor);
    const ph_vertex finite[4] = {0}, infinite[3] = {[2].uv.x = INFINITY};
    const struct {
        ph_mesh_desc desc;
        ph_status status;
        const char *message;
    } cases[] = {
        {{finite, 3, quad_indices, .index_count = 6},
         PH_OUT_OF_RANGE,
         "\"floor\": indices[5] is 3"},
        {{finite, 4, quad_indices, .index_count = 5},
         PH_MALFORMED,
         "\"floor\": got index_count = 5"},
        {{finite, .vertex_count = 4}, PH_MALFORMED, "\"floor\": got vertex_count = 4"},
        {{infinite, .vertex_count = 3}, PH_OUT_OF_RANGE, "\"floor\": the uv of vertex 2"},
        {{.vertex_count = 3}, PH_MISSING, "\"floor\": vertices is NULL"},
        {{finite, .vertex_count = 3 << 20}, PH_TOO_BIG, "\"floor\": got 3145728 vertices"},
    };
    IN_TICK {
        for (size_t i = 0; i < PH_COUNT(cases); i++) {
            assert_rejected(ph_mesh_set(world, "floor", &cases[i].desc) != PH_OK, cases[i].status,
                            cases[i].message);
        }
        assert_rejected(set_floor("box", 0) != PH_OK, PH_CONFLICT, "\"box\" belongs to the scene");
        assert_rejected(ph_mesh_destroy(world, "box") != PH_OK, PH_CONFLICT,
                        "belongs to the scene");
        assert_rejected(ph_image_set(world, "map", &(ph_image_desc){0}) != PH_OK, PH_OUT_OF_RANGE,
                        "\"map\": got 0 by 0");
    }
    IN_FRAME assert_int_equal(set_floor("floor", 1), PH_WRONG_STATE);
    assert_near(cast_down(), 0, 1e-3);
}

TEST(a_seek_shows_the_image_of_that_tick) {
    play_game(SCREEN, GAME(.tick = paint_and_destroy));
    step_session(4);
    assert_color(sample_at(render_linear(), 0, 0, 0), 0, 1, 0, 0.01);
    step_session(1);
    assert_color(sample_at(render_linear(), 0, 0, 0), 1, 1, 1, 0.01);
    seek_to(2);
    assert_color(sample_at(render_linear(), 0, 0, 0), 1, 0, 0, 0.01);
    assert_int_equal(get_world_value("image:paint", "width").integer, 1);
}

TEST(a_file_that_a_live_edit_imports_follows_the_generated_images) {
    write_image("blue.png", "b");
    play_with_start(SCREEN, paint_red);
    step_session(1);
    const ph_edit edit = {"material:screen", "texture", ph_value_text("blue.png")};
    assert_int_equal(ph_session_edit(session, &edit, 1, &test_error), PH_OK);
    assert_color(sample_at(render_linear(), 0, 0, 0), 0, 0, 1, 0.01);
    IN_TICK set_texture(0, 255);
    assert_color(sample_at(render_linear(), 0, 0, 0), 0, 1, 0, 0.01);
}

TEST(an_image_can_be_the_atlas_of_a_sprite) {
    play_with_start(SCREEN OBJECT("sprite", "0, 0, 1", ""), paint_red);
    const ph_value animation = PH_TABLE(PH_KEY("atlas", "paint"));
    REQUIRE_OK(ph_session_edit(session, &(ph_edit){"object:sprite", "animation", animation}, 1,
                               &test_error));
    IN_TICK assert_rejected(ph_image_destroy(world, "paint") != PH_OK, PH_CONFLICT,
                            "atlas of \"sprite\"");
    assert_int_equal(ph_object_look(world, require_object("sprite")).atlas.id,
                     ph_image_find(world, "paint").id);
}
