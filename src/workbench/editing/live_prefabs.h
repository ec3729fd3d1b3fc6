// A prefab instance's overrides with the live edits counted in, and what those mean for its prefab.
#ifndef PH_LIVE_PREFABS_H
#define PH_LIVE_PREFABS_H

#include "workbench/document/prefab_operations.h"
#include "workbench/editing/live_undo_stack.h"

#include <playhead/workbench.h>

// Returns the overrides that is_override_selected selects for each of `targets` in turn: those of
// the files and, during play, the pending ones. Each is an edit of a member.
edit_span list_current_overrides(ph_workbench *workbench, ph_value targets, const char *key,
                                 ph_arena *arena);

// For the result of `inspect`. Gives each row `overridden` if `target` is a member of a prefab
// instance.
ph_value mark_overridden_rows(ph_value sections, const char *target, edit_span overrides,
                              ph_arena *arena);
// The overrides of the members of `target`, as the keys of a `set` table.
ph_value list_override_keys(const char *target, edit_span overrides, ph_arena *arena);

// `row` is being kept as `edit`. If it holds edits to spawned instances, this appends the edits
// that give the running prefab that value.
void add_prefab_propagation(const live_edits *live, const ph_edit *row, const ph_edit *edit,
                            edit_list *edits, ph_arena *arena);
// A pending row that removes an override has no value. Returns its edit for the running world.
ph_edit convert_override_removal(const identity_table *table, ph_edit edit, override_cache *cache,
                                 ph_arena *arena);

#endif
