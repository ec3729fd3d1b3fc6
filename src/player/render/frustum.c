#include "player/render/frustum.h"

frustum frustum_create(ph_vec3 origin, ph_mat4 to_clip, uint32_t height_pixels) {
    frustum l = {.origin = origin, .to_clip = to_clip};
    const float *y = to_clip.m[1];
    l.pixels_per_metre = ph_vec3_length(ph_v3(y[0], y[1], y[2])) * (float)height_pixels / 2;
    const float *w = to_clip.m[3];
    for (int i = 0; i < 6; i++) {
        const float *axis = to_clip.m[i / 2];
        const float side = i % 2 ? -1.0f : 1.0f;
        l.planes[i] = (ph_vec4){w[0] + side * axis[0], w[1] + side * axis[1], w[2] + side * axis[2],
                                w[3] + side * axis[3]};
    }
    return l;
}

screen_area frustum_project_box(const frustum *l, box b) {
    screen_area area = {{1, 1}, {0, 0}};
    for (int i = 0; i < 8; i++) {
        const ph_vec3 side = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        const ph_vec3 corner = ph_vec3_add(b.centre, ph_vec3_mul(b.half, side));
        const ph_vec4 clip = ph_mat4_point(&l->to_clip, ph_vec3_sub(corner, l->origin));
        if (!(clip.w > 0 && isfinite(clip.x + clip.y))) return (screen_area){{0, 0}, {1, 1}};
        const float x = ph_clamp(clip.x / clip.w / 2 + 0.5f, 0, 1);
        const float y = ph_clamp(clip.y / clip.w / 2 + 0.5f, 0, 1);
        area.min = (ph_vec2){ph_min(area.min.x, x), ph_min(area.min.y, y)};
        area.max = (ph_vec2){ph_max(area.max.x, x), ph_max(area.max.y, y)};
    }
    return area;
}
