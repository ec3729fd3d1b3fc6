// Which of a project's files an export holds.
#ifndef PH_EXPORT_FILES_H
#define PH_EXPORT_FILES_H

#include "base/allocation.h"

#include <playhead/scene.h>

// Lists the files that an export wrote, so that the next export replaces only those.
#define EXPORT_MANIFEST ".playhead-export"

// It is a copy of `source_path` or, if that is NULL, a symbolic link to `link_target`.
typedef struct export_file {
    const char *name; // relative to the export's directory
    const char *source_path, *link_target;
} export_file;

typedef ARRAY(export_file) export_file_list;

// Adds every level that ph_level_change can load, the files that those read, the data files and the
// plugins. The list may have duplicates, and its strings live in the arena. Returns false, after
// printing the problems, if a scene or a prefab has an error, or needs an excluded file.
bool export_list_project_files(const ph_scene *first_scene, ph_arena *arena,
                               export_file_list *files);

#endif
