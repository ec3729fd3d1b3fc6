// Read-only commands that query the world.
#include "base/strings.h"
#include "base/value_literals.h"
#include "workbench/editing/output_guard.h"
#include "workbench/workbench_state.h"

#include <playhead/references.h>

static void save_screenshot(ph_workbench *workbench, command_job *job, ph_value result) {
    ph_viewport state = {.frame = workbench_get_frame(workbench)};
    if (get_bool(&job->params, "viewport")) {
        viewport_set_query_result(workbench, result);
        state = *viewport_get_exact(workbench);
    }
    state.view.width = (uint32_t)get_count_or(&job->params, "width", 0);
    state.view.height = (uint32_t)get_count_or(&job->params, "height", 0);
    ph_error err;
    if (!workbench->offscreen) workbench->offscreen = ph_offscreen_create(&err);
    if (workbench->offscreen && ph_offscreen_save(workbench->offscreen, state.frame, &state.view,
                                                  get_text(&job->params, "path"), &err) == PH_OK) {
        workbench_reply_status(workbench, job);
    } else {
        job_fail(job, &err);
    }
}

void handle_screenshot(ph_workbench *workbench, command_job *job) {
    if (!output_check_path(workbench, job, OUTPUT_SCREENSHOT)) return;
    if (get_bool(&job->params, "viewport")) {
        viewport_send_query(workbench, job, save_screenshot);
    } else {
        play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, save_screenshot);
    }
}

void handle_log(ph_workbench *workbench, command_job *job) {
    const log_buffer *log = &workbench->log;
    const uint64_t oldest = log->end - PH_MIN(log->end, PH_MAX_LOG_LINES);
    const uint64_t first = PH_MIN(PH_MAX(get_count_or(&job->params, "since", 0), oldest), log->end);
    const uint32_t count = (uint32_t)(log->end - first);
    ph_value *lines = PH_ARENA_NEW(&job->arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        lines[i] = log_line_value(log_line(log, first + i), &job->arena);
    }
    job_succeed(job, TABLE(&job->arena, MEMBER("lines", ph_value_array(lines, count)),
                           MEMBER("end", ph_value_integer((int64_t)log->end))));
}

// Some keys, such as `prefab` and those that are accepted but not rendered, exist only in files.
static const ph_value *get_file_only_value(ph_workbench *workbench, command_job *job) {
    const char *target = get_text(&job->params, "target"), *key = get_text(&job->params, "key");
    document *doc = workbench->editing.document;
    if (ph_scene_get(document_get_scene(doc), target, key, &job->arena, &(ph_value){0}, NULL) !=
            PH_UNKNOWN_KEY ||
        text_starts_with(key, "components"))
        return NULL;
    uint32_t count;
    const ph_edit *rows = ph_workbench_pending(workbench, &count);
    for (uint32_t i = 0; workbench->play && i < count; i++) {
        if (text_equal(rows[i].target, target) && text_equal(rows[i].key, key))
            return &rows[i].value;
    }
    return document_get_written(doc, target, key, &job->arena);
}

// While editing, components are as their files spell them, which may be with former keys.
static const ph_value *get_authored_component(ph_workbench *workbench, command_job *job) {
    const ph_game *types = workbench->game_types;
    const char *key = text_strip_prefix(
        ph_game_migrate_key(types, get_text(&job->params, "key"), &job->arena), "components.");
    ph_value *components = PH_ARENA_NEW(&job->arena, ph_value, 1);
    if (!key || workbench->play ||
        ph_scene_get(workbench->scene, get_text(&job->params, "target"), "components.", &job->arena,
                     components, NULL) != PH_OK)
        return NULL;
    *components = ph_game_migrate_value(types, "components", components, &job->arena);
    return ph_value_at(components, key);
}

void handle_get(ph_workbench *workbench, command_job *job) {
    const ph_value *value = get_authored_component(workbench, job);
    if (!value) value = get_file_only_value(workbench, job);
    if (value) {
        job_succeed(job, ph_value_copy(&job->arena, value));
    } else {
        play_forward(workbench, job);
    }
}
