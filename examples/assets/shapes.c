#include "model.h"

static uint16_t srgb_to_linear(float code) {
    const float x = ph_clamp(code / 255, 0, 1);
    return (uint16_t)(UINT16_MAX * (x < 0.04045f ? x / 12.92f : powf((x + 0.055f) / 1.055f, 2.4f)));
}

uint16_t add_vertex(node *to, ph_vec3 at, ph_vec3 color) {
    const uint16_t codes[] = {srgb_to_linear(color.x), srgb_to_linear(color.y),
                              srgb_to_linear(color.z), UINT16_MAX};
    ph_buffer_append(&to->colors, codes, sizeof codes);
    ph_buffer_append(&to->positions, &at, sizeof at);
    require(to->positions.size / sizeof at < UINT16_MAX, to->name);
    return (uint16_t)(to->positions.size / sizeof at - 1);
}

void add_triangle(node *to, int a, int b, int c) {
    const uint16_t corners[] = {(uint16_t)a, (uint16_t)b, (uint16_t)c};
    ph_buffer_append(&to->indices, corners, sizeof corners);
}

static void add_influence(model *m, int joint, float lag) {
    const uint8_t joints[4] = {(uint8_t)(joint - 1),
                               (uint8_t)(lag > 0 ? m->nodes[joint].parent - 1 : 0)};
    ph_buffer_append(&m->nodes[0].joints, joints, sizeof joints);
    ph_buffer_append(&m->nodes[0].weights, (const float[4]){1 - lag, lag}, 4 * sizeof(float));
}

// Returns its first vertex.
static int add_ring(model *m, const shape *s, const ring *rings, size_t count, size_t i,
                    uint32_t color) {
    node *to = &m->nodes[m->skinned ? 0 : s->node];
    const ring r = rings[i], below = rings[i - (i > 0)], above = rings[i + (i + 1 < count)];
    const ph_quat turn = ph_quat_from_angles(s->turn);
    const int first = (int)(to->positions.size / sizeof(ph_vec3));
    for (int side = 0; side < s->sides; side++) {
        const float degrees = 360 * ((float)side + 0.5f) / (float)s->sides;
        const ph_vec3 out = {ph_sin_deg(degrees), 0, ph_cos_deg(degrees)};
        const float jitter =
            hash_random(side + (int)(s->at.x * 97), (int)(r.y * 31 + s->at.z * 57)) - 0.5f;
        const float radius = r.radius * (1 + 2 * s->rough * jitter);
        const ph_vec3 at = ph_vec3_mul(ph_v3(out.x * radius, r.y, out.z * radius), s->scale);
        add_vertex(to, ph_vec3_sub(ph_vec3_add(s->at, ph_quat_rotate(turn, at)), to->at),
                   ph_vec3_scale(channels(color), 1 + s->rough * jitter));
        if (m->skinned) add_influence(m, r.joint ? r.joint : s->node, r.lag);
        if (!m->smooth) continue;
        const float rise = r.radius > 0 ? above.y - below.y : 0;
        const ph_vec3 normal =
            ph_quat_rotate(turn, ph_vec3_normalize(ph_v3(out.x * rise / s->scale.x,
                                                         (below.radius - above.radius) / s->scale.y,
                                                         out.z * rise / s->scale.z)));
        ph_buffer_append(&to->normals, &normal, sizeof normal);
    }
    return first;
}

void lathe(model *m, shape s, const ring *rings, size_t count) {
    if (s.sides == 0) s.sides = 8;
    if (s.scale.x == 0) s.scale = ph_v3(1, 1, 1);
    node *to = &m->nodes[m->skinned ? 0 : s.node];
    uint32_t color = 0;
    for (int i = 0, high = 0; i + 1 < (int)count; i++) {
        if (rings[i].color) color = rings[i].color;
        const int low = rings[i].color ? add_ring(m, &s, rings, count, i, color) : high;
        high = add_ring(m, &s, rings, count, i + 1, color);
        for (int side = 0; side < s.sides; side++) {
            const int next = (side + 1) % s.sides;
            if (rings[i].radius > 0) add_triangle(to, low + side, low + next, high + next);
            if (rings[i + 1].radius > 0) add_triangle(to, low + side, high + next, high + side);
        }
    }
}

void ball(model *m, shape s, uint32_t color) {
    const int bands = (s.sides ? s.sides : 8) / 2 + 1;
    ring rings[MAX_RINGS] = {{-1, .color = color}};
    for (int i = 1; i <= bands; i++) {
        const float degrees = 180 * (float)i / (float)bands;
        rings[i] = (ring){-ph_cos_deg(degrees), .radius = i < bands ? ph_sin_deg(degrees) : 0};
    }
    lathe(m, s, rings, bands + 1);
}

void block(model *m, shape s, uint32_t color) {
    s.sides = 4;
    LATHE(m, s, {-1, 0, color}, {-1, sqrtf(2)}, {1, sqrtf(2)}, {1, 0});
}
