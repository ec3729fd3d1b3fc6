// Several pads and several players, from device events to what each player's tick reads.
#include "device_input.h"

#include <playhead/edit.h>
#include <playhead/history.h>
#include <playhead/reload.h>

enum { KEY_D = 7, KEY_Q = 20, KEY_ENTER = 40, KEY_SPACE = 44, KEY_LEFT = 80 };
enum { BUTTON_A, BUTTON_B, BUTTON_X, AXIS_LEFT_X = 0, AXIS_LEFT_Y, AXIS_RIGHT_X };
enum { FIRST_PAD = 3, SECOND_PAD = 5, THIRD_PAD = 8 };

#define ACTIONS(...)                                                                               \
    .actions = {{"move", PH_STICK, {"wasd", "pad.left_stick"}, .dead_zone = -1},                   \
                {"leave", .binds = {"q", "pad.b"}},                                                \
                {"steer", PH_AXIS, {"pad.right_x"}, .dead_zone = -1},                              \
                {"use", .binds = {"pad.x"}, .context = "inventory"},                               \
                __VA_ARGS__}
#define FIRE {"fire", .binds = {"space", "pad.a"}}
#define SHARED_FIRE {"fire", .binds = {"space", "1:enter", "pad.a"}}

static void join_and_leave(ph_world *w) {
    for (uint32_t player = 0; player < 2; player++) {
        if (ph_player_get_input(w, player, "fire").pressed) ph_player_set_joined(w, player, true);
        if (ph_player_get_input(w, player, "leave").pressed) ph_player_set_joined(w, player, false);
    }
}

static void play_two_players(void) {
    play_game("", GAME(.player_count = 2, .tick = join_and_leave, ACTIONS(FIRE)));
}

static void set_key(uint32_t code, bool down) {
    feed_event((ph_device_event){PH_DEVICE_KEY, code, .down = down});
}

static void set_button(uint32_t pad, uint32_t code, bool down) {
    feed_event((ph_device_event){PH_DEVICE_PAD_BUTTON, code, .down = down, .pad = pad});
}

static void set_axis(uint32_t pad, uint32_t code, float level) {
    feed_event((ph_device_event){PH_DEVICE_PAD_AXIS, code, .value.x = level, .pad = pad});
}

static void remove_pad(uint32_t pad) {
    feed_event((ph_device_event){PH_DEVICE_PAD_REMOVED, .pad = pad});
}

static void tap_button(uint32_t pad, uint32_t code) {
    set_button(pad, code, true);
    set_button(pad, code, false);
    step_session(2);
}

static void tap_key(uint32_t code) {
    set_key(code, true);
    set_key(code, false);
    step_session(2);
}

static float get_x(uint32_t player, const char *action) {
    return ph_player_get_input(world, player, action).value.x;
}

// Such as "joined pad".
static const char *describe_player(uint32_t player) {
    const ph_player_status status = ph_player_get_status(world, player);
    return ph_arena_format(test_arena(), "%s%s%s", status.joined ? "joined" : "vacant",
                           status.has_pad ? " pad" : "", status.has_keyboard ? " keyboard" : "");
}

// One player

TEST(what_the_first_pad_holds_stays_held_whatever_the_second_does) {
    play_game("", GAME(ACTIONS(FIRE)));
    set_axis(FIRST_PAD, AXIS_LEFT_X, 0.4f);
    set_button(FIRST_PAD, BUTTON_A, true);
    uint64_t seed = 1;
    for (int i = 0; i <= 200; i++) {
        set_button(SECOND_PAD, test_random(&seed, 3), test_random(&seed, 2));
        set_axis(SECOND_PAD, test_random(&seed, 6), (float)test_random(&seed, 21) / 10 - 1);
        if (i == 200) remove_pad(SECOND_PAD);
        step_session(1);
        assert_true(ph_input(world, "fire").held && ph_input(world, "move").value.y == 0);
        assert_near(get_x(0, "move"), 0.4, 1e-6);
    }
    remove_pad(FIRST_PAD);
    step_session(1);
    assert_true(!ph_input(world, "fire").held && !ph_input(world, "move").held);
}

TEST(the_second_pad_drives_what_the_first_leaves_alone_or_releases) {
    play_game("", GAME(ACTIONS(FIRE)));
    set_axis(SECOND_PAD, AXIS_LEFT_X, -1);
    set_axis(FIRST_PAD, AXIS_LEFT_X, 1);
    set_axis(SECOND_PAD, AXIS_RIGHT_X, 1);
    set_button(FIRST_PAD, BUTTON_A, true);
    set_button(SECOND_PAD, BUTTON_A, true);
    set_button(FIRST_PAD, BUTTON_A, false);
    step_session(2);
    assert_true(get_x(0, "move") == 1 && get_x(0, "steer") == 1 && get_x(0, "fire") == 1);
    set_axis(FIRST_PAD, AXIS_LEFT_X, 0.25f);
    step_session(1);
    assert_near(get_x(0, "move"), -1, 0);
    set_axis(SECOND_PAD, AXIS_LEFT_X, 0);
    set_button(SECOND_PAD, BUTTON_A, false);
    step_session(1);
    assert_true(get_x(0, "move") == 0 && get_x(0, "fire") == 0);
}

static ph_pad_rumble get_rumble(void) {
    REQUIRE_OK(ph_session_resume(session, &test_error));
    return ph_session_get_status(session).rumble;
}

TEST(the_pad_last_used_rumbles_and_drift_is_no_use) {
    play_game("", GAME(ACTIONS(FIRE)));
    set_axis(SECOND_PAD, AXIS_LEFT_X, 1);
    set_axis(FIRST_PAD, AXIS_LEFT_X, 0.1f);
    IN_TICK ph_rumble(world, (ph_motors){1, 0}, 1);
    assert_true(get_rumble().pads[0] == SECOND_PAD && get_rumble().motors[0].low == 1);
    set_button(FIRST_PAD, BUTTON_A, true);
    assert_int_equal(get_rumble().pads[0], FIRST_PAD);
}

// Two players

TEST(players_join_in_the_order_of_their_presses_each_with_its_own_pad) {
    play_two_players();
    set_axis(FIRST_PAD, AXIS_LEFT_X, 0.1f);
    tap_button(SECOND_PAD, BUTTON_A);
    assert_string_equal(describe_player(0), "joined pad");
    assert_string_equal(describe_player(1), "vacant");
    tap_button(FIRST_PAD, BUTTON_A);
    set_axis(SECOND_PAD, AXIS_LEFT_X, 1);
    set_axis(FIRST_PAD, AXIS_LEFT_X, -1);
    set_button(THIRD_PAD, BUTTON_B, true);
    IN_TICK ph_player_rumble(world, 1, (ph_motors){0, 1}, 1);
    assert_true(get_x(0, "move") == 1 && get_x(1, "move") == -1);
    assert_true(get_x(0, "leave") == 0 && get_x(1, "leave") == 0);
    const ph_pad_rumble rumble = get_rumble();
    assert_true(rumble.pads[1] == FIRST_PAD && rumble.motors[1].high == 1);
    assert_true(rumble.pads[0] == SECOND_PAD && rumble.motors[0].high == 0);
}

TEST(leaving_or_unplugging_releases_a_players_controls_and_another_pad_takes_over) {
    play_two_players();
    tap_button(FIRST_PAD, BUTTON_A);
    tap_button(SECOND_PAD, BUTTON_A);
    set_axis(FIRST_PAD, AXIS_LEFT_X, 1);
    set_axis(SECOND_PAD, AXIS_LEFT_X, 1);
    tap_button(FIRST_PAD, BUTTON_B);
    remove_pad(SECOND_PAD);
    step_session(1);
    assert_string_equal(describe_player(0), "vacant");
    assert_string_equal(describe_player(1), "joined");
    assert_true(get_x(0, "move") == 0 && get_x(1, "move") == 0);
    tap_button(THIRD_PAD, BUTTON_X);
    assert_string_equal(describe_player(0), "vacant");
    assert_string_equal(describe_player(1), "joined pad");
}

TEST(the_whole_keyboard_goes_to_a_player_as_a_pad_does) {
    play_two_players();
    tap_button(FIRST_PAD, BUTTON_A);
    tap_key(KEY_SPACE);
    set_key(KEY_D, true);
    step_session(1);
    assert_string_equal(describe_player(1), "joined keyboard");
    assert_true(get_x(0, "move") == 0 && get_x(1, "move") == 1);
    tap_key(KEY_Q);
    assert_string_equal(describe_player(1), "vacant");
    assert_near(get_x(1, "move"), 0, 0);
}

static void set_binds(const char *key, const char *bind_text) {
    REQUIRE_OK(
        ph_session_set_setting(session, key, PH_VALUES(ph_value_text(bind_text)), &test_error));
}

TEST(two_players_share_a_keyboard_and_rebind_separately) {
    play_game("", GAME(.player_count = 2, .tick = join_and_leave, ACTIONS(SHARED_FIRE)));
    tap_button(FIRST_PAD, BUTTON_X);
    tap_key(KEY_SPACE);
    assert_string_equal(describe_player(0), "joined keyboard");
    assert_string_equal(describe_player(1), "vacant");
    tap_key(KEY_ENTER);
    assert_string_equal(describe_player(1), "joined keyboard");
    set_binds("binds.1:move", "arrows");
    set_key(KEY_D, true);
    set_key(KEY_LEFT, true);
    step_session(1);
    assert_true(get_x(0, "move") == 1 && get_x(1, "move") == -1);

    ph_value stored;
    REQUIRE_OK(ph_session_get_setting(session, "", test_arena(), &stored, &test_error));
    play_game("", GAME(.player_count = 2, ACTIONS(SHARED_FIRE)));
    ph_problems problems = {0};
    ph_session_restore_settings(session, stored, &problems);
    assert_int_equal(problems.count, 0);
    set_key(KEY_LEFT, true);
    step_session(1);
    assert_true(get_x(0, "move") == 0 && get_x(1, "move") == -1);
}

TEST(each_player_has_its_own_context) {
    play_two_players();
    IN_TICK assert_ok(ph_player_set_context(world, 1, "inventory"));
    set_button(FIRST_PAD, BUTTON_X, true);
    set_button(SECOND_PAD, BUTTON_X, true);
    step_session(1);
    assert_true(get_x(0, "use") == 0 && get_x(1, "use") == 1);
    IN_TICK assert_ok(ph_input_set_context(world, "inventory"));
    step_session(1);
    assert_true(get_x(0, "use") == 1 && get_x(1, "use") == 1);
}

TEST(the_players_are_a_read_only_target) {
    play_two_players();
    tap_button(FIRST_PAD, BUTTON_X);
    tap_button(SECOND_PAD, BUTTON_A);
    set_axis(SECOND_PAD, AXIS_LEFT_X, -1);
    step_session(1);
    assert_false(get_world_value("players", "player_0.joined").boolean);
    assert_true(get_world_value("players", "player_1.joined").boolean);
    assert_near(get_world_value("players", "player_1.actions.move").items[0].number, -1, 0);
    const ph_edit edit = {"players", "player_0.joined", ph_value_bool(true)};
    assert_error(ph_session_edit(session, &edit, 1, &test_error), PH_WRONG_STATE, "read-only");
}

TEST(a_replay_has_each_players_actions_and_resumes_with_the_same_pads) {
    // The session outlives the test.
    static const ph_game game = {PH_GAME_VERSION, .player_count = 2, .tick = join_and_leave,
                                 ACTIONS(FIRE)};
    play_game("", &game);
    tap_button(SECOND_PAD, BUTTON_A);
    tap_button(FIRST_PAD, BUTTON_A);
    REQUIRE_OK(ph_session_set_player_input(session, 1, "steer", ph_value_number(-1), &test_error));
    step_session(1);
    const uint64_t expected_hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 1, &test_error));
    assert_string_equal(describe_player(1), "vacant");
    step_session(4);
    assert_true(ph_session_hash(session) == expected_hash);

    ph_journal *journal = ph_session_copy_journal(session);
    const ph_journal_entry last =
        ph_journal_read(journal, ph_journal_get_info(journal).entry_count - 1, test_arena());
    assert_string_equal(last.name, "@1:steer");
    REQUIRE_OK(ph_session_stop(session, &test_error));
    REQUIRE_OK(ph_session_play(session, &(ph_play_desc){&game, .paused = true, .replay = journal},
                               &test_error));
    ph_journal_destroy(journal);
    world = ph_session_world(session);
    step_session(5);
    assert_true(get_x(0, "steer") == 0 && get_x(1, "steer") == -1);
    set_axis(FIRST_PAD, AXIS_LEFT_X, 1);
    step_session(1);
    assert_true(get_x(0, "move") == 0 && get_x(1, "move") == 1);
}

TEST(players_keep_their_state_through_a_level_change_and_a_reload) {
    test_write("next.scene.toml", "");
    play_two_players();
    tap_button(FIRST_PAD, BUTTON_A);
    set_button(SECOND_PAD, BUTTON_A, true);
    IN_TICK assert_ok(ph_level_change(world, "next.scene.toml"));
    world = ph_session_world(session);
    static const ph_game reordered = {PH_GAME_VERSION, .player_count = 3, .actions = {FIRE}};
    REQUIRE_OK(ph_session_reload(session, (ph_code){&reordered, .id = 1}, NULL, &test_error));
    tap_button(THIRD_PAD, BUTTON_X);
    assert_string_equal(describe_player(1), "joined pad");
    assert_string_equal(describe_player(2), "vacant pad");
    const ph_action_state fire = ph_player_get_input(world, 1, "fire");
    assert_true(fire.held && !fire.pressed && get_x(0, "fire") == 0);
}

TEST(a_player_beyond_the_games_count_is_rejected) {
    assert_error(try_play_game("", GAME(.player_count = 5)), PH_OUT_OF_RANGE, "at most 4");
    assert_error(try_play_game("", GAME(ACTIONS(SHARED_FIRE))), PH_OUT_OF_RANGE, "got player 1");
    play_two_players();
    assert_error(ph_session_set_player_input(session, 2, "fire", ph_value_bool(true), &test_error),
                 PH_OUT_OF_RANGE, "player_count of 2");
    assert_error(ph_session_set_setting(session, "binds.2:fire", (ph_value){0}, &test_error),
                 PH_UNKNOWN_NAME, "got player 2");
    IN_TICK assert_rejected(ph_player_set_joined(world, 2, true), PH_OUT_OF_RANGE, "got player 2");
}

TEST(a_saved_moment_has_the_joined_players_the_terrain_and_no_orphaned_light) {
    const ph_game *game = GAME(.player_count = 2, ACTIONS(FIRE));
    play_game(
        "[[terrain]]\nname = 'hills'\nat = [-8, 2, -8]\n" PLAIN(
            "holder",
            "") "[[light]]\nname = 'torch'\nposition = [0, 0, 0]\nintensity = 5\nobject = 'holder'",
        game);
    IN_TICK {
        assert_ok(ph_player_set_joined(world, 1, true));
        assert_ok(ph_player_set_context(world, 1, "inventory"));
        assert_ok(ph_destroy(world, require_object("holder")));
    }
    step_session(1);
    ph_problems problems = {0};
    ph_scene *moment = ph_scene_build(
        &(ph_build_desc){.scene = ph_world_as_scene(world, test_arena())}, &problems);
    REQUIRE(moment && problems.count == 0);
    ph_session *resumed = start_session(moment, game, 1);
    ph_world *w = ph_session_world(resumed);
    REQUIRE(!ph_player_get_status(w, 0).joined && ph_player_get_status(w, 1).joined);
    ph_value context;
    assert_int_equal(ph_world_get(w, "players", "player_1.context", test_arena(), &context), PH_OK);
    assert_string_equal(context.text, "inventory");
    assert_near(ph_session_frame(resumed)->lights[0].intensity, 0, 0);
    ph_hit hit;
    REQUIRE(ph_cast_ray(w, (ph_ray){{0, 10, 0}, {0, -1, 0}}, 50, NULL, &hit));
    assert_near(hit.distance, 8, 1e-2);
    ph_session_destroy(resumed);
    ph_scene_release(moment);
}
