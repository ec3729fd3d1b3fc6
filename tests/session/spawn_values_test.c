#include "session/fake_backup.h"

// clang-format off
PH_STRUCT(health,
    PH_FIELD(int, points, .initial = {1}, .range = PH_AT_LEAST(0)),
    PH_FIELD(int, armor),
    PH_FIELD(int, points_at_start));

PH_STRUCT(loot, PH_FIELD(int, coins), PH_FIELD(ph_object, owner));
PH_STRUCT(unlisted, PH_FIELD(int, value));
// clang-format on

static void start_health(ph_world *w, ph_object self) {
    health *h = PH_WRITE(w, self, health);
    h->points_at_start = h->points;
}

#define COMPONENTS .components = {{&ph_type_health, .start = start_health}, {.type = &ph_type_loot}}

static void write_orc(void) {
    test_write(
        "orc.prefab.toml",
        BOX("body", "0, 1, 0", "mass = 5\n[object.components.health]\npoints = 10\narmor = 2")
            PLAIN("club", CHILD_OF("body")));
}

static void play_orcs(void) {
    write_orc();
    play_game("", GAME(COMPONENTS));
}

TEST(overrides_apply_before_start_and_to_one_instance) {
    play_orcs();
    IN_TICK {
        ph_spawn(world,
                 &(ph_spawn_desc){"chief", "orc.prefab.toml",
                                  .set = PH_TABLE(PH_KEY("body.components.health.points", 30),
                                                  PH_KEY("club.at", PH_XYZ(0, 2, 0)))});
        ph_spawn(world, &(ph_spawn_desc){"grunt", .prefab = "orc.prefab.toml"});
    }
    step_session(1);
    const health *chief = PH_READ(world, require_object("chief/body"), health);
    assert_int_equal(chief->points_at_start, 30);
    assert_int_equal(chief->armor, 2);
    assert_int_equal(PH_READ(world, require_object("grunt/body"), health)->points, 10);
    assert_vec3(ph_object_transform(world, require_object("chief/club")).at, 0, 2, 0, 0);
    assert_string_equal(get_log_text(), "");
}

TEST(a_component_value_replaces_the_prefabs_or_is_added_to_the_spawned_object) {
    play_orcs();
    IN_TICK {
        const ph_object chest =
            ph_spawn(world, &(ph_spawn_desc){"chest", .mesh = "box",
                                             .components = {PH_COMPONENT(health, NULL)}});
        ph_spawn(world, &(ph_spawn_desc){"chief", "orc.prefab.toml",
                                         .components = {PH_COMPONENT(health, &(health){.points = 30,
                                                                                       .armor = 7}),
                                                        PH_COMPONENT(loot, &(loot){5, chest})}});
    }
    step_session(1);
    const health *chief = PH_READ(world, require_object("chief/body"), health);
    assert_true(chief->points_at_start == 30 && chief->armor == 7);
    assert_false(PH_HAS(world, require_object("chief"), health));
    assert_true(ph_object_equal(PH_READ(world, require_object("chief"), loot)->owner,
                                require_object("chest")));
    assert_int_equal(PH_READ(world, require_object("chest"), health)->points_at_start, 1);
}

TEST(a_spawn_from_outside_has_overrides_too) {
    play_orcs();
    const ph_value set = PH_TABLE(PH_KEY("body", PH_TABLE(PH_KEY("components.health.points", 20))));
    REQUIRE_OK(ph_session_spawn(
        session,
        PH_TABLE(PH_KEY("name", "chief"), PH_KEY("prefab", "orc.prefab.toml"), PH_KEY("set", set)),
        &test_error));
    step_session(1);
    assert_int_equal(PH_READ(world, require_object("chief/body"), health)->points_at_start, 20);
}

TEST(an_edit_of_the_prefab_leaves_the_values_that_a_spawn_gave) {
    play_orcs();
    IN_TICK {
        ph_spawn(world, &(ph_spawn_desc){"plain", .prefab = "orc.prefab.toml"});
        ph_spawn(world,
                 &(ph_spawn_desc){"set", "orc.prefab.toml",
                                  .set = PH_TABLE(PH_KEY("body.components.health.points", 10))});
        ph_spawn(world, &(ph_spawn_desc){"typed", "orc.prefab.toml",
                                         .components = {PH_COMPONENT(
                                             health, &(health){.points = 10, .armor = 2})}});
    }
    step_session(1);
    const ph_edit edit = {"object:orc.prefab.toml:body", "components.health.points", PH_VALUE(50)};
    REQUIRE_OK(ph_session_edit(session, &edit, 1, &test_error));
    assert_int_equal(PH_READ(world, require_object("plain/body"), health)->points, 50);
    assert_int_equal(PH_READ(world, require_object("set/body"), health)->points, 10);
    assert_int_equal(PH_READ(world, require_object("typed/body"), health)->points, 10);
}

#define assert_spawn_rejected(status, cause, ...)                                                  \
    assert_rejected(ph_object_is_none(ph_spawn(world, &(ph_spawn_desc){__VA_ARGS__})), status,     \
                    cause)

TEST(an_invalid_value_is_named_and_spawns_nothing) {
    play_orcs();
    IN_TICK {
        assert_spawn_rejected(PH_CONFLICT, "prefab", .set = PH_TABLE(PH_KEY("a.at", 1)));
        assert_spawn_rejected(PH_WRONG_TYPE, "table", .prefab = "orc.prefab.toml",
                              .set = PH_VALUE(3));
        assert_spawn_rejected(PH_UNKNOWN_NAME, "unlisted",
                              .components = {PH_COMPONENT(unlisted, NULL)});
        assert_spawn_rejected(PH_OUT_OF_RANGE, "-4",
                              .components = {PH_COMPONENT(health, &(health){.points = -4})});
        ph_spawn(world, &(ph_spawn_desc){"a", "orc.prefab.toml",
                                         .set = PH_TABLE(PH_KEY("bodi.scale", 2))});
        ph_spawn(world, &(ph_spawn_desc){"b", "orc.prefab.toml",
                                         .set = PH_TABLE(PH_KEY("body.components.helth.points", 2)),
                                         .components = {PH_COMPONENT(loot, NULL)}});
    }
    step_session(1);
    assert_true(ph_object_is_none(ph_object_next(world, (ph_object){0})));
    assert_contains(get_log_text(), "did you mean \"body\"?");
    assert_contains(get_log_text(), "did you mean \"health\"?");
}

static void spawn_each_tick(ph_world *w) {
    const int points = ph_random_int(w, 1, 1000);
    ph_spawn(w, &(ph_spawn_desc){.prefab = "orc.prefab.toml",
                                 .at = {3 * (float)ph_world_tick(w), 0, 0},
                                 .components = {PH_COMPONENT(health, &(health){.points = points})},
                                 .set = PH_TABLE(PH_KEY("body.body.mass", points))});
}

TEST(queued_values_rewind_and_survive_a_crash) {
    static const ph_game game = {.version = PH_GAME_VERSION, COMPONENTS, .tick = spawn_each_tick};
    write_orc();
    ph_scene *scene = load_scene("");
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.scene = scene},
                     (ph_play_desc){.game = &game, .backup = fake_backup_open(UINT64_MAX)});
    fixture_step(fixture, 70);
    const uint64_t expected_hash = fixture_get_hash(fixture);
    ph_play_desc recovery = fake_backup_get_recovery();
    recovery.game = &game;
    assert_int_equal(fixture_get_hash(fixture_open((ph_session_desc){.scene = scene}, recovery)),
                     expected_hash);
    ph_scene_release(scene);
    fixture_seek(fixture, 5);
    fixture_seek(fixture, 70);
    assert_int_equal(fixture_get_hash(fixture), expected_hash);
    assert_string_equal(fixture->log, "");
    fixture_close_all();
}
