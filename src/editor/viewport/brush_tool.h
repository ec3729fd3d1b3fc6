// The terrain brush. While it is selected, the left button sculpts.
#ifndef PH_BRUSH_TOOL_H
#define PH_BRUSH_TOOL_H

#include "editor/editor_state.h"

// Whether the frame has a terrain and the tools own the pointer.
bool brush_is_available(const editor *e);
bool brush_is_active(const editor *e);

// `kind` is a ph_brush.
bool brush_is_selected(const editor *e, int kind);
void brush_toggle(editor *e, int kind);
void brush_resize(editor *e, int steps);

void brush_press(editor *e);
// Call once per loop iteration: sends the next stroke sample while the button is down.
void brush_update(editor *e);
// Draws the brush circle on the ground under the pointer.
void brush_draw_outline(editor *e);
// Draws the radius and strength fields.
void brush_draw_fields(editor *e, ui_rect row);

#endif
