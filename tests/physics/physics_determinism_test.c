// Physics is bit-exact regardless of thread count, keyframe restores and queries.
#include "world/session_fixture.h"

#include <playhead/history.h>

#include <pthread.h>

// clang-format off
PH_STRUCT(chaos,
    PH_FIELD(uint32_t, digest), // of every event and query result so far
    PH_FIELD(int32_t, open),    // begins and enters, less ends and exits
    PH_FIELD(uint32_t, events),
    PH_ARRAY(ph_joint, joints, 8));
// clang-format on

enum { TICKS = 240, KEYFRAME_EVERY = 7, KEYFRAMES = TICKS / KEYFRAME_EVERY + 1 };

static void update_digest(ph_world *w, const void *data, size_t size) {
    chaos *state = PH_STATE(w, chaos);
    for (size_t i = 0; i < size; i++) {
        state->digest = (state->digest ^ ((const uint8_t *)data)[i]) * 16777619u;
    }
}

static bool roll_one_in(ph_world *w, int32_t one_in) { return ph_random_int(w, 1, one_in) == 1; }

static ph_vec3 random_position(ph_world *w) {
    const float x = ph_random_float(w, -7, 7);
    const float y = ph_random_float(w, 0.3f, 3);
    return ph_v3(x, y, ph_random_float(w, -7, 7));
}

// Returns a random object with a body, other than the floor in slot 0, or sometimes none.
static ph_object pick_random_body(ph_world *w) {
    const ph_object from = {.slot = (uint32_t)ph_random_int(w, 0, 110), .generation = 1};
    for (ph_object found = ph_object_next(w, (ph_object){0}); !ph_object_is_none(found);
         found = ph_object_next(w, found)) {
        if (found.slot > from.slot && PH_HAS(w, found, ph_body)) return found;
    }
    return (ph_object){0};
}

static void spawn_random_body(ph_world *w) {
    ph_body body = PH_DEFAULT(ph_body);
    body.collider.shape = (ph_shape_kind)ph_random_int(w, PH_BOX, PH_HULL);
    body.kind =
        roll_one_in(w, 5) ? (ph_body_kind)ph_random_int(w, PH_KINEMATIC, PH_FIXED) : PH_DYNAMIC;
    body.plane = roll_one_in(w, 6) ? PH_PLANE_XY : PH_PLANE_NONE;
    body.ccd = roll_one_in(w, 3);
    if (body.ccd) body.velocity = ph_v3(0, -80, 0);
    const ph_trigger trigger = {.collider = {PH_SPHERE, .radius = 1.2f}};
    ph_spawn_desc desc = {.mesh = "cylinder", .at = random_position(w), .body = &body};
    if (roll_one_in(w, 4)) desc.trigger = &trigger;
    ph_spawn(w, &desc);
}

static void edit_random_field(ph_world *w, ph_object object) {
    ph_body *body = PH_WRITE(w, object, ph_body);
    switch (ph_random_int(w, 0, 4)) {
    case 0: body->friction = ph_random_float(w, 0, 1); break;
    case 1: body->collider.offset.x = ph_random_float(w, -0.2f, 0.2f); break;
    case 2: body->kind = (ph_body_kind)ph_random_int(w, PH_DYNAMIC, PH_FIXED); break;
    case 3: body->velocity = random_position(w); break;
    default: body->density = ph_random_float(w, 0.5f, 3); break;
    }
}

static void create_random_joint(ph_world *w, ph_object a) {
    ph_joint_desc desc = {.a = a, .anchor = ph_object_position(w, a), .axis = {1, 2, 3}};
    desc.kind = (ph_joint_kind)ph_random_int(w, PH_JOINT_FIXED, PH_JOINT_DISTANCE);
    desc.b = pick_random_body(w);
    desc.anchor_b = random_position(w);
    desc.collide = roll_one_in(w, 2);
    const int32_t index = ph_random_int(w, 0, 7);
    ph_joint *joint = &PH_STATE(w, chaos)->joints[index];
    if (ph_joint_exists(w, *joint)) ph_joint_destroy(w, *joint);
    *joint = ph_joint_create(w, &desc);
}

// Query results feed back into the simulation, in their returned order.
static void query_and_push(ph_world *w) {
    const ph_volume blast = {.shape = {PH_SPHERE, .radius = 1}, .at = random_position(w)};
    const ph_objects near = ph_overlap_shape(w, &blast, &(ph_filter){.triggers = true});
    for (uint32_t i = 0; i < near.count; i++) {
        ph_body_add_impulse(w, near.items[i], ph_v3(0, 0.3f * (float)i, 0));
    }
    ph_hit hit;
    if (ph_cast_ray(w, (ph_ray){blast.at, {0, -1, 0}}, 9, NULL, &hit)) {
        ph_body_add_impulse_at(w, hit.object, hit.normal, hit.point);
    }
    if (ph_cast_shape(w, &blast, ph_v3(1, -0.2f, 0), 9, NULL, &hit)) {
        update_digest(w, &hit.point, sizeof hit.point);
        ph_body_add_force(w, hit.object, hit.normal);
    }
}

// Some calls are deliberately allowed to fail, such as those on a disabled body.
static void apply_random_change(ph_world *w) {
    const ph_object object = pick_random_body(w);
    const int32_t action = ph_random_int(w, 0, 11);
    if (action < 2 || ph_object_is_none(object)) spawn_random_body(w);
    if (ph_object_is_none(object)) return;
    switch (action) {
    case 2: ph_destroy(w, object); break;
    case 3: ph_object_teleport(w, object, random_position(w), PH_QUAT_IDENTITY); break;
    case 4: edit_random_field(w, object); break;
    case 5: create_random_joint(w, object); break;
    case 6: PH_ENABLE(w, object, ph_body, !PH_ENABLED(w, object, ph_body)); break;
    case 7: ph_body_add_torque(w, object, ph_v3(0, ph_body_grounded(w, object), 1)); break;
    case 8: ph_world_freeze(w, roll_one_in(w, 4)); break;
    default: query_and_push(w); break;
    }
}

static void chaos_tick(ph_world *w) {
    if (ph_world_frozen(w) && roll_one_in(w, 3)) ph_world_freeze(w, false);
    // Idle periods let dynamic bodies sleep and kinematic ones stop.
    if (ph_world_tick(w) % 120 >= 70) return;
    PH_FOR_EACH (w, ph_body, object) {
        if (PH_READ(w, object, ph_body)->kind != PH_KINEMATIC) continue;
        ph_object_move(w, object, ph_v3(0.02f, 0, 0));
        ph_object_turn(w, object, ph_quat_about(PH_UP, 1));
    }
    apply_random_change(w);
}

static void chaos_events(ph_world *w, const ph_event *events, uint32_t count) {
    for (const ph_event *event = events; event < events + count; event++) {
        const uint32_t words[] = {event->kind,         event->a.slot,    event->b.slot,
                                  event->b.generation, event->a_name.id, event->b_name.id};
        update_digest(w, words, sizeof words);
        update_digest(w, &event->point, sizeof event->point);
        update_digest(w, &event->impulse, sizeof event->impulse);
        chaos *state = PH_STATE(w, chaos);
        state->events++;
        state->open += event->kind == PH_CONTACT_BEGIN || event->kind == PH_TRIGGER_ENTER;
        state->open -= event->kind == PH_CONTACT_END || event->kind == PH_TRIGGER_EXIT;
    }
    // After the step, so that a keyframe falls between a change and the next step.
    if (ph_world_tick(w) % 120 < 70) apply_random_change(w);
}

static const ph_game chaos_game = {.version = PH_GAME_VERSION,
                                   .state = &ph_type_chaos,
                                   .tick = chaos_tick,
                                   .events = chaos_events};

static ph_scene *load_chaos(void) {
    const char *text = FLOOR BOX("twin", "0, -0.5, 0", FIXED "half = [4, 0.5, 50]")
        OBJECT("mound", "5, -0.5, 5", "mesh = \"sphere\"\nscale = 3") //
        "[object.body]\nshape = \"mesh\"\n" FIXED BOX("plough", "-7, 0.5, 0", KINEMATIC);
    for (int i = 0; i < 96; i++) {
        text = ph_arena_format(test_arena(), "%s" BOX("b%d", "%d, %g, %d", ""), text, i,
                               i % 7 * 2 - 6, 0.6 + (i >= 49) * 1.1, i / 7 % 7 * 2 - 6);
    }
    for (int i = 0; i < 12; i++) {
        text = ph_arena_format(test_arena(), "%s" ZONE("z%d", "%d, 1.5, %d", ""), text, i,
                               i % 4 * 3 - 5, i / 4 * 4 - 4);
    }
    for (int i = 0; i < 4; i++) {
        text = ph_arena_format(test_arena(),
                               "%s" BOX("tile%d", "%d, -0.5, %d", FIXED "half = [1, 0.5, 1]"), text,
                               i, i % 2 * 2 - 5, i / 2 * 2 - 5);
    }
    return load_scene(text);
}

static ph_session *start_chaos(const ph_scene *scene, uint64_t seed, uint32_t threads) {
    ph_session *started =
        ph_session_create(&(ph_session_desc){.scene = scene, .threads = threads}, NULL);
    const ph_play_desc desc = {.game = &chaos_game, .seed = seed, .paused = true};
    REQUIRE(started && ph_session_play(started, &desc, NULL) == PH_OK);
    return started;
}

static uint64_t step_and_hash(ph_session *s) {
    REQUIRE_OK(ph_session_step(s, 1, &test_error));
    return ph_session_hash(s);
}

typedef struct reference_run {
    ph_scene *scene;
    uint64_t seed;
    uint64_t hashes[TICKS + 1];
} reference_run;

static void *run_reference(void *context) {
    reference_run *run = context;
    ph_session *s = start_chaos(run->scene, run->seed, 1);
    run->hashes[0] = ph_session_hash(s);
    for (int tick = 1; tick <= TICKS; tick++) {
        ph_session_step(s, 1, NULL);
        run->hashes[tick] = ph_session_hash(s);
    }
    ph_session_destroy(s);
    return NULL;
}

static void step_and_compare(ph_session *s, const reference_run *run, uint64_t ticks) {
    const uint64_t from = ph_session_get_status(s).tick;
    for (uint64_t tick = from + 1; tick <= from + ticks && tick <= TICKS; tick++) {
        if (step_and_hash(s) == run->hashes[tick]) continue;
        FAIL("seed %d: from tick %d, tick %d differs", (int)run->seed, (int)from, (int)tick);
    }
}

static void run_queries(ph_session *s) {
    ph_world *w = ph_session_world(s);
    ph_cast_ray(w, (ph_ray){{0, 9, 0}, {0, -1, 0}}, 20, NULL, NULL);
    ph_overlap_point(w, PH_UP, &(ph_filter){.triggers = true});
    PH_FOR_EACH (w, ph_body, object) ph_body_grounded(w, object);
    ph_session_frame(s);
}

TEST(threads_and_queries_change_no_hash) {
    reference_run run = {.scene = load_chaos(), .seed = 1};
    run_reference(&run);
    ph_session *s = start_chaos(run.scene, run.seed, 2);
    for (int tick = 0; tick < TICKS; tick++) {
        run_queries(s);
        assert_int_equal(ph_session_hash(s), run.hashes[tick]);
        step_and_compare(s, &run, 1);
    }
    assert_true(PH_READ_STATE(ph_session_world(s), chaos)->events > 5000);
    ph_session_destroy(s);
    ph_scene_release(run.scene);
}

TEST(warming_up_changes_no_hash_and_does_not_outlive_its_scene) {
    reference_run run = {.scene = load_chaos()};
    ph_scene *other = load_scene(FLOOR BOX("box", "0, 3, 0", ""));
    ph_session *s = ph_session_create(&(ph_session_desc){.scene = other}, NULL);
    ph_session_warm_up(s);
    REQUIRE_OK(ph_session_set_scene(s, run.scene, &test_error));
    for (run.seed = 1; run.seed <= 3; run.seed++) {
        run_reference(&run);
        if (run.seed > 1) ph_session_warm_up(s);
        const ph_play_desc desc = {.game = &chaos_game, .seed = run.seed, .paused = true};
        REQUIRE_OK(ph_session_play(s, &desc, &test_error));
        ph_session_warm_up(s);
        step_and_compare(s, &run, TICKS / 2);
        REQUIRE_OK(ph_session_seek(s, 0, &test_error));
        step_and_compare(s, &run, 12);
        REQUIRE_OK(ph_session_stop(s, &test_error));
    }
    ph_session_warm_up(s);
    ph_session_destroy(s);
    ph_scene_release(other);
    ph_scene_release(run.scene);
}

static void check_restores(const reference_run *run) {
    ph_keyframe *keyframes[KEYFRAMES];
    ph_session *s = start_chaos(run->scene, run->seed, 1);
    for (int i = 0; i < KEYFRAMES; i++) {
        keyframes[i] = ph_session_keyframe(s, &test_error);
        step_and_compare(s, run, KEYFRAME_EVERY);
    }
    for (int i = 0; i < KEYFRAMES; i++) {
        const int index = i * 13 % KEYFRAMES;
        if (i % 3 == 2) {
            ph_session_destroy(s);
            s = start_chaos(run->scene, run->seed + 1, 1 + i % 2);
        }
        REQUIRE_OK(ph_session_restore(s, keyframes[index], &test_error));
        assert_int_equal(ph_session_hash(s), run->hashes[index * KEYFRAME_EVERY]);
        step_and_compare(s, run, i == 1 ? TICKS : 12);
    }
    ph_session_destroy(s);
    for (int i = 0; i < KEYFRAMES; i++) ph_keyframe_destroy(keyframes[i]);
}

TEST(restoring_any_keyframe_and_running_on_equals_the_uninterrupted_run) {
    reference_run run = {.scene = load_chaos()};
    for (run.seed = 1; run.seed <= 3; run.seed++) {
        run_reference(&run);
        check_restores(&run);
    }
    ph_scene_release(run.scene);
}

TEST(sessions_on_two_threads_do_not_disturb_each_other) {
    reference_run runs[2] = {{.scene = load_chaos(), .seed = 4}};
    runs[1] = runs[0];
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run_reference, &runs[1]) == 0);
    run_reference(&runs[0]);
    pthread_join(thread, NULL);
    assert_memory_equal(runs[0].hashes, runs[1].hashes, sizeof runs[0].hashes);
    ph_scene_release(runs[0].scene);
}

static void run_chaos_then_destroy_all(ph_world *w) {
    if (ph_world_tick(w) < 60) chaos_tick(w);
    if (ph_world_tick(w) < 75) return;
    ph_world_freeze(w, false);
    for (ph_object object = {0}; !ph_object_is_none(object = ph_object_next(w, object));) {
        ph_destroy(w, object);
    }
}

TEST(every_begin_has_one_end_and_every_enter_one_exit) {
    ph_game game = chaos_game;
    game.tick = run_chaos_then_destroy_all;
    ph_scene *scene = load_chaos();
    ph_session *s = start_session(scene, &game, 1);
    REQUIRE_OK(ph_session_step(s, 74, &test_error));
    assert_true(PH_READ_STATE(ph_session_world(s), chaos)->open > 50);
    REQUIRE_OK(ph_session_step(s, 3, &test_error));
    assert_int_equal(PH_READ_STATE(ph_session_world(s), chaos)->open, 0);
    ph_session_destroy(s);
    ph_scene_release(scene);
}

// 110 overlapping balls make 5,995 contacts, and the initial capacity is 2,048.
enum { CROWDED = 110, CROWDING_TICK = 10 };

static void overlap_all_bodies(ph_world *w) {
    if (ph_world_tick(w) != CROWDING_TICK) return;
    PH_FOR_EACH (w, ph_body, object) {
        ph_object_teleport(w, object, ph_vec3_scale(random_position(w), 0.02f), PH_QUAT_IDENTITY);
    }
}

TEST(running_out_of_capacity_for_contacts_gives_the_bits_of_a_world_that_had_capacity) {
    const char *text = "";
    for (int i = 0; i < CROWDED; i++) {
        text = ph_arena_format(test_arena(), "%s" BALL("b%d", "%g, 0, 0", ""), text, i, i * 0.99);
    }
    ph_scene *scene = load_scene(text);
    const ph_game game = {.version = PH_GAME_VERSION, .tick = overlap_all_bodies};
    ph_session *s = start_session(scene, &game, 2);
    ph_keyframe *start = ph_session_keyframe(s, &test_error);
    uint64_t hashes[2];
    // The second pass starts with the capacity that the first grew to.
    for (int pass = 0; pass < 2; pass++) {
        REQUIRE_OK(ph_session_step(s, CROWDING_TICK, &test_error));
        uint32_t count;
        ph_world_events(ph_session_world(s), &count);
        assert_int_equal(count, CROWDED * (CROWDED - 1) / 2 - (CROWDED - 1));
        REQUIRE_OK(ph_session_step(s, 3, &test_error));
        hashes[pass] = ph_session_hash(s);
        REQUIRE_OK(ph_session_restore(s, start, &test_error));
    }
    assert_int_equal(hashes[0], hashes[1]);
    ph_keyframe_destroy(start);
    ph_session_destroy(s);
    ph_scene_release(scene);
}

static void spawn_many(void) {
    ph_body body = PH_DEFAULT(ph_body);
    body.kind = PH_FIXED;
    for (int i = 0; i < 400; i++) {
        const ph_vec3 at = {(float)i * 2, (float)ph_world_tick(world) * 2 + 50, 0};
        ph_spawn(world, &(ph_spawn_desc){.mesh = "box", .at = at, .body = &body});
    }
}

TEST(running_out_of_capacity_for_bodies_disturbs_none_of_them) {
    const char *scene = FLOOR BOX("a", "0, 0.6, 0", "spin = [90, 200, 0]\nvelocity = [2, 0, 0]");
    play_scene(scene);
    step_session(30);
    const ph_transform alone = ph_object_transform(world, require_object("a"));
    play_scene(scene);
    step_with_callback(10, spawn_many);
    step_session(20);
    const ph_transform crowded = ph_object_transform(world, require_object("a"));
    assert_memory_equal(&alone, &crowded, sizeof alone);
    assert_int_equal(ph_overlap_point(world, ph_v3(798, 70, 0), NULL).count, 1);
}

static void rebuild_and_query(void) {
    assert_ok(ph_world_freeze(world, true));
    for (int i = 0; i < 100; i++) {
        assert_ok(ph_body_set_mass(world, require_object("a"), (float)i + 2));
        assert_int_equal(ph_overlap_point(world, ph_v3(0, 5, 0), NULL).count, 1);
    }
}

TEST(a_body_can_be_changed_without_end_while_no_step_runs) {
    play_scene(FLOOR BOX("a", "0, 5, 0", ""));
    step_with_callback(200, rebuild_and_query);
    assert_near(ph_body_mass(world, require_object("a")), 101, 0.01);
}
