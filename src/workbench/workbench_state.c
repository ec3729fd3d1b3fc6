#include "workbench/workbench_state.h"

#include "protocol/status_fields.h"
#include "workbench/supervisor/isolated_importer.h"

void workbench_frame_changed(ph_workbench *workbench, bool cut) {
    workbench->frame_serial++;
    workbench->frame_cuts |= cut;
    workbench->has_changed = true;
}

ph_status workbench_set_scene(ph_workbench *workbench, ph_scene *scene, ph_error *err) {
    if (workbench->authored) {
        const ph_status status = ph_session_set_scene(workbench->authored, scene, err);
        if (status != PH_OK) return status;
    } else {
        workbench->authored = ph_session_create(&(ph_session_desc){.scene = scene}, err);
        if (!workbench->authored) return err->code;
    }
    // First, so that the fork server loads the scene in parallel.
    supervisor_set_scene(workbench->supervisor, scene);
    ph_scene_retain(scene);
    ph_scene_release(workbench->scene);
    workbench->scene = scene;
    workbench->scene_serial++;
    code_update_project(workbench);
    workbench->authored_frame = *ph_session_frame(workbench->authored);
    workbench->status.hash = ph_session_hash(workbench->authored);
    workbench_frame_changed(workbench, true);
    return PH_OK;
}

void workbench_log_problems(ph_workbench *workbench, const ph_problems *problems) {
    for (uint32_t i = 0; i < problems->count; i++) {
        const ph_problem *problem = &problems->items[i];
        log_error(&workbench->log, PH_FROM_FILES, problem->severity, &problem->error);
    }
}

// The result owns `importer`.
static ph_workbench *create_workbench(const ph_workbench_desc *desc, ph_importer *importer,
                                      ph_error *err) {
    os_loop *loop = os_loop_create();
    if (!loop) {
        ph_error_set(err, PH_UNAVAILABLE, "this process has too many open files");
        return NULL;
    }
    ph_workbench *workbench = HEAP_NEW(ph_workbench, 1);
    workbench->loop = loop;
    workbench->importer = importer;
    workbench->log.context = desc->context;
    workbench->log.listener = desc->log;
    queue_open(workbench);
    viewport_open(&workbench->viewport);
    play_open(workbench, desc);
    return workbench;
}

ph_workbench *ph_workbench_open(const ph_workbench_desc *desc, ph_problems *problems) {
    ph_importer *importer =
        isolated_importer_create(desc->host_program, desc->import_timeout_seconds);
    document *doc = document_open(desc->path ? desc->path : ".", importer, NULL, problems);
    ph_error err;
    ph_workbench *workbench = doc ? create_workbench(desc, importer, &err) : NULL;
    if (workbench && editing_set_document(workbench, doc, &err) == PH_OK) {
        workbench_log_problems(workbench, problems);
        return workbench;
    }
    if (doc) ph_problems_add(problems, PH_ERROR, &err);
    document_close(doc);
    if (!workbench) isolated_importer_destroy(importer);
    ph_workbench_close(workbench);
    return NULL;
}

void ph_workbench_close(ph_workbench *workbench) {
    if (!workbench) return;
    play_stop(workbench);
    launch_close(workbench);
    queue_close(workbench);
    reply_cache_free(&workbench->reply_cache);
    listener_close(workbench->listener);
    subscriptions_free(&workbench->subscribers);
    selection_free(&workbench->selection);
    selection_free(&workbench->scene_selection);
    viewport_close(&workbench->viewport);
    outline_free(&workbench->request_state.outline);
    play_close(workbench);
    editing_close(workbench);
    isolated_importer_destroy(workbench->importer);
    os_loop_destroy(workbench->loop);
    ph_offscreen_destroy(workbench->offscreen);
    ph_problems_free(&workbench->shader_checks.problems);
    ph_session_destroy(workbench->authored);
    ph_scene_release(workbench->scene);
    log_free(&workbench->log);
    free(workbench);
}

static bool run_iteration(ph_workbench *workbench, bool wait) {
    os_loop_run(workbench->loop, wait && !workbench->queue.has_changes);
    bool changed = false;
    file_watch_update(workbench);
    shader_checks_update(workbench);
    launch_update(workbench);
    attach_update(workbench);
    for (play_update(workbench); queue_run(workbench); play_update(workbench)) changed = true;
    if (changed) shader_checks_update(workbench);
    changed |= workbench->has_changed || workbench->log_end_seen != workbench->log.end;
    subscriptions_notify(workbench);
    listener_update(workbench->listener);
    workbench->has_changed = false;
    workbench->log_end_seen = workbench->log.end;
    return changed;
}

bool ph_workbench_pump(ph_workbench *workbench) { return run_iteration(workbench, false); }

void ph_workbench_wait(ph_workbench *workbench) { run_iteration(workbench, true); }

int ph_workbench_descriptor(const ph_workbench *workbench) {
    return os_loop_get_descriptor(workbench->loop);
}

int ph_workbench_timeout_ms(const ph_workbench *workbench) {
    return workbench->queue.has_changes ? 0 : os_loop_get_timeout_ms(workbench->loop);
}

const ph_workbench_status *ph_workbench_get_status(const ph_workbench *workbench) {
    return &workbench->status;
}

void workbench_reply_status(ph_workbench *workbench, command_job *job) {
    const ph_value fault = fault_to_value(&workbench->status.fault, &job->arena);
    job_succeed(job, status_to_value(&workbench->status, fault, &job->arena));
}

const ph_scene *ph_workbench_scene(const ph_workbench *workbench) { return workbench->scene; }

ph_world *ph_workbench_world(ph_workbench *workbench) {
    return ph_session_world(workbench->authored);
}

ph_frame *workbench_get_frame(ph_workbench *workbench) {
    return play_is_running(workbench->play) ? &workbench->play_resources.frames.frame
                                            : &workbench->authored_frame;
}

const ph_frame *ph_workbench_frame(ph_workbench *workbench) {
    const ph_frame *preview = play_get_preview(workbench->play);
    if (preview) return preview;
    ph_frame *frame = workbench_get_frame(workbench);
    // A camera cut in a frame that was never read carries over to the next frame that is.
    if (workbench->frame_serial_seen != workbench->frame_serial) frame->cut = workbench->frame_cuts;
    workbench->frame_serial_seen = workbench->frame_serial;
    workbench->frame_cuts = false;
    return frame;
}

uint64_t ph_workbench_frame_serial(const ph_workbench *workbench) {
    return workbench->frame_serial;
}

void ph_workbench_note(ph_workbench *workbench, ph_severity severity, const char *text) {
    log_format(&workbench->log, PH_FROM_EDITOR, severity, "%s", text);
}

uint64_t ph_workbench_log_end(const ph_workbench *workbench) { return workbench->log.end; }

const ph_log_line *ph_workbench_log_line(const ph_workbench *workbench, uint64_t number) {
    return log_line(&workbench->log, number);
}
