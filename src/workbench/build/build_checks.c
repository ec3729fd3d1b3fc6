#include "workbench/build/build_checks.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/regular_expression.h"
#include "workbench/build/cmake_project.h"

#include <stdlib.h>

#define REPAIR_ADVICE "`playhead doctor --repair` repairs that"

typedef struct diagnostic_context {
    cmake_project project;
    ph_arena *arena;
    build_diagnosis *found;
    const char *search_path;
    const char *lists, *cache; // the texts of CMakeLists.txt and CMakeCache.txt; "" if unreadable
} diagnostic_context;

static const char *read_or_empty(const cmake_project *p, const char *directory, const char *name) {
    const char *text = os_read_text(p->arena, cmake_resolve_path(p, directory, name));
    return text ? text : "";
}

// `file` is absolute, relative to the project root, or NULL.
PH_PRINTF(5, 6)
static void add_problem(diagnostic_context *e, ph_severity severity, ph_status code,
                        const char *file, const char *format, ...) {
    ph_error err;
    WITH_ARGUMENTS(ph_error_vset(&err, code, format, arguments));
    if (file) file = cmake_resolve_path(&e->project, e->project.root, file);
    ph_error_locate(&err, file, (ph_place){0}, NULL);
    ph_problems_add(&e->found->problems, severity, &err);
}

static const char *get_cache_entry(const diagnostic_context *e, const char *name) {
    return os_match_pattern(e->arena, e->cache,
                            ph_arena_format(e->arena, "^%s:[A-Z]*=(.+)$", name));
}

static bool can_run(const diagnostic_context *e, const char *program) {
    return os_find_program(e->arena, program, e->search_path) != NULL;
}

static void check_presets(diagnostic_context *e) {
    const cmake_project *p = &e->project;
    if (!p->preset) return;
    const char *malformed_file = presets_find_malformed_file(p->presets);
    if (malformed_file) {
        add_problem(e, PH_ERROR, PH_MALFORMED, malformed_file, "is not valid JSON");
    } else if (!p->configure_preset) {
        add_problem(e, PH_ERROR, PH_UNKNOWN_NAME, "project.toml",
                    "there is no configure preset \"%s\"", p->preset);
    }
}

static void check_compiler(diagnostic_context *e) {
    const preset *configure_preset = e->project.configure_preset;
    // A toolchain file may name any compiler.
    if (preset_get_text(configure_preset, "toolchainFile")[0]) return;
    const char *named = preset_get_text(configure_preset, "cacheVariables.CMAKE_C_COMPILER");
    const char *cached = get_cache_entry(e, "CMAKE_C_COMPILER");
    const char *variable = preset_get_variable(configure_preset, "CC");
    if (named[0]) {
        if (can_run(e, named)) return;
        add_problem(e, PH_ERROR, PH_UNAVAILABLE, NULL,
                    "the C compiler \"%s\", which the preset \"%s\" names, is not installed", named,
                    e->project.preset);
    } else if (cached && can_run(e, cached)) {
        return;
    } else if (variable[0]) {
        if (can_run(e, ph_arena_text(e->arena, variable, strcspn(variable, " ")))) return;
        add_problem(e, PH_ERROR, PH_UNAVAILABLE, NULL,
                    "the C compiler \"%s\", which CC names, is not installed", variable);
    } else if (!can_run(e, "cc") && !can_run(e, "gcc") && !can_run(e, "clang")) {
        add_problem(e, PH_ERROR, PH_UNAVAILABLE, NULL,
                    "no C compiler is on PATH; install gcc or clang");
    }
}

static void check_tools(diagnostic_context *e) {
    if (!can_run(e, "cmake"))
        add_problem(e, PH_ERROR, PH_UNAVAILABLE, NULL,
                    "cmake is not on PATH; install CMake 3.25 or later");
    const preset *configure_preset = e->project.configure_preset;
    if (configure_preset) e->search_path = preset_get_variable(configure_preset, "PATH");
    const bool needs_ninja =
        !e->project.preset ||
        (strstr(preset_get_text(configure_preset, "generator"), "Ninja") &&
         !preset_get_text(configure_preset, "cacheVariables.CMAKE_MAKE_PROGRAM")[0]);
    if (needs_ninja && !can_run(e, "ninja")) {
        add_problem(e, PH_ERROR, PH_UNAVAILABLE, NULL, "ninja is not on PATH");
    }
    check_compiler(e);
}

// find_package's rule: the same minor version, and no later patch.
static bool is_compatible_version(const char *version) {
    long required[3] = {0}, current[3] = {0};
    char *next_required = (char *)version, *next_current = (char *)PH_VERSION;
    for (size_t i = 0; i < PH_COUNT(required); i++) {
        required[i] = strtol(next_required + (*next_required == '.'), &next_required, 10);
        current[i] = strtol(next_current + (*next_current == '.'), &next_current, 10);
    }
    return required[0] == current[0] && required[1] == current[1] && required[2] <= current[2];
}

static void check_sdk(diagnostic_context *e) {
    if (!os_get_mtime(cmake_resolve_path(&e->project, e->project.sdk, "playhead-config.cmake"))) {
        add_problem(e, PH_ERROR, PH_UNREADABLE, NULL,
                    "there is no SDK in %s; install Playhead again", e->project.sdk);
    }
    const char *version = os_match_pattern(
        e->arena, e->lists, "^[^#]*find_package *\\([[:space:]]*playhead[[:space:])]+([0-9.]*)");
    if (version && !version[0]) {
        add_problem(e, PH_WARNING, PH_MISSING, "CMakeLists.txt",
                    "find_package does not say which Playhead it needs; this is " PH_VERSION);
    } else if (version && !is_compatible_version(version)) {
        add_problem(e, PH_ERROR, PH_TOO_NEW, "CMakeLists.txt",
                    "the project needs the SDK of Playhead %s, and this is " PH_VERSION, version);
    }
}

static bool names_other_path(const diagnostic_context *e, const char *entry, const char *expected) {
    const char *real = entry ? os_realpath(e->arena, entry) : NULL;
    return entry && !(real && text_equal(real, expected));
}

static void report_stale_cache(diagnostic_context *e, const char *reason, const char *detail) {
    if (e->found->cache_is_stale) return;
    e->found->cache_is_stale = true;
    const char *file = cmake_get_build_path(&e->project, "CMakeCache.txt");
    add_problem(e, PH_ERROR, PH_CONFLICT, file, "the cache is stale: %s %s; " REPAIR_ADVICE, reason,
                detail);
}

static void check_cache(diagnostic_context *e) {
    static const char *const programs[] = {"CMAKE_C_COMPILER", "CMAKE_MAKE_PROGRAM",
                                           "CMAKE_COMMAND"};
    if (!e->cache[0]) return;
    const char *root = get_cache_entry(e, "CMAKE_HOME_DIRECTORY"),
               *sdk = get_cache_entry(e, "playhead_DIR");
    if (!root) report_stale_cache(e, "it is", "damaged");
    if (names_other_path(e, root, e->project.root)) {
        report_stale_cache(e, "it was made for the sources in", root);
    }
    if (names_other_path(e, sdk, e->project.sdk)) {
        report_stale_cache(e, "it was made with another SDK, in", sdk);
    }
    for (size_t i = 0; i < PH_COUNT(programs); i++) {
        const char *program = get_cache_entry(e, programs[i]);
        if (program && !can_run(e, program)) report_stale_cache(e, "there is no", program);
    }
}

// A file without Playhead's heading belongs to the user.
static void check_settings(diagnostic_context *e) {
    if (!strstr(e->lists, "local.cmake")) return;
    const char *settings = read_or_empty(&e->project, e->project.root, "local.cmake");
    if (settings[0] && !text_starts_with(settings, LOCAL_SETTINGS_HEADING)) return;
    if (text_starts_with(settings, cmake_format_local_settings(e->arena))) return;
    e->found->settings_are_stale = true;
    add_problem(e, PH_WARNING, PH_MISSING, "local.cmake",
                "%s, so a build by hand won't find this Playhead; " REPAIR_ADVICE,
                settings[0] ? "names another SDK" : "is missing");
}

void doctor_diagnose(const ph_project *project, build_diagnosis *d) {
    ph_problems_free(&d->problems);
    *d = (build_diagnosis){0};
    if (!project->game_target) return;
    ph_arena arena = {0};
    diagnostic_context e = {.arena = &arena, .found = d, .search_path = cmake_search_path(&arena)};
    ph_error err;
    if (cmake_project_open(&e.project, project, &arena, &err) == PH_OK) {
        e.lists = read_or_empty(&e.project, e.project.root, "CMakeLists.txt");
        e.cache = read_or_empty(&e.project, e.project.directory, "CMakeCache.txt");
        d->is_sdl_game = os_match_pattern(&arena, e.lists, "^[^#]*(playhead_add_sdl_game)") != NULL;
        check_presets(&e);
        check_tools(&e);
        check_sdk(&e);
        check_cache(&e);
        check_settings(&e);
    } else {
        ph_problems_add(&d->problems, PH_ERROR, &err);
    }
    ph_arena_free(&arena);
}

static ph_status repair_settings(const cmake_project *p, ph_error *err) {
    const char *rest = read_or_empty(p, p->root, "local.cmake");
    for (int line = 0; line < LOCAL_SETTINGS_LINES; line++) {
        if (line > 0 && !text_starts_with(rest, "list(APPEND CMAKE_")) break;
        rest += strcspn(rest, "\n");
        rest += *rest == '\n';
    }
    const char *text =
        ph_arena_format(p->arena, "%s%s", cmake_format_local_settings(p->arena), rest);
    return os_write_text(cmake_resolve_path(p, p->root, "local.cmake"), text, err);
}

ph_status doctor_repair(const ph_project *project, const build_diagnosis *d, ph_error *err) {
    ph_arena arena = {0};
    cmake_project p;
    ph_status status = cmake_project_open(&p, project, &arena, err);
    if (status == PH_OK && d->cache_is_stale) cmake_remove_cache(&p);
    if (status == PH_OK && d->settings_are_stale) status = repair_settings(&p, err);
    ph_arena_free(&arena);
    return status;
}
