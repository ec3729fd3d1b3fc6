// An engine's own storage: bound as a described state, or saved and restored by its system.
#include "session/fake_backup.h"

#include "base/strings.h"

#include <playhead/embed.h>
#include <playhead/storage.h>

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Each tick adds `speed` to `position`.
// clang-format off
PH_STRUCT(entities,
    PH_FIELD(int, position),
    PH_FIELD(int, speed, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_object, leader));
// clang-format on

enum { AUTHORED_POSITION = 1000 };

static entities live;

static void move_entities(ph_world *w, void *self) {
    entities *storage = self;
    storage->position += storage->speed;
    if (ph_world_tick(w) == 1) storage->leader = ph_object_find(w, "a");
}

static const ph_system bound_system = {.name = "entities",
                                       .state = &ph_type_entities,
                                       .self = &live,
                                       .attach = ph_system_bind_state,
                                       .phases[PH_PHASE_FIXED_UPDATE] = move_entities};

static void save_entities(ph_world *w, void *self, ph_buffer *out) {
    (void)w;
    ph_buffer_append(out, self, sizeof(entities));
}

static uint64_t restored_tick;

static ph_status restore_entities(ph_world *w, void *self, ph_bytes saved, ph_error *err) {
    (void)err;
    restored_tick = ph_world_tick(w);
    memcpy(self, saved.data, saved.size);
    return PH_OK;
}

static uint64_t hash_entities(ph_world *w, void *self) {
    (void)w;
    const entities *storage = self;
    return (uint64_t)storage->position << 32 | (uint32_t)storage->speed;
}

static ph_status get_entities(void *self, const char *key, ph_arena *arena, ph_value *value,
                              ph_error *err) {
    (void)err;
    const entities *storage = self;
    const ph_value table =
        PH_TABLE(PH_KEY("position", storage->position), PH_KEY("speed", storage->speed));
    const ph_value *found = key[0] ? ph_value_at(&table, key) : &table;
    if (found) *value = ph_value_copy(arena, found);
    return found ? PH_OK : PH_UNKNOWN_KEY;
}

static ph_status set_entities(void *self, const char *key, ph_value value, ph_error *err) {
    entities *storage = self;
    ph_status status = PH_OK;
    if (text_equal(key, "speed")) {
        storage->speed = (int)value.integer;
        if (storage->speed < 0) return ph_error_set(err, PH_OUT_OF_RANGE, "expected 0 or more");
    } else if (text_equal(key, "position")) {
        storage->position = (int)value.integer;
    } else if (key[0]) {
        return PH_UNKNOWN_KEY;
    }
    for (uint32_t i = 0; status == PH_OK && i < value.count; i++)
        status = set_entities(self, value.members[i].key, value.members[i].value, err);
    return status;
}

static void *create_entities(void) { return calloc(1, sizeof(entities)); }

static ph_status attach_entities(ph_world *w, void **self, ph_error *err) {
    static const ph_storage storage = {create_entities, free, get_entities, set_entities};
    return ph_system_bind_storage(w, self, &storage, err);
}

static const ph_system saving_system = {.name = "entities",
                                        .self = &live,
                                        .attach = attach_entities,
                                        .phases[PH_PHASE_FIXED_UPDATE] = move_entities,
                                        .save = save_entities,
                                        .restore = restore_entities,
                                        .hash = hash_entities};

static const ph_system *const both_systems[] = {&bound_system, &saving_system};
static const ph_system *tested_system;

#define FOR_BOTH_SYSTEMS                                                                           \
    for (size_t i_ = 0; i_ < PH_COUNT(both_systems) && (tested_system = both_systems[i_]); i_++)

static void play_storage_with(const char *scene_text, ph_play_desc play) {
    ph_session_destroy(session);
    live = (entities){.position = AUTHORED_POSITION, .speed = 1};
    ph_scene *scene = load_scene(scene_text);
    session = ph_session_create(&(ph_session_desc){scene, &tested_system, 1, .threads = 1}, NULL);
    ph_scene_release(scene);
    play.paused = true;
    REQUIRE_OK(ph_session_play(session, &play, &test_error));
    world = ph_session_world(session);
}

static void play_storage(const char *scene_text, const ph_game *game) {
    play_storage_with(scene_text, (ph_play_desc){.game = game});
}

#define SCENE BOX("a", "0, 5, 0", "")
#define assert_moved(distance) assert_int_equal(live.position, AUTHORED_POSITION + (distance))

static void set_speed(int speed) {
    const ph_edit edit = {"system:entities", "speed", PH_VALUE(speed)};
    REQUIRE_OK(ph_session_edit(session, &edit, 1, &test_error));
}

static void assert_stop_restores_storage(void) {
    REQUIRE_OK(ph_session_stop(session, &test_error));
    assert_memory_equal(&live, (&(entities){.position = AUTHORED_POSITION, .speed = 1}),
                        sizeof live);
}

TEST(an_edit_of_the_storage_rewinds_branches_loops_and_verifies) {
    FOR_BOTH_SYSTEMS {
        play_storage(SCENE, NULL);
        step_session(10);
        set_speed(3);
        assert_int_equal(live.speed, 3);
        step_session(10);
        assert_moved(40);
        assert_int_equal(get_world_value("system:entities", "position").integer, live.position);
        REQUIRE_OK(ph_session_seek(session, 5, &test_error));
        assert_moved(5);
        REQUIRE_OK(ph_session_seek(session, 15, &test_error));
        assert_moved(25);
        set_speed(100);
        REQUIRE_OK(ph_session_verify(session, 20, &test_error));
        assert_moved(2025);
        REQUIRE_OK(ph_session_loop(session, 2, 6, &test_error));
        step_session(1);
        assert_moved(102);
        assert_stop_restores_storage();
    }
    assert_int_equal(restored_tick, 0);
}

TEST(a_journal_replays_the_edits_of_the_storage) {
    FOR_BOTH_SYSTEMS {
        play_storage(SCENE, NULL);
        step_session(4);
        set_speed(2);
        step_session(4);
        ph_journal *journal = ph_session_copy_journal(session);
        assert_stop_restores_storage();
        const ph_play_desc replay = {.paused = true, .replay = journal};
        REQUIRE_OK(ph_session_play(session, &replay, &test_error));
        ph_journal_destroy(journal);
        step_session(8);
        assert_moved(12);
    }
}

TEST(a_recovery_restores_the_storage_and_its_history) {
    FOR_BOTH_SYSTEMS {
        play_storage_with(SCENE, (ph_play_desc){.backup = fake_backup_open(300)});
        step_session(100);
        set_speed(3);
        step_session(200);
        play_storage_with(SCENE, fake_backup_get_recovery());
        assert_moved(100 + 3 * 199);
        REQUIRE_OK(ph_session_seek(session, 50, &test_error));
        assert_moved(50);
        assert_stop_restores_storage();
    }
}

TEST(a_rejected_batch_leaves_the_storage_unchanged) {
    FOR_BOTH_SYSTEMS {
        play_storage(SCENE, NULL);
        const ph_edit edits[] = {{"system:entities", "position", PH_VALUE(7)},
                                 {"system:entities", "speed", PH_VALUE(-1)}};
        assert_error(ph_session_edit(session, edits, 2, &test_error), PH_OUT_OF_RANGE, "0 or more");
        assert_string_equal(test_error.key, "speed");
        assert_true(live.position == AUTHORED_POSITION && live.speed == 1);
    }
}

TEST(the_storage_is_listed_dumped_and_resumed_from_a_moment) {
    FOR_BOTH_SYSTEMS {
        play_storage(SCENE "[moment.systems.entities]\nposition = 1050\nspeed = 2", NULL);
        step_session(1);
        assert_moved(52);
        const ph_value dump = ph_world_dump(world, test_arena());
        assert_int_equal(ph_value_at(&dump, "systems.entities.position")->integer, 1052);
        uint32_t count;
        const ph_system_report *reports = ph_world_systems(world, &count);
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(reports[i].is_target, text_equal(reports[i].name, "entities"));
        assert_stop_restores_storage();
    }
}

static void change_level(ph_world *w) {
    if (ph_world_tick(w) == 5) PH_CHECK(w, ph_level_change(w, "second.scene.toml") == PH_OK);
}

static int get_clone_position(ph_session *clone, uint64_t tick) {
    REQUIRE_OK(ph_session_seek(clone, tick, &test_error));
    return ((const entities *)ph_system_self(ph_session_world(clone), tested_system))->position;
}

TEST(a_clone_has_its_own_storage_and_both_continue_through_a_level_change) {
    static const ph_game game = {PH_GAME_VERSION, .tick = change_level};
    test_write("second.scene.toml", PLAIN("b", ""));
    FOR_BOTH_SYSTEMS {
        play_storage(SCENE, &game);
        step_session(4);
        assert_false(ph_object_is_none(live.leader));
        step_session(6);
        assert_moved(10);
        assert_int_equal(ph_object_is_none(live.leader), tested_system == &bound_system);

        ph_session *clone = ph_session_clone(session, &test_error);
        REQUIRE(clone != NULL);
        assert_int_equal(get_clone_position(clone, 2), AUTHORED_POSITION + 2);
        assert_int_equal(get_clone_position(clone, 8), AUTHORED_POSITION + 8);
        ph_session_destroy(clone);
        assert_moved(10);
        assert_stop_restores_storage();
    }
}

static ph_status reset_speed(ph_world *w, void **self, ph_error *err) {
    ((entities *)*self)->speed = 1;
    return ph_system_bind_storage(w, self, &(ph_storage){.get = get_entities, .set = set_entities},
                                  err);
}

static void clear_entities(void *self) { *(entities *)self = (entities){0}; }

TEST(a_clone_that_would_share_the_storage_is_rejected_except_after_a_fork) {
    static ph_system sharing;
    sharing = saving_system;
    sharing.attach = reset_speed;
    sharing.detach = clear_entities;
    tested_system = &sharing;
    play_storage(SCENE, NULL);
    set_speed(2);
    step_session(5);
    assert_null(ph_session_clone(session, &test_error));
    assert_contains(test_error.message, "live storage of the system entities");
    step_session(1);
    assert_moved(12);

    const pid_t child = fork();
    if (child == 0) _Exit(ph_session_clone(session, NULL) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void count_runs(ph_world *w, void *self) {
    (void)w;
    static int run_count;
    ((entities *)self)->position = ++run_count;
}

TEST(verify_names_the_field_of_a_bound_state) {
    static ph_system leaking;
    leaking = bound_system;
    leaking.phases[PH_PHASE_FIXED_UPDATE] = count_runs;
    tested_system = &leaking;
    play_storage(SCENE, NULL);
    assert_error(ph_session_verify(session, 1, &test_error), PH_DIVERGED, "position");
}

PH_STRUCT(listed_entities, PH_LIST(int, ids));

TEST(a_system_that_cannot_bind_is_rejected_with_the_cause) {
    static const struct {
        ph_system system;
        const char *cause;
    } cases[] = {
        {{"entities", .self = &live, .attach = ph_system_bind_state}, "PH_STRUCT"},
        {{"entities", .state = &ph_type_entities, .attach = ph_system_bind_state}, "NULL"},
        {{"entities", .state = &ph_type_listed_entities, .self = &live,
          .attach = ph_system_bind_state},
         "\"ids\""},
        {{"entities", .attach = attach_entities}, "needs `save`"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        tested_system = &cases[i].system;
        play_storage(SCENE, NULL);
        uint32_t count;
        const ph_system_report *reports = ph_world_systems(world, &count);
        assert_contains(reports[count - 1].problem, cases[i].cause);
    }
}
