// Commands that open, create and save scenes.
#include "base/file_kinds.h"
#include "base/strings.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "workbench/document/abandoned_work.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/document/toml_format.h"
#include "workbench/editing/output_guard.h"
#include "workbench/workbench_state.h"

static const char new_scene[] = "[camera]\n"
                                "at = [6, 5, 8]\n"
                                "look_at = [0, 0, 0]\n";

// Switching scenes

static bool check_can_close_scene(ph_workbench *workbench, command_job *job) {
    if (workbench->play) {
        job_reject(job, PH_WRONG_STATE, "a scene can't be opened during play; stop first");
    } else if (workbench->status.unsaved && !get_bool(&job->params, "discard")) {
        job_reject(job, PH_CONFLICT,
                   "the open scene has unsaved changes; save them, or pass `discard`");
    }
    return !job->finished;
}

static void open_path(ph_workbench *workbench, command_job *job, const char *path) {
    ph_problems problems = {0};
    document *doc = document_open(path, workbench->importer, workbench->scene, &problems);
    workbench_log_problems(workbench, &problems);
    job->is_logged = !doc;
    const ph_status status = doc ? editing_set_document(workbench, doc, &job->error)
                                 : get_first_error(&problems, &job->error);
    if (status != PH_OK) document_close(doc);
    ph_problems_free(&problems);
    editing_finish_job(workbench, job, status);
}

void handle_open(ph_workbench *workbench, command_job *job) {
    if (!check_can_close_scene(workbench, job)) return;
    const ph_project *project = ph_scene_project(workbench->scene);
    const char *requested = get_text(&job->params, "path");
    open_path(workbench, job,
              requested[0] ? requested
                           : ph_arena_format(&job->arena, "%s/%s", project->root,
                                             document_get_scene_file(workbench->editing.document)));
}

void handle_recover(ph_workbench *workbench, command_job *job) {
    if (!check_can_close_scene(workbench, job)) return;
    const ph_project *project = ph_scene_project(workbench->scene);
    const char *scene_file;
    const ph_status status = abandoned_work_restore(project, &job->arena, &scene_file, &job->error);
    if (status == PH_OK) {
        open_path(workbench, job, ph_arena_format(&job->arena, "%s/%s", project->root, scene_file));
    } else {
        editing_finish_job(workbench, job, status);
    }
}

static bool check_extension(command_job *job, const char *path) {
    if (strlen(path) > strlen(SCENE_SUFFIX) && is_scene_path(path)) return true;
    job_reject_key(job, "path", PH_MALFORMED, "a scene's name ends in " SCENE_SUFFIX);
    return false;
}

void handle_new(ph_workbench *workbench, command_job *job) {
    const char *path = get_text(&job->params, "path");
    if (!check_can_close_scene(workbench, job) || !check_extension(job, path)) return;
    if (os_realpath(&job->arena, os_resolve_path(&job->arena, path))) {
        job_reject(job, PH_CONFLICT, "%.300s exists already; open it, or choose another name",
                   path);
    } else if (os_write_text(path, new_scene, &job->error) != PH_OK) {
        os_remove(path);
        job->finished = true;
    } else {
        open_path(workbench, job, path);
        if (job->error.code != PH_OK) os_remove(path);
    }
}

// The open files

void handle_save(ph_workbench *workbench, command_job *job) {
    editing_finish_job(workbench, job,
                       document_save(workbench->editing.document,
                                     get_bool(&job->params, "overwrite"), &job->error));
}

void handle_revert(ph_workbench *workbench, command_job *job) {
    editing_finish_job(workbench, job,
                       document_revert(editing_get_document(workbench), &job->error));
}

static void on_applied(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    for (uint32_t i = 0; i < job->reply->edits.count; i++)
        log_format(&workbench->log, PH_FROM_FILES, PH_INFO, "%s waits for Stop",
                   format_edit_label(&job->reply->edits.items[i], &job->arena));
    workbench->status.revision++;
    editing_finish_job(workbench, job, PH_OK);
}

void handle_apply(ph_workbench *workbench, command_job *job) {
    if (workbench->status.queued == 0) {
        workbench_reply_status(workbench, job);
        return;
    }
    const edit_span edits = file_watch_drain_queue(workbench, &job->arena);
    play_request(workbench, job, &(host_request){REQUEST_EDIT_EACH, .edits = edits}, on_applied);
}

// Writing the current tick as a scene

static void write_scene(ph_workbench *workbench, command_job *job, ph_value tables) {
    ph_buffer text = {0};
    if (tables.kind == PH_VALUE_TABLE) format_file(&text, &tables);
    os_replacement file = {.path = get_text(&job->params, "path"), .bytes = ph_buffer_bytes(&text)};
    const ph_status status = os_replace_files(&file, 1, &job->error);
    ph_buffer_free(&text);
    editing_finish_job(workbench, job, status);
}

void handle_write_scene(ph_workbench *workbench, command_job *job) {
    const char *path = get_text(&job->params, "path");
    if (!check_extension(job, path)) return;
    if (output_is_open_file(workbench, path, &job->arena)) {
        job_reject(job, PH_CONFLICT, "%.300s is part of the open scene; choose another name", path);
    } else if (output_check_path(workbench, job, OUTPUT_SCENE)) {
        play_request(workbench, job, &(host_request){.kind = REQUEST_AS_SCENE}, write_scene);
    }
}
