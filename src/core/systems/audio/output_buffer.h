// The output buffer of mixed sound. The session owns it, so it persists across levels and plays.
#ifndef PH_OUTPUT_BUFFER_H
#define PH_OUTPUT_BUFFER_H

#include "core/systems/audio/resampler.h"

#include <playhead/parts.h>
#include <playhead/session.h>

typedef struct speaker {
    uint32_t rate;
    bool muted;             // voices advance, but nothing is mixed
    const ph_scene *newest; // its sound files override the level's; may be NULL
    // For a voice from an earlier level. Returns NULL if the play has no level with that hash.
    const ph_scene *(*find_level)(const ph_session *session, uint64_t hash);
    filter_bank filters;

    ph_stereo *ring; // two seconds, allocated on first use
    uint32_t first, count;
} speaker;

void speaker_init(speaker *s, uint32_t rate);
void speaker_free(speaker *s);
float get_bus_volume(const ph_settings *settings, ph_bus bus);
// Clips and appends `frames`; NULL appends silence. On overflow the oldest frames are dropped.
void speaker_push(speaker *s, const ph_stereo *frames, uint32_t count);
uint32_t speaker_read(speaker *s, ph_stereo *frames, uint32_t capacity);

#endif
