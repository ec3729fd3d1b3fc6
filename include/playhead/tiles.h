// Tile maps: a scene's `[[tiles]]` tables. The target "tiles:NAME" is a map's grid and palette. The
// target "tile:NAME[i,j]" is one of its cells, whose only key, "prefab", is a path or "" for an
// empty cell. An edit of that key replaces the object NAME[i,j].
#ifndef PLAYHEAD_TILES_H
#define PLAYHEAD_TILES_H

#include <playhead/edit.h>
#include <playhead/scene.h>

#define PH_TILE_MAP_PREFIX "tiles:"
#define PH_TILE_PREFIX "tile:"

/// An edit can reach the cells from -PH_MAX_TILE_INDEX to PH_MAX_TILE_INDEX on each axis.
enum { PH_MAX_TILE_INDEX = 32767 };

typedef struct ph_cell {
    int32_t i, j;
} ph_cell;

/// Splits "NAME[i,j]". Returns the length of NAME, or 0 if `name` has another form.
PH_API size_t ph_tile_parse_name(const char *name, ph_cell *cell);
/// Returns the array [i, j] at `key`, or cell [0, 0]. An index beyond ±1e9 is clamped.
PH_API ph_cell ph_tile_read_cell(const ph_value *table, const char *key);
/// Checks the cell, the key and the value's type in an edit of a cell.
PH_API ph_status ph_tile_check_edit(const ph_edit *edit, ph_error *err);

/// Returns an array with a table for each map that is not inside a prefab instance: its `name`, its
/// `palette`, and the `origin`, `i_step` and `j_step` that give the centre of a cell.
PH_API ph_value ph_scene_list_tile_maps(const ph_scene *scene, ph_arena *arena);

/// Applies edits of cells in time proportional to `count`, not to the size of the scene. The result
/// has the objects that a load of the edited files would have, but in other slots, so its hash
/// differs. Returns NULL if an edit needs that load: it is invalid, its map has overrides, or a
/// prefab has more than plain objects. The caller must know that nothing refers to a removed tile.
PH_API ph_scene *ph_scene_paint(const ph_scene *scene, const ph_edit *edits, uint32_t count);
/// Whether `scene` derives from a result of ph_scene_paint.
PH_API bool ph_scene_is_painted(const ph_scene *scene);

#endif
