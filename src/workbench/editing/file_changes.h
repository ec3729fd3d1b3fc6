// The edits that bring a play up to date with the files that changed on disk.
#ifndef PH_FILE_CHANGES_H
#define PH_FILE_CHANGES_H

#include "protocol/edit_values.h"
#include "workbench/editing/target_identities.h"

// The scenes that a play has loaded, as they were before the queued changes. Initialize with {0}.
typedef ARRAY(ph_scene *) scene_baseline;

// Adds the document's current version of each played scene that `baseline` lacks.
void baseline_extend(scene_baseline *baseline, const identity_table *identities);
void baseline_free(scene_baseline *baseline);
// The edits have level targets. `running_level` is as in the workbench's status.
edit_span baseline_diff(const scene_baseline *baseline, identity_table *identities,
                        const char *running_level, ph_arena *arena);

#endif
