// Private copies of the shared libraries that a project builds. The dynamic loader holds one
// library for each name, so a copy is named after its content and its dependents are patched to
// match. A changed library then makes a changed module, and each generation keeps its own.
#ifndef PH_PRIVATE_LIBRARIES_H
#define PH_PRIVATE_LIBRARIES_H

#include "base/allocation.h"

#include <playhead/error.h>
#include <playhead/memory.h>

typedef struct private_library {
    const char *source_path;
    const char *name; // of the copy, both as a file and as a soname
    ph_buffer image;
} private_library;

typedef ARRAY(private_library) private_library_list;

// Copies those of `built_paths` (NULL-terminated) that `image` needs, directly or not, into `list`,
// and renames them in `image`. The names live in the arena.
ph_status private_libraries_collect(ph_buffer *image, const char *const *built_paths,
                                    ph_arena *arena, private_library_list *list, ph_error *err);
void private_libraries_free(private_library_list *list);

#endif
