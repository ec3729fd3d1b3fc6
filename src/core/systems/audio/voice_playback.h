// Sample playback for one voice.
#ifndef PH_VOICE_PLAYBACK_H
#define PH_VOICE_PLAYBACK_H

#include "core/asset/asset_data.h"
#include "core/systems/audio/resampler.h"

#include <playhead/session.h>

// A linear gain ramp.
typedef struct ramp {
    ph_stereo from, to;
    uint32_t done, length; // in frames
} ramp;

// Ramps from the current gain, unless `gain` is already the target.
void ramp_toward(ramp *r, ph_stereo gain, uint32_t length);

typedef struct playback {
    uint64_t position, stride;
    ramp gain;
    bool loops;
    bool has_looped; // so the loop's end precedes its start, in place of the intro
} playback;

// Mixes `count` frames into `out`, or only advances if it is NULL. Returns false once the clip has
// ended.
bool playback_run(playback *p, const sound_clip *clip, filter_bank *filters, ph_stereo *out,
                  uint32_t count);

#endif
