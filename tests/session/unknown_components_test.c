#include "session/rewind_fixture.h"

// clang-format off
PH_STRUCT(coin, PH_FIELD(int, worth));
PH_STRUCT(ufo, PH_FIELD(int, speed), PH_FIELD(bool, has_started));
// clang-format on

#define UFO(name, keys) PLAIN(name, "[object.components.ufo]\n" keys)

static void start_ufo(ph_world *w, ph_object self) { PH_WRITE(w, self, ufo)->has_started = true; }

static const ph_game coin_game = {.version = PH_GAME_VERSION,
                                  .components = {{.type = &ph_type_coin}}};
static const ph_game ufo_game = {
    .version = PH_GAME_VERSION,
    .components = {{.type = &ph_type_coin}, {&ph_type_ufo, .start = start_ufo}}};

// Returns the problems of all that is listed as missing, one a line.
static const char *list_missing(ph_world *w) {
    uint32_t count;
    const ph_system_report *reports = ph_world_systems(w, &count);
    const char *text = "";
    for (uint32_t i = 0; i < count; i++) {
        if (reports[i].state == PH_SYSTEM_MISSING)
            text = ph_arena_format(test_arena(), "%s%s\n", text, reports[i].name);
    }
    return text;
}

TEST(a_scene_with_unknown_types_plays_and_lists_each_once) {
    play_game(UFO("a", "speed = 3\n[object.components.coin]\nworth = 2") UFO("b", "")
                  PLAIN("c", "[object.components.coins]"),
              &coin_game);
    assert_string_equal(list_missing(world), "the component ufo\nthe component coins\n");
    assert_contains(get_log_text(), "main.scene.toml:4: unknown component type \"ufo\"");
    assert_contains(get_log_text(), "did you mean \"coin\"?");
    assert_int_equal(PH_READ(world, require_object("a"), coin)->worth, 2);
    const ph_value table = ph_object_as_table(world, require_object("a"), test_arena());
    assert_int_equal(ph_value_at(&table, "components.ufo.speed")->integer, 3);

    const ph_edit delete_and_undo[] = {{"object:a", .key = ""}, {"object:a", "", table}};
    REQUIRE_OK(ph_session_edit(session, delete_and_undo, 2, &test_error));
    assert_int_equal(get_world_value("object:a", "components.ufo.speed").integer, 3);
}

TEST(so_do_a_prefab_and_a_level_but_a_misspelt_spawn_is_rejected) {
    test_write("ufo.prefab.toml", UFO("hull", ""));
    test_write("space.scene.toml", PLAIN("a", "[object.components.comet]"));
    play_game("", &coin_game);
    const ph_value components = PH_TABLE(PH_KEY("coins", ph_value_table(NULL, 0)));
    assert_error(ph_session_spawn(session,
                                  PH_TABLE(PH_KEY("name", "a"), PH_KEY("components", components)),
                                  &test_error),
                 PH_UNKNOWN_NAME, "did you mean \"coin\"?");
    IN_TICK { ph_spawn(world, &(ph_spawn_desc){"ship", .prefab = "ufo.prefab.toml"}); }
    step_session(1);
    assert_true(has_named_object("ship/hull"));
    assert_string_equal(list_missing(world), "the component ufo\n");
    assert_contains(get_log_text(), "ufo.prefab.toml:4:");
    IN_TICK { assert_ok(ph_level_change(world, "space.scene.toml")); }
    assert_string_equal(list_missing(ph_session_world(session)), "the component comet\n");
    assert_contains(get_log_text(), "space.scene.toml:4:");
}

TEST(a_reload_that_adds_the_type_reads_the_components_and_rewinds) {
    ph_scene *scene =
        load_scene(UFO("a", "speed = 3") UFO("invalid", "speed = true") UFO("gone", ""));
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.scene = scene}, (ph_play_desc){.game = &coin_game});
    ph_scene_release(scene);
    REQUIRE_OK(ph_session_despawn(fixture->session, "gone", &test_error));
    fixture_step(fixture, 5);
    ph_problems report = {0};
    REQUIRE_OK(
        ph_session_reload(fixture->session, (ph_code){&ufo_game, .id = 1}, &report, &test_error));
    REQUIRE(report.count == 1);
    assert_string_equal(report.items[0].error.key, "components.ufo.speed");
    ph_problems_free(&report);
    fixture_step(fixture, 5);
    ph_world *w = ph_session_world(fixture->session);
    const ufo *ship = PH_READ(w, ph_object_find(w, "a"), ufo);
    assert_true(ship->speed == 3 && ship->has_started);
    assert_int_equal(PH_HOW_MANY(w, ufo), 1);
    assert_string_equal(list_missing(w), "");

    const uint64_t expected_hash = fixture_get_hash(fixture);
    fixture_seek(fixture, 2);
    assert_string_equal(list_missing(w), "the component ufo\n");
    fixture_step(fixture, 8);
    assert_int_equal(fixture_get_hash(fixture), expected_hash);
    fixture_close_all();
}

TEST(a_reload_that_adds_the_type_reaches_spawned_instances) {
    test_write("ufo.prefab.toml", UFO("hull", "speed = 3"));
    test_write("fleet.prefab.toml", PLAIN("leader", "prefab = 'ufo.prefab.toml'\n"
                                                    "set = {'hull.components.ufo.speed' = 5}"));
    ph_scene *scene = load_scene("");
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.scene = scene}, (ph_play_desc){.game = &coin_game});
    ph_scene_release(scene);
    const ph_value spawns[] = {
        PH_TABLE(PH_KEY("name", "rover"), PH_KEY("prefab", "ufo.prefab.toml")),
        PH_TABLE(PH_KEY("name", "fleet"), PH_KEY("prefab", "fleet.prefab.toml"))};
    for (size_t i = 0; i < PH_COUNT(spawns); i++)
        REQUIRE_OK(ph_session_spawn(fixture->session, spawns[i], &test_error));
    fixture_step(fixture, 5);
    REQUIRE_OK(
        ph_session_reload(fixture->session, (ph_code){&ufo_game, .id = 1}, NULL, &test_error));
    fixture_step(fixture, 5);
    ph_world *w = ph_session_world(fixture->session);
    const ufo *rover = PH_READ(w, ph_object_find(w, "rover/hull"), ufo);
    REQUIRE(rover && rover->speed == 3 && rover->has_started);
    assert_int_equal(PH_READ(w, ph_object_find(w, "fleet/leader/hull"), ufo)->speed, 5);

    const uint64_t expected_hash = fixture_get_hash(fixture);
    fixture_seek(fixture, 2);
    fixture_step(fixture, 8);
    assert_int_equal(fixture_get_hash(fixture), expected_hash);
    fixture_close_all();
}
