// Samples that the game mixes itself.
#include "world/session_fixture.h"

#include <playhead/history.h>

enum { TICK_FRAMES = PH_USUAL_SOUND_RATE / 60 };

PH_STRUCT(oscillator, PH_FIELD(uint32_t, frame_count));

// A ramp that rises by 1 each second.
static void mix_ramp(ph_world *w) {
    oscillator *state = PH_STATE(w, oscillator);
    uint32_t count;
    ph_stereo *frames = ph_bus_get_frames(w, PH_BUS_MUSIC, &count);
    for (uint32_t i = 0; i < count; i++)
        frames[i].left += (float)++state->frame_count / PH_USUAL_SOUND_RATE;
}

static const ph_game ramp_game = {PH_GAME_VERSION, &ph_type_oscillator, .tick = mix_ramp};
static ph_stereo mixed[PH_USUAL_SOUND_RATE];

static uint32_t mix_ticks(uint32_t ticks) {
    step_session(ticks);
    return ph_session_take_sound(session, mixed, PH_COUNT(mixed));
}

static void assert_ramp(uint32_t count, double rate, uint32_t first, double volume) {
    for (uint32_t i = 0; i < count; i++)
        assert_near(mixed[i].left, volume * (first + i + 1) / rate, 1e-6);
}

TEST(the_games_samples_are_mixed_at_their_buss_volume_and_rewind) {
    play_game("", &ramp_game);
    assert_int_equal(mix_ticks(3), 3 * TICK_FRAMES);
    assert_ramp(3 * TICK_FRAMES, PH_USUAL_SOUND_RATE, 0, 1);
    REQUIRE_OK(ph_session_seek(session, 1, &test_error));
    REQUIRE_OK(ph_session_set_setting(session, "volumes.music", ph_value_number(0.5), &test_error));
    assert_int_equal(mix_ticks(1), TICK_FRAMES);
    assert_ramp(TICK_FRAMES, PH_USUAL_SOUND_RATE, TICK_FRAMES, 0.5);
}

TEST(another_sound_rate_resamples_them_and_changes_no_hash) {
    play_game("", &ramp_game);
    step_session(3);
    const uint32_t rates[] = {44100, 96000};
    for (size_t i = 0; i < PH_COUNT(rates); i++) {
        ph_session *other = ph_session_create(
            &(ph_session_desc){ph_session_level(session), .sound_rate = rates[i]}, &test_error);
        REQUIRE_OK(
            ph_session_play(other, &(ph_play_desc){&ramp_game, .paused = true}, &test_error));
        REQUIRE_OK(ph_session_step(other, 3, &test_error));
        assert_int_equal(ph_session_take_sound(other, mixed, PH_COUNT(mixed)), rates[i] / 20);
        assert_ramp(rates[i] / 20, rates[i], 0, 1);
        assert_int_equal(PH_READ_STATE(ph_session_world(other), oscillator)->frame_count,
                         PH_READ_STATE(world, oscillator)->frame_count);
        ph_session_destroy(other);
    }
}

TEST(a_fractional_tick_rate_keeps_time_and_loses_no_frame) {
    play_game("[physics]\nrate = 59.94", &ramp_game);
    assert_int_equal(mix_ticks(10), 8008);
    assert_ramp(8008, PH_USUAL_SOUND_RATE, 0, 1);
    assert_near(ph_world_seconds(world), 10 / 59.94, 1e-12);
    REQUIRE_OK(ph_session_resume(session, &test_error));
    for (int i = 0; i < 501; i++) REQUIRE_OK(ph_session_advance(session, 0.1, NULL, &test_error));
    assert_int_equal(ph_world_tick(world), 10 + 3002);
}

TEST(a_sample_that_is_not_finite_is_silence_and_a_frame_callback_gets_none) {
    play_scene("");
    uint32_t count;
    IN_TICK ph_bus_get_frames(world, PH_BUS_EFFECTS, &count)[0] = (ph_stereo){NAN, 0.25f};
    assert_int_equal(mix_ticks(1), 2 * TICK_FRAMES);
    assert_true(mixed[0].left == 0 && mixed[0].right == 0.25f && mixed[TICK_FRAMES].right == 0);
    IN_FRAME assert_true(!ph_bus_get_frames(world, PH_BUS_EFFECTS, &count) && count == 0);
}
