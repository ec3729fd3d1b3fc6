// Parses a [[tiles]] table, which assigns prefabs to grid cells.
#ifndef PH_TILE_LAYERS_H
#define PH_TILE_LAYERS_H

#include "core/scene/table_reader.h"

typedef struct tile {
    int32_t i, j;
    uint32_t palette_index;
    ph_place position;
} tile;

typedef struct tile_layer {
    ph_value palette;
    const tile *tiles;
    uint32_t tile_count;
} tile_layer;

// Reads the palette, rows and cells. Invalid tiles are reported and omitted.
tile_layer tiles_read(const reflect_reader *r, const ph_value *table, ph_arena *arena);
ph_vec3 get_tile_position(const tile_grid *grid, tile cell);

#endif
