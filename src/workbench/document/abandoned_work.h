// The crash logs of scripts that ended without saving. They are stored in the user's state
// directory, where no editor recovers them unasked, so each script starts from the saved files.
#ifndef PH_ABANDONED_WORK_H
#define PH_ABANDONED_WORK_H

#include "workbench/document/crash_log.h"
#include "workbench/document/document.h"

// Stores the log of the document's unsaved changes and `pending_log`, which may be NULL, unless
// they stay in the project. Returns PH_MISSING, and sets no error, if there is nothing to store.
ph_status abandoned_work_store(document *doc, const crash_log *pending_log, ph_error *err);
// Moves the latest stored logs of the project back into it, as those of a killed editor.
// `scene_file` is set to the scene that was open, relative to the root.
ph_status abandoned_work_restore(const ph_project *project, ph_arena *arena,
                                 const char **scene_file, ph_error *err);

#endif
