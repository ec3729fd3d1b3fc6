// Routes each event to a shortcut, the free camera, the game or the widgets.
#ifndef PH_EVENT_ROUTER_H
#define PH_EVENT_ROUTER_H

#include "editor/editor_state.h"

void input_open(editor *e);
void input_handle_event(editor *e, const SDL_Event *event);
// Gives the game keyboard focus, and the pointer if it requests capture.
void input_focus_viewport(editor *e);
// Synchronizes pointer capture, pads and the game's viewport with the editor's state.
void input_update(editor *e);

#endif
