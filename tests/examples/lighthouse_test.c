// Behaviour that the winning recording does not cover.
#include "example_fixture.h"
#include "lighthouse.h"

static example_run *game;

static quest get_state(void) { return *PH_READ_STATE(ph_session_world(game->session), quest); }
static ph_object require_object(const char *name) { return ph_object_find(game->world, name); }
static ph_vec3 get_position(const char *name) {
    return ph_object_position(game->world, require_object(name));
}

static void start_game(void) {
    game = example_start(SOURCE_DIR "/examples/lighthouse", &ph_game_descriptor);
    example_step(game, 10);
}

static void move_player(ph_vec3 at) { example_set_position(game, "object:hero", at); }

TEST(the_sea_costs_a_heart_until_the_game_is_lost_and_can_be_started_again) {
    start_game();
    const ph_vec3 beach = get_position("hero");
    for (int left = get_state().hearts - 1; left >= 0; left--) {
        move_player(ph_v3(0, 0, 50));
        example_step(game, 60);
        assert_int_equal(get_state().hearts, left);
        assert_near(ph_vec3_distance(get_position("hero"), beach), 0, 0.1);
    }
    assert_int_equal(get_state().stage, LOST);
    example_tap_action(game, "restart");
    assert_int_equal(get_state().stage, PLAYING);
    assert_int_equal(get_state().hearts, 5);
    example_stop(game);
}

TEST(crabs_hurt_and_keep_their_star_and_the_door_stays_shut) {
    start_game();
    move_player(get_position("hill star"));
    while (get_state().hearts == 5 && get_state().seconds < 10) example_step(game, 1);
    assert_int_equal(get_state().hearts, 4);
    assert_int_equal(get_state().stars, 0);
    move_player(ph_vec3_add(get_position("door"), ph_v3(0, 0, 0.6f)));
    example_step(game, 5);
    assert_contains(ph_text_read(game->world, get_state().hint), "needs every star");
    assert_int_equal(get_state().stage, PLAYING);
    example_stop(game);
}

TEST(there_is_one_jump_in_the_air) {
    start_game();
    for (int jump = 0; jump < 3; jump++) {
        example_tap_action(game, "jump");
        assert_int_equal(ph_character_get_status(game->world, require_object("hero")).velocity.y >
                             4.5f,
                         jump < 2);
        example_step(game, 14);
    }
    example_stop(game);
}

TEST(the_pause_menu_holds_everything_still) {
    start_game();
    example_tap_action(game, "jump");
    example_tap_action(game, "pause");
    const ph_vec3 before[] = {get_position("hero"), get_position("guard 1/crab"),
                              get_position("lift/raft")};
    const float seconds = get_state().seconds;
    example_step(game, 30);
    const ph_vec3 after[] = {get_position("hero"), get_position("guard 1/crab"),
                             get_position("lift/raft")};
    assert_memory_equal(before, after, sizeof before);
    assert_near(get_state().seconds, seconds, 0);
    example_tap_action(game, "pause");
    assert_true(get_position("hero").y > before[0].y);
    example_stop(game);
}
