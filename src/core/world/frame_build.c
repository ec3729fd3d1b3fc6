// Runs a frame's callbacks in order and builds its ph_frame.
#include "core/world/frame_build.h"

#include "core/scene/generated_assets.h"
#include "core/scene/height_tiles.h"
#include "core/world/frame_shaders.h"
#include "core/world/world_memory.h"

#include <playhead/program.h>

struct frame_parts {
    ph_frame frame;
    ARRAY(ph_page) pages;
    ARRAY(ph_relief) heightfields;
    ARRAY(ph_relief_tile) tiles;
    ARRAY(ph_mesh) meshes;
    ARRAY(generated_mesh) generated_meshes;
    ARRAY(ph_image) images;
    ph_buffer materials, lights;
    binding_list bindings;
};

// Copies the rows of `kind` into `out`, contiguously.
static void *copy_entry_rows(const tables *t, entry_kind kind, ph_buffer *out, uint32_t *count) {
    const store_column *c = t->store.columns.items[get_entry_column(kind)];
    *count = tables_entry_count(t, kind);
    out->size = 0;
    for (uint32_t row = 0; row < *count; row += 1u << c->shift) {
        const size_t rows = PH_MIN(*count - row, 1u << c->shift);
        ph_buffer_append(out, store_read(&t->store, get_entry_column(kind), row),
                         rows * c->row_size);
    }
    return out->data;
}

// The entries are the scene's assets and those that game code made.
static void build_assets(struct frame_parts *parts, const ph_scene *scene, const tables *t) {
    ph_frame *frame = &parts->frame;
    frame->meshes = scene_get_meshes(scene, &frame->mesh_count);
    frame->images = scene_get_images(scene, &frame->image_count);
    if (!tables_has_generated(t)) return;
    frame->mesh_count = PH_MAX(frame->mesh_count, tables_entry_count(t, ENTRY_MESH));
    frame->image_count = PH_MAX(frame->image_count, tables_entry_count(t, ENTRY_IMAGE));
    ARRAY_RESERVE(parts->generated_meshes, frame->mesh_count);
    parts->meshes.count = parts->images.count = 0;
    for (uint32_t id = 1; id <= frame->mesh_count; id++) {
        generated_mesh *storage = &parts->generated_meshes.items[id - 1];
        ARRAY_PUSH(parts->meshes, *scene_find_mesh(scene, t, (ph_mesh_id){id}, storage));
    }
    for (uint32_t id = 1; id <= frame->image_count; id++)
        ARRAY_PUSH(parts->images, scene_find_image(scene, t, (ph_image_id){id}));
    frame->meshes = parts->meshes.items;
    frame->images = parts->images.items;
}

static void build_heightfields(struct frame_parts *parts, const tables *t) {
    ph_frame *frame = &parts->frame;
    frame->relief_count = tables_entry_count(t, ENTRY_TERRAIN);
    uint32_t total = 0;
    for (uint32_t row = 0; row < frame->relief_count; row++)
        total += tile_count(get_terrain(t, row));
    ARRAY_RESERVE(parts->tiles, total);
    parts->heightfields.count = parts->tiles.count = 0;
    for (uint32_t row = 0; row < frame->relief_count; row++) {
        ph_relief heightfield =
            heights_get_heightfield(t, row, parts->tiles.items + parts->tiles.count, true);
        parts->tiles.count += tile_count(get_terrain(t, row));
        if (!heightfield.material.id) heightfield.material = get_terrain(t, row)->fallback;
        ARRAY_PUSH(parts->heightfields, heightfield);
    }
    frame->reliefs = parts->heightfields.items;
}

// A light follows the presented pose of its object or its prefab instance. It is off while that is
// hidden, and after it is destroyed.
static void transform_lights(const tables *t, ph_light *lights, uint32_t count) {
    for (uint32_t row = 0; row < count; row++) {
        ph_light *light = &lights[row];
        const ph_object parent = tables_get_light_parent(t, row);
        if (ph_object_is_none(parent)) continue;
        const ph_look *look = TABLES_READ(t, COLUMN_LOOK, ph_look, parent.slot);
        if (tables_find_slot(t, parent) == NO_SLOT || look->hidden || look->concealed) {
            light->intensity = 0;
            light->shadow = false;
        }
        const ph_affine *pose = TABLES_READ(t, COLUMN_MATRIX, ph_affine, parent.slot);
        light->position = ph_affine_point(pose, light->position);
        light->direction = ph_affine_direction(pose, light->direction);
    }
}

static ph_frame *build_frame(ph_world *world, const tables *t) {
    if (!world->frame) world->frame = HEAP_NEW(struct frame_parts, 1);
    struct frame_parts *parts = world->frame;
    parts->pages.count = 0;
    for (uint32_t first = 0; first < tables_slot_count(t); first += PH_PAGE_SIZE) {
        const ph_page page = {
            .poses = TABLES_READ(t, COLUMN_MATRIX, ph_affine, first),
            .looks = TABLES_READ(t, COLUMN_LOOK, ph_look, first),
            .pose_version = store_chunk_hash(&t->store, COLUMN_MATRIX, first / PH_PAGE_SIZE),
            .look_version = store_chunk_hash(&t->store, COLUMN_LOOK, first / PH_PAGE_SIZE),
        };
        ARRAY_PUSH(parts->pages, page);
    }
    ph_frame *frame = &parts->frame;
    *frame = (ph_frame){
        .alpha = 1,
        .camera = *TABLES_READ(t, COLUMN_CAMERA, ph_camera, 0),
        .sun = *TABLES_READ(t, COLUMN_SUN, ph_sun, 0),
        .sky = *TABLES_READ(t, COLUMN_SKY, ph_sky, 0),
        .finish = *TABLES_READ(t, COLUMN_FINISH, ph_finish, 0),
        .pages = parts->pages.items,
        .page_count = parts->pages.count,
    };
    build_assets(parts, world->scene, t);
    frame->fonts = scene_get_fonts(world->scene, NULL, NULL, &frame->font_count);
    ph_material *materials =
        copy_entry_rows(t, ENTRY_MATERIAL, &parts->materials, &frame->material_count);
    frame_bind_shaders(frame, materials, world->scene, t, &parts->bindings);
    frame->materials = materials;
    ph_light *lights = copy_entry_rows(t, ENTRY_LIGHT, &parts->lights, &frame->light_count);
    transform_lights(t, lights, frame->light_count);
    frame->lights = lights;
    build_heightfields(parts, t);
    return frame;
}

static void report_dropped_state(ph_world *world) {
    world_runtime *runtime = world->runtime;
    if (!runtime->state_copy.copy) return;
    const uint32_t column = runtime->state_copy.column;
    const void *state = store_read(&world->tables.store, column, 0);
    if (memcmp(runtime->state_copy.copy, state, world_get_type(world, column)->size) != 0) {
        world_reject_write(world, "PH_STATE");
    }
    runtime->state_copy.copy = NULL;
}

ph_frame *world_get_frame(ph_world *world, float alpha, float elapsed) {
    world_runtime *runtime = world->runtime;
    if (!runtime) return world->frame ? &world->frame->frame : build_frame(world, &world->tables);

    ph_arena_reset(&world->scratch);
    world->access = ACCESS_UPDATE;
    world_set_memory_scope(world, PH_MEMORY_PRESENTING, false);
    const ph_game *game = runtime->frames_suspended ? NULL : world->game;
    if (game) world_run_updates(world, false, elapsed);
    world_run_phase(world, PH_PHASE_UPDATE);
    if (game) coroutines_run_frame(world, PH_AWAIT_UPDATE, elapsed);
    world_interpolate(world, alpha);
    runtime->presented_seconds =
        fmax((double)ph_world_tick(world) - 1 + (double)alpha, 0) / world_get_tick_rate(world);
    world->access = ACCESS_PRESENT;
    if (game) world_run_updates(world, true, elapsed);
    world_run_phase(world, PH_PHASE_LATE_UPDATE);
    if (game) coroutines_run_frame(world, PH_AWAIT_LATE_UPDATE, elapsed);
    if (game && game->frame) game->frame(world, elapsed);
    world_run_phase(world, PH_PHASE_END_OF_FRAME);
    if (game) coroutines_run_frame(world, PH_AWAIT_END_OF_FRAME, elapsed);
    report_dropped_state(world);
    tables_seal(&runtime->presented, &world->tables);

    ph_frame *frame = build_frame(world, &runtime->presented);
    frame->tick = ph_world_tick(world);
    frame->alpha = alpha;
    frame->seconds = runtime->presented_seconds;
    if (world->game && world->game->program) frame->bitmap = world->game->program->get_bitmap();
    world_present_systems(world, frame);
    world->access = ACCESS_READ;
    world_set_memory_scope(world, PH_MEMORY_IDLE, false);
    return frame;
}

ph_frame *world_get_simulated_frame(ph_world *world) {
    if (world->access != ACCESS_READ) return NULL;
    ph_frame *frame = build_frame(world, &world->tables);
    frame->tick = ph_world_tick(world);
    frame->seconds = ph_world_seconds(world);
    return frame;
}

void world_suspend_frames(ph_world *world) { world->runtime->frames_suspended = true; }

void world_free_frame(ph_world *world) {
    if (!world->frame) return;
    ARRAY_FREE(world->frame->pages);
    ARRAY_FREE(world->frame->heightfields);
    ARRAY_FREE(world->frame->tiles);
    ARRAY_FREE(world->frame->meshes);
    ARRAY_FREE(world->frame->generated_meshes);
    ARRAY_FREE(world->frame->images);
    ARRAY_FREE(world->frame->bindings);
    ph_buffer_free(&world->frame->materials);
    ph_buffer_free(&world->frame->lights);
    free(world->frame);
}
