#include "cli/cli.h"

#include "workbench/build/build_checks.h"

#include <stdio.h>

// Prints the error and returns false on failure.
static bool repair_setup(const ph_project *project, build_diagnosis *d) {
    const bool was_repairable = doctor_can_repair(d);
    ph_error err;
    if (doctor_repair(project, d, &err) != PH_OK) {
        cli_fail(&err);
        return false;
    }
    if (d->cache_is_stale) puts("Removed the stale cache.");
    if (d->settings_are_stale) puts("Wrote local.cmake.");
    if (!was_repairable) puts("Found nothing of Playhead's to repair.");
    doctor_diagnose(project, d);
    return d->problems.error_count > 0 || cli_configure(project);
}

static ph_exit_status run_doctor(const cli_arguments *arguments) {
    ph_scene *scene = cli_load_scene(arguments->path);
    if (!scene) return PH_EXIT_FAILED;
    const ph_project *project = ph_scene_project(scene);
    build_diagnosis d = {0};
    doctor_diagnose(project, &d);
    const bool repairs = cli_get_option(arguments, "--repair") && project->game_target;
    const bool is_valid = (!repairs || repair_setup(project, &d)) && d.problems.error_count == 0;
    ph_player_print_problems(&d.problems);
    printf("%s: %s\n", project->name,
           !project->game_target ? "there is no game code to build"
           : is_valid            ? "the build set-up is valid"
                                 : "the build set-up has errors");
    ph_problems_free(&d.problems);
    ph_scene_release(scene);
    return is_valid ? PH_EXIT_DONE : PH_EXIT_FAILED;
}

const cli_command doctor_command = {
    .name = "doctor",
    .operand = "[PATH]",
    .summary = "Check a project's build set-up",
    .options = {{"--repair", NULL, "Repair the build directory and local.cmake, and configure"}},
    .run = run_doctor,
};
