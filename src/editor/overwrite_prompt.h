// Asks before a command replaces a file.
#ifndef PH_OVERWRITE_PROMPT_H
#define PH_OVERWRITE_PROMPT_H

#include "editor/editor_state.h"

// Like editor_command_then, for a command with `overwrite`. If it is rejected with
// PH_CONFLICT and the key "overwrite", a dialog offers to send it again with that parameter.
// Any other error is logged, and shown in a dialog.
void editor_command_confirming(editor *e, ph_command command, editor_callback *callback);

#endif
