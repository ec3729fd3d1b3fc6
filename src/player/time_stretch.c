// Repeats or skips short runs of the input. Each jump lands where the waveform best matches the end
// of the output, so that a tone continues in phase.
#include "player/time_stretch.h"

enum {
    FRAMES_PER_MS = PH_USUAL_SOUND_RATE / 1000,
    MIN_REPEAT_FRAMES = 8 * FRAMES_PER_MS,
    MAX_REPEAT_FRAMES = 20 * FRAMES_PER_MS,
    SKIP_SEARCH_FRAMES = 8 * FRAMES_PER_MS,
    MATCH_FRAMES = 5 * FRAMES_PER_MS,
    HISTORY_FRAMES = MAX_REPEAT_FRAMES + MATCH_FRAMES,
    JOIN_FRAMES = 2 * FRAMES_PER_MS,
    MAX_IMBALANCE_FRAMES = 500 * FRAMES_PER_MS,
    // Longer than a tick at the lowest speed. A hit stop that holds for longer fades to silence.
    MAX_SUSTAIN_FRAMES = 300 * FRAMES_PER_MS,
    FADE_FRAMES = 10 * FRAMES_PER_MS,
};

// The fraction of elapsed time by which a device's drift correction consumes a surplus.
#define SURPLUS_DECAY 0.004

// The squared difference between the frames before `a` and those before `b`.
static float measure_mismatch(const ph_stereo *a, const ph_stereo *b) {
    float sum = 0;
    for (int i = -MATCH_FRAMES; i < 0; i++) {
        const float left = a[i].left - b[i].left, right = a[i].right - b[i].right;
        sum += left * left + right * right;
    }
    return sum;
}

// Returns the index from `first` to `last` that best continues the source at `from`.
static uint32_t find_jump_target(const ph_stereo *source, uint32_t from, uint32_t first,
                                 uint32_t last) {
    uint32_t best_index = last;
    float best_mismatch = measure_mismatch(source + from, source + last);
    for (uint32_t index = first; index < last && best_mismatch > 0; index++) {
        const float mismatch = measure_mismatch(source + from, source + index);
        if (mismatch >= best_mismatch) continue;
        best_mismatch = mismatch;
        best_index = index;
    }
    return best_index;
}

static float clamp_sample(float sample) { return PH_MIN(PH_MAX(sample, -1.0f), 1.0f); }

// Outputs the source from `to` to its end, after output that ended at `from`. The step between the
// two is spread over JOIN_FRAMES.
static void append_output(time_stretcher *s, uint32_t from, uint32_t to) {
    const ph_stereo *source = s->source.items;
    const ph_stereo step = {source[from - 1].left - source[to - 1].left,
                            source[from - 1].right - source[to - 1].right};
    const float fade = (s->repeated_frames > MAX_SUSTAIN_FRAMES ? 1.0f : -1.0f) / FADE_FRAMES;
    for (uint32_t i = to; i < s->source.count; i++) {
        const float weight = PH_MAX(1 - (float)(i - to + 1) / JOIN_FRAMES, 0.0f);
        s->attenuation = PH_MIN(PH_MAX(s->attenuation + fade, 0.0f), 1.0f);
        const float gain = 1 - s->attenuation;
        ARRAY_PUSH(s->output,
                   (ph_stereo){gain * clamp_sample(source[i].left + weight * step.left),
                               gain * clamp_sample(source[i].right + weight * step.right)});
    }
    s->deficit_frames -= s->source.count - to;
}

// Leaves HISTORY_FRAMES of the earlier input before `frames`.
static void append_source(time_stretcher *s, const ph_stereo *frames, uint32_t count) {
    while (s->source.count < HISTORY_FRAMES) ARRAY_PUSH(s->source, (ph_stereo){0});
    memmove(s->source.items, s->source.items + s->source.count - HISTORY_FRAMES,
            HISTORY_FRAMES * sizeof(ph_stereo));
    s->source.count = HISTORY_FRAMES;
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(s->source, frames[i]);
}

// The output must last until the next tick, which at the normal pace is exactly the input's length.
static void add_due_frames(time_stretcher *s, uint32_t count, stretch_interval interval) {
    const double lookahead = fmin(interval.stats.next_tick_seconds, interval.tick_seconds);
    double due = (interval.seconds + lookahead - s->lookahead_seconds) * PH_USUAL_SOUND_RATE;
    if (interval.stats.dropped_seconds > 0) due = fmin(due, count);
    if (!s->is_running) due = count;
    if (s->deficit_frames < 0)
        s->deficit_frames = fmin(s->deficit_frames + SURPLUS_DECAY * fabs(due), 0);
    s->deficit_frames = fmax(s->deficit_frames, -MAX_IMBALANCE_FRAMES) +
                        fmin(due, (double)count + MAX_IMBALANCE_FRAMES);
    s->lookahead_seconds = lookahead;
}

void time_stretch_process(time_stretcher *s, const ph_stereo *frames, uint32_t count,
                          stretch_interval interval) {
    const bool is_playing = isfinite(interval.stats.next_tick_seconds);
    if (!is_playing) time_stretch_reset(s);
    add_due_frames(s, count, interval);
    s->is_running = is_playing;
    s->output.count = 0;
    append_source(s, frames, count);
    const uint32_t end = s->source.count;
    if (count > 0) s->repeated_frames = 0;

    uint32_t start = HISTORY_FRAMES;
    const double surplus = count - s->deficit_frames;
    if (surplus > MAX_REPEAT_FRAMES + FRAMES_PER_MS && count > JOIN_FRAMES) {
        const uint32_t skipped = (uint32_t)fmin(surplus, count - JOIN_FRAMES);
        start = find_jump_target(s->source.items, start,
                                 start + skipped - PH_MIN(skipped / 2, SKIP_SEARCH_FRAMES),
                                 start + skipped);
    }
    append_output(s, HISTORY_FRAMES, start);

    if (s->deficit_frames <= FRAMES_PER_MS) return;
    start =
        find_jump_target(s->source.items, end, end - MAX_REPEAT_FRAMES, end - MIN_REPEAT_FRAMES);
    while (s->deficit_frames > FRAMES_PER_MS) {
        append_output(s, end, start);
        s->repeated_frames += end - start;
    }
}

void time_stretch_reset(time_stretcher *s) {
    s->is_running = false;
    s->deficit_frames = 0;
}

void time_stretch_free(time_stretcher *s) {
    ARRAY_FREE(s->source);
    ARRAY_FREE(s->output);
}
