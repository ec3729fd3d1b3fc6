// The editor's side of edits to a game's globals.
#ifndef PH_GLOBAL_EDITS_H
#define PH_GLOBAL_EDITS_H

#include "protocol/edit_values.h"

#include <playhead/workbench.h>

// Returns the edits with a dot before each key of a global. In every other target an empty key
// creates or deletes, and "name" renames.
const ph_edit *prefix_global_keys(const ph_edit *edits, uint32_t count, ph_arena *arena);

// Returns the pending `rows` that are not of globals. For each other one it adds a warning to
// `skipped`, located at the variable's definition.
edit_span remove_global_rows(ph_workbench *workbench, edit_span rows, ph_problems *skipped,
                             ph_arena *arena);

#endif
