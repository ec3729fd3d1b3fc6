#include "player/window/audio_output.h"

#include "platform/real_time.h"

enum { DEVICE_FRAMES = PH_USUAL_SOUND_RATE / 100 };

#define MIN_LATENCY_SECONDS 0.03
#define MAX_LATENCY_SECONDS 0.2
// Audio is dropped while the queue exceeds the target latency by this much, as after a long step.
#define MAX_LAG_SECONDS 0.12

ph_status audio_output_open(audio_output *s, ph_error *err) {
    if (s->open_attempted) return PH_OK;
    *s = (audio_output){.open_attempted = true, .latency_seconds = MIN_LATENCY_SECONDS};
    const SDL_AudioSpec requested = {.freq = PH_USUAL_SOUND_RATE,
                                     .format = AUDIO_F32SYS,
                                     .channels = 2,
                                     .samples = DEVICE_FRAMES};
    const bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (started) s->device = SDL_OpenAudioDevice(NULL, 0, &requested, NULL, 0);
    if (s->device) return PH_OK;
    ph_error_set(err, PH_UNAVAILABLE, "there is no sound device (%s), so play is silent",
                 SDL_GetError());
    if (started) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return PH_UNAVAILABLE;
}

static bool is_silent(const ph_stereo *frames, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (frames[i].left != 0 || frames[i].right != 0) return false;
    }
    return true;
}

static void resample_frames(audio_output *s, const ph_stereo *frames, uint32_t count,
                            double speed) {
    if (speed == 1) s->position = 0; // so that samples pass through unchanged
    for (uint32_t i = 0; i < count; i++) {
        while (s->position < 1) {
            const float fraction = (float)s->position;
            ARRAY_PUSH(s->resampled,
                       (ph_stereo){ph_lerp(s->last.left, frames[i].left, fraction),
                                   ph_lerp(s->last.right, frames[i].right, fraction)});
            s->position += speed;
        }
        s->position -= 1;
        s->last = frames[i];
    }
}

// The queue is empty. If audio was still arriving, the target latency was too low and is raised.
static void recover_from_underrun(audio_output *s, double gap_seconds) {
    if (gap_seconds < MAX_LATENCY_SECONDS)
        s->latency_seconds = fmin(1.5 * fmax(s->latency_seconds, gap_seconds), MAX_LATENCY_SECONDS);
    s->mean_queued_seconds = s->latency_seconds;
    for (uint32_t i = 0; i < (uint32_t)(s->latency_seconds * (double)PH_USUAL_SOUND_RATE); i++)
        ARRAY_PUSH(s->resampled, (ph_stereo){0});
    SDL_PauseAudioDevice(s->device, 0);
}

// Returns a speed factor, inaudibly close to 1, that moves the queue's length toward the target
// latency. This corrects the device's clock drift. A target that one stall raised also decays.
static double correct_drift(audio_output *s, double queued_seconds, double gap_seconds) {
    const double rate_adjustment = 0.004, decay_rate = 0.002, elapsed = fmin(gap_seconds, 1);
    s->latency_seconds = fmax(s->latency_seconds - decay_rate * elapsed, MIN_LATENCY_SECONDS);
    s->mean_queued_seconds += (queued_seconds - s->mean_queued_seconds) * elapsed;
    const double fill_ratio = s->mean_queued_seconds / s->latency_seconds;
    return fill_ratio > 1.3 ? 1 + rate_adjustment : fill_ratio < 0.7 ? 1 - rate_adjustment : 1;
}

ph_status audio_output_play(audio_output *s, const ph_stereo *frames, uint32_t count, double speed,
                            ph_error *err) {
    if (count == 0 || (!s->device && is_silent(frames, count))) return PH_OK;
    const ph_status status = audio_output_open(s, err);
    if (!s->device) return status;
    const double now = os_now(), rate = (double)PH_USUAL_SOUND_RATE;
    const double queued = SDL_GetQueuedAudioSize(s->device) / (sizeof(ph_stereo) * rate);
    s->resampled.count = 0;
    if (queued == 0) {
        recover_from_underrun(s, now - s->queued_at);
    } else {
        speed *= correct_drift(s, queued, now - s->queued_at);
    }
    s->queued_at = now;
    if (queued > s->latency_seconds + MAX_LAG_SECONDS) return PH_OK;
    const uint32_t used_count = PH_MIN(count, (uint32_t)(MAX_LATENCY_SECONDS * rate * speed));
    resample_frames(s, frames + count - used_count, used_count, speed);
    SDL_QueueAudio(s->device, s->resampled.items, s->resampled.count * (uint32_t)sizeof(ph_stereo));
    return PH_OK;
}

void audio_output_pause(audio_output *s) {
    if (!s->device || s->queued_at == 0) return;
    SDL_PauseAudioDevice(s->device, 1);
    SDL_ClearQueuedAudio(s->device);
    s->queued_at = 0;
    s->last = (ph_stereo){0};
}

void audio_output_close(audio_output *s) {
    if (s->device) {
        SDL_CloseAudioDevice(s->device);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    ARRAY_FREE(s->resampled);
    *s = (audio_output){0};
}
