#include "editor/editor_state.h"

#include "base/strings.h"
#include "editor/panels/assets_panel.h"
#include "editor/panels/window_panels.h"
#include "editor/widgets/theme.h"
#include "editor/window_state.h"

#include <playhead/editing.h>
#include <playhead/monitor.h>

// The minimum interval between a panel's queries during play.
#define QUERY_INTERVAL_SECONDS 0.1

static bool pump_once(editor *e) {
    const uint64_t frame = ph_workbench_frame_serial(e->workbench);
    const uint64_t log_end = ph_workbench_log_end(e->workbench);
    const bool changed = ph_workbench_pump(e->workbench);
    const ph_workbench_status *status = ph_workbench_get_status(e->workbench);
    e->version += frame != ph_workbench_frame_serial(e->workbench) ||
                  log_end != ph_workbench_log_end(e->workbench) ||
                  status->state != e->status.state ||
                  status->timeline_serial != e->status.timeline_serial ||
                  status->pending != e->status.pending || status->building != e->status.building ||
                  status->revision != e->status.revision;
    const bool build_failed = e->status.building && !status->building &&
                              ph_workbench_build_problems(e->workbench)->error_count > 0;
    if (build_failed || (status->fault.kind && !e->status.fault.kind)) layout_show(e, "problems");
    if (status->session != e->status.session) e->log.play_first = log_end;
    e->status = *status;
    return changed;
}

bool editor_pump(editor *e) {
    if (!e->workbench) return false;
    const bool changed = pump_once(e);
    // A query would queue behind a build, and prevent Stop from cancelling the build.
    if (e->status.starting || e->status.hung || e->status.in_debugger) return changed;
    const double interval = e->status.state == PH_PLAYING ? QUERY_INTERVAL_SECONDS : 0;
    bool sent = false;
    for (query_id id = 0; id < QUERY_COUNT; id++) {
        sent |= query_send(&e->queries[id], e->workbench, e->version, interval);
    }
    return (sent && pump_once(e)) || changed;
}

void editor_free(editor *e) {
    assets_free(&e->assets);
    ph_workbench_close(e->workbench);
    ph_problems_free(&e->problems);
    for (query_id id = 0; id < QUERY_COUNT; id++) query_free(&e->queries[id]);
    ARRAY_FREE(e->log.rows);
    name_set_free(&e->outliner.open);
    name_set_free(&e->globals.open);
    name_set_free(&e->folded_sections);
    ph_arena_free(&e->popup.dialog_arena);
    ph_arena_free(&e->deferred_arena);
    ph_arena_free(&e->comparison.arena);
    ph_arena_free(&e->changes.arena);
    ph_arena_free(&e->scratch);
}

const char *editor_shorten_path(const editor *e, const char *path) {
    const char *inner = text_relative_to(path, editor_get_project(e)->root, '/');
    return inner && inner[0] ? inner : path;
}

const char *editor_format_files(editor *e, file_trait trait) {
    uint32_t count, found = 0;
    const ph_file_state *files = ph_workbench_files(e->workbench, &count);
    const char *first = "";
    for (uint32_t i = 0; i < count; i++) {
        const bool traits[] = {[FILE_UNSAVED] = files[i].unsaved,
                               [FILE_IN_CONFLICT] = files[i].conflict,
                               [FILE_QUEUED] = files[i].queued};
        if (traits[trait] && found++ == 0) first = files[i].file;
    }
    return found > 1 ? ph_arena_format(&e->scratch, "%s and %u more", first, found - 1) : first;
}

ph_value editor_get_selection(editor *e) {
    uint32_t count;
    const char *const *targets = ph_workbench_selection(e->workbench, &count);
    return texts_value(targets, count, &e->scratch);
}

const char *editor_get_primary(const editor *e) {
    uint32_t count;
    const char *const *targets = ph_workbench_selection(e->workbench, &count);
    return count > 0 ? targets[count - 1] : "";
}

void editor_load(editor *e) {
    ph_problems_free(&e->problems);
    e->problems = (ph_problems){0};
    e->workbench =
        ph_workbench_open(&(ph_workbench_desc){.path = e->path, .watch = true}, &e->problems);
    ph_error err;
    if (e->workbench && e->socket && ph_workbench_listen(e->workbench, e->socket, &err) != PH_OK) {
        char text[PH_ERROR_TEXT_SIZE];
        fprintf(stderr, "%s\n", ph_error_format(&err, PH_ERROR, text));
        e->closing = e->failed = true;
    }
    window_state_restore(e);
}

void editor_command(editor *e, ph_command command) {
    e->notice_from = ph_workbench_log_end(e->workbench);
    e->version++;
    for (query_id id = 0; id < QUERY_COUNT; id++) e->queries[id].sent_at = 0;
    ph_workbench_send(e->workbench, &command);
}

typedef struct pending_callback {
    editor *editor;
    editor_callback *callback;
} pending_callback;

static void on_reply(void *context, const ph_reply *reply) {
    const pending_callback *a = context;
    if (!reply->error && !a->editor->closing) a->callback(a->editor, &reply->result);
    free(context);
}

void editor_command_then(editor *e, ph_command command, editor_callback *callback) {
    pending_callback *a = HEAP_NEW(pending_callback, 1);
    *a = (pending_callback){e, callback};
    editor_command(e,
                   (ph_command){command.method, command.params, a, on_reply, .logs_refusal = true});
}

void editor_select(editor *e, const char *target, const char *mode) {
    const ph_value text = ph_value_text(target);
    SEND(e, select, .targets = ph_value_array(&text, target ? 1 : 0), .mode = ph_value_text(mode));
}

play_appearance editor_get_appearance(const editor *e) {
    const ph_workbench_status *status = &e->status;
    const ph_fault_kind fault = status->fault.kind;
    if (!e->workbench) return (play_appearance){"Not loaded", ICON_NONE, COLOR_ERROR};
    if (status->starting) return (play_appearance){"Starting", ICON_RETRY, COLOR_ACCENT};
    if (status->in_debugger) return (play_appearance){"In a debugger", ICON_PAUSE, COLOR_ACCENT};
    if (status->hung) return (play_appearance){"Not responding", ICON_WARNING, COLOR_ERROR};
    if (fault == PH_FAULT_HANG) return (play_appearance){"Interrupted", ICON_ERROR, COLOR_ERROR};
    if (fault == PH_FAULT_FAILED) return (play_appearance){"Failed", ICON_ERROR, COLOR_ERROR};
    if (fault) return (play_appearance){"Crashed", ICON_ERROR, COLOR_ERROR};
    if (status->state == PH_PLAYING && status->has_future)
        return (play_appearance){"Replaying", ICON_PLAY, COLOR_ACCENT};
    if (status->quit) return (play_appearance){"Ended", ICON_STOP, COLOR_PAUSED};
    if (status->state == PH_PLAYING && status->attached)
        return (play_appearance){"Attached", ICON_PLAY, COLOR_PLAYING};
    if (status->state == PH_PLAYING) return (play_appearance){"Playing", ICON_PLAY, COLOR_PLAYING};
    if (status->state == PH_PAUSED) return (play_appearance){"Paused", ICON_PAUSE, COLOR_PAUSED};
    return (play_appearance){"Editing", ICON_NONE, COLOR_TEXT_FAINT};
}
