// All file access of the scene loader. Paths are relative to the project root.
#ifndef PH_FILE_LOADER_H
#define PH_FILE_LOADER_H

#include "base/allocation.h"
#include "base/file_kinds.h"
#include "core/scene/scene_limits.h"

#include <playhead/scene.h>

#define PROJECT_FILE "project.toml"

// The project and file that a command-line path resolves to.
typedef struct project_location {
    const char *root; // absolute, with no symbolic link
    const char *file; // relative to `root`; NULL for a directory or project.toml
    const char
        *display_prefix; // makes a project path relative to the working directory, for messages
    bool has_project;
    bool has_no_files;          // the scene was created in code
    const ph_scene_desc *hooks; // its `held_file` and `read_file`; may be NULL
    struct input_log *inputs;   // logs each read and listing; may be NULL
} project_location;

typedef ARRAY(const char *) path_list;

// Removes `.` and `..`, and rejects a path that could leave the root. The root itself is ".".
ph_status path_normalize(const char *path, char normalized[MAX_PATH_BYTES], ph_error *err);

ph_status files_locate(const char *path, ph_arena *arena, project_location *location,
                       ph_error *err);

// `path` must be normalized. The bytes are null-terminated. If `bytes` is NULL, only checks access.
ph_status files_read(const project_location *location, const char *path, size_t limit,
                     ph_arena *arena, ph_bytes *bytes, ph_error *err);

// Appends the project's files that end with `suffix`, sorted. Skips hidden and build directories,
// nested projects and `ignored`; without project.toml, skips all subdirectories. Returns false if a
// limit truncated the search. `searched` gets each directory; it may be NULL without `inputs`.
bool files_list(const project_location *location, const char *suffix, const path_list *ignored,
                ph_arena *arena, path_list *found, path_list *searched);

#endif
