#include "cli/cli.h"

#include "workbench/build/source_scan.h"
#include "workbench/build/types_cache.h"
#include "workbench/supervisor/isolated_importer.h"

#include <playhead/content.h>
#include <playhead/describe.h>
#include <playhead/render.h>

#include <stdio.h>

// The game's types from its last build.
typedef struct game_types_cache {
    ph_arena arena;
    const ph_game *game;
    bool is_loaded, is_current;
} game_types_cache;

static void load_types(game_types_cache *cache, const ph_project *project) {
    cache->is_loaded = true;
    cmake_project p;
    if (!project->game_target || cmake_project_open(&p, project, &cache->arena, NULL) != PH_OK)
        return;
    const cached_types cached = types_cache_read(&p);
    cache->game = cached.game;
    if (!cached.game) {
        fputs("note: the game's own components are checked once it has been built\n", stderr);
        return;
    }
    sources found = sources_scan(&p);
    cache->is_current = found.digest == cached.sources_digest;
    sources_free(&found);
}

static void check_components(game_types_cache *cache, const ph_scene *scene,
                             ph_problems *problems) {
    if (!cache->is_loaded) load_types(cache, ph_scene_project(scene));
    if (!cache->game) return;
    ph_problems found = {0};
    ph_game_check_scene(cache->game, scene, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        ph_problem *p = &found.items[i];
        if (!cache->is_current) {
            text_append(p->error.message, sizeof p->error.message,
                        " (as of the last build; the code has changed since)");
        }
        ph_problems_add(problems, cache->is_current ? p->severity : PH_WARNING, &p->error);
    }
    ph_problems_free(&found);
}

typedef struct check_context {
    game_types_cache types;
    ph_offscreen *offscreen; // compiles shaders
} check_context;

static void check_scene(void *context, const ph_scene *scene, ph_problems *problems) {
    check_context *check = context;
    check_components(&check->types, scene, problems);
    ph_frame frame = {0};
    frame.shaders = ph_scene_get_shaders(scene, &frame.shader_count);
    ph_offscreen_check_shaders(&check->offscreen, &frame, ph_scene_project(scene)->root, problems);
}

static ph_exit_status run_check(const cli_arguments *arguments) {
    ph_problems problems = {0};
    check_context check = {0};
    ph_importer *importer = isolated_importer_create(NULL, 0);
    ph_scene_check_with_importer(arguments->path, (ph_scene_checker){&check, check_scene}, importer,
                                 &problems);
    isolated_importer_destroy(importer);
    ph_arena_free(&check.types.arena);
    ph_offscreen_destroy(check.offscreen);
    ph_player_print_problems(&problems);
    const uint32_t errors = problems.error_count;
    ph_problems_free(&problems);
    if (errors == 0) {
        printf("%s: no errors\n", arguments->path);
        return PH_EXIT_DONE;
    }
    printf("%s: %u error%s\n", arguments->path, errors, errors == 1 ? "" : "s");
    return PH_EXIT_FAILED;
}

const cli_command check_command = {
    .name = "check",
    .operand = "[PATH]",
    .summary = "Report every problem in the data files, running no game code",
    .run = run_check,
};
