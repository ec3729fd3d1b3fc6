// The viewport's tools: clicking to select, dragging a gizmo, and the buttons that set them up.
#ifndef PH_VIEWPORT_TOOLS_H
#define PH_VIEWPORT_TOOLS_H

#include "editor/editor_state.h"

#define BAR_MARGIN 12.0f
#define BAR_PADDING 3.0f
#define BUTTON_SIDE 28.0f
#define BAR_HEIGHT (BUTTON_SIDE + 2 * BAR_PADDING)
#define DRAG_THRESHOLD_POINTS 3.0f // a shorter movement is a click

// A window position and the viewport's shape, as the parameters of `pick`.
ph_value viewport_get_fraction(editor *e, ui_point position);
ph_value viewport_get_aspect(const editor *e);
// Adds the DROP_PARAMS that put what `command` creates on the surface at the window `position`.
ph_command viewport_add_drop(editor *e, ph_command command, ui_point position);

// Whether the left button goes to the tools rather than the running game.
bool tools_have_pointer(const editor *e);
// Returns false if the event is not part of a click or drag.
bool tools_handle_event(editor *e, const SDL_Event *event, bool over_viewport);
// Call once per loop iteration: sends the drag's latest motion.
void tools_update(editor *e);
// Cancels the drag and restores its targets.
void tools_cancel(editor *e);
void tools_frame_selection(editor *e);

// Returns false if the selection can't be dragged.
bool tools_get_gizmo(editor *e, gizmo *g);

// Draws in the viewport's area.
void tools_draw(editor *e);
// These draw the background of a toolbar, which blocks clicks, and return its inner rectangle. The
// second stacks it above the others at the bottom left.
ui_rect tools_add_bar(editor *e, ui_rect rect);
ui_rect tools_begin_bar(editor *e, float width);
// Draws a toolbar's number field, which shows `text` and edits `value`.
void tools_draw_field(const char *name, ui_rect rect, const char *text, float *value, float min,
                      float max);

#endif
