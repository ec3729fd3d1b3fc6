// Gives a live edit of a prefab instance's member the meaning that it has in the document, so that
// Keep can store its result. Both functions use the focus of the identity table.
#ifndef PH_LIVE_MEMBER_EDITS_H
#define PH_LIVE_MEMBER_EDITS_H

#include "workbench/editing/pending_patch.h"

// Fails with PH_CONFLICT if one of `edits` sets the name, the id or the parent of a member, or
// clears a value of an object that is a member in the document alone.
ph_status check_member_edits(const identity_table *table, edit_span edits, ph_arena *arena,
                             ph_error *err);
// In the document, null removes a member's override. Returns `edits` with a revert for each such
// null, so that the running member gets its prefab's value too.
edit_span add_member_reverts(const pending_patch *pending, edit_span edits, ph_arena *arena);

#endif
