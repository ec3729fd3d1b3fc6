// Composes world matrices from transforms, with AVX2. Every path performs the same operations in
// the same order, so scalar and eight-wide results are bit-identical.
#ifndef PH_MATRIX_COMPOSE_H
#define PH_MATRIX_COMPOSE_H

#include "base/simd.h"

#include <playhead/math.h>

#include <string.h>

enum { LANES = 8 };

// One matrix in each lane. The low half has the even objects and the high half the odd ones, which
// takes the fewest shuffles to load and store.
typedef struct wide_affine {
    __m256 m[3][4];
} wide_affine;

#define COMPOSE_INLINE static inline __attribute__((always_inline))

// Transposes each 128-bit half separately.
COMPOSE_INLINE void transpose(__m256 v[4]) {
    const __m256 low01 = _mm256_unpacklo_ps(v[0], v[1]);
    const __m256 high01 = _mm256_unpackhi_ps(v[0], v[1]);
    const __m256 low23 = _mm256_unpacklo_ps(v[2], v[3]);
    const __m256 high23 = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    v[1] = _mm256_shuffle_ps(low01, low23, 0xee);
    v[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    v[3] = _mm256_shuffle_ps(high01, high23, 0xee);
}

COMPOSE_INLINE void load_quats(const ph_quat quats[LANES], __m256 axes[4]) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) axes[i] = _mm256_loadu_ps(&quats[2 * i].x);
    transpose(axes);
}

// Axis `j` of object `i` is in lane (3 * i + j) % 8 of one of the three loads.
COMPOSE_INLINE void load_vectors(const ph_vec3 vectors[LANES], __m256 axes[3]) {
    const float *f = (const float *)vectors;
    const __m256 a = _mm256_loadu_ps(f), b = _mm256_loadu_ps(f + 8), c = _mm256_loadu_ps(f + 16);
    axes[0] = _mm256_permutevar8x32_ps(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24),
                                       _mm256_setr_epi32(0, 6, 4, 2, 3, 1, 7, 5));
    axes[1] = _mm256_permutevar8x32_ps(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x24), c, 0x49),
                                       _mm256_setr_epi32(1, 7, 5, 3, 4, 2, 0, 6));
    axes[2] = _mm256_permutevar8x32_ps(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x49), c, 0x92),
                                       _mm256_setr_epi32(2, 0, 6, 4, 5, 3, 1, 7));
}

// The ABI passes a ph_quat in two registers. Without this the compiler joins them through memory,
// causing a store-forwarding stall.
COMPOSE_INLINE __m128 quat_register(ph_quat q) {
    double halves[2];
    memcpy(halves, &q, sizeof q);
    double low = halves[0];
    double high = halves[1];
    __asm__("" : "+x"(low), "+x"(high));
    return _mm_castpd_ps(_mm_setr_pd(low, high));
}

#define SWIZZLE(v, x, y, z, w) _mm_permute_ps(v, _MM_SHUFFLE(w, z, y, x))

// Bit-identical to ph_quat_mul.
COMPOSE_INLINE __m128 quat_multiply(__m128 a, __m128 b) {
    const __m128 flip_w = _mm_setr_ps(0, 0, 0, -0.0f);
    const __m128 first = SWIZZLE(a, 3, 3, 3, 3) * b +
                         _mm_xor_ps(SWIZZLE(a, 0, 1, 2, 0) * SWIZZLE(b, 3, 3, 3, 0), flip_w);
    const __m128 second = SWIZZLE(a, 1, 2, 0, 1) * SWIZZLE(b, 2, 0, 1, 1) -
                          _mm_xor_ps(SWIZZLE(a, 2, 0, 1, 2) * SWIZZLE(b, 1, 2, 0, 2), flip_w);
    return first + _mm_xor_ps(second, flip_w);
}

COMPOSE_INLINE float quat_length_squared(__m128 q) {
    const __m128 squares = q * q;
    const __m128 pairs = squares + SWIZZLE(squares, 1, 0, 3, 2);
    return (pairs + SWIZZLE(pairs, 2, 2, 0, 0))[0];
}

// `T` is float or __m256.
#define COMPOSE(T, m, at, q, scale)                                                                \
    do {                                                                                           \
        const T x2 = (q)[0] + (q)[0], y2 = (q)[1] + (q)[1], z2 = (q)[2] + (q)[2];                  \
        const T xx = (q)[0] * x2, yy = (q)[1] * y2, zz = (q)[2] * z2;                              \
        const T xy = (q)[0] * y2, xz = (q)[0] * z2, yz = (q)[1] * z2;                              \
        const T wx = (q)[3] * x2, wy = (q)[3] * y2, wz = (q)[3] * z2;                              \
        (m)[0][0] = (1.0f - (yy + zz)) * (scale)[0];                                               \
        (m)[0][1] = (xy - wz) * (scale)[1];                                                        \
        (m)[0][2] = (xz + wy) * (scale)[2];                                                        \
        (m)[0][3] = (at)[0];                                                                       \
        (m)[1][0] = (xy + wz) * (scale)[0];                                                        \
        (m)[1][1] = (1.0f - (xx + zz)) * (scale)[1];                                               \
        (m)[1][2] = (yz - wx) * (scale)[2];                                                        \
        (m)[1][3] = (at)[1];                                                                       \
        (m)[2][0] = (xz - wy) * (scale)[0];                                                        \
        (m)[2][1] = (yz + wx) * (scale)[1];                                                        \
        (m)[2][2] = (1.0f - (xx + yy)) * (scale)[2];                                               \
        (m)[2][3] = (at)[2];                                                                       \
    } while (0)

COMPOSE_INLINE ph_affine compose_one(ph_vec3 at, ph_quat q, ph_vec3 scale) {
    const float position[] = {at.x, at.y, at.z};
    const float rotation[] = {q.x, q.y, q.z, q.w};
    const float size[] = {scale.x, scale.y, scale.z};
    ph_affine local;
    COMPOSE(float, local.m, position, rotation, size);
    return local;
}

COMPOSE_INLINE void compose_eight(const ph_vec3 *at, const ph_quat *q, const ph_vec3 *scale,
                                  wide_affine *local) {
    __m256 position[3];
    __m256 rotation[4];
    __m256 size[3];
    load_vectors(at, position);
    load_quats(q, rotation);
    load_vectors(scale, size);
    COMPOSE(__m256, local->m, position, rotation, size);
}

COMPOSE_INLINE void apply_parent(const ph_affine *parent, ph_affine *local) {
    const __m128 rows[] = {_mm_loadu_ps(local->m[0]), _mm_loadu_ps(local->m[1]),
                           _mm_loadu_ps(local->m[2])};
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        const float *p = parent->m[row];
        const __m128 sum = p[0] * rows[0] + p[1] * rows[1] + p[2] * rows[2];
        _mm_storeu_ps(local->m[row], _mm_blend_ps(sum, sum + p[3], 8));
    }
}

COMPOSE_INLINE void broadcast_matrix(const ph_affine *matrix, wide_affine *out) {
#pragma GCC unroll 12
    for (int i = 0; i < 12; i++) out->m[i / 4][i % 4] = _mm256_set1_ps(matrix->m[i / 4][i % 4]);
}

COMPOSE_INLINE void apply_wide_parent(const wide_affine *parent, wide_affine *local) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const __m256 x = local->m[0][i], y = local->m[1][i], z = local->m[2][i];
#pragma GCC unroll 3
        for (int row = 0; row < 3; row++) {
            const __m256 *p = parent->m[row];
            local->m[row][i] = p[0] * x + p[1] * y + p[2] * z;
            if (i == 3) local->m[row][i] += p[3];
        }
    }
}

COMPOSE_INLINE void store_eight(wide_affine *matrices, ph_affine out[LANES]) {
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) transpose(matrices->m[row]);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        const __m256 x = matrices->m[0][i], y = matrices->m[1][i], z = matrices->m[2][i];
        float *pair = (float *)&out[2 * i];
        _mm256_storeu_ps(pair, _mm256_permute2f128_ps(x, y, 0x20));
        _mm256_storeu_ps(pair + 8, _mm256_blend_ps(z, x, 0xf0));
        _mm256_storeu_ps(pair + 16, _mm256_permute2f128_ps(y, z, 0x31));
    }
}

#endif
