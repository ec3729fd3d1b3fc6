#include "workbench/play/standalone_launch.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/process_tree.h"
#include "workbench/play/program_detection.h"
#include "workbench/workbench_state.h"

const char *launch_get_socket(const ph_workbench *workbench, ph_arena *arena) {
    const char *directory = workbench->launch.socket_directory;
    return directory ? ph_arena_format(arena, "%s/socket", directory) : "";
}

static void terminate_game(ph_workbench *workbench) {
    launch_state *launch = &workbench->launch;
    os_process_terminate(&launch->process);
    if (launch->socket_directory) os_remove(launch->socket_directory);
    free(launch->socket_directory);
    launch->socket_directory = NULL;
    workbench->status.launched_pid = 0;
    workbench->has_changed = true;
}

// The player prints each as "tick N: text".
static bool is_printed_log_entry(const char *line) {
    const char *tick = text_strip_prefix(line, "tick ");
    return tick && text_starts_with(tick + strspn(tick, "0123456789"), ": ");
}

static void on_line(void *context, const char *text) {
    ph_workbench *workbench = context;
    // An attached game sends its log as messages too.
    const ph_workbench_status *status = &workbench->status;
    const bool is_attached = status->attached && status->host_pid == status->launched_pid;
    if (is_attached && is_printed_log_entry(text)) return;
    log_add(&workbench->log, (ph_log_line){.source = PH_FROM_OUTPUT, .text = text});
}

static void on_exited(void *context, os_exit exit_status) {
    ph_workbench *workbench = context;
    terminate_game(workbench);
    if (exit_status.signal) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_ERROR, "the launched game ended: %s",
                   os_describe_signal(exit_status.signal));
    } else {
        log_format(&workbench->log, PH_FROM_EDITOR, exit_status.status ? PH_ERROR : PH_INFO,
                   "the launched game ended with status %d", exit_status.status);
    }
}

static ph_status start_game(ph_workbench *workbench, const char *executable, ph_arena *arena,
                            ph_error *err) {
    launch_state *launch = &workbench->launch;
    terminate_game(workbench);
    // An SDL game's executable has nothing of Playhead in it, so it takes none of its arguments.
    const bool is_plain = workbench_has_sdl_game(workbench);
    if (!is_plain) {
        const char *directory = os_create_temporary_directory(arena, err);
        if (!directory) return err->code;
        launch->socket_directory = text_duplicate(directory);
    }
    const ph_project *project = ph_scene_project(workbench->scene);
    const char *const arguments[] = {
        executable, is_plain ? NULL : "--listen", launch_get_socket(workbench, arena),
        "--",       project->scene_file,          NULL};
    const os_process_desc desc = {.arguments = arguments,
                                  .directory = project->root,
                                  .on_line = on_line,
                                  .exited = on_exited,
                                  .context = workbench};
    launch->process = os_process_start(workbench->loop, &desc, err);
    if (!launch->process) return PH_UNAVAILABLE;
    workbench->status.launched_pid = os_process_id(launch->process);
    if (workbench->status.unsaved) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the launched game plays the saved files, without the unsaved changes");
    }
    return PH_OK;
}

void launch_update(ph_workbench *workbench) {
    launch_state *launch = &workbench->launch;
    const build_result *result = launch->build ? build_get_result(launch->build) : NULL;
    if (!result) return;
    ph_error err = result->error;
    ph_arena arena = {0};
    if (err.code == PH_OK && start_game(workbench, result->product, &arena, &err) != PH_OK)
        log_error(&workbench->log, PH_FROM_EDITOR, PH_ERROR, &err);
    ph_arena_free(&arena);
    command_job *job = launch->job;
    if (job && err.code == PH_OK) workbench_reply_status(workbench, job);
    if (job && err.code != PH_OK) code_fail_build_job(job, &err, result);
    launch->job = NULL;
    build_destroy(&launch->build);
    workbench->has_changed = true;
}

void launch_cancel(ph_workbench *workbench) {
    build_destroy(&workbench->launch.build);
    job_cancel(workbench->launch.job, "the launch was cancelled");
    workbench->launch.job = NULL;
}

void launch_close(ph_workbench *workbench) {
    launch_cancel(workbench);
    terminate_game(workbench);
}

void handle_launch(ph_workbench *workbench, command_job *job) {
    if (!code_check_present(workbench, job)) return;
    launch_cancel(workbench);
    log_format(&workbench->log, PH_FROM_EDITOR, PH_INFO, "Launching the game's executable");
    workbench->launch.build =
        build_start(&(build_desc){.loop = workbench->loop,
                                  .log = &workbench->log,
                                  .project = ph_scene_project(workbench->scene),
                                  .goal = BUILD_EXECUTABLE});
    if (get_bool(&job->params, "wait")) {
        workbench->launch.job = job;
    } else {
        workbench_reply_status(workbench, job);
    }
    launch_update(workbench);
}
