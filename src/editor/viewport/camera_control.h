// Which camera the viewport looks through, and the gestures that move the free one.
#ifndef PH_CAMERA_CONTROL_H
#define PH_CAMERA_CONTROL_H

#include "editor/editor_state.h"

bool view_is_free(const editor *e);
// Whether every gesture pans the free camera, which is orthographic, and the wheel zooms at the
// pointer.
bool view_is_2d(const editor *e);
// Whether the game's camera is shown, alone or beside the free one.
bool view_shows_game(const editor *e);
// These need a loaded scene.
void view_switch_camera(editor *e);
void view_reset_camera(editor *e);
// `axis` is a view_axis.
void view_look_along(editor *e, int axis);
bool view_is_orthographic(const editor *e);
void view_toggle_projection(editor *e);
void view_toggle_split(editor *e);
// Call after each pump: tracks `drop_position` and `edit_camera`, and keeps a split view's camera
// free.
void view_update(editor *e);

// Starts, continues or ends a gesture. Returns false if the event is not part of one.
bool view_handle_event(editor *e, const SDL_Event *event, bool over_viewport);
// Moves the camera according to the pressed keys. Returns true if it is moving.
bool view_fly(editor *e);

#endif
