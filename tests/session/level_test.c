#include "session/fake_backup.h"

// clang-format off
PH_STRUCT(record,
    PH_FIELD(int, best),
    PH_FIELD(ph_text, champion),
    PH_ARRAY(float, times, 2),
    PH_LIST(int, stars));

PH_STRUCT(later_record,
    PH_FIELD(double, high_score, .former_key = "best"),
    PH_ARRAY(float, times, 3, .initial = {9}),
    PH_FIELD(int, deaths, .initial = {4}));

PH_STRUCT(quest,
    PH_FIELD(record, progress),
    PH_FIELD(ph_object, door),
    PH_FIELD(ph_material_id, paint),
    PH_FIELD(int, starts),
    PH_FIELD(int, doors_closed),
    PH_FIELD(int, presses));

PH_STRUCT(door, PH_FIELD(ph_text, to));
// clang-format on

#define DOOR(to) PLAIN("door", "[object.components.door]\nto = \"" to "\"")

static void start_quest(ph_world *w) {
    quest *q = PH_STATE(w, quest);
    if (q->starts++ > 0) return;
    q->door = PH_FIRST(w, door);
    q->paint = ph_material_find(w, "red");
    q->progress.champion = ph_text_make(w, "Zoë");
    if (ph_save_exists(w, "auto")) PH_LOAD(w, "auto", record, &q->progress);
}

// A door opens every twenty ticks.
static void tick_quest(ph_world *w) {
    quest *q = PH_STATE(w, quest);
    q->presses += ph_input(w, "go").pressed;
    if (ph_world_tick(w) % 20 != 0) return;
    q->progress.best++;
    PH_PUSH(w, &q->progress.stars, int, ph_random_int(w, 1, 1000));
    PH_SAVE(w, "auto", record, &q->progress);
    ph_level_change(w, ph_text_read(w, PH_READ(w, PH_FIRST(w, door), door)->to));
}

static void close_door(ph_world *w, ph_object self) {
    (void)self;
    PH_STATE(w, quest)->doors_closed++;
}

static const ph_game quest_game = {
    .version = PH_GAME_VERSION,
    .state = &ph_type_quest,
    .actions = {{.name = "go"}},
    .components = {{.type = &ph_type_door, .destroy = close_door}},
    .start = start_quest,
    .tick = tick_quest,
};

// One in-memory save slot, in place of the save directory.
static struct {
    ph_value value;
    int reads, writes;
} disk;

static ph_status read_save(void *context, const char *slot, ph_arena *arena, ph_value *table,
                           ph_error *err) {
    (void)context, (void)slot, (void)arena;
    disk.reads++;
    *table = disk.value;
    if (table->kind == PH_VALUE_TEXT) return ph_error_set(err, PH_MALFORMED, "%s", table->text);
    return table->kind == PH_VALUE_NONE ? PH_MISSING : PH_OK;
}

static ph_status write_save(void *context, const char *slot, const ph_value *table, ph_error *err) {
    (void)context, (void)slot, (void)err;
    disk.writes++;
    disk.value = ph_value_copy(test_arena(), table);
    return PH_OK;
}

static rewind_fixture *open_quest(ph_play_desc play) {
    ph_scene *scene = load_scene(DOOR("levels/./cave.scene.toml")
                                     FLOOR BOX("crate", "0, 3, 0", "") "[materials.red]\n");
    play.game = &quest_game;
    rewind_fixture *fixture = fixture_open(
        (ph_session_desc){scene, .hooks = {.read_save = read_save, .write_save = write_save}},
        play);
    ph_scene_release(scene);
    return fixture;
}

static rewind_fixture *start_quest_with(ph_value saved, const ph_backup *backup) {
    fixture_close_all();
    disk.reads = disk.writes = 0;
    disk.value = saved;
    test_write("levels/cave.scene.toml",
               BALL("boulder", "0, 9, 0", "")
                   DOOR("main.scene.toml") "[materials.blue]\n[materials.red]\n");
    return open_quest((ph_play_desc){.backup = backup});
}

TEST(a_level_change_carries_the_state_the_tunables_and_held_input) {
    rewind_fixture *fixture = start_quest_with((ph_value){0}, NULL);
    fixture_set_key(fixture, "tunable:height", "value", ph_value_number(3));
    fixture_set_input(fixture, "go", 1);
    fixture_step(fixture, 19);
    ph_session_frame(fixture->session);
    fixture_step(fixture, 2);
    ph_world *w = ph_session_world(fixture->session);
    const quest *q = PH_READ_STATE(w, quest);
    assert_string_equal(ph_level_path(w), "levels/cave.scene.toml");
    assert_string_equal(ph_scene_project(ph_session_level(fixture->session))->scene_file,
                        ph_level_path(w));
    assert_true(ph_session_frame(fixture->session)->cut);
    assert_int_equal(ph_world_tick(w), 21);
    assert_int_equal(q->starts, 2);
    assert_int_equal(q->doors_closed, 1);
    assert_int_equal(q->presses, 1);
    assert_true(ph_object_is_none(q->door));
    assert_int_equal(q->paint.id, ph_material_find(w, "red").id);
    assert_string_equal(ph_text_read(w, q->progress.champion), "Zoë");
    assert_int_equal(PH_LENGTH(w, &q->progress.stars, int), 1);
    assert_near(ph_tunable_float(w, "height"), 3, 0);
    assert_true(ph_body_velocity(w, ph_object_find(w, "boulder")).y < 0);
    assert_string_equal(fixture->log, "");
}

// clang-format off
PH_STRUCT(waypoint, PH_FIELD(ph_vec3, at), PH_FIELD(int, cost, .initial = {3}));
PH_STRUCT(signpost, PH_FIELD(ph_text, label), PH_FIELD(ph_object, owner));
PH_STRUCT(atlas, PH_LIST(waypoint, route), PH_LIST(signpost, signs));
// clang-format on

enum { ROUTE_LENGTH = 1001 };

static void fill_atlas_and_leave(ph_world *w) {
    atlas *state = PH_STATE(w, atlas);
    for (int i = 0; i < ROUTE_LENGTH; i++)
        PH_PUSH(w, &state->route, waypoint, {{(float)i, 1, 2}, -i});
    PH_PUSH(w, &state->signs, signpost, {ph_text_make(w, "north"), ph_object_find(w, "post")});
    ph_level_change(w, "next.scene.toml");
}

TEST(a_level_change_copies_lists_of_numbers_and_remaps_those_with_names) {
    static const ph_game game = {
        .version = PH_GAME_VERSION, .state = &ph_type_atlas, .tick = fill_atlas_and_leave};
    fixture_close_all();
    test_write("next.scene.toml", PLAIN("first", "") PLAIN("second", "tags = ['a', 'b']"));
    ph_scene *scene = load_scene(PLAIN("post", ""));
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.scene = scene}, (ph_play_desc){.game = &game});
    ph_scene_release(scene);
    fixture_step(fixture, 1);
    ph_world *w = ph_session_world(fixture->session);
    const atlas *state = PH_READ_STATE(w, atlas);
    assert_string_equal(ph_level_path(w), "next.scene.toml");
    assert_int_equal(PH_LENGTH(w, &state->route, waypoint), ROUTE_LENGTH);
    const waypoint *route = PH_ITEMS(w, &state->route, waypoint);
    for (int i = 0; i < ROUTE_LENGTH; i++)
        assert_true(route[i].at.x == (float)i && route[i].cost == -i);
    const signpost *sign = PH_ITEMS(w, &state->signs, signpost);
    assert_string_equal(ph_text_read(w, sign->label), "north");
    assert_true(ph_object_is_none(sign->owner));
}

TEST(levels_and_saves_rewind_and_replay_without_the_files) {
    rewind_fixture *fixture = start_quest_with(TABLE_OF(KEY("best", ph_value_integer(10))), NULL);
    uint64_t hashes[71];
    for (size_t tick = 0; tick < PH_COUNT(hashes); tick++) {
        fixture_step(fixture, tick > 0);
        hashes[tick] = fixture_get_hash(fixture);
    }
    assert_near(fixture_get_number(fixture, "state", "progress.best"), 13, 0);
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    rewind_fixture *replay = open_quest((ph_play_desc){.replay = journal});
    ph_journal_destroy(journal);
    REQUIRE_OK(ph_session_verify(replay->session, 70, &test_error));
    assert_int_equal(fixture_get_hash(replay), hashes[70]);

    test_write("levels/cave.scene.toml", "broken");
    uint64_t seed = 1;
    for (int i = 0; i < 30; i++) {
        const uint32_t tick = test_random(&seed, PH_COUNT(hashes));
        fixture_seek(fixture, tick);
        assert_int_equal(fixture_get_hash(fixture), hashes[tick]);
    }
    assert_int_equal(disk.reads, 1);
    assert_int_equal(disk.writes, 3);
}

TEST(a_recovery_has_the_level_as_it_was_loaded) {
    rewind_fixture *fixture = start_quest_with((ph_value){0}, fake_backup_open(UINT64_MAX));
    fixture_step(fixture, 75);
    test_write("levels/cave.scene.toml", "broken");
    rewind_fixture *recovered = open_quest(fake_backup_get_recovery());
    assert_int_equal(fixture_get_hash(recovered), fixture_get_hash(fixture));
    fixture_seek(fixture, 25);
    fixture_seek(recovered, 25);
    assert_int_equal(fixture_get_hash(recovered), fixture_get_hash(fixture));
}

TEST(a_level_that_cannot_play_is_rejected_and_this_one_goes_on) {
    test_write("bad.scene.toml", "[[object]]\nname = \"a\"\nat = 3\n");
    test_write("locked.scene.toml", PLAIN("a", "[object.components.door]\nkey = 1"));
    play_game(PLAIN("here", ""), GAME(.components = {{.type = &ph_type_door}}));
    IN_TICK {
        assert_rejected(ph_level_change(world, "bad.scene.toml"), PH_WRONG_TYPE,
                        "bad.scene.toml:3:");
        assert_rejected(ph_level_change(world, "locked.scene.toml"), PH_UNKNOWN_KEY, "key");
        assert_rejected(ph_level_change(world, "gone.scene.toml"), PH_UNREADABLE,
                        "gone.scene.toml");
        assert_true(ph_level_change(world, "../main.scene.toml") != PH_OK);
    }
    assert_true(has_named_object("here"));
}

TEST(a_save_loads_into_a_later_type_by_field_name) {
    play_game("", GAME(.state = &ph_type_quest));
    IN_TICK {
        later_record later = PH_DEFAULT(later_record);
        assert_rejected(PH_LOAD(world, "one", later_record, &later), PH_MISSING, "\"one\"");
        assert_ok(PH_SAVE(world, "one", record, (&(record){.best = 7, .times = {0.1f, 2}})));
        assert_ok(PH_LOAD(world, "one", later_record, &later));
        assert_near(later.high_score, 7, 0);
        assert_true(later.times[0] == 0.1f && later.times[2] == 9);
        assert_int_equal(later.deaths, 4);

        assert_rejected(PH_SAVE(world, "one", record, &(record){.times = {NAN}}), PH_OUT_OF_RANGE,
                        "NaN");
        assert_rejected(ph_save_erase(world, "../one"), PH_MALFORMED, "slash");
        assert_true(ph_save_exists(world, "one"));
        assert_ok(ph_save_erase(world, "one"));
        assert_false(ph_save_exists(world, "one"));
    }
}

TEST(a_corrupt_save_is_named_and_changes_nothing) {
    rewind_fixture *fixture = start_quest_with(ph_value_text("line 3 is cut short"), NULL);
    assert_contains(fixture->log, "\"auto\": line 3 is cut short");
    fixture = start_quest_with(
        TABLE_OF(KEY("best", ph_value_integer(5)), KEY("times", ph_value_bool(true))), NULL);
    assert_contains(fixture->log, "record.times");
    assert_near(fixture_get_number(fixture, "state", "progress.best"), 0, 0);
}

static void tick_and_reseed(ph_world *w) {
    if (ph_world_tick(w) == 10) ph_random_set_seed(w, 42);
    if (ph_world_tick(w) == 20) ph_level_change(w, ph_level_path(w));
    PH_STATE(w, quest)->presses = (int)(ph_random(w) >> 1);
}

TEST(a_new_seed_restarts_the_random_numbers_survives_a_level_and_rewinds) {
    static const ph_game game = {
        .version = PH_GAME_VERSION, .state = &ph_type_quest, .tick = tick_and_reseed};
    ph_scene *scene = load_scene("");
    rewind_fixture *reference =
        fixture_open((ph_session_desc){.scene = scene}, (ph_play_desc){.game = &game, .seed = 42});
    fixture_step(reference, 1);
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.scene = scene}, (ph_play_desc){.game = &game, .seed = 7});
    ph_scene_release(scene);
    fixture_step(fixture, 10);
    assert_near(fixture_get_number(fixture, "state", "presses"),
                fixture_get_number(reference, "state", "presses"), 0);
    fixture_step(fixture, 15);
    const uint64_t expected_hash = fixture_get_hash(fixture);
    assert_int_equal(ph_random_get_seed(ph_session_world(fixture->session)), 42);
    fixture_seek(fixture, 9);
    assert_int_equal(ph_random_get_seed(ph_session_world(fixture->session)), 7);
    assert_int_equal(ph_random_set_seed(ph_session_world(fixture->session), 1), PH_WRONG_STATE);
    fixture_seek(fixture, 25);
    REQUIRE(fixture_get_hash(fixture) == expected_hash && !fixture_get_status(fixture).divergence);
}
