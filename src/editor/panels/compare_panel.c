// The Compare panel: where the current run first differs from the one that it replaced.
#include "base/target_syntax.h"
#include "editor/panels/timeline_panel.h"
#include "editor/panels/window_panels.h"

#include <playhead/json.h>

#include <inttypes.h>

#define TARGET_WIDTH 200.0f
#define KEY_WIDTH 220.0f

static comparison_input get_input(const editor *e) {
    const ph_workbench_status *status = &e->status;
    return (comparison_input){status->session, status->revision, status->last_tick};
}

void compare_start(editor *e) {
    comparison_view *view = &e->comparison;
    view->input = get_input(e);
    view->is_running = true;
    view->outcome = (ph_value){0};
    SEND(e, compare, .wait = ph_value_bool(false));
    query_invalidate(&e->queries[QUERY_COMPARISON]);
    layout_show(e, "compare");
}

// Copies the outcome, since the next query of any kind replaces it.
static void poll_outcome(editor *e) {
    comparison_view *view = &e->comparison;
    query *q = &e->queries[QUERY_COMPARISON];
    const ph_value *status = query_request(q, CALL(e, query_status));
    if (!q->is_current) return;
    const bool is_comparison = text_equal(get_text(status, "query.method"), "compare");
    view->is_running = is_comparison && get_bool(status, "running");
    ph_arena_reset(&view->arena);
    view->outcome = is_comparison ? ph_value_copy(&view->arena, status) : (ph_value){0};
}

static void update_comparison(editor *e) {
    const comparison_input current = get_input(e);
    const bool is_outdated = memcmp(&current, &e->comparison.input, sizeof current) != 0;
    if (is_outdated && e->status.state == PH_PAUSED && !e->status.querying) compare_start(e);
    if (e->comparison.is_running) poll_outcome(e);
}

// With every digit, since the first difference is often in the last one.
static const char *format_exact_value(ph_arena *arena, ph_value value) {
    if (value.kind == PH_VALUE_NONE) return "absent";
    if (value.kind == PH_VALUE_TABLE) return "present";
    ph_buffer json = {0};
    ph_json_write(&value, &json);
    const char *text = ph_arena_text(arena, (const char *)json.data, json.size);
    ph_buffer_free(&json);
    return text;
}

// A click seeks to `tick`, selects the field's target, and plots the field in both runs.
static void draw_field(editor *e, const ph_value *field, uint64_t tick, bool is_edited,
                       ui_rect rect) {
    const char *target = get_text(field, "target"), *key = get_text(field, "key");
    const char *name = ph_arena_format(&e->scratch, "%s:%s", target, key);
    if (row_interact(name, rect, false).clicked) {
        scrub_seek(e, tick);
        if (get_value(field, "new").kind != PH_VALUE_NONE && !is_global_target(target))
            editor_select(e, target, "replace");
        TEXT_COPY(e->timeline.plot_target, target);
        TEXT_COPY(e->timeline.plot_key, key);
    }
    ui_rect row = rect_inset(rect, SPACING, 0);
    icon_left(&row, get_target_icon(target), COLOR_TEXT_FAINT);
    ui_label(cut_left(&row, TARGET_WIDTH), target, UI_REGULAR, COLOR_TEXT);
    ui_label(cut_left(&row, KEY_WIDTH), key, UI_MONO, COLOR_TEXT_SOFT);
    if (is_edited) label_right(&row, "your edit", UI_REGULAR, COLOR_PENDING);
    const char *old_text = format_exact_value(&e->scratch, get_value(field, "old"));
    ui_label(cut_left(&row, ph_min(ui_measure(old_text, UI_MONO).x, row.width / 2)), old_text,
             UI_MONO, COLOR_TEXT_FAINT);
    icon_draw(ICON_CLOSED, cut_left(&row, ICON_SIZE + SPACING), COLOR_TEXT_FAINT);
    ui_label(row, format_exact_value(&e->scratch, get_value(field, "new")), UI_MONO,
             is_edited ? COLOR_PENDING : COLOR_TEXT);
}

static const char *format_summary(ph_arena *arena, const ph_value *result) {
    const uint64_t tick = get_count_or(result, "tick", 0);
    const uint64_t last_tick = get_count_or(result, "last_tick", 0);
    const uint64_t branch_tick = get_count_or(result, "branch_tick", 0);
    const uint64_t field_count = get_count_or(result, "field_count", 0);
    if (tick) {
        return ph_arena_format(arena,
                               "The new run leaves the old one at tick %" PRIu64 ", in %" PRIu64
                               " field%s. It branched after tick %" PRIu64,
                               tick, field_count, field_count == 1 ? "" : "s", branch_tick);
    }
    if (last_tick == branch_tick) return "The runs have no tick in common yet. Step or play";
    return ph_arena_format(arena, "The runs agree from tick %" PRIu64 " to %" PRIu64,
                           branch_tick + 1, last_tick);
}

static void draw_result(editor *e, const ph_value *result) {
    const ph_value fields = get_array(result, "fields"), edited = get_array(result, "edited");
    const uint64_t tick = get_count_or(result, "tick", get_count_or(result, "last_tick", 0));
    const ui_rows rows = ui_list(1 + fields.count + edited.count, ROW_HEIGHT, false);
    if (row_interact("summary", list_row(rows, 0), false).clicked) scrub_seek(e, tick);
    ui_label(rect_inset(list_row(rows, 0), SPACING, 0), format_summary(&e->scratch, result),
             UI_STRONG, COLOR_TEXT);
    for (uint32_t row = PH_MAX(rows.first, 1); row < rows.end; row++) {
        const bool is_edited = row > fields.count;
        const ph_value *field =
            is_edited ? &edited.items[row - 1 - fields.count] : &fields.items[row - 1];
        draw_field(e, field, tick, is_edited, list_row(rows, row));
    }
}

// Returns NULL if there is a result to show.
static const char *get_placeholder(editor *e) {
    const comparison_view *view = &e->comparison;
    if (!e->status.can_restore_future)
        return "Go back, then reload or edit, to see where the new run leaves the old one";
    if (view->is_running)
        return ph_arena_format(&e->scratch, "Comparing… %.0f%%", e->status.query_progress * 100);
    if (view->input.session != e->status.session) return "Pause to compare";
    if (get_value(&view->outcome, "result").kind == PH_VALUE_TABLE) return NULL;
    const char *error = get_text(&view->outcome, "error");
    return error[0] ? error : "Another query replaced the comparison";
}

void compare_draw(editor *e, ui_rect rect) {
    ui_begin_area("compare", rect, COLOR_PANEL, 0);
    if (e->status.can_restore_future) update_comparison(e);
    const char *placeholder = get_placeholder(e);
    if (placeholder) {
        placeholder_draw(rect, placeholder);
    } else {
        draw_result(e, ph_value_member(&e->comparison.outcome, "result"));
    }
    ui_end_area();
}

void compare_draw_tools(editor *e, ui_rect rect) {
    const button cancel = {"cancel-comparison", .caption.text = "Cancel", .fill = COLOR_CONTROL};
    if (!e->comparison.is_running || !e->status.querying) {
        action_button_right(e, ACTION_COMPARE, &rect, "Compare", COLOR_CONTROL);
    } else if (button_draw(&cancel, cut_button(&rect, cancel.caption))) {
        editor_send(e, COMMAND_CANCEL_QUERY);
    }
}
