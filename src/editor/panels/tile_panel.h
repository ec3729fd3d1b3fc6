// The Tiles panel, and the actions that add maps and palette entries.
#ifndef PH_TILE_PANEL_H
#define PH_TILE_PANEL_H

#include "editor/editor_state.h"

void tiles_draw_panel(editor *e, ui_rect rect);

void tiles_create_map(editor *e);
void tiles_choose_prefab(editor *e);
void tiles_choose_image(editor *e);
// Goes by the extension.
bool is_tiled_map(const char *path);
void tiles_import_map(editor *e, const char *path);

#endif
