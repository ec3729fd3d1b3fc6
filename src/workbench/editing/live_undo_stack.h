// A play's live edits: their undo stack, and how they change the pending patch.
#ifndef PH_LIVE_UNDO_STACK_H
#define PH_LIVE_UNDO_STACK_H

#include "workbench/editing/edit_plan.h"
#include "workbench/editing/patch_checkpoint.h"

typedef enum live_action {
    LIVE_EDIT,    // its rows become pending
    LIVE_APPLY,   // its rows were pending, and now the world has them
    LIVE_DISCARD, // its rows are no longer pending
} live_action;

// A batch that the world has taken.
typedef struct live_change {
    live_action action;
    edit_span edits, undo;
    const char *level; // the scene file of the level that has its targets
    bool joins;        // the last undo step, whatever that did
    bool merges;       // with the last undo step

    edit_span offered;      // LIVE_EDIT: the edits as a file would hold them
    ph_value members;       // LIVE_EDIT: see describe_spawned_member, for each of `offered`
    ph_value objects;       // LIVE_EDIT: see describe_edited_objects
    ph_value anchors;       // LIVE_EDIT: see global_anchors.h
    const plan_step *steps; // otherwise: one for each of `edits`
    edit_span discarded;    // LIVE_DISCARD
} live_change;

// A change to the target that an identity has in the world.
typedef struct name_binding {
    identity_id id;
    const char *before, *after;
    const char *former_last_target; // for a creation, whose pending row has that name; else NULL
} name_binding;

// An edit to one spawned instance, whose row belongs to the prefab.
typedef struct instance_edit {
    const char *target, *key; // as the world has them
    const char *row_target;
    ph_value value; // null for a revert
} instance_edit;

// The pending patch before a batch.
typedef struct batch_checkpoint {
    bool is_valid;
    patch_checkpoint rows, applied;
    ph_arena arena;
} batch_checkpoint;

typedef struct live_batch {
    live_action action;
    const char *level;
    edit_span edits, undo;
    ph_value anchors;
    ARRAY(instance_edit) instance_edits;
    ph_patch *rows;     // encoded, less those that were kept since
    edit_span previous; // `undo`, encoded
    ARRAY(name_binding) bindings;
    batch_checkpoint checkpoint;
    bool joins; // the step before
    ph_arena arena;
} live_batch;

typedef struct live_edits {
    pending_patch pending;
    ph_patch *earlier; // during play, what was pending when it began
    ARRAY(live_batch) batches;
    uint32_t done; // the batches from here on can be redone
    bool may_merge;
    bool needs_replay; // the patch has changed other than by replaying the batches
} live_edits;

// No row is added or removed by these two.
void live_begin_play(live_edits *live, const ph_scene *played_scene);
void live_end_play(live_edits *live);
// Focuses on a level that the play has loaded, as identities_focus does.
bool live_focus_level(live_edits *live, const char *level);
// Whether a pending row has the edit of this member of a spawned instance. A NULL `key` matches
// any.
bool live_has_instance_edit(const live_edits *live, const char *target, const char *key);

// These return the `anchors` of the next undo or redo step, and of all the batches that are done.
ph_value live_get_step_anchors(const live_edits *live, bool backwards, ph_arena *arena);
ph_value live_get_done_anchors(const live_edits *live, ph_arena *arena);

void live_add(live_edits *live, const live_change *change);
// These rows stop being pending, whatever is undone. They may not be the patch's own. If they
// `are_kept`, so do the rows within what they remove.
void live_withdraw(live_edits *live, edit_span rows, bool are_kept);
// Replaces former keys with those of the identity table's `types`.
void live_migrate(live_edits *live);

void live_drop_redo(live_edits *live);
static inline bool live_can_undo(const live_edits *live) { return live->done > 0; }
static inline bool live_can_redo(const live_edits *live) {
    return live->done < live->batches.count;
}
// The edits that would undo the last step, or redo the next. They have level targets.
edit_span live_step(const live_edits *live, bool backwards, ph_arena *arena);
// Call after the world has accepted those edits.
void live_commit_step(live_edits *live, bool backwards);

// live_discard.c

// `rows` and the pending rows that can't exist without them, such as those of a created object.
edit_span live_add_dependent_rows(live_edits *live, edit_span rows, ph_arena *arena);
// The encoded rows that give the world the authored values in place of `rows`, which are in the
// focus.
edit_span live_invert_rows(live_edits *live, edit_span rows, ph_arena *arena);

#endif
