#include "audio/sound_files.h"

#include <stdlib.h>

ph_bytes encode_tone(tone_desc tone) {
    SF_INFO info = {.samplerate = tone.rate ? tone.rate : MIX_RATE,
                    .channels = tone.channel_count ? tone.channel_count : 1,
                    .format = tone.format ? tone.format : SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(test_path("encoded"), SFM_WRITE, &info);
    REQUIRE(file != NULL);
    if (tone.comment) REQUIRE(sf_set_string(file, SF_STR_COMMENT, tone.comment) == 0);
    if (tone.instrument)
        sf_command(file, SFC_SET_INSTRUMENT, (SF_INSTRUMENT *)tone.instrument,
                   sizeof(SF_INSTRUMENT));
    if (tone.channel_map) {
        sf_command(file, SFC_SET_CHANNEL_MAP_INFO, (int *)tone.channel_map,
                   info.channels * (int)sizeof(int));
    }
    float *samples = PH_ARENA_NEW(test_arena(), float, (size_t)tone.frame_count *info.channels);
    for (int i = 0; i < tone.frame_count; i++) {
        samples[i * info.channels + tone.channel] =
            (float)(0.5 * sin(2 * M_PI * tone.hertz * i / info.samplerate));
    }
    REQUIRE(sf_writef_float(file, samples, tone.frame_count) == tone.frame_count);
    sf_close(file);
    return test_read(test_path("encoded"));
}

ph_bytes concatenate(ph_bytes first, ph_bytes second) {
    uint8_t *data = ph_arena_alloc(test_arena(), first.size + second.size);
    memcpy(data, first.data, first.size);
    memcpy(data + first.size, second.data, second.size);
    return (ph_bytes){data, first.size + second.size};
}

const ph_stereo *mix_file(ph_bytes file, const char *keys, uint32_t tick_count) {
    test_write_bytes("sound", file);
    play_scene(ph_arena_format(test_arena(), "[sound.tone]\nfile = \"sound\"\n%s\n", keys));
    step_session(tick_count);
    const uint32_t count = tick_count * TICK_FRAMES;
    ph_stereo *frames = PH_ARENA_NEW(test_arena(), ph_stereo, count);
    assert_int_equal(ph_session_take_sound(session, frames, count), count);
    return frames;
}

tone_fit fit_tone(const ph_stereo *frames, uint32_t count, double hertz) {
    const double step = 2 * M_PI * hertz / MIX_RATE;
    double sine = 0, cosine = 0, residual = 0;
    for (uint32_t i = 0; i < count; i++) {
        sine += (double)frames[i].left * sin(step * i) * 2 / count;
        cosine += (double)frames[i].left * cos(step * i) * 2 / count;
    }
    for (uint32_t i = 0; i < count; i++) {
        const double error = (double)frames[i].left - sine * sin(step * i) - cosine * cos(step * i);
        residual += error * error / count;
    }
    return (tone_fit){hypot(sine, cosine), 10 * log10(residual / 0.125)};
}
