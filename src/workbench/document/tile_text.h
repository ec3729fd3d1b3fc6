// Writes cells to the text of a [[tiles]] table.
#ifndef PH_TILE_TEXT_H
#define PH_TILE_TEXT_H

#include "workbench/document/table_location.h"

#include <playhead/tiles.h>

typedef struct cell_change {
    ph_cell cell;
    const char *key; // in the palette; "." empties the cell
} cell_change;

// Changes only the bytes of those cells, adds the rows and columns that they need, and removes the
// overrides of their former tiles. No cell may occur twice. It reorders `changes`.
void write_cells(document *doc, const table_location *map, cell_change *changes, uint32_t count,
                 ph_arena *arena);

#endif
