#include "cli/cli.h"

#include "memory/game_memory.h"

ph_exit_status cli_play(const char *path, const ph_player_options *options) {
    ph_scene *scene = ph_player_load(path, options);
    const ph_game *game;
    const bool loaded = scene && cli_load_game(ph_scene_project(scene), &game);
    ph_player_options with_memory = *options;
    with_memory.memory = &game_memory_hooks;
    const ph_exit_status status =
        loaded ? ph_player_run(scene, game, &with_memory) : PH_EXIT_FAILED;
    ph_scene_release(scene);
    return status;
}

static ph_exit_status run_game(const cli_arguments *arguments) {
    return cli_play(arguments->path, &arguments->player);
}

const cli_command run_command = {
    .name = "run",
    .operand = "[PATH]",
    .summary = "Build the game if it needs that, and play it",
    .takes_player_options = true,
    .run = run_game,
};
