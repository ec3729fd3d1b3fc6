// Heightfield sampling and ray casts. Each cell is two triangles, split from its minimum to its
// maximum corner, as in the colliders.
#include "core/scene/height_tiles.h"

// `x` and `z` are in samples and must be inside the grid.
static float interpolate_height(const ph_relief *relief, float x, float z) {
    const int64_t cx = (int64_t)x;
    const int64_t cz = (int64_t)z;
    const float u = x - (float)cx;
    const float v = z - (float)cz;
    const float min_corner = heightfield_sample(relief, cx, cz);
    const float max_corner = heightfield_sample(relief, cx + 1, cz + 1);
    const float side =
        u > v ? heightfield_sample(relief, cx + 1, cz) : heightfield_sample(relief, cx, cz + 1);
    return min_corner + (side - min_corner) * ph_max(u, v) + (max_corner - side) * ph_min(u, v);
}

static float last_sample(const ph_relief *relief, int axis) {
    return (float)(heightfield_sample_count(relief, axis) - 1);
}

bool ph_relief_height(const ph_relief *relief, ph_vec2 at, float *y) {
    const float epsilon = 1e-3f; // for rounding on the edge itself
    const float x = (at.x - relief->at.x) / relief->spacing;
    const float z = (at.y - relief->at.z) / relief->spacing;
    if (!(x >= -epsilon && x <= last_sample(relief, 0) + epsilon && z >= -epsilon &&
          z <= last_sample(relief, 1) + epsilon))
        return false;
    *y = relief->at.y + interpolate_height(relief, ph_max(x, 0), ph_max(z, 0));
    return true;
}

// Narrows a range of a ray to where one coordinate lies from `low` to `high`.
static void clip_range(float from, float step, float low, float high, float range[2]) {
    if (step == 0) {
        if (from < low || from > high) range[1] = -1;
        return;
    }
    const float a = (low - from) / step;
    const float b = (high - from) / step;
    range[0] = ph_max(range[0], ph_min(a, b));
    range[1] = ph_min(range[1], ph_max(a, b));
}

static bool is_above(const ph_relief *relief, ph_ray grid, float t) {
    const ph_vec3 at = ph_vec3_add(grid.from, ph_vec3_scale(grid.direction, t));
    return at.y > interpolate_height(relief, ph_clamp(at.x, 0, last_sample(relief, 0)),
                                     ph_clamp(at.z, 0, last_sample(relief, 1)));
}

static float bisect_crossing(const ph_relief *relief, ph_ray grid, float above, float below) {
    for (int i = 0; i < 48; i++) {
        const float middle = (above + below) / 2;
        *(is_above(relief, grid, middle) ? &above : &below) = middle;
    }
    return below;
}

// Marches in quarter-cell steps, so it can miss the tip of a sharp ridge.
bool ph_relief_cast(const ph_relief *relief, ph_ray ray, float *distance) {
    const ph_vec3 scale = {1 / relief->spacing, 1, 1 / relief->spacing};
    const ph_ray grid = {ph_vec3_mul(ph_vec3_sub(ray.from, relief->at), scale),
                         ph_vec3_mul(ray.direction, scale)};
    float range[2] = {0, HUGE_VALF};
    clip_range(grid.from.x, grid.direction.x, 0, last_sample(relief, 0), range);
    clip_range(grid.from.z, grid.direction.z, 0, last_sample(relief, 1), range);
    clip_range(grid.from.y, grid.direction.y, -2 * MAX_HEIGHT, 2 * MAX_HEIGHT, range);
    if (!ph_vec3_finite(grid.from) || !ph_vec3_finite(grid.direction) || !isfinite(range[1]) ||
        range[0] >= range[1])
        return false;
    const float length = range[1] - range[0];
    const float cells = ph_max(fabsf(grid.direction.x), fabsf(grid.direction.z)) * length;
    const uint32_t steps = (uint32_t)ph_min(4 * cells, 1e6f) + 1;
    bool was_above = is_above(relief, grid, range[0]);
    for (uint32_t i = 1; i <= steps; i++) {
        const float t = range[0] + length * (float)i / (float)steps;
        const bool above = is_above(relief, grid, t);
        if (was_above && !above) {
            *distance = bisect_crossing(relief, grid, ph_max(t - length / (float)steps, 0), t);
            return true;
        }
        was_above = above;
    }
    return false;
}

const ph_relief *ph_frame_cast_reliefs(const ph_frame *frame, ph_ray ray, float *distance) {
    const ph_relief *nearest = NULL;
    for (uint32_t i = 0; i < frame->relief_count; i++) {
        float hit_distance;
        if (!ph_relief_cast(&frame->reliefs[i], ray, &hit_distance) ||
            (nearest && hit_distance >= *distance))
            continue;
        nearest = &frame->reliefs[i];
        *distance = hit_distance;
    }
    return nearest;
}
