// Shapes made of debug lines.
#include "core/systems/draw/canvas.h"

enum { CIRCLE_LINES = 32, ARROW_BARBS = 4 };

ph_status ph_draw_line(ph_world *world, ph_vec3 from, ph_vec3 to, ph_color color) {
    return draw_lines(world, __func__, (ph_vec3[]){from, to}, 1, color);
}

ph_status ph_draw_arrow(ph_world *world, ph_vec3 from, ph_vec3 to, ph_color color) {
    const ph_quat facing = ph_quat_facing(ph_vec3_sub(to, from), PH_UP);
    const float head = ph_min(ph_vec3_distance(from, to) / 4, 0.3f);
    ph_vec3 ends[2 + 2 * ARROW_BARBS] = {from, to};
    for (int i = 0; i < ARROW_BARBS; i++) {
        const float angle = 360.0f * (float)i / (float)ARROW_BARBS;
        const ph_vec3 barb = {0.4f * ph_cos_deg(angle), 0.4f * ph_sin_deg(angle), 1};
        ends[2 + 2 * i] = to;
        ends[3 + 2 * i] = ph_vec3_add(to, ph_quat_rotate(facing, ph_vec3_scale(barb, head)));
    }
    return draw_lines(world, __func__, ends, 1 + ARROW_BARBS, color);
}

ph_status ph_draw_box(ph_world *world, ph_vec3 centre, ph_vec3 half, ph_quat rotation,
                      ph_color color) {
    const ph_affine pose =
        ph_affine_from_transform((ph_transform){centre, ph_quat_normalize(rotation), half});
    ph_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = ph_affine_point(&pose, ph_v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    ph_vec3 ends[24];
    uint32_t count = 0;
    for (int i = 0; i < 8; i++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (i & axis) continue;
            ends[count++] = corners[i];
            ends[count++] = corners[i | axis];
        }
    }
    return draw_lines(world, __func__, ends, count / 2, color);
}

ph_status ph_draw_sphere(ph_world *world, ph_vec3 centre, float radius, ph_color color) {
    ph_vec3 ends[3][2 * CIRCLE_LINES];
    for (int i = 0; i < 2 * CIRCLE_LINES; i++) {
        const int point = (i + 1) / 2;
        const float a = radius * ph_cos_deg(360.0f * (float)point / (float)CIRCLE_LINES);
        const float b = radius * ph_sin_deg(360.0f * (float)point / (float)CIRCLE_LINES);
        ends[0][i] = ph_vec3_add(centre, ph_v3(0, a, b));
        ends[1][i] = ph_vec3_add(centre, ph_v3(a, 0, b));
        ends[2][i] = ph_vec3_add(centre, ph_v3(a, b, 0));
    }
    return draw_lines(world, __func__, (const ph_vec3 *)ends, 3 * CIRCLE_LINES, color);
}
