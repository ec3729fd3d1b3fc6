// The pending edits that a new or an unpacked prefab takes with it.
#ifndef PH_PREFAB_ROWS_H
#define PH_PREFAB_ROWS_H

#include "workbench/editing/pending_patch.h"

// Returns copies of the rows of `targets`, which are encoded and in the focus, and of what belongs
// to them: their descendants, movers and sounds, their materials, and the creations that these
// rows refer to.
edit_span list_prefab_rows(const pending_patch *pending, ph_value targets, ph_arena *arena);

#endif
