#include "world/session_fixture.h"

#include "base/strings.h"

#include <playhead/history.h>
#include <playhead/reload.h>

#include <pthread.h>
#include <stdlib.h>

#define SYSTEMS(...) ((const ph_system *const[]){__VA_ARGS__, NULL})

static char log_lines[4096];

static void record_log_line(void *context, const ph_log_entry *entry) {
    (void)context;
    text_append(log_lines, sizeof log_lines, "%s\n", entry->message);
}

static ph_session *create_session(const char *scene_text, const ph_system *const *systems) {
    ph_session_desc desc = {load_scene(scene_text), systems, .threads = 1,
                            .hooks.log = record_log_line};
    while (systems[desc.system_count]) desc.system_count++;
    ph_session *created = ph_session_create(&desc, &test_error);
    ph_scene_release((ph_scene *)desc.scene);
    REQUIRE(created != NULL);
    return created;
}

static void start_play(ph_session *s, const ph_game *game) {
    REQUIRE_OK(ph_session_play(s, &(ph_play_desc){.game = game, .paused = true}, &test_error));
}

// Sets the fixture's `session` and `world`.
static void play_with(const char *scene_text, const ph_system *const *systems,
                      const ph_game *game) {
    drain_trace();
    log_lines[0] = '\0';
    session = create_session(scene_text, systems);
    start_play(session, game);
    world = ph_session_world(session);
}

// Must run before the test returns, since its systems are on its stack.
static void destroy_session(void) {
    ph_session_destroy(session);
    session = NULL;
}

static const ph_system_report *find_report(const char *name) {
    uint32_t count;
    const ph_system_report *reports = ph_world_systems(world, &count);
    for (uint32_t i = count; i-- > 0;) {
        if (text_equal(reports[i].name, name)) return &reports[i];
    }
    FAIL("%s is not listed", name);
}

// These take their name as `self`.

static void trace_step(ph_world *w, void *self) {
    (void)w;
    append_trace("%s", (const char *)self);
}

static void trace_teardown(void *self) { append_trace("end %s", (const char *)self); }

static ph_status provide_self(ph_world *w, void **self, ph_error *err) {
    (void)err;
    return ph_system_provide(w, *self, *self);
}

#define NAMED(text)                                                                                \
    .name = (text), .self = (char[]) { text }
#define TRACING(text) NAMED(text), .phases[PH_PHASE_FIXED_UPDATE] = trace_step
#define PROVIDING(text) TRACING(text), .provides = {text}, .attach = provide_self

static ph_status attach_everything(ph_world *w, void **self, ph_error *err) {
    (void)self, (void)err;
    static char names[][8] = {"late", "early", "first", "second"};
    ph_system_add_step(w, PH_PHASE_FIXED_UPDATE, trace_step, names[0]);
    ph_system_add_step(w, PH_PHASE_EARLY_UPDATE, trace_step, names[1]);
    ph_system_add_teardown(w, trace_teardown, names[2]);
    ph_system_add_teardown(w, trace_teardown, names[3]);
    ph_system_say(w, "%d steps", 2);
    ph_system_say(w, "a buoy");
    ph_spawn(w, &(ph_spawn_desc){.name = "buoy"});
    return ph_system_provide(w, "tide", names);
}

TEST(attach_adds_steps_and_teardowns_and_reports_it) {
    const ph_system sea = {TRACING("sea"), .attach = attach_everything, .detach = trace_teardown};
    const ph_system sky = {TRACING("sky"), .detach = trace_teardown};
    play_with("", SYSTEMS(&sea, &sky), NULL);
    step_session(1);
    assert_trace("early; sea; late; sky");
    assert_string_equal(find_report("sea")->said, "2 steps; a buoy");
    assert_int_equal(find_report("physics")->state, PH_SYSTEM_RUNNING);
    assert_int_equal(ph_system_add_step(world, PH_PHASE_INPUT, trace_step, NULL), PH_WRONG_STATE);
    REQUIRE_OK(ph_session_stop(session, &test_error));
    assert_trace("end sky; end sea; end second; end first");
    assert_string_equal(log_lines, "");
    destroy_session();
}

TEST(what_a_contribution_created_is_gone_after_stop) {
    const ph_system sea = {NAMED("sea"), .attach = attach_everything};
    session = create_session(FLOOR, SYSTEMS(&sea));
    const uint64_t authored = ph_session_hash(session);
    start_play(session, NULL);
    world = ph_session_world(session);
    step_session(1);
    assert_true(has_named_object("buoy"));
    assert_non_null(ph_world_service(world, "tide"));
    REQUIRE_OK(ph_session_stop(session, &test_error));
    world = ph_session_world(session);
    assert_false(has_named_object("buoy"));
    assert_null(ph_world_service(world, "tide"));
    assert_int_equal(ph_session_hash(session), authored);
    destroy_session();
}

TEST(providers_come_first_and_registration_breaks_ties) {
    const ph_system boats = {TRACING("boats"), .runs_after = {"sea", PH_PHYSICS_SERVICE}};
    const ph_system birds = {TRACING("birds")};
    const ph_system sea = {PROVIDING("sea"), .needs = {"moon"}};
    const ph_system moon = {PROVIDING("moon")};
    const ph_system fish = {TRACING("fish")};
    play_with("", SYSTEMS(&boats, &birds, &sea, &moon, &fish), NULL);
    step_session(1);
    assert_trace("birds; moon; sea; boats; fish");
    assert_string_equal(log_lines, "");
    destroy_session();
}

TEST(an_undeclared_service_a_cycle_and_an_unprovided_service_are_reported_and_all_run) {
    const ph_system lost = {TRACING("lost"), .runs_after = {"phisics"}};
    const ph_system chick = {TRACING("chick"), .runs_after = {"egg"}};
    const ph_system hen = {PROVIDING("hen"), .runs_after = {"egg"}};
    const ph_system egg = {PROVIDING("egg"), .runs_after = {"hen"}};
    const ph_system non_provider = {TRACING("liar"), .provides = {"gold"}};
    play_with("", SYSTEMS(&lost, &chick, &hen, &egg, &non_provider), NULL);
    step_session(1);
    assert_trace("lost; liar; hen; egg; chick");
    assert_contains(find_report("lost")->problem, "\"phisics\"; did you mean \"physics\"");
    assert_contains(find_report("hen")->problem, "the cycle hen after egg after hen");
    assert_contains(find_report("liar")->problem, "did not provide \"gold\"");
    assert_string_equal(find_report("chick")->problem, "");
    assert_contains(log_lines, "the system liar: it did not provide");
    destroy_session();
}

static ph_status fail_to_attach(ph_world *w, void **self, ph_error *err) {
    ph_system_add_teardown(w, trace_teardown, *self);
    ph_system_add_step(w, PH_PHASE_INPUT, trace_step, *self);
    provide_self(w, self, err);
    return ph_error_set(err, PH_UNAVAILABLE, "there is no radio");
}

static ph_status modify_world_and_fail(ph_world *w, void **self, ph_error *err) {
    ph_spawn(w, &(ph_spawn_desc){.name = "mast"});
    ph_body_add_impulse(w, ph_object_find(w, "crate"), ph_v3(0, 9, 0));
    return fail_to_attach(w, self, err);
}

TEST(one_that_fails_to_attach_is_rolled_back_and_named) {
    static const char scene[] = FLOOR BOX("crate", "0, 1, 0", "");
    const ph_system before = {TRACING("before")};
    const ph_system after = {TRACING("after"), .runs_after = {"radio"}};
    const ph_system dependent = {TRACING("needy"), .needs = {"radio"}};
    ph_system radio = {TRACING("radio"), .provides = {"radio"}, .detach = trace_teardown};
    uint64_t hashes[2];
    for (int modifies_world = 0; modifies_world < 2; modifies_world++) {
        radio.attach = modifies_world ? modify_world_and_fail : fail_to_attach;
        play_with(scene, SYSTEMS(&before, &radio, &after, &dependent), NULL);
        step_session(1);
        assert_trace("end radio; before; after");
        assert_null(ph_world_service(world, "radio"));
        assert_false(has_named_object("mast"));
        assert_int_equal(find_report("radio")->state, PH_SYSTEM_REFUSED);
        assert_int_equal(find_report("needy")->state, PH_SYSTEM_MISSING);
        assert_string_equal(
            log_lines,
            "playing without radio: it failed to attach: there is no radio\n"
            "playing without needy: it needs the service \"radio\", which nothing provides\n");
        step_session(20);
        hashes[modifies_world] = ph_session_hash(session);
        destroy_session();
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_name_or_a_service_that_is_taken_is_rejected) {
    const ph_system sea = {PROVIDING("sea")};
    const ph_system duplicate = {.name = "rival", .self = (char[]){"sea"}, .attach = provide_self};
    play_with("", SYSTEMS(&sea, &sea, &duplicate), NULL);
    assert_contains(find_report("sea")->problem, "another system has its name");
    assert_contains(find_report("rival")->problem, "sea already provides \"sea\"");
    destroy_session();
}

// A count of ticks, kept outside the world.

static ph_status make_count(ph_world *w, void **self, ph_error *err) {
    (void)err;
    *self = calloc(1, sizeof(uint64_t));
    return ph_system_provide(w, "count", *self);
}

static void count_one(ph_world *w, void *self) {
    (void)w;
    *(uint64_t *)self += 1;
}

static void count_ten(ph_world *w, void *self) {
    (void)w;
    *(uint64_t *)self += 10;
}

static void save_count(ph_world *w, void *self, ph_buffer *out) {
    (void)w;
    ph_buffer_append(out, self, sizeof(uint64_t));
}

static ph_status restore_count(ph_world *w, void *self, ph_bytes saved, ph_error *err) {
    (void)w, (void)err;
    memcpy(self, saved.data, sizeof(uint64_t));
    return PH_OK;
}

static uint64_t hash_count(ph_world *w, void *self) {
    (void)w;
    return *(uint64_t *)self;
}

static const ph_system counter = {.name = "counter",
                                  .attach = make_count,
                                  .detach = free,
                                  .phases[PH_PHASE_INPUT] = count_one,
                                  .save = save_count,
                                  .restore = restore_count,
                                  .hash = hash_count};

static uint64_t get_count(ph_session *s) {
    return *(const uint64_t *)ph_world_service(ph_session_world(s), "count");
}

TEST(state_outside_the_world_is_hashed_rewound_and_cloned) {
    ph_system faster = counter;
    faster.phases[PH_PHASE_INPUT] = count_ten;
    play_with("", SYSTEMS(&faster), NULL);
    step_session(50);
    const uint64_t other_hash = ph_session_hash(session);
    destroy_session();

    play_with("", SYSTEMS(&counter), NULL);
    step_session(50);
    assert_int_not_equal(ph_session_hash(session), other_hash);
    REQUIRE_OK(ph_session_seek(session, 17, &test_error));
    assert_int_equal(get_count(session), 17);
    ph_session *clone = ph_session_clone(session, &test_error);
    REQUIRE_OK(ph_session_seek(clone, 40, &test_error));
    assert_int_equal(get_count(clone), 40);
    REQUIRE(ph_world_is_clone(ph_session_world(clone)) && !ph_world_is_clone(world));
    assert_int_equal(get_count(session), 17);
    ph_session_destroy(clone);
    REQUIRE_OK(ph_session_verify(session, 50, &test_error));
    destroy_session();
}

static ph_status skip_restore(ph_world *w, void *self, ph_bytes saved, ph_error *err) {
    (void)w, (void)self, (void)saved, (void)err;
    return PH_OK;
}

TEST(verify_names_a_system_that_does_not_restore) {
    ph_system non_restoring = counter;
    non_restoring.restore = skip_restore;
    play_with("", SYSTEMS(&non_restoring), NULL);
    assert_error(ph_session_verify(session, 5, &test_error), PH_DIVERGED, "the system counter");
    destroy_session();
}

static ph_status try_to_spawn(ph_world *w, void **self, ph_error *err) {
    (void)self, (void)err;
    ph_spawn(w, &(ph_spawn_desc){0});
    return ph_world_error(w)->code;
}

TEST(a_games_systems_are_resolved_after_every_contribution) {
    const ph_system sea = {PROVIDING("sea")};
    const ph_system boats = {TRACING("boats"), .needs = {"sea", "wind"}};
    const ph_system wind = {PROVIDING("wind"), .runs_after = {"sea"}};
    const ph_system trains = {TRACING("trains"), .needs = {"rails"}};
    const ph_system early_spawner = {.name = "hasty", .attach = try_to_spawn};
    play_with("", SYSTEMS(&sea), GAME(.systems = {&boats, &wind, &trains, &early_spawner}));
    step_session(1);
    assert_trace("sea; wind; boats");
    assert_true(find_report("boats")->of_game && !find_report("sea")->of_game);
    assert_string_equal(find_report("wind")->problem, "");
    assert_int_equal(find_report("trains")->state, PH_SYSTEM_MISSING);
    assert_contains(find_report("hasty")->problem, "change the world in start");
    destroy_session();
}

static ph_status reject_restore(ph_world *w, void *self, ph_bytes saved, ph_error *err) {
    (void)w, (void)self, (void)saved;
    return ph_error_set(err, PH_TOO_NEW, "another format");
}

TEST(a_games_system_hot_reloads_with_its_state_and_the_past_keeps_its_code) {
    ph_system faster = counter;
    faster.phases[PH_PHASE_INPUT] = count_ten;
    ph_system rejecting = faster;
    rejecting.restore = reject_restore;
    const ph_system added = {TRACING("added")};
    play_with("", SYSTEMS(NULL), GAME(.systems = {&counter}));
    step_session(5);
    assert_error(ph_session_reload(session, (ph_code){GAME(.systems = {&rejecting}), .id = 1}, NULL,
                                   &test_error),
                 PH_NEEDS_RESTART, "counter can't take its saved state: another format");
    step_session(1);
    assert_int_equal(get_count(session), 6);
    const ph_game *newer = GAME(.systems = {&added, &faster});
    REQUIRE_OK(ph_session_reload(session, (ph_code){newer, .id = 2}, NULL, &test_error));
    step_session(2);
    assert_int_equal(get_count(session), 26);
    assert_trace("added; added");
    REQUIRE_OK(ph_session_seek(session, 3, &test_error));
    assert_int_equal(get_count(session), 3);
    REQUIRE_OK(ph_session_step(session, 5, &test_error));
    assert_int_equal(get_count(session), 26);
    destroy_session();
}

static uint64_t no_count;
static ph_relay count_relay = {.idle = &no_count};

static ph_status make_relayed_count(ph_world *w, void **self, ph_error *err) {
    make_count(w, self, err);
    return ph_relay_point(w, &count_relay, *self);
}

static ph_system make_relayed_counter(void) {
    ph_system system = counter;
    system.attach = make_relayed_count;
    return system;
}

TEST(a_relay_points_at_each_play_and_is_idle_between_them) {
    const ph_system system = make_relayed_counter();
    play_with("", SYSTEMS(&system), NULL);
    step_session(3);
    const uint64_t *first = ph_relay_get(&count_relay);
    assert_int_equal(*first, 3);
    ph_session_destroy(ph_session_clone(session, &test_error));
    ph_session *second = create_session("", SYSTEMS(&system));
    assert_ptr_equal(ph_relay_get(&count_relay), first);
    start_play(second, NULL);
    assert_int_equal(*(uint64_t *)ph_relay_get(&count_relay), 0);
    ph_session_destroy(second);
    assert_ptr_equal(ph_relay_get(&count_relay), first);
    destroy_session();
    assert_ptr_equal(ph_relay_get(&count_relay), &no_count);
}

typedef struct thread_run {
    ph_session *session;
    uint64_t seed, hash;
} thread_run;

static void spawn_random_boxes(ph_world *w) {
    const ph_body body = PH_DEFAULT(ph_body);
    if (ph_world_tick(w) % 8 != 1) return;
    const ph_vec3 at = {ph_random_float(w, -2, 2), 3, ph_random_float(w, -2, 2)};
    ph_spawn(w, &(ph_spawn_desc){.mesh = "box", .at = at, .body = &body});
}

static void *run_plays(void *data) {
    static const ph_game game = {.version = PH_GAME_VERSION, .tick = spawn_random_boxes};
    thread_run *r = data;
    for (int plays = 0; plays < 5; plays++) {
        ph_session_play(r->session, &(ph_play_desc){&game, r->seed, .paused = true}, NULL);
        ph_session_step(r->session, 90, NULL);
        ph_session_seek(r->session, 70, NULL);
        r->hash = r->hash * 31 + ph_session_hash(r->session) + get_count(r->session);
        ph_session_stop(r->session, NULL);
    }
    return NULL;
}

TEST(two_sessions_in_two_threads_do_not_disturb_each_other) {
    const ph_system system = make_relayed_counter();
    ph_scene *scene = load_scene(FLOOR);
    const ph_session_desc desc = {scene, SYSTEMS(&system), 1, .threads = 1};
    thread_run serial[2], parallel[2];
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++) {
        serial[i] = parallel[i] = (thread_run){ph_session_create(&desc, &test_error), .seed = i};
        run_plays(&serial[i]);
    }
    for (size_t i = 0; i < 2; i++) pthread_create(&threads[i], NULL, run_plays, &parallel[i]);
    for (size_t i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    assert_int_not_equal(serial[0].hash, serial[1].hash);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(parallel[i].hash, serial[i].hash);
        ph_session_destroy(serial[i].session);
    }
    ph_scene_release(scene);
}
