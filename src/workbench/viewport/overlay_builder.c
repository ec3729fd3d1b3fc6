#include "workbench/viewport/overlay_builder.h"

enum {
    MAX_LINES = 1 << 18,
    CIRCLE_LINES = 32,
    GRID_RADIUS = 24, // in cells
    GRID_STRIDE = 3,  // cells per line segment; each segment has its own fade
    LIGHT_RAYS = 8,
};

static const ph_color axis_colors[] = {
    {0.9f, 0.08f, 0.08f}, {0.15f, 0.7f, 0.08f}, {0.06f, 0.25f, 1}};
static const ph_color grid_color = {0.55f, 0.58f, 0.64f};
static const ph_color light_color = {1, 0.78f, 0.2f};
static const ph_color contact_color = {1, 0.05f, 0.25f};
static const ph_color role_colors[SHAPE_ROLE_COUNT] = {[SHAPE_MOVING] = {0.1f, 1, 0.2f},
                                                       [SHAPE_STATIC] = {0.1f, 0.65f, 1},
                                                       [SHAPE_TRIGGER] = {0.85f, 0.2f, 1}};
static const ph_vec3 unit_axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// Adds lines in the local space `pose`.
typedef struct line_emitter {
    line_list *lines;
    ph_affine pose;
    ph_line style;
} line_emitter;

static line_emitter make_emitter(const overlay_builder *builder, ph_vec3 at, ph_quat rotation,
                                 ph_line style) {
    return (line_emitter){builder->lines,
                          ph_affine_from_transform((ph_transform){at, rotation, {1, 1, 1}}), style};
}

static void add_line(const line_emitter *p, ph_vec3 from, ph_vec3 to) {
    ph_line line = p->style;
    line.from = ph_affine_point(&p->pose, from);
    line.to = ph_affine_point(&p->pose, to);
    if (p->lines->count < MAX_LINES) ARRAY_PUSH(*p->lines, line);
}

static ph_vec3 get_circle_point(ph_vec3 centre, ph_vec3 start, ph_vec3 toward, float degrees) {
    return ph_vec3_add(centre, ph_vec3_add(ph_vec3_scale(start, ph_cos_deg(degrees)),
                                           ph_vec3_scale(toward, ph_sin_deg(degrees))));
}

// The arc begins at the radius vector `start` and passes through `toward`.
static void add_arc(const line_emitter *p, ph_vec3 centre, ph_vec3 start, ph_vec3 toward,
                    int half_turns) {
    ph_vec3 from = ph_vec3_add(centre, start);
    for (int i = 1; i <= half_turns * CIRCLE_LINES / 2; i++) {
        const ph_vec3 to =
            get_circle_point(centre, start, toward, 360.0f * (float)i / (float)CIRCLE_LINES);
        add_line(p, from, to);
        from = to;
    }
}

float get_view_height(const ph_camera *camera, ph_vec3 point) {
    if (camera->projection == PH_ORTHOGRAPHIC) return camera->height;
    return 2 * ph_vec3_distance(camera->at, point) * ph_tan_deg(camera->fov / 2);
}

// The grid

float get_cell_size(const ph_camera *camera) {
    return powf(10, floorf(log10f(ph_max(get_view_height(camera, camera->look_at), 0.01f) / 4)));
}

// `along` and `across` are axis indices, and `centre` is in cells.
static void add_grid_lines(line_emitter *p, int along, int across, const float centre[3],
                           float cell) {
    for (int row = -GRID_RADIUS; row <= GRID_RADIUS; row++) {
        const float number = roundf(centre[across]) + (float)row;
        const float strength = number == 0 ? 0.8f : fmodf(number, 10) == 0 ? 0.45f : 0.2f;
        p->style.color = number == 0 ? axis_colors[along] : grid_color;
        const ph_vec3 base = ph_vec3_scale(unit_axes[across], number * cell);
        for (int step = -GRID_RADIUS; step < GRID_RADIUS; step += GRID_STRIDE) {
            const float start = centre[along] + (float)step;
            const float distance =
                hypotf((float)step + (float)GRID_STRIDE / 2, number - centre[across]);
            if (distance >= (float)GRID_RADIUS) continue;
            p->style.fade = 1 - strength * ph_min(1.6f * (1 - distance / (float)GRID_RADIUS), 1);
            add_line(p, ph_vec3_add(base, ph_vec3_scale(unit_axes[along], start * cell)),
                     ph_vec3_add(base, ph_vec3_scale(unit_axes[along],
                                                     (start + (float)GRID_STRIDE) * cell)));
        }
    }
}

// On the ground plane or, for a 2D view, the plane that faces the camera.
void overlay_add_grid(const overlay_builder *builder) {
    const ph_camera *camera = builder->camera;
    const ph_vec3 forward = ph_vec3_normalize(ph_vec3_sub(camera->look_at, camera->at));
    const bool is_orthographic = camera->projection == PH_ORTHOGRAPHIC;
    const int normal = is_orthographic && fabsf(forward.z) > 0.99f   ? 2
                       : is_orthographic && fabsf(forward.x) > 0.99f ? 0
                                                                     : 1;
    const float cell = get_cell_size(camera);
    const float centre[] = {camera->look_at.x / cell, camera->look_at.y / cell,
                            camera->look_at.z / cell};
    line_emitter p = {builder->lines, PH_AFFINE_IDENTITY, {.fade = 0}};
    add_grid_lines(&p, (normal + 1) % 3, (normal + 2) % 3, centre, cell);
    add_grid_lines(&p, (normal + 2) % 3, (normal + 1) % 3, centre, cell);
}

// Lights

float light_mark_radius(const ph_camera *camera, ph_vec3 position) {
    return get_view_height(camera, position) * 0.018f;
}

void overlay_add_lights(const overlay_builder *builder) {
    const ph_camera *camera = builder->camera;
    const ph_quat facing = ph_quat_facing(ph_vec3_sub(camera->look_at, camera->at), camera->up);
    const ph_vec3 origin = {0};
    for (uint32_t i = 0; i < builder->frame->light_count; i++) {
        const ph_vec3 at = builder->frame->lights[i].position;
        const line_emitter p =
            make_emitter(builder, at, facing, (ph_line){.color = light_color, .on_top = true});
        const float radius = light_mark_radius(camera, at);
        add_arc(&p, origin, ph_v3(0.4f * radius, 0, 0), ph_v3(0, 0.4f * radius, 0), 2);
        for (int ray = 0; ray < LIGHT_RAYS; ray++) {
            const ph_vec3 tip = get_circle_point(origin, ph_v3(radius, 0, 0), ph_v3(0, radius, 0),
                                                 360.0f * (float)ray / (float)LIGHT_RAYS);
            add_line(&p, ph_vec3_scale(tip, 0.65f), tip);
        }
    }
}

// Colliders and triggers

static void add_box(const line_emitter *p, ph_vec3 half) {
    for (int edge = 0; edge < 12; edge++) {
        const int axis = edge / 4;
        const ph_vec3 edge_centre =
            ph_vec3_add(ph_vec3_scale(unit_axes[(axis + 1) % 3], edge & 1 ? 1 : -1),
                        ph_vec3_scale(unit_axes[(axis + 2) % 3], edge & 2 ? 1 : -1));
        add_line(p, ph_vec3_mul(ph_vec3_sub(edge_centre, unit_axes[axis]), half),
                 ph_vec3_mul(ph_vec3_add(edge_centre, unit_axes[axis]), half));
    }
}

// A cylinder, or with `caps` a capsule, which with no height is a sphere.
static void add_round_shape(const line_emitter *p, float radius, float half_height, bool caps) {
    const ph_vec3 across[] = {{radius, 0, 0}, {0, 0, radius}};
    const ph_vec3 top = {0, half_height, 0};
    for (int i = 0; i < 2; i++) {
        const float side = i ? -1.0f : 1.0f;
        const ph_vec3 end = ph_vec3_scale(top, side);
        if (i == 0 || half_height > 0) add_arc(p, end, across[0], across[1], 2);
        for (int k = 0; k < 2; k++) {
            const ph_vec3 out = ph_vec3_scale(across[k], side);
            if (caps) add_arc(p, end, across[k], ph_v3(0, side * radius, 0), 1);
            if (half_height > 0) add_line(p, ph_vec3_add(out, top), ph_vec3_sub(out, top));
        }
    }
}

static void add_wireframe(const line_emitter *p, const ph_mesh *mesh) {
    for (const ph_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const line_emitter inner = {p->lines, ph_affine_mul(&p->pose, &part->pose), p->style};
        const ph_geometry *g = part->geometry;
        for (uint32_t i = 0; i < g->index_count && p->lines->count < MAX_LINES; i++) {
            const uint32_t next = i % 3 == 2 ? i - 2 : i + 1;
            add_line(&inner, g->vertices[g->indices[i]].position,
                     g->vertices[g->indices[next]].position);
        }
    }
}

static void add_shape(const overlay_builder *builder, const shape_row *shape) {
    const ph_affine *pose;
    const ph_look *look;
    if (!(shape->role >= 0 && shape->role < (float)SHAPE_ROLE_COUNT && shape->slot >= 0 &&
          shape->slot < 1e9f) ||
        !frame_read_slot(builder->frame, (uint32_t)shape->slot, &pose, &look))
        return;
    const int kind = (int)ph_clamp(shape->kind, PH_BOX, PH_TRIANGLES);
    ph_transform transform = ph_affine_to_transform(pose);
    const ph_vec3 offset = ph_vec3_mul(shape->offset, ph_v3(copysignf(1, transform.scale.x), 1, 1));
    transform.at = ph_vec3_add(transform.at, ph_quat_rotate(transform.rotation, offset));
    line_emitter p = make_emitter(builder, transform.at, transform.rotation,
                                  (ph_line){.color = role_colors[(int)shape->role]});
    if (kind == PH_BOX) {
        add_box(&p, shape->half);
    } else if (kind == PH_SPHERE) {
        add_round_shape(&p, shape->radius, 0, true);
    } else if (kind == PH_CAPSULE || kind == PH_CYLINDER) {
        add_round_shape(&p, shape->radius, shape->half_height, kind == PH_CAPSULE);
    } else if (look->mesh.id) {
        p.pose = ph_affine_from_transform(transform);
        add_wireframe(&p, &builder->frame->meshes[look->mesh.id - 1]);
    }
}

static void add_contact(const overlay_builder *builder, const contact_row *contact) {
    const float size = get_view_height(builder->camera, contact->point) * 0.006f;
    const line_emitter p =
        make_emitter(builder, contact->point, ph_quat_facing(contact->normal, PH_UP),
                     (ph_line){.color = contact_color, .on_top = true});
    add_line(&p, ph_v3(-size, 0, 0), ph_v3(size, 0, 0));
    add_line(&p, ph_v3(0, -size, 0), ph_v3(0, size, 0));
    add_line(&p, ph_v3(0, 0, 0), ph_v3(0, 0, -4 * size));
}

// The volume that a selected light reaches: a sphere, or a spot light's cone.
static void add_light_volume(const overlay_builder *builder, const light_row *light) {
    const bool is_spot = light->cone > 0;
    const ph_quat rotation = is_spot ? ph_quat_facing(light->direction, PH_UP) : PH_QUAT_IDENTITY;
    const line_emitter p = make_emitter(builder, light->position, rotation,
                                        (ph_line){.color = light_color, .fade = 0.3f});
    if (!is_spot) {
        add_round_shape(&p, light->range, 0, true);
        return;
    }
    const float radius = light->range * ph_sin_deg(light->cone / 2);
    const ph_vec3 centre = {0, 0, -light->range * ph_cos_deg(light->cone / 2)};
    const ph_vec3 start = {radius, 0, 0}, toward = {0, radius, 0};
    add_arc(&p, centre, start, toward, 2);
    for (int ray = 0; ray < LIGHT_RAYS; ray++) {
        const float degrees = 360.0f * (float)ray / (float)LIGHT_RAYS;
        add_line(&p, ph_v3(0, 0, 0), get_circle_point(centre, start, toward, degrees));
    }
}

void overlay_add_query_result(const overlay_builder *builder, const viewport_query_result *s) {
    for (uint32_t i = 0; i < s->lights.count; i++) add_light_volume(builder, &s->lights.items[i]);
    for (uint32_t i = 0; i < s->shapes.count; i++) add_shape(builder, &s->shapes.items[i]);
    for (uint32_t i = 0; i < s->contacts.count; i++) add_contact(builder, &s->contacts.items[i]);
}
