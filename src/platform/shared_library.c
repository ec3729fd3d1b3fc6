#include "platform/shared_library.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/descriptor_io.h"
#include "platform/elf_image.h"
#include "platform/file_query.h"
#include "platform/shared_memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <unistd.h>

static const char *const image_errors[] = {
    [OS_IMAGE_FOREIGN] = "it is not a library for Linux on x86-64",
    [OS_IMAGE_TRUNCATED] = "it is truncated; build it again"};

// A library to load, and the chain of those that need it, in which a cycle would show.
typedef struct library_request {
    const char *path;
    bool uses_copies;
    const struct library_request *dependent;
} library_request;

static bool is_requested(const library_request *request, const char *path) {
    while (request && !text_equal(request->path, path)) request = request->dependent;
    return request != NULL;
}

bool os_is_library_loaded(const char *name) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) dlclose(handle);
    return handle != NULL;
}

// By pid and not as "self", so that a debugger can open it too.
static const char *format_copy_path(int copy, ph_arena *arena) {
    return ph_arena_format(arena, "/proc/%d/fd/%d", getpid(), copy);
}

// Looks for `name` beside the request's library. A copy has no run path, so its search continues
// beside the core library, where an export puts it. A NULL path leaves it to the dynamic linker.
static library_request find_dependency(const library_request *request, const char *name,
                                       ph_arena *arena) {
    const char *neighbours[] = {request->path,
                                request->uses_copies ? os_find_binary_path(image_errors) : NULL};
    for (size_t i = 0; i < PH_COUNT(neighbours) && neighbours[i]; i++) {
        const char *directory = os_get_parent_directory(arena, neighbours[i]);
        const char *path = ph_arena_format(arena, "%s/%s", directory, name);
        if (os_is_regular_file(path) && !is_requested(request, path) && !os_is_library_loaded(name))
            return (library_request){path, request->uses_copies && i == 0, request};
    }
    return (library_request){0};
}

// Loads the request's dependencies first: the dynamic linker satisfies a dependency with a loaded
// library of that soname, whatever the run path. Prepends each library to `loaded`.
static bool load_request(const library_request *request, os_library **loaded, ph_arena *arena,
                         ph_error *err) {
    const char *file_name = basename(request->path);
    int64_t size;
    const int file = os_open_for_reading(request->path, &size);
    const int source =
        request->uses_copies && file >= 0 ? os_sealed_file_copy(file_name, file) : file;
    const char *reason = source < 0 ? strerror(errno) : NULL;
    os_mapping mapping = os_map(source, false);
    const ph_bytes image = {mapping.data, mapping.size};
    os_close(file);
    os_library library = {.copy = request->uses_copies ? source : -1};

    // dlopen crashes on a truncated file.
    if (!reason) reason = image_errors[os_check_image(image)];
    bool succeeded = !reason;
    const os_library_names names = os_find_library_names(image, arena);
    for (uint32_t i = 0; succeeded && i < names.needed_count; i++) {
        const char *name = (const char *)image.data + names.needed_offsets[i];
        const library_request dependency = find_dependency(request, name, arena);
        if (dependency.path) succeeded = load_request(&dependency, loaded, arena, err);
    }
    os_unmap(&mapping);

    const char *path = request->uses_copies ? format_copy_path(source, arena) : request->path;
    // A dependency binds lazily, since it may use a symbol of another dependency.
    if (succeeded) library.handle = dlopen(path, request->dependent ? RTLD_LAZY : RTLD_NOW);
    if (succeeded && !library.handle) reason = dlerror();
    if (reason) {
        const char *detail = text_strip_prefix(reason, ph_arena_format(arena, "%s: ", path));
        ph_error_set(err, PH_MALFORMED, "%s can't be loaded: %s", file_name,
                     detail ? detail : reason);
    }
    library.dependency = *loaded;
    *loaded = HEAP_NEW(os_library, 1);
    **loaded = library;
    return library.handle != NULL;
}

os_library *os_library_load(const char *path, bool uses_copies, ph_error *err) {
    ph_arena arena = {0};
    os_library *loaded = NULL;
    const bool succeeded =
        load_request(&(library_request){path, uses_copies, NULL}, &loaded, &arena, err);
    ph_arena_free(&arena);
    if (!succeeded) os_library_unload(loaded);
    return succeeded ? loaded : NULL;
}

const void *os_library_find_symbol(const os_library *library, const char *name) {
    return dlsym(library->handle, name);
}

void os_library_unload(os_library *library) {
    if (!library) return;
    if (library->handle) dlclose(library->handle);
    // If the library stays loaded, its copy stays open, or the next copy would reuse its path.
    ph_arena arena = {0};
    if (library->copy >= 0 && !os_is_library_loaded(format_copy_path(library->copy, &arena)))
        os_close(library->copy);
    ph_arena_free(&arena);
    os_library_unload(library->dependency);
    free(library);
}

const char *os_find_binary_path(const void *address) {
    Dl_info unused;
    struct link_map *binary;
    if (!dladdr1(address, &unused, (void **)&binary, RTLD_DL_LINKMAP)) return NULL;
    return binary->l_name[0] ? binary->l_name : "/proc/self/exe";
}
