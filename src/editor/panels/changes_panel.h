// The Changes panel: when one field changed, what wrote it, and conditions on it.
#ifndef PH_CHANGES_PANEL_H
#define PH_CHANGES_PANEL_H

#include "editor/editor_state.h"

// During play, gives the row at `rect` a context menu for a field's history. `name` is unique in
// the current area.
void field_menu_draw(editor *e, const char *name, const char *target, const char *key,
                     ui_rect rect);

void changes_draw(editor *e, ui_rect rect);

#endif
