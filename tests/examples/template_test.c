#include "example_fixture.h"

#include <playhead/playhead.h>

#define TEMPLATE SOURCE_DIR "/templates/game"

static void set_move_input(example_run *game, float right, float away) {
    const ph_value stick = ph_value_floats(test_arena(), (const float[]){right, away}, 2);
    REQUIRE_OK(ph_session_input(game->session, "move", stick, &test_error));
}

// Steers at a coin, and jumps when it is near and either higher or over a gap.
static void collect_coin(example_run *game, ph_object ball, const char *name) {
    const ph_object coin = ph_object_try_find(game->world, name);
    for (int ticks = 0; ph_object_exists(game->world, coin); ticks++) {
        if (ticks == 3600) FAIL("%s was out of reach for a minute", name);
        const ph_vec3 to = ph_vec3_sub(ph_object_position(game->world, coin),
                                       ph_object_position(game->world, ball));
        const ph_vec3 lead = ph_vec3_scale(ph_body_velocity(game->world, ball), 0.25f);
        const ph_vec3 direction = ph_vec3_normalize(ph_v3(to.x - lead.x, 0, to.z - lead.z));
        set_move_input(game, direction.x * 0.99f, direction.z * -0.99f);
        if (to.y > 0.5f && ph_vec3_length(to) < 4)
            example_tap_action(game, "jump");
        else
            example_step(game, 1);
    }
}

TEST(a_new_game_can_be_won) {
    example_run *game = example_start(TEMPLATE, &ph_game_descriptor);
    const ph_object ball = ph_object_find(game->world, "ball");
    const char *const coins[] = {"coins[1,1]/coin",  "coins[11,1]/coin", "coins[6,5]/coin",
                                 "coins[11,8]/coin", "high coin/coin",   "coins[8,11]/coin"};
    for (size_t i = 0; i < PH_COUNT(coins); i++) {
        assert_string_equal(game->log, "");
        collect_coin(game, ball, coins[i]);
    }
    assert_contains(game->log, "You win");
    example_stop(game);
}

TEST(a_ball_that_falls_off_comes_back) {
    example_run *game = example_start(TEMPLATE, &ph_game_descriptor);
    const ph_object ball = ph_object_find(game->world, "ball");
    set_move_input(game, 0, -1);
    example_step(game, 70);
    set_move_input(game, 0, 0);
    assert_true(ph_object_position(game->world, ball).y < 0);
    example_step(game, 120);
    const ph_vec3 spawn_position = ph_object_rest(game->world, ball).at;
    assert_near(ph_vec3_distance(ph_object_position(game->world, ball), spawn_position), 0, 0.05);
    example_stop(game);
}

TEST(a_new_game_is_under_100_lines) {
    const ph_bytes source = test_read(TEMPLATE "/src/game.c");
    uint32_t lines = 0;
    for (size_t i = 0; i < source.size; i++) lines += source.data[i] == '\n';
    assert_true(lines < 100);
}
