// The mixer's resampler, measured with pure tones.
#include "audio/sound_files.h"

#include <playhead/history.h>

enum { MEASURED_FRAMES = MIX_RATE / 10 };

static const double MAX_RESIDUAL_DB = -70;

// The file loops over a tenth of a second, so the measurement spans its seam.
static tone_fit measure_tone(int rate, double hertz, double pitch) {
    const ph_bytes file =
        encode_tone((tone_desc){.rate = rate, .frame_count = rate / 10, .hertz = hertz});
    const ph_stereo *frames =
        mix_file(file, ph_arena_format(test_arena(), "loop = true\npitch = %g", pitch), 8);
    return fit_tone(frames + TICK_FRAMES, MEASURED_FRAMES, hertz * pitch);
}

typedef struct resampling_case {
    int rate;
    double hertz, pitch;
} resampling_case;

TEST(a_tone_in_the_passband_keeps_its_level_and_gains_no_images) {
    static const resampling_case cases[] = {
        {44100, 1000, 1},    {44100, 17000, 1},    {22050, 8000, 1},
        {8000, 3000, 1},     {96000, 18000, 1},    {48000, 9000, 2},
        {48000, 12000, 0.5}, {44100, 12000, 1.25}, {192000, 1000, 16},
    };
    for (const resampling_case *c = cases; c != cases + PH_COUNT(cases); c++) {
        const tone_fit fit = measure_tone(c->rate, c->hertz, c->pitch);
        if (fabs(fit.amplitude - 0.5) > 0.005 || fit.residual_db > MAX_RESIDUAL_DB) {
            FAIL("%g Hz at rate %d, pitch %g: amplitude %g, residual %.1f dB", c->hertz, c->rate,
                 c->pitch, fit.amplitude, fit.residual_db);
        }
    }
}

TEST(a_tone_above_the_nyquist_frequency_does_not_alias) {
    static const resampling_case cases[] = {
        {96000, 25000, 1}, {96000, 40000, 1},   {192000, 60000, 1},   {48000, 15000, 2},
        {48000, 4000, 16}, {44100, 17000, 1.5}, {48000, 20000, 1.25},
    };
    for (const resampling_case *c = cases; c != cases + PH_COUNT(cases); c++) {
        const tone_fit fit = measure_tone(c->rate, c->hertz, c->pitch);
        const double level_db = fmax(20 * log10(fit.amplitude / 0.5), fit.residual_db);
        if (level_db > MAX_RESIDUAL_DB)
            FAIL("%g Hz at rate %d, pitch %g: %.1f dB", c->hertz, c->rate, c->pitch, level_db);
    }
}

TEST(a_resampled_loop_with_an_intro_is_seamless_also_after_a_seek) {
    // The loop holds five cycles, and is shorter than the filter.
    const SF_INSTRUMENT instrument = {.loop_count = 1,
                                      .loops = {{SF_LOOP_FORWARD, 333, 373, .count = 0}}};
    const ph_bytes file = encode_tone(
        (tone_desc){.rate = 32000, .frame_count = 401, .hertz = 4000, .instrument = &instrument});
    const ph_stereo *frames = mix_file(file, "loop = true\npitch = 1.25", 8);
    REQUIRE(fit_tone(frames + 100, MEASURED_FRAMES, 5000).residual_db < MAX_RESIDUAL_DB);
    for (size_t tick = 7; tick > 0; tick--) {
        ph_stereo again[TICK_FRAMES];
        REQUIRE_OK(ph_session_seek(session, tick, &test_error));
        step_session(1);
        assert_int_equal(ph_session_take_sound(session, again, TICK_FRAMES), TICK_FRAMES);
        assert_memory_equal(again, frames + tick * TICK_FRAMES, sizeof again);
    }
}

TEST(a_full_scale_sound_does_not_overflow_the_filter) {
    SF_INFO info = {.samplerate = 8000, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(test_path("square.wav"), SFM_WRITE, &info);
    for (int i = 0; i < 40; i++) sf_write_short(file, &(short){i < 20 ? INT16_MAX : INT16_MIN}, 1);
    sf_close(file);
    const ph_stereo *frames =
        mix_file(test_read(test_path("square.wav")), "loop = true\nvolume = 0.5", 1);
    for (int i = 246; i < 348; i++) assert_near(frames[i].left, 0.5, 0.15);
}
