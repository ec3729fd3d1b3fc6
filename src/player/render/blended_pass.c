#include "player/render/blended_pass.h"

#include "player/render/gpu_cache.h"
#include "player/render/surface_pass.h"

// A part is sorted by the centre of this box. One with no transform of its own has its object's.
static box get_part_bounds(const render_context *s, uint32_t slot, const ph_mesh *mesh,
                           const ph_part *part, uint32_t instance_count) {
    const ph_page *page = &s->frame->pages[slot / PH_PAGE_SIZE];
    if (mesh->part_count == 1 || instance_count > 1 || part->geometry->influences ||
        page->looks[slot % PH_PAGE_SIZE].face_camera)
        return objects_get(s->objects, slot)->bounds;
    const ph_affine *joints = find_object_joints(s->frame, mesh, slot);
    const ph_bounds bounds =
        ph_affine_bounds(joints ? &joints[part->joint] : &part->pose, part->geometry->bounds);
    return box_from_bounds(ph_affine_bounds(&page->poses[slot % PH_PAGE_SIZE], bounds));
}

static void gather_parts(blended *b, const render_context *s, const draw_list *visible,
                         const batch *group) {
    const ph_mesh *mesh = kind_get_mesh(s->frame, group->key);
    for (uint32_t i = 0, count; i < mesh->part_count; i += count) {
        count = group->hides_parts ? 1 : count_part_instances(mesh, i);
        if (!is_part_in_pass(s, PASS_BLENDED, group->key, &mesh->parts[i])) continue;
        for (uint32_t n = 0; n < group->count; n++) {
            const uint32_t slot = visible->slots.items[group->first + n];
            const ph_look *look = frame_get_look(s->frame, slot);
            const float depth =
                get_view_depth(s, get_part_bounds(s, slot, mesh, &mesh->parts[i], count).centre);
            if (isfinite(depth) && !ph_look_hides_part(look, i))
                ARRAY_PUSH(b->sorted, (blended_item){look->order, depth, group->key, slot, i,
                                                     .instance_count = count});
        }
    }
}

static void gather_sprites(blended *b, const render_context *s) {
    for (uint32_t i = 0; i < s->frame->sprite_count; i++) {
        const ph_sprite *sprite = &s->frame->sprites[i];
        const float radius = (fabsf(sprite->size.x) + fabsf(sprite->size.y)) / 2;
        const float depth = get_view_depth(s, sprite->at);
        if (isfinite(depth) &&
            frustum_intersects(&s->frustum, (box){sprite->at, {radius, radius, radius}}))
            ARRAY_PUSH(b->sorted, (blended_item){sprite->order, depth, sprite->material.id, i,
                                                 SPRITE_PART, .instance_count = 1});
    }
}

static int compare_back_to_front(const void *left, const void *right) {
    const blended_item *a = left, *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    if (a->depth != b->depth) return a->depth > b->depth ? -1 : 1;
    if ((a->part == SPRITE_PART) != (b->part == SPRITE_PART))
        return a->part == SPRITE_PART ? 1 : -1;
    if (a->index != b->index) return a->index < b->index ? -1 : 1;
    return a->part < b->part ? -1 : 1;
}

static sprite_item make_sprite_item(const render_context *s, const ph_sprite *sprite) {
    return (sprite_item){
        .at = ph_vec3_sub(sprite->at, s->camera->at),
        .radians = sprite->degrees * PH_RADIANS_PER_DEGREE,
        .color = sprite->color,
        .opacity = ph_clamp(1 - sprite->fade, 0, 1),
        .window = get_uv_rect(sprite->region, sprite->flip_x, sprite->flip_y),
        .size = sprite->size,
        .covers = !sprite->glows,
        .has_region = sprite->region.z != 0,
    };
}

static void upload_items(blended *b, const render_context *s) {
    b->slots.count = b->sprites.count = 0;
    for (blended_item *l = b->sorted.items; l < b->sorted.items + b->sorted.count; l++) {
        l->stream_index = l->part == SPRITE_PART ? b->sprites.count : b->slots.count;
        if (l->part == SPRITE_PART) {
            ARRAY_PUSH(b->sprites, make_sprite_item(s, &s->frame->sprites[l->index]));
        } else {
            ARRAY_PUSH(b->slots, l->index);
        }
    }
    stream_upload(s->gpu, &b->slot_stream, b->slots.items, b->slots.count * sizeof(uint32_t));
    stream_upload(s->gpu, &b->sprite_stream, b->sprites.items,
                  b->sprites.count * sizeof(sprite_item));
    stream_bind(&b->slot_stream, UNIT_SLOTS, GL_R32I);
    stream_bind(&b->sprite_stream, UNIT_ITEMS, GL_RGBA32F);
}

static void draw_sprites(const render_context *s, const batch *run) {
    const ph_material *material = run->key ? &s->frame->materials[run->key - 1] : NULL;
    const bool textured = material && material->texture.id;
    if (textured) gpu_cache_bind_texture(s, material);
    const ph_vec4 parameters = {.x = (float)s->depth_layer};
    gpu_use(s->gpu, SHADER_SPRITE, (textured ? WITH_TEXTURE : 0) | s->layering, &parameters,
            sizeof parameters);
    gpu_draw_quads(s->gpu, run->first, run->count);
}

typedef struct item_range {
    const blended_item *first, *end;
} item_range;

// A layer_drawer for an item_range. Sprites and particles are too many to get layers of their own.
static void draw_items(const render_context *s, const void *context) {
    const item_range *range = context;
    for (const blended_item *l = range->first; l < range->end;) {
        const uint32_t part = l->part, instance_count = l->instance_count;
        const bool sprites = part == SPRITE_PART;
        batch run = {.key = l->key, .first = l->stream_index};
        for (; l < range->end && l->key == run.key && l->part == part; l++) run.count++;
        // Prevents z-fighting with coplanar opaque surfaces.
        const float depth_bias = !sprites && run.key & KIND_UNDER ? 1.0f : -1.0f;
        glPolygonOffset(depth_bias, depth_bias * 8);
        if (!sprites) {
            const ph_mesh *mesh = kind_get_mesh(s->frame, run.key);
            surfaces_draw_part(s, &s->frustum, PASS_BLENDED, &run, &mesh->parts[part],
                               instance_count);
        } else if (s->layering != WITH_PEELING) {
            draw_sprites(s, &run);
        }
    }
}

static part_extent measure_item(const render_context *s, const blended_item *item, uint32_t index) {
    const ph_mesh *mesh = kind_get_mesh(s->frame, item->key);
    const box bounds =
        get_part_bounds(s, item->index, mesh, &mesh->parts[item->part], item->instance_count);
    const bool is_flat = mesh_is_flat(mesh);
    const float radius = is_flat && frame_get_look(s->frame, item->index)->face_camera
                             ? 0
                             : box_project_radius(bounds, s->forward);
    return (part_extent){index, item->depth - radius, item->depth + radius,
                         frustum_project_box(&s->frustum, bounds), is_flat ? 1 : 2};
}

// Plans the items from `first` that have its `order`. Returns the index after those.
static uint32_t plan_order(blended *b, const render_context *s, uint32_t first, layer_plan *plan) {
    const blended_item *items = b->sorted.items;
    uint32_t end = first;
    b->extents.count = 0;
    for (; end < b->sorted.count && items[end].order == items[first].order; end++) {
        if (items[end].part != SPRITE_PART)
            ARRAY_PUSH(b->extents, measure_item(s, &items[end], end));
    }
    *plan = depth_layers_plan(b->extents.items, b->extents.count);
    return end;
}

static void draw_sorted_items(blended *b, depth_layers *layers, const render_context *s) {
    const blended_item *items = b->sorted.items;
    uint32_t drawn_count = 0;
    for (uint32_t next = 0; !s->low_quality && next < b->sorted.count;) {
        layer_plan plan;
        next = plan_order(b, s, next, &plan);
        if (plan.layer_count == 0) continue;
        draw_items(s, &(item_range){items + drawn_count, items + plan.first});
        depth_layers_draw(layers, s, &plan, draw_items,
                          &(item_range){items + plan.first, items + plan.end});
        drawn_count = plan.end;
    }
    draw_items(s, &(item_range){items + drawn_count, items + b->sorted.count});
}

void blended_draw(blended *b, depth_layers *layers, const render_context *s,
                  const draw_list *visible) {
    b->sorted.count = 0;
    for (uint32_t i = 0; i < visible->batches.count; i++)
        gather_parts(b, s, visible, &visible->batches.items[i]);
    gather_sprites(b, s);
    if (b->sorted.count == 0) return;
    qsort(b->sorted.items, b->sorted.count, sizeof(blended_item), compare_back_to_front);
    upload_items(b, s);

    // Dual-source blending: the second output is per-channel transmittance, for tinted glass.
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_SRC1_COLOR);
    glEnable(GL_POLYGON_OFFSET_FILL);
    draw_sorted_items(b, layers, s);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_BLEND);
}

void blended_free(blended *b) {
    ARRAY_FREE(b->sorted);
    ARRAY_FREE(b->slots);
    ARRAY_FREE(b->sprites);
    ARRAY_FREE(b->extents);
    stream_free(&b->slot_stream);
    stream_free(&b->sprite_stream);
}
