#include "platform/module_placement.h"

#include "base/strings.h"
#include "base/text_map.h"
#include "platform/elf_image.h"
#include "platform/file_io.h"
#include "platform/virtual_memory.h"

#include <link.h>

// Between the highest executable and the lowest shared library that the kernel's address
// randomization produces, and outside AddressSanitizer's ranges.
#define LIBRARY_SLOTS ((uintptr_t)0x68003c000000)
#define MODULE_SLOTS ((uintptr_t)0x6c003c000000)
#define SYSTEM_DIRECTORIES "/usr/local/lib:/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib"

enum { SLOT_COUNT = 2039, SLOT_SHIFT = 30, MAX_DEPENDENCY_DEPTH = 8 };

typedef ARRAY(os_library *) library_list;

static os_address_ceiling select_slot(uintptr_t slots, uint64_t key) {
    return os_set_address_ceiling(slots + ((key % SLOT_COUNT) << SLOT_SHIFT));
}

// Searches as the dynamic linker does, apart from its cache. Returns NULL if there is no such file.
static const char *find_library(const char *name, const char *origin, const char *run_path,
                                ph_arena *arena) {
    const char *user_path = getenv("LD_LIBRARY_PATH");
    char *directories =
        ph_arena_format(arena, "%s:%s:" SYSTEM_DIRECTORIES, user_path ? user_path : "", run_path);
    const char *path = ph_arena_format(arena, "%s/%s", origin, name);
    while (!os_is_regular_file(path)) {
        const char *directory = strtok_r(directories, ":", &directories);
        if (!directory) return NULL;
        const char *relative = text_strip_prefix(directory, "$ORIGIN");
        path = ph_arena_format(arena, "%s%s/%s", relative ? origin : "",
                               relative ? relative : directory, name);
    }
    return path;
}

// A library that is not found or fails to load here is left to the dynamic linker.
static void load_dependencies(const char *path, uint32_t depth, library_list *loaded,
                              ph_arena *arena) {
    ph_bytes image = {0};
    if (depth == MAX_DEPENDENCY_DEPTH || os_map_file(path, &image, NULL) != PH_OK) return;
    const os_library_names names = os_find_library_names(image, arena);
    const char *run_path = names.run_path_offset ? (char *)image.data + names.run_path_offset : "";
    for (uint32_t i = 0; i < names.needed_count; i++) {
        const char *name = (const char *)image.data + names.needed_offsets[i];
        if (os_is_library_loaded(name)) continue;
        const char *found =
            find_library(name, os_get_parent_directory(arena, path), run_path, arena);
        if (!found) continue;
        load_dependencies(found, depth + 1, loaded, arena);
        os_address_ceiling ceiling = select_slot(LIBRARY_SLOTS, text_hash(name));
        os_library *library = os_library_load(found, false, NULL);
        os_remove_address_ceiling(&ceiling);
        ARRAY_PUSH(*loaded, library);
    }
    os_unmap_file(image);
}

void os_prefault_dynamic_linker(void) {
    os_is_library_loaded(os_find_binary_path(ph_status_name(PH_OK)));
}

bool os_has_writable_variables(const char *path) {
    ph_bytes image = {0};
    if (os_map_file(path, &image, NULL) != PH_OK) return false;
    ph_arena arena = {0};
    const os_symbol *s = os_list_image_variables(image, false, &arena);
    // "completed.0" belongs to the C runtime.
    while (s->name && !(s->is_writable && s->size > 0 && !text_starts_with(s->name, "completed.")))
        s++;
    const bool is_found = s->name != NULL;
    ph_arena_free(&arena);
    os_unmap_file(image);
    return is_found;
}

ph_status os_module_load_placed(const char *path, uint32_t generation, os_module *module,
                                ph_error *err) {
    ph_arena arena = {0};
    library_list libraries = {0};
    load_dependencies(path, 0, &libraries, &arena);
    os_address_ceiling ceiling = {0};
    if (libraries.count > 0 || os_has_writable_variables(path))
        ceiling = select_slot(MODULE_SLOTS, generation);
    const ph_status status = os_module_load(path, module, err);
    os_remove_address_ceiling(&ceiling);
    // The module now holds its own references.
    while (libraries.count > 0) os_library_unload(libraries.items[--libraries.count]);
    ARRAY_FREE(libraries);
    ph_arena_free(&arena);
    return status;
}

os_library *os_library_load_placed_copy(const char *path, ph_error *err) {
    os_address_ceiling ceiling = select_slot(MODULE_SLOTS, 0); // generations start at 1
    os_library *library = os_library_load(path, true, err);
    os_remove_address_ceiling(&ceiling);
    return library;
}

uintptr_t os_library_get_address(const os_library *library) {
    return (uintptr_t)((const struct link_map *)library->handle)->l_ld;
}
