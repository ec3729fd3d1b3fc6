#include "workbench/build/private_libraries.h"

#include "base/strings.h"
#include "platform/elf_image.h"
#include "platform/file_io.h"

#include <xxhash.h>

enum { BITS_PER_DIGIT = 5, MAX_NAME_LENGTH = 12 };

// Base 32, since the name must fit where the original is, which may be as short as "libm.so".
static const char *make_name(ph_bytes image, size_t max_length, ph_arena *arena) {
    char *name = PH_ARENA_NEW(arena, char, MAX_NAME_LENGTH + 1);
    uint64_t hash = XXH3_64bits(image.data, image.size);
    for (size_t i = 0; i < PH_MIN(max_length, (size_t)MAX_NAME_LENGTH); i++) {
        name[i] = "0123456789abcdefghijklmnopqrstuv"[hash % (1 << BITS_PER_DIGIT)];
        hash >>= BITS_PER_DIGIT;
    }
    return name;
}

static void overwrite_name(ph_buffer *image, size_t offset, const char *name) {
    memcpy(image->data + offset, name, strlen(name) + 1);
}

// The file with that soname. CMake makes it a link beside the target's file, if the two differ.
static const char *find_built_library(const char *soname, const char *const *built_paths,
                                      ph_arena *arena) {
    for (const char *const *path = built_paths; *path; path++) {
        const char *directory = os_get_parent_directory(arena, *path);
        const char *named = os_realpath(arena, ph_arena_format(arena, "%s/%s", directory, soname));
        const char *built = named ? os_realpath(arena, *path) : NULL;
        if (built && text_equal(named, built)) return built;
    }
    return NULL;
}

static uint32_t find_copy(const private_library_list *list, const char *source_path) {
    uint32_t index = 0;
    while (index < list->count && !text_equal(list->items[index].source_path, source_path)) index++;
    return index;
}

static ph_status copy_library(const char *path, const char *soname, const char *const *built_paths,
                              ph_arena *arena, private_library_list *list, ph_error *err) {
    const uint32_t index = list->count;
    // It has its own name meanwhile, which ends the recursion if libraries need each other.
    ARRAY_PUSH(*list, (private_library){.source_path = path, .name = soname});
    ph_buffer image = {0};
    ph_status status = os_read_file(path, &image, err);
    if (status == PH_OK) status = private_libraries_collect(&image, built_paths, arena, list, err);
    const size_t offset = os_find_library_names(ph_buffer_bytes(&image), arena).soname_offset;
    private_library *copy = &list->items[index];
    copy->image = image;
    if (offset && text_equal((const char *)image.data + offset, soname)) {
        copy->name = make_name(ph_buffer_bytes(&image), strlen(soname), arena);
        overwrite_name(&image, offset, copy->name);
        os_append_original_soname(&copy->image, soname);
    } else if (status == PH_OK) {
        status = os_path_error(err, PH_MALFORMED, path,
                               "expected a shared library with the soname \"%s\"", soname);
    }
    return status;
}

ph_status private_libraries_collect(ph_buffer *image, const char *const *built_paths,
                                    ph_arena *arena, private_library_list *list, ph_error *err) {
    const os_library_names names = os_find_library_names(ph_buffer_bytes(image), arena);
    for (uint32_t i = 0; i < names.needed_count; i++) {
        const char *soname =
            ph_arena_format(arena, "%s", (const char *)image->data + names.needed_offsets[i]);
        const char *path = find_built_library(soname, built_paths, arena);
        if (!path) continue;
        const uint32_t index = find_copy(list, path);
        const ph_status status =
            index < list->count ? PH_OK : copy_library(path, soname, built_paths, arena, list, err);
        if (status != PH_OK) return status;
        if (strlen(list->items[index].name) <= strlen(soname))
            overwrite_name(image, names.needed_offsets[i], list->items[index].name);
    }
    return PH_OK;
}

void private_libraries_free(private_library_list *list) {
    for (uint32_t i = 0; i < list->count; i++) ph_buffer_free(&list->items[i].image);
    ARRAY_FREE(*list);
}
