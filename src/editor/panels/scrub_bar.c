// The bar under the viewport, which always shows the whole play, and the seeks that a drag sends.
#include "editor/panels/timeline_panel.h"

#include <playhead/scrubbing.h>

#include <inttypes.h>

#define TRACK_HEIGHT 6.0f
#define KNOB_RADIUS 6.0f
#define MIN_SECONDS 4.0

double scrub_get_rate(const editor *e) {
    return round(1 / (double)ph_world_dt(ph_workbench_world(e->workbench)));
}

const char *scrub_format_time(editor *e, double tick, int decimals) {
    const double unit = pow(10, decimals);
    const double seconds = floor(tick / scrub_get_rate(e) * unit + 1e-6) / unit;
    return ph_arena_format(&e->scratch, "%.0f:%0*.*f", floor(seconds / 60),
                           decimals ? decimals + 3 : 2, decimals, fmod(seconds, 60));
}

time_scale scale_of_play(const editor *e, ui_rect rect) {
    const double played = (double)(e->status.last_tick - e->status.first_tick);
    rect.width = ph_max(rect.width, 1);
    return (time_scale){rect, (double)e->status.first_tick,
                        fmax(played, MIN_SECONDS * scrub_get_rate(e))};
}

uint64_t scrub_pick_tick(const editor *e, const time_scale *s, float x) {
    return (uint64_t)fmin(fmax(round(scale_tick(s, x)), (double)e->status.first_tick),
                          (double)e->status.last_tick);
}

void scrub_seek(editor *e, uint64_t tick) {
    if (e->status.state != PH_PAUSED || tick != scrub_get_tick(e))
        ph_workbench_scrub(e->workbench, tick);
}

uint64_t scrub_get_tick(const editor *e) { return ph_workbench_get_scrub_tick(e->workbench); }

static void draw_track(editor *e, const time_scale *s) {
    const ph_workbench_status *status = &e->status;
    const ui_rect track = rect_centred(s->rect, s->rect.width, TRACK_HEIGHT);
    const double now = (double)scrub_get_tick(e);
    const float rounding = TRACK_HEIGHT / 2;
    ui_fill(track, COLOR_FIELD, rounding);
    if (!editor_in_play(e)) return;
    ui_fill(scale_between(s, track, s->first, (double)status->last_tick), COLOR_HOVERED, rounding);
    ui_fill(scale_between(s, track, s->first, now), editor_get_appearance(e).color, rounding);
    if (status->looping) {
        const ui_rect band = rect_centred(track, track.width, 2 * KNOB_RADIUS + 2);
        const ui_rect loop =
            scale_between(s, band, (double)status->loop_first, (double)status->loop_last);
        ui_fill(loop, with_alpha(COLOR_LOOP, 0x40), ROUNDING - 2);
        ui_outline(loop, COLOR_LOOP, ROUNDING - 2, 1);
    }
    const ui_point knob = {scale_x(s, now), track.y + TRACK_HEIGHT / 2};
    ui_disc(knob, KNOB_RADIUS + 1.5f, COLOR_BAR);
    ui_disc(knob, KNOB_RADIUS, COLOR_PLAYHEAD);
}

// The buttons' space is always reserved, so that the track does not move during a drag.
static void draw_buttons(editor *e, ui_rect *row) {
    action_button_right(e, ACTION_RESTORE_FUTURE, row, NULL, COLOR_NONE);
    action_button_right(e, ACTION_TAKE_OVER, row, "Take over",
                        e->status.has_future ? COLOR_CONTROL : COLOR_NONE);
    action_button_right(e, ACTION_LOOP, row, NULL, e->status.looping ? COLOR_LOOP : COLOR_NONE);
}

void scrub_bar_draw(editor *e, ui_rect rect) {
    ui_begin_area("scrub", rect, COLOR_BAR, 0);
    ui_rect row = rect_centred(rect, rect.width - SPACING, CONTROL_HEIGHT);
    action_button(e, ACTION_STEP_BACK, cut_left(&row, CONTROL_HEIGHT + 4),
                  (button){.text_color = COLOR_TEXT_SOFT});
    cut_left(&row, SPACING / 2);
    ui_label(cut_left(&row, ui_measure("00:00.00", UI_MONO).x),
             scrub_format_time(e, (double)scrub_get_tick(e), 2), UI_MONO,
             editor_in_play(e) ? COLOR_TEXT : COLOR_TEXT_DISABLED);
    draw_buttons(e, &row);
    const ui_interaction interaction = ui_invisible_button("track", row, editor_in_play(e));
    const time_scale s = scale_of_play(e, rect_inset(row, SPACING + KNOB_RADIUS, 0));
    const uint64_t hovered_tick = scrub_pick_tick(e, &s, interaction.pointer.x);
    if (interaction.pressed || interaction.dragged) scrub_seek(e, hovered_tick);
    draw_track(e, &s);
    if (interaction.tooltip_due && editor_in_play(e)) {
        tooltip_draw(scrub_format_time(e, (double)hovered_tick, 2),
                     ph_arena_format(&e->scratch, "tick %" PRIu64, hovered_tick));
    }
    ui_end_area();
}
