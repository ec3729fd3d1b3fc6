// Banners above the viewport, for conditions that need the user's decision.
#include "editor/actions.h"
#include "editor/panels/window_panels.h"

#include <playhead/editing.h>
#include <playhead/monitor.h>

#include <inttypes.h>

#define BANNER_HEIGHT 36.0f

enum { MAX_BANNER_ACTIONS = 2 };

// A button that sends `command`.
typedef struct banner_action {
    const char *text;
    ph_command command;
} banner_action;

typedef struct banner {
    const char *name;
    ph_severity severity;
    const char *text; // NULL: hidden
    banner_action commands[MAX_BANNER_ACTIONS];
    action_id action; // a further button, if `action_text` is set
    const char *action_text;
} banner;

static void draw_banner(editor *e, const banner *b, ui_rect *available) {
    const ui_color color = b->severity == PH_INFO ? COLOR_ACCENT : get_severity_color(b->severity);
    const ui_rect rect = cut_top(available, BANNER_HEIGHT);
    ui_rect row = rect_inset(ui_begin_area(b->name, rect, COLOR_PANEL, 0), SPACING, 0);
    ui_fill(rect, with_alpha(color, 0x24), 0);
    for (size_t i = MAX_BANNER_ACTIONS; i-- > 0;) {
        const char *text = b->commands[i].text;
        const button style = {.name = text, .caption.text = text, .fill = COLOR_CONTROL};
        if (text && button_draw(&style, cut_button(&row, style.caption)))
            editor_command(e, b->commands[i].command);
    }
    if (b->action_text) action_button_right(e, b->action, &row, b->action_text, color);
    icon_draw(get_severity_icon(b->severity), cut_left(&row, ICON_SIZE + SPACING), color);
    cut_left(&row, SPACING / 2);
    const bool tooltip_due = ui_invisible_button("text", row, false).tooltip_due;
    if (ui_label(row, b->text, UI_REGULAR, COLOR_TEXT) && tooltip_due) tooltip_draw(b->text, NULL);
    ui_end_area();
    cut_top(available, 1);
}

// Returns NULL if `count` is 0.
static const char *format_files_message(editor *e, uint32_t count, file_trait trait,
                                        const char *suffix) {
    return count ? ph_arena_format(&e->scratch, "%s %s", editor_format_files(e, trait), suffix)
                 : NULL;
}

void banners_draw(editor *e, ui_rect *available) {
    const ph_workbench_status *status = &e->status;
    const bool in_play = editor_in_play(e);
    bool can_repair;
    const ph_problems *setup = ph_workbench_setup(e->workbench, &can_repair);
    const bool has_errors = ph_workbench_problems(e->workbench)->error_count > 0;
    const uint32_t offered_count = in_play || status->starting ? 0 : status->pending;
    const uint32_t unapplied_count =
        in_play && status->pending > 0 ? ph_workbench_count_unapplied(e->workbench) : 0;
    const banner banners[] = {
        {"prefab", PH_INFO,
         status->prefab ? ph_arena_format(&e->scratch, "Editing the prefab %s", status->prefab)
                        : NULL,
         .action = ACTION_CLOSE_PREFAB, .action_text = "Back to the scene"},
        {"setup", PH_WARNING,
         setup->error_count > 0 && !in_play ? setup->items[0].error.message : NULL,
         .action = ACTION_REPAIR, .action_text = can_repair ? "Repair" : NULL},
        {"conflict", PH_WARNING,
         format_files_message(e, status->conflicts, FILE_IN_CONFLICT,
                              "changed on disk, and has unsaved changes here"),
         .commands = {{"Overwrite", CALL(e, save, .overwrite = ph_value_bool(true))},
                      {"Load from disk", CALL(e, revert)}}},
        {"queued", PH_INFO,
         format_files_message(e, status->queued, FILE_QUEUED, "changed, and will load at Stop"),
         .commands = {{"Apply now", CALL(e, apply)}}},
        {"broken", PH_ERROR,
         has_errors ? "The files have errors. This is the last scene that loaded" : NULL,
         .action = ACTION_SHOW_PROBLEMS, .action_text = "Show"},
        {"hung", PH_ERROR,
         status->hung
             ? "The game's code has not returned. Interrupt goes back to the last good tick"
             : NULL,
         .action = ACTION_INTERRUPT, .action_text = "Interrupt"},
        {"restart", PH_WARNING,
         status->needs_restart ? "The new code can't take over this play; the log says why" : NULL,
         .commands = {{"Replay input", CALL(e, replay_input)}}, .action = ACTION_RESTART,
         .action_text = "Restart"},
        {"diverged", PH_ERROR,
         status->diverged
             ? ph_arena_format(&e->scratch,
                               "Tick %" PRIu64
                               " ran differently this time, so this is not the recorded past",
                               status->diverged_tick)
             : NULL,
         .action_text = NULL},
        {"offered", PH_WARNING,
         offered_count
             ? ph_arena_format(&e->scratch, "%u live %s waiting to be kept or discarded",
                               offered_count, offered_count == 1 ? "edit is" : "edits are")
             : NULL,
         .commands = {{"Discard", CALL(e, discard)}}, .action = ACTION_KEEP,
         .action_text = "Keep all"},
        {"unapplied", PH_INFO,
         unapplied_count ? ph_arena_format(&e->scratch, "This play started without %u pending %s",
                                           unapplied_count, unapplied_count == 1 ? "edit" : "edits")
                         : NULL,
         .commands = {{"Apply", CALL(e, apply_pending)}}},
    };
    for (size_t i = 0; i < PH_COUNT(banners); i++) {
        if (banners[i].text) draw_banner(e, &banners[i], available);
    }
}
