// Band-limited interpolation with polyphase windowed-sinc filters. It keeps no state between
// frames, so a voice can change pitch on any tick and resume exactly after a seek.
#ifndef PH_RESAMPLER_H
#define PH_RESAMPLER_H

#include <playhead/session.h>

// Positions and strides count input frames, with this many bits after the point.
enum { POSITION_BITS = 32 };

enum {
    // Of a filter for strides up to 1. A longer stride needs proportionally more.
    BASE_TAP_COUNT = 48,
    FILTERS_PER_OCTAVE = 8,
    FILTER_OCTAVE_COUNT = 7,
    MAX_TAP_COUNT = BASE_TAP_COUNT << FILTER_OCTAVE_COUNT,
};

typedef struct sinc_filter {
    int16_t *coefficients; // 2^phase_bits + 1 rows of tap_count
    uint32_t tap_count, phase_bits;
    float coefficient_unit; // the value of a coefficient of 1
} sinc_filter;

// Initialize with {0}. Each filter is computed on its first use.
typedef struct filter_bank {
    sinc_filter filters[FILTERS_PER_OCTAVE * FILTER_OCTAVE_COUNT + 1];
} filter_bank;

// The filter that stops what is above the Nyquist frequency of both the input and the output.
const sinc_filter *filter_bank_select(filter_bank *bank, uint64_t stride);
void filter_bank_free(filter_bank *bank);

// The filter reads this many frames before a position's own, and one more than that after it.
static inline uint32_t get_filter_delay(const sinc_filter *filter) {
    return filter->tap_count / 2 - 1;
}

typedef struct resampler_input {
    // They start the filter's delay before position 0. For mono, both are the same.
    const int16_t *left, *right;
    uint64_t position, stride;
} resampler_input;

// Writes `count` frames, in the input's units.
void resample_frames(const sinc_filter *filter, resampler_input input, ph_stereo *out,
                     uint32_t count);

#endif
