// The last rows of a patch before a change, from which the change is undone in time proportional to
// their number.
#ifndef PH_PATCH_CHECKPOINT_H
#define PH_PATCH_CHECKPOINT_H

#include "workbench/editing/pending_patch.h"

typedef struct patch_checkpoint {
    uint32_t kept_count; // the rows before `suffix`
    edit_span suffix;
    const char *last_kept_target; // by address; only until checkpoint_is_restorable
} patch_checkpoint;

// Call it before the rows of `change` are added. The result is in `arena`.
patch_checkpoint checkpoint_create(const ph_patch *patch, const ph_patch *change, ph_arena *arena);
// Call it after the change. False if a row before the suffix may have changed.
bool checkpoint_is_restorable(const patch_checkpoint *checkpoint, const ph_patch *patch,
                              edit_span rows);
// `patch` is as that change left it. If `pending` is non-NULL, its log gets the changes. Returns
// false, with the patch partly restored, if a target and key occur both before and in the suffix.
bool checkpoint_restore(const patch_checkpoint *checkpoint, ph_patch *patch,
                        pending_patch *pending);

#endif
