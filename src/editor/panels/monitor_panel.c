// The Timing and Session panels: frame times, and the details for a bug report.
#include "base/strings.h"
#include "editor/panels/form_view.h"
#include "editor/panels/window_panels.h"
#include "editor/widgets/widgets.h"

#include <playhead/json.h>
#include <playhead/monitor.h>

#define STATS_WIDTH 190.0f
#define SYSTEMS_WIDTH 230.0f
#define KEY_WIDTH 200.0f
#define STAT_HEIGHT 20.0f

static void draw_time(editor *e, ui_rect row, const char *name, float seconds, ui_color color) {
    label_right(&row, ph_arena_format(&e->scratch, "%.2f ms", (double)seconds * 1000), UI_MONO,
                color);
    ui_label(row, name, UI_REGULAR, COLOR_TEXT_SOFT);
}

static void draw_stats(editor *e, const ph_timing *timing, ui_rect rect) {
    ph_timed_frame worst = {0};
    for (uint32_t i = 0; i < timing->frame_count; i++) {
        const ph_timed_frame *frame = &timing->frames[i];
        worst.interval_seconds = ph_max(worst.interval_seconds, frame->interval_seconds);
        worst.work_seconds = ph_max(worst.work_seconds, frame->work_seconds);
        worst.late_seconds = ph_max(worst.late_seconds, frame->late_seconds);
    }
    const struct {
        const char *name;
        float seconds;
        ui_color color;
    } rows[] = {
        {"Target", timing->target_seconds, COLOR_TEXT},
        {"Longest gap", worst.interval_seconds, COLOR_TEXT},
        {"Most work", worst.work_seconds, COLOR_ACCENT},
        {"Latest start", worst.late_seconds, COLOR_PAUSED},
        {"Dropped", timing->dropped_seconds,
         timing->dropped_seconds > 0 ? COLOR_ERROR : COLOR_TEXT},
    };
    for (size_t i = 0; i < PH_COUNT(rows); i++) {
        draw_time(e, cut_top(&rect, STAT_HEIGHT), rows[i].name, rows[i].seconds, rows[i].color);
    }
}

// One bar per frame: its interval, overlaid with its lateness and work time. The target interval is
// at half height.
static void draw_frames(const ph_timing *timing, ui_rect rect) {
    ui_fill(rect, COLOR_FIELD, ROUNDING);
    const float width = rect.width / PH_TIMED_FRAMES,
                scale = rect.height / (2 * timing->target_seconds);
    cut_left(&rect, width * (float)(PH_TIMED_FRAMES - timing->frame_count));
    for (uint32_t i = 0; i < timing->frame_count; i++) {
        const ph_timed_frame *frame = &timing->frames[i];
        ui_rect bar = cut_left(&rect, width);
        bar.width = ph_max(width - 1, 1);
        ui_rect background = bar;
        ui_fill(cut_bottom(&background, frame->interval_seconds * scale),
                frame->dropped_seconds > 0 ? COLOR_ERROR : COLOR_CONTROL, 0);
        ui_fill(cut_bottom(&bar, frame->work_seconds * scale), COLOR_ACCENT, 0);
        ui_fill(cut_bottom(&bar, frame->late_seconds * scale), COLOR_PAUSED, 0);
    }
}

static void draw_systems(editor *e, const ph_timing *timing, ui_rect rect) {
    float total = 1e-9f;
    for (uint32_t i = 0; i < timing->system_count; i++) total += timing->systems[i].seconds;
    ui_begin_area("systems", rect, COLOR_NONE, 0);
    const ui_rows rows = ui_list(timing->system_count, STAT_HEIGHT, false);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        const ph_timed_system *system = &timing->systems[i];
        ui_rect bar = rect_inset(list_row(rows, i), 0, 1);
        ui_fill(cut_left(&bar, bar.width * system->seconds / total), COLOR_SELECTED, 2);
        draw_time(e, rect_inset(list_row(rows, i), SPACING / 2, 0), system->name, system->seconds,
                  COLOR_TEXT);
    }
    ui_end_area();
}

void timing_draw(editor *e, ui_rect rect) {
    ph_timing timing;
    ph_workbench_timing(e->workbench, &timing);
    ui_rect available =
        rect_inset(ui_begin_area("timing", rect, COLOR_PANEL, 0), SPACING + 4, SPACING);
    if (timing.frame_count == 0 || !(timing.target_seconds > 0)) {
        placeholder_draw(rect, "The cost of the last frames shows here during play");
    } else {
        draw_stats(e, &timing, cut_left(&available, STATS_WIDTH));
        draw_systems(e, &timing, cut_right(&available, SYSTEMS_WIDTH));
        available = rect_inset(available, 2 * SPACING, 0);
        draw_frames(&timing, available);
        ui_fill(rect_centred(available, available.width, 1), COLOR_TEXT_FAINT, 0);
    }
    ui_end_area();
}

void session_draw(editor *e, ui_rect rect) {
    const ph_value details = ph_workbench_details(e->workbench, &e->scratch);
    ui_begin_area("session", rect, COLOR_PANEL, 0);
    const ui_rows rows = ui_list(details.count, ROW_HEIGHT, false);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        const ph_member *detail = &details.members[i];
        const char *text = summarize_value(&e->scratch, &detail->value);
        const ui_interaction interaction = row_interact(detail->key, list_row(rows, i), false);
        ui_rect row = rect_inset(list_row(rows, i), SPACING + 4, 0);
        ui_label(cut_left(&row, KEY_WIDTH), format_key_label(&e->scratch, detail->key), UI_REGULAR,
                 COLOR_TEXT_SOFT);
        if (ui_label(row, text, UI_MONO, COLOR_TEXT) && interaction.tooltip_due)
            tooltip_draw(text, NULL);
    }
    ui_end_area();
}

void session_draw_tools(editor *e, ui_rect rect) {
    const button copy = {.name = "copy-details",
                         .caption = {ICON_COPY, "Copy", UI_REGULAR},
                         .tip = "Copy all the details, as JSON",
                         .fill = COLOR_CONTROL};
    if (!button_draw(&copy, cut_button(&rect, copy.caption))) return;
    const ph_value details = ph_workbench_details(e->workbench, &e->scratch);
    ph_buffer text = {0};
    ph_json_write(&details, &text);
    ph_buffer_append(&text, "", 1);
    SDL_SetClipboardText((const char *)text.data);
    ph_buffer_free(&text);
}
