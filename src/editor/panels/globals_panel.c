// The Globals panel: a tree of the game's static variables and of what they point to.
#include "base/strings.h"
#include "editor/panels/changes_panel.h"
#include "editor/panels/form_view.h"
#include "editor/panels/window_panels.h"
#include "editor/widgets/widgets.h"

#include <playhead/editing.h>

#define GLOBAL_ROW_HEIGHT 25.0f
#define FIELD_HEIGHT 21.0f
#define SEARCH_HEIGHT 38.0f
#define INDENT 10.0f
#define LABEL_FRACTION 0.45f

// Rows are requested in blocks, so that scrolling rarely changes the query.
enum { ROW_BLOCK = 64, ROWS_REQUESTED = 4 * ROW_BLOCK, MAX_INDENTS = 8 };

static const ph_value *request_rows(editor *e) {
    const globals_panel *g = &e->globals;
    const uint32_t block = g->first_visible / ROW_BLOCK;
    const ph_value open_ids =
        texts_value((const char *const *)g->open.items, g->open.count, &e->scratch);
    return query_request(&e->queries[QUERY_GLOBALS],
                         CALL(e, globals,
                              .first = count_value((PH_MAX(block, 1) - 1) * (uint64_t)ROW_BLOCK),
                              .count = count_value(ROWS_REQUESTED), .open = open_ids,
                              .search = ph_value_text(g->search)));
}

static bool has_kind(const ph_value *row, const char *kind) {
    return text_equal(get_text(row, "kind"), kind);
}

static void draw_plot_button(editor *e, const ph_value *row, bool is_hovered, ui_rect rect) {
    timeline_view *t = &e->timeline;
    const char *target = get_text(row, "target"), *key = get_text(row, "key");
    const bool is_plotted = text_equal(t->plot_target, target) && text_equal(t->plot_key, key);
    if (!has_kind(row, "number") && !has_kind(row, "integer") && !has_kind(row, "bool")) return;
    const ui_interaction interaction = ui_invisible_button(
        ph_arena_format(&e->scratch, "plot:%s", get_text(row, "id")), rect, true);
    if (is_plotted || is_hovered)
        icon_draw(ICON_PLOT, rect,
                  is_plotted            ? COLOR_ACCENT
                  : interaction.hovered ? COLOR_TEXT
                                        : COLOR_TEXT_FAINT);
    if (interaction.tooltip_due) tooltip_draw(is_plotted ? "Stop plotting" : "Plot", NULL);
    if (!interaction.clicked) return;
    TEXT_COPY(t->plot_target, is_plotted ? "" : target);
    TEXT_COPY(t->plot_key, is_plotted ? "" : key);
    if (!is_plotted) layout_show(e, "timeline");
}

static void draw_name(editor *e, const ph_value *row, ui_rect rect) {
    const char *id = get_text(row, "id"), *target = get_text(row, "target");
    const char *key = get_text(row, "key"), *type = get_text(row, "type");
    const uint64_t depth = get_count_or(row, "depth", 0);
    const bool can_open = get_value(row, "open").kind == PH_VALUE_BOOL;
    const bool is_pending = (depth == 0 || get_bool(row, "live")) &&
                            ph_workbench_is_pending(e->workbench, target, depth > 0 ? key : NULL);
    if (is_pending) ui_fill((ui_rect){rect.x, rect.y + 2, 3, rect.height - 4}, COLOR_PENDING, 0);
    const ui_interaction interaction =
        ui_invisible_button(ph_arena_format(&e->scratch, "open:%s", id), rect, true);
    if (interaction.clicked && can_open)
        name_set_assign(&e->globals.open, id, !get_bool(row, "open"));
    if (interaction.tooltip_due && type[0])
        tooltip_draw(ph_arena_format(&e->scratch, "%s %s", target, key), type);
    cut_left(&rect, 2 + INDENT * (float)PH_MIN(depth, MAX_INDENTS));
    const ui_rect arrow = cut_left(&rect, ICON_SIZE + 2);
    if (can_open)
        icon_draw(get_bool(row, "open") ? ICON_OPEN : ICON_CLOSED, arrow, COLOR_TEXT_FAINT);
    ui_label(rect, get_text(row, "label"), UI_MONO,
             is_pending   ? COLOR_PENDING
             : depth == 0 ? COLOR_TEXT
                          : COLOR_TEXT_SOFT);
}

// An address says little, so a pointer to data shows its type.
static const char *summarize_row(editor *e, const ph_value *row) {
    const ph_value value = get_value(row, "values.0");
    if (has_kind(row, "pointer") && value.kind == PH_VALUE_NONE) return "NULL";
    const bool is_address =
        has_kind(row, "pointer") && text_starts_with(get_text(&value, ""), "0x");
    if (is_address || value.kind == PH_VALUE_NONE || (value.kind == PH_VALUE_TABLE && !value.count))
        return get_text(row, "type");
    return summarize_value(&e->scratch, &value);
}

static void draw_row(editor *e, const ph_value *row, ui_rect rect) {
    const bool is_hovered = ui_pointer_is_in(rect);
    if (!has_kind(row, "group")) {
        field_menu_draw(e, ph_arena_format(&e->scratch, "menu:%s", get_text(row, "id")),
                        get_text(row, "target"), get_text(row, "key"), rect);
    }
    draw_name(e, row, cut_left(&rect, floorf(rect.width * LABEL_FRACTION)));
    draw_plot_button(e, row, is_hovered, cut_right(&rect, GLOBAL_ROW_HEIGHT));
    rect = rect_centred(rect, rect.width, FIELD_HEIGHT);
    if (!get_bool(row, "live")) {
        ui_label(rect, summarize_row(e, row), UI_REGULAR, COLOR_TEXT_FAINT);
        return;
    }
    const ph_value target = get_value(row, "target");
    field_draw(e, &(form_field){ph_value_array(&target, 1), row, row, get_text(row, "id")}, rect);
}

static void draw_rows(editor *e, ui_rect rect) {
    const ph_value *result = request_rows(e), rows = get_array(result, "rows");
    const uint64_t first = get_count_or(result, "first", 0),
                   total = get_count_or(result, "total", 0);
    const ui_rows list = ui_list((uint32_t)total, GLOBAL_ROW_HEIGHT, false);
    e->globals.first_visible = list.first;
    for (uint32_t i = list.first; i < list.end; i++) {
        if (i >= first && i - first < rows.count)
            draw_row(e, &rows.items[i - first], list_row(list, i));
    }
    if (total == 0 && e->queries[QUERY_GLOBALS].is_current)
        placeholder_draw(rect, e->globals.search[0] ? "No variable matches"
                                                    : "The game has no static variables");
}

void globals_draw(editor *e, ui_rect rect) {
    globals_panel *g = &e->globals;
    const ui_rect bar = ui_begin_area("find-global", cut_top(&rect, SEARCH_HEIGHT), COLOR_PANEL, 0);
    ui_text_field("search", rect_centred(bar, bar.width - SPACING - 4, CONTROL_HEIGHT), "Search",
                  g->search, sizeof g->search);
    ui_end_area();
    ui_begin_area("globals", rect, COLOR_PANEL, 0);
    if (editor_in_play(e)) {
        draw_rows(e, rect);
    } else {
        placeholder_draw(rect, "The game's static variables show here during play");
    }
    ui_end_area();
}
