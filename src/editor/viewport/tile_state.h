// The state of the Tiles panel and of its tools.
#ifndef PH_TILE_STATE_H
#define PH_TILE_STATE_H

#include "editor/widgets/imgui_bridge.h"
#include "protocol/tile_options.h"

#include <playhead/tiles.h>

enum { MAX_UNSENT_CELLS = 256 };

typedef struct tile_stroke {
    bool is_pressed, needs_send, has_begun; // as in a handle_drag
    bool erases;
    uint32_t queued_count;      // of commands without a reply
    uint64_t session, revision; // at the press, and before the first command
    // The last cell that was sent, or that of the press, and then those that the pointer entered.
    ph_cell cells[MAX_UNSENT_CELLS];
    uint32_t cell_count;
} tile_stroke;

typedef struct tile_editor {
    char map[UI_MAX_TEXT];    // the name of the current map
    char prefab[UI_MAX_TEXT]; // what the tools paint; "" erases
    bool has_tool;
    paint_tool tool;
    bool adds_solid_tiles;
    tile_stroke stroke;
} tile_editor;

#endif
