// Which files each object file was compiled from, as the compiler reported to the build tool.
#ifndef PH_OBJECT_DEPENDENCIES_H
#define PH_OBJECT_DEPENDENCIES_H

#include "base/allocation.h"
#include "workbench/build/cmake_project.h"

// Absolute paths, in the project's arena.
typedef struct dependency {
    const char *object, *input;
} dependency;

typedef ARRAY(dependency) dependency_list;

// Of every target. It omits system headers and the inputs that are in the build directory.
dependency_list dependencies_read(const cmake_project *p);
// Every path in Ninja's dependency log, with a NULL after the last.
const char *const *dependencies_list_logged_paths(const cmake_project *p);
// Whether Ninja has logged `path` as the output of a command.
bool dependencies_is_output(const cmake_project *p, const char *path);
// When Ninja last finished a command, in nanoseconds since 1970; 0 if it never has.
int64_t dependencies_get_last_output_time(const cmake_project *p);

#endif
