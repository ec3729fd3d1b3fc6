// The Time menu's actions.
#include "base/file_kinds.h"
#include "editor/event_router.h"
#include "editor/panels/timeline_panel.h"
#include "platform/file_query.h"

#include <inttypes.h>

#define DEFAULT_LOOP_SECONDS 3.0

void time_go_to_start(editor *e) { scrub_seek(e, e->status.first_tick); }

void time_go_to_end(editor *e) { scrub_seek(e, e->status.last_tick); }

void time_take_over(editor *e) {
    editor_send(e, COMMAND_BRANCH);
    editor_send(e, COMMAND_RESUME);
    input_focus_viewport(e);
}

void time_loop(editor *e, uint64_t first, uint64_t last) {
    if (first == last) return;
    SEND(e, loop, .first = count_value(PH_MIN(first, last)),
         .last = count_value(PH_MAX(first, last)));
}

// The loop starts at the playhead if enough ticks follow it, and otherwise covers the last ticks.
void time_toggle_loop(editor *e) {
    const ph_workbench_status *status = &e->status;
    if (status->looping) {
        editor_send(e, COMMAND_END_LOOP);
        return;
    }
    const uint64_t length = (uint64_t)(DEFAULT_LOOP_SECONDS * scrub_get_rate(e));
    const uint64_t last = PH_MIN(status->tick + length, status->last_tick);
    const bool fits_ahead = last - status->tick >= length / 6;
    time_loop(e, fits_ahead ? status->tick : last - PH_MIN(length, last - status->first_tick),
              last);
    editor_send(e, COMMAND_RESUME);
}

void time_add_bookmark(editor *e) { SEND(e, bookmark, .tick = count_value(scrub_get_tick(e))); }

static void on_bookmark_named(editor *e, const ph_value *tick, const char *name) {
    SEND(e, bookmark, .tick = *tick, .name = ph_value_text(name));
}

void time_name_bookmark(editor *e, uint64_t tick, const char *name) {
    dialog_open(
        e, &(dialog){.title = "Name the bookmark",
                     .message = ph_arena_format(&e->scratch, "It is at tick %" PRIu64 ".", tick),
                     .text = name,
                     .buttons = {"Name"},
                     .subject = count_value(tick),
                     .on_submit = on_bookmark_named});
}

// Files

static const char *resolve_project_path(editor *e, const char *path) {
    return path[0] == '/'
               ? path
               : ph_arena_format(&e->scratch, "%s/%s", editor_get_project(e)->root, path);
}

static void open_recording(editor *e, const ph_value *unused, const char *path) {
    (void)unused;
    SEND(e, replay, .path = ph_value_text(resolve_project_path(e, path)));
}

// `id` holds COMMAND_RECORD or COMMAND_WRITE_SCENE.
static void send_write(editor *e, ph_value id, const char *entered_path, bool overwrites) {
    const ph_value path = ph_value_text(resolve_project_path(e, entered_path)),
                   overwrite = ph_value_bool(overwrites);
    editor_command(e, id.integer == COMMAND_RECORD
                          ? CALL(e, record, .path = path, .overwrite = overwrite)
                          : CALL(e, write_scene, .path = path, .overwrite = overwrite));
}

static void on_overwrite_confirmed(editor *e, const ph_value *action, const char *pressed) {
    (void)pressed;
    send_write(e, get_value(action, "command"), get_text(action, "path"), true);
}

static void write_file(editor *e, const ph_value *id, const char *path) {
    if (!os_is_regular_file(os_resolve_path(&e->scratch, resolve_project_path(e, path)))) {
        send_write(e, *id, path, false);
        return;
    }
    dialog_open(e, &(dialog){.title = "Replace the file?",
                             .message = ph_arena_format(&e->scratch, "%s exists already.", path),
                             .buttons = {"Replace"},
                             .subject = TABLE(&e->scratch, MEMBER("command", *id),
                                              MEMBER("path", ph_value_text(path))),
                             .on_submit = on_overwrite_confirmed});
}

static void prompt_for_path(editor *e, command_id id, const char *title, const char *path) {
    dialog_open(e, &(dialog){.title = title,
                             .message = "A path relative to the project directory:",
                             .text = path,
                             .buttons = {"Save"},
                             .subject = count_value(id),
                             .on_submit = write_file});
}

void time_save_recording(editor *e) {
    prompt_for_path(e, COMMAND_RECORD, "Save a recording", "play.recording");
}

void time_open_recording(editor *e) {
    dialog_open(e, &(dialog){.title = "Open a recording, or type its path",
                             .file_kind = "recording",
                             .accepts_any_path = true,
                             .on_submit = open_recording});
}

static void attach_to_socket(editor *e, const ph_value *unused, const char *path) {
    (void)unused;
    SEND(e, attach, .socket = ph_value_text(resolve_project_path(e, path)));
}

void time_prompt_for_socket(editor *e) {
    dialog_open(e, &(dialog){.title = "Attach to a game",
                             .message = "The socket that the game was given with --listen:",
                             .text = "",
                             .buttons = {"Attach"},
                             .on_submit = attach_to_socket});
}

void time_save_moment(editor *e) {
    const char *name = ph_arena_format(&e->scratch, "tick-%" PRIu64 SCENE_SUFFIX, e->status.tick);
    editor_send(e, COMMAND_PAUSE);
    prompt_for_path(e, COMMAND_WRITE_SCENE, "Save this moment as a scene", name);
}
