// Generates sound files, plays them, and measures what was mixed.
#ifndef TEST_AUDIO_SOUND_FILES_H
#define TEST_AUDIO_SOUND_FILES_H

#include "world/session_fixture.h"

#include <sndfile.h>

enum { MIX_RATE = 48000, TICK_FRAMES = MIX_RATE / 60 };

typedef struct tone_desc {
    int format;        // 0: a 16-bit WAV
    int rate;          // 0: MIX_RATE
    int channel_count; // 0: 1
    int channel;       // the only one that is not silent
    int frame_count;
    double hertz;
    const char *comment; // stored under the key COMMENT or DESCRIPTION
    const SF_INSTRUMENT *instrument;
    const int *channel_map;
} tone_desc;

// A sine of amplitude 0.5. The results of these last for the test.
ph_bytes encode_tone(tone_desc tone);
ph_bytes concatenate(ph_bytes first, ph_bytes second);
// Plays `file` with further `keys` in its table, and returns the frames of those ticks.
const ph_stereo *mix_file(ph_bytes file, const char *keys, uint32_t tick_count);

typedef struct tone_fit {
    double amplitude;
    double residual_db; // all but that sine, relative to a sine of amplitude 0.5
} tone_fit;

// Of the left channel. The frames must hold a whole number of cycles.
tone_fit fit_tone(const ph_stereo *frames, uint32_t count, double hertz);

#endif
