// The timeline panel: a ruler, lanes of marks and two charts, under one playhead.
#include "editor/panels/timeline_panel.h"

#include "base/strings.h"

#include <inttypes.h>

#define GUTTER_WIDTH 76.0f
#define EDGE 12.0f // margin, so that a mark at either end is not clipped
#define RULER_HEIGHT 24.0f
#define LANE_HEIGHT 15.0f
#define COST_HEIGHT 24.0f
#define MIN_PLOT_HEIGHT 44.0f
#define MARK_WIDTH 3.0f
#define HIT_RADIUS 5.0f // hit-test tolerance
#define MIN_LABEL_GAP 70.0f
#define MIN_SPAN 12.0
#define ZOOM_STEP 1.5

typedef enum lane { LANE_INPUT, LANE_CHANGES, LANE_EVENTS, LANE_LOG, LANE_RULER } lane;

static const char *const lane_titles[LANE_RULER] = {"Input", "Changes", "Events", "Log"};

typedef struct mark_style {
    const char *kind, *title;
    lane lane;
    ui_color color;
    bool is_prominent; // drawn as a diamond, with a line through every lane
} mark_style;

static const mark_style mark_styles[] = {
    {"input", "Input", LANE_INPUT, COLOR_ACCENT, false},
    {"edit", "Edit", LANE_CHANGES, COLOR_PENDING, false},
    {"reload", "Reload", LANE_CHANGES, COLOR_PLAYING, true},
    {"event", "Contacts and triggers", LANE_EVENTS, 0xff9ecbffu, false},
    {"log", "Log", LANE_LOG, COLOR_TEXT_SOFT, false},
    {"warning", "Warning", LANE_LOG, COLOR_PAUSED, false},
    {"error", "Error", LANE_LOG, COLOR_ERROR, false},
    {"crash", "Fault", LANE_LOG, COLOR_ERROR, true},
    {"bookmark", "Bookmark", LANE_RULER, COLOR_BOOKMARK, false},
};

typedef struct mark {
    const mark_style *style; // NULL: none
    uint64_t tick, count;
    const char *text;
} mark;

// The panel's state for one frame.
typedef struct canvas {
    editor *e;
    time_scale scale; // over every lane
    ui_rect lanes[LANE_RULER + 1];
    ui_interaction interaction;
    mark hovered_mark;
    uint64_t hovered_cost_tick; // or 0
} canvas;

static mark read_mark(const ph_value *value) {
    mark m = {NULL, get_count_or(value, "tick", 0), get_count_or(value, "count", 1),
              get_text(value, "text")};
    for (size_t i = 0; i < PH_COUNT(mark_styles); i++) {
        if (text_equal(mark_styles[i].kind, get_text(value, "kind"))) m.style = &mark_styles[i];
    }
    return m;
}

// Zooming

static time_scale update_visible_scale(editor *e, ui_rect rect) {
    timeline_view *t = &e->timeline;
    const time_scale full = scale_of_play(e, rect);
    if (t->session != e->status.session || t->span >= full.span) t->span = 0;
    t->session = e->status.session;
    if (t->span == 0) return full;
    // The view scrolls only while the playhead moves.
    const double now = (double)scrub_get_tick(e);
    if (t->followed_tick != scrub_get_tick(e))
        t->first = fmin(fmax(t->first, now - t->span * 0.98), now - t->span * 0.02);
    t->followed_tick = scrub_get_tick(e);
    t->first = fmin(fmax(t->first, full.first), full.first + full.span - t->span);
    return (time_scale){full.rect, t->first, t->span};
}

static void zoom_about(editor *e, double tick, double factor) {
    const time_scale old = update_visible_scale(e, (ui_rect){0});
    e->timeline.span = fmax(old.span / factor, MIN_SPAN);
    e->timeline.first = tick - (tick - old.first) * e->timeline.span / old.span;
    e->timeline.followed_tick = scrub_get_tick(e);
}

void timeline_zoom(editor *e, int steps) {
    zoom_about(e, (double)scrub_get_tick(e), pow(ZOOM_STEP, steps));
}

void timeline_zoom_to_fit(editor *e) { e->timeline.span = 0; }

static void handle_wheel(const canvas *c) {
    const double fraction_per_notch = 0.1;
    const ui_point wheel = c->interaction.wheel;
    const double scroll = (double)(c->interaction.shift_down ? wheel.x + wheel.y : wheel.x);
    c->e->timeline.first -= scroll * fraction_per_notch * c->scale.span;
    if (wheel.y != 0 && !c->interaction.shift_down)
        zoom_about(c->e, scale_tick(&c->scale, c->interaction.pointer.x),
                   pow(ZOOM_STEP, (double)wheel.y));
}

// The pointer

static bool is_near(const canvas *c, uint64_t tick) {
    return fabsf(scale_x(&c->scale, (double)tick) - c->interaction.pointer.x) <= HIT_RADIUS;
}

static mark find_hovered_mark(const canvas *c, ph_value marks) {
    mark best = {0};
    float min_distance = HIT_RADIUS;
    for (uint32_t i = 0; c->interaction.hovered && i < marks.count; i++) {
        const mark m = read_mark(&marks.items[i]);
        if (!m.style) continue;
        const ui_rect row = c->lanes[m.style->lane];
        const float distance =
            fabsf(scale_x(&c->scale, (double)m.tick) - c->interaction.pointer.x) -
            (m.style->is_prominent ? MARK_WIDTH : 0);
        if (c->interaction.pointer.y < row.y || c->interaction.pointer.y >= row.y + row.height ||
            distance > min_distance)
            continue;
        best = m;
        min_distance = distance;
    }
    return best;
}

// Returns true if the pointer is on an end of the loop, and sets `other` to the opposite end.
static bool is_on_loop_end(const canvas *c, uint64_t *other) {
    const ph_workbench_status *status = &c->e->status;
    if (!status->looping || c->interaction.pointer.y >= rect_bottom_left(c->lanes[LANE_RULER]).y)
        return false;
    *other = is_near(c, status->loop_first) ? status->loop_last : status->loop_first;
    return is_near(c, status->loop_first) || is_near(c, status->loop_last);
}

static void handle_bookmark_click(const canvas *c) {
    if (!c->hovered_mark.style || c->hovered_mark.style->lane != LANE_RULER) return;
    if (c->interaction.double_clicked)
        time_name_bookmark(c->e, c->hovered_mark.tick, c->hovered_mark.text);
    if (!c->interaction.right_clicked) return;
    SEND(c->e, remove_bookmark, .tick = count_value(c->hovered_mark.tick));
}

static void handle_pointer(const canvas *c) {
    timeline_view *t = &c->e->timeline;
    const uint64_t tick = scrub_pick_tick(c->e, &c->scale, c->interaction.pointer.x);
    uint64_t other_end = tick;
    const bool is_on_end = c->interaction.hovered && is_on_loop_end(c, &other_end);
    if (is_on_end || t->is_dragging_loop) ui_set_pointer(UI_POINTER_RESIZE_X);
    if (c->interaction.pressed) {
        t->is_dragging_loop = is_on_end || c->interaction.shift_down;
        t->loop_anchor = is_on_end ? other_end : tick;
        const uint64_t clicked_tick = c->hovered_mark.style  ? c->hovered_mark.tick
                                      : c->hovered_cost_tick ? c->hovered_cost_tick
                                                             : tick;
        if (!t->is_dragging_loop) scrub_seek(c->e, clicked_tick);
    }
    if (c->interaction.dragged && !t->is_dragging_loop) scrub_seek(c->e, tick);
    if (c->interaction.is_pressed) t->loop_end = tick;
    if (t->is_dragging_loop && !(c->interaction.is_pressed && ui_pointer_is_down())) {
        t->is_dragging_loop = false;
        time_loop(c->e, t->loop_anchor, t->loop_end);
    }
    handle_bookmark_click(c);
    handle_wheel(c);
}

// Drawing

static void draw_vertical_line(const canvas *c, double tick, ui_rect extent, float width,
                               ui_color color) {
    const float x = roundf(scale_x(&c->scale, tick) - width / 2);
    if (x < c->scale.rect.x - EDGE) return;
    ui_fill((ui_rect){x, extent.y, width, extent.height}, color, width > 2 ? 1 : 0);
}

// Returns the ticks between labels: whole seconds or minutes, or a tick count when zoomed in.
static double get_label_step(const canvas *c, bool *is_time) {
    static const double counts[] = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600};
    const double rate = scrub_get_rate(c->e);
    const double min_step = (double)(MIN_LABEL_GAP / c->scale.rect.width) * c->scale.span;
    *is_time = min_step > rate / 2;
    const double unit = *is_time ? rate : 1;
    for (size_t i = 0; i < PH_COUNT(counts); i++) {
        if (counts[i] * unit >= min_step) return counts[i] * unit;
    }
    return ceil(min_step / unit / counts[PH_COUNT(counts) - 1]) * counts[PH_COUNT(counts) - 1] *
           unit;
}

static void draw_ruler(const canvas *c) {
    const time_scale *s = &c->scale;
    ui_rect ruler = c->lanes[LANE_RULER];
    bool is_time;
    const double step = get_label_step(c, &is_time), minor = step >= 5 ? step / 5 : 1;
    const ui_rect notch = cut_bottom(&ruler, 4);
    for (int64_t i = (int64_t)ceil(s->first / minor); (double)i * minor <= s->first + s->span; i++)
        draw_vertical_line(c, (double)i * minor, notch, 1, COLOR_TEXT_DISABLED);
    for (int64_t i = (int64_t)ceil(s->first / step); (double)i * step <= s->first + s->span; i++) {
        const double tick = (double)i * step;
        draw_vertical_line(c, tick, s->rect, 1, COLOR_HOVER);
        draw_vertical_line(c, tick, (ui_rect){0, notch.y - 4, 0, 8}, 1, COLOR_TEXT_FAINT);
        const char *text = is_time ? scrub_format_time(c->e, tick, 0)
                                   : ph_arena_format(&c->e->scratch, "%.0f", tick);
        ui_label((ui_rect){roundf(scale_x(s, tick)) + 5, ruler.y, MIN_LABEL_GAP, ruler.height},
                 text, UI_MONO, COLOR_TEXT_FAINT);
    }
}

static void draw_loop(const canvas *c) {
    const timeline_view *t = &c->e->timeline;
    const ph_workbench_status *status = &c->e->status;
    if (!t->is_dragging_loop && !status->looping) return;
    const double first =
        (double)(t->is_dragging_loop ? PH_MIN(t->loop_anchor, t->loop_end) : status->loop_first);
    const double last =
        (double)(t->is_dragging_loop ? PH_MAX(t->loop_anchor, t->loop_end) : status->loop_last);
    ui_rect band = scale_between(&c->scale, c->scale.rect, first, last);
    ui_fill(band, with_alpha(COLOR_LOOP, 0x14), 0);
    ui_fill(cut_top(&band, RULER_HEIGHT), with_alpha(COLOR_LOOP, 0x38), 0);
    for (int end = 0; end < 2; end++) {
        draw_vertical_line(c, end ? last : first, c->scale.rect, 1, with_alpha(COLOR_LOOP, 0x90));
        draw_vertical_line(c, end ? last : first, c->lanes[LANE_RULER], 4, COLOR_LOOP);
    }
}

static void draw_bookmark(const canvas *c, mark m, ui_color color) {
    const float x = roundf(scale_x(&c->scale, (double)m.tick)), y = c->lanes[LANE_RULER].y + 3;
    draw_vertical_line(c, (double)m.tick, c->scale.rect, 1, with_alpha(color, 0x50));
    if (m.text[0]) {
        const ui_rect tag = {x, y, ui_measure(m.text, UI_REGULAR).x + 2 * SPACING, 17};
        ui_fill(tag, COLOR_POPUP, 3);
        ui_label((ui_rect){x + SPACING + 2, y, tag.width, tag.height}, m.text, UI_REGULAR, color);
    }
    const ui_point flag[] = {{x - 5, y}, {x + 5, y}, {x + 5, y + 12}, {x, y + 17}, {x - 5, y + 12}};
    ui_polygon(flag, PH_COUNT(flag), color);
}

static void draw_mark(const canvas *c, mark m) {
    const ui_rect row = c->lanes[m.style->lane];
    const bool is_hovered = m.style == c->hovered_mark.style && m.tick == c->hovered_mark.tick;
    const ui_color color = is_hovered ? COLOR_TEXT : m.style->color;
    const float x = scale_x(&c->scale, (double)m.tick), y = row.y + row.height / 2, radius = 6;
    if (x < c->scale.rect.x - 1 || row.height == 0) return;
    if (m.style->lane == LANE_RULER) {
        draw_bookmark(c, m, color);
    } else if (m.style->is_prominent) {
        draw_vertical_line(c, (double)m.tick, c->scale.rect, 1, with_alpha(color, 0x70));
        const ui_point diamond[] = {
            {x, y - radius}, {x + radius, y}, {x, y + radius}, {x - radius, y}};
        ui_polygon(diamond, PH_COUNT(diamond), color);
    } else {
        draw_vertical_line(c, (double)m.tick, rect_inset(row, 0, 3), MARK_WIDTH, color);
    }
}

static void draw_playhead(const canvas *c) {
    const time_scale *s = &c->scale;
    const ph_workbench_status *status = &c->e->status;
    const double now = (double)scrub_get_tick(c->e);
    ui_rect lanes = s->rect;
    cut_top(&lanes, RULER_HEIGHT);
    if (status->diverged) {
        ui_fill(scale_between(s, s->rect, (double)status->diverged_tick, s->first + s->span),
                with_alpha(COLOR_ERROR, 0x24), 0);
    }
    if (now < s->first || now > s->first + s->span) return;
    draw_vertical_line(c, now, lanes, 2, COLOR_PLAYHEAD);
    const caption tick_label = {.text = ph_arena_format(&c->e->scratch, "%.0f", now),
                                .font = UI_MONO};
    const float x = roundf(scale_x(s, now)), width = caption_measure(tick_label) - SPACING;
    const float right = s->rect.x + s->rect.width + EDGE - 1;
    const ui_rect head = {ph_min(x - floorf(width / 2), right - width), s->rect.y + 2, width, 17};
    const ui_point tip[] = {{x - 5, lanes.y - 6}, {x + 5, lanes.y - 6}, {x, lanes.y + 1}};
    ui_polygon(tip, PH_COUNT(tip), COLOR_PLAYHEAD);
    ui_fill(head, COLOR_PLAYHEAD, 4);
    caption_draw(tick_label, head, COLOR_NONE, COLOR_TEXT_ON_FILL);
}

static void draw_tooltip(const canvas *c) {
    const mark *m = &c->hovered_mark;
    ph_arena *scratch = &c->e->scratch;
    if (c->interaction.is_pressed) return;
    if (c->hovered_cost_tick) chart_draw_cost_tooltip(c->e, c->hovered_cost_tick);
    if (!m->style) return;
    const char *more = m->count < 2 ? ""
                       : m->text[0]
                           ? ph_arena_format(scratch, " and %" PRIu64 " more", m->count - 1)
                           : ph_arena_format(scratch, ": %" PRIu64, m->count);
    tooltip_draw(ph_arena_format(scratch, "%s%s%.300s%s", m->style->title, m->text[0] ? ": " : "",
                                 m->text, more),
                 ph_arena_format(scratch, "tick %" PRIu64, m->tick));
}

// Removes a lane from `available` and from `gutter`, and returns its part of the gutter.
static ui_rect cut_lane(ui_rect *available, ui_rect *gutter, float height, time_scale *lane_scale) {
    lane_scale->rect = cut_top(available, height);
    const ui_rect title = cut_top(gutter, height);
    ui_fill((ui_rect){title.x, title.y, GUTTER_WIDTH + available->width + 2 * EDGE, 1}, COLOR_GAP,
            0);
    return rect_inset(title, SPACING, 0);
}

static void draw_lanes(canvas *c, ui_rect gutter) {
    ui_rect available = c->scale.rect;
    time_scale part = c->scale;
    c->lanes[LANE_RULER] = cut_top(&available, RULER_HEIGHT);
    cut_top(&gutter, RULER_HEIGHT);
    // In a short panel, the plot has priority over the lanes.
    const bool has_plot = c->e->timeline.plot_target[0];
    const float reserved = has_plot ? MIN_PLOT_HEIGHT : 0;
    for (lane i = 0; i < LANE_RULER && available.height - reserved >= LANE_HEIGHT; i++) {
        ui_label(cut_lane(&available, &gutter, LANE_HEIGHT, &part), lane_titles[i], UI_SMALL,
                 COLOR_TEXT_FAINT);
        c->lanes[i] = part.rect;
    }
    if (!has_plot || available.height - reserved >= COST_HEIGHT) {
        const ui_rect title =
            cut_lane(&available, &gutter, has_plot ? COST_HEIGHT : available.height, &part);
        c->hovered_cost_tick = chart_draw_costs(c->e, &part, title, &c->interaction);
    }
    if (!has_plot) return;
    const ui_rect title = cut_lane(&available, &gutter, available.height, &part);
    chart_draw_plot(c->e, &part, title);
}

void timeline_draw(editor *e, ui_rect rect) {
    ui_begin_area("timeline", rect, COLOR_PANEL, 0);
    if (!editor_in_play(e)) {
        placeholder_draw(rect, "Play, and every tick will be here to go back to");
        ui_end_area();
        return;
    }
    ui_fill((ui_rect){rect.x, rect.y, rect.width, RULER_HEIGHT}, COLOR_FIELD, 0);
    const ui_rect gutter = cut_left(&rect, GUTTER_WIDTH);
    ui_fill(gutter, COLOR_BAR, 0);
    canvas c = {e, update_visible_scale(e, rect_inset(rect, EDGE, 0)),
                .interaction = ui_invisible_button("lanes", rect, true)};
    const bucket_range b = chart_get_buckets(e, &c.scale, MARK_WIDTH);
    const ph_command command = CALL(e, marks, .first = b.first, .last = b.last, .buckets = b.count);
    const ph_value marks = get_array(query_request(&e->queries[QUERY_MARKS], command), "");
    ui_fill(scale_between(&c.scale, c.scale.rect, c.scale.first, (double)e->status.last_tick),
            with_alpha(COLOR_TEXT, 0x06), 0);
    draw_lanes(&c, gutter);
    c.hovered_mark = find_hovered_mark(&c, marks);
    handle_pointer(&c);
    draw_loop(&c);
    draw_ruler(&c);
    for (uint32_t i = 0; i < marks.count; i++) {
        const mark m = read_mark(&marks.items[i]);
        if (m.style) draw_mark(&c, m);
    }
    draw_playhead(&c);
    draw_tooltip(&c);
    ui_end_area();
}

void timeline_draw_tools(editor *e, ui_rect rect) {
    for (action_id id = ACTION_ZOOM_TO_FIT; id >= ACTION_BOOKMARK; id--)
        action_button_right(e, id, &rect, NULL, COLOR_NONE);
    cut_right(&rect, SPACING);
    if (!editor_in_play(e)) return;
    chart_draw_chooser(e, cut_right(&rect, 220));
    cut_right(&rect, SPACING / 2);
    const char *memory = ph_arena_format(&e->scratch, "History %.1f MiB",
                                         (double)e->status.history_bytes / (1 << 20));
    if (ui_measure(memory, UI_REGULAR).x + SPACING < rect.width) {
        cut_right(&rect, SPACING);
        label_right(&rect, memory, UI_REGULAR, COLOR_TEXT_FAINT);
    }
}
