// A session's sound, fitted to real time.
#include "player/time_stretch.h"
#include "support/test.h"

#include <playhead/scene.h>
#include <playhead/sound.h>

enum { TONE_HZ = 220, RATE = PH_USUAL_SOUND_RATE };
#define AMPLITUDE 0.5f

static float game_speed;
static ph_hit_stop hit_stop; // starts in tick 30

static float get_tone_sample(uint64_t index) {
    return AMPLITUDE * (float)sin(2 * M_PI * TONE_HZ * (double)index / RATE);
}

static void tick(ph_world *world) {
    ph_world_set_speed(world, game_speed);
    if (ph_world_tick(world) == 30) ph_world_hit_stop(world, hit_stop);
    uint32_t count;
    ph_stereo *frames = ph_bus_get_frames(world, PH_BUS_EFFECTS, &count);
    for (uint32_t i = 0; i < count; i++)
        frames[i].left = get_tone_sample((ph_world_tick(world) - 1) * count + i);
}

typedef struct frame_list {
    ph_stereo *items; // in the test's arena
    uint32_t count;
} frame_list;

// Plays for two seconds in uneven frames. The output must never end before the present, nor last
// much longer.
static frame_list play_tone(float speed, ph_hit_stop stop) {
    game_speed = speed;
    hit_stop = stop;
    static const ph_game game = {PH_GAME_VERSION, .tick = tick};
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", ""), &problems);
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = scene}, NULL);
    REQUIRE(session && ph_session_play(session, &(ph_play_desc){.game = &game}, NULL) == PH_OK);
    time_stretcher stretcher = {0};
    frame_list output = {PH_ARENA_NEW(test_arena(), ph_stereo, (size_t)3 * RATE), 0};
    static ph_stereo input[RATE];
    double elapsed = 0;
    for (uint32_t frame = 0; elapsed < 2; frame++) {
        stretch_interval interval = {.seconds = frame == 0 ? 0 : 0.003 * (1 + frame % 7),
                                     .tick_seconds = 1.0 / 60};
        elapsed += interval.seconds;
        ph_session_advance(session, interval.seconds, &interval.stats, NULL);
        const uint32_t count = ph_session_take_sound(session, input, RATE);
        time_stretch_process(&stretcher, input, count, interval);
        for (uint32_t i = 0; i < stretcher.output.count; i++)
            output.items[output.count++] = stretcher.output.items[i];
        assert_near((double)output.count / RATE - elapsed, 0.01, 0.03);
    }
    time_stretch_free(&stretcher);
    ph_session_destroy(session);
    ph_scene_release(scene);
    ph_problems_free(&problems);
    return output;
}

// The tone keeps its pitch, and no step between samples is much larger than its own.
static void assert_continuous_tone(frame_list output) {
    const float max_step = 1.5f * AMPLITUDE * 2 * (float)M_PI * TONE_HZ / RATE;
    uint32_t cycle_count = 0;
    for (uint32_t i = 1; i < output.count; i++) {
        REQUIRE(fabsf(output.items[i].left - output.items[i - 1].left) < max_step);
        cycle_count += output.items[i - 1].left < 0 && output.items[i].left >= 0;
    }
    assert_near(cycle_count * (double)RATE / output.count, TONE_HZ, 2);
}

TEST(at_the_normal_pace_sound_is_unchanged) {
    frame_list output = play_tone(1, (ph_hit_stop){0});
    for (uint32_t i = 0; i < output.count; i++)
        assert_near(output.items[i].left, get_tone_sample(i), 1e-6);
}

TEST(a_tone_continues_at_any_speed) {
    static const float speeds[] = {1.0f / 16, 0.5f, 0.95f, 1.1f, 2, 16};
    for (size_t i = 0; i < PH_COUNT(speeds); i++)
        assert_continuous_tone(play_tone(speeds[i], (ph_hit_stop){0}));
}

TEST(a_tone_continues_through_a_hit_stop) {
    assert_continuous_tone(play_tone(1, (ph_hit_stop){0.25f, 0.12f, 0.3f}));
    assert_continuous_tone(play_tone(1, (ph_hit_stop){0, 0.2f, 0}));
}

TEST(a_long_hold_fades_out_and_back_in) {
    frame_list output = play_tone(1, (ph_hit_stop){0, 1, 0});
    float peak = 0;
    for (uint32_t i = 0; i < RATE / 10; i++) {
        assert_near(output.items[RATE + i].left, 0, 0);
        peak = fmaxf(peak, output.items[output.count - 1 - i].left);
    }
    assert_near(peak, AMPLITUDE, 0.01);
}
