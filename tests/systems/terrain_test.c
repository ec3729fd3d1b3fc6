#include "world/session_fixture.h"

#include <playhead/history.h>
#include <playhead/patch.h>

// Three tiles by three, each 8 m square, around the origin.
#define HILLS(more)                                                                                \
    "[[terrain]]\nname = \"hills\"\nat = [-12, 1, -12]\ntiles = [3, 3]\nsamples = 17\n"            \
    "spacing = 0.5\n" more "\n"
#define STORED HILLS("heights = \"hills.heights\"")
#define STROKE(...) ((ph_stroke){__VA_ARGS__})

typedef struct stroke_plan {
    const ph_edit *edits;
    uint32_t count;
} stroke_plan;

static stroke_plan plan_stroke(ph_stroke stroke) {
    stroke_plan p;
    assert_ok(ph_terrain_plan(world, "hills", &stroke, test_arena(), &p.edits, &p.count));
    return p;
}

static stroke_plan apply_stroke(ph_stroke stroke) {
    const stroke_plan p = plan_stroke(stroke);
    REQUIRE_OK(ph_session_edit(session, p.edits, p.count, &test_error));
    return p;
}

static float get_ground_height(float x, float z) {
    float y;
    REQUIRE(ph_terrain_height(world, "hills", (ph_vec2){x, z}, &y));
    return y;
}

// Returns each tile's build count as a digit, row by row.
static const char *format_build_counts(void) {
    char *digits = ph_arena_alloc(test_arena(), 10);
    for (uint32_t i = 0; i < 9; i++)
        digits[i] = (char)('0' + ph_terrain_tile(world, "hills", i % 3, i / 3).builds);
    return digits;
}

static void make_mesa(void) {
    apply_stroke(STROKE(PH_BRUSH_RAISE, .radius = 5.5f, .strength = 4));
    apply_stroke(STROKE(PH_BRUSH_FLATTEN, .radius = 2, .strength = 100, .height = 4.5f));
}

TEST(a_body_rests_on_a_hill_sculpted_during_play) {
    play_scene(HILLS("") BOX("crate", "0, 9, 0", ""));
    step_session(10);
    make_mesa();
    step_until_asleep("crate");
    assert_near(get_position("crate").y, 5, 0.03);
    assert_events("begin crate hills[1,1]");
    assert_true(ph_object_has_tag(world, require_object("hills[1,1]"), "terrain"));
    assert_string_equal(get_log_text(), "");
}

TEST(what_the_ground_rises_under_is_lifted_and_what_it_leaves_falls) {
    play_scene(HILLS("") BOX("crate", "0, 1.5, 0", "") BOX("far", "10, 1.5, 10", "")
                   BOX("mole", "0.5, -3, 0", "gravity_scale = 0") OBJECT(
                       "hero", "0, 1, 1.2", "[object.character]\nradius = 0.3\nheight = 1.6"));
    step_until_asleep("crate");
    make_mesa();
    step_session(1);
    assert_false(ph_body_asleep(world, require_object("crate")));
    assert_true(ph_body_asleep(world, require_object("far")));
    step_until_asleep("crate");
    assert_near(get_position("crate").y, 5, 0.05);
    assert_near(get_position("hero").y, 4.5, 0.05);
    assert_near(get_position("mole").y, -3, 0);

    apply_stroke(STROKE(PH_BRUSH_FLATTEN, .radius = 3, .strength = 100, .height = -1));
    step_session(1);
    step_until_asleep("crate");
    assert_near(get_position("crate").y, -0.5, 0.05);
}

TEST(only_touched_tiles_are_rebuilt) {
    play_scene(HILLS(""));
    assert_string_equal(format_build_counts(), "111111111");
    const ph_relief *relief = ph_session_frame(session)->reliefs;
    const float *corner = relief->tiles[0].heights;
    const uint64_t middle = relief->tiles[4].version;
    apply_stroke(STROKE(.radius = 3.9f, .strength = 1));
    assert_string_equal(format_build_counts(), "111121111");
    apply_stroke(STROKE(.at = {4, 0}, .radius = 0.4f, .strength = 1));
    assert_string_equal(format_build_counts(), "111132111");
    apply_stroke(STROKE(.at = {-4, 4}, .radius = 1, .strength = 1));
    assert_string_equal(format_build_counts(), "111242221");
    assert_int_equal(apply_stroke(STROKE(.at = {40, 0}, .radius = 1, .strength = 1)).count, 0);
    relief = ph_session_frame(session)->reliefs;
    assert_ptr_equal(relief->tiles[0].heights, corner);
    assert_int_not_equal(relief->tiles[4].version, middle);

    REQUIRE_OK(ph_session_edit(session, &(ph_edit){"terrain:hills", "friction", ph_value_number(1)},
                               1, &test_error));
    assert_string_equal(format_build_counts(), "222353332");
}

TEST(each_brush_does_what_its_name_says) {
    play_scene(HILLS(""));
    apply_stroke(STROKE(PH_BRUSH_RAISE, .radius = 2, .strength = 3));
    assert_near(get_ground_height(0, 0), 4, 0);
    assert_near(get_ground_height(1, 0), 1 + 3 * 0.75 * 0.75, 1e-6);
    assert_near(get_ground_height(2, 0), 1, 0);
    apply_stroke(STROKE(PH_BRUSH_LOWER, .radius = 2, .strength = 1));
    assert_near(get_ground_height(0, 0), 3, 0);
    apply_stroke(STROKE(PH_BRUSH_SMOOTH, .radius = 4, .strength = 1));
    assert_true(get_ground_height(0, 0) < 2.8f && get_ground_height(2, 0) > 1);
    const float before = get_ground_height(0, 0);
    apply_stroke(STROKE(PH_BRUSH_FLATTEN, .radius = 2, .strength = 0.5f, .height = 10));
    assert_near(get_ground_height(0, 0), (before + 10) / 2, 1e-5);
    float y;
    assert_true(ph_terrain_height(world, "hills", (ph_vec2){12, -12}, &y));
    assert_false(ph_terrain_height(world, "hills", (ph_vec2){12.1f, 0}, &y));
    assert_false(ph_terrain_height(world, "hills", (ph_vec2){NAN, 0}, &y));
}

static float random_coordinate(uint64_t *seed) {
    return (float)test_random(seed, 23800) / 1000 - 11.9f;
}

static ph_stroke random_stroke(uint64_t *seed) {
    const ph_brush brush = test_random(seed, 4);
    const float x = random_coordinate(seed);
    return STROKE(brush, {x, random_coordinate(seed)}, 1 + (float)test_random(seed, 5), 0.8f, 2);
}

TEST(the_collider_the_mesh_and_the_heights_are_one_surface) {
    play_scene(HILLS(""));
    uint64_t seed = 5;
    for (int i = 0; i < 60; i++) apply_stroke(random_stroke(&seed));
    const ph_frame *frame = ph_session_frame(session);
    for (int i = 0; i < 300; i++) {
        const float x = random_coordinate(&seed);
        const ph_ray down = {{x, 20, random_coordinate(&seed)}, {0, -1, 0}};
        ph_hit hit;
        REQUIRE(ph_cast_ray(world, down, 40, NULL, &hit));
        assert_near(hit.point.y, get_ground_height(x, down.from.z), 0.01);
        const ph_ray slanted = {ph_vec3_add(hit.point, ph_v3(1, 20, 2)), {-0.05f, -1, -0.1f}};
        float distance;
        REQUIRE(ph_relief_cast(frame->reliefs, slanted, &distance));
        assert_near(distance, 20, 0.02);
    }

    ph_mesher *mesher = ph_mesher_create();
    const ph_frame *meshed = ph_mesher_apply(mesher, frame);
    const ph_page *page = &meshed->pages[frame->page_count];
    assert_int_equal(meshed->mesh_count, frame->mesh_count + 9);
    for (uint32_t tile = 0; tile < 9; tile++) {
        const ph_geometry *g = meshed->meshes[page->looks[tile].mesh.id - 1].parts->geometry;
        for (const uint32_t *corner = g->indices; corner < g->indices + g->index_count;
             corner += 3) {
            ph_vec3 sum = {0};
            for (int k = 0; k < 3; k++) sum = ph_vec3_add(sum, g->vertices[corner[k]].position);
            const ph_vec3 at = ph_affine_point(&page->poses[tile], ph_vec3_scale(sum, 1.0f / 3));
            assert_near(at.y, get_ground_height(at.x, at.z), 1e-4);
        }
    }
    ph_mesher_destroy(mesher);
}

static void dig_craters(ph_world *w) {
    if (ph_world_tick(w) % 16 != 0) return;
    const float x = ph_random_float(w, -6, 6);
    ph_terrain_sculpt(w, "hills", &STROKE(PH_BRUSH_LOWER, {x, 0}, 3, .strength = 0.4f));
}

TEST(strokes_from_the_editor_and_the_game_rewind_and_replay) {
    play_game(HILLS("") BALL("a", "0, 2, 0", "") BOX("b", "4, 2, 0.3", "") BOX("c", "-4, 2, 4", ""),
              GAME(.tick = dig_craters));
    uint64_t hashes[150];
    uint64_t seed = 1;
    for (size_t tick = 0; tick < PH_COUNT(hashes); tick++, step_session(1)) {
        hashes[tick] = ph_session_hash(session);
        if (tick % 3 == 0) apply_stroke(random_stroke(&seed));
    }
    for (int i = 0; i < 12; i++) {
        const uint32_t tick = test_random(&seed, PH_COUNT(hashes));
        REQUIRE_OK(ph_session_seek(session, tick, &test_error));
        assert_int_equal(ph_session_hash(session), hashes[tick]);
    }
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    assert_near(get_ground_height(0, 0), 1, 0);
    REQUIRE_OK(ph_session_verify(session, 170, &test_error));
    assert_string_equal(get_log_text(), "");
}

TEST(nothing_simulates_while_editing_and_stop_takes_the_strokes_away) {
    play_scene(HILLS("") BOX("crate", "0, 9, 0", ""));
    make_mesa();
    REQUIRE_OK(ph_session_stop(session, &test_error));
    world = ph_session_world(session);
    REQUIRE_OK(ph_session_advance(session, 1, NULL, &test_error));
    assert_near(get_ground_height(0, 0), 1, 0);
    assert_near(get_position("crate").y, 9, 0);
    assert_false(has_named_object("hills[1,1]"));
    assert_int_equal(ph_session_frame(session)->relief_count, 1);
    assert_rejected(ph_terrain_sculpt(world, "hills", &STROKE(.radius = 1)) != PH_OK,
                    PH_WRONG_STATE, "never changes");
}

TEST(bad_strokes_and_patches_are_rejected) {
    play_scene(HILLS(""));
    IN_TICK {
        assert_rejected(ph_terrain_sculpt(world, "hils", &STROKE(.radius = 1)) != PH_OK,
                        PH_UNKNOWN_NAME, "hills");
        assert_rejected(ph_terrain_sculpt(world, "hills", &STROKE(.radius = 0)) != PH_OK,
                        PH_OUT_OF_RANGE, "0");
        assert_rejected(ph_terrain_sculpt(world, "hills", &STROKE(.at.x = NAN, .radius = 1)) !=
                            PH_OK,
                        PH_OUT_OF_RANGE, "");
    }
    ph_edit edit = plan_stroke(STROKE(.radius = 1, .strength = 1)).edits[0];
    edit.key = "patch.4.0";
    assert_error(ph_session_edit(session, &edit, 1, &test_error), PH_OUT_OF_RANGE, "patch.3.3");
    edit.key = "patch.01.0";
    assert_error(ph_session_edit(session, &edit, 1, &test_error), PH_UNKNOWN_KEY, "two numbers");
    edit = (ph_edit){edit.target, "patch.0.0", ph_value_number(1)};
    assert_error(ph_session_edit(session, &edit, 1, &test_error), PH_WRONG_TYPE, "256 heights");
}

static ph_buffer encode_heights_file(const ph_edit *edits, uint32_t count) {
    ph_buffer file = {0};
    ph_buffer_append(&file, ph_heights_blank().data, ph_heights_blank().size);
    for (const ph_edit *edit = edits + count; edit-- > edits;) {
        ph_heights_splice splices[2];
        uint32_t splice_count;
        REQUIRE_OK(ph_heights_write(ph_buffer_bytes(&file), edit->key, edit->value, test_arena(),
                                    splices, &splice_count, &test_error));
        for (const ph_heights_splice *s = splices; s < splices + splice_count; s++) {
            const size_t tail = file.size - s->offset - s->size;
            ph_buffer_extend(&file, s->bytes.size - s->size);
            memmove(file.data + s->offset + s->bytes.size, file.data + s->offset + s->size, tail);
            memcpy(file.data + s->offset, s->bytes.data, s->bytes.size);
        }
    }
    return file;
}

static ph_buffer make_sculpted_file(void) {
    play_scene(HILLS(""));
    const stroke_plan p = apply_stroke(STROKE(.at = {3, -2}, .radius = 9, .strength = 2));
    return encode_heights_file(p.edits, p.count);
}

TEST(a_heights_file_gives_the_same_ground_at_any_number_of_tiles) {
    ph_buffer file = make_sculpted_file();
    const float near = get_ground_height(-1.3f, -5);
    const float far = get_ground_height(7, 1);
    test_write_bytes("hills.heights", ph_buffer_bytes(&file));
    ph_buffer_free(&file);
    play_scene(STORED);
    assert_true(near > 1 && get_ground_height(-1.3f, -5) == near && get_ground_height(7, 1) == far);
    play_scene("[[terrain]]\nname = \"hills\"\nat = [-12, 1, -12]\nspacing = 0.5\nsamples = 30\n"
               "heights = \"hills.heights\"\n");
    assert_near(get_ground_height(-1.3f, -5), near, 1e-5);
}

static void expect_load_error(const char *scene, ph_status code, const char *cause) {
    ph_problems problems = {0};
    assert_null(ph_scene_load(test_write("main.scene.toml", scene), &problems));
    test_error = problems.items[0].error;
    ph_problems_free(&problems);
    assert_error(test_error.code, code, cause);
    assert_true(test_error.place.line > 0);
}

static void expect_heights_error(ph_bytes file, ph_status code, const char *cause) {
    test_write_bytes("hills.heights", file);
    expect_load_error(STORED, code, cause);
    assert_contains(test_error.message, "hills.heights");
}

TEST(a_corrupt_heights_file_is_named) {
    expect_load_error(STORED, PH_UNREADABLE, "hills.heights");
    ph_buffer file = make_sculpted_file();
    expect_heights_error((ph_bytes){file.data, 0}, PH_MALFORMED, "not a heights file");
    expect_heights_error((ph_bytes){file.data, file.size - 1040}, PH_MALFORMED, "is damaged");
    uint64_t seed = 3;
    for (int i = 0; i < 40; i++) {
        uint8_t *byte = &file.data[12 + test_random(&seed, (uint32_t)file.size - 12)];
        *byte ^= 0x10;
        expect_heights_error(ph_buffer_bytes(&file), PH_MALFORMED, "is damaged");
        *byte ^= 0x10;
    }
    test_write_bytes("hills.heights", ph_buffer_bytes(&file));
    expect_load_error(STORED "[[terrain]]\nname = \"twin\"\nheights = \"./hills.heights\"",
                      PH_CONFLICT, "another terrain");
    file.data[8] = 2;
    expect_heights_error(ph_buffer_bytes(&file), PH_TOO_NEW, "version 2");
    ph_buffer_free(&file);
    expect_load_error("[[terrain]]\nname = \"vast\"\ntiles = [64, 64]\nsamples = 257", PH_TOO_BIG,
                      "the limit");
}

TEST(the_smallest_tiles_are_solid) {
    play_scene(
        "[[terrain]]\nname = \"hills\"\nat = [-2, 1, -2]\ntiles = [2, 2]\nsamples = 3\n" BALL(
            "ball", "0.5, 3, 0.5", ""));
    step_until_asleep("ball");
    assert_near(get_position("ball").y, 1.5, 0.03);
}
