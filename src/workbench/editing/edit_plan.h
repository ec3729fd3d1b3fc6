// Turns encoded rows into a batch of edits for the document or the running world.
#ifndef PH_EDIT_PLAN_H
#define PH_EDIT_PLAN_H

#include "workbench/editing/pending_patch.h"

#include <playhead/edit_undo.h>

static inline bool is_joint_row(const ph_edit *row) {
    return text_starts_with(row->target, PH_JOINT_TARGET_PREFIX);
}

typedef struct plan_step {
    ph_edit row;     // encoded
    bool is_implied; // a rename or an id that is not among the input rows
} plan_step;

typedef struct blocked_row {
    ph_edit row;         // encoded
    identity_id missing; // its target, or what its value refers to; 0 if a prefab hides that name
} blocked_row;

// It is all in the arena, and borrows the rows.
typedef struct edit_plan {
    ph_edit *edits;
    plan_step *steps; // one for each edit
    blocked_row *blocked;
    uint32_t count, blocked_count;
    const char **new_targets; // by identity, for those that it creates or renames
} edit_plan;

// The order is creations, values, deletions, renames. No name denotes a second object before the
// renames, so an edit that is rejected never redirects a later one. A creation whose name stays
// taken gets a number.
edit_plan plan_edits(const identity_table *table, name_scope scope, edit_span rows,
                     ph_arena *arena);
// Returns the targets that the document has after `plan` for an array of encoded ones.
ph_value plan_decode_targets(const identity_table *table, const edit_plan *plan, ph_value targets,
                             ph_arena *arena);

#endif
