// Copies and pastes the selection through the system's clipboard.
#ifndef PH_CLIPBOARD_ACTIONS_H
#define PH_CLIPBOARD_ACTIONS_H

#include "editor/editor_state.h"

void clipboard_copy(editor *e);
void clipboard_cut(editor *e);
// With `drops`, the objects go to the viewport's `drop_position`. Otherwise they keep their own.
void clipboard_paste(editor *e, int drops);

#endif
