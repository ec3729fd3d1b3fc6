#include "cli/cli.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "workbench/build/cmake_project.h"

#include <playhead/recording.h>

// Both paths end in a slash.
static ph_status copy_directory(const char *from, const char *to, ph_arena *arena, ph_error *err) {
    ph_status status = PH_OK;
    for (const char **path = os_glob(arena, from, "*"); *path && status == PH_OK; path++) {
        const char *name = *path + strlen(from) + 1;
        const char *copy = ph_arena_format(arena, "%s%s", to, name);
        status = text_ends_with(name, "/") ? copy_directory(*path, copy, arena, err)
                                           : os_copy_file(*path, copy, err);
    }
    return status;
}

static ph_status write_project(const char *directory, const char *template_name, ph_arena *arena,
                               ph_error *err) {
    const char *template = ph_arena_format(arena, "%s/share/playhead/templates/%s/",
                                           os_install_prefix(arena), template_name);
    if (!os_get_mtime(template)) {
        return ph_error_set(err, PH_UNREADABLE, "%s is missing; install Playhead again", template);
    }
    for (const char **path = os_glob(arena, directory, "*"); *path; path++) {
        if (text_equal(*path + strlen(directory), "/.git/")) continue;
        return ph_error_set(err, PH_CONFLICT, "%s is not empty; name a new or an empty directory",
                            directory);
    }
    ph_status status =
        copy_directory(template, ph_arena_format(arena, "%s/", directory), arena, err);
    if (status != PH_OK) return status;
    const char *name = basename(os_realpath(arena, directory));
    status = cli_name_save_directory(directory, name, err);
    if (status == PH_OK) status = cli_write_project_name(directory, name, err);
    if (status != PH_OK) return status;
    return os_write_text(ph_arena_format(arena, "%s/local.cmake", directory),
                         cmake_format_local_settings(arena), err);
}

// A recording names its project and fingerprints its files, which differ from the template's.
static ph_status adopt_recording(const ph_scene *scene, ph_error *err) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/tests/play.recording", ph_scene_project(scene)->root);
    ph_recording *original = ph_recording_read(path, err);
    if (!original) return err->code;
    ph_recording *adopted = ph_recording_create(scene, original->code);
    adopted->journal = ph_journal_copy(original->journal);
    const ph_status status = ph_recording_write(adopted, path, err);
    ph_recording_destroy(adopted);
    ph_recording_destroy(original);
    return status;
}

static ph_exit_status create_project(const cli_arguments *arguments) {
    const char *directory = arguments->path;
    ph_arena arena = {0};
    ph_error err;
    const char *template_name = cli_get_option(arguments, "--template");
    const bool is_sdl = template_name && text_equal(template_name, "sdl");
    if (template_name && !is_sdl && !text_equal(template_name, "game")) {
        fprintf(stderr, "error: --template: got \"%s\", expected game or sdl\n", template_name);
        return PH_EXIT_USAGE;
    }
    const ph_status status = directory[0]
                                 ? write_project(directory, is_sdl ? "sdl" : "game", &arena, &err)
                                 : ph_error_set(&err, PH_MISSING, "the directory has no name");
    ph_arena_free(&arena);
    if (status != PH_OK) return cli_fail(&err);

    ph_scene *scene = cli_load_scene(directory);
    if (!scene) return PH_EXIT_FAILED;
    if (!is_sdl && adopt_recording(scene, &err) != PH_OK) {
        ph_scene_release(scene);
        return cli_fail(&err);
    }
    // So that a code editor finds compile_commands.json before the first Play.
    const bool configured = cli_configure(ph_scene_project(scene));
    ph_scene_release(scene);
    printf("Made %s. Its code is in src/game.c, and `playhead edit` there opens it.\n", directory);
    return configured ? PH_EXIT_DONE : PH_EXIT_FAILED;
}

const cli_command new_command = {
    .name = "new",
    .operand = "DIR",
    .summary = "Make a small playable project",
    .options = {{"--template", "NAME", "game, the default, or sdl for a plain SDL3 program"}},
    .run = create_project,
};
