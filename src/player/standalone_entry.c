// Startup of a game's own executable: parses its options and finds its project.
#include <playhead/attach.h>

#include "base/strings.h"
#include "memory/game_memory.h"
#include "memory/variable_table.h"
#include "platform/file_io.h"

#include <playhead/recording.h>

#include <stdio.h>

static bool contains_project(const char *directory, ph_arena *arena) {
    return directory && os_file_exists(ph_arena_format(arena, "%s/project.toml", directory));
}

// NULL if it is unknown.
static const char *get_executable_directory(ph_arena *arena) {
    const char *executable = os_realpath(arena, "/proc/self/exe");
    return executable ? os_get_parent_directory(arena, executable) : NULL;
}

static const char *find_project(const char *source_directory, ph_arena *arena) {
    const char *executable_directory = get_executable_directory(arena);
    if (contains_project(executable_directory, arena)) return executable_directory;
    return contains_project(source_directory, arena) ? source_directory : NULL;
}

static ph_exit_status print_help(const char *program, const ph_attach_hooks *hooks) {
    ph_buffer options = {0};
    ph_player_describe_attachable_options(hooks, &options);
    printf(
        "Usage: %s [PATH] [OPTION...]\n"
        "Plays the game. PATH is a project directory or a scene file, by default its own.\n\n%.*s",
        program, (int)options.size, (const char *)options.data);
    ph_buffer_free(&options);
    return PH_EXIT_DONE;
}

static void exclude_annotated(game_binary *binary) { exclusions_add_annotated(&binary->loaded); }

// Only an export has the table. It is read on first use, and kept until the process exits.
static const debug_info *get_variable_table(game_binary *binary) {
    static debug_info *table;
    static bool is_read;
    if (binary != game_memory_get_generation()->binaries.items[0]) return NULL;
    if (is_read) return table;
    is_read = true;
    ph_arena arena = {0};
    const char *directory = get_executable_directory(&arena);
    ph_bytes encoded = {0};
    if (directory && os_map_file(ph_arena_format(&arena, "%s/" VARIABLE_TABLE_PATH, directory),
                                 &encoded, NULL) == PH_OK) {
        table = variable_table_decode(encoded, ph_fingerprint_file("/proc/self/exe"),
                                      binary->loaded.load_bias);
    }
    os_unmap_file(encoded);
    ph_arena_free(&arena);
    return table;
}

// Prints any problem. Only a run that verifies restores memory, and it has no DWARF to find
// handles.
static bool add_game_memory(const ph_game *game, const ph_scene *scene, bool verifies) {
    // The sanitizer checks only its own heap.
    if (!verifies && os_has_address_sanitizer()) generation_keep_system_heap();
    const game_memory_observer observer = {.binary_added = verifies ? exclude_annotated : NULL,
                                           .get_debug_info = get_variable_table};
    ph_problems problems = {0};
    const ph_status status =
        game_memory_add_game(game, ph_scene_project(scene), &observer, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
    return status == PH_OK;
}

static ph_exit_status load_and_run(const char *path, const ph_game *game,
                                   ph_player_options *options, ph_arena *arena) {
    if (!path) {
        fputs("error: there is no project.toml beside the executable or where it was built from; "
              "give the project's directory as an argument\n",
              stderr);
        return PH_EXIT_FAILED;
    }
    ph_scene *scene = ph_player_load(path, options);
    const char *executable_directory = get_executable_directory(arena);
    options->is_shipped = scene && executable_directory &&
                          text_equal(ph_scene_project(scene)->root, executable_directory);
    options->memory = &game_memory_hooks;
    const bool is_ready = scene && (!game || add_game_memory(game, scene, options->verify));
    const ph_exit_status status = is_ready ? ph_player_run(scene, game, options) : PH_EXIT_FAILED;
    ph_scene_release(scene);
    return status;
}

ph_exit_status ph_player_main_attachable(int argc, char *const *argv, const ph_game *game,
                                         const char *source_directory,
                                         const ph_attach_hooks *hooks) {
    ph_player_options options;
    ph_error err;
    if (ph_player_parse_attachable(argc - 1, argv + 1, hooks, &options, &err) != PH_OK) {
        fprintf(stderr, "error: %s\n", err.message);
        return PH_EXIT_USAGE;
    }
    if (options.help) return print_help(argv[0], hooks);
    options.records_crashes = true;
    ph_arena arena = {0};
    const char *path = options.path ? options.path : find_project(source_directory, &arena);
    const ph_exit_status status = load_and_run(path, game, &options, &arena);
    ph_arena_free(&arena);
    return status;
}

ph_exit_status ph_player_main(int argc, char *const *argv, const ph_game *game,
                              const char *source_folder) {
    return ph_player_main_attachable(argc, argv, game, source_folder, NULL);
}
