// The steps of Keep, for a command that keeps rows as part of its own change to the document.
#ifndef PH_KEEP_COMMANDS_H
#define PH_KEEP_COMMANDS_H

#include "workbench/editing/edit_plan.h"

#include <playhead/workbench.h>

// Call it once the document has the edits of `plan`, except those that it `is_skipped`.
void keep_commit_plan(ph_workbench *workbench, const edit_plan *plan, const bool *is_skipped);
// `participle` names the skipped action in the message.
void log_blocked_rows(ph_workbench *workbench, const edit_plan *plan, const char *participle,
                      ph_arena *arena);

#endif
