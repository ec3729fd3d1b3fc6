// PH_PARALLEL_SPANS, and the parallel matrices and hashes of a tick.
#include "session_fixture.h"

#include "base/hash_functions.h"

#include <playhead/history.h>

#include <fenv.h>
#include <sched.h>
#include <stdatomic.h>

// Enough for matrices and hashes to use the threads.
enum { OBJECT_COUNT = 20000, CHAIN_END = 1000, GROUPS_END = 12000, GROUP_SIZE = 100 };

PH_STRUCT(rotor, PH_FIELD(ph_quat, step), PH_FIELD(bool, is_odd), PH_FIELD(int, turn_count));
// A page of these is several chunks.
PH_STRUCT(ledger, PH_ARRAY(int, entries, 100));

static ph_object objects[OBJECT_COUNT];

// A chain that is deeper than a page, then groups, then random parents.
static ph_object choose_parent(ph_world *w, int32_t index) {
    if (index < CHAIN_END) return index > 0 ? objects[index - 1] : (ph_object){0};
    if (index >= GROUPS_END) return objects[ph_random_int(w, CHAIN_END, index - 1)];
    return index % GROUP_SIZE ? objects[index - index % GROUP_SIZE] : (ph_object){0};
}

static void spawn_crowd(ph_world *w) {
    for (int32_t i = 0; i < OBJECT_COUNT; i++) {
        ph_spawn_desc desc = {.parent = choose_parent(w, i)};
        desc.at.x = ph_random_float(w, -1, 1);
        objects[i] = ph_spawn(w, &desc);
        const ph_quat step = ph_quat_from_angles(ph_v3(1, (float)(i % 90), 3));
        if (i % 1000 != 7) PH_ADD(w, objects[i], rotor, &((rotor){.step = step}));
        if (i < 600) PH_ADD(w, objects[i], ledger, NULL);
    }
    // Parents in later slots, in the same page and in another.
    ph_reparent(w, objects[2000], objects[2001 + GROUP_SIZE]);
    ph_reparent(w, objects[3100], objects[9001]);
    ph_reparent(w, objects[4100], objects[4200]);
}

static void turn_rotors(uint32_t count, rotor *rotors, ph_quat *rotations) {
    for (uint32_t i = 0; i < count; i++) {
        rotations[i] = ph_quat_mul(rotors[i].step, rotations[i]);
        rotors[i].is_odd = ++rotors[i].turn_count % 2;
    }
}

static void turn_span(const ph_span_arrays *span, void *context) {
    (void)context;
    turn_rotors(span->count, span->write.components, span->write.rotations);
}

static void count_span(const ph_span_arrays *span, void *context) {
    (void)context;
    ledger *ledgers = span->write.components;
    for (uint32_t i = 0; i < span->count; i++)
        ledgers[i].entries[99] += (int)(span->first_slot + i);
}

static uint64_t matrix_hash;

static void hash_matrices(ph_world *w) {
    for (ph_span span = PH_SPANS(rotor); ph_span_next(w, &span);)
        matrix_hash =
            hash_words(ph_span_matrices(w, &span), span.count * sizeof(ph_affine), matrix_hash);
}

static void tick_in_parallel(ph_world *w) {
    const uint32_t matrices = ph_world_tick(w) % 2 ? PH_SPAN_MATRICES : 0;
    PH_PARALLEL_SPANS(w, rotor, PH_SPAN_ROTATIONS | PH_SPAN_COMPONENTS | matrices, turn_span, NULL);
    PH_PARALLEL_SPANS(w, ledger, PH_SPAN_COMPONENTS, count_span, NULL);
    hash_matrices(w);
    ph_object_move(w, objects[ph_world_tick(w) * 1001], ph_v3(0, 1, 0));
}

static void tick_serially(ph_world *w) {
    for (ph_span span = PH_SPANS(rotor); ph_span_next(w, &span);)
        turn_rotors(span.count, PH_SPAN_WRITE(w, &span, rotor), ph_span_write_rotations(w, &span));
    PH_FOR_EACH (w, ledger, object) PH_WRITE(w, object, ledger)->entries[99] += (int)object.slot;
    hash_matrices(w);
    ph_object_move(w, objects[ph_world_tick(w) * 1001], ph_v3(0, 1, 0));
}

#define CROWD_GAME(function)                                                                       \
    GAME(.components = {{.type = &ph_type_rotor}, {.type = &ph_type_ledger}},                      \
         .start = spawn_crowd, .tick = function)

// Returns a hash of the states and the matrices of some ticks.
static uint64_t run_crowd(const ph_scene *scene, const ph_game *game, uint32_t thread_count) {
    ph_session *s = start_session(scene, game, thread_count);
    uint64_t hash = matrix_hash = 0;
    for (int tick = 1; tick <= 4; tick++) {
        REQUIRE_OK(ph_session_step(s, 1, &test_error));
        hash = hash_combine(hash, ph_session_hash(s));
        if (tick == 2) ph_session_frame(s); // which shares the matrices' chunks
    }
    const uint64_t last_hash = ph_session_hash(s);
    REQUIRE_OK(ph_session_seek(s, 2, &test_error));
    hash_matrices(ph_session_world(s));
    REQUIRE_OK(ph_session_step(s, 2, &test_error));
    assert_int_equal(ph_session_hash(s), last_hash);
    assert_int_equal(PH_READ(ph_session_world(s), objects[OBJECT_COUNT - 1], rotor)->turn_count, 4);
    ph_session_destroy(s);
    return hash_combine(hash, matrix_hash);
}

TEST(any_thread_count_gives_the_bits_of_a_serial_loop) {
    ph_scene *scene = load_scene("");
    const uint64_t expected = run_crowd(scene, CROWD_GAME(tick_serially), 1);
    static const uint32_t thread_counts[] = {1, 2, 7};
    for (size_t i = 0; i < PH_COUNT(thread_counts); i++)
        assert_int_equal(run_crowd(scene, CROWD_GAME(tick_in_parallel), thread_counts[i]),
                         expected);
    ph_scene_release(scene);
}

static void spawn_two_pages(ph_world *w) {
    for (int i = 0; i < 2 * PH_PAGE_SIZE; i++)
        PH_ADD(w, ph_spawn(w, &(ph_spawn_desc){0}), rotor, NULL);
}

static atomic_uint started_count, upward_count;

// Returns only once both spans have started, which takes two threads.
static void wait_for_other_span(const ph_span_arrays *span, void *context) {
    (void)span, (void)context;
    upward_count += fegetround() == FE_UPWARD;
    for (started_count++; started_count % 2 != 0;) sched_yield();
}

static void run_with_rounding_mode(ph_world *w) {
    fesetround(ph_world_tick(w) == 2 ? FE_UPWARD : FE_TONEAREST);
    PH_PARALLEL_SPANS(w, rotor, 0, wait_for_other_span, NULL);
    fesetround(FE_TONEAREST);
}

TEST(spans_run_concurrently_in_the_callers_floating_point_environment) {
    ph_scene *scene = load_scene("");
    const ph_game *game = GAME(.components = {{.type = &ph_type_rotor}}, .start = spawn_two_pages,
                               .tick = run_with_rounding_mode);
    ph_session *s = start_session(scene, game, 2);
    REQUIRE_OK(ph_session_step(s, 3, &test_error));
    assert_int_equal(started_count, 6);
    assert_int_equal(upward_count, 2);
    ph_session_destroy(s);
    ph_scene_release(scene);
}

#define ROTOR(name) PLAIN(name, "[object.components.rotor]")

static void play_rotors(const char *scene_text) {
    play_game(scene_text, GAME(.components = {{.type = &ph_type_rotor}}));
}

static void add_turn(const ph_span_arrays *span, void *context) {
    (void)context;
    rotor *rotors = span->write.components;
    for (uint32_t i = 0; i < span->count; i++) rotors[i].turn_count++;
}

TEST(a_pointer_from_before_the_call_sees_its_writes_and_stays_writable) {
    play_rotors(ROTOR("a"));
    const ph_object a = require_object("a");
    IN_TICK {
        const rotor *read = PH_READ(world, a, rotor);
        assert_ok(PH_PARALLEL_SPANS(world, rotor, PH_SPAN_COMPONENTS, add_turn, NULL));
        assert_int_equal(read->turn_count, 1);
        PH_READ(world, a, rotor);
        PH_WRITE(world, a, rotor)->turn_count++;
        assert_int_equal(read->turn_count, 2);
    }
    IN_TICK {
        rotor *written = PH_WRITE(world, a, rotor);
        assert_ok(PH_PARALLEL_SPANS(world, rotor, PH_SPAN_COMPONENTS, add_turn, NULL));
        written->turn_count = 9;
    }
    const uint64_t hash = ph_session_hash(session);
    play_rotors(ROTOR("a"));
    step_session(1);
    IN_TICK { PH_WRITE(world, require_object("a"), rotor)->turn_count = 9; }
    assert_int_equal(ph_session_hash(session), hash);
}

static void set_heights(const ph_span_arrays *span, void *heights) {
    assert_null(span->write.rotations);
    for (uint32_t i = 0; i < span->count; i++)
        span->write.positions[i].y = ((const float *)heights)[span->first_slot + i];
}

TEST(a_non_finite_pose_is_reverted_and_a_disabled_component_is_skipped) {
    play_rotors(ROTOR("a") ROTOR("b") ROTOR("c") ROTOR("d"));
    IN_TICK {
        PH_ENABLE(world, require_object("c"), rotor, false);
        float heights[] = {1, NAN, 3, 4};
        assert_ok(PH_PARALLEL_SPANS(world, rotor, PH_SPAN_POSITIONS, set_heights, heights));
    }
    assert_vec3(get_position("a"), 0, 1, 0, 0);
    assert_vec3(get_position("b"), 0, 0, 0, 0);
    assert_vec3(get_position("c"), 0, 0, 0, 0);
    assert_vec3(get_position("d"), 0, 4, 0, 0);
    assert_contains(get_log_text(), "\"b\" got NaN");
}

static void set_invalid_friction(const ph_span_arrays *span, void *context) {
    (void)context;
    ((ph_body *)span->write.components)->friction = -1;
}

static void move_through_world(const ph_span_arrays *span, void *status) {
    (void)span;
    *(ph_status *)status = ph_object_move(world, require_object("a"), ph_v3(1, 0, 0));
}

TEST(invalid_calls_fail_and_change_nothing) {
    play_rotors(ROTOR("a") BOX("box", "0, 0, 0", "[object.components.rotor]"));
    IN_TICK {
        assert_rejected(PH_PARALLEL_SPANS(world, rotor, PH_SPAN_POSITIONS, set_heights, NULL),
                        PH_CONFLICT, "\"box\" has a dynamic or fixed body");
        assert_rejected(PH_PARALLEL_SPANS(world, ledger, 0, add_turn, NULL), PH_UNKNOWN_NAME,
                        "ledger is not a component");
        assert_rejected(PH_PARALLEL_SPANS(world, rotor, 32, add_turn, NULL), PH_OUT_OF_RANGE,
                        "write_mask 32");
        assert_rejected(PH_PARALLEL_SPANS(world, rotor, 0, NULL, NULL), PH_MISSING, "callback");
        ph_status status = PH_OK;
        assert_rejected(PH_PARALLEL_SPANS(world, rotor, 0, move_through_world, &status),
                        PH_WRONG_STATE, "the callback called a function that takes the world");
        assert_int_equal(status, PH_WRONG_STATE);
        assert_ok(
            PH_PARALLEL_SPANS(world, ph_body, PH_SPAN_COMPONENTS, set_invalid_friction, NULL));
    }
    assert_true(PH_READ(world, require_object("box"), ph_body)->friction >= 0);
    assert_vec3(get_position("a"), 0, 0, 0, 0);
    IN_FRAME {
        assert_rejected(PH_PARALLEL_SPANS(world, rotor, 0, add_turn, NULL), PH_WRONG_STATE,
                        "a frame callback");
    }
}
