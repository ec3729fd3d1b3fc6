// Copies of files by path: those that a load is given, or those that it has read.
#ifndef PH_FILE_SET_H
#define PH_FILE_SET_H

#include "base/allocation.h"
#include "base/text_map.h"

#include <playhead/scene.h>

typedef struct copied_file {
    const char *path;
    ph_bytes bytes; // null-terminated
} copied_file;

typedef struct file_set {
    ARRAY(copied_file) files;
    text_map indices;
    ph_arena arena;
} file_set;

// Copies both, and replaces an earlier file with that path. Returns the copy of `bytes`.
ph_bytes file_set_add(file_set *set, const char *path, ph_bytes bytes);
// Returns no data if the set lacks `path`.
ph_bytes file_set_find(const file_set *set, const char *path);
void file_set_free(file_set *set);

#endif
