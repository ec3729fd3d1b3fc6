#include "workbench/build/quick_build.h"

#include "platform/file_io.h"

#define QUICK_DIRECTORY "playhead-quick"
// With -fno-plt, GCC describes each call in the debug information.
#define QUICK_OPTIONS "-O0 -fplt -gno-column-info"

// gold takes as long as ld to start, and less than half as long for each object file.
enum { MIN_GOLD_SOURCE_COUNT = 16 };

// "rsp" is the response file, "precompiled" has the time at which the header was last up to date,
// and "start" that of the first quick build whose objects remain.
static const char *get_quick_path(const cmake_project *p, const char *extension) {
    return cmake_get_build_path(
        p, ph_arena_format(p->arena, QUICK_DIRECTORY "/%s.%s", p->target, extension));
}

// The header would come first, so a macro that configures the C library would come too late.
static bool may_configure_libc(const cmake_project *p, const char *path) {
    const char *text = os_read_text(p->arena, path);
    return text &&
           (strstr(text, "_SOURCE") || strstr(text, "_BITS") || strstr(text, "__STDC_WANT"));
}

static bool can_use_header(const cmake_project *p, const sources *s) {
    const int64_t header_ns = os_get_mtime(get_quick_path(p, "precompiled"));
    if (header_ns <= os_get_mtime(cmake_get_build_path(p, "build.ninja"))) return false;
    // The objects of the changed sources have been removed.
    const char *object = NULL;
    bool is_outdated = false;
    for (uint32_t i = 0; i < s->dependencies.count; i++) {
        const dependency *edge = &s->dependencies.items[i];
        if (edge->object != object) is_outdated = !os_get_mtime(edge->object);
        object = edge->object;
        const source_file *input = sources_find_file(&s->files, edge->input);
        if (input->is_sdk_file ? input->stamp.changed_ns >= header_ns
                               : is_outdated && may_configure_libc(p, edge->input))
            return false;
    }
    return true;
}

static bool should_use_gold(const cmake_project *p) {
    cmake_target module;
    if (cmake_find_target(p, "_module", &module, NULL) != PH_OK) return false;
    uint32_t source_count = 0;
    while (module.sources[source_count]) source_count++;
    return source_count >= MIN_GOLD_SOURCE_COUNT &&
           os_find_program(p->arena, "ld.gold", p->presets->search_path);
}

bool quick_build_begin(const cmake_project *p, const sources *s) {
    const char *response_path = get_quick_path(p, "rsp"), *start_path = get_quick_path(p, "start");
    if (cmake_find_target(p, "_quick", &(cmake_target){0}, &(ph_error){0}) != PH_OK) return false;
    const char *options = should_use_gold(p) ? QUICK_OPTIONS " -fuse-ld=gold" : QUICK_OPTIONS;
    if (can_use_header(p, s)) {
        options =
            ph_arena_format(p->arena, "%s -include " QUICK_DIRECTORY "/%s.h", options, p->target);
    }
    return (os_get_mtime(start_path) || os_write_text(start_path, "", NULL) == PH_OK) &&
           os_write_text(response_path, options, NULL) == PH_OK;
}

void quick_build_end(const cmake_project *p) { os_write_text(get_quick_path(p, "rsp"), "", NULL); }

void quick_build_remove_objects(const cmake_project *p, const sources *s) {
    const int64_t start_ns = os_get_mtime(get_quick_path(p, "start"));
    if (!start_ns) return;
    quick_build_end(p); // in case the editor was killed
    const char *directory = ph_arena_format(p->arena, "/%s_module.dir/", p->target);
    for (uint32_t i = 0; i < s->dependencies.count; i++) {
        const char *object = s->dependencies.items[i].object;
        const bool is_repeated = i > 0 && object == s->dependencies.items[i - 1].object;
        if (!is_repeated && strstr(object, directory) && os_get_mtime(object) >= start_ns)
            os_remove(object);
    }
    os_remove(get_quick_path(p, "start"));
}
