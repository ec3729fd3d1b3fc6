#include "player/render/object_buffers.h"

#include "player/render/gpu_cache.h"
#include "player/render/shader_cache.h"
#include "player/render/sorted_map.h"

// The per-object appearance data that surface.glsl reads.
typedef struct style {
    ph_vec4 color, emission; // w is 1 where it replaces the material's
    ph_vec4 window;
    float opacity, alpha_cutoff, faces_camera, has_region;
} style;

static style make_style(const ph_look *look) {
    return (style){
        .color = vec4_from_color(look->color, look->has_color),
        .emission = vec4_from_color(look->emission, look->has_emission),
        .window = get_uv_rect(look->region, look->flip_x, look->flip_y),
        .opacity = 1 - look->fade,
        .alpha_cutoff = look->alpha_cutoff,
        .faces_camera = look->face_camera,
        .has_region = look->region.z != 0,
    };
}

static bool fits_kind_bits(const ph_look *look) {
    return look->mesh.id >> (KIND_END - KIND_MESH_SHIFT) == 0 &&
           look->material.id >> (KIND_MESH_SHIFT - KIND_MATERIAL_SHIFT) == 0 &&
           look->atlas.id >> (KIND_MATERIAL_SHIFT - KIND_ATLAS_SHIFT) == 0;
}

static object_kind make_kind(const ph_look *look, const ph_mesh *mesh, const ph_affine *pose) {
    object_kind kind = (uint64_t)look->mesh.id << KIND_MESH_SHIFT;
    kind |= (uint64_t)look->material.id << KIND_MATERIAL_SHIFT;
    kind |= (uint64_t)look->atlas.id << KIND_ATLAS_SHIFT;
    if (look->two_sided) kind |= KIND_TWO_SIDED;
    if (is_pose_mirrored(pose)) kind |= KIND_MIRRORED;
    if (look->alpha_cutoff > 0) kind |= KIND_CUT_OUT;
    if (look->has_emission) kind |= KIND_OWN_EMISSION;
    if (mesh->part_count > 0 && mesh->parts[0].geometry->coarse_count > 0) kind |= KIND_COARSE;
    if (look->fade > 0) kind |= KIND_FADED;
    if (look->order != 0 && mesh_is_flat(mesh)) kind |= look->order > 0 ? KIND_OVER : KIND_UNDER;
    return kind;
}

// Returns bounds that contain a billboard in any orientation.
static ph_bounds get_billboard_bounds(const ph_affine *pose, ph_bounds bounds) {
    const box b = box_from_bounds(bounds);
    const ph_vec3 scale = ph_affine_to_transform(pose).scale;
    const float radius =
        ph_vec3_length(ph_vec3_mul(b.centre, scale)) + ph_vec3_length(ph_vec3_mul(b.half, scale));
    const ph_vec3 at = ph_affine_position(pose);
    const ph_vec3 half = {radius, radius, radius};
    return (ph_bounds){ph_vec3_sub(at, half), ph_vec3_add(at, half)};
}

// The initial value of ph_material's `max_displacement`, with which a material declares no bound.
static const float default_max_displacement = 1;

// Returns `bounds` with room for displaced vertices, and sets `page->has_shaped_objects` and
// `o->is_unbounded`.
static ph_bounds apply_shaders(object_page *page, object *o, const render_context *s,
                               const ph_look *look, ph_bounds bounds) {
    const ph_mesh *mesh = &s->frame->meshes[look->mesh.id - 1];
    float margin = 0;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const ph_material_id id = look->material.id ? look->material : mesh->parts[i].material;
        const ph_material *material = &s->frame->materials[id.id - 1];
        const uint32_t flags = shader_cache_get_flags(s->shaders, material->shader_id);
        page->has_shaped_objects |= shader_changes_shape(flags);
        if (!(flags & PH_SHADER_DISPLACES)) continue;
        margin = ph_max(margin, material->max_displacement);
        o->is_unbounded |= material->max_displacement == default_max_displacement;
    }
    const ph_vec3 half = {margin, margin, margin};
    return (ph_bounds){ph_vec3_sub(bounds.min, half), ph_vec3_add(bounds.max, half)};
}

static void measure_page(object_page *page, const ph_page *source, const render_context *s,
                         const ph_posed *const posed[PH_PAGE_SIZE]) {
    const ph_frame *frame = s->frame;
    const bool has_shaping_shaders = s->shaders->known_bounds.size > 0;
    memset(page->objects, 0, sizeof page->objects);
    memset(page->counts, 0, sizeof page->counts);
    memset(page->has_unbounded, 0, sizeof page->has_unbounded);
    page->has_billboards = page->has_lights = page->has_shaped_objects = false;
    for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
        const ph_look *look = &source->looks[i];
        if (!ph_look_is_drawn(look) || look->fade >= 1 || !fits_kind_bits(look)) continue;
        const ph_mesh *mesh = &frame->meshes[look->mesh.id - 1];
        const ph_affine *pose = &source->poses[i];
        object *o = &page->objects[i];
        ph_bounds local_bounds = posed[i] ? posed[i]->bounds : mesh->bounds;
        if (has_shaping_shaders) local_bounds = apply_shaders(page, o, s, look, local_bounds);
        const ph_bounds bounds = look->face_camera ? get_billboard_bounds(pose, local_bounds)
                                                   : ph_affine_bounds(pose, local_bounds);
        if (!ph_vec3_finite(ph_vec3_sub(bounds.max, bounds.min))) continue;
        o->kind = make_kind(look, mesh, pose);
        o->bounds = box_from_bounds(bounds);
        o->hides_parts = look->hidden_parts != 0;
        o->has_role[ROLE_VISIBLE] = look->shadow != PH_SHADOW_ONLY;
        o->has_role[ROLE_CASTER] = look->shadow != PH_SHADOW_NONE;
        page->has_billboards |= look->face_camera;
        page->has_lights |= mesh->light_count > 0;
        for (int role = 0; role < ROLE_COUNT; role++) {
            if (!o->has_role[role]) continue;
            page->has_unbounded[role] |= o->is_unbounded;
            page->bounds[role] =
                page->counts[role]++ ? ph_bounds_union(page->bounds[role], bounds) : bounds;
        }
    }
}

// `run` is the frame's posed objects that are in the page.
static void update_page_bounds(objects *all, const render_context *s, uint32_t index,
                               posed_run run) {
    const ph_page *source = &s->frame->pages[index];
    const ph_posed *posed[PH_PAGE_SIZE] = {0};
    for (uint32_t i = 0; i < run.count; i++)
        posed[run.items[i].slot % PH_PAGE_SIZE] = &run.items[i];
    measure_page(&all->pages.items[index], source, s, posed);
    if (all->joints.rest_end.joint == 0) return;
    joint_offsets offsets[PH_PAGE_SIZE];
    for (uint32_t i = 0; i < PH_PAGE_SIZE; i++)
        offsets[i] = joints_get_offsets(&all->joints, source->looks[i].mesh, posed[i]);
    stream_write(s->gpu, &all->first_joints, index * sizeof offsets, offsets, sizeof offsets);
}

static void update_page(objects *all, const render_context *s, uint32_t index, posed_run run) {
    const ph_page *source = &s->frame->pages[index];
    object_page *page = &all->pages.items[index];
    const bool moved = !page->known || page->pose_version != source->pose_version;
    const bool restyled = !page->known || page->look_version != source->look_version;
    if (moved) {
        const size_t size = PH_PAGE_SIZE * sizeof(ph_affine);
        stream_write(s->gpu, &all->poses, index * size, source->poses, size);
    }
    if (restyled) {
        style styles[PH_PAGE_SIZE];
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) styles[i] = make_style(&source->looks[i]);
        stream_write(s->gpu, &all->styles, index * sizeof styles, styles, sizeof styles);
    }
    const uint64_t joint_version = run.count > 0 ? all->joints.revision : 0;
    if (moved || restyled || page->joint_version != joint_version ||
        all->asset_revision != s->cache->asset_revision ||
        all->bounds_revision != s->shaders->bounds_revision) {
        update_page_bounds(all, s, index, run);
    }
    page->joint_version = joint_version;
    page->pose_version = source->pose_version;
    page->look_version = source->look_version;
    page->known = true;
}

void objects_update(objects *all, const render_context *s) {
    const uint32_t count = s->frame->page_count;
    if (count > all->pages.capacity) {
        ARRAY_RESERVE(all->pages, count);
        const size_t slots = (size_t)all->pages.capacity * PH_PAGE_SIZE;
        stream_replace(&all->poses, NULL, slots * sizeof(ph_affine));
        stream_replace(&all->styles, NULL, slots * sizeof(style));
        stream_replace(&all->first_joints, NULL, slots * sizeof(joint_offsets));
        all->pages.count = 0;
    }
    for (uint32_t i = all->pages.count; i < count; i++) all->pages.items[i].known = false;
    all->pages.count = count;
    joints_update(&all->joints, s);
    posed_run run = {s->frame->posed, 0};
    for (uint32_t i = 0; i < count; i++) {
        run = posed_in_page(s->frame, run, i);
        update_page(all, s, i, run);
    }
    all->asset_revision = s->cache->asset_revision;
    all->bounds_revision = s->shaders->bounds_revision;
    stream_bind(&all->poses, UNIT_POSES, GL_RGBA32F);
    stream_bind(&all->styles, UNIT_STYLES, GL_RGBA32F);
    stream_bind(&all->first_joints, UNIT_FIRST_JOINTS, GL_RG32I);
}

void objects_free(objects *all) {
    ARRAY_FREE(all->pages);
    stream_free(&all->poses);
    stream_free(&all->styles);
    stream_free(&all->first_joints);
    joints_free(&all->joints);
}

// Returns false if no object has `role`.
static bool get_role_bounds(const objects *all, object_role role, ph_bounds *bounds) {
    bool any = false;
    for (uint32_t i = 0; i < all->pages.count; i++) {
        const object_page *page = &all->pages.items[i];
        if (page->counts[role] == 0) continue;
        *bounds = any ? ph_bounds_union(*bounds, page->bounds[role]) : page->bounds[role];
        any = true;
    }
    return any;
}

// The shadow of an unbounded caster may fall on any visible object.
bool objects_get_shadow_bounds(const objects *all, ph_bounds *bounds) {
    if (!get_role_bounds(all, ROLE_CASTER, bounds)) return false;
    bool has_unbounded_caster = false;
    for (uint32_t i = 0; i < all->pages.count; i++)
        has_unbounded_caster |= all->pages.items[i].has_unbounded[ROLE_CASTER];
    ph_bounds receivers;
    if (has_unbounded_caster && get_role_bounds(all, ROLE_VISIBLE, &receivers))
        *bounds = ph_bounds_union(*bounds, receivers);
    return true;
}

void draw_list_cull(draw_list *list, const objects *all, object_role role, const frustum *l) {
    list->visible.count = 0;
    for (uint32_t p = 0; p < all->pages.count; p++) {
        const object_page *page = &all->pages.items[p];
        if (!is_page_visible(page, role, l)) continue;
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
            if (page->objects[i].has_role[role] && is_object_visible(&page->objects[i], l))
                ARRAY_PUSH(list->visible, p * PH_PAGE_SIZE + i);
        }
    }
}

// Large objects such as floors tend to be behind the rest, so drawing them last reduces overdraw.
static int compare_batch_sizes(const void *left, const void *right) {
    const batch *a = left, *b = right;
    return (a->size != b->size ? a->size < b->size : a->key < b->key) ? -1 : 1;
}

static object_kind select_lod_kind(const frustum *l, const object *o) {
    const bool needs_detail = o->kind & KIND_COARSE && !frustum_is_small(l, o->bounds);
    return needs_detail ? o->kind ^ KIND_COARSE : o->kind;
}

void draw_list_batch(draw_list *list, const render_context *s, const frustum *l) {
    list->batches.count = 0;
    if (list->visible.count == 0) return;
    batch *b = NULL;
    for (uint32_t i = 0; i < list->visible.count; i++) {
        const object *o = objects_get(s->objects, list->visible.items[i]);
        const object_kind kind = select_lod_kind(l, o);
        if (!b || b->key != kind) b = SORTED_ITEM(list->batches, kind);
        b->count++;
        b->hides_parts |= o->hides_parts;
        b->size = ph_max(b->size, box_project_radius(o->bounds, ph_v3(1, 1, 1)));
    }
    uint32_t end = 0;
    for (uint32_t i = 0; i < list->batches.count; i++)
        list->batches.items[i].first = end += list->batches.items[i].count;
    ARRAY_RESERVE(list->slots, end);
    for (uint32_t i = end; i-- > 0;) {
        const object_kind kind =
            select_lod_kind(l, objects_get(s->objects, list->visible.items[i]));
        if (b->key != kind) b = SORTED_ITEM(list->batches, kind);
        list->slots.items[--b->first] = list->visible.items[i];
    }
    qsort(list->batches.items, list->batches.count, sizeof(batch), compare_batch_sizes);
    stream_upload(s->gpu, &list->slot_stream, list->slots.items, end * sizeof(uint32_t));
}

void draw_list_free(draw_list *list) {
    ARRAY_FREE(list->visible);
    ARRAY_FREE(list->slots);
    ARRAY_FREE(list->batches);
    stream_free(&list->slot_stream);
}
