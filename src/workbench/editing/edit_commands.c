// The commands that set values, and that undo and redo.
#include "workbench/workbench_state.h"

#include "protocol/edit_values.h"

void handle_set(ph_workbench *workbench, command_job *job) {
    if (!job_check_key(job)) return;
    const ph_edit *edit = edits_from_value(&job->arena, ph_value_array(&job->params, 1));
    workbench_edit(workbench, job,
                   (edit_batch){edit, 1, .merges = get_bool(&job->params, "merge")});
}

void handle_edit(ph_workbench *workbench, command_job *job) {
    const ph_value items = get_array(&job->params, "edits");
    workbench_edit(workbench, job,
                   (edit_batch){edits_from_value(&job->arena, items), items.count,
                                .merges = get_bool(&job->params, "merge")});
}

// The game may have destroyed a target of the step. The other edits still apply, so the undo stack
// is never blocked.
static void finish_live_step(ph_workbench *workbench, command_job *job, bool backwards) {
    for (uint32_t i = 0; i < job->reply->edits.count; i++) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "%s can't be %s in the world as it is now",
                   format_edit_label(&job->reply->edits.items[i], &job->arena),
                   backwards ? "undone" : "redone");
    }
    live_commit_step(&workbench->editing.live, backwards);
    workbench->status.revision++;
    editing_finish_job(workbench, job, PH_OK);
}

static void on_undone(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    finish_live_step(workbench, job, true);
}

static void on_redone(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    finish_live_step(workbench, job, false);
}

static void undo_or_redo(ph_workbench *workbench, command_job *job, bool backwards) {
    if (!workbench->play) {
        editing_finish_job(workbench, job,
                           (backwards ? document_undo : document_redo)(
                               editing_get_document(workbench), &job->error));
    } else if (backwards ? workbench->status.can_undo : workbench->status.can_redo) {
        const edit_span edits = live_step(&workbench->editing.live, backwards, &job->arena);
        const ph_value anchors =
            live_get_step_anchors(&workbench->editing.live, backwards, &job->arena);
        const ph_value params = TABLE(&job->arena, MEMBER("anchors", anchors));
        play_request(workbench, job, &(host_request){REQUEST_EDIT_EACH, params, edits},
                     backwards ? on_undone : on_redone);
    } else {
        workbench_reply_status(workbench, job);
    }
}

void handle_undo(ph_workbench *workbench, command_job *job) { undo_or_redo(workbench, job, true); }

void handle_redo(ph_workbench *workbench, command_job *job) { undo_or_redo(workbench, job, false); }
