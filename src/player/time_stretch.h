// Fits a session's sound to real time without changing its pitch. Each tick mixes one tick of
// sound, so a game that changes its speed, or is in a hit stop, produces too little or too much.
// At the normal pace the frames pass through unchanged.
#ifndef PH_TIME_STRETCH_H
#define PH_TIME_STRETCH_H

#include "base/allocation.h"

#include <playhead/session.h>

// Initialize with {0}.
typedef struct time_stretcher {
    ARRAY(ph_stereo) source; // the recent input, then the new input
    ARRAY(ph_stereo) output; // of the last time_stretch_process
    bool is_running;
    double lookahead_seconds; // how far past the last advance the output must last
    double deficit_frames;    // due but not output; negative for a surplus
    uint32_t repeated_frames; // since the last input
    float attenuation;        // from 0 to 1
} time_stretcher;

// The real time that one block of input covers.
typedef struct stretch_interval {
    double seconds;         // since the previous block
    double tick_seconds;    // the length of a tick
    ph_advance_stats stats; // `next_tick_seconds` is infinite unless the session is playing
} stretch_interval;

// Replaces `output`. `frames` are at PH_USUAL_SOUND_RATE.
void time_stretch_process(time_stretcher *s, const ph_stereo *frames, uint32_t count,
                          stretch_interval interval);
// Call when time has passed that no interval covers, as in a pause.
void time_stretch_reset(time_stretcher *s);
void time_stretch_free(time_stretcher *s);

#endif
