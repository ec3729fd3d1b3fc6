// playhead export: the optimised executable with its libraries, its scenes and its data.
#include "cli/cli.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "cli/export_files.h"
#include "memory/variable_table.h"
#include "platform/file_io.h"

#include <playhead/recording.h>

#include <errno.h>

typedef struct export_manifest {
    ph_arena arena;
    const ph_scene *first_scene;
    const ph_project *project;
    const char *output_directory;
    export_file_list files;
} export_manifest;

static const char *join_path(export_manifest *s, const char *directory, const char *name) {
    return ph_arena_format(&s->arena, "%s/%s", directory, name);
}

static void add_file(export_manifest *s, const char *directory, const char *name) {
    const char *from = join_path(s, directory, name);
    ARRAY_PUSH(s->files, (export_file){.name = from + strlen(directory) + 1, .source_path = from});
}

// `inner` is "" or ends in a slash.
static void add_directory(export_manifest *s, const char *directory, const char *inner) {
    const char *full_path = join_path(s, directory, inner);
    for (const char **path = os_glob(&s->arena, full_path, "*"); *path; path++) {
        const char *name = ph_arena_format(&s->arena, "%s%s", inner, *path + strlen(full_path) + 1);
        (name[strlen(name) - 1] == '/' ? add_directory : add_file)(s, directory, name);
    }
}

static ph_status check_destination(export_manifest *s, ph_error *err) {
    if (!*os_glob(&s->arena, s->output_directory, "*") ||
        os_get_mtime(join_path(s, s->output_directory, EXPORT_MANIFEST)))
        return PH_OK;
    return ph_error_set(err, PH_CONFLICT,
                        "%s is not empty; name a new directory, or that of an earlier export",
                        s->output_directory);
}

static void remove_earlier_export(export_manifest *s) {
    const char *listed =
        os_read_text(&s->arena, join_path(s, s->output_directory, EXPORT_MANIFEST));
    char *rest = ph_arena_format(&s->arena, "%s", listed ? listed : "");
    for (const char *name; (name = strsep(&rest, "\n"));) {
        if (!name[0] || strstr(join_path(s, "", name), "/../")) continue;
        remove(join_path(s, s->output_directory, name));
        // An empty directory would block a new link. The trailing slash keeps remove() from
        // deleting a link.
        for (size_t length = strlen(name); length > 0; length--) {
            if (name[length - 1] == '/')
                remove(join_path(s, s->output_directory, ph_arena_text(&s->arena, name, length)));
        }
    }
}

static ph_status write_file(export_manifest *s, const export_file *file, ph_error *err) {
    const char *path = join_path(s, s->output_directory, file->name);
    if (file->source_path) return os_copy_file(file->source_path, path, err);
    if (os_create_parent_directories(path) && os_create_symlink(file->link_target, path))
        return PH_OK;
    return os_file_error(PH_UNWRITABLE, path, strerror(errno), err);
}

static ph_status write_files(export_manifest *s, ph_error *err) {
    // An export_file starts with its name, so it compares as a string.
    qsort(s->files.items, s->files.count, sizeof *s->files.items, text_compare);
    ph_buffer manifest = {0};
    uint32_t unique_count = 0;
    for (uint32_t i = 0; i < s->files.count; i++) {
        const export_file file = s->files.items[i];
        if (unique_count > 0 && text_equal(file.name, s->files.items[unique_count - 1].name))
            continue;
        s->files.items[unique_count++] = file;
        ph_buffer_append(&manifest, file.name, strlen(file.name));
        ph_buffer_append(&manifest, "\n", 1);
    }
    remove_earlier_export(s);
    ph_status status = os_write_file(join_path(s, s->output_directory, EXPORT_MANIFEST),
                                     ph_buffer_bytes(&manifest), err);
    for (uint32_t i = 0; status == PH_OK && i < unique_count; i++)
        status = write_file(s, &s->files.items[i], err);
    ph_buffer_free(&manifest);
    if (status == PH_OK) status = cli_write_save_identity(s->output_directory, s->project, err);
    return status == PH_OK ? cli_write_project_name(s->output_directory, s->project->name, err)
                           : status;
}

// Stores the export's `save_directory` in the project, so that it survives a move of the project.
static void store_save_identity(const ph_project *project) {
    if (project->save_directory) return;
    ph_error err;
    if (cli_write_save_identity(project->root, project, &err) == PH_OK) {
        printf("Added `save_directory` to project.toml. Commit it: with it, updates of the game "
               "find their saves.\n");
    } else {
        fprintf(stderr,
                "warning: project.toml %s. Copy `save_directory` to it from the export's, so that "
                "updates of the game find their saves\n",
                err.message);
    }
}

static bool is_plugin(const ph_project *project, const char *name) {
    for (uint32_t i = 0; i < project->plugin_count; i++) {
        if (text_equal(project->plugins[i], name)) return true;
    }
    return false;
}

// The files from `first_built` on are the build's. A plugin is in both parts of the list.
static ph_status check_name_collisions(const export_manifest *s, uint32_t first_built,
                                       ph_error *err) {
    for (uint32_t i = 0; i < first_built; i++) {
        const char *name = s->files.items[i].name;
        for (uint32_t k = first_built; !is_plugin(s->project, name) && k < s->files.count; k++) {
            const char *built_name = s->files.items[k].name;
            if (!text_relative_to(name, built_name, '/') &&
                !text_relative_to(built_name, name, '/'))
                continue;
            return ph_error_set(
                err, PH_CONFLICT,
                "the project's %.100s collides with the export's own %.100s; rename it, "
                "or add it to `exclude` in [export]",
                name, built_name);
        }
    }
    return PH_OK;
}

// The build leaves the executable's debug information beside `build_directory`.
static ph_status write_variable_table(export_manifest *s, const char *build_directory,
                                      ph_error *err) {
    debug_info *info =
        debug_info_create(ph_arena_format(&s->arena, "%s.debug", build_directory), 0);
    const char *executable = join_path(s, build_directory, s->project->game_target);
    ph_buffer table = {0};
    variable_table_encode(info, ph_fingerprint_file(executable), &table);
    const ph_status status = os_write_file(join_path(s, build_directory, VARIABLE_TABLE_PATH),
                                           ph_buffer_bytes(&table), err);
    ph_buffer_free(&table);
    debug_info_destroy(info);
    return status;
}

static ph_exit_status write_export(export_manifest *s, const char *output_directory) {
    const ph_project *project = s->project;
    ph_error err;
    if (!project->game_target) {
        ph_error_set(&err, PH_MISSING, "there is no game code to export; `target` would name it");
        ph_error_locate(&err, join_path(s, project->root, "project.toml"), (ph_place){0}, "game");
        return cli_fail(&err);
    }
    s->output_directory = output_directory ? output_directory
                                           : ph_arena_format(&s->arena, "%s/build/%s-linux-x86_64",
                                                             project->root, project->game_target);
    if (check_destination(s, &err) != PH_OK) return cli_fail(&err);
    if (!export_list_project_files(s->first_scene, &s->arena, &s->files)) return PH_EXIT_FAILED;
    const char *build_directory = cli_build_export(project, &s->arena);
    if (!build_directory) return PH_EXIT_FAILED;
    if (write_variable_table(s, build_directory, &err) != PH_OK) return cli_fail(&err);
    const uint32_t first_built = s->files.count;
    add_directory(s, build_directory, "");
    if (check_name_collisions(s, first_built, &err) != PH_OK || write_files(s, &err) != PH_OK)
        return cli_fail(&err);
    store_save_identity(project);
    printf("Exported to %s. Ship that whole directory; %s in it starts the game.\n",
           s->output_directory, project->game_target);
    return PH_EXIT_DONE;
}

static ph_exit_status export_game(const cli_arguments *arguments) {
    ph_scene *scene = cli_load_scene(arguments->path);
    if (!scene) return PH_EXIT_FAILED;
    export_manifest s = {.first_scene = scene, .project = ph_scene_project(scene)};
    const ph_exit_status status = write_export(&s, cli_get_option(arguments, "--to"));
    ARRAY_FREE(s.files);
    ph_arena_free(&s.arena);
    ph_scene_release(scene);
    return status;
}

const cli_command export_command = {
    .name = "export",
    .operand = "[PATH]",
    .summary = "Build the game, optimised, into a directory that runs without Playhead",
    .options = {{"--to", "DIR",
                 "Output directory (default: build/TARGET-linux-x86_64 in the project)"}},
    .run = export_game,
};
