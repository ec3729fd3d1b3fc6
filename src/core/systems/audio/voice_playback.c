#include "core/systems/audio/voice_playback.h"

#include "base/allocation.h"
#include "base/simd.h"

enum { VECTOR_FRAMES = 4, BLOCK_FRAMES = 256, WINDOW_FRAMES = MAX_TAP_COUNT + 2048 };

static const float SAMPLE_SCALE = 1.0f / 32768;

// Depends only on the frame index, so that mixing and skipping are bit-identical.
static inline ph_stereo get_gain_after(const ramp *r, uint32_t frames) {
    if (r->done + frames >= r->length) return r->to;
    const float fraction = (float)(r->done + frames) / (float)r->length;
    return (ph_stereo){ph_lerp(r->from.left, r->to.left, fraction),
                       ph_lerp(r->from.right, r->to.right, fraction)};
}

static ph_stereo ramp_get_gain(const ramp *r) { return get_gain_after(r, 0); }

void ramp_toward(ramp *r, ph_stereo gain, uint32_t length) {
    if (gain.left != r->to.left || gain.right != r->to.right)
        *r = (ramp){ramp_get_gain(r), gain, .length = length};
}

// Copies the frames that the voice passes, from `first` on: it wraps at the loop's ends, and is
// silent outside the clip.
static void gather_frames(const playback *p, const sound_clip *clip, const int16_t *channel,
                          int64_t first, int16_t *window, int64_t count) {
    const int64_t start = clip->loop_start, length = clip->loop_end - start;
    const int64_t end = p->loops ? clip->loop_end : clip->frame_count;
    for (int64_t done = 0, run; done < count; done += run) {
        int64_t index = first + done;
        const bool wraps = index < start ? p->has_looped : p->loops && index >= end;
        if (wraps) index = start + ((index - start) % length + length) % length;
        if (index < 0 || index >= end) {
            run = index < 0 ? PH_MIN(-index, count - done) : count - done;
            memset(window + done, 0, (size_t)run * sizeof *window);
        } else {
            run = PH_MIN((wraps ? clip->loop_end : end) - index, count - done);
            memcpy(window + done, channel + index, (size_t)run * sizeof *window);
        }
    }
}

// Resamples up to `count` frames from the voice's position, and returns how many.
static uint32_t read_block(const playback *p, const sound_clip *clip, const sinc_filter *filter,
                           ph_stereo *block, uint32_t count) {
    const uint64_t max_advance = (uint64_t)(WINDOW_FRAMES - filter->tap_count) << POSITION_BITS;
    count = (uint32_t)PH_MIN(count, max_advance / p->stride + 1);
    const uint32_t fraction = (uint32_t)p->position;
    const int64_t first = (int64_t)(p->position >> POSITION_BITS) - get_filter_delay(filter);
    const int64_t span =
        (int64_t)((fraction + (count - 1) * p->stride) >> POSITION_BITS) + filter->tap_count;
    int16_t windows[2][WINDOW_FRAMES];
    for (size_t i = 0; i < clip->channel_count; i++)
        gather_frames(p, clip, clip->samples + i * clip->frame_count, first, windows[i], span);
    const resampler_input input = {windows[0], windows[clip->channel_count - 1], fraction,
                                   p->stride};
    resample_frames(filter, input, block, count);
    return count;
}

static inline void add_frame(ph_stereo *out, ph_stereo frame, ph_stereo gain) {
    out->left += frame.left * SAMPLE_SCALE * gain.left;
    out->right += frame.right * SAMPLE_SCALE * gain.right;
}

// `offset` is the index of the block's first frame within the tick.
static void add_block(const ramp *gain, const ph_stereo *block, ph_stereo *restrict out,
                      uint32_t offset, uint32_t count) {
    size_t i = 0;
    for (; i < count && gain->done + offset + i < gain->length; i++)
        add_frame(&out[offset + i], block[i], get_gain_after(gain, offset + (uint32_t)i));
    const float left = gain->to.left, right = gain->to.right;
    const __m256 gains = {left, right, left, right, left, right, left, right};
    for (; i + VECTOR_FRAMES <= count; i += VECTOR_FRAMES) {
        const __m256 scaled = _mm256_loadu_ps(&block[i].left) * SAMPLE_SCALE * gains;
        _mm256_storeu_ps(&out[offset + i].left, _mm256_loadu_ps(&out[offset + i].left) + scaled);
    }
    for (; i < count; i++) add_frame(&out[offset + i], block[i], gain->to);
}

static bool is_silent(const ramp *r) {
    const ph_stereo now = ramp_get_gain(r);
    return now.left == 0 && now.right == 0 && r->to.left == 0 && r->to.right == 0;
}

static void wrap_position(playback *p, const sound_clip *clip) {
    const uint64_t start = (uint64_t)clip->loop_start << POSITION_BITS;
    const uint64_t end = (uint64_t)clip->loop_end << POSITION_BITS;
    if (p->position < start) p->has_looped = false; // the file has changed
    if (!p->loops || p->position < end) return;
    p->position = start + (p->position - start) % (end - start);
    p->has_looped = true;
}

bool playback_run(playback *p, const sound_clip *clip, filter_bank *filters, ph_stereo *out,
                  uint32_t count) {
    const uint64_t end = (uint64_t)clip->frame_count << POSITION_BITS;
    const sinc_filter *filter =
        out && !is_silent(&p->gain) ? filter_bank_select(filters, p->stride) : NULL;
    wrap_position(p, clip);
    for (uint32_t done = 0; done < count && p->position < end;) {
        uint32_t run = count - done;
        if (!p->loops) run = (uint32_t)PH_MIN((end - p->position - 1) / p->stride + 1, run);
        if (filter) {
            ph_stereo block[BLOCK_FRAMES];
            run = read_block(p, clip, filter, block, PH_MIN(run, BLOCK_FRAMES));
            add_block(&p->gain, block, out, done, run);
        }
        p->position += run * p->stride;
        wrap_position(p, clip);
        done += run;
    }
    p->gain.done = PH_MIN(p->gain.done + count, p->gain.length);
    return p->position < end;
}
