// The viewport's View menu and context menu.
#ifndef PH_VIEWPORT_MENUS_H
#define PH_VIEWPORT_MENUS_H

#include "editor/editor_state.h"

// Selects the object under the pointer, unless it is selected, and then opens the context menu.
void menus_open_context(editor *e);
// Replaces the context menu with the Add menu.
void menus_open_add(editor *e);
// Draws in the viewport's area, after tools_draw.
void menus_draw(editor *e);

#endif
