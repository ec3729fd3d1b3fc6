#include "editor/panels/changes_panel.h"

#include "base/strings.h"
#include "editor/debug_actions.h"
#include "editor/panels/form_view.h"
#include "editor/panels/source_links.h"
#include "editor/panels/timeline_panel.h"
#include "editor/panels/window_panels.h"
#include "editor/widgets/widgets.h"
#include "protocol/query_values.h"

#include <playhead/json.h>

#include <inttypes.h>

#define BAR_HEIGHT 32.0f
#define CONDITION_WIDTH 58.0f
#define VALUE_WIDTH 90.0f
#define PROGRESS_WIDTH 240.0f

// Commands

static bool is_panel_field(const change_view *view, const ph_value *params) {
    return text_equal(get_text(params, "target"), view->target) &&
           text_equal(get_text(params, "key"), view->key);
}

static void on_query_started(editor *e, const ph_value *unused) {
    (void)unused;
    query_invalidate(&e->queries[QUERY_SEARCH]);
    e->changes.seeks_to_result = true;
}

static void start_query(editor *e, ph_command command) {
    e->changes.seeks_to_result = false;
    editor_command_then(e, command, on_query_started);
    layout_show(e, "changes");
}

// Returns the `tick` that makes a search pass over the change that the panel has gone to, or null.
// A seek stops after a tick's own change, and before a change between ticks.
static ph_value get_search_start(const editor *e, bool is_backward) {
    const ph_value *search = &e->changes.finished_search;
    if (!is_panel_field(&e->changes, ph_value_at(search, "query"))) return (ph_value){0};
    const uint64_t tick = get_count_or(search, "result.tick", UINT64_MAX);
    const bool is_at_change = get_text(search, "result.cause")[0] && tick == e->status.tick;
    if (!is_at_change || get_bool(search, "result.between_ticks") == is_backward)
        return (ph_value){0};
    return count_value(is_backward ? tick - 1 : tick);
}

static void find_change(editor *e, bool is_backward) {
    ph_command command =
        CALL(e, last_write, .target = ph_value_text(e->changes.target),
             .key = ph_value_text(e->changes.key), .tick = get_search_start(e, is_backward),
             .wait = ph_value_bool(false));
    if (!is_backward) command.method = command_table[COMMAND_NEXT_WRITE].method;
    start_query(e, command);
}

static void find_previous_change(editor *e) { find_change(e, true); }
static void find_next_change(editor *e) { find_change(e, false); }
static void show_condition(editor *e) { layout_show(e, "changes"); }

static void plot_field(editor *e) {
    TEXT_COPY(e->timeline.plot_target, e->changes.target);
    TEXT_COPY(e->timeline.plot_key, e->changes.key);
    layout_show(e, "timeline");
}

static const struct {
    const char *name, *title;
    icon icon;
    void (*run)(editor *e);
    bool has_button;
} field_actions[] = {
    {"previous-change", "Previous change", ICON_STEP_BACK, find_previous_change, true},
    {"next-change", "Next change", ICON_STEP, find_next_change, true},
    {"plot-field", "Plot", ICON_PLOT, plot_field, true},
    {"condition", "Find or pause on a value…", ICON_PAUSE, show_condition, false},
};

void field_menu_draw(editor *e, const char *name, const char *target, const char *key,
                     ui_rect rect) {
    if (!editor_in_play(e)) return;
    if (ui_is_right_clicked(rect)) {
        ui_open_popup(name, (ui_rect){rect.x, rect.y, 0, rect.height});
        TEXT_COPY(e->changes.target, target);
        TEXT_COPY(e->changes.key, key);
    }
    if (!ui_begin_popup(name)) return;
    for (size_t i = 0; i < PH_COUNT(field_actions); i++) {
        ui_rect icon_rect;
        if (ui_menu_item(field_actions[i].name, field_actions[i].title, NULL, true, &icon_rect))
            field_actions[i].run(e);
        icon_draw(field_actions[i].icon, icon_rect, COLOR_TEXT_SOFT);
    }
    ui_end_popup(false);
}

// The bar

// Text that is not JSON is a string, so that an option needs no quotes.
static ph_value parse_value(editor *e) {
    const char *text = e->changes.value;
    ph_value value;
    const ph_bytes json = {(const uint8_t *)text, strlen(text)};
    return ph_json_read(json, &e->scratch, &value, &(ph_error){0}) == PH_OK ? value
                                                                            : ph_value_text(text);
}

static bool draw_bar_button(const char *name, caption c, bool is_on, bool is_enabled,
                            ui_rect *bar) {
    return button_draw(&(button){.name = name,
                                 .caption = c,
                                 .fill = is_on        ? COLOR_PAUSED
                                         : is_enabled ? COLOR_CONTROL
                                                      : COLOR_NONE,
                                 .disabled = !is_enabled},
                       cut_button(bar, c));
}

static void draw_operator_chooser(editor *e, ui_rect rect) {
    const ph_type *operators = &ph_type_comparison_operator;
    const char *current = operators->options[e->changes.operator_index];
    const char *choice = chooser_draw(
        e,
        &(chooser){"operator", dropdown_draw("operator", rect, current, COLOR_TEXT), rect,
                   .choices = texts_value(operators->options, operators->option_count, &e->scratch),
                   .current = current});
    if (choice) e->changes.operator_index = option_find(operators, choice);
}

static void draw_condition(editor *e, const ph_value *search, ui_rect *bar) {
    change_view *view = &e->changes;
    const ph_value target = ph_value_text(view->target), key = ph_value_text(view->key);
    const ph_value condition =
        ph_value_text(ph_type_comparison_operator.options[view->operator_index]);
    const bool has_value = view->value[0], is_armed = get_text(search, "pause_when.target")[0];
    const caption pause = {.text = is_armed ? "Don't pause" : "Pause when"};
    if (draw_bar_button("pause-when", pause, is_armed, is_armed || has_value, bar)) {
        editor_command(e, is_armed ? CALL(e, pause_when)
                                   : CALL(e, pause_when, .target = target, .key = key,
                                          .condition = condition, .value = parse_value(e)));
    }
    if (draw_bar_button("find-tick", (caption){.text = "Find tick"}, false, has_value, bar)) {
        start_query(e, CALL(e, find_tick, .target = target, .key = key, .condition = condition,
                            .value = parse_value(e), .wait = ph_value_bool(false)));
    }
    ui_text_field("value", cut_right(bar, VALUE_WIDTH), "Value", view->value, sizeof view->value);
    cut_right(bar, SPACING / 2);
    draw_operator_chooser(e, cut_right(bar, CONDITION_WIDTH));
    cut_right(bar, 2 * SPACING);
}

static void draw_bar(editor *e, const ph_value *search, ui_rect rect) {
    ui_rect bar = ui_begin_area("change-bar", rect, COLOR_PANEL, 0);
    bar = rect_centred(bar, bar.width - 2 * SPACING, CONTROL_HEIGHT);
    draw_condition(e, search, &bar);
    for (size_t i = PH_COUNT(field_actions); i-- > 0;) {
        const caption c = {field_actions[i].icon, field_actions[i].title, UI_REGULAR};
        if (field_actions[i].has_button &&
            draw_bar_button(field_actions[i].name, c, false, true, &bar))
            field_actions[i].run(e);
    }
    ui_label(bar, format_field_title(&e->scratch, e->changes.target, e->changes.key), UI_STRONG,
             COLOR_TEXT);
    ui_end_area();
}

// The result

static const char *format_condition(editor *e, const ph_value *params) {
    const ph_value value = get_value(params, "value");
    return ph_arena_format(
        &e->scratch, "%s %s %s",
        format_field_title(&e->scratch, get_text(params, "target"), get_text(params, "key")),
        get_text(params, "condition"), summarize_value(&e->scratch, &value));
}

static void draw_progress(editor *e, ui_rect row) {
    label_left(&row, "Searching", UI_REGULAR, COLOR_TEXT_SOFT);
    ui_rect track = rect_centred(cut_left(&row, PROGRESS_WIDTH), PROGRESS_WIDTH, 6);
    ui_fill(track, COLOR_CONTROL, 3);
    track.width *= (float)e->status.query_progress;
    ui_fill(track, COLOR_ACCENT, 3);
    cut_left(&row, SPACING);
    const button cancel = {.name = "cancel-query", .caption.text = "Cancel", .fill = COLOR_CONTROL};
    if (button_draw(&cancel, cut_left(&row, caption_measure(cancel.caption))))
        SEND(e, cancel_query);
}

static void draw_summary(editor *e, const ph_value *search, ui_rect bounds) {
    const ph_value result = get_value(search, "result");
    const uint64_t tick = get_count_or(&result, "tick", UINT64_MAX);
    ui_rect row = rect_inset(bounds, SPACING, 0);
    if (get_array(&result, "stack").count > 0 &&
        draw_bar_button("debug-write", (caption){.text = "Debug this write"}, false, true, &row))
        debug_last_write(e, e->changes.target, e->changes.key, tick);
    if (tick != UINT64_MAX) {
        if (row_interact("found-tick", bounds, false).clicked) scrub_seek(e, tick);
        label_left(&row, ph_arena_format(&e->scratch, "Tick %" PRIu64, tick), UI_STRONG,
                   COLOR_ACCENT);
    }
    if (get_text(search, "query.condition")[0]) {
        label_left(&row, tick == UINT64_MAX ? "At no tick is" : "is the first at which", UI_REGULAR,
                   COLOR_TEXT_SOFT);
        label_left(&row, format_condition(e, ph_value_at(search, "query")), UI_MONO, COLOR_TEXT);
        return;
    }
    const ph_value old_value = get_value(&result, "old"), new_value = get_value(&result, "new");
    if (tick != UINT64_MAX) {
        label_left(&row, summarize_value(&e->scratch, &old_value), UI_MONO, COLOR_TEXT_SOFT);
        label_left(&row, "to", UI_REGULAR, COLOR_TEXT_FAINT);
    }
    label_left(&row, summarize_value(&e->scratch, &new_value), UI_MONO, COLOR_TEXT);
    ui_label(row, get_text(&result, "message"), UI_REGULAR, COLOR_TEXT_SOFT);
}

static void draw_outcome(editor *e, const ph_value *search, ui_rect bounds) {
    const ui_rect row = rect_inset(bounds, SPACING, 0);
    if (get_bool(search, "running")) {
        draw_progress(e, row);
    } else if (get_text(search, "error")[0]) {
        ui_label(row, get_text(search, "error"), UI_REGULAR, COLOR_ERROR);
    } else if (get_value(search, "result").kind != PH_VALUE_NONE) {
        draw_summary(e, search, bounds);
    }
}

static void draw_result(editor *e, const ph_value *search, ui_rect rect) {
    const bool has_outcome = is_panel_field(&e->changes, ph_value_at(search, "query"));
    const bool is_armed = get_text(search, "pause_when.target")[0];
    const ph_value stack = get_array(has_outcome ? search : NULL, "result.stack");
    const uint32_t first_frame = (uint32_t)is_armed + 1;
    ui_begin_area("changes", rect, COLOR_PANEL, 0);
    const ui_rows rows = ui_list(first_frame + stack.count, ROW_HEIGHT, false);
    if (is_armed) {
        ui_rect row = rect_inset(list_row(rows, 0), SPACING, 0);
        label_left(&row, "The play pauses when", UI_REGULAR, COLOR_PAUSED);
        ui_label(row, format_condition(e, ph_value_at(search, "pause_when")), UI_MONO, COLOR_TEXT);
    }
    if (has_outcome) draw_outcome(e, search, list_row(rows, first_frame - 1));
    for (uint32_t i = PH_MAX(rows.first, first_frame); i < rows.end; i++) {
        const ph_value *item = &stack.items[i - first_frame];
        const ph_stack_frame frame = {get_text(item, "function"), get_text(item, "file"),
                                      (uint32_t)get_count_or(item, "line", 0)};
        stack_frame_draw(e, ph_arena_format(&e->scratch, "call:%u", i - first_frame), &frame,
                         list_row(rows, i));
    }
    ui_end_area();
}

static void seek_to_new_result(editor *e, const query *search) {
    if (!e->changes.seeks_to_result || !search->is_current || get_bool(&search->result, "running"))
        return;
    e->changes.seeks_to_result = false;
    const uint64_t tick = get_count_or(&search->result, "result.tick", UINT64_MAX);
    if (tick != UINT64_MAX) SEND(e, seek, .tick = count_value(tick));
}

// Returns `query_status`, except that a comparison or a debug copy does not replace the result.
static ph_value request_search(editor *e) {
    change_view *view = &e->changes;
    const ph_value *latest = query_request(&e->queries[QUERY_SEARCH], CALL(e, query_status));
    const char *method = get_text(latest, "query.method");
    if (text_equal(method, "compare") || text_equal(method, "debug_tick")) {
        return table_with(&e->scratch, view->finished_search,
                          (ph_member)MEMBER("pause_when", get_value(latest, "pause_when")));
    }
    ph_arena_reset(&view->arena);
    view->finished_search =
        get_bool(latest, "running") ? (ph_value){0} : ph_value_copy(&view->arena, latest);
    return *latest;
}

void changes_draw(editor *e, ui_rect rect) {
    if (!editor_in_play(e) || !e->changes.target[0]) {
        ui_begin_area("changes", rect, COLOR_PANEL, 0);
        placeholder_draw(rect, "During play, right-click a field to find what changed it");
        ui_end_area();
        return;
    }
    const ph_value search = request_search(e);
    seek_to_new_result(e, &e->queries[QUERY_SEARCH]);
    draw_bar(e, &search, cut_top(&rect, BAR_HEIGHT));
    if (rect.height > 0) draw_result(e, &search, rect);
}
