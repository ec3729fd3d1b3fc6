// Computes the patches that a stroke changes, from the current heights.
#include "core/reflect/field.h"
#include "core/scene/height_tiles.h"
#include "core/world/world_internal.h"

#include <playhead/edit.h>

typedef struct patch_list {
    height_patch *items;
    uint32_t count;
} patch_list;

static float get_neighbour_mean(const ph_relief *relief, int64_t x, int64_t z) {
    float sum = 0;
    for (int64_t dz = -1; dz <= 1; dz++) {
        for (int64_t dx = -1; dx <= 1; dx++) sum += heightfield_sample(relief, x + dx, z + dz);
    }
    return sum / 9;
}

static float apply_brush(const ph_relief *relief, const ph_stroke *stroke, uint32_t x, uint32_t z,
                         float height) {
    const float dx = (relief->at.x + (float)x * relief->spacing - stroke->at.x) / stroke->radius;
    const float dz = (relief->at.z + (float)z * relief->spacing - stroke->at.y) / stroke->radius;
    const float inside = 1 - (dx * dx + dz * dz);
    if (!(inside > 0)) return height;
    const float amount = stroke->strength * inside * inside;
    if (stroke->brush == PH_BRUSH_RAISE) return height + amount;
    if (stroke->brush == PH_BRUSH_LOWER) return height - amount;
    const float goal = stroke->brush == PH_BRUSH_SMOOTH ? get_neighbour_mean(relief, x, z)
                                                        : stroke->height - relief->at.y;
    return amount >= 1 ? goal : height + (goal - height) * amount;
}

// Returns true if the patch changed.
static bool brush_patch(const ph_relief *relief, const ph_stroke *stroke, height_patch *patch) {
    patch_read(relief, patch);
    bool changed = false;
    for (uint32_t i = 0; i < PH_PATCH_SAMPLES; i++) {
        const uint32_t x = patch->x * PH_PATCH_SIDE + i % PH_PATCH_SIDE;
        const uint32_t z = patch->z * PH_PATCH_SIDE + i / PH_PATCH_SIDE;
        if (x >= heightfield_sample_count(relief, 0) || z >= heightfield_sample_count(relief, 1))
            continue;
        const float height =
            ph_clamp(apply_brush(relief, stroke, x, z, patch->heights[i]), -MAX_HEIGHT, MAX_HEIGHT);
        changed |= height != patch->heights[i];
        patch->heights[i] = height;
    }
    return changed;
}

// Returns the index along `axis` of the patch nearest to the world `coordinate`.
static uint32_t find_patch_index(const ph_relief *relief, int axis, float coordinate) {
    const float sample = (coordinate - (axis == 0 ? relief->at.x : relief->at.z)) / relief->spacing;
    return (uint32_t)ph_clamp(sample, 0, (float)(heightfield_sample_count(relief, axis) - 1)) /
           PH_PATCH_SIDE;
}

static patch_list plan_stroke(const ph_relief *relief, const ph_stroke *stroke, ph_arena *arena) {
    const float extent = stroke->radius + relief->spacing;
    const uint32_t left = find_patch_index(relief, 0, stroke->at.x - extent);
    const uint32_t right = find_patch_index(relief, 0, stroke->at.x + extent);
    const uint32_t near = find_patch_index(relief, 1, stroke->at.y - extent);
    const uint32_t far = find_patch_index(relief, 1, stroke->at.y + extent);
    const size_t max_count = (size_t)(right - left + 1) * (far - near + 1);
    patch_list patches = {PH_ARENA_NEW(arena, height_patch, max_count), 0};
    for (uint32_t z = near; z <= far; z++) {
        for (uint32_t x = left; x <= right; x++) {
            height_patch *patch = &patches.items[patches.count];
            patch->x = x;
            patch->z = z;
            patches.count += brush_patch(relief, stroke, patch);
        }
    }
    return patches;
}

// Returns the terrain's row, or reports an error and returns NO_ROW.
static uint32_t check_and_plan_stroke(ph_world *world, const char *call, const char *terrain,
                                      const ph_stroke *stroke, ph_arena *arena,
                                      patch_list *patches) {
    const uint32_t row = world_find_entry(world, call, ENTRY_TERRAIN, terrain);
    if (row == NO_ROW) return NO_ROW;
    ph_error err;
    if (!stroke) ph_error_set(&err, PH_MISSING, "the stroke is NULL");
    if (!stroke || ph_type_check_data(&ph_type_ph_stroke, stroke, &err) != PH_OK) {
        world_report(world, call, &err);
        return NO_ROW;
    }
    const ph_relief relief = heights_make_view(&world->tables, row, arena);
    *patches = plan_stroke(&relief, stroke, arena);
    return row;
}

ph_status ph_terrain_sculpt(ph_world *world, const char *terrain, const ph_stroke *stroke) {
    if (world_check_writable(world, __func__) != PH_OK) return world->error.code;
    patch_list patches;
    const uint32_t row =
        check_and_plan_stroke(world, __func__, terrain, stroke, &world->scratch, &patches);
    if (row == NO_ROW) return world->error.code;
    world_flush_edits(world);
    for (uint32_t i = 0; i < patches.count; i++)
        patch_write(&world->tables, row, &patches.items[i]);
    world_notify(world, PH_CHANGE_EDITED, NO_SLOT, &ph_type_ph_terrain);
    return PH_OK;
}

ph_status ph_stroke_read(ph_value table, ph_stroke *stroke, ph_error *err) {
    return field_read(NULL, "", &(ph_field){.type = &ph_type_ph_stroke}, stroke, &table, false,
                      err);
}

ph_status ph_terrain_plan(ph_world *world, const char *terrain, const ph_stroke *stroke,
                          ph_arena *arena, const ph_edit **edits, uint32_t *count) {
    patch_list patches;
    const uint32_t row = check_and_plan_stroke(world, __func__, terrain, stroke, arena, &patches);
    if (row == NO_ROW) return world->error.code;
    const char *target = ph_arena_format(arena, "terrain:%s",
                                         tables_get_entry_name(&world->tables, ENTRY_TERRAIN, row));
    ph_edit *planned = PH_ARENA_NEW(arena, ph_edit, patches.count);
    for (uint32_t i = 0; i < patches.count; i++) {
        const height_patch *patch = &patches.items[i];
        planned[i] =
            (ph_edit){target, format_patch_key(patch, arena), patch_to_value(patch, arena)};
    }
    *edits = planned;
    *count = patches.count;
    return PH_OK;
}

bool ph_terrain_height(ph_world *world, const char *terrain, ph_vec2 at, float *y) {
    const uint32_t row = world_find_entry(world, __func__, ENTRY_TERRAIN, terrain);
    if (row == NO_ROW) return false;
    ph_relief_tile tile;
    const ph_relief relief = heights_find_tile(&world->tables, row, at, &tile);
    return ph_relief_height(&relief, at, y);
}
