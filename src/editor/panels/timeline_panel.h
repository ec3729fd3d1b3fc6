// The scrub bar under the viewport, and the timeline panel.
#ifndef PH_TIMELINE_PANEL_H
#define PH_TIMELINE_PANEL_H

#include "editor/actions.h"

#define COLOR_PLAYHEAD COLOR_TEXT
#define COLOR_LOOP 0xb48cffffu
#define COLOR_BOOKMARK 0x4fd6d0ffu

// Ticks laid out across a rectangle.
typedef struct time_scale {
    ui_rect rect;
    double first, span;
} time_scale;

static inline float scale_x(const time_scale *s, double tick) {
    const double fraction = fmin(fmax((tick - s->first) / s->span, -1), 2);
    return s->rect.x + (float)fraction * s->rect.width;
}

static inline double scale_tick(const time_scale *s, float x) {
    return s->first + (double)((x - s->rect.x) / s->rect.width) * s->span;
}

// The part of `row` between two ticks.
static inline ui_rect scale_between(const time_scale *s, ui_rect row, double first, double last) {
    const float left = ph_clamp(roundf(scale_x(s, first)), row.x, row.x + row.width);
    const float right = ph_clamp(roundf(scale_x(s, last)), left, row.x + row.width);
    return (ui_rect){left, row.y, right - left, row.height};
}

// scrub_bar.c

void scrub_bar_draw(editor *e, ui_rect rect);
// Returns a scale for the whole play, with a minimum span.
time_scale scale_of_play(const editor *e, ui_rect rect);
// Returns the seekable tick nearest to `x`.
uint64_t scrub_pick_tick(const editor *e, const time_scale *s, float x);
// Coalesces seeks: only the latest is sent, after the previous one has completed.
void scrub_seek(editor *e, uint64_t tick);
// Returns the playhead's tick, including any pending seek.
uint64_t scrub_get_tick(const editor *e);
// Such as "1:05.25".
const char *scrub_format_time(editor *e, double tick, int decimals);
double scrub_get_rate(const editor *e);

// timeline_panel.c

void timeline_draw(editor *e, ui_rect rect);
void timeline_draw_tools(editor *e, ui_rect rect);
void timeline_zoom(editor *e, int steps);
void timeline_zoom_to_fit(editor *e);

// timeline_charts.c

// The `first`, `last` and `buckets` parameters of a summary command.
typedef struct bucket_range {
    ph_value first, last, count;
} bucket_range;
// Returns the range of `s`, in buckets of `bucket_width` points.
bucket_range chart_get_buckets(const editor *e, const time_scale *s, float bucket_width);
// Returns the slowest tick whose bar is near the pointer, or 0.
uint64_t chart_draw_costs(editor *e, const time_scale *s, ui_rect gutter,
                          const ui_interaction *interaction);
// Draws the tick's cost by system and by behaviour.
void chart_draw_cost_tooltip(editor *e, uint64_t tick);
void chart_draw_plot(editor *e, const time_scale *s, ui_rect gutter);
// Such as "crate · at".
const char *format_field_title(ph_arena *arena, const char *target, const char *key);
void chart_draw_chooser(editor *e, ui_rect rect);

// time_actions.c

void time_go_to_start(editor *e);
void time_go_to_end(editor *e);
void time_take_over(editor *e);
void time_loop(editor *e, uint64_t first, uint64_t last);
void time_toggle_loop(editor *e);
void time_add_bookmark(editor *e);
void time_name_bookmark(editor *e, uint64_t tick, const char *name);
void time_save_recording(editor *e);
void time_open_recording(editor *e);
void time_prompt_for_socket(editor *e);
void time_save_moment(editor *e);

#endif
