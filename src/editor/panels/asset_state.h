// The state of the Assets panel and of the import dialog.
#ifndef PH_ASSET_STATE_H
#define PH_ASSET_STATE_H

#include "editor/widgets/imgui_bridge.h"
#include "workbench/name_set.h"

#include <playhead/memory.h>

typedef struct import_browser {
    bool opens;                  // in the next frame
    char directory[UI_MAX_TEXT]; // absolute, with a final slash; "" until it is first opened
    char typed_path[UI_MAX_TEXT];
    const char **entries; // the subdirectories and supported files of `directory`, in `arena`
    uint32_t entry_count;
    name_set selected; // absolute paths
    ph_arena arena;
} import_browser;

typedef struct asset_panel {
    char search[128];
    char kind[32]; // "": every kind
    char selected[UI_MAX_TEXT];
    bool is_dragging;       // the selected asset
    bool scrolls_to_top;    // in the next frame
    uint32_t first_visible; // asset
    uint64_t index_serial;  // as of the last query
    struct thumbnail_cache *thumbnails;
    import_browser browser;
    name_set dropped; // the paths of the drop in progress
} asset_panel;

#endif
