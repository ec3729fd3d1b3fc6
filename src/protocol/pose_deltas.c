#include "protocol/pose_deltas.h"

#include "base/allocation.h"
#include "base/float_bits.h"

enum { MIN_EXPONENT = -60, MAX_POSITION_EXPONENT = -6, FLOAT_BIAS = 127, MANTISSA_BITS = 23 };

size_t deltas_get_size(const page_deltas *deltas) {
    size_t count = 0;
    for (size_t i = 0; i < PH_COUNT(deltas->mask); i++)
        count += (size_t)__builtin_popcountll(deltas->mask[i]);
    return sizeof deltas->mask + count * sizeof(pose_delta);
}

// Magnitudes compare as their bits do, and a NaN is the largest.
static uint32_t get_magnitude_bits(float value) { return get_float_bits(value) & INT32_MAX; }

static int get_exponent(uint32_t magnitude_bits) {
    return (int)(magnitude_bits >> MANTISSA_BITS) - FLOAT_BIAS;
}

// ldexpf would take most of the encoder's time.
static float make_power_of_two(int exponent) {
    const uint32_t bits = (uint32_t)(exponent + FLOAT_BIAS) << MANTISSA_BITS;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Returns the exponent of a step, 128 of which exceed the magnitude.
static int choose_step_exponent(uint32_t magnitude_bits) {
    return PH_MAX(get_exponent(magnitude_bits) - 6, MIN_EXPONENT);
}

static bool encode_pose(const ph_affine *key, const ph_affine *pose, pose_delta *delta) {
    float differences[3][4];
    uint32_t max_differences[4] = {0}, max_elements[4] = {0};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 4; i++) {
            differences[row][i] = pose->m[row][i] - key->m[row][i];
            const uint32_t difference = get_magnitude_bits(differences[row][i]);
            const uint32_t element = get_magnitude_bits(pose->m[row][i]);
            max_differences[i] = PH_MAX(max_differences[i], difference);
            max_elements[i] = PH_MAX(max_elements[i], element);
        }
    }
    const int basis = choose_step_exponent(
        PH_MAX(PH_MAX(max_differences[0], max_differences[1]), max_differences[2]));
    const int position = choose_step_exponent(max_differences[3]);
    const int scale =
        get_exponent(PH_MAX(PH_MAX(max_elements[0], max_elements[1]), max_elements[2]));
    if (position > MAX_POSITION_EXPONENT || basis > PH_MIN(scale - 5, -MIN_EXPONENT)) return false;

    const float basis_factor = make_power_of_two(-basis);
    const float factors[4] = {basis_factor, basis_factor, basis_factor,
                              make_power_of_two(-position)};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 4; i++) {
            const int steps = (int)(differences[row][i] * factors[i] + 128.5f); // rounds
            delta->elements[row][i] = (int8_t)(PH_MIN(steps, 255) - 128);
        }
    }
    delta->basis_exponent = (int8_t)basis;
    delta->position_exponent = (int8_t)position;
    return true;
}

bool deltas_encode(const ph_affine keys[PH_PAGE_SIZE], const ph_affine poses[PH_PAGE_SIZE],
                   page_deltas *deltas) {
    memset(deltas->mask, 0, sizeof deltas->mask);
    pose_delta *next = deltas->items;
    for (uint32_t slot = 0; slot < PH_PAGE_SIZE; slot++) {
        if (memcmp(&keys[slot], &poses[slot], sizeof *poses) == 0) continue;
        if (!encode_pose(&keys[slot], &poses[slot], next++)) return false;
        deltas->mask[slot / 64] |= (uint64_t)1 << slot % 64;
    }
    return true;
}

void deltas_apply(const page_deltas *deltas, ph_affine poses[PH_PAGE_SIZE]) {
    const pose_delta *delta = deltas->items;
    for (uint32_t slot = 0; slot < PH_PAGE_SIZE; slot++) {
        if (!(deltas->mask[slot / 64] >> slot % 64 & 1)) continue;
        const float basis_step = make_power_of_two(delta->basis_exponent);
        const float steps[4] = {basis_step, basis_step, basis_step,
                                make_power_of_two(delta->position_exponent)};
        for (int row = 0; row < 3; row++) {
            for (int i = 0; i < 4; i++)
                poses[slot].m[row][i] += (float)delta->elements[row][i] * steps[i];
        }
        delta++;
    }
}
