#include "core/systems/audio/resampler.h"

#include "base/allocation.h"
#include "base/simd.h"

enum { VECTOR_TAPS = 16, BASE_PHASE_BITS = 7, Q15_BITS = 15 };

// Together these put the stopband 80 dB down. The width is in cycles per filter length.
static const double WINDOW_BETA = 8.4;
static const double TRANSITION_WIDTH = 5.4;

// `offset` is in input frames from the filter's centre, and `cutoff` in cycles per input frame.
static double evaluate_kernel(double offset, double cutoff, uint32_t tap_count) {
    const double x = 2 * offset / tap_count;
    // An exponential of a semicircle: nearly Kaiser's window, without its Bessel function.
    const double window = exp(WINDOW_BETA * (sqrt(1 - x * x) - 1));
    return window * (offset == 0 ? 2 * cutoff : sin(2 * M_PI * cutoff * offset) / (M_PI * offset));
}

static sinc_filter design_filter(uint32_t index) {
    const double max_stride = exp2((double)index / FILTERS_PER_OCTAVE);
    const uint32_t octave = index / FILTERS_PER_OCTAVE;
    // A longer kernel has smaller values, so it can keep up to two more bits without overflow.
    const uint32_t coefficient_bits = Q15_BITS + (octave >= 2) + (octave >= 3);
    sinc_filter filter = {
        .tap_count = VECTOR_TAPS * (uint32_t)ceil(BASE_TAP_COUNT * max_stride / VECTOR_TAPS),
        // A longer kernel is smoother, so it needs fewer phases.
        .phase_bits = BASE_PHASE_BITS - octave,
        .coefficient_unit = 1 / (float)(1 << coefficient_bits),
    };
    const double cutoff = 0.5 / max_stride - TRANSITION_WIDTH / 2 / filter.tap_count;
    const uint32_t phase_count = 1u << filter.phase_bits;
    const size_t size = (size_t)(phase_count + 1) * filter.tap_count * sizeof(int16_t);
    filter.coefficients = check_allocation(aligned_alloc(sizeof(__m256i), size));
    int16_t *coefficient = filter.coefficients;
    for (uint32_t phase = 0; phase <= phase_count; phase++) {
        const double centre = get_filter_delay(&filter) + (double)phase / phase_count;
        for (uint32_t tap = 0; tap < filter.tap_count; tap++) {
            const double value = evaluate_kernel(tap - centre, cutoff, filter.tap_count);
            *coefficient++ = (int16_t)lrint(value * (1 << coefficient_bits));
        }
    }
    return filter;
}

const sinc_filter *filter_bank_select(filter_bank *bank, uint64_t stride) {
    const double octaves =
        stride >> POSITION_BITS == 0 ? 0 : log2((double)stride) - (double)POSITION_BITS;
    const uint32_t index =
        PH_MIN((uint32_t)ceil(octaves * FILTERS_PER_OCTAVE), (uint32_t)PH_COUNT(bank->filters) - 1);
    if (!bank->filters[index].coefficients) bank->filters[index] = design_filter(index);
    return &bank->filters[index];
}

void filter_bank_free(filter_bank *bank) {
    for (size_t i = 0; i < PH_COUNT(bank->filters); i++) free(bank->filters[i].coefficients);
}

static inline __m256i load_taps(const int16_t *first) {
    return _mm256_loadu_si256((const __m256i *)first);
}

// Each 32-bit lane takes two adjacent taps of every vector, so none overflows. Their total could,
// and is taken in floats.
static inline ph_stereo convolve(const sinc_filter *filter, uint32_t tap_count,
                                 const resampler_input *input, bool is_stereo) {
    const size_t first = input->position >> POSITION_BITS;
    const uint64_t phase = (uint64_t)(uint32_t)input->position << filter->phase_bits;
    const int16_t *row = filter->coefficients + (phase >> POSITION_BITS) * tap_count;
    const __m256i fraction =
        _mm256_set1_epi16((int16_t)((uint32_t)phase >> (POSITION_BITS - Q15_BITS)));
    __m256i left = _mm256_setzero_si256();
    __m256i right = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t tap = 0; tap < tap_count; tap += VECTOR_TAPS) {
        const __m256i lower = load_taps(row + tap);
        const __m256i difference = _mm256_sub_epi16(load_taps(row + tap_count + tap), lower);
        const __m256i weights = _mm256_add_epi16(lower, _mm256_mulhrs_epi16(difference, fraction));
        left = _mm256_add_epi32(left,
                                _mm256_madd_epi16(weights, load_taps(input->left + first + tap)));
        if (!is_stereo) continue;
        right = _mm256_add_epi32(right,
                                 _mm256_madd_epi16(weights, load_taps(input->right + first + tap)));
    }
    if (!is_stereo) right = left;
    const __m256 a = _mm256_cvtepi32_ps(left), b = _mm256_cvtepi32_ps(right);
    const __m256 frames = _mm256_unpacklo_ps(a, b) + _mm256_unpackhi_ps(a, b);
    const __m128 pair = _mm256_castps256_ps128(frames) + _mm256_extractf128_ps(frames, 1);
    const __m128 sum = (pair + _mm_movehl_ps(pair, pair)) * filter->coefficient_unit;
    return (ph_stereo){sum[0], sum[1]};
}

// Inlined, so that constant arguments unroll the inner loop.
static inline __attribute__((always_inline)) void
convolve_frames(sinc_filter filter, uint32_t tap_count, resampler_input input,
                ph_stereo *restrict out, uint32_t count) {
    if (input.left == input.right) {
        for (uint32_t i = 0; i < count; i++, input.position += input.stride)
            out[i] = convolve(&filter, tap_count, &input, false);
    } else {
        for (uint32_t i = 0; i < count; i++, input.position += input.stride)
            out[i] = convolve(&filter, tap_count, &input, true);
    }
}

void resample_frames(const sinc_filter *filter, resampler_input input, ph_stereo *out,
                     uint32_t count) {
    if (input.stride == (uint64_t)1 << POSITION_BITS && input.position == 0) {
        const uint32_t delay = get_filter_delay(filter);
        for (size_t i = 0; i < count; i++)
            out[i] = (ph_stereo){input.left[delay + i], input.right[delay + i]};
    } else if (filter->tap_count == BASE_TAP_COUNT) {
        convolve_frames(*filter, BASE_TAP_COUNT, input, out, count);
    } else if (filter->tap_count == BASE_TAP_COUNT + VECTOR_TAPS) {
        convolve_frames(*filter, BASE_TAP_COUNT + VECTOR_TAPS, input, out, count);
    } else {
        convolve_frames(*filter, filter->tap_count, input, out, count);
    }
}
