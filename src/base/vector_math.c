#include <playhead/math.h>

ph_quat ph_quat_about(ph_vec3 axis, float degrees) {
    if (ph_vec3_dot(axis, axis) == 0) return PH_QUAT_IDENTITY;
    const ph_vec3 v = ph_vec3_scale(ph_vec3_normalize(axis), ph_sin_deg(degrees / 2));
    return (ph_quat){v.x, v.y, v.z, ph_cos_deg(degrees / 2)};
}

ph_quat ph_quat_slerp(ph_quat from, ph_quat to, float t) {
    ph_quat delta = ph_quat_mul(to, ph_quat_inverse(from));
    if (delta.w < 0) delta = (ph_quat){-delta.x, -delta.y, -delta.z, -delta.w};
    const ph_vec3 axis = {delta.x, delta.y, delta.z};
    const float degrees = 2 * ph_atan2_deg(ph_vec3_length(axis), delta.w);
    return ph_quat_mul(ph_quat_about(axis, degrees * t), from);
}

ph_quat ph_quat_from_angles(ph_vec3 degrees) {
    if (ph_vec3_equal(degrees, (ph_vec3){0})) return PH_QUAT_IDENTITY;
    const ph_vec3 half = ph_vec3_scale(degrees, 0.5f);
    const ph_quat x = {ph_sin_deg(half.x), 0, 0, ph_cos_deg(half.x)};
    const ph_quat y = {0, ph_sin_deg(half.y), 0, ph_cos_deg(half.y)};
    const ph_quat z = {0, 0, ph_sin_deg(half.z), ph_cos_deg(half.z)};
    return ph_quat_mul(z, ph_quat_mul(y, x));
}

static float wrap_degrees(float degrees) {
    if (degrees > 180) return degrees - 360;
    return degrees <= -180 ? degrees + 360 : degrees;
}

// From the half sum and half difference of the X and Z angles, which stay exact near the poles,
// where reading the matrix loses them.
ph_vec3 ph_quat_to_angles(ph_quat q) {
    const ph_vec3 sum = {q.w - q.y, q.z + q.x, 0};
    const ph_vec3 difference = {q.w + q.y, q.z - q.x, 0};
    const float sum_length = ph_vec3_length(sum);
    const float difference_length = ph_vec3_length(difference);
    float half_sum = ph_atan2_deg(sum.y, sum.x);
    float half_difference = ph_atan2_deg(difference.y, difference.x);
    if (sum_length < 1e-6f) half_sum = -half_difference;
    if (difference_length < 1e-6f) half_difference = -half_sum;
    return ph_v3(wrap_degrees(half_sum - half_difference),
                 2 * ph_atan2_deg(difference_length, sum_length) - 90,
                 wrap_degrees(half_sum + half_difference));
}

// Works from the largest component, so that it never divides by a small one.
static ph_quat quat_from_axes(ph_vec3 x, ph_vec3 y, ph_vec3 z) {
    ph_quat q;
    if (x.x + y.y + z.z > 0) {
        q = (ph_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (ph_quat){1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (ph_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    } else {
        q = (ph_quat){x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    }
    return ph_quat_normalize(q);
}

ph_quat ph_quat_facing(ph_vec3 forward, ph_vec3 up) {
    const ph_vec3 z = ph_vec3_normalize(ph_vec3_scale(forward, -1));
    if (ph_vec3_dot(z, z) == 0) return PH_QUAT_IDENTITY;
    ph_vec3 x = ph_vec3_cross(ph_vec3_normalize(up), z);
    if (ph_vec3_length(x) < 1e-6f) {
        x = ph_vec3_cross(fabsf(z.y) > 0.5f ? ph_v3(0, 0, -z.y) : PH_UP, z);
    }
    x = ph_vec3_normalize(x);
    return quat_from_axes(x, ph_vec3_cross(z, x), z);
}

ph_affine ph_affine_from_transform(ph_transform transform) {
    const ph_quat q = transform.rotation;
    const ph_vec3 x = ph_vec3_scale(ph_quat_rotate(q, ph_v3(1, 0, 0)), transform.scale.x);
    const ph_vec3 y = ph_vec3_scale(ph_quat_rotate(q, ph_v3(0, 1, 0)), transform.scale.y);
    const ph_vec3 z = ph_vec3_scale(ph_quat_rotate(q, ph_v3(0, 0, 1)), transform.scale.z);
    const ph_vec3 at = transform.at;
    return (ph_affine){{{x.x, y.x, z.x, at.x}, {x.y, y.y, z.y, at.y}, {x.z, y.z, z.z, at.z}}};
}

ph_transform ph_affine_to_transform(const ph_affine *a) {
    ph_vec3 x = ph_affine_axis(a, 0);
    const ph_vec3 y = ph_affine_axis(a, 1);
    const ph_vec3 z = ph_affine_axis(a, 2);
    ph_vec3 scale = {ph_vec3_length(x), ph_vec3_length(y), ph_vec3_length(z)};
    if (ph_vec3_dot(ph_vec3_cross(x, y), z) < 0) {
        scale.x = -scale.x;
        x = ph_vec3_scale(x, -1);
    }
    const ph_quat rotation =
        quat_from_axes(ph_vec3_normalize(x), ph_vec3_normalize(y), ph_vec3_normalize(z));
    return (ph_transform){ph_affine_position(a), rotation, scale};
}

ph_affine ph_affine_mul(const ph_affine *outer, const ph_affine *inner) {
    ph_affine product;
    for (int row = 0; row < 3; row++) {
        const float *o = outer->m[row];
        for (int column = 0; column < 4; column++) {
            product.m[row][column] = o[0] * inner->m[0][column] + o[1] * inner->m[1][column] +
                                     o[2] * inner->m[2][column];
        }
        product.m[row][3] += o[3];
    }
    return product;
}

ph_affine ph_affine_inverse(const ph_affine *a) {
    ph_affine inverse = {0};
    const ph_vec3 axes[3] = {ph_affine_axis(a, 0), ph_affine_axis(a, 1), ph_affine_axis(a, 2)};
    const float determinant = ph_vec3_dot(ph_vec3_cross(axes[0], axes[1]), axes[2]);
    if (determinant == 0) return inverse;
    for (int row = 0; row < 3; row++) {
        const ph_vec3 r =
            ph_vec3_scale(ph_vec3_cross(axes[(row + 1) % 3], axes[(row + 2) % 3]), 1 / determinant);
        inverse.m[row][0] = r.x;
        inverse.m[row][1] = r.y;
        inverse.m[row][2] = r.z;
        inverse.m[row][3] = -ph_vec3_dot(r, ph_affine_position(a));
    }
    return inverse;
}

ph_bounds ph_affine_bounds(const ph_affine *a, ph_bounds bounds) {
    const ph_vec3 centre = ph_affine_point(a, ph_vec3_lerp(bounds.min, bounds.max, 0.5f));
    const ph_vec3 half = ph_vec3_scale(ph_vec3_sub(bounds.max, bounds.min), 0.5f);
    float half_extent[3];
    for (int row = 0; row < 3; row++) {
        const float *r = a->m[row];
        half_extent[row] = fabsf(r[0]) * half.x + fabsf(r[1]) * half.y + fabsf(r[2]) * half.z;
    }
    const ph_vec3 extent = {half_extent[0], half_extent[1], half_extent[2]};
    return (ph_bounds){ph_vec3_sub(centre, extent), ph_vec3_add(centre, extent)};
}

ph_bounds ph_bounds_union(ph_bounds a, ph_bounds b) {
    return (ph_bounds){
        {ph_min(a.min.x, b.min.x), ph_min(a.min.y, b.min.y), ph_min(a.min.z, b.min.z)},
        {ph_max(a.max.x, b.max.x), ph_max(a.max.y, b.max.y), ph_max(a.max.z, b.max.z)},
    };
}

ph_mat4 ph_mat4_from_affine(const ph_affine *a) {
    ph_mat4 matrix = {.m[3][3] = 1};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) matrix.m[row][column] = a->m[row][column];
    }
    return matrix;
}

ph_mat4 ph_mat4_mul(const ph_mat4 *outer, const ph_mat4 *inner) {
    ph_mat4 product = {0};
    for (int row = 0; row < 4; row++) {
        for (int k = 0; k < 4; k++) {
            for (int column = 0; column < 4; column++) {
                product.m[row][column] += outer->m[row][k] * inner->m[k][column];
            }
        }
    }
    return product;
}

ph_vec4 ph_mat4_point(const ph_mat4 *a, ph_vec3 point) {
    float out[4];
    for (int row = 0; row < 4; row++) {
        const float *r = a->m[row];
        out[row] = r[0] * point.x + r[1] * point.y + r[2] * point.z + r[3];
    }
    return (ph_vec4){out[0], out[1], out[2], out[3]};
}
