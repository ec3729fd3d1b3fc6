// Which of a project's files are data that an export ships: the defaults, and the [export] globs.
#ifndef PH_EXPORT_RULES_H
#define PH_EXPORT_RULES_H

#include <playhead/scene.h>

// Each `name` is a normalized path from the project's root.

// Returns the first `exclude` glob that matches `name` or one of its directories, or NULL.
const char *export_find_exclusion(const ph_project *project, const char *name);
// Whether `glob`, as an `include`, matches `name` or one of its directories.
bool export_glob_includes(const char *glob, const char *name);
// Whether `glob` may match in the directory `name` other than through `**`.
bool export_glob_enters(const char *glob, const char *name);
// Whether a file or a directory ships by default, given that its own directory does.
bool export_is_default_data(const char *name, const char *absolute_path, bool is_directory);

#endif
