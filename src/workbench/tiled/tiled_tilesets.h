// Resolves the global tile ids of a Tiled map or template.
#ifndef PH_TILED_TILESETS_H
#define PH_TILED_TILESETS_H

#include "workbench/tiled/tile_prefab.h"

typedef struct tileset {
    uint32_t first_id;
    ph_value table;
    const char *directory; // where its paths start
} tileset;

typedef struct tileset_span {
    const tileset *items;
    uint32_t count;
} tileset_span;

// Returns `path`, which a file in `directory` gives, as a path that can be opened.
const char *resolve_tiled_path(const char *directory, const char *path, ph_arena *arena);

// `references` is the array of the embedded and the external tilesets of a file in `directory`.
ph_status tilesets_load(tile_directory *d, ph_value references, const char *directory,
                        tileset_span *tilesets);

// Fills the members of `desc` that depend on the tile alone. Returns its tileset, or NULL on
// failure.
const tileset *tilesets_describe_tile(tile_directory *d, tileset_span tilesets, uint32_t global_id,
                                      tile_desc *desc);

// Adds the `image` of an image layer, a tileset or a tile. Returns NULL on failure.
const tile_image *add_tiled_image(tile_directory *d, const ph_value *owner, const char *directory);
// Returns the class of an object or a tile, or "".
const char *get_tiled_class(const ph_value *table);
// Returns the custom properties as a table, or null if there are none.
ph_value get_tiled_properties(const ph_value *table, ph_arena *arena);
// Adds the class of `source` to `table` as its `tags`, and the custom properties as `authoring`.
ph_value add_tiled_metadata(ph_value table, const ph_value *source, ph_arena *arena);

#endif
