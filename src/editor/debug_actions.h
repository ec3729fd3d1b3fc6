// Debug this tick: prepares a copy of the play, and then offers a debugger for it.
#ifndef PH_DEBUG_ACTIONS_H
#define PH_DEBUG_ACTIONS_H

#include "editor/editor_state.h"

void debug_shown_tick(editor *e);
// Stops at the last write to the field at or before `tick`.
void debug_last_write(editor *e, const char *target, const char *key, uint64_t tick);
// Call in every frame. Opens a dialog once the copy is ready, or has failed.
void debug_update(editor *e);

#endif
