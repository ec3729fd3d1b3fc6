// Keeps the commands that write a file from replacing one of the user's.
#ifndef PH_OUTPUT_GUARD_H
#define PH_OUTPUT_GUARD_H

#include "workbench/rpc/command_dispatch.h"

typedef enum output_kind { OUTPUT_SCREENSHOT, OUTPUT_RECORDING, OUTPUT_SCENE } output_kind;

// Returns false, and fails `job` with PH_CONFLICT, if its `path` names an existing file and
// `overwrite` is not set. An earlier output of the same `kind` that the project does not use may be
// replaced.
bool output_check_path(const ph_workbench *workbench, command_job *job, output_kind kind);
// Whether `path` names a file that the document's scene is loaded from.
bool output_is_open_file(const ph_workbench *workbench, const char *path, ph_arena *arena);

#endif
