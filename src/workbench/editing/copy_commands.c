// Commands that copy a scene to another file, move its entries to project.toml, or make it the
// start scene there.
#include "workbench/editing/copy_commands.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "platform/file_query.h"
#include "workbench/document/entry_sharing.h"
#include "workbench/document/file_writes.h"
#include "workbench/document/start_scene.h"
#include "workbench/workbench_state.h"

// Returns the scene file in the parameter `key`, relative to the project root, or rejects `job`.
static const char *get_project_scene(const ph_workbench *workbench, command_job *job,
                                     const char *key) {
    const char *path = get_text(&job->params, key);
    const char *root = ph_scene_project(workbench->scene)->root;
    const char *file = text_relative_to(os_resolve_path(&job->arena, path), root, '/');
    if (!is_scene_path(path)) {
        job_reject_key(job, key, PH_MALFORMED, "%.200s does not end in " SCENE_SUFFIX, path);
    } else if (!file) {
        job_reject_key(job, key, PH_MALFORMED, "%.200s is outside the project at %.200s", path,
                       root);
    }
    return job->finished ? NULL : file;
}

// Returns the open scene's file, or rejects `job` if a prefab is shown in its place.
static const char *get_open_scene(const ph_workbench *workbench, command_job *job) {
    const char *file = ph_scene_project(workbench->scene)->scene_file;
    if (!has_file_kind(file, PROJECT_FILE_PREFAB)) return file;
    job_reject(job, PH_WRONG_STATE, "%.200s is a prefab; close it first", file);
    return NULL;
}

void handle_save_as(ph_workbench *workbench, command_job *job) {
    document *doc = workbench->editing.document;
    const char *file = get_project_scene(workbench, job, "path");
    if (!file || !get_open_scene(workbench, job)) return;
    if (workbench->play) {
        job_reject(job, PH_WRONG_STATE, "a scene can't be opened during play; stop first");
    } else if (workbench->status.pending > 0) {
        job_reject(job, PH_CONFLICT, "live edits are pending; keep or discard them first");
    } else if (document_is_open_scene(doc, file)) {
        editing_finish_job(workbench, job, document_save(doc, false, &job->error));
    } else if (document_save_as(doc, file, get_bool(&job->params, "overwrite"), &job->error) ==
               PH_OK) {
        job->params =
            table_with(&job->arena, job->params, (ph_member)MEMBER("discard", ph_value_bool(true)));
        handle_open(workbench, job);
    } else {
        editing_finish_job(workbench, job, job->error.code);
    }
}

void handle_duplicate_scene(ph_workbench *workbench, command_job *job) {
    const char *source = get_text(&job->params, "source")[0]
                             ? get_project_scene(workbench, job, "source")
                             : get_open_scene(workbench, job);
    const char *file = source ? get_project_scene(workbench, job, "path") : NULL;
    if (!file) return;
    const ph_status status =
        document_duplicate_scene(editing_get_document(workbench), source, file,
                                 get_bool(&job->params, "overwrite"), &job->error);
    assets_note_change(workbench, file);
    editing_finish_job(workbench, job, status);
}

void handle_set_start_scene(ph_workbench *workbench, command_job *job) {
    const char *file = get_text(&job->params, "path")[0] ? get_project_scene(workbench, job, "path")
                                                         : get_open_scene(workbench, job);
    if (!file) return;
    editing_finish_job(
        workbench, job,
        document_set_start_scene(editing_get_document(workbench), file, &job->error));
}

bool workbench_has_start_scene_open(const ph_workbench *workbench) {
    return document_is_start_scene(workbench->editing.document);
}

void handle_share(ph_workbench *workbench, command_job *job) {
    if (workbench->play) {
        job_reject(job, PH_WRONG_STATE, "`share` changes only files; stop first");
        return;
    }
    editing_finish_job(workbench, job,
                       document_share(workbench->editing.document,
                                      get_array(&job->params, "targets"), &job->error));
}
