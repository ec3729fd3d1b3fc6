#include "workbench/editing/output_guard.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "player/file_signatures.h"
#include "workbench/workbench_state.h"

// A search of the project's directory tree, through symbolic links, for uses of one file.
typedef struct usage_search {
    ph_arena *arena;
    const char *root, *file;                // both without symbolic links
    ARRAY(const char *) linked_directories; // visited so far, so that a cycle of links ends
    bool is_linked;                         // a symbolic link of the project leads to `file`
    bool is_referenced;                     // a scene, prefab or model contains its name
} usage_search;

static bool is_within(const char *path, const char *directory) {
    return text_equal(directory, "/") || text_relative_to(path, directory, '/');
}

static bool can_reference_assets(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension &&
           (strcasecmp(extension, ".toml") == 0 || strcasecmp(extension, ".gltf") == 0);
}

// Whether the text file at `path` has `name` at the start of a string or after a slash.
static bool has_file_name(const char *path, const char *name, ph_arena *arena) {
    ph_bytes content;
    os_map_file(path, &content, NULL);
    bool found = false;
    for (const char *prefix = "\"'/"; !found && *prefix && content.size > 0; prefix++) {
        const char *pattern = ph_arena_format(arena, "%c%s", *prefix, name);
        found = memmem(content.data, content.size, pattern, strlen(pattern)) != NULL;
    }
    os_unmap_file(content);
    return found;
}

// Returns false if the search covers `directory` already.
static bool add_linked_directory(usage_search *search, const char *directory) {
    if (is_within(directory, search->root) || is_within(search->root, directory)) return false;
    for (uint32_t i = 0; i < search->linked_directories.count; i++) {
        if (is_within(directory, search->linked_directories.items[i])) return false;
    }
    ARRAY_PUSH(search->linked_directories, directory);
    return true;
}

// Skips hidden entries and build directories. `directory` has no symbolic links.
static void search_directory(usage_search *search, const char *directory) {
    ph_arena *arena = search->arena;
    if (!text_equal(directory, search->root) &&
        os_realpath(arena, ph_arena_format(arena, "%s/CMakeCache.txt", directory)))
        return;
    const char *name = strrchr(search->file, '/') + 1;
    for (const char **entry = os_glob(arena, directory, "[!.]*"); *entry; entry++) {
        const char *real = os_realpath(arena, *entry);
        if (!real) continue;
        const bool is_directory = text_ends_with(*entry, "/");
        const bool is_link = !text_equal(
            real, ph_arena_text(arena, *entry, strlen(*entry) - (is_directory ? 1 : 0)));
        if (is_directory) {
            if (!is_link || add_linked_directory(search, real)) search_directory(search, real);
        } else if (text_equal(real, search->file)) {
            search->is_linked = true;
            search->is_referenced |= is_link; // under the link's name
        } else if (can_reference_assets(real)) {
            search->is_referenced |= has_file_name(real, name, arena);
        }
    }
}

typedef enum file_origin {
    ORIGIN_UNRELATED,
    ORIGIN_SIMILAR, // it is empty, or has the layout of such an output and no signature
    ORIGIN_OUTPUT,  // it has the signature of such an output
} file_origin;

static bool has_bytes_at(ph_bytes content, size_t offset, ph_bytes expected) {
    return offset <= content.size && expected.size <= content.size - offset &&
           memcmp(content.data + offset, expected.data, expected.size) == 0;
}

// A screenshot of release 0.1 has no trailer. It is 8-bit RGBA, and has one ancillary chunk.
static bool has_screenshot_layout(ph_bytes content) {
    enum { FORMAT_OFFSET = 24, SECOND_CHUNK_TYPE_OFFSET = 37, THIRD_CHUNK_TYPE_OFFSET = 50 };
    return has_bytes_at(content, FORMAT_OFFSET, LITERAL_BYTES("\x08\x06")) &&
           has_bytes_at(content, SECOND_CHUNK_TYPE_OFFSET, LITERAL_BYTES("sRGB")) &&
           has_bytes_at(content, THIRD_CHUNK_TYPE_OFFSET, LITERAL_BYTES("IDAT"));
}

// `write_scene` starts with the format, and writes no comments.
static bool has_written_scene_layout(ph_bytes content) {
    return has_bytes_at(content, 0, LITERAL_BYTES("format = ")) &&
           !memmem(content.data, content.size, "\n#", 2);
}

static file_origin classify_content(ph_bytes content, output_kind kind) {
    if (content.size == 0) return ORIGIN_SIMILAR;
    if (kind == OUTPUT_SCENE)
        return has_written_scene_layout(content) ? ORIGIN_SIMILAR : ORIGIN_UNRELATED;
    if (kind == OUTPUT_RECORDING)
        return has_bytes_at(content, 0, RECORDING_SIGNATURE) ? ORIGIN_OUTPUT : ORIGIN_UNRELATED;
    if (has_bytes_at(content, content.size - SCREENSHOT_TRAILER.size, SCREENSHOT_TRAILER))
        return ORIGIN_OUTPUT;
    return has_screenshot_layout(content) ? ORIGIN_SIMILAR : ORIGIN_UNRELATED;
}

static file_origin classify_file(const char *file, output_kind kind) {
    ph_bytes content;
    if (os_map_file(file, &content, NULL) != PH_OK) return ORIGIN_UNRELATED;
    const file_origin origin = classify_content(content, kind);
    os_unmap_file(content);
    return origin;
}

bool output_is_open_file(const ph_workbench *workbench, const char *path, ph_arena *arena) {
    const ph_scene *scene = document_get_scene(workbench->editing.document);
    const char *file = os_resolve_path(arena, path);
    uint32_t count;
    const char *const *files = ph_scene_files(scene, &count);
    for (uint32_t i = 0; i < count; i++) {
        const char *open = ph_arena_format(arena, "%s/%s", ph_scene_project(scene)->root, files[i]);
        if (text_equal(file, os_resolve_path(arena, open))) return true;
    }
    return false;
}

static bool is_protected(const ph_workbench *workbench, const char *file, output_kind kind,
                         ph_arena *arena) {
    const file_origin origin = classify_file(file, kind);
    if (origin == ORIGIN_UNRELATED || output_is_open_file(workbench, file, arena)) return true;
    // No project file loads a recording.
    if (origin == ORIGIN_OUTPUT && kind == OUTPUT_RECORDING) return false;
    const char *root = os_resolve_path(arena, ph_scene_project(workbench->scene)->root);
    usage_search search = {.arena = arena, .root = root, .file = file};
    search_directory(&search, root);
    ARRAY_FREE(search.linked_directories);
    return (search.is_linked || is_within(file, root)) &&
           (origin != ORIGIN_OUTPUT || search.is_referenced);
}

bool output_check_path(const ph_workbench *workbench, command_job *job, output_kind kind) {
    if (get_bool(&job->params, "overwrite")) return true;
    const char *path = get_text(&job->params, "path");
    const char *file = os_resolve_path(&job->arena, path);
    if (!os_is_regular_file(file) || !is_protected(workbench, file, kind, &job->arena)) return true;
    job_reject_key(job, "path", PH_CONFLICT,
                   "%.300s exists already; choose another path, or pass `overwrite`", path);
    return false;
}
