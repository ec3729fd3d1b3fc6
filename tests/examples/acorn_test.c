// Behaviour that the winning recording does not cover.
#include "acorn.h"
#include "example_fixture.h"

static void hold_move(example_run *game, float x, uint32_t ticks) {
    REQUIRE_OK(ph_session_input(game->session, "move",
                                ph_value_floats(test_arena(), (const float[]){x, 0}, 2),
                                &test_error));
    example_step(game, ticks);
}

TEST(a_fall_goes_back_to_the_last_lantern_and_keeps_the_acorns) {
    example_run *game = example_start(SOURCE_DIR "/examples/acorn", &ph_game_descriptor);
    const ph_object player = ph_object_find(game->world, "hero");
    hold_move(game, 1, 60);
    example_set_position(game, "object:hero", ph_v3(41.5f, 2, 0));
    hold_move(game, 0, 2);
    example_set_position(game, "object:hero", ph_v3(58, 0, 0));
    hold_move(game, 0, 90);
    assert_near(ph_object_position(game->world, player).x, 41.5, 0.01);
    assert_int_equal(PH_READ_STATE(game->world, journey)->tumbles, 1);
    assert_int_equal(PH_READ_STATE(game->world, journey)->acorns, 3);
    example_stop(game);
}

TEST(a_play_can_start_on_a_later_level) {
    example_run *game =
        example_start(SOURCE_DIR "/examples/acorn/levels/3-ravine.scene.toml", &ph_game_descriptor);
    example_step(game, 1);
    assert_int_equal(PH_READ_STATE(game->world, journey)->level, 2);
    example_stop(game);
}
