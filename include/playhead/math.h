// Vectors, rotations and matrices. Y is up, space is right-handed, and angles are in degrees.
// Everything here gives the same bits on every machine, which the C library's sinf does not.
#ifndef PLAYHEAD_MATH_H
#define PLAYHEAD_MATH_H

#include <playhead/api.h>

#include <math.h>

typedef struct ph_vec2 {
    float x, y;
} ph_vec2;

typedef struct ph_vec3 {
    float x, y, z;
} ph_vec3;

typedef struct ph_vec4 {
    float x, y, z, w;
} ph_vec4;

/// Linear RGB.
typedef struct ph_color {
    float r, g, b;
} ph_color;

/// A rotation, of length 1.
typedef struct ph_quat {
    float x, y, z, w;
} ph_quat;

/// Scales, then rotates, then moves.
typedef struct ph_transform {
    ph_vec3 at;
    ph_quat rotation;
    ph_vec3 scale;
} ph_transform;

/// The top three rows of a 4×4 matrix. The last column is the position.
typedef struct ph_affine {
    float m[3][4];
} ph_affine;

/// Rows first, like ph_affine.
typedef struct ph_mat4 {
    float m[4][4];
} ph_mat4;

typedef struct ph_bounds {
    ph_vec3 min, max;
} ph_bounds;

typedef struct ph_ray {
    ph_vec3 from, direction;
} ph_ray;

#define PH_RADIANS_PER_DEGREE 0.017453292519943295f
#define PH_QUAT_IDENTITY (PH_LITERAL_(ph_quat){0, 0, 0, 1})
#define PH_TRANSFORM_IDENTITY (PH_LITERAL_(ph_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define PH_AFFINE_IDENTITY (PH_LITERAL_(ph_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})
#define PH_UP (PH_LITERAL_(ph_vec3){0, 1, 0})

// Numbers

PH_API float ph_sin_deg(float degrees);
PH_API float ph_cos_deg(float degrees);
PH_API float ph_tan_deg(float degrees);
/// The angle from +X to (x, y), from -180 to 180.
PH_API float ph_atan2_deg(float y, float x);
/// Arguments outside -1 to 1 are clamped.
PH_API float ph_asin_deg(float sine);
PH_API float ph_acos_deg(float cosine);
PH_API float ph_exp(float x);

static inline float ph_min(float a, float b) { return b < a ? b : a; }
static inline float ph_max(float a, float b) { return b > a ? b : a; }
static inline float ph_clamp(float x, float low, float high) {
    return ph_min(ph_max(x, low), high);
}
static inline float ph_lerp(float from, float to, float t) { return from + (to - from) * t; }

// Vectors

static inline ph_vec3 ph_v3(float x, float y, float z) { return PH_LITERAL_(ph_vec3){x, y, z}; }
static inline ph_vec3 ph_vec3_add(ph_vec3 a, ph_vec3 b) {
    return ph_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline ph_vec3 ph_vec3_sub(ph_vec3 a, ph_vec3 b) {
    return ph_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
/// Component-wise product.
static inline ph_vec3 ph_vec3_mul(ph_vec3 a, ph_vec3 b) {
    return ph_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline ph_vec3 ph_vec3_scale(ph_vec3 v, float factor) {
    return ph_v3(v.x * factor, v.y * factor, v.z * factor);
}
static inline float ph_vec3_dot(ph_vec3 a, ph_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline ph_vec3 ph_vec3_cross(ph_vec3 a, ph_vec3 b) {
    return ph_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline float ph_vec3_length(ph_vec3 v) { return sqrtf(ph_vec3_dot(v, v)); }
static inline float ph_vec3_distance(ph_vec3 a, ph_vec3 b) {
    return ph_vec3_length(ph_vec3_sub(a, b));
}
/// Zero stays zero.
static inline ph_vec3 ph_vec3_normalize(ph_vec3 v) {
    const float length = ph_vec3_length(v);
    return length > 0 ? ph_v3(v.x / length, v.y / length, v.z / length) : v;
}
static inline ph_vec3 ph_vec3_lerp(ph_vec3 from, ph_vec3 to, float t) {
    return ph_v3(ph_lerp(from.x, to.x, t), ph_lerp(from.y, to.y, t), ph_lerp(from.z, to.z, t));
}
static inline bool ph_vec3_equal(ph_vec3 a, ph_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline bool ph_vec3_finite(ph_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// Rotations

/// Turns by `second` after `first`.
static inline ph_quat ph_quat_mul(ph_quat second, ph_quat first) {
    const ph_quat a = second;
    const ph_quat b = first;
    return PH_LITERAL_(ph_quat){
        (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
        (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
        (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
        (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
    };
}
static inline float ph_quat_dot(ph_quat a, ph_quat b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}
static inline ph_quat ph_quat_inverse(ph_quat q) {
    return PH_LITERAL_(ph_quat){-q.x, -q.y, -q.z, q.w};
}
/// Removes the drift that repeated products build up. Zero becomes no rotation.
static inline ph_quat ph_quat_normalize(ph_quat q) {
    const float length = sqrtf(ph_quat_dot(q, q));
    return length > 0 ? PH_LITERAL_(ph_quat){q.x / length, q.y / length, q.z / length, q.w / length}
                      : PH_QUAT_IDENTITY;
}
static inline ph_vec3 ph_quat_rotate(ph_quat q, ph_vec3 v) {
    const ph_vec3 axis = {q.x, q.y, q.z};
    const ph_vec3 t = ph_vec3_scale(ph_vec3_cross(axis, v), 2);
    return ph_vec3_add(ph_vec3_add(v, ph_vec3_scale(t, q.w)), ph_vec3_cross(axis, t));
}
/// Normalized linear interpolation along the shortest arc; adequate for one tick's rotation.
static inline ph_quat ph_quat_lerp(ph_quat from, ph_quat to, float t) {
    const float side = ph_quat_dot(from, to) < 0 ? -1.0f : 1.0f;
    return ph_quat_normalize(
        PH_LITERAL_(ph_quat){ph_lerp(from.x, to.x * side, t), ph_lerp(from.y, to.y * side, t),
                             ph_lerp(from.z, to.z * side, t), ph_lerp(from.w, to.w * side, t)});
}
/// Spherical interpolation along the shortest arc, at constant speed.
PH_API ph_quat ph_quat_slerp(ph_quat from, ph_quat to, float t);
/// `axis` may have any length.
PH_API ph_quat ph_quat_about(ph_vec3 axis, float degrees);
/// Turns about X, then Y, then Z, as `rotate` does in a scene file.
PH_API ph_quat ph_quat_from_angles(ph_vec3 degrees);
PH_API ph_vec3 ph_quat_to_angles(ph_quat q);
/// Points -Z along `forward`, with +Y as near to `up` as it can be.
PH_API ph_quat ph_quat_facing(ph_vec3 forward, ph_vec3 up);

// Matrices

static inline ph_vec3 ph_affine_position(const ph_affine *a) {
    return ph_v3(a->m[0][3], a->m[1][3], a->m[2][3]);
}
/// Where the X, Y or Z axis (0, 1 or 2) points, scale included.
static inline ph_vec3 ph_affine_axis(const ph_affine *a, int axis) {
    return ph_v3(a->m[0][axis], a->m[1][axis], a->m[2][axis]);
}
static inline ph_vec3 ph_affine_direction(const ph_affine *a, ph_vec3 v) {
    return ph_v3(a->m[0][0] * v.x + a->m[0][1] * v.y + a->m[0][2] * v.z,
                 a->m[1][0] * v.x + a->m[1][1] * v.y + a->m[1][2] * v.z,
                 a->m[2][0] * v.x + a->m[2][1] * v.y + a->m[2][2] * v.z);
}
static inline ph_vec3 ph_affine_point(const ph_affine *a, ph_vec3 point) {
    return ph_vec3_add(ph_affine_direction(a, point), ph_affine_position(a));
}
PH_API ph_affine ph_affine_from_transform(ph_transform transform);
/// Drops any shear. A mirror becomes a negative X scale.
PH_API ph_transform ph_affine_to_transform(const ph_affine *a);
/// Applies `outer` after `inner`.
PH_API ph_affine ph_affine_mul(const ph_affine *outer, const ph_affine *inner);
/// Returns zeros for a singular matrix.
PH_API ph_affine ph_affine_inverse(const ph_affine *a);
/// Returns the axis-aligned bounds of `bounds` transformed by `a`.
PH_API ph_bounds ph_affine_bounds(const ph_affine *a, ph_bounds bounds);
PH_API ph_bounds ph_bounds_union(ph_bounds a, ph_bounds b);

PH_API ph_mat4 ph_mat4_from_affine(const ph_affine *a);
PH_API ph_mat4 ph_mat4_mul(const ph_mat4 *outer, const ph_mat4 *inner);
PH_API ph_vec4 ph_mat4_point(const ph_mat4 *a, ph_vec3 point);

#endif
