// The targets of <playhead/tiles.h>. A scene stores each map's table, but not its cells: a cell's
// value is read from the object in it.
#ifndef PH_TILE_TARGETS_H
#define PH_TILE_TARGETS_H

#include "core/scene/scene_source.h"

#include <playhead/tiles.h>

static inline bool is_tile_map_target(const char *target) {
    return text_starts_with(target, PH_TILE_MAP_PREFIX);
}
static inline bool is_cell_target(const char *target) {
    return text_starts_with(target, PH_TILE_PREFIX);
}

// Copies the maps of the scene's own unit, whose prefabs must be loaded.
void source_add_tile_maps(scene_source *source, const source_unit *unit);

// Returns an array of strings.
ph_value list_tile_map_names(const ph_scene *scene, ph_arena *arena);
// As scene_get, for a map or a cell.
ph_status tile_target_get(const ph_scene *scene, const tables *t, const char *target,
                          const char *key, ph_arena *arena, ph_value *value, ph_error *err);
ph_status tile_map_get_origin(const ph_scene *scene, const char *target, ph_origin *origin,
                              ph_error *err);

// What an edit of a cell does. Both parts are absent if the cell has that prefab already.
typedef struct tile_replacement {
    uint32_t removed_slot; // or NO_SLOT
    ph_value added_object; // an [[object]] table, or null
} tile_replacement;

ph_status tile_plan_replacement(const ph_scene *scene, const tables *t, const ph_edit *edit,
                                ph_arena *arena, tile_replacement *replacement, ph_error *err);

// Returns the map that has the object "NAME[i,j]", or NULL.
const source_table *find_map_of_tile(const ph_scene *scene, const char *name, ph_cell *cell,
                                     ph_error *err);

// painted_scene.c

// The origin of an object that ph_scene_paint has added.
source_origin get_painted_origin(const ph_scene *scene, uint32_t slot);

#endif
