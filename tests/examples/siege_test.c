#include "example_fixture.h"
#include "siege.h"

#define SIEGE SOURCE_DIR "/examples/siege"

enum { GEMS = 6 };

static siege get_state(example_run *round) { return *PH_READ_STATE(round->world, siege); }

static void feed_event(example_run *round, ph_device_event event) {
    REQUIRE_OK(ph_session_feed(round->session, &event, &test_error));
}

static void click_at(example_run *round, ph_vec2 at) {
    feed_event(round, (ph_device_event){PH_DEVICE_POINTER, .value = at});
    feed_event(round, (ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = true});
    feed_event(round, (ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = false});
}

static void click_object(example_run *round, ph_object object) {
    ph_vec2 at;
    REQUIRE(ph_world_to_screen(round->world, ph_object_position(round->world, object), &at));
    click_at(round, at);
}

static example_run *start_round(void) {
    example_run *round = example_start(SIEGE, &ph_game_descriptor);
    feed_event(round, (ph_device_event){PH_DEVICE_VIEWPORT, .value = {1280, 720}});
    example_step(round, 1);
    return round;
}

static void click_on_gems_until_decided(example_run *round) {
    while (get_state(round).outcome == UNDECIDED) {
        const ph_object prize = PH_FIRST(round->world, gem);
        if (!ph_object_is_none(prize)) click_object(round, prize);
        example_step(round, 150);
    }
}

TEST(the_fort_stands_until_it_is_shot) {
    example_run *round = start_round();
    example_step(round, 1200);
    assert_int_equal(get_state(round).gems_left, GEMS);
    PH_FOR_EACH (round->world, gem, prize) {
        const ph_affine authored = ph_object_matrix(ph_world_authored(round->world), prize);
        assert_near(ph_object_position(round->world, prize).y, ph_affine_position(&authored).y,
                    0.15);
    }
    example_stop(round);
}

TEST(pointing_and_clicking_wins_and_a_restart_can_be_won_again) {
    example_run *round = start_round();
    for (int i = 0; i < 2; i++) {
        assert_int_equal(get_state(round).gems_left, GEMS);
        click_on_gems_until_decided(round);
        assert_int_equal(get_state(round).outcome, WON);
        example_tap_action(round, "restart");
        example_step(round, 60);
        assert_int_equal(get_state(round).shots_fired, 0);
    }
    assert_contains(round->log, "Won with");
    example_stop(round);
}

TEST(shooting_at_the_sky_loses) {
    example_run *round = start_round();
    for (int i = 0; i < 40; i++) {
        click_at(round, (ph_vec2){0.02f, 0.02f});
        example_step(round, 30);
    }
    assert_int_equal(get_state(round).outcome, LOST);
    assert_int_equal(get_state(round).shots_fired, ph_tunable_int(round->world, "shots"));
    example_stop(round);
}

TEST(a_keg_that_is_hit_blows_its_neighbours_away) {
    example_run *round = start_round();
    const ph_object powder = ph_object_find(round->world, "fort/store[2,0]/keg");
    const ph_object crate = ph_object_find(round->world, "fort/store[0,1]/crate");
    click_object(round, powder);
    for (int i = 0; i < 90 && ph_object_exists(round->world, powder); i++) example_step(round, 1);
    assert_false(ph_object_exists(round->world, powder));
    assert_true(ph_body_velocity(round->world, crate).x < -2);
    example_stop(round);
}
