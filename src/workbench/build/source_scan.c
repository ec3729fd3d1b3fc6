#include "workbench/build/source_scan.h"

#include "base/text_map.h"
#include "platform/file_io.h"
#include "workbench/build/source_record.h"

#include <xxhash.h>

typedef struct scan {
    const cmake_project *project;
    sources found;
    source_file_list candidates; // unsorted, with duplicates
    text_map visited_directories;
} scan;

bool sources_may_include(const char *path) {
    static const char *const suffixes[] = {
        ".c",          ".h",   ".cc",  ".cpp", ".cxx", ".hh",    ".hpp",
        ".inc",        ".inl", ".def", ".s",   ".S",   ".cmake", "/CMakeLists.txt",
        "Presets.json"};
    const char *slash = strrchr(path, '/');
    if (slash && slash[1] == '.') return false; // such as an editor's lock file
    for (size_t i = 0; i < PH_COUNT(suffixes); i++) {
        if (text_ends_with(path, suffixes[i])) return true;
    }
    return false;
}

static bool is_within(const char *path, const char *directory) {
    return text_relative_to(path, directory, '/') != NULL;
}

static bool check_limit(scan *s) {
    if (s->candidates.count + s->found.directories.count < MAX_WATCHED) return true;
    if (s->found.error.code != PH_OK) return false;
    cmake_set_project_error(
        s->project, &s->found.error, PH_TOO_BIG, "game.watch",
        "more than %d directories and source files to watch; name smaller directories",
        MAX_WATCHED);
    return false;
}

// Returns false for a directory that is outside the project, or is a build directory.
static bool is_source_directory(const cmake_project *p, const char *directory) {
    if (!directory || !is_within(directory, p->root)) return false;
    return text_equal(directory, p->root) ||
           !(is_within(directory, ph_arena_format(p->arena, "%s/build", p->root)) ||
             os_get_mtime(ph_arena_format(p->arena, "%s/CMakeCache.txt", directory)));
}

static void add_directory(scan *s, const char *path, bool recursive) {
    ph_arena *arena = s->project->arena;
    const char *directory = os_realpath(arena, path);
    if (!is_source_directory(s->project, directory) ||
        !map_add(&s->visited_directories, arena, directory, 0) || !check_limit(s))
        return;
    ARRAY_PUSH(s->found.directories, directory);
    for (const char **entry = os_glob(arena, directory, "[!.]*"); *entry; entry++) {
        if (text_ends_with(*entry, "/")) {
            if (recursive) add_directory(s, *entry, true);
        } else if (sources_may_include(*entry) && check_limit(s)) {
            ARRAY_PUSH(s->candidates, (source_file){.path = *entry});
        }
    }
}

static void add_watch_directories(scan *s) {
    static const char *const defaults[] = {"src", "include"};
    const cmake_project *p = s->project;
    const char *const *names = p->watch_count ? p->watch : defaults;
    for (size_t i = 0; i < (p->watch_count ? p->watch_count : PH_COUNT(defaults)); i++) {
        const char *path = ph_arena_format(p->arena, "%s/%s/", p->root, names[i]);
        const char *real = os_realpath(p->arena, path);
        if (p->watch_count && !(real && is_within(real, p->root)) && s->found.error.code == PH_OK) {
            cmake_set_project_error(p, &s->found.error, real ? PH_OUT_OF_RANGE : PH_UNREADABLE,
                                    "game.watch", "\"%s\" is not a directory in the project",
                                    names[i]);
        }
        add_directory(s, path, true);
    }
    add_directory(s, p->root, false);
}

static void add_target_sources(scan *s) {
    const cmake_project *p = s->project;
    cmake_target module;
    if (cmake_find_target(p, "_module", &module, NULL) != PH_OK) return;
    const char *previous_directory = "";
    for (const char *const *path = module.sources; *path; path++) {
        const char *directory = os_get_parent_directory(p->arena, *path);
        if (!text_equal(directory, previous_directory)) add_directory(s, directory, false);
        previous_directory = directory;
        if (!is_within(*path, p->directory))
            ARRAY_PUSH(s->candidates, (source_file){.path = *path});
    }
}

static void add_tool_inputs(scan *s) {
    const cmake_project *p = s->project;
    for (const char *const *path = cmake_list_configuration_inputs(p); *path; path++) {
        if (!is_within(*path, p->directory))
            ARRAY_PUSH(s->candidates, (source_file){.path = *path, .is_configuration_input = true});
    }
    s->found.dependencies = dependencies_read(p);
    for (uint32_t i = 0; i < s->found.dependencies.count; i++) {
        const char *path = s->found.dependencies.items[i].input;
        ARRAY_PUSH(s->candidates, (source_file){.path = path, .is_compiled = true});
    }
}

// A source_file starts with its path, so it compares as a string.
static void merge_candidates(scan *s) {
    source_file_list *files = &s->found.files;
    if (s->candidates.count > 0)
        qsort(s->candidates.items, s->candidates.count, sizeof(source_file), text_compare);
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        const source_file *candidate = &s->candidates.items[i];
        if (i == 0 || !text_equal(candidate->path, candidate[-1].path))
            ARRAY_PUSH(*files, *candidate);
        source_file *file = &files->items[files->count - 1];
        file->is_compiled |= candidate->is_compiled;
        file->is_configuration_input |= candidate->is_configuration_input;
    }
    ARRAY_FREE(s->candidates);
}

uint64_t source_read_digest(const char *path, ph_buffer *contents) {
    contents->size = 0;
    const bool is_read = os_read_file(path, contents, NULL) == PH_OK;
    return is_read ? XXH3_64bits(contents->data, contents->size) : 0;
}

// The stamp comes first, so that a write during the read shows in the next scan's stamp.
static void hash_file(source_file *file, const source_record *record, ph_buffer *scratch) {
    file->stamp = os_get_file_stamp(file->path);
    if (!file->stamp.changed_ns || source_record_find_digest(record, file, &file->digest)) return;
    file->digest = source_read_digest(file->path, scratch);
}

sources sources_scan(const cmake_project *p) {
    scan s = {.project = p};
    add_watch_directories(&s);
    add_target_sources(&s);
    add_tool_inputs(&s);
    merge_candidates(&s);
    source_record record = source_record_read(p);
    ph_buffer scratch = {0};
    for (uint32_t i = 0; i < s.found.files.count; i++) {
        source_file *file = &s.found.files.items[i];
        hash_file(file, &record, &scratch);
        file->is_sdk_file =
            is_within(file->path, p->sdk) || strstr(file->path, "/include/playhead/");
        if (file->is_sdk_file || !file->stamp.changed_ns) continue;
        const uint64_t pair[] = {XXH3_64bits(file->path, strlen(file->path)), file->digest};
        s.found.digest = XXH3_64bits_withSeed(pair, sizeof pair, s.found.digest);
    }
    ph_buffer_free(&scratch);
    ARRAY_FREE(record.files);
    return s.found;
}

void sources_free(sources *s) {
    ARRAY_FREE(s->files);
    ARRAY_FREE(s->dependencies);
    ARRAY_FREE(s->directories);
}

static bool is_modified(const source_file *file) {
    return !os_file_stamps_equal(file->stamp, os_get_file_stamp(file->path));
}

const source_file *sources_find_modified(const sources *s) {
    for (uint32_t i = 0; i < s->files.count; i++) {
        if (is_modified(&s->files.items[i])) return &s->files.items[i];
    }
    return NULL;
}

bool sources_are_outdated(const sources *s) {
    ph_buffer scratch = {0};
    bool is_outdated = false;
    for (uint32_t i = 0; i < s->files.count && !is_outdated; i++) {
        const source_file *file = &s->files.items[i];
        is_outdated = !file->is_sdk_file && is_modified(file) &&
                      source_read_digest(file->path, &scratch) != file->digest;
    }
    ph_buffer_free(&scratch);
    return is_outdated;
}

source_file *sources_find_file(const source_file_list *files, const char *path) {
    if (files->count == 0) return NULL;
    return bsearch((const void *)&path, files->items, files->count, sizeof(source_file),
                   text_compare);
}
