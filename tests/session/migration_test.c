#include "session/rewind_fixture.h"

#include "base/strings.h"

#include <playhead/describe.h>

// clang-format off
PH_ENUM(old_mood, PH_OPTION(OLD_CALM, "calm"), PH_OPTION(OLD_ANGRY, "angry"), PH_OPTION(OLD_SAD, "sad"));
PH_ENUM(new_mood, PH_OPTION(NEW_BORED, "bored"), PH_OPTION(NEW_CALM, "calm"), PH_OPTION(NEW_ANGRY, "angry"));

PH_STRUCT(old_item, PH_FIELD(int, weight), PH_LIST(int, runes));
PH_STRUCT(new_item, PH_FIELD(bool, cursed, .initial = {1}), PH_LIST(int, runes), PH_FIELD(float, weight));

PH_STRUCT(old_hero,
    PH_FIELD(int, hp),
    PH_FIELD(float, speed),
    PH_FIELD(old_mood, mood),
    PH_FIELD(ph_vec2, home),
    PH_FIELD(ph_object, rival),
    PH_STRING(title, 16),
    PH_ARRAY(int, scores, 4),
    PH_LIST(old_item, bag),
    PH_FIELD(int, unused));

PH_STRUCT(new_hero,
    PH_LIST(new_item, bag),
    PH_FIELD(int, mana, .initial = {40}),
    PH_ARRAY(uint8_t, scores, 2),
    PH_STRING(title, 8),
    PH_FIELD(ph_object, rival),
    PH_FIELD(ph_vec3, home, .initial = {0, 0, 9}),
    PH_FIELD(new_mood, mood),
    PH_FIELD(int, speed),
    PH_FIELD(double, health, .former_key = "hp"));
// clang-format on

static const ph_game old_game = {PH_GAME_VERSION, .components = {{.type = &ph_type_old_hero}}};
static const ph_game new_game = {
    PH_GAME_VERSION, .components = {{.type = &ph_type_new_hero, .former_name = "old_hero"}}};

#define PLAYER(keys) PLAIN("foe", "") PLAIN("ann", "[object.components.old_hero]\n" keys)

static char report_text[2048];

static ph_status reload_to(const ph_game *game) {
    static uint32_t id;
    ph_problems report = {0};
    const ph_status status =
        ph_session_reload(session, (ph_code){.game = game, .id = ++id}, &report, &test_error);
    report_text[0] = '\0';
    for (uint32_t i = 0; i < report.count; i++) {
        const ph_error *line = &report.items[i].error;
        text_append(report_text, sizeof report_text, "%s: %s\n", line->key, line->message);
    }
    ph_problems_free(&report);
    return status;
}

TEST(fields_move_by_name_and_the_report_says_how) {
    play_game(PLAYER("hp = 12\nspeed = 3.0\nmood = \"angry\"\nhome = [1, 2]\nrival = \"foe\"\n"
                     "title = \"Sir\"\nscores = [5, 6, 0, 0]\nunused = 1\n"
                     "bag = [{weight = 2, runes = [7, 8]}, {weight = 3}]"),
              &old_game);
    step_session(1);
    REQUIRE_OK(reload_to(&new_game));
    const new_hero *player = PH_READ(world, require_object("ann"), new_hero);
    REQUIRE(player != NULL);
    assert_near(player->health, 12, 0);
    assert_int_equal(player->mana, 40);
    assert_int_equal(player->speed, 3);
    assert_int_equal(player->mood, NEW_ANGRY);
    assert_vec3(player->home, 1, 2, 9, 0);
    assert_string_equal(ph_object_name(world, player->rival), "foe");
    assert_string_equal(player->title, "Sir");
    assert_int_equal(player->scores[1], 6);
    REQUIRE(PH_LENGTH(world, &player->bag, new_item) == 2);
    const new_item *bag = PH_ITEMS(world, &player->bag, new_item);
    assert_true(bag[0].cursed);
    assert_near(bag[1].weight, 3, 0);
    assert_int_equal(PH_ITEMS(world, &bag[0].runes, int)[1], 8);

    assert_contains(report_text, "new_hero: renamed from old_hero\n");
    assert_contains(report_text, "new_hero.mana: added");
    assert_contains(report_text, "new_hero.health: renamed from hp\n");
    assert_contains(report_text, "new_hero.speed: converted from float to int32_t\n");
    assert_contains(report_text, "new_hero.bag.cursed: added");
    assert_contains(report_text, "new_hero.unused: dropped");
}

TEST(a_value_that_would_change_rejects_the_reload_and_the_old_code_goes_on) {
    const char *const cases[][3] = {
        {PLAYER("speed = 2.5"), "new_hero.speed", "2.5"},
        {PLAYER("mood = \"sad\""), "new_hero.mood", "\"sad\""},
        {PLAYER("title = \"Her Majesty\""), "new_hero.title", "11 bytes"},
        {PLAYER("scores = [1, 2, 3, 0]"), "new_hero.scores", "the new capacity is 2"},
        {PLAYER("scores = [1, -2, 0, 0]"), "new_hero.scores.1", "-2"},
        {PLAYER("bag = [{weight = 16777217}]"), "new_hero.bag.0.weight", "16777217"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        play_game(cases[i][0], &old_game);
        const uint64_t before = ph_session_hash(session);
        assert_error(reload_to(&new_game), PH_NEEDS_RESTART, cases[i][2]);
        assert_string_equal(test_error.key, cases[i][1]);
        assert_contains(test_error.message, "\"ann\"");
        assert_int_equal(ph_session_hash(session), before);
        assert_non_null(PH_READ(world, require_object("ann"), old_hero));
        assert_int_equal(ph_session_get_status(session).code_id, 0);
    }
}

static bool round_the_speed(ph_world *w, ph_object self, const ph_value *before) {
    ph_object_move(w, self, ph_v3(1, 0, 0));
    const double speed = ph_value_member(before, "speed")->number;
    PH_WRITE(w, self, new_hero)->speed = (int)ceil(speed);
    return speed < 10;
}

TEST(a_hook_carries_what_names_cannot_and_is_taken_back_if_it_declines) {
    static const ph_game hooked = {PH_GAME_VERSION, .components = {{.type = &ph_type_new_hero,
                                                                    .former_name = "old_hero",
                                                                    .migrate = round_the_speed}}};
    play_game(PLAYER("speed = 2.5"), &old_game);
    REQUIRE_OK(reload_to(&hooked));
    assert_int_equal(PH_READ(world, require_object("ann"), new_hero)->speed, 3);
    REQUIRE_OK(reload_to(&hooked));
    assert_vec3(get_position("ann"), 1, 0, 0, 0);

    play_game(PLAYER("speed = 10.5"), &old_game);
    const uint64_t before = ph_session_hash(session);
    assert_error(reload_to(&hooked), PH_NEEDS_RESTART, "10.5");
    assert_int_equal(ph_session_hash(session), before);
    step_session(1);
}

TEST(a_component_that_waits_to_be_added_migrates_too) {
    play_game(PLAIN("bob", ""), &old_game);
    IN_TICK { assert_ok(PH_ADD(world, require_object("bob"), old_hero, &(old_hero){.hp = 5})); }
    REQUIRE_OK(reload_to(&new_game));
    step_session(1);
    const new_hero *player = PH_READ(world, require_object("bob"), new_hero);
    REQUIRE(player != NULL);
    assert_near(player->health, 5, 0);
}

TEST(the_same_layouts_keep_the_hash_and_a_dropped_type_is_reported) {
    play_game(PLAYER("bag = [{weight = 2, runes = [7, 8]}]"), &old_game);
    step_session(1);
    const uint64_t before = ph_session_hash(session);
    ph_buffer bytes = {0};
    ph_game_encode(&old_game, &bytes);
    const ph_game *decoded = ph_game_decode(ph_buffer_bytes(&bytes), test_arena(), &test_error);
    ph_buffer_free(&bytes);
    REQUIRE(decoded != NULL);
    REQUIRE_OK(reload_to(decoded));
    assert_string_equal(report_text, "");
    assert_int_equal(ph_session_hash(session), before);
    assert_int_equal(get_world_value("object:ann", "components.old_hero.bag.0.runes.1").integer, 8);
    static const ph_game bare = {.version = PH_GAME_VERSION};
    REQUIRE_OK(reload_to(&bare));
    assert_contains(report_text, "old_hero: dropped from every object");
    REQUIRE_OK(ph_session_stop(session, &test_error));
}

TEST(a_held_action_stays_held_across_a_reload_that_reorders_the_actions) {
    rewind_fixture *fixture = fixture_start();
    fixture_set_input(fixture, "jump", 1);
    fixture_step(fixture, 2);
    fixture_reload(fixture, 1);
    assert_int_equal(fixture_get_status(fixture).state, PH_PAUSED);
    fixture_step(fixture, 2);
    assert_near(fixture_get_number(fixture, "state", "jumps"), 1, 0);
    assert_true(ph_input(ph_session_world(fixture->session), "jump").held);
    assert_false(ph_input(ph_session_world(fixture->session), "move").held);
}

TEST(an_invalid_game_is_rejected) {
    play_game(PLAYER(""), &old_game);
    assert_error(reload_to(&(ph_game){.version = 99}), PH_TOO_NEW, "version 99");
    assert_error(reload_to(GAME(.actions = {{.name = "go", .binds = {"spase"}}})), PH_UNKNOWN_NAME,
                 "space");
    assert_error(ph_session_reload(session, (ph_code){.game = &old_game}, NULL, &test_error),
                 PH_CONFLICT, "id 0");
    step_session(1);
}

static ph_lease *lease;

static void end_lease(ph_world *w) {
    (void)w;
    ph_lease_end(lease);
}

TEST(a_lease_holds_the_code_until_it_ends) {
    play_game(PLAIN("a", ""), GAME());
    IN_TICK { lease = ph_lease_take(world); }
    assert_error(reload_to(&old_game), PH_BUSY, "1 lease ");
    assert_int_equal(ph_session_get_status(session).leases, 1);
    ph_lease_end(lease);
    REQUIRE_OK(reload_to(&old_game));

    play_game(PLAIN("a", ""), GAME(.quiesce = end_lease));
    IN_TICK { lease = ph_lease_take(world); }
    REQUIRE_OK(reload_to(&old_game));
}

TEST(a_description_checks_a_scene_without_the_game) {
    ph_buffer bytes = {0};
    ph_game_encode(&old_game, &bytes);
    const ph_game *described = ph_game_decode(ph_buffer_bytes(&bytes), test_arena(), &test_error);
    REQUIRE(described != NULL);
    ph_scene *scene = load_scene(PLAYER("mood = \"angri\"\nspeeed = 1"));
    ph_problems problems = {0};
    ph_game_check_scene(described, scene, &problems);
    REQUIRE(problems.count == 2);
    assert_contains(problems.items[0].error.message, "angry");
    assert_contains(problems.items[1].error.message, "speed");

    uint64_t seed = 1;
    for (size_t i = 0; i < bytes.size; i++) {
        assert_null(ph_game_decode((ph_bytes){bytes.data, i}, test_arena(), NULL));
        const uint8_t flip = (uint8_t)(1 << test_random(&seed, 8));
        bytes.data[i] ^= flip;
        ph_arena arena = {0};
        described = ph_game_decode(ph_buffer_bytes(&bytes), &arena, NULL);
        ph_problems_free(&problems);
        if (described) ph_game_check_scene(described, scene, &problems);
        ph_arena_free(&arena);
        bytes.data[i] ^= flip;
    }
    ph_problems_free(&problems);
    ph_scene_release(scene);
    ph_buffer_free(&bytes);
}
