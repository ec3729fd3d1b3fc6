// Replacements for the C library's functions that open, rename or remove a file by its path.
#ifndef PH_FILE_INTERCEPTION_H
#define PH_FILE_INTERCEPTION_H

#include <playhead/memory.h>

#include <limits.h>

// Where a file that is opened for reading gets its bytes.
typedef struct os_read_source {
    ph_bytes content;    // if it has data
    char path[PATH_MAX]; // otherwise; "" fails with ENOENT
    ph_buffer storage;   // for `content`; it is freed once that has been read
} os_read_source;

// These are called on any thread, and only for relative paths.
typedef struct os_file_interceptor {
    // For fopen, freopen and open. `source` starts as `path` itself.
    void (*resolve_read)(const char *path, os_read_source *source);
    // Before `path` is opened for writing, renamed, replaced or removed.
    void (*on_write)(const char *path);
} os_file_interceptor;

// Intercepts the calls of the binary that contains `address`, and of the libraries that it links.
// A process has one interceptor, which must stay valid.
void os_intercept_files(const void *address, const os_file_interceptor *interceptor);

// Whether a call of `open` with `flags` has a third argument.
bool os_has_open_mode(int flags);

#endif
