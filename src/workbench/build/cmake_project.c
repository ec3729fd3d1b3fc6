#include "workbench/build/cmake_project.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "base/value_literals.h"
#include "platform/file_io.h"

#include <inttypes.h>

#define DEFAULT_PRESET "development"
#define EXPORT_PRESET "release"
#define TOOLCHAIN_LABEL "toolchain "
#define FILE_API ".cmake/api/v1"

// CMake never gives a reply file's name to other contents, so each is parsed once.
struct parsed_reply {
    const char *path;
    const ph_value *document;
    const parsed_reply *next;
};

const char *cmake_resolve_path(const cmake_project *p, const char *directory, const char *path) {
    return path[0] == '/' ? path : ph_arena_format(p->arena, "%s/%s", directory, path);
}

const char *cmake_get_build_path(const cmake_project *p, const char *path) {
    return cmake_resolve_path(p, p->directory, path);
}

ph_status cmake_set_project_error(const cmake_project *p, ph_error *err, ph_status code,
                                  const char *key, const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(err, code, format, arguments));
    ph_error_locate(err, cmake_resolve_path(p, p->root, "project.toml"), (ph_place){0}, key);
    return code;
}

typedef ARRAY(const char *) text_list;

// Moves the items to the arena, with a NULL after the last.
static const char *const *finish_list(const cmake_project *p, text_list *list) {
    const char **texts = PH_ARENA_NEW(p->arena, const char *, list->count + 1);
    for (uint32_t i = 0; i < list->count; i++) texts[i] = list->items[i];
    ARRAY_FREE(*list);
    return texts;
}

static const char *get_sdk_directory(ph_arena *arena) {
    return ph_arena_format(arena, "%s/lib/cmake/playhead", os_install_prefix(arena));
}

// The tools that built Playhead or came with it, used when the user has none.
static const char *get_tools_directory(ph_arena *arena) {
    return ph_arena_format(arena, "%s/lib/playhead/bin", os_install_prefix(arena));
}

static void select_presets(cmake_project *p) {
    if (!p->preset) return;
    p->configure_preset = presets_find_configure(p->presets, p->preset);
    p->build_preset =
        presets_find_build(p->presets, p->exports ? EXPORT_PRESET : p->preset, p->configure_preset);
}

void cmake_project_read_presets(cmake_project *p) {
    p->presets = presets_read(p->arena, p->root, cmake_search_path(p->arena));
    select_presets(p);
}

ph_status cmake_project_open(cmake_project *p, const ph_project *project, ph_arena *arena,
                             ph_error *err) {
    *p = (cmake_project){.arena = arena,
                         .root = ph_arena_format(arena, "%s", project->root),
                         .target = ph_arena_format(arena, "%s", project->game_target),
                         .sdk = get_sdk_directory(arena),
                         .replies = PH_ARENA_NEW(arena, const parsed_reply *, 1)};
    const char **watch = PH_ARENA_NEW(arena, const char *, project->watch_count);
    for (; p->watch_count < project->watch_count; p->watch_count++) {
        watch[p->watch_count] = ph_arena_format(arena, "%s", project->watch[p->watch_count]);
    }
    p->watch = watch;
    p->external_libraries = "";
    for (uint32_t i = 0; i < project->external_library_count; i++) {
        p->external_libraries =
            ph_arena_format(arena, "%s%s;", p->external_libraries, project->external_libraries[i]);
    }
    cmake_project_read_presets(p);
    if (project->game_preset) {
        p->preset = ph_arena_format(arena, "%s", project->game_preset);
    } else if (presets_find_configure(p->presets, DEFAULT_PRESET) ||
               presets_find_malformed_file(p->presets)) { // CMake will report what is wrong with it
        p->preset = DEFAULT_PRESET;
    }
    select_presets(p);
    const char *name = p->preset ? p->preset : DEFAULT_PRESET;
    p->directory = ph_arena_format(arena, "%s/build/%s", p->root, name);

    if (name[0] == '.' || strchr(name, '/')) {
        return cmake_set_project_error(p, err, PH_OUT_OF_RANGE, "game.preset",
                                       "\"%s\" can't name a directory under build/", name);
    }
    if (!os_get_mtime(cmake_resolve_path(p, p->root, "CMakeLists.txt"))) {
        return cmake_set_project_error(p, err, PH_MISSING, "game.target",
                                       "no CMakeLists.txt is beside it to build \"%s\"", p->target);
    }
    return PH_OK;
}

void cmake_project_for_export(cmake_project *p) {
    if (presets_find_configure(p->presets, EXPORT_PRESET)) p->preset = EXPORT_PRESET;
    p->directory = cmake_resolve_path(p, p->root, "build/export");
    p->exports = true;
    select_presets(p);
}

static const char *const *copy_list(const cmake_project *p, const char *const *texts, size_t size) {
    return memcpy(ph_arena_alloc(p->arena, size + sizeof *texts), (const void *)texts, size);
}

// Ends at its first NULL.
#define LIST(p, ...)                                                                               \
    copy_list(p, (const char *const[]){__VA_ARGS__}, sizeof((const char *const[]){__VA_ARGS__}))

const char *cmake_search_path(ph_arena *arena) {
    const char *path = getenv("PATH");
    return ph_arena_format(arena, "%s:%s", path && path[0] ? path : "/usr/bin:/bin",
                           get_tools_directory(arena));
}

const char *const *cmake_get_environment(const cmake_project *p, bool configures) {
    const preset *source = p->build_preset ? p->build_preset : p->configure_preset;
    if (configures) source = NULL; // CMake applies the preset itself
    // Diagnostics are parsed in English, so these override the preset's.
    const char *const overrides[] = {
        ph_arena_format(p->arena, "PATH=%s",
                        source ? preset_get_variable(source, "PATH") : p->presets->search_path),
        "LANGUAGE=en", "NINJA_STATUS=[%f/%t] ", "CLICOLOR_FORCE=0"};
    text_list entries = {0};
    for (size_t i = 0; i < PH_COUNT(overrides); i++) ARRAY_PUSH(entries, overrides[i]);
    for (const char *const *entry = preset_list_environment(source, p->arena); *entry; entry++) {
        bool is_overridden = false;
        for (size_t i = 0; i < PH_COUNT(overrides); i++)
            is_overridden |= strncmp(overrides[i], *entry, strcspn(*entry, "=") + 1) == 0;
        if (!is_overridden) ARRAY_PUSH(entries, *entry);
    }
    return finish_list(p, &entries);
}

// The stamp records the configuration. A cache made for another path, as in a copied project, would
// keep building the sources there, and one made for another toolchain would keep using it.

static const char *get_stamp_path(const cmake_project *p) {
    return cmake_get_build_path(p, "playhead-configured.txt");
}

static const char *format_stamp_location(const cmake_project *p) {
    return ph_arena_format(p->arena, "%s\n%s\n", p->root, p->sdk);
}

static const char *format_cache_identity(const cmake_project *p) {
    return ph_arena_format(p->arena, "%s" TOOLCHAIN_LABEL "%016" PRIx64 "\n",
                           format_stamp_location(p), preset_hash_toolchain(p->configure_preset));
}

static const char *format_stamp(const cmake_project *p) {
    return ph_arena_format(p->arena, "%s%sconfigured\n", format_cache_identity(p),
                           p->external_libraries);
}

static bool stamp_starts_with(const cmake_project *p, const char *text) {
    const char *stamp = os_read_text(p->arena, get_stamp_path(p));
    return stamp && text_starts_with(stamp, text);
}

bool cmake_is_configured(const cmake_project *p) {
    return stamp_starts_with(p, format_stamp(p)) &&
           os_get_mtime(cmake_get_build_path(p, "CMakeCache.txt"));
}

ph_status cmake_invalidate_configuration(const cmake_project *p, ph_error *err) {
    if (!cmake_is_configured(p)) return PH_OK;
    return os_write_text(get_stamp_path(p), format_cache_identity(p), err);
}

static bool has_foreign_cache(const cmake_project *p) {
    if (!os_get_mtime(get_stamp_path(p))) return false;
    // The stamp of version 0.1 has no toolchain.
    const bool has_toolchain = stamp_starts_with(
        p, ph_arena_format(p->arena, "%s" TOOLCHAIN_LABEL, format_stamp_location(p)));
    return !stamp_starts_with(p,
                              has_toolchain ? format_cache_identity(p) : format_stamp_location(p));
}

const char *const *cmake_begin_configure(const cmake_project *p, ph_error *err) {
    static const char *const queries[] = {"codemodel-v2", "cache-v2", "cmakeFiles-v1"};
    const char *query_directory = cmake_get_build_path(p, FILE_API "/query/client-playhead");
    for (size_t i = 0; i < PH_COUNT(queries); i++) {
        if (os_write_text(cmake_resolve_path(p, query_directory, queries[i]), "", err) != PH_OK)
            return NULL;
    }
    const char *fresh_option = has_foreign_cache(p) ? "--fresh" : NULL;
    if (!fresh_option && os_write_text(get_stamp_path(p), format_cache_identity(p), err) != PH_OK)
        return NULL;
    const char *sdk = ph_arena_format(p->arena, "-Dplayhead_DIR=%s", p->sdk);
    const char *external_libraries =
        ph_arena_format(p->arena, "-DPLAYHEAD_EXTERNAL_LIBRARIES=%s", p->external_libraries);
    const char *generator_option =
        p->preset ? ph_arena_format(p->arena, "--preset=%s", p->preset) : "-GNinja";
    if (p->preset && !p->exports)
        return LIST(p, "cmake", "-S", p->root, "-B", p->directory, sdk, external_libraries,
                    generator_option, fresh_option);
    return LIST(
        p, "cmake", "-S", p->root, "-B", p->directory, sdk, external_libraries, generator_option,
        p->exports ? "-DCMAKE_BUILD_TYPE=Release" : "-DCMAKE_BUILD_TYPE=RelWithDebInfo",
        p->exports ? "-DPLAYHEAD_EXPORT=ON" : "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", fresh_option);
}

ph_status cmake_end_configure(const cmake_project *p, ph_error *err) {
    // Code editors look for it in the root. An existing file there is the user's.
    const char *commands = cmake_get_build_path(p, "compile_commands.json");
    if (!p->exports && os_get_mtime(commands)) {
        os_create_symlink(commands + strlen(p->root) + 1,
                          cmake_resolve_path(p, p->root, "compile_commands.json"));
    }
    return os_write_text(get_stamp_path(p), format_stamp(p), err);
}

static const ph_value *read_reply_file(const cmake_project *p, const char *path) {
    for (const parsed_reply *reply = *p->replies; reply; reply = reply->next) {
        if (text_equal(reply->path, path)) return reply->document;
    }
    parsed_reply *added = PH_ARENA_NEW(p->arena, parsed_reply, 1);
    *added = (parsed_reply){path, cmake_read_json(p->arena, path), *p->replies};
    if (added->document) *p->replies = added;
    return added->document;
}

static const ph_value *read_reply(const cmake_project *p, const ph_value *from, const char *key) {
    const char *directory = cmake_get_build_path(p, FILE_API "/reply");
    return read_reply_file(p, cmake_resolve_path(p, directory, get_text(from, key)));
}

// The lexicographically last index is the current one.
static const ph_value *read_index(const cmake_project *p) {
    const char **files =
        os_glob(p->arena, cmake_get_build_path(p, FILE_API "/reply"), "index-*.json");
    while (files[0] && files[1]) files++;
    return files[0] ? read_reply_file(p, files[0]) : NULL;
}

const char *const *cmake_list_configuration_inputs(const cmake_project *p) {
    text_list paths = {0};
    for (const preset_file *file = p->presets->files; file; file = file->next)
        ARRAY_PUSH(paths, file->path);
    const ph_value inputs = get_array(
        read_reply(p, read_index(p), "reply.client-playhead.cmakeFiles-v1.jsonFile"), "inputs");
    for (uint32_t i = 0; i < inputs.count; i++) {
        const ph_value *input = &inputs.items[i];
        if (!get_bool(input, "isCMake") && !get_bool(input, "isGenerated"))
            ARRAY_PUSH(paths, cmake_resolve_path(p, p->root, get_text(input, "path")));
    }
    return finish_list(p, &paths);
}

static const char *get_cache_entry(const ph_value *cache, const char *name) {
    return get_text(cmake_find_named(cache, "entries", name), "value");
}

static bool is_acceptable(const cmake_project *p, const ph_value *configuration) {
    const char *name = get_text(configuration, "name");
    return configuration && (!p->exports || (name[0] && strcasecmp(name, "Debug") != 0));
}

// A multi-configuration generator has several. NULL if an export has only unoptimised ones.
static const ph_value *select_configuration(const cmake_project *p, const ph_value *model,
                                            const ph_value *cache) {
    const char *requested = preset_get_text(p->build_preset, "configuration");
    const char *const *preferred_names =
        p->exports ? LIST(p, requested, "Release", "RelWithDebInfo", "MinSizeRel")
                   : LIST(p, requested, get_cache_entry(cache, "CMAKE_DEFAULT_BUILD_TYPE"));
    for (const char *const *name = preferred_names; *name; name++) {
        const ph_value *found = cmake_find_named(model, "configurations", *name);
        if (is_acceptable(p, found)) return found;
    }
    const ph_value all = get_array(model, "configurations");
    for (uint32_t i = 0; i < all.count; i++) {
        if (is_acceptable(p, &all.items[i])) return &all.items[i];
    }
    return NULL;
}

// Visits `root` and the targets that it depends on, less Playhead's own where a project builds
// them.
static void list_target_files(const cmake_project *p, const ph_value *configuration,
                              const ph_value *root, cmake_target *found) {
    const ph_value targets = get_array(configuration, "targets");
    bool *is_queued = PH_ARENA_NEW(p->arena, bool, targets.count);
    text_list sources = {0}, libraries = {0};
    value_list queue = {0};
    ARRAY_PUSH(queue, *root);
    for (uint32_t next = 0; next < queue.count; next++) {
        const ph_value target = queue.items[next];
        const ph_value files = get_array(&target, "sources");
        for (uint32_t i = 0; i < files.count; i++)
            ARRAY_PUSH(sources, cmake_resolve_path(p, p->root, get_text(&files.items[i], "path")));
        if (text_equal(get_text(&target, "type"), "SHARED_LIBRARY"))
            ARRAY_PUSH(libraries, cmake_get_build_path(p, get_text(&target, "artifacts.0.path")));
        const ph_value dependencies = get_array(&target, "dependencies");
        for (uint32_t i = 0; i < dependencies.count; i++) {
            const char *id = get_text(&dependencies.items[i], "id");
            for (uint32_t k = 0; k < targets.count && !text_starts_with(id, "playhead_"); k++) {
                if (is_queued[k] || !text_equal(get_text(&targets.items[k], "id"), id)) continue;
                is_queued[k] = true;
                const ph_value *dependency = read_reply(p, &targets.items[k], "jsonFile");
                if (dependency) ARRAY_PUSH(queue, *dependency);
            }
        }
    }
    ARRAY_FREE(queue);
    found->sources = finish_list(p, &sources);
    found->shared_libraries = finish_list(p, &libraries);
}

ph_status cmake_find_target(const cmake_project *p, const char *suffix, cmake_target *found,
                            ph_error *err) {
    const char *name = ph_arena_format(p->arena, "%s%s", p->target, suffix);
    const ph_value *index = read_index(p);
    const ph_value *model = read_reply(p, index, "reply.client-playhead.codemodel-v2.jsonFile");
    const ph_value *cache = read_reply(p, index, "reply.client-playhead.cache-v2.jsonFile");
    const ph_value *configuration = select_configuration(p, model, cache);
    if (model && !configuration) {
        return ph_error_set(err, PH_MISSING,
                            "an export needs an optimised configuration; add Release to "
                            "CMAKE_CONFIGURATION_TYPES, and don't override CMAKE_BUILD_TYPE");
    }
    const ph_value *target =
        read_reply(p, cmake_find_named(configuration, "targets", name), "jsonFile");
    if (!target) {
        return cmake_set_project_error(p, err, PH_UNKNOWN_NAME, "game.target",
                                       "CMakeLists.txt has no playhead_add_game(%s ...)",
                                       p->target);
    }
    found->file = cmake_get_build_path(p, get_text(target, "artifacts.0.path"));
    list_target_files(p, configuration, target, found);

    // CMake takes longer to start than Ninja takes to find that nothing has changed.
    const char *generator = get_text(index, "cmake.generator.name");
    const char *configuration_name = get_text(configuration, "name");
    const char *tool = get_cache_entry(cache, "CMAKE_MAKE_PROGRAM");
    if (text_equal(generator, "Ninja")) {
        found->command = LIST(p, tool[0] ? tool : "ninja", "--", name);
    } else {
        found->command = LIST(p, get_text(index, "cmake.paths.cmake"), "--build", ".", "--target",
                              name, configuration_name[0] ? "--config" : NULL, configuration_name);
    }
    return PH_OK;
}

void cmake_remove_cache(const cmake_project *p) {
    os_remove(get_stamp_path(p));
    os_remove(cmake_get_build_path(p, "CMakeCache.txt"));
    os_remove(cmake_get_build_path(p, "CMakeFiles"));
}

const char *cmake_format_local_settings(ph_arena *arena) {
    return ph_arena_format(arena,
                           LOCAL_SETTINGS_HEADING
                           "list(APPEND CMAKE_PREFIX_PATH [==[%s]==])\n"
                           "list(APPEND CMAKE_SYSTEM_PROGRAM_PATH [==[%s]==])\n",
                           get_sdk_directory(arena), get_tools_directory(arena));
}
