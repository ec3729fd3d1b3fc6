// The Assets panel, and importing files into it.
#ifndef PH_ASSETS_PANEL_H
#define PH_ASSETS_PANEL_H

#include "editor/editor_state.h"

void assets_draw(editor *e, ui_rect rect);
// Call before a panel requests thumbnails from `e->assets.thumbnails`.
void assets_update_thumbnails(editor *e);
// Shows the panel with `asset` selected, and searches for `search`.
void assets_reveal(editor *e, const char *asset, const char *search);
// Call while the GL context exists.
void assets_free(asset_panel *panel);

// import_dialog.c

void import_open_dialog(editor *e);
// Call in every frame, before the panels.
void import_draw_dialog(editor *e, ui_rect screen);
// Collects the files of a drop on the window, and imports them when it completes.
void import_handle_drop(editor *e, const SDL_DropEvent *drop);

#endif
