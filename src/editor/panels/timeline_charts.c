// The timeline's charts: what each tick cost, and the plot of one field.
#include "base/strings.h"
#include "editor/panels/timeline_panel.h"

#include <inttypes.h>

#define CHART_MARGIN 4.0f
#define TITLE_HEIGHT 15.0f
#define BAR_HIT_RADIUS 4.0f
#define COST_ROW_WIDTH 300.0f

enum { MAX_PLOT_AXES = 4, MAX_CHOICES = 500, MAX_KEY_DEPTH = 4 };

static const ui_color axis_colors[MAX_PLOT_AXES] = {COLOR_X, COLOR_Y, COLOR_Z, COLOR_TEXT_SOFT};
static const char *const axis_names[MAX_PLOT_AXES] = {"x", "y", "z", "w"};

static ph_value make_count(double number) { return count_value((uint64_t)fmax(number, 0)); }

// Omits the range when zoomed out fully, so that the query's parameters stay constant during play.
bucket_range chart_get_buckets(const editor *e, const time_scale *s, float bucket_width) {
    const ph_value count = make_count((double)ph_max(s->rect.width / bucket_width, 1));
    if (e->timeline.span == 0) return (bucket_range){.count = count};
    return (bucket_range){make_count(floor(s->first)), make_count(ceil(s->first + s->span)), count};
}

static double get_number(ph_value array, uint32_t index) {
    return get_number_or(&array.items[index], "", 0);
}

// Costs

// Bar heights use a square-root scale, so that one slow tick does not hide the others.
uint64_t chart_draw_costs(editor *e, const time_scale *s, ui_rect gutter,
                          const ui_interaction *interaction) {
    const bucket_range b = chart_get_buckets(e, s, 3);
    const ph_value *costs =
        query_request(&e->queries[QUERY_COSTS],
                      CALL(e, costs, .first = b.first, .last = b.last, .buckets = b.count));
    const ph_value ticks = get_array(costs, "ticks"), seconds = get_array(costs, "seconds");
    const double bucket = get_number_or(costs, "bucket", 1), budget = 1 / scrub_get_rate(e);
    double max = 0;
    for (uint32_t i = 0; i < seconds.count; i++) max = fmax(max, get_number(seconds, i));
    const float available = ph_max(s->rect.height - CHART_MARGIN, 1);
    const bool is_hovered = interaction->hovered && interaction->pointer.y >= s->rect.y &&
                            interaction->pointer.y < s->rect.y + s->rect.height;
    double hovered_tick = 0, hovered_seconds = 0;
    for (uint32_t i = 0; i < PH_MIN(ticks.count, seconds.count); i++) {
        const double start = floor(get_number(ticks, i) / bucket) * bucket - 0.5;
        ui_rect bar = scale_between(s, s->rect, start, start + bucket);
        const float distance = fabsf(bar.x + bar.width / 2 - interaction->pointer.x);
        if (is_hovered && distance <= ph_max(bar.width / 2, BAR_HIT_RADIUS) &&
            get_number(seconds, i) > hovered_seconds) {
            hovered_tick = get_number(ticks, i);
            hovered_seconds = get_number(seconds, i);
        }
        bar = cut_bottom(&bar,
                         ph_max(roundf(available * (float)sqrt(get_number(seconds, i) / max)), 1));
        if (bar.width > 3) bar.width--;
        ui_fill(bar,
                get_number(seconds, i) > budget ? COLOR_ERROR : with_alpha(COLOR_PLAYING, 0x88), 0);
    }
    ui_rect title = cut_top(&gutter, TITLE_HEIGHT);
    const char *peak = ph_arena_format(&e->scratch, "%.*f ms", max < 0.01 ? 2 : 0, max * 1000);
    if (gutter.height >= TITLE_HEIGHT) {
        ui_label(title, "Tick cost", UI_SMALL, COLOR_TEXT_FAINT);
        title = cut_top(&gutter, TITLE_HEIGHT);
    } else {
        title.height += gutter.height;
    }
    ui_label(title, peak, UI_SMALL, max > budget ? COLOR_ERROR : COLOR_TEXT_FAINT);
    return (uint64_t)hovered_tick;
}

static void draw_cost_row(editor *e, const char *name, double seconds, double total_seconds) {
    ui_rect row = ui_reserve((ui_point){COST_ROW_WIDTH, TITLE_HEIGHT + 2});
    const float width = row.width * (float)fmin(seconds / total_seconds, 1);
    ui_fill((ui_rect){row.x, row.y, width, row.height}, COLOR_SELECTED, 2);
    cut_left(&row, SPACING / 2);
    label_right(&row, ph_arena_format(&e->scratch, "%.3f ms ", seconds * 1000), UI_MONO,
                COLOR_TEXT_SOFT);
    ui_label(row, name, UI_REGULAR, COLOR_TEXT);
}

// Returns the sum of `costs`.
static double draw_cost_group(editor *e, const char *title, ph_value costs, double total_seconds) {
    if (costs.count > 0) ui_paragraph(title, UI_SMALL, COLOR_TEXT_FAINT);
    double sum = 0;
    for (uint32_t i = 0; i < costs.count; i++) {
        const double seconds = get_number_or(&costs.items[i], "seconds", 0);
        draw_cost_row(e, get_text(&costs.items[i], "name"), seconds, total_seconds);
        sum += seconds;
    }
    return sum;
}

void chart_draw_cost_tooltip(editor *e, uint64_t tick) {
    const ph_value *cost =
        query_request(&e->queries[QUERY_TICK_COST], CALL(e, tick_cost, .tick = count_value(tick)));
    const double seconds = get_number_or(cost, "seconds", 0);
    if (seconds <= 0) return;
    ui_begin_tooltip();
    ui_paragraph(ph_arena_format(&e->scratch, "Tick %" PRIu64 ": %.3f ms",
                                 get_count_or(cost, "tick", 0), seconds * 1000),
                 UI_STRONG, COLOR_TEXT);
    const double listed = draw_cost_group(e, "By system", get_array(cost, "systems"), seconds);
    draw_cost_row(e, "other", fmax(seconds - listed, 0), seconds);
    draw_cost_group(e, "The game, by behaviour", get_array(cost, "behaviours"), seconds);
    ui_end_tooltip();
}

// The plot

typedef struct plot {
    const time_scale *scale;
    double min, max;
    uint32_t axis_count;
} plot;

static bool get_component(const ph_value *value, uint32_t axis, double *number) {
    if (value->kind != PH_VALUE_ARRAY) return axis == 0 && ph_value_as_number(value, number);
    return axis < value->count && ph_value_as_number(&value->items[axis], number);
}

static void extend_range(plot *p, ph_value values) {
    double number;
    for (uint32_t i = 0; i < values.count; i++) {
        for (uint32_t axis = 0;
             axis < MAX_PLOT_AXES && get_component(&values.items[i], axis, &number); axis++) {
            p->min = fmin(p->min, number);
            p->max = fmax(p->max, number);
            p->axis_count = PH_MAX(p->axis_count, axis + 1);
        }
    }
}

static ui_color get_axis_color(const plot *p, uint32_t axis) {
    return p->axis_count == 1 ? COLOR_ACCENT : axis_colors[axis];
}

static float value_to_y(const plot *p, double number) {
    const ui_rect rect = rect_inset(p->scale->rect, 0, CHART_MARGIN);
    const double fraction = p->max > p->min ? (number - p->min) / (p->max - p->min) : 0.5;
    return rect.y + rect.height * (float)(1 - fraction);
}

static void draw_series(editor *e, const plot *p, const ph_value *series, uint8_t alpha) {
    const ph_value ticks = get_array(series, "ticks"), values = get_array(series, "values");
    const uint32_t count = PH_MIN(ticks.count, values.count);
    ui_point *points = PH_ARENA_NEW(&e->scratch, ui_point, count);
    for (uint32_t axis = 0; axis < p->axis_count; axis++) {
        uint32_t used = 0;
        for (uint32_t i = 0; i <= count; i++) {
            double number;
            if (i < count && get_component(&values.items[i], axis, &number)) {
                const float x = scale_x(p->scale, get_number(ticks, i));
                if (x >= p->scale->rect.x - SPACING)
                    points[used++] = (ui_point){x, value_to_y(p, number)};
                continue;
            }
            if (used > 1) ui_stroke(points, used, with_alpha(get_axis_color(p, axis), alpha), 1.5f);
            used = 0;
        }
    }
}

// Queries the exact value, since the nearest plotted sample may be several ticks away.
static void draw_readout(editor *e, const plot *p) {
    const timeline_view *t = &e->timeline;
    const ph_value *value = query_request(
        &e->queries[QUERY_READOUT],
        CALL(e, get, .target = ph_value_text(t->plot_target), .key = ph_value_text(t->plot_key)));
    const char *texts[MAX_PLOT_AXES];
    uint32_t count = 0;
    float width = SPACING;
    for (double number; count < p->axis_count && get_component(value, count, &number); count++) {
        const char *label = p->axis_count > 1 ? axis_names[count] : "";
        texts[count] = ph_arena_format(&e->scratch, "%s%s%.5g", label, label[0] ? " " : "",
                                       fabs(number) < 1e-5 ? 0 : number);
        width += ui_measure(texts[count], UI_MONO).x + SPACING;
    }
    if (count == 0) return;
    const ui_rect lane = p->scale->rect;
    const float x = roundf(scale_x(p->scale, (double)scrub_get_tick(e)));
    const bool fits_right = x + SPACING + width < lane.x + lane.width;
    ui_rect tag = {fits_right ? x + SPACING : x - SPACING - width, lane.y + CHART_MARGIN, width,
                   17};
    if (tag.x < lane.x) return;
    ui_fill(tag, COLOR_SHADE, 3);
    cut_left(&tag, SPACING);
    for (uint32_t i = 0; i < count; i++) label_left(&tag, texts[i], UI_MONO, get_axis_color(p, i));
}

static void draw_legend(const plot *p, ui_rect row) {
    for (uint32_t axis = 0; p->axis_count > 1 && axis < p->axis_count; axis++)
        label_left(&row, axis_names[axis], UI_SMALL, axis_colors[axis]);
}

void chart_draw_plot(editor *e, const time_scale *s, ui_rect gutter) {
    const timeline_view *t = &e->timeline;
    const bucket_range b = chart_get_buckets(e, s, 3);
    query *q = &e->queries[QUERY_PLOT];
    const ph_value *result =
        query_request(q, CALL(e, plot, .target = ph_value_text(t->plot_target),
                              .key = ph_value_text(t->plot_key), .wait = ph_value_bool(false),
                              .first = b.first, .last = b.last, .buckets = b.count));
    plot p = {s, HUGE_VAL, -HUGE_VAL, 0};
    extend_range(&p, get_array(result, "values"));
    extend_range(&p, get_array(result, "old.values"));
    if (p.axis_count == 0) {
        placeholder_draw(s->rect, q->error.code ? q->error.message : "Computing…");
        return;
    }
    if (p.min < 0 && p.max > 0)
        ui_fill((ui_rect){s->rect.x, roundf(value_to_y(&p, 0)), s->rect.width, 1}, COLOR_BORDER, 0);
    draw_series(e, &p, ph_value_member(result, "old"), 0x58);
    draw_series(e, &p, result, 0xff);
    draw_readout(e, &p);
    ui_label(cut_top(&gutter, TITLE_HEIGHT + 2), ph_arena_format(&e->scratch, "%.4g", p.max),
             UI_SMALL, COLOR_TEXT_FAINT);
    ui_label(cut_bottom(&gutter, TITLE_HEIGHT + 2), ph_arena_format(&e->scratch, "%.4g", p.min),
             UI_SMALL, COLOR_TEXT_FAINT);
    draw_legend(&p, gutter);
}

// Field selection

typedef struct choices {
    ph_arena *arena;
    const char *target;
    ph_value *titles;
    ph_member *fields; // by title: [target, key]
    uint32_t count;
} choices;

const char *format_field_title(ph_arena *arena, const char *target, const char *key) {
    const char *colon = strchr(target, ':');
    return ph_arena_format(arena, "%s%s%s", colon ? colon + 1 : target, key[0] ? " · " : "", key);
}

static bool is_numeric(const ph_value *value) {
    return value->kind == PH_VALUE_BOOL ||
           (get_component(value, 0, &(double){0}) && value->count <= MAX_PLOT_AXES);
}

static void add_choice(choices *c, const char *key) {
    if (c->count == MAX_CHOICES) return;
    const char *title = format_field_title(c->arena, c->target, key);
    const ph_value field = texts_value((const char *[]){c->target, key}, 2, c->arena);
    c->fields[c->count] = (ph_member)MEMBER(title, field);
    c->titles[c->count++] = ph_value_text(title);
}

static void add_numeric_fields(choices *c, const ph_value *value, const char *key, uint32_t depth) {
    if (is_numeric(value)) add_choice(c, key);
    for (uint32_t i = 0; i < value->count && depth < MAX_KEY_DEPTH && c->count < MAX_CHOICES; i++) {
        const char *dot = key[0] ? "." : "";
        if (value->kind == PH_VALUE_TABLE) {
            const ph_member *member = &value->members[i];
            add_numeric_fields(c, &member->value,
                               ph_arena_format(c->arena, "%s%s%s", key, dot, member->key),
                               depth + 1);
        } else if (value->kind == PH_VALUE_ARRAY) {
            add_numeric_fields(c, &value->items[i], ph_arena_format(c->arena, "%s.%u", key, i),
                               depth + 1);
        }
    }
}

// Adds the numeric fields of `target`. Returns false until `q` has returned.
static bool add_target_fields(choices *c, query *q, const char *target, bool refreshes) {
    if (refreshes) query_invalidate(q);
    c->target = target;
    const ph_value *table = query_request(
        q, BUILD_COMMAND(c->arena, get, .target = ph_value_text(target), .key = ph_value_text("")));
    if (q->is_current) add_numeric_fields(c, table, "", 0);
    return q->is_current;
}

void chart_draw_chooser(editor *e, ui_rect rect) {
    timeline_view *t = &e->timeline;
    const char *current =
        t->plot_target[0] ? format_field_title(&e->scratch, t->plot_target, t->plot_key) : NULL;
    const bool opens = dropdown_draw("plot", rect, current ? current : "Plot a field…",
                                     current ? COLOR_TEXT : COLOR_TEXT_FAINT);
    if (!opens && !ui_popup_is_open("plot")) return;
    choices c = {&e->scratch, .titles = PH_ARENA_NEW(&e->scratch, ph_value, MAX_CHOICES),
                 .fields = PH_ARENA_NEW(&e->scratch, ph_member, MAX_CHOICES)};
    const char *selected = editor_get_primary(e)[0] ? editor_get_primary(e) : "camera";
    bool is_ready = add_target_fields(&c, &e->queries[QUERY_PLOT_FIELDS], selected, opens);
    is_ready &= add_target_fields(&c, &e->queries[QUERY_STATE_FIELDS], "state", opens);
    const char *title = chooser_draw(
        e, &(chooser){"plot", opens, rect, "Find a field",
                      .choices = ph_value_array(c.titles, is_ready ? c.count : 0),
                      .is_loading = !is_ready, .offers_none = is_ready, .current = current});
    if (!title) return;
    const ph_value fields = ph_value_table(c.fields, c.count);
    TEXT_COPY(t->plot_target, get_text(ph_value_member(&fields, title), "0"));
    TEXT_COPY(t->plot_key, get_text(ph_value_member(&fields, title), "1"));
}
