// File system operations that change nothing, so the core may use them. Symbolic links are followed
// unless stated otherwise, and a function that fails sets errno.
#ifndef PH_FILE_QUERY_H
#define PH_FILE_QUERY_H

#include <playhead/memory.h>

#include <limits.h>

bool os_file_exists(const char *path);
bool os_is_regular_file(const char *path);
bool os_is_directory(const char *path);
// Returns nanoseconds since the Unix epoch, or 0 if the file does not exist.
int64_t os_get_mtime(const char *path);

// The metadata that changes whenever a path's content is written or replaced. Times are nanoseconds
// since the Unix epoch. Unlike `modified_ns`, no program can set `changed_ns` back.
typedef struct os_file_stamp {
    uint64_t inode, size;
    int64_t modified_ns, changed_ns;
} os_file_stamp;

// All zeros if `path` is not a regular file.
os_file_stamp os_get_file_stamp(const char *path);

static inline bool os_file_stamps_equal(os_file_stamp a, os_file_stamp b) {
    return a.inode == b.inode && a.size == b.size && a.modified_ns == b.modified_ns &&
           a.changed_ns == b.changed_ns;
}

// Returns the canonical absolute path, or NULL if it does not exist.
const char *os_realpath(ph_arena *arena, const char *path);
// Returns the canonical path that `path` has once its missing parent directories are created.
const char *os_resolve_path(ph_arena *arena, const char *path);
// Returns `path` without its last component, or "." if it has only one.
const char *os_get_parent_directory(ph_arena *arena, const char *path);

// Returns a descriptor, or -1. `size` is set to -1 unless it is a regular file.
int os_open_for_reading(const char *path, int64_t *size);

typedef struct os_directory os_directory;

// Returns NULL on failure, which the other two functions accept.
os_directory *os_directory_open(const char *path);
// Returns the next name, valid until the next call, or NULL. A symbolic link is not a directory.
const char *os_directory_read(os_directory *directory, bool *is_directory);
void os_directory_close(os_directory *directory);

#endif
