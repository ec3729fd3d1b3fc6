#include "memory/library_selection.h"

#include "base/strings.h"
#include "platform/elf_image.h"
#include "platform/file_io.h"

#include <playhead/program.h>

#define PLAYHEAD_PREFIX "libplayhead_"

static const char *const runtime_names[] = {
    "c",      "m",   "mvec",   "dl",   "rt",  "pthread", "ld-linux", "gcc_s",
    "stdc++", "c++", "atomic", "gomp", "omp", "asan",    "ubsan",    "tsan"};
// Libraries whose state is a device or a connection.
static const char *const default_external_names[] = {
    "SDL2",   "SDL3",  "GL",     "EGL",       "OpenGL", "vulkan", "X11",    "xcb",     "wayland",
    "asound", "pulse", "openal", "portaudio", "curl",   "ssl",    "crypto", "sqlite3", "uv"};
// The C library's functions that keep a function pointer.
static const char *const registration_names[] = {
    "signal",       "__sysv_signal",       "sigaction",          "__cxa_atexit",
    "on_exit",      "__cxa_at_quick_exit", "pthread_key_create", "tss_create",
    "timer_create", "fopencookie"};

// "lua" and "liblua" both match "liblua.so.5.4" and "liblua-5.4.so".
static bool matches_soname(const char *name, const char *soname) {
    const char *rest = text_strip_prefix(soname, name);
    if (!rest && text_starts_with(soname, "lib")) rest = text_strip_prefix(soname + 3, name);
    return rest && (!rest[0] || rest[0] == '.' || rest[0] == '-');
}

static bool matches_any(const char *const *names, size_t count, const char *soname) {
    while (count > 0 && !matches_soname(names[count - 1], soname)) count--;
    return count > 0;
}

static bool needs_cxx_runtime(const os_binary *binary) {
    const char *name;
    for (uint32_t i = 0; (name = os_binary_get_dependency(binary, i)); i++) {
        if (matches_soname("stdc++", name) || matches_soname("c++", name)) return true;
    }
    return false;
}

static bool has_library(const selected_library_list *list, const os_binary *binary) {
    uint32_t index = 0;
    while (index < list->count && list->items[index].binary != binary) index++;
    return index < list->count;
}

static const char *read_original_name(const os_binary *binary, const char *soname,
                                      ph_arena *arena) {
    ph_bytes image = {0};
    if (strstr(soname, ".so") || os_map_file(binary->path, &image, NULL) != PH_OK) return soname;
    const char *original = os_find_original_soname(image);
    if (original) soname = ph_arena_format(arena, "%s", original);
    os_unmap_file(image);
    return soname;
}

// Returns false after the last dependency. `found` has no binary if that one can't be identified.
static bool find_dependency(library_selection *s, const os_binary *binary, uint32_t index,
                            selected_library *found) {
    const char *soname = os_binary_get_dependency(binary, index);
    if (!soname) return false;
    found->binary = os_find_dependency(&s->binaries, soname);
    found->name = found->binary ? read_original_name(found->binary, soname, &s->arena) : soname;
    return true;
}

// Adds all that the libraries in `list` need, directly or not.
static void add_dependencies(library_selection *s, selected_library_list *list) {
    selected_library library;
    for (uint32_t i = 0; i < list->count; i++) {
        for (uint32_t k = 0; find_dependency(s, list->items[i].binary, k, &library); k++) {
            if (library.binary && !has_library(list, library.binary)) ARRAY_PUSH(*list, library);
        }
    }
}

static bool is_external(selected_library library, const ph_project *project) {
    return text_starts_with(library.name, PLAYHEAD_PREFIX) ||
           matches_any(runtime_names, PH_COUNT(runtime_names), library.name) ||
           matches_any(default_external_names, PH_COUNT(default_external_names), library.name) ||
           matches_any(project->external_libraries, project->external_library_count,
                       library.name) ||
           needs_cxx_runtime(library.binary);
}

// Splits the game's dependencies by name. Those of an external library are not followed.
static void classify_dependencies(library_selection *s, const ph_project *project,
                                  selected_library_list *external) {
    selected_library library;
    for (uint32_t i = 0; i < s->tracked.count; i++) {
        for (uint32_t k = 0; find_dependency(s, s->tracked.items[i].binary, k, &library); k++) {
            if (!library.binary) continue;
            selected_library_list *list = is_external(library, project) ? external : &s->tracked;
            if (!has_library(list, library.binary)) ARRAY_PUSH(*list, library);
        }
    }
}

static void add_warning(ph_problems *problems, const char *message) {
    ph_error warning;
    ph_error_set(&warning, PH_CONFLICT, "%s", message);
    ph_problems_add(problems, PH_WARNING, &warning);
}

static void check_external_names(library_selection *s, const ph_project *project,
                                 const selected_library_list *external, ph_problems *problems) {
    for (uint32_t i = 0; i < project->external_library_count; i++) {
        const char *name = project->external_libraries[i];
        uint32_t k = 0;
        while (k < external->count && !matches_soname(name, external->items[k].name)) k++;
        if (k < external->count) continue;
        add_warning(problems, ph_arena_format(&s->arena,
                                              "game.external_libraries lists \"%s\", but the game "
                                              "links no library of that name",
                                              name));
    }
}

// Moves the tracked libraries that other code in the process uses too to `foreign`.
static void remove_shared_libraries(library_selection *s, selected_library_list *external,
                                    ph_problems *problems) {
    const selected_library executable = {&s->binaries.items[0], ""};
    if (executable.binary != s->tracked.items[0].binary) ARRAY_PUSH(*external, executable);
    add_dependencies(s, external);
    uint32_t count = 1;
    for (uint32_t i = 1; i < s->tracked.count; i++) {
        const selected_library library = s->tracked.items[i];
        if (!has_library(external, library.binary)) {
            s->tracked.items[count++] = library;
            continue;
        }
        ARRAY_PUSH(s->foreign, library);
        add_warning(problems,
                    ph_arena_format(&s->arena,
                                    "%s does not rewind, since Playhead or an external library "
                                    "uses it too; link it statically, or list it in "
                                    "game.external_libraries",
                                    library.name));
    }
    s->tracked.count = count;
}

library_selection libraries_select(uintptr_t game_address, const ph_project *project,
                                   ph_problems *problems) {
    library_selection s = {.binaries = os_list_binaries()};
    ARRAY_PUSH(s.tracked, (selected_library){os_find_binary(&s.binaries, game_address), ""});
    selected_library_list external = {0};
    classify_dependencies(&s, project, &external);
    check_external_names(&s, project, &external, problems);
    for (uint32_t i = 0; i < external.count; i++) {
        if (!text_starts_with(external.items[i].name, PLAYHEAD_PREFIX))
            ARRAY_PUSH(s.foreign, external.items[i]);
    }
    if (s.tracked.count > 1) remove_shared_libraries(&s, &external, problems);
    ARRAY_FREE(external);
    return s;
}

// `context` is a bool.
static os_import detect_registration(void *context, const char *name) {
    for (size_t i = 0; i < PH_COUNT(registration_names); i++)
        *(bool *)context |= text_equal(registration_names[i], name);
    return (os_import){0};
}

bool libraries_may_export_callbacks(const library_selection *selection, const ph_game *game) {
    bool may_export = false;
    os_binary_rebind(selection->tracked.items[0].binary, detect_registration, &may_export);
    for (uint32_t i = 0; i < selection->foreign.count; i++) {
        const char *name = selection->foreign.items[i].name;
        // A program runs on a copy of its library, which is game memory.
        const bool is_copied = game->program && text_equal(name, game->program->library);
        may_export |= !is_copied && !matches_any(runtime_names, PH_COUNT(runtime_names), name);
    }
    return may_export;
}

void library_selection_free(library_selection *selection) {
    ARRAY_FREE(selection->tracked);
    ARRAY_FREE(selection->foreign);
    ARRAY_FREE(selection->binaries);
    ph_arena_free(&selection->arena);
}
