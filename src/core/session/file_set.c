#include "core/session/file_set.h"

#include "base/serialization.h"

ph_bytes file_set_add(file_set *set, const char *path, ph_bytes bytes) {
    const copied_file file = {ph_arena_format(&set->arena, "%s", path),
                              bytes_copy(&set->arena, bytes)};
    if (map_add(&set->indices, &set->arena, file.path, set->files.count))
        ARRAY_PUSH(set->files, file);
    set->files.items[map_find(&set->indices, path)] = file;
    return file.bytes;
}

ph_bytes file_set_find(const file_set *set, const char *path) {
    const uint32_t index = map_find(&set->indices, path);
    return index == NOT_FOUND ? (ph_bytes){0} : set->files.items[index].bytes;
}

void file_set_free(file_set *set) {
    ARRAY_FREE(set->files);
    ph_arena_free(&set->arena);
    *set = (file_set){0};
}
