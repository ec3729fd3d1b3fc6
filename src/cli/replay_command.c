// The two commands that check a game, both of them headless runs of the player.
#include "cli/cli.h"

#include "base/strings.h"
#include "platform/file_query.h"

// Passes `extra`, and every specified option except --project, to the player.
static ph_exit_status run_headless_player(const cli_arguments *arguments, const char *path,
                                          const char *extra) {
    ph_arena arena = {0};
    char *argv[MAX_OPTIONS + 2] = {ph_arena_format(&arena, "--headless"),
                                   ph_arena_format(&arena, "%s", extra)};
    int argc = 2;
    for (size_t i = 0; i < MAX_OPTIONS; i++) {
        const char *name = arguments->command->options[i].name, *value = arguments->line.values[i];
        if (!value || text_equal(name, "--project")) continue;
        argv[argc++] = ph_arena_format(&arena, "%s%s%s", name, value[0] ? "=" : "", value);
    }
    ph_player_options options;
    ph_error err;
    const bool is_valid = ph_player_parse(argc, argv, &options, &err) == PH_OK;
    if (!is_valid) cli_fail(&err);
    const ph_exit_status status = is_valid ? cli_play(path, &options) : PH_EXIT_USAGE;
    ph_arena_free(&arena);
    return status;
}

// Returns the current directory if it is a project, else the nearest project above `file`, else
// ".".
static const char *find_enclosing_project(const char *file, ph_arena *arena) {
    const char *path = os_file_exists("project.toml") ? NULL : os_realpath(arena, file);
    while (path && !text_equal(path = os_get_parent_directory(arena, path), "/")) {
        if (os_file_exists(ph_arena_format(arena, "%s/project.toml", path))) return path;
    }
    return ".";
}

static ph_exit_status run_replay(const cli_arguments *arguments) {
    ph_arena arena = {0};
    const char *project = cli_get_option(arguments, "--project");
    if (!project) project = find_enclosing_project(arguments->path, &arena);
    const char *option = ph_arena_format(&arena, "--replay=%s", arguments->path);
    const ph_exit_status status = run_headless_player(arguments, project, option);
    ph_arena_free(&arena);
    return status;
}

const cli_command replay_command = {
    .name = "replay",
    .operand = "FILE",
    .summary = "Run a recording with the current code, and check each tick against it",
    .options = {{"--project", "PATH",
                 "Its project (default: this directory, or the one containing FILE)"},
                {"--input-only", NULL, "Ignore its hashes: only a crash or the game can fail it"},
                {"--update", NULL, "Record its hashes anew"},
                {"--current-data", NULL, "Read the project's data files, not the recorded ones"},
                {"--threads", "N", "Threads for ticks (default: one a core)"},
                {"--dump", "FILE", "Write the last state as JSON; - is standard output"},
                {"--screenshot", "PNG", "Write the last frame"},
                {"--audio", "WAV", "Write the sound, in 16 bits"}},
    .run = run_replay,
};

static ph_exit_status run_verify(const cli_arguments *arguments) {
    return run_headless_player(arguments, arguments->path, "--verify");
}

const cli_command verify_command = {
    .name = "verify",
    .operand = "[PATH]",
    .summary = "Rewind and re-run constantly, to find game state that does not rewind",
    .options = {{"--ticks", "N", "How many ticks"},
                {"--replay", "FILE", "Take the seed, the input and the ticks from a recording"},
                {"--seed", "S", "Seed the random numbers (default 0)"},
                {"--threads", "N", "Threads for ticks (default: one a core)"}},
    .run = run_verify,
};
