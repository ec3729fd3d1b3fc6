// Scene, seed and journal determine every bit, and restoring any keyframe reproduces the run.
#include "session_fixture.h"

#include "base/hash_functions.h"

enum { TICKS = 120, KEY_D = 7, KEY_SPACE = 44 };

// clang-format off
PH_STRUCT(hive,
    PH_LIST(ph_object, bees),
    PH_FIELD(ph_text, motto),
    PH_FIELD(int, deaths));

PH_STRUCT(bee,
    PH_FIELD(int, life, .initial = {20}),
    PH_LIST(ph_vec3, trail));
// clang-format on

static void update_bee(ph_world *w, ph_object self) {
    bee *b = PH_WRITE(w, self, bee);
    if (!PH_HAS(w, self, ph_body))
        ph_object_move(w, self, ph_v3(ph_input(w, "steer").value.x, 0, 0));
    PH_PUSH(w, &b->trail, ph_vec3, ph_object_position(w, self));
    if (--b->life == 0) ph_destroy(w, self);
}

static void on_bee_destroyed(ph_world *w, ph_object self) {
    hive *state = PH_STATE(w, hive);
    state->deaths++;
    state->motto = ph_text_make(w, ph_object_name(w, self));
}

static void spawn_bee(ph_world *w, hive *state) {
    const ph_body body = PH_DEFAULT(ph_body);
    ph_spawn_desc desc = {.at = {ph_random_float(w, -1, 1), 1, 0}};
    const int32_t kind = ph_random_int(w, 0, 2);
    if (kind == 0) desc.prefab = "pair.prefab.toml";
    if (kind == 1) desc = (ph_spawn_desc){.mesh = "box", .at = desc.at, .body = &body};
    const ph_object hatched = ph_spawn(w, &desc);
    if (kind != 0) PH_ADD(w, hatched, bee, NULL);
    PH_PUSH(w, &state->bees, ph_object, hatched);
}

static void update_hive(ph_world *w) {
    hive *state = PH_STATE(w, hive);
    if (ph_input(w, "hatch").repeated || ph_world_tick(w) % 7 == 0) spawn_bee(w, state);
    ph_world_freeze(w, ph_world_tick(w) % 50 > 44);
    ph_tunable_set_float(w, "height", ph_random_float(w, 0, 4));
    if (PH_LENGTH(w, &state->bees, ph_object) < 6) return;
    const ph_object oldest = PH_ITEMS(w, &state->bees, ph_object)[0];
    if (ph_object_exists(w, oldest)) ph_destroy(w, oldest);
    PH_ERASE(w, &state->bees, ph_object, 0);
}

static void offset_rendered_pose(ph_world *w, ph_object self, float seconds) {
    ph_transform shown = ph_shown_transform(w, self);
    shown.at.y += seconds;
    ph_show_transform(w, self, shown);
}

static const ph_game game = {
    .version = PH_GAME_VERSION,
    .state = &ph_type_hive,
    .tick = update_hive,
    .actions = {{"hatch", PH_BUTTON, {"space"}, .repeat_ticks = 3},
                {"steer", PH_AXIS, .binds = {"a/d"}}},
    .components = {{&ph_type_bee, .fixed_update = update_bee, .late_update = offset_rendered_pose,
                    .destroy = on_bee_destroyed}},
};

typedef struct recorded_run {
    ph_scene *scene;
    ph_session *session;
    uint64_t hashes[TICKS + 1];
    ph_keyframe *keyframes[TICKS + 1];
} recorded_run;

// The session's hash, and the matrices, which it leaves out.
static uint64_t hash_with_matrices(ph_session *s) {
    ph_world *w = ph_session_world(s);
    uint64_t hash = ph_session_hash(s);
    for (ph_object o = {0}; !ph_object_is_none(o = ph_object_next(w, o));) {
        const ph_affine matrix = ph_object_matrix(w, o);
        uint32_t bits[12];
        memcpy(bits, &matrix, sizeof bits);
        for (size_t i = 0; i < PH_COUNT(bits); i++) hash = hash_combine(hash, bits[i]);
    }
    return hash;
}

static void step_once(ph_session *s) { REQUIRE_OK(ph_session_step(s, 1, &test_error)); }

static void apply_external_input(ph_session *s, uint32_t tick, uint64_t *seed) {
    const uint32_t code = test_random(seed, 2) ? KEY_SPACE : KEY_D;
    const ph_device_event event = {PH_DEVICE_KEY, code, .down = test_random(seed, 2)};
    REQUIRE_OK(ph_session_feed(s, &event, &test_error));
    const ph_member guest[] = {{"name", .value = ph_value_text("guest")},
                               {"prefab", .value = ph_value_text("pair.prefab.toml")}};
    if (tick % 40 == 10) REQUIRE_OK(ph_session_spawn(s, ph_value_table(guest, 2), &test_error));
    if (tick % 40 == 25) REQUIRE_OK(ph_session_despawn(s, "guest", &test_error));
}

static recorded_run *record_run(void) {
    test_write("pair.prefab.toml", BALL("ball", "0, 1, 0", "[object.components.bee]\nlife = 9")
                                       ZONE("aura", "0, 0, 0", ""));
    recorded_run *r = PH_ARENA_NEW(test_arena(), recorded_run, 1);
    r->scene = load_scene(
        FLOOR BOX("paddle", "0, 0.5, 0",
                  KINEMATIC) "[[mover]]\nname = \"m\"\nobjects = [\"paddle\"]\nkind = \"turn\"\n"
                             "axis = [0, 1, 0]\ntravel = [0, 360]\n");
    r->session = start_session(r->scene, &game, 1);
    uint64_t seed = 3;
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        r->hashes[tick] = hash_with_matrices(r->session);
        r->keyframes[tick] = ph_session_keyframe(r->session, &test_error);
        if (tick == TICKS) break;
        apply_external_input(r->session, tick, &seed);
        step_once(r->session);
    }
    assert_true(PH_READ_STATE(ph_session_world(r->session), hive)->deaths > 20);
    assert_string_equal(get_log_text(), "");
    return r;
}

static void free_run(recorded_run *r) {
    ph_session_destroy(r->session);
    for (uint32_t tick = 0; tick <= TICKS; tick++) ph_keyframe_destroy(r->keyframes[tick]);
    ph_scene_release(r->scene);
}

static bool matches_recording(const recorded_run *r, ph_session *s) {
    const uint64_t tick = ph_session_get_status(s).tick;
    return tick > TICKS || hash_with_matrices(s) == r->hashes[tick];
}

static ph_session *start_replay(const recorded_run *r, uint32_t threads) {
    ph_session *s =
        ph_session_create(&(ph_session_desc){r->scene, .threads = threads}, &test_error);
    ph_journal *journal = ph_session_copy_journal(r->session);
    const ph_play_desc desc = {.game = &game, .replay = journal};
    REQUIRE_OK(ph_session_play(s, &desc, &test_error));
    ph_journal_destroy(journal);
    return s;
}

TEST(a_journal_replays_to_the_same_hashes_at_any_pacing_and_thread_count) {
    recorded_run *r = record_run();
    for (uint32_t round = 0; round < 4; round++) {
        ph_session *s = start_replay(r, 1 + round % 2);
        for (uint64_t seed = round * 1000; ph_session_get_status(s).tick < TICKS;) {
            const ph_device_event ignored = {PH_DEVICE_KEY, KEY_D, .down = test_random(&seed, 2)};
            REQUIRE_OK(ph_session_feed(s, &ignored, &test_error));
            REQUIRE_OK(ph_session_advance(s, test_random(&seed, 10u << round) / 1000.0, NULL,
                                          &test_error));
            ph_session_frame(s);
            if (round == 3) ph_world_dump(ph_session_world(s), test_arena());
            assert_true(matches_recording(r, s));
        }
        ph_session_destroy(s);
    }
    free_run(r);
}

static float get_first_random(uint64_t seed) {
    play_scene("");
    REQUIRE_OK(ph_session_stop(session, &test_error));
    const ph_play_desc desc = {.game = &game, .seed = seed, .paused = true};
    REQUIRE_OK(ph_session_play(session, &desc, &test_error));
    step_once(session);
    return ph_tunable_float(ph_session_world(session), "height");
}

TEST(random_numbers_follow_from_the_seed) {
    assert_true(get_first_random(0) == get_first_random(0) &&
                get_first_random(0) != get_first_random(1));
}

TEST(restoring_keyframes_in_any_order_and_running_on_equals_the_uninterrupted_run) {
    recorded_run *r = record_run();
    for (uint32_t i = 0; i <= TICKS; i++) {
        const uint32_t from = i * 37 % (TICKS + 1);
        REQUIRE_OK(ph_session_restore(r->session, r->keyframes[from], &test_error));
        assert_true(ph_session_frame(r->session)->cut);
        for (uint32_t tick = from; tick <= TICKS && tick < from + 12; tick++) {
            if (tick > from) step_once(r->session);
            if (!matches_recording(r, r->session))
                FAIL("from tick %u, tick %u differs", from, tick);
        }
    }
    free_run(r);
}

static uint64_t hash_after_new_input(ph_session *s, const ph_keyframe *keyframe) {
    REQUIRE_OK(ph_session_restore(s, keyframe, &test_error));
    REQUIRE_OK(ph_session_input(s, "hatch", ph_value_bool(true), &test_error));
    REQUIRE_OK(ph_session_step(s, 15, &test_error));
    return ph_session_hash(s);
}

TEST(a_keyframe_restores_into_a_new_session_and_outlives_its_own) {
    recorded_run *r = record_run();
    ph_session_destroy(r->session);
    r->session = start_session(r->scene, &game, 1);
    for (uint32_t from = 0; from <= TICKS; from += 7) {
        ph_session *new_session = start_session(r->scene, &game, 2);
        REQUIRE_OK(ph_session_restore(new_session, r->keyframes[from], &test_error));
        assert_true(matches_recording(r, new_session));
        assert_int_equal(hash_after_new_input(new_session, r->keyframes[from]),
                         hash_after_new_input(r->session, r->keyframes[from]));
        ph_session_destroy(new_session);
    }
    assert_string_equal(get_log_text(), "");
    free_run(r);
}

TEST(input_after_a_restore_drops_the_recorded_future) {
    recorded_run *r = record_run();
    hash_after_new_input(r->session, r->keyframes[30]);
    assert_int_equal(ph_session_get_status(r->session).last_tick, 45);
    assert_false(matches_recording(r, r->session));
    free_run(r);
}

TEST(a_keyframe_of_another_scene_is_rejected) {
    recorded_run *r = record_run();
    play_game(FLOOR, &game);
    const uint64_t before = ph_session_hash(session);
    assert_error(ph_session_restore(session, r->keyframes[9], &test_error), PH_CONFLICT, "scene");
    assert_int_equal(ph_session_hash(session), before);
    free_run(r);
}

TEST(a_spawn_or_a_destroy_from_outside_is_checked_now_and_applied_at_the_next_tick) {
    play_scene(PLAIN("a", ""));
    const ph_member a[] = {{"name", .value = ph_value_text("a")},
                           {"mesj", .value = ph_value_text("box")}};
    assert_error(ph_session_spawn(session, ph_value_table(a, 1), &test_error), PH_CONFLICT,
                 "\"a\"");
    const ph_object old = require_object("a");
    REQUIRE_OK(ph_session_despawn(session, "a", &test_error));
    assert_error(ph_session_despawn(session, "a", &test_error), PH_UNKNOWN_NAME, "\"a\"");
    assert_error(ph_session_spawn(session, ph_value_table(a, 2), &test_error), PH_UNKNOWN_KEY,
                 "mesh");
    REQUIRE_OK(ph_session_spawn(session, ph_value_table(a, 1), &test_error));
    assert_true(ph_object_exists(world, old));
    step_session(1);
    assert_true(has_named_object("a") && !ph_object_exists(world, old));
}
