// The playhead command's subcommands. Each is in a file of its own, and cli_main.c lists them.
#ifndef PH_CLI_H
#define PH_CLI_H

#include "base/command_line.h"

#include <playhead/player.h>
#include <playhead/workbench.h>

typedef struct cli_command cli_command;

typedef struct cli_arguments {
    const cli_command *command;
    const char *path;  // "." unless one was given
    command_line line; // for cli_get_option
    ph_player_options player;
} cli_arguments;

struct cli_command {
    const char *name;
    const char *operand; // in brackets if it is optional
    const char *summary;
    option_spec options[MAX_OPTIONS + 1];
    bool takes_player_options; // instead of `options`
    ph_exit_status (*run)(const cli_arguments *arguments);
};

extern const cli_command new_command;
extern const cli_command init_command;
extern const cli_command edit_command;
extern const cli_command run_command;
extern const cli_command check_command;
extern const cli_command drive_command;
extern const cli_command mcp_command;
extern const cli_command replay_command;
extern const cli_command verify_command;
extern const cli_command doctor_command;
extern const cli_command export_command;

// `argv` holds the arguments after the command's name. A failure is a usage error.
ph_status cli_parse(const cli_command *command, int argc, char *const *argv,
                    cli_arguments *arguments, ph_error *err);
// NULL if the option was not given, and "" for one that takes no value.
const char *cli_get_option(const cli_arguments *arguments, const char *option);

// These print to standard error.
void cli_print_log_line(void *unused, const ph_log_line *line);
ph_exit_status cli_fail(const ph_error *err);
// Prints the scene's problems. Returns NULL if any is an error.
ph_scene *cli_load_scene(const char *path);

// Builds the game if needed and loads it into this process, after which a crash fails the run.
// `*game` is NULL for a project with no code. Prints the error and returns false on failure.
bool cli_load_game(const ph_project *project, const ph_game **game);
// Loads, builds and plays, as `playhead run` does.
ph_exit_status cli_play(const char *path, const ph_player_options *options);
// Configures the project's build directory. Prints the error and returns false on failure.
bool cli_configure(const ph_project *project);
// Returns the directory with the optimised executable and its libraries. Prints the error and
// returns NULL on failure.
const char *cli_build_export(const ph_project *project, ph_arena *arena);
// Writes `name` into the project.toml in `directory`, unless it has a name.
ph_status cli_write_project_name(const char *directory, const char *name, ph_error *err);
// Likewise a `save_directory` that starts with `name` and that no other project has.
ph_status cli_name_save_directory(const char *directory, const char *name, ph_error *err);
// Likewise one that inherits the saves which `project` had without it.
ph_status cli_write_save_identity(const char *directory, const ph_project *project, ph_error *err);

#endif
