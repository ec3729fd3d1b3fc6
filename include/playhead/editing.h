// What a workbench's open files and live edits look like, for panels. docs/editing.md has the
// commands that change them. What these return lasts until the next pump.
#ifndef PLAYHEAD_EDITING_H
#define PLAYHEAD_EDITING_H

#include <playhead/edit.h>
#include <playhead/workbench.h>

/// The live edits that are neither kept nor discarded. Each has its target's current name and the
/// latest value of its key. The key "" creates an object or, with no value, deletes one.
PH_API const ph_edit *ph_workbench_pending(const ph_workbench *workbench, uint32_t *count);
/// A NULL `key` asks whether any of the target's is.
PH_API bool ph_workbench_is_pending(const ph_workbench *workbench, const char *target,
                                    const char *key);
/// How many are from an earlier play of the open scene, and wait for `apply_pending`.
PH_API uint32_t ph_workbench_count_unapplied(const ph_workbench *workbench);

typedef struct ph_file_state {
    const char *file; // relative to the project root
    bool unsaved;
    bool conflict; // it also changed on disk: `save` with `overwrite`, or `revert`
    bool queued;   // it changed on disk during this play, and shows at Stop or on `apply`
} ph_file_state;

/// The files for which any of those holds.
PH_API const ph_file_state *ph_workbench_files(const ph_workbench *workbench, uint32_t *count);

/// What is wrong with the files now. With an error among them, the last good scene is shown.
PH_API const ph_problems *ph_workbench_problems(const ph_workbench *workbench);
/// The errors of the shaders that do not compile.
PH_API const ph_problems *ph_workbench_shader_problems(const ph_workbench *workbench);

#endif
