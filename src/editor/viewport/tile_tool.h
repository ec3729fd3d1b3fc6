// The tools that paint a tile map. While one is selected, the left button paints.
#ifndef PH_TILE_TOOL_H
#define PH_TILE_TOOL_H

#include "editor/editor_state.h"

// Returns the `tile_maps` entry of the current map, which is by default the first, or NULL.
const ph_value *tiles_get_map(const editor *e);
bool tiles_are_available(const editor *e);
bool tiles_tool_is_active(const editor *e);

// `tool` is a paint_tool.
bool tiles_is_tool_selected(const editor *e, int tool);
void tiles_select_tool(editor *e, paint_tool tool);
void tiles_toggle_tool(editor *e, int tool);

// Returns false if the event is not part of a stroke.
bool tiles_handle_event(editor *e, const SDL_Event *event, bool over_viewport);
// Call once per loop iteration: sends the part of the stroke that has not been sent.
void tiles_update(editor *e);
// Outlines the cells that the tool would paint.
void tiles_draw_cursor(editor *e);

// Turns the free camera to face the current map, or the XY plane, in the 2D view.
void tiles_enter_2d_view(editor *e);
void tiles_toggle_2d_view(editor *e);

#endif
