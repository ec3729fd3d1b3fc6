// Files and directories. Each error names its path.
#ifndef PH_FILE_IO_H
#define PH_FILE_IO_H

#include "platform/descriptor_io.h"
#include "platform/file_query.h"

#include <playhead/error.h>

// Like ph_error_set, with `path` as the error's file.
PH_PRINTF(4, 5)
ph_status os_path_error(ph_error *err, ph_status code, const char *path, const char *format, ...);
// These fill `err` and return `code`. The first reports "can't be read" or, for PH_UNWRITABLE,
// "can't be written".
ph_status os_file_error(ph_status code, const char *path, const char *reason, ph_error *err);
ph_status os_special_file_error(ph_status code, const char *path, ph_error *err);

// Appends the whole file to `out`.
ph_status os_read_file(const char *path, ph_buffer *out, ph_error *err);
// Like os_read_file, for a regular file of at most `limit` bytes. Returns PH_MISSING if it is
// absent.
ph_status os_read_regular_file(const char *path, size_t limit, ph_buffer *out, ph_error *err);
// Returns NULL on failure.
const char *os_read_text(ph_arena *arena, const char *path);
// Memory-maps a regular file. On failure `bytes` is empty.
ph_status os_map_file(const char *path, ph_bytes *bytes, ph_error *err);
void os_unmap_file(ph_bytes bytes);

// Writes in place and creates parent directories. For users' files, use os_replace_file.
ph_status os_write_file(const char *path, ph_bytes bytes, ph_error *err);
ph_status os_write_text(const char *path, const char *text, ph_error *err);
// Like os_write_file. The copy has the source's permissions, plus write access for its owner.
ph_status os_copy_file(const char *from, const char *to, ph_error *err);
// Creates or truncates `path`. Returns a descriptor, or -1 with errno set.
int os_open_for_writing(const char *path);
void os_make_read_only(const char *path);

// Returns false and sets errno on failure.
bool os_create_parent_directories(const char *path);
// Creates them with mode 0700. A failure surfaces when the file is written.
void os_create_private_parents(const char *path);
// Creates a directory with mode 0700 and a unique name, in $TMPDIR or /tmp. Returns its absolute
// path, which leaves room for a socket's name, or NULL on failure.
const char *os_create_temporary_directory(ph_arena *arena, ph_error *err);
// Does nothing if `path` exists.
bool os_create_symlink(const char *target, const char *path);

// Removes a file or a directory tree, without following links.
void os_remove(const char *path);
// Removes a file, and its directory if that becomes empty.
void os_remove_and_prune(const char *path);
// Sets a file's modification time to now. Returns false and sets errno on failure.
bool os_touch(const char *path);
// Searches `search_path`, formatted like PATH, for an executable. Returns NULL if not found.
const char *os_find_program(ph_arena *arena, const char *name, const char *search_path);

// Returns the sorted, NULL-terminated paths in `directory` that match `pattern`, including hidden
// files. A directory's path ends in a slash.
const char **os_glob(ph_arena *arena, const char *directory, const char *pattern);

// Whether a file's `name` matches a shell pattern.
bool os_match_name(const char *pattern, const char *name, bool wildcards_match_hidden);

// Returns the parent of the directory that contains the core library.
const char *os_install_prefix(ph_arena *arena);
// Builds the path for a sanitized `name` in Playhead's subdirectory of the directory in the
// environment variable `variable`, or else of `fallback` under the user's home.
void os_user_path(char path[PATH_MAX], const char *variable, const char *fallback,
                  const char *name);

#endif
