// The audio output device, for the player and the editor.
#ifndef PH_AUDIO_OUTPUT_H
#define PH_AUDIO_OUTPUT_H

#include "base/allocation.h"

#include <playhead/session.h>

#include <SDL.h>

// Initialize with {0}.
typedef struct audio_output {
    SDL_AudioDeviceID device; // 0: not open
    bool open_attempted;
    double latency_seconds; // buffered so that a late frame causes no underrun
    double mean_queued_seconds;
    double queued_at;
    double position; // between `last` and the next frame, from 0 to 1
    ph_stereo last;
    ARRAY(ph_stereo) resampled;
} audio_output;

// Only the first call opens the device, so only it can fail.
ph_status audio_output_open(audio_output *s, ph_error *err);
// Queues frames at PH_USUAL_SOUND_RATE, played at `speed`. The first non-silent frames open the
// device, whose status is returned.
ph_status audio_output_play(audio_output *s, const ph_stereo *frames, uint32_t count, double speed,
                            ph_error *err);
// Discards the queued frames and pauses the device.
void audio_output_pause(audio_output *s);
void audio_output_close(audio_output *s);

#endif
