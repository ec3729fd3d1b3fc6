// Creates a heightfield object for each tile, and synchronizes the colliders with the heights.
#include "core/systems/builtin_systems.h"

#include "core/scene/height_tiles.h"
#include "core/systems/physics/height_colliders.h"
#include "core/world/world_internal.h"

// clang-format off

// A terrain's settings as last applied to its colliders.
PH_STRUCT(laid_terrain,
    PH_LIST(ph_object, tiles),
    PH_FIELD(ph_vec3, at),
    PH_FIELD(float, friction),
    PH_FIELD(ph_layer_id, layer));

PH_STRUCT(terrain_state, PH_LIST(laid_terrain, terrains));

// clang-format on

static const laid_terrain *get_synced_state(ph_world *world, uint32_t row) {
    const tables *t = &world->tables;
    const uint32_t column = tables_find_column(t, &ph_type_terrain_state, COLUMN_SINGLE);
    uint32_t count;
    const laid_terrain *synced = tables_list_read(
        t, &ph_type_laid_terrain, TABLES_READ(t, column, terrain_state, 0)->terrains.list, &count);
    return &synced[row];
}

static laid_terrain *write_synced_state(ph_world *world, uint32_t row) {
    tables *t = &world->tables;
    laid_terrain *synced =
        tables_list_resize(t, &ph_type_laid_terrain, &PH_STATE(world, terrain_state)->terrains.list,
                           tables_entry_count(t, ENTRY_TERRAIN));
    const ph_terrain *terrain = get_terrain(t, row);
    synced[row].at = terrain->at;
    synced[row].friction = terrain->friction;
    synced[row].layer = terrain->layer;
    return &synced[row];
}

static height_field make_height_field(const ph_terrain *terrain, uint32_t index, ph_list heights) {
    const float side = (float)(terrain->samples - 1) * terrain->spacing;
    const uint32_t x = index % (uint32_t)terrain->tiles[0];
    const uint32_t z = index / (uint32_t)terrain->tiles[0];
    return (height_field){.list_id = heights.id,
                          .list_generation = heights.generation,
                          .samples = (uint32_t)terrain->samples,
                          .spacing = terrain->spacing,
                          .at =
                              ph_vec3_add(terrain->at, ph_v3((float)x * side, 0, (float)z * side)),
                          .friction = terrain->friction,
                          .layer = terrain->layer};
}

// With `all` false, only the tiles whose heights were written since the world was opened.
static void sync_tiles(ph_world *world, struct physics *physics, uint32_t row, bool all) {
    const tables *t = &world->tables;
    const ph_terrain terrain = *get_terrain(t, row);
    const uint32_t column = heights_get_column(t);
    uint32_t count;
    const ph_terrain_heights *lists = heights_get_lists(t, row, &count);
    const ph_object *tiles =
        tables_list_read(t, &ph_type_ph_object, get_synced_state(world, row)->tiles.list, &count);
    for (uint32_t i = 0; i < count; i++) {
        const ph_list heights = lists[i].heights.list;
        if (!all && !store_get_chunk(&t->store, column, heights.id)->open) continue;
        const uint32_t slot = tables_find_slot(t, tiles[i]);
        if (slot != NO_SLOT)
            physics_set_heightfield(physics, slot, make_height_field(&terrain, i, heights));
    }
}

// A scene that was written from a play already has these objects.
static uint32_t make_object(tables *t, const char *name, uint32_t parent, ph_error *err) {
    const uint32_t saved = tables_find_object(t, name, NULL);
    if (saved != NO_SLOT && tables_get_parent(t, saved) == parent &&
        (parent != NO_SLOT || tables_is_instance(t, saved)))
        return saved;
    const uint32_t slot = tables_reserve(t, err);
    if (slot == NO_SLOT) return NO_SLOT;
    tables_activate(t, slot, parent == NO_SLOT ? RECORD_PREFAB_INSTANCE : 0);
    if (parent != NO_SLOT) tables_set_parent(t, slot, parent);
    return tables_name_object(t, slot, name, NULL, err) == PH_OK ? slot : NO_SLOT;
}

static ph_status make_tiles(ph_world *world, uint32_t row, ph_error *err) {
    tables *t = &world->tables;
    const char *name =
        ph_arena_format(&world->scratch, "%s", tables_get_entry_name(t, ENTRY_TERRAIN, row));
    const uint32_t root =
        make_object(t, ph_arena_format(&world->scratch, "%s (terrain)", name), NO_SLOT, err);
    if (root == NO_SLOT) return err->code;
    const uint32_t column_count = (uint32_t)get_terrain(t, row)->tiles[0];
    const uint32_t count = column_count * (uint32_t)get_terrain(t, row)->tiles[1];
    ph_object *tiles = tables_list_resize(t, &ph_type_ph_object,
                                          &write_synced_state(world, row)->tiles.list, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *tile_name =
            ph_arena_format(&world->scratch, "%s[%u,%u]", name, i % column_count, i / column_count);
        const uint32_t slot = make_object(t, tile_name, root, err);
        if (slot == NO_SLOT) return err->code;
        tables_set_tag(t, slot, "terrain", true, NULL);
        tiles[i] = tables_handle(t, slot);
    }
    ph_system_say(world, "%s: %u tile%s", name, count, count == 1 ? "" : "s");
    return PH_OK;
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    *self = ph_world_service(world, PH_PHYSICS_SERVICE);
    for (uint32_t row = 0; row < tables_entry_count(&world->tables, ENTRY_TERRAIN); row++) {
        const ph_status status = make_tiles(world, row, err);
        if (status != PH_OK) return status;
        sync_tiles(world, *self, row, true);
    }
    return ph_system_provide(world, PH_TERRAIN_SERVICE, *self);
}

static void changed(ph_world *world, void *self, const ph_change *change) {
    if (change->type != &ph_type_ph_terrain) return;
    for (uint32_t row = 0; row < tables_entry_count(&world->tables, ENTRY_TERRAIN); row++) {
        const ph_terrain *terrain = get_terrain(&world->tables, row);
        const laid_terrain *synced = get_synced_state(world, row);
        const bool all = !ph_vec3_equal(synced->at, terrain->at) ||
                         synced->friction != terrain->friction ||
                         synced->layer.id != terrain->layer.id;
        if (all) write_synced_state(world, row);
        sync_tiles(world, self, row, all);
    }
}

const ph_system terrain_system = {
    .name = "terrain",
    .provides = {PH_TERRAIN_SERVICE},
    .needs = {PH_PHYSICS_SERVICE},
    .state = &ph_type_terrain_state,
    .attach = attach,
    .changed = changed,
};

ph_tile_status ph_terrain_tile(ph_world *world, const char *terrain, uint32_t x, uint32_t z) {
    const uint32_t row = world_find_entry(world, __func__, ENTRY_TERRAIN, terrain);
    if (row == NO_ROW) return (ph_tile_status){0};
    const tables *t = &world->tables;
    const int32_t *sides = get_terrain(t, row)->tiles;
    if (!ph_system_self(world, &terrain_system)) {
        world_fail(world, __func__, PH_WRONG_STATE, "tiles are objects only during play");
        return (ph_tile_status){0};
    }
    if (x >= (uint32_t)sides[0] || z >= (uint32_t)sides[1]) {
        world_fail(world, __func__, PH_OUT_OF_RANGE, "got tile [%u,%u], and the last is [%d,%d]", x,
                   z, sides[0] - 1, sides[1] - 1);
        return (ph_tile_status){0};
    }
    uint32_t count;
    const ph_object *tiles =
        tables_list_read(t, &ph_type_ph_object, get_synced_state(world, row)->tiles.list, &count);
    const uint32_t slot = tables_find_slot(t, tiles[z * (uint32_t)sides[0] + x]);
    if (slot == NO_SLOT) return (ph_tile_status){0};
    const uint32_t column = tables_find_column(t, &ph_type_height_field, COLUMN_ROWS);
    return (ph_tile_status){tables_handle(t, slot),
                            TABLES_READ(t, column, height_field, slot)->builds};
}
