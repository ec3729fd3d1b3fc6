// The view frustum of a camera or light, for projection and culling.
#ifndef PH_FRUSTUM_H
#define PH_FRUSTUM_H

#include <playhead/look.h>

// An axis-aligned box.
typedef struct box {
    ph_vec3 centre, half;
} box;

typedef struct frustum {
    // Positions are made relative to `origin` first, to preserve precision far from the world
    // origin.
    ph_vec3 origin;
    ph_mat4 to_clip;
    float pixels_per_metre; // at clip-space w = 1
    ph_vec4 planes[6];      // normals point inward
} frustum;

// Normalized coordinates, from (0, 0) at the bottom left to (1, 1).
typedef struct screen_area {
    ph_vec2 min, max;
} screen_area;

frustum frustum_create(ph_vec3 origin, ph_mat4 to_clip, uint32_t height_pixels);
// Returns conservative screen bounds; the whole screen if the box extends behind the origin.
screen_area frustum_project_box(const frustum *l, box b);

static inline box box_from_bounds(ph_bounds b) {
    return (box){ph_vec3_lerp(b.min, b.max, 0.5f), ph_vec3_scale(ph_vec3_sub(b.max, b.min), 0.5f)};
}

// Returns the box's half extent along a direction.
static inline float box_project_radius(box b, ph_vec3 along) {
    return b.half.x * fabsf(along.x) + b.half.y * fabsf(along.y) + b.half.z * fabsf(along.z);
}

static inline bool frustum_is_small(const frustum *l, box b) {
    const float small_pixels = 18; // a circle of this radius is within half a pixel of 16 sides
    const float *w = l->to_clip.m[3];
    const float depth =
        ph_vec3_dot(ph_v3(w[0], w[1], w[2]), ph_vec3_sub(b.centre, l->origin)) + w[3];
    return ph_max(b.half.x, ph_max(b.half.y, b.half.z)) * l->pixels_per_metre <
           small_pixels * depth;
}

static inline bool frustum_intersects(const frustum *l, box b) {
    const ph_vec3 centre = ph_vec3_sub(b.centre, l->origin);
    for (const ph_vec4 *plane = l->planes; plane < l->planes + 6; plane++) {
        const ph_vec3 inward = {plane->x, plane->y, plane->z};
        if (ph_vec3_dot(inward, centre) + plane->w < -box_project_radius(b, inward)) return false;
    }
    return true;
}

#endif
