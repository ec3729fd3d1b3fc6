// Blocking builds of a project's game, for the command line.
#include "cli/cli.h"

#include "memory/debug_observer.h"
#include "memory/game_memory.h"
#include "memory/program_library.h"
#include "platform/crash_handler.h"
#include "platform/module_placement.h"
#include "workbench/build/build_checks.h"
#include "workbench/build/game_build.h"

// Symbolizing a crash reads the module's file, so that is kept until the process exits.
static generations built_generations;

static void remove_generations(void) { generations_close(&built_generations); }

// Checked first, since CMake's error for a missing compiler is hard to understand.
static bool has_tools(const ph_project *project) {
    build_diagnosis d = {0};
    doctor_diagnose(project, &d);
    bool has_all = true;
    for (uint32_t i = 0; i < d.problems.count; i++) {
        const ph_problem *problem = &d.problems.items[i];
        if (problem->severity != PH_ERROR || problem->error.code != PH_UNAVAILABLE) continue;
        cli_fail(&problem->error);
        has_all = false;
    }
    ph_problems_free(&d.problems);
    return has_all;
}

// Returns the product's path, "" if the goal has none, or NULL on failure.
static const char *build_blocking(const ph_project *project, build_goal goal, ph_arena *arena) {
    if (!has_tools(project)) return NULL;
    os_loop *loop = check_allocation(os_loop_create());
    log_buffer *log = HEAP_NEW(log_buffer, 1);
    log->listener = cli_print_log_line;
    build *b =
        build_start(&(build_desc){loop, log, project, goal, build_default_host_program(arena),
                                  .generations = goal == BUILD_MODULE ? &built_generations : NULL});
    while (!build_get_result(b)) os_loop_run(loop, true);
    const build_result *result = build_get_result(b);
    const char *product =
        result->error.code == PH_OK ? ph_arena_format(arena, "%s", result->product) : NULL;
    build_destroy(&b);
    os_loop_destroy(loop);
    log_free(log);
    free(log);
    return product;
}

static bool try_build(const ph_project *project, build_goal goal) {
    ph_arena arena = {0};
    const bool succeeded = build_blocking(project, goal, &arena) != NULL;
    ph_arena_free(&arena);
    return succeeded;
}

bool cli_configure(const ph_project *project) { return try_build(project, BUILD_CONFIGURE_ONLY); }

const char *cli_build_export(const ph_project *project, ph_arena *arena) {
    return build_blocking(project, BUILD_EXPORT, arena);
}

bool cli_load_game(const ph_project *project, const ph_game **game) {
    *game = NULL;
    if (!project->game_target) return true;
    atexit(remove_generations);
    if (!try_build(project, BUILD_MODULE)) return false;
    os_report_crashes(built_generations.directory);
    ph_arena arena = {0};
    static os_module module; // loaded until exit, since the game may have started threads
    ph_error err;
    const char *path =
        generations_get_path(&built_generations, built_generations.newest->number, "so", &arena);
    if (os_module_load_placed(path, built_generations.newest->number, &module, &err) != PH_OK)
        cli_fail(&err);
    ph_arena_free(&arena);
    if (!module.game) return false;
    if (program_library_load(module.game, &err) != PH_OK) {
        cli_fail(&err);
        return false;
    }
    *game = module.game;
    ph_problems problems = {0};
    const ph_status status = game_memory_add_game(*game, project, &debug_observer, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
    return status == PH_OK;
}
