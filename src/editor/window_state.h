// What the window remembers of a project between runs: its size, layout and tool settings, and
// each scene's free camera and selection. The file is in the user's state directory.
#ifndef PH_WINDOW_STATE_H
#define PH_WINDOW_STATE_H

#include "editor/editor_state.h"

// Opens the window at its remembered size, or else at a size that fits the display.
ph_status window_state_open_window(editor *e, ph_error *err);

// These do nothing unless a project is loaded. A missing or invalid value keeps its default.
void window_state_restore(editor *e);
void window_state_restore_scene(editor *e);
// Logs a failure.
void window_state_save(editor *e);

#endif
