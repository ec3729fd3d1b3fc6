// Live edits to prefabs, and edits that hold when the game enters their level again.
#include "session/fake_backup.h"

#include <playhead/embed.h>
#include <playhead/prefab.h>

// clang-format off
PH_STRUCT(enemy,
    PH_FIELD(int, health, .initial = {7}),
    PH_FIELD(float, speed),
    PH_FIELD(ph_object, weapon));

// The game changes level, or spawns an enemy, in the tick after one of these is set.
PH_STRUCT(orders,
    PH_FIELD(ph_text, level),
    PH_FIELD(ph_text, spawn));
// clang-format on

#define BODY_TARGET "object:enemy.prefab.toml:body"
#define SPEED "components.enemy.speed"
#define ENEMY(name, more) PLAIN(name, "prefab = 'enemy.prefab.toml'\n" more)
#define ENEMY_BODY(fields) PLAIN("body", "mesh = 'box'\ncomponents.enemy = {" fields "}")
#define LAMP(intensity)                                                                            \
    "[[light]]\nname = 'lamp'\nposition = [0, 1, 0]\nintensity = " #intensity "\n"
#define ENEMY_PREFAB ENEMY_BODY("health = 3, speed = 2") PLAIN("sword", "") LAMP(1)

static void follow_orders(ph_world *w) {
    orders *state = PH_STATE(w, orders);
    if (state->level.id) ph_level_change(w, ph_text_read(w, state->level));
    if (state->spawn.id) {
        ph_spawn(w, &(ph_spawn_desc){.name = ph_text_read(w, state->spawn),
                                     .prefab = "enemy.prefab.toml"});
    }
    *state = (orders){0};
}

static const ph_game enemy_game = {.version = PH_GAME_VERSION,
                                   .state = &ph_type_orders,
                                   .components = {{.type = &ph_type_enemy}},
                                   .tick = follow_orders};

static const char main_scene[] = ENEMY("plain", "") ENEMY("fixed", "set = {'body." SPEED "' = 2}")
    PLAIN("squad", "prefab = 'squad.prefab.toml'") "[[tiles]]\nname = 'map'\nrows = ['ee']\n"
                                                   "palette = {e = 'enemy.prefab.toml'}\nset = "
                                                   "{'[1,0]/body." SPEED "' = 4}\n";

static rewind_fixture *fixture;

static void open_play(ph_play_desc play) {
    ph_scene *scene = load_scene(main_scene);
    play.game = &enemy_game;
    fixture = fixture_open((ph_session_desc){.scene = scene}, play);
    ph_scene_release(scene);
}

static void start_play(const ph_backup *backup) {
    fixture_close_all();
    test_write("enemy.prefab.toml", ENEMY_PREFAB);
    test_write("squad.prefab.toml", ENEMY("rover", "") ENEMY("chief", "set.body." SPEED " = 9"));
    test_write("cave.scene.toml", ENEMY("guard", "") PLAIN("rock", "") PLAIN("door", ""));
    open_play((ph_play_desc){.backup = backup});
}

static void give_order(const char *key, const char *value) {
    fixture_set_key(fixture, "state", key, ph_value_text(value));
    fixture_step(fixture, 2);
}

static const char *format_body(const char *instance) {
    return ph_arena_format(test_arena(), "object:%s/body", instance);
}

static void set_speed(const char *target, double speed) {
    fixture_set_key(fixture, target, SPEED, ph_value_number(speed));
}

#define assert_speed(instance, expected)                                                           \
    assert_near(fixture_get_number(fixture, format_body(instance), SPEED), expected, 0)

static bool has_object(const char *name) {
    return !ph_object_is_none(ph_object_try_find(ph_session_world(fixture->session), name));
}

TEST(a_prefab_edit_reaches_the_instances_that_do_not_override_it) {
    start_play(NULL);
    give_order("spawn", "early");
    give_order("spawn", "tuned");
    set_speed(format_body("tuned"), 5);
    // A drag passes through the values of the overrides.
    for (int speed = 3; speed <= 10; speed++) set_speed(BODY_TARGET, speed);
    give_order("spawn", "late");
    static const char *const reached[] = {"plain", "early", "late", "squad/rover", "map[0,0]"};
    for (size_t i = 0; i < PH_COUNT(reached); i++) assert_speed(reached[i], 10);
    assert_speed("fixed", 2);
    assert_speed("tuned", 5);
    assert_speed("squad/chief", 9);
    assert_speed("map[1,0]", 4);
    assert_near(fixture_get_number(fixture, BODY_TARGET, SPEED), 10, 0);

    set_speed("object:squad.prefab.toml:rover/body", 1);
    set_speed(BODY_TARGET, 11);
    assert_speed("squad/rover", 1);
    fixture_set_key(fixture, format_body("tuned"), PH_INHERIT_KEY, ph_value_text(SPEED));
    assert_speed("tuned", 11);
    give_order("level", "cave.scene.toml");
    assert_speed("guard", 11);
    assert_string_equal(fixture->log, "");
}

TEST(a_live_override_belongs_to_one_instance_whatever_its_name) {
    start_play(NULL);
    give_order("spawn", "first");
    give_order("spawn", "second");
    set_speed(format_body("first"), 5);
    set_speed(format_body("second"), 5);
    fixture_set_key(fixture, "object:first", "name", ph_value_text("renamed"));
    fixture_set_key(fixture, "object:second", "", (ph_value){0});
    give_order("spawn", "second");
    set_speed(BODY_TARGET, 6);
    assert_speed("renamed", 5);
    assert_speed("second", 6);
}

TEST(each_edit_of_a_batch_sees_the_overrides_as_the_earlier_ones_left_them) {
    start_play(NULL);
    set_speed(BODY_TARGET, 3);
    const ph_edit log_undo = ph_world_get_edit_log_undo(ph_session_world(fixture->session));
    const ph_edit edits[] = {
        {"object:plain/body", SPEED, PH_VALUE(5)},
        {"object:map[0,0]/body", SPEED, PH_VALUE(5)},
        {"object:map[0,0]/body", PH_INHERIT_KEY, PH_VALUE(SPEED)},
        {"object:squad/rover/body", SPEED, PH_VALUE(6)},
        {"object:squad", "name", PH_VALUE("team")},
        {"object:plain", "name", PH_VALUE("squad")},
        {BODY_TARGET, SPEED, PH_VALUE(8)},
    };
    REQUIRE_OK(ph_session_edit(fixture->session, edits, PH_COUNT(edits), &test_error));
    assert_speed("squad", 5);
    assert_speed("team/rover", 6);
    assert_speed("map[0,0]", 8);

    const ph_edit undo[] = {
        {BODY_TARGET, SPEED, PH_VALUE(9)}, log_undo, {BODY_TARGET, SPEED, PH_VALUE(10)}};
    REQUIRE_OK(ph_session_edit(fixture->session, undo, PH_COUNT(undo), &test_error));
    assert_speed("squad", 10);
    assert_speed("team/rover", 10);
}

TEST(a_reference_in_a_prefab_edit_is_resolved_in_each_instance) {
    start_play(NULL);
    fixture_set_key(fixture, BODY_TARGET, "components.enemy.weapon", ph_value_text("sword"));
    give_order("spawn", "late");
    ph_world *w = ph_session_world(fixture->session);
    const enemy *late = PH_READ(w, ph_object_find(w, "late/body"), enemy);
    const enemy *plain = PH_READ(w, ph_object_find(w, "plain/body"), enemy);
    assert_string_equal(ph_object_name(w, late->weapon), "late/sword");
    assert_string_equal(ph_object_name(w, plain->weapon), "plain/sword");
}

TEST(an_invalid_prefab_edit_changes_nothing) {
    start_play(NULL);
    const uint64_t hash = fixture_get_hash(fixture);
    const ph_edit edits[] = {{BODY_TARGET, SPEED, ph_value_text("fast")},
                             {BODY_TARGET, "name", ph_value_text("torso")},
                             {"object:enemy.prefab.toml:tail", "hidden", ph_value_bool(true)},
                             {"object:./enemy.prefab.toml:body", "hidden", ph_value_bool(true)},
                             {"object:boss.prefab.toml:body", "hidden", ph_value_bool(true)}};
    for (size_t i = 0; i < PH_COUNT(edits); i++)
        assert_int_not_equal(ph_session_edit(fixture->session, &edits[i], 1, &test_error), PH_OK);
    assert_int_equal(fixture_get_hash(fixture), hash);
    give_order("spawn", "late");
    assert_speed("late", 2);
}

TEST(a_changed_prefab_file_applies_as_edits) {
    start_play(NULL);
    give_order("spawn", "early");
    const ph_scene *before = ph_session_level(fixture->session);
    test_write("enemy.prefab.toml", ENEMY_BODY("speed = 6") PLAIN("hat", CHILD_OF("body")) LAMP(4));
    ph_scene *after = load_scene(main_scene);
    uint32_t count;
    const ph_edit *edits = ph_scene_diff_prefabs(before, after, before, test_arena(), &count);
    ph_scene_release(after);
    assert_int_equal(count, 5);
    REQUIRE_OK(ph_session_edit(fixture->session, edits, count, &test_error));
    give_order("spawn", "late");
    static const char *const instances[] = {"early", "late", "squad/rover"};
    for (size_t i = 0; i < PH_COUNT(instances); i++) {
        const char *name = instances[i];
        const char *lamp = ph_arena_format(test_arena(), "light:%s/lamp", name);
        assert_speed(name, 6);
        assert_near(fixture_get_number(fixture, format_body(name), "components.enemy.health"), 7,
                    0);
        assert_near(fixture_get_number(fixture, lamp, "intensity"), 4, 0);
        assert_true(has_object(ph_arena_format(test_arena(), "%s/hat", name)));
        assert_false(has_object(ph_arena_format(test_arena(), "%s/sword", name)));
    }
    assert_speed("fixed", 2);
}

// Ends at tick 8, in the cave.
static void edit_cave_and_return(void) {
    give_order("level", "cave.scene.toml");
    set_speed(format_body("guard"), 5);
    fixture_set_key(fixture, "object:rock", "at", make_vector(1, 2, 3));
    fixture_set_key(fixture, "object:door", "", (ph_value){0});
    REQUIRE_OK(ph_session_spawn(fixture->session, make_crate_table("crate", 4), &test_error));
    give_order("level", "main.scene.toml");
    set_speed(BODY_TARGET, 6);
    give_order("level", "cave.scene.toml");
    give_order("spawn", "late");
}

static void assert_cave_is_edited(void) {
    assert_speed("guard", 5);
    assert_speed("late", 6);
    assert_near(fixture_get_number(fixture, "object:rock", "at.1"), 2, 0);
    assert_true(has_object("crate"));
    assert_false(has_object("door"));
}

TEST(edits_hold_when_the_game_enters_their_level_again) {
    start_play(NULL);
    edit_cave_and_return();
    assert_cave_is_edited();
    const uint64_t hash = fixture_get_hash(fixture);
    fixture_seek(fixture, 3);
    fixture_step(fixture, 5);
    assert_int_equal(fixture_get_hash(fixture), hash);

    rewind_fixture *original = fixture;
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    open_play((ph_play_desc){.replay = journal});
    ph_journal_destroy(journal);
    REQUIRE_OK(ph_session_verify(fixture->session, 8, &test_error));
    assert_int_equal(fixture_get_hash(fixture), hash);

    // A branch from before the edits has none of them.
    fixture = original;
    fixture_seek(fixture, 0);
    give_order("level", "cave.scene.toml");
    assert_speed("guard", 2);
    assert_true(has_object("door"));
}

TEST(prefab_and_level_edits_survive_a_crash) {
    start_play(fake_backup_open(600));
    edit_cave_and_return();
    fixture_step(fixture, 600);
    open_play(fake_backup_get_recovery());
    give_order("level", "cave.scene.toml");
    give_order("spawn", "late");
    assert_cave_is_edited();
}

TEST(an_undone_edit_leaves_the_level_as_authored) {
    start_play(NULL);
    give_order("level", "cave.scene.toml");
    const ph_edit undo[] = {{"object:rock", "at", make_vector(0, -8, 0)},
                            ph_world_get_edit_log_undo(ph_session_world(fixture->session))};
    fixture_set_key(fixture, "object:rock", "at", make_vector(1, 2, 3));
    REQUIRE_OK(ph_session_edit(fixture->session, undo, PH_COUNT(undo), &test_error));
    give_order("level", "cave.scene.toml");
    assert_near(fixture_get_number(fixture, "object:rock", "at.1"), 0, 0);
}

TEST(a_loop_across_levels_moves_only_the_edits_that_all_levels_share) {
    start_play(NULL);
    give_order("level", "cave.scene.toml");
    fixture_set_key(fixture, "camera", "fov", ph_value_number(77));
    set_speed(BODY_TARGET, 6);
    fixture_step(fixture, 2);
    REQUIRE_OK(ph_session_loop(fixture->session, 0, 4, &test_error));
    assert_speed("plain", 6);
    assert_true(fixture_get_number(fixture, "camera", "fov") < 77);
    fixture_seek(fixture, 3);
    assert_near(fixture_get_number(fixture, "camera", "fov"), 77, 0);
}

TEST(a_changed_mesh_table_is_in_the_diff) {
    test_write("low.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    test_write("tall.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    ph_scene *before = load_scene("[mesh.sail]\nfile = 'low.obj'\n");
    ph_scene *after = load_scene("[mesh.sail]\nfile = 'tall.obj'\n");
    uint32_t count;
    const ph_edit *edits = ph_scene_diff(before, after, test_arena(), &count);
    ph_scene_release(before);
    ph_scene_release(after);
    assert_int_equal(count, 1);
    assert_string_equal(edits[0].target, "mesh:sail");
}
