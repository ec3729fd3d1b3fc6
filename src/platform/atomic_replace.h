// Atomic file replacement. Each file is written to a temporary file, synced and renamed, so it
// always has either its old or its new contents. Permissions and symbolic links are preserved.
#ifndef PH_ATOMIC_REPLACE_H
#define PH_ATOMIC_REPLACE_H

#include <playhead/error.h>
#include <playhead/memory.h>

// Safe against concurrent replacement by other processes. The directory must exist.
ph_status os_replace_file(const char *path, ph_bytes bytes, ph_error *err);
// Checks that os_replace_file could succeed, without changing anything.
ph_status os_check_replaceable(const char *path, ph_error *err);
// Renames an unusable file to PATH.damaged, or PATH.damaged-2 and so on.
ph_status os_rename_damaged(const char *path, ph_error *err);

typedef struct os_replacement {
    const char *path;
    ph_bytes bytes;
    bool done;
} os_replacement;

// Replaces a project's files, creating their directories. None is renamed until all are written.
// The temporary names are fixed, so two processes must not replace the same file at once.
ph_status os_replace_files(os_replacement *files, uint32_t count, ph_error *err);
// Like os_remove for each of `paths`.
void os_remove_files(const char **paths, uint32_t count);
// Removes the temporary file that an interrupted os_replace_files left beside `path`.
void os_remove_temporary(const char *path);

#endif
