// A level's identity is its real path, so links are exported as links: the game then computes the
// same hashes as in the project.
#include "cli/export_files.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "base/text_map.h"
#include "cli/export_rules.h"
#include "platform/file_io.h"

#include <playhead/player.h>

#include <ctype.h>

typedef ARRAY(const char *) name_list;

// Names are relative to the root.
typedef struct collector {
    ph_arena *arena;
    const ph_scene *first_scene; // it has every prefab's assets, which other levels share
    const ph_project *project;
    const char *root;
    export_file_list *files;
    text_map added_names;
    name_list checked_scenes; // sorted
    name_list links;
    bool *is_include_used; // for each glob
    ph_problems problems;
} collector;

static const char *get_path(const collector *c, const char *name) {
    return ph_arena_format(c->arena, "%s/%s", c->root, name);
}

// NULL if it does not exist or is outside the project; "" for the root.
static const char *resolve_name(const collector *c, const char *name) {
    const char *real_path = os_realpath(c->arena, get_path(c, name));
    return real_path ? text_relative_to(real_path, c->root, '/') : NULL;
}

// The directory of `name` has no links. A chain of links becomes one relative link.
static void add_link(collector *c, const char *name, const char *real_name) {
    const char *to_root = ".";
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        to_root = ph_arena_format(c->arena, "%s/..", to_root);
    const char *target = ph_arena_format(c->arena, "%s/%s", to_root, real_name);
    ARRAY_PUSH(*c->files, (export_file){.name = name, .link_target = target});
}

// Also adds the links on the path `name`. Skips a file that does not exist.
static void add_file(collector *c, const char *name) {
    if (map_has(&c->added_names, name) || !resolve_name(c, name)) return;
    map_add(&c->added_names, c->arena, ph_arena_format(c->arena, "%s", name), 0);
    const char *resolved = "";
    for (char *rest = ph_arena_format(c->arena, "%s", name); rest;) {
        const char *entry = ph_arena_format(c->arena, "%s%s%s", resolved, resolved[0] ? "/" : "",
                                            strsep(&rest, "/"));
        resolved = resolve_name(c, entry);
        if (!resolved) { // the path leaves the project and returns, which a link can't reproduce
            resolved = name;
            break;
        }
        const bool is_dots =
            text_ends_with(get_path(c, entry), "/.") || text_ends_with(entry, "/..");
        if (!is_dots && !text_equal(resolved, entry)) add_link(c, entry, resolved);
    }
    ARRAY_PUSH(*c->files, (export_file){.name = resolved, .source_path = get_path(c, name)});
}

// Reports an error if `name`, which `user` needs, is excluded.
static void check_required_file(collector *c, const char *name, const char *user) {
    const char *glob = export_find_exclusion(c->project, name);
    if (!glob) return;
    ph_error err;
    ph_error_set(&err, PH_CONFLICT, "\"%.100s\" excludes %.100s, which %.100s needs", glob, name,
                 user);
    ph_error_locate(&err, get_path(c, "project.toml"), (ph_place){0}, "export.exclude");
    ph_problems_add(&c->problems, PH_ERROR, &err);
}

typedef struct parse_context {
    const ph_project *project;
    ph_arena arena;
} parse_context;

// An excluded prefab fails only the scenes that place it.
static const ph_value *parse_unless_excluded(void *context, const char *name, ph_bytes text,
                                             ph_error *err) {
    parse_context *p = context;
    const char *glob = export_find_exclusion(p->project, name);
    ph_value *root = PH_ARENA_NEW(&p->arena, ph_value, 1);
    if (!glob) return ph_toml_parse(text, &p->arena, root, err) == PH_OK ? root : NULL;
    ph_error_set(err, PH_CONFLICT, "a level needs this file, but export.exclude has \"%.100s\"",
                 glob);
    return NULL;
}

// Does nothing if it is excluded or does not load. `problems` may be NULL. Every level can spawn
// every prefab, so only the first scene loads those that it does not place.
static void add_level(collector *c, const char *name, ph_problems *problems) {
    if (export_find_exclusion(c->project, name)) return;
    parse_context context = {.project = c->project};
    static const char *const no_prefabs[] = {NULL};
    const bool is_first = text_equal(name, c->project->scene_file);
    const ph_scene_desc desc = {.path = c->root,
                                .file = name,
                                .context = &context,
                                .parse = parse_unless_excluded,
                                .asset_sources = &c->first_scene,
                                .asset_source_count = 1,
                                .prefabs = is_first ? NULL : no_prefabs};
    ph_scene *scene = ph_scene_load_with(&desc, problems);
    ph_arena_free(&context.arena);
    uint32_t file_count = 0;
    const char *const *names = scene ? ph_scene_files(scene, &file_count) : NULL;
    for (uint32_t i = 0; i < file_count; i++) {
        if (is_prefab_path(names[i]) && export_find_exclusion(c->project, names[i])) continue;
        check_required_file(c, names[i], name);
        add_file(c, names[i]);
    }
    ph_scene_release(scene);
}

static void record_checked_scene(void *context, const ph_scene *scene, ph_problems *problems) {
    (void)problems;
    collector *c = context;
    ARRAY_PUSH(c->checked_scenes,
               ph_arena_format(c->arena, "%s", ph_scene_project(scene)->scene_file));
}

// Returns true if the first statement starts like a TOML header or key, which avoids loading every
// asset as a scene. A file without statements counts only if it is named *.toml.
static bool may_be_level(const char *path) {
    const char *suffix = strrchr(path, '.');
    if (suffix && strcasecmp(suffix, ".toml") == 0) return true;
    ph_bytes bytes;
    os_map_file(path, &bytes, NULL);
    size_t index = 0;
    // Bytes outside ASCII are in comments, or are the byte order mark.
    for (bool is_comment = false; index < bytes.size; index++) {
        const uint8_t byte = bytes.data[index];
        is_comment = byte == '#' || (is_comment && byte != '\n');
        if (!is_comment && !isspace(byte) && isascii(byte)) break;
    }
    bool has_statement = index < bytes.size && bytes.data[index] == '[';
    for (; !has_statement && index < bytes.size && isprint(bytes.data[index]); index++)
        has_statement = bytes.data[index] == '=';
    os_unmap_file(bytes);
    return has_statement;
}

static bool has_entry(const collector *c, const char *directory, const char *entry) {
    return os_get_mtime(ph_arena_format(c->arena, "%s/%s/%s", c->root, directory, entry)) != 0;
}

// A build directory has no sources, and ph_level_change rejects another project's scenes.
static bool is_foreign_directory(const collector *c, const char *name) {
    return text_ends_with(get_path(c, name), "/.git") || has_entry(c, name, "CMakeCache.txt") ||
           has_entry(c, name, "project.toml");
}

// The check finds only *.scene.toml, and skips hidden and ignored directories. A game may load any.
static void search_directory(collector *c, const char *directory_path) {
    for (const char **entry = os_glob(c->arena, directory_path, "*"); *entry; entry++) {
        const bool is_directory = text_ends_with(*entry, "/");
        const char *path = ph_arena_text(c->arena, *entry, strlen(*entry) - is_directory);
        const char *name = text_relative_to(path, c->root, '/'), *real_name = resolve_name(c, name);
        if (!real_name || export_find_exclusion(c->project, name)) continue;
        if (!text_equal(real_name, name)) {
            ARRAY_PUSH(c->links, name);
        } else if (is_directory) {
            if (!is_foreign_directory(c, name)) search_directory(c, path);
        } else if (!bsearch((const void *)&name, (const void *)c->checked_scenes.items,
                            c->checked_scenes.count, sizeof name, text_compare) &&
                   !text_equal(name, "project.toml") && !is_prefab_path(name) &&
                   may_be_level(path)) {
            add_level(c, name, NULL);
        }
    }
}

static bool is_included(collector *c, const char *name) {
    bool is_matched = false;
    for (uint32_t i = 0; i < c->project->export_include_count; i++) {
        if (export_glob_includes(c->project->export_include[i], name))
            is_matched = c->is_include_used[i] = true;
    }
    return is_matched;
}

static bool is_entered(const collector *c, const char *directory) {
    for (uint32_t i = 0; i < c->project->export_include_count; i++) {
        if (export_glob_enters(c->project->export_include[i], directory)) return true;
    }
    return false;
}

// Which files a game opens is known only when it runs, so all that may be data are added. Links
// within the project are left to add_links.
static void add_data_files(collector *c, const char *directory_path, bool ships_by_default) {
    for (const char **entry = os_glob(c->arena, directory_path, "*"); *entry; entry++) {
        const bool is_directory = text_ends_with(*entry, "/");
        const char *path = ph_arena_text(c->arena, *entry, strlen(*entry) - is_directory);
        const char *name = text_relative_to(path, c->root, '/'), *real_name = resolve_name(c, name);
        const bool is_default = ships_by_default &&
                                !(is_directory && is_foreign_directory(c, name)) &&
                                export_is_default_data(name, path, is_directory);
        const bool is_selected = is_included(c, name) || is_default;
        if (export_find_exclusion(c->project, name)) continue;
        if (!real_name) {
            if (is_selected && os_file_exists(path))
                fprintf(stderr, "warning: %s links outside the project, and is not exported\n",
                        name);
        } else if (is_directory) {
            if (text_equal(real_name, name) && (is_selected || is_entered(c, name)) &&
                !has_entry(c, name, EXPORT_MANIFEST))
                add_data_files(c, path, is_default);
        } else if (is_selected && os_is_regular_file(path) &&
                   (text_equal(real_name, name) || is_included(c, name))) {
            add_file(c, name);
        }
    }
}

static void warn_of_unused_includes(const collector *c) {
    for (uint32_t i = 0; i < c->project->export_include_count; i++) {
        if (!c->is_include_used[i])
            fprintf(stderr, "warning: export.include: \"%s\" matches no file\n",
                    c->project->export_include[i]);
    }
}

// A game may name a file by any link that leads to it, or to a directory that holds it or a link.
static void add_links(collector *c) {
    for (uint32_t i = 0; i < c->links.count;) {
        const char *real_name = resolve_name(c, c->links.items[i]);
        bool is_used = real_name && !real_name[0];
        for (uint32_t k = 0; real_name && !is_used && k < c->files->count; k++)
            is_used = text_relative_to(c->files->items[k].name, real_name, '/') != NULL;
        if (!is_used) {
            i++;
            continue;
        }
        add_link(c, c->links.items[i], real_name);
        c->links.items[i] = c->links.items[--c->links.count];
        i = 0;
    }
}

bool export_list_project_files(const ph_scene *first_scene, ph_arena *arena,
                               export_file_list *files) {
    const ph_project *project = ph_scene_project(first_scene);
    collector c = {.arena = arena,
                   .first_scene = first_scene,
                   .project = project,
                   .root = project->root,
                   .files = files,
                   .is_include_used = PH_ARENA_NEW(arena, bool, project->export_include_count)};
    check_required_file(&c, project->scene_file, "the game");
    ph_scene_check_with(c.root, (ph_scene_checker){&c, record_checked_scene}, &c.problems);
    if (c.problems.error_count == 0) add_level(&c, project->scene_file, &c.problems);
    for (uint32_t i = 0; c.problems.error_count == 0 && i < c.checked_scenes.count; i++) {
        if (!text_equal(c.checked_scenes.items[i], project->scene_file))
            add_level(&c, c.checked_scenes.items[i], &c.problems);
    }
    if (c.problems.error_count == 0 && c.checked_scenes.count > 0) {
        qsort((void *)c.checked_scenes.items, c.checked_scenes.count, sizeof(char *), text_compare);
        search_directory(&c, c.root);
        add_data_files(&c, c.root, true);
        warn_of_unused_includes(&c);
        add_links(&c);
        for (uint32_t i = 0; i < project->plugin_count; i++) {
            const char *name = project->plugins[i];
            if (resolve_name(&c, name)) {
                add_file(&c, name);
            } else { // not built yet
                ARRAY_PUSH(*files, (export_file){.name = name, .source_path = get_path(&c, name)});
            }
        }
    }
    const bool is_valid = c.problems.error_count == 0 && c.checked_scenes.count > 0;
    if (!is_valid) ph_player_print_problems(&c.problems);
    ph_problems_free(&c.problems);
    ARRAY_FREE(c.checked_scenes);
    ARRAY_FREE(c.links);
    return is_valid;
}
