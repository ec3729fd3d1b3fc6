// The loader of games' modules and of plugins.
#ifndef PH_SHARED_LIBRARY_H
#define PH_SHARED_LIBRARY_H

#include <playhead/error.h>

typedef struct os_library {
    struct link_map *handle;
    int copy;                      // the descriptor of its in-memory copy, or -1
    struct os_library *dependency; // the library that was loaded before it, for the same request
} os_library;

// Loads `path`, and each library that it needs from the same directory, if it is there. Unless
// `uses_copies`, nothing may write those files while they are loaded. Returns NULL on failure.
os_library *os_library_load(const char *path, bool uses_copies, ph_error *err);
// Returns NULL if `name` is not exported.
const void *os_library_find_symbol(const os_library *library, const char *name);
// Accepts NULL.
void os_library_unload(os_library *library);
bool os_is_library_loaded(const char *name);
// Returns the path of the executable or library that contains `address`, or NULL.
const char *os_find_binary_path(const void *address);

#endif
