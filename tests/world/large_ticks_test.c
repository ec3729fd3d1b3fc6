// The paths that a tick takes for whole pages of objects give the results of those for one object.
#include "session_fixture.h"

#include <playhead/system.h>

enum { OBJECT_COUNT = 3 * PH_PAGE_SIZE + 13, ROOT_COUNT = 40, GROUP_SIZE = 37 };

PH_STRUCT(marker, PH_FIELD(int, value));

static ph_object objects[OBJECT_COUNT];

static ph_vec3 get_random_vector(ph_world *w) {
    ph_vec3 v;
    v.x = ph_random_float(w, 0.5f, 2);
    v.y = ph_random_float(w, 0.5f, 2);
    v.z = ph_random_float(w, 0.5f, 2);
    return v;
}

static void spawn_groups(ph_world *w) {
    for (int i = 0; i < OBJECT_COUNT; i++) {
        const bool is_root = i < ROOT_COUNT || i % GROUP_SIZE == 0;
        const ph_spawn_desc desc = {.parent =
                                        is_root ? (ph_object){0} : objects[i - i % GROUP_SIZE]};
        objects[i] = ph_spawn(w, &desc);
        PH_ADD(w, objects[i], marker, NULL);
    }
}

static void play_groups(void) {
    play_game("", GAME(.components = {{.type = &ph_type_marker}}, .start = spawn_groups));
    step_session(1);
}

TEST(a_spans_matrices_have_the_bits_of_each_objects) {
    static ph_affine expected[OBJECT_COUNT];
    play_groups();
    IN_TICK {
        for (int i = 0; i < OBJECT_COUNT; i++) {
            ph_transform transform = {.at = get_random_vector(world)};
            transform.rotation = ph_quat_from_angles(ph_vec3_scale(get_random_vector(world), 90));
            transform.scale = get_random_vector(world);
            assert_ok(ph_object_set_transform(world, objects[i], transform));
            expected[objects[i].slot] = ph_object_matrix(world, objects[i]);
        }
        for (ph_span span = PH_SPANS(marker); ph_span_next(world, &span);)
            ph_span_write_scales(world, &span); // which marks the matrices as out of date
        for (ph_span span = PH_SPANS(marker); ph_span_next(world, &span);) {
            assert_memory_equal(ph_span_matrices(world, &span), &expected[span.first_slot],
                                span.count * sizeof(ph_affine));
        }
    }
}

static void raise_spans(ph_world *w) {
    for (ph_span span = PH_SPANS(marker); ph_span_next(w, &span);) {
        ph_vec3 *positions = ph_span_write_positions(w, &span);
        for (uint32_t i = 0; i < span.count; i++) positions[i].y++;
    }
}

static void move_one(ph_world *w) { ph_object_move(w, objects[PH_PAGE_SIZE + 1], ph_v3(1, 0, 0)); }

static bool moves_in_system;

static void raise_and_move(ph_world *w) {
    raise_spans(w);
    if (!moves_in_system) move_one(w);
}

static void move_in_system(ph_world *w, void *self) {
    (void)self;
    if (moves_in_system) move_one(w);
}

static uint64_t run_with_system(const ph_scene *scene) {
    static const ph_system mover = {.name = "late mover",
                                    .phases = {[PH_PHASE_FIXED_UPDATE] = move_in_system}};
    const ph_session_desc desc = {scene, (const ph_system *[]){&mover}, 1, .threads = 1};
    const ph_game *game = GAME(.components = {{.type = &ph_type_marker}}, .start = spawn_groups,
                               .tick = raise_and_move);
    ph_session *s = ph_session_create(&desc, &test_error);
    REQUIRE_OK(ph_session_play(s, &(ph_play_desc){.game = game, .paused = true}, &test_error));
    REQUIRE_OK(ph_session_step(s, 3, &test_error));
    const uint64_t hash = ph_session_hash(s);
    ph_session_destroy(s);
    return hash;
}

TEST(a_move_in_a_later_phase_than_a_spans_write_is_hashed) {
    ph_scene *scene = load_scene("");
    moves_in_system = false;
    const uint64_t expected = run_with_system(scene);
    moves_in_system = true;
    assert_int_equal(run_with_system(scene), expected);
    ph_scene_release(scene);
}

TEST(disabling_a_component_leaves_those_of_equal_pages_enabled) {
    play_groups();
    IN_TICK assert_ok(PH_ENABLE(world, objects[PH_PAGE_SIZE], marker, false));
    assert_int_equal(PH_HOW_MANY(world, marker), OBJECT_COUNT - 1);
    assert_true(PH_ENABLED(world, objects[0], marker));
}
