#include "player/render/tiled_lights.h"

// Must match lighting.glsl.
enum { TILES_ACROSS = 32, TILE_COUNT = TILES_ACROSS * TILES_ACROSS };

static uint32_t get_tile_index(float fraction) {
    return PH_MIN((uint32_t)(fraction * (float)TILES_ACROSS), TILES_ACROSS - 1);
}

static const light_beam omnidirectional = {.cone_offset = 1};

static void add_if_visible(lights *l, const render_context *s, const ph_light *light,
                           light_beam beam) {
    if (!(light->intensity > 0 && light->range > 0)) return;
    screen_area area = {{0, 0}, {1, 1}};
    if (beam.is_directional == 0) {
        const box light_bounds = {light->position, {light->range, light->range, light->range}};
        if (!frustum_intersects(&s->frustum, light_bounds)) return;
        area = frustum_project_box(&s->frustum, light_bounds);
    }
    ARRAY_PUSH(l->visible,
               (visible_light){*light, beam, get_tile_index(area.min.x), get_tile_index(area.max.x),
                               get_tile_index(area.min.y), get_tile_index(area.max.y)});
}

// The angles are from the axis: where the light starts to fade, and where it ends.
static light_beam make_spot_beam(ph_vec3 direction, float inner_degrees, float outer_degrees) {
    const float outer = ph_cos_deg(outer_degrees);
    const float scale = 1 / ph_max(ph_cos_deg(inner_degrees) - outer,
                                   ph_min(1e-3f, ph_max((1 - outer) / 8, 1e-6f)));
    return (light_beam){scale, -outer * scale, direction, .is_directional = 0};
}

static void add_scene_light(lights *l, render_context *s, const ph_light *light) {
    const bool is_spot = light->cone > 0;
    const float outer_degrees = light->cone / 2;
    if (is_spot) s->lighting |= WITH_MESH_LIGHTS;
    add_if_visible(l, s, light,
                   is_spot ? make_spot_beam(ph_vec3_normalize(light->direction),
                                            outer_degrees * (1 - light->softness), outer_degrees)
                           : omnidirectional);
}

static void add_mesh_light(lights *l, render_context *s, const ph_mesh_light *source,
                           const ph_affine *pose) {
    const float min_irradiance = 1e-3f; // where an unlimited range ends
    const ph_light light = {
        .position = ph_affine_position(pose),
        .intensity = source->intensity,
        .color = source->color,
        .range =
            source->range > 0 ? source->range : sqrtf(source->intensity) / sqrtf(min_irradiance),
    };
    light_beam beam = omnidirectional;
    beam.direction = ph_vec3_normalize(ph_vec3_scale(ph_affine_axis(pose, 2), -1));
    beam.is_directional = source->kind == PH_LIGHT_DIRECTIONAL;
    if (source->kind == PH_LIGHT_SPOT)
        beam = make_spot_beam(beam.direction, source->inner_degrees, source->outer_degrees);
    if (!ph_vec3_finite(ph_vec3_add(light.position, beam.direction))) return;
    if (source->kind != PH_LIGHT_POINT) s->lighting |= WITH_MESH_LIGHTS;
    add_if_visible(l, s, &light, beam);
}

static void add_object_lights(lights *l, render_context *s, uint32_t slot) {
    const ph_frame *frame = s->frame;
    const object_kind kind = objects_get(s->objects, slot)->kind;
    if (!kind || kind_get_mesh(frame, kind)->light_count == 0) return;
    const ph_mesh *mesh = kind_get_mesh(frame, kind);
    const ph_affine *to_world = &frame->pages[slot / PH_PAGE_SIZE].poses[slot % PH_PAGE_SIZE];
    const ph_affine *joints = find_object_joints(frame, mesh, slot);
    for (const ph_mesh_light *light = mesh->lights; light < mesh->lights + mesh->light_count;
         light++) {
        const ph_affine *to_mesh = joints ? &joints[light->joint] : &light->pose;
        if (ph_vec3_length(ph_affine_axis(to_mesh, 2)) == 0) continue; // hidden
        const ph_affine pose = ph_affine_mul(to_world, to_mesh);
        add_mesh_light(l, s, light, &pose);
    }
}

static void find_visible_lights(lights *l, render_context *s) {
    l->visible.count = 0;
    for (uint32_t i = 0; i < s->frame->light_count; i++)
        add_scene_light(l, s, &s->frame->lights[i]);
    for (uint32_t page = 0; page < s->objects->pages.count; page++) {
        for (uint32_t i = 0; s->objects->pages.items[page].has_lights && i < PH_PAGE_SIZE; i++)
            add_object_lights(l, s, page * PH_PAGE_SIZE + i);
    }
}

static float get_importance(const render_context *s, const ph_light *light) {
    const float distance = ph_vec3_distance(light->position, s->camera->at);
    return light->intensity / (1 + distance * distance);
}

// Selects the lights that are brightest at the camera, in frame order so that each keeps its cached
// maps.
static uint32_t choose_shadowed(const lights *l, const render_context *s, const ph_light **chosen) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < l->visible.count; i++) {
        if (!l->visible.items[i].light.shadow) continue;
        chosen[count++] = &l->visible.items[i].light;
        if (count <= MAX_SHADOWED_LIGHTS) continue;
        uint32_t weakest = 0;
        for (uint32_t n = 1; n < count; n++) {
            if (get_importance(s, chosen[n]) <= get_importance(s, chosen[weakest])) weakest = n;
        }
        for (count--; weakest < count; weakest++) chosen[weakest] = chosen[weakest + 1];
    }
    return count;
}

static void fill_tiles(lights *l) {
    l->tiles.count = TILE_COUNT + 1;
    ARRAY_RESERVE(l->tiles, l->tiles.count);
    for (uint32_t tile = 0; tile < TILE_COUNT; tile++) {
        const uint32_t x = tile % TILES_ACROSS, y = tile / TILES_ACROSS;
        l->tiles.items[tile] = l->tiles.count;
        for (uint32_t i = 0; i < l->visible.count; i++) {
            const visible_light *visible = &l->visible.items[i];
            if (x >= visible->left && x <= visible->right && y >= visible->bottom &&
                y <= visible->top)
                ARRAY_PUSH(l->tiles, i);
        }
    }
    l->tiles.items[TILE_COUNT] = l->tiles.count;
}

void lights_prepare(lights *l, shadows *sh, render_context *s) {
    find_visible_lights(l, s);
    if (l->visible.count == 0) return;
    const ph_light *shadowed[MAX_SHADOWED_LIGHTS + 1];
    const uint32_t shadowed_count = choose_shadowed(l, s, shadowed);
    shadows_draw_lights(sh, s, shadowed, shadowed_count);

    l->items.count = 0;
    for (uint32_t i = 0, next = 0; i < l->visible.count; i++) {
        const ph_light *light = &l->visible.items[i].light;
        const bool has_maps = next < shadowed_count && shadowed[next] == light;
        const light_item item = {
            .at = ph_vec3_sub(light->position, s->camera->at),
            .range = light->range,
            .intensity = {light->color.r * light->intensity, light->color.g * light->intensity,
                          light->color.b * light->intensity},
            .radius = light->radius,
            .first_layer = has_maps ? (float)(CUBE_FACES * next++) : -1,
            .shadow_near = get_shadow_near(light),
            .beam = l->visible.items[i].beam,
        };
        ARRAY_PUSH(l->items, item);
    }
    fill_tiles(l);
    stream_upload(s->gpu, &l->item_stream, l->items.items, l->items.count * sizeof(light_item));
    stream_upload(s->gpu, &l->tile_stream, l->tiles.items, l->tiles.count * sizeof(uint32_t));
    stream_bind(&l->item_stream, UNIT_LIGHTS, GL_RGBA32F);
    stream_bind(&l->tile_stream, UNIT_TILES, GL_R32I);
    s->lighting |= WITH_LIGHTS;
}

void lights_free(lights *l) {
    ARRAY_FREE(l->visible);
    ARRAY_FREE(l->items);
    ARRAY_FREE(l->tiles);
    stream_free(&l->item_stream);
    stream_free(&l->tile_stream);
}
