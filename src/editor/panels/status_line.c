// The play state on the left, and rendering statistics on the right.
#include "base/strings.h"
#include "editor/actions.h"
#include "editor/panels/window_panels.h"
#include "editor/viewport/camera_control.h"

#include <playhead/monitor.h>

#include <inttypes.h>

// Right-aligned with a fixed width, so that a changing value never moves its neighbours.
static void draw_stat(ui_rect *row, const char *unit, int width, int decimals, double value) {
    char text[32];
    text_format(text, sizeof text, "%*.*f", width, decimals, value);
    ui_label(cut_right(row, ui_measure(unit, UI_REGULAR).x), unit, UI_REGULAR, COLOR_TEXT_FAINT);
    cut_right(row, SPACING / 2);
    label_right(row, text, UI_MONO, COLOR_TEXT_SOFT);
}

static void draw_stats(const editor *e, ui_rect *row) {
    const viewport *v = &e->viewport;
    const ph_render_stats drawn =
        v->image.renderer ? ph_renderer_stats(v->image.renderer) : (ph_render_stats){0};
    draw_stat(row, "draw calls", 4, 0, drawn.draw_calls);
    draw_stat(row, "in view", 6, 0, drawn.objects_drawn);
    draw_stat(row, "ms to draw", 6, 1, v->draw_seconds * 1000);
    if (e->status.state == PH_PLAYING && v->frame_seconds > 0) {
        draw_stat(row, "fps", 4, 0, 1 / v->frame_seconds);
    }
}

static const char *get_hint(const editor *e) {
    if (e->viewport.gesture == GESTURE_FLY)
        return "WASD flies  ·  Q and E sink and rise  ·  Shift is faster";
    if (editor_in_play(e) && !view_is_free(e)) return "";
    if (view_is_2d(e)) return "Right or middle drag pans  ·  Wheel zooms  ·  V leaves the 2D view";
    return "Middle drag orbits, and pans with Shift  ·  Wheel zooms  ·  Right drag flies";
}

// Returns the editor's latest log line since the last command, such as an error, or NULL.
static const ph_log_line *find_latest_notice(const editor *e) {
    enum { MAX_LINES_SEARCHED = 32 };
    const uint64_t end = ph_workbench_log_end(e->workbench);
    for (uint64_t number = end; number > e->notice_from && end - number < MAX_LINES_SEARCHED;) {
        const ph_log_line *line = ph_workbench_log_line(e->workbench, --number);
        if (line->source == PH_FROM_EDITOR) return line;
    }
    return NULL;
}

static void draw_query_progress(editor *e, ui_rect *row) {
    if (icon_button("cancel-query", ICON_REMOVE, "Cancel the query", cut_left(row, row->height)))
        editor_send(e, COMMAND_CANCEL_QUERY);
    label_left(row,
               ph_arena_format(&e->scratch, "Replaying %.0f%%", e->status.query_progress * 100),
               UI_STRONG, COLOR_ACCENT);
}

static void draw_message(editor *e, ui_rect row) {
    const ph_log_line *notice = find_latest_notice(e);
    if (e->status.querying) draw_query_progress(e, &row);
    if (e->status.building) {
        const button cancel = {.text_color = COLOR_TEXT_SOFT};
        if (!e->status.starting)
            action_button(e, ACTION_CANCEL_BUILD, cut_left(&row, row.height), cancel);
        label_left(&row, "Building", UI_STRONG, COLOR_ACCENT);
    }
    if (e->status.progress || e->status.building) {
        ui_label(row, e->status.progress ? e->status.progress : "", UI_REGULAR, COLOR_TEXT_FAINT);
    } else if (ph_workbench_build_problems(e->workbench)->error_count > 0 &&
               !(notice && notice->severity == PH_ERROR)) {
        const char *message =
            editor_in_play(e) ? "The build failed, so the old code plays on" : "The build failed";
        ui_label(row, message, UI_REGULAR, COLOR_ERROR);
        if (ui_invisible_button("build-failed", row, true).clicked) layout_show(e, "problems");
    } else if (notice) {
        const bool is_error = notice->severity == PH_ERROR;
        const ui_interaction interaction =
            ui_invisible_button(is_error ? "error" : "notice", row, true);
        const bool has_file = notice->file && notice->file[0];
        const char *text = has_file
                               ? ph_arena_format(&e->scratch, "%s: %s",
                                                 editor_shorten_path(e, notice->file), notice->text)
                               : notice->text;
        ui_label(row, text, UI_REGULAR, get_severity_color(notice->severity));
        if (interaction.tooltip_due) tooltip_draw(text, NULL);
        if (interaction.clicked) layout_show(e, "log");
    } else if (ui_measure(get_hint(e), UI_REGULAR).x <= row.width) {
        ui_label(row, get_hint(e), UI_REGULAR, COLOR_TEXT_FAINT);
    }
}

void status_line_draw(editor *e, ui_rect rect) {
    ui_rect row = rect_inset(ui_begin_area("status", rect, COLOR_BAR, 0), SPACING + 4, 0);
    const play_appearance appearance = editor_get_appearance(e);
    const ui_rect dot = cut_left(&row, ICON_SIZE);
    ui_disc((ui_point){dot.x + 4, dot.y + dot.height / 2}, 4, appearance.color);
    label_left(&row, appearance.label, UI_STRONG, COLOR_TEXT);
    if (editor_in_play(e)) {
        const char *tick = ph_arena_format(&e->scratch, "tick %" PRIu64, e->status.tick);
        label_left(&row, tick, UI_MONO, COLOR_TEXT);
    }
    if (e->workbench) {
        draw_stats(e, &row);
        cut_left(&row, SPACING);
        draw_message(e, row);
    }
    ui_end_area();
}
