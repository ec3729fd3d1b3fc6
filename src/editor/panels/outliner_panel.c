// The object tree. Only the visible rows and a margin around them are queried.
#include "base/strings.h"
#include "base/target_syntax.h"
#include "editor/edit_actions.h"
#include "editor/panels/window_panels.h"

#define OUTLINE_ROW_HEIGHT 24.0f
#define SEARCH_HEIGHT 36.0f
#define INDENT 14.0f

// Queries start at a multiple of ROW_BLOCK, so most scrolling needs no new query.
enum { ROW_BLOCK = 32, ROWS_REQUESTED = 160, MAX_INDENTS = 10 };

static ph_command make_query(editor *e, uint32_t first, uint32_t count, const char *reveal) {
    const outliner *o = &e->outliner;
    return CALL(e, outline, .first = count_value(first), .count = count_value(count),
                .search = ph_value_text(o->search), .reveal = text_or_null(reveal),
                .open =
                    texts_value((const char *const *)o->open.items, o->open.count, &e->scratch));
}

static const ph_value *get_result(const editor *e) { return &e->queries[QUERY_OUTLINE].result; }

static uint32_t get_row_count(const editor *e) {
    return (uint32_t)get_count_or(get_result(e), "total", 0);
}

// Returns NULL if the row is not in the query result.
static const ph_value *get_row(const editor *e, uint32_t index) {
    const ph_value rows = get_array(get_result(e), "rows");
    const uint64_t offset = index - get_count_or(get_result(e), "first", 0);
    return offset < rows.count ? &rows.items[offset] : NULL;
}

// Only the row of a tile map has a `target`, by which it is also expanded.
static const char *get_row_target(editor *e, const ph_value *row) {
    const char *target = get_text(row, "target");
    return target[0] ? target : format_object_target(&e->scratch, get_text(row, "name"));
}

static const char *get_open_key(const char *target) {
    return parse_object_target(target) ? parse_object_target(target) : target;
}

// Selecting

static void select_result_rows(editor *e, const ph_value *result) {
    const ph_value rows = get_array(result, "rows");
    // The row that was clicked comes last, which makes it the primary one.
    const bool is_upward = get_count_or(result, "first", 0) < e->outliner.anchor;
    const char **targets = PH_ARENA_NEW(&e->scratch, const char *, rows.count);
    for (uint32_t i = 0; i < rows.count; i++) {
        targets[is_upward ? rows.count - 1 - i : i] = get_row_target(e, &rows.items[i]);
    }
    SEND(e, select, .targets = texts_value(targets, rows.count, &e->scratch));
}

static void select_from_anchor(editor *e, uint32_t row) {
    const uint32_t first = PH_MIN(row, e->outliner.anchor), last = PH_MAX(row, e->outliner.anchor);
    editor_command_then(e, make_query(e, first, last - first + 1, NULL), select_result_rows);
}

static void select_row(editor *e, uint32_t row) {
    e->outliner.cursor = row;
    if (!(e->input.modifiers & KMOD_SHIFT)) e->outliner.anchor = row;
    if (e->input.modifiers & KMOD_SHIFT || !get_row(e, row)) {
        select_from_anchor(e, row);
    } else {
        editor_select(e, get_row_target(e, get_row(e, row)),
                      e->input.modifiers & KMOD_CTRL ? "toggle" : "replace");
    }
}

void outliner_select_all(editor *e) {
    e->outliner.anchor = 0;
    select_from_anchor(e, UINT32_MAX - 1);
}

void outliner_move_cursor(editor *e, int row_offset) {
    const char *primary = editor_get_primary(e);
    const bool has_cursor = parse_object_target(primary) ||
                            text_starts_with(primary, PH_TILE_MAP_PREFIX) || row_offset < 0;
    const int64_t row = has_cursor ? (int64_t)e->outliner.cursor + row_offset : 0;
    if (row >= 0 && row < get_row_count(e)) select_row(e, (uint32_t)row);
}

void outliner_expand_row(editor *e, int is_expanded) {
    name_set_assign(&e->outliner.open, get_open_key(editor_get_primary(e)), is_expanded);
}

void outliner_find(editor *e) {
    layout_show(e, "outliner");
    e->outliner.starts_searching = true;
}

void outliner_rename(editor *e) {
    outliner *o = &e->outliner;
    layout_show(e, "outliner");
    TEXT_COPY(o->renaming, parse_object_target(editor_get_primary(e)));
    TEXT_COPY(o->scroll_target, o->renaming);
    o->starts_renaming = true;
}

// Expands the tree and scrolls to the primary object whenever the selection changes.
static void follow_selection(editor *e) {
    outliner *o = &e->outliner;
    const char *name = parse_object_target(editor_get_primary(e));
    if (!name) name = "";
    if (text_equal(name, o->primary)) return;
    TEXT_COPY(o->primary, name);
    TEXT_COPY(o->scroll_target, name);
}

static void reveal_scroll_target(editor *e, ui_rows rows) {
    outliner *o = &e->outliner;
    if (!o->scroll_target[0] || !e->queries[QUERY_OUTLINE].is_current) return;
    o->scroll_target[0] = '\0';
    const ph_value revealed = get_value(get_result(e), "revealed");
    if (revealed.kind == PH_VALUE_NONE) return;
    const ph_value ancestors = get_array(&revealed, "ancestors");
    for (uint32_t i = 0; i < ancestors.count; i++) {
        name_set_assign(&o->open, get_text(&ancestors.items[i], ""), true);
    }
    const uint32_t row = (uint32_t)get_count_or(&revealed, "row", 0);
    if (row != o->cursor) o->anchor = o->cursor = row;
    ui_scroll_to(list_row(rows, row));
}

// Rows

static void draw_kind(const ph_value *row, ui_rect rect) {
    static const struct {
        const char *kind;
        icon icon;
        ui_color color;
    } styles[] = {
        {"empty", ICON_EMPTY, COLOR_TEXT_FAINT},      {"mesh", ICON_MESH, COLOR_TEXT_SOFT},
        {"body", ICON_BODY, COLOR_TEXT_SOFT},         {"trigger", ICON_TRIGGER, COLOR_PLAYING},
        {"character", ICON_CHARACTER, COLOR_PLAYING}, {"prefab", ICON_PREFAB, COLOR_ACCENT},
        {"tiles", ICON_TILES, COLOR_ACCENT},
    };
    for (size_t i = 0; i < PH_COUNT(styles); i++) {
        if (!text_equal(styles[i].kind, get_text(row, "kind"))) continue;
        icon_draw(styles[i].icon, rect,
                  get_bool(row, "hidden") ? COLOR_TEXT_DISABLED : styles[i].color);
    }
}

static void draw_name_entry(editor *e, const char *name, ui_rect rect) {
    outliner *o = &e->outliner;
    char text[UI_MAX_TEXT];
    TEXT_COPY(text, name);
    if (o->starts_renaming) ui_focus_next();
    const ui_edit edit = ui_text_entry("new-name", rect, text);
    o->starts_renaming = false;
    if (edit == UI_ENTERED) {
        if (name_set_has(&o->open, name)) name_set_assign(&o->open, text, true);
        edits_rename(e, format_object_target(&e->scratch, name), text);
    }
    if (edit == UI_ENTERED || edit == UI_CANCELLED) o->renaming[0] = '\0';
}

static void open_context_menu(const editor *e, const char *name) {
    ui_open_popup(name, (ui_rect){e->input.pointer.x, e->input.pointer.y, 0, 0});
}

// An already selected row is selected on release, not on press, so that the whole selection can be
// dragged.
static void handle_row_interaction(editor *e, uint32_t index, ui_interaction interaction,
                                   bool is_selected) {
    outliner *o = &e->outliner;
    if (interaction.pressed) o->selects_on_release = is_selected;
    const bool selects =
        o->selects_on_release ? interaction.clicked && !interaction.dragged : interaction.pressed;
    if (selects || (interaction.right_clicked && !is_selected)) select_row(e, index);
    if (interaction.double_clicked) action_run(e, ACTION_FRAME_SELECTION);
    if (interaction.right_clicked) open_context_menu(e, "object-menu");
    o->is_dragging |= interaction.dragged;
}

// Strips the instance's prefix from the name of an object in a prefab instance.
static const char *get_short_name(const ph_value *row) {
    const char *name = get_text(row, "name"), *slash = strrchr(name, '/');
    return slash && slash[1] && get_count_or(row, "depth", 0) > 0 ? slash + 1 : name;
}

static void draw_row(editor *e, uint32_t index, const ph_value *row, ui_rect bounds) {
    outliner *o = &e->outliner;
    const char *name = get_text(row, "name"), *target = get_row_target(e, row);
    const bool is_object = parse_object_target(target);
    const bool is_selected = ph_workbench_is_selected(e->workbench, target);
    const bool is_hidden = get_bool(row, "hidden");
    ui_rect rect = bounds;
    cut_left(&rect, 2 + INDENT * (float)PH_MIN(get_count_or(row, "depth", 0), MAX_INDENTS));
    const ui_rect arrow = cut_left(&rect, ICON_SIZE + 2), kind = cut_left(&rect, ICON_SIZE + 4);
    const ui_rect eye = cut_right(&rect, OUTLINE_ROW_HEIGHT + 4);
    if (is_object && text_equal(name, o->renaming)) {
        draw_kind(row, kind);
        draw_name_entry(e, name, rect);
        return;
    }

    const bool can_open = get_value(row, "open").kind == PH_VALUE_BOOL && !o->search[0];
    if (can_open && ui_invisible_button(
                        ph_arena_format(&e->scratch, "open:%s", get_open_key(target)), arrow, true)
                        .clicked) {
        name_set_assign(&o->open, get_open_key(target), !get_bool(row, "open"));
    }
    const ui_interaction eye_state = ui_invisible_button(
        ph_arena_format(&e->scratch, "eye:%s", get_open_key(target)), eye, is_object);
    if (eye_state.clicked)
        edits_send(e, &(ph_edit){target, "hidden", ph_value_bool(!is_hidden)}, 1, false);
    if (eye_state.tooltip_due) tooltip_draw(is_hidden ? "Show" : "Hide", NULL);
    const ui_interaction interaction = row_interact(target, bounds, is_selected);
    handle_row_interaction(e, index, interaction, is_selected);

    if (can_open)
        icon_draw(get_bool(row, "open") ? ICON_OPEN : ICON_CLOSED, arrow, COLOR_TEXT_FAINT);
    draw_kind(row, kind);
    if (is_hidden || (is_object && interaction.hovered) || eye_state.hovered) {
        icon_draw(is_hidden ? ICON_EYE_SHUT : ICON_EYE, eye,
                  eye_state.hovered ? COLOR_TEXT : COLOR_TEXT_FAINT);
    }
    cut_left(&rect, SPACING / 2);
    const ui_color text_color = ph_workbench_is_pending(e->workbench, target, NULL) ? COLOR_PENDING
                                : is_hidden ? COLOR_TEXT_FAINT
                                            : COLOR_TEXT;
    if (ui_label(rect, get_short_name(row), UI_REGULAR, text_color) && interaction.tooltip_due)
        tooltip_draw(name, NULL);
}

// Dropping the selection on a row reparents it to that object. Dropping it elsewhere in the panel
// unparents it.
static void continue_drag(editor *e, ui_rect panel, const char *parent) {
    const bool is_over = ui_pointer_is_in(panel) &&
                         !(parent && ph_workbench_is_selected(
                                         e->workbench, format_object_target(&e->scratch, parent)));
    if (ui_pointer_is_down()) {
        if (is_over) tooltip_draw(parent ? "Move under" : "Move to the top level", parent);
        return;
    }
    e->outliner.is_dragging = false;
    if (!is_over) return;
    edits_reparent(e, parent);
    if (parent) name_set_assign(&e->outliner.open, parent, true);
}

static void draw_blank_menu(editor *e) {
    if (!ui_begin_popup("blank-menu")) return;
    action_menu_item(e, ACTION_PASTE);
    ui_menu_separator();
    menu_draw_items(e, add_menu);
    ui_end_popup(false);
}

// Returns the name of the row under the pointer, or NULL.
static const char *draw_rows(editor *e, ui_rect rect) {
    outliner *o = &e->outliner;
    const uint32_t first =
        o->first_visible - PH_MIN(o->first_visible, o->first_visible % ROW_BLOCK + ROW_BLOCK);
    query_request(&e->queries[QUERY_OUTLINE],
                  make_query(e, first, ROWS_REQUESTED, o->scroll_target));

    ui_begin_area("outliner", rect, COLOR_PANEL, 0);
    // One extra, blank row is a target for unparenting and for clearing the selection.
    const ui_rows rows = ui_list(get_row_count(e) + 1, OUTLINE_ROW_HEIGHT, false);
    o->first_visible = rows.first;
    reveal_scroll_target(e, rows);
    const char *hovered_name = NULL;
    for (uint32_t i = rows.first; i < rows.end; i++) {
        const ph_value *row = get_row(e, i);
        if (!row) continue;
        draw_row(e, i, row, list_row(rows, i));
        if (!ui_pointer_is_in(list_row(rows, i)) || get_text(row, "target")[0]) continue;
        hovered_name = get_text(row, "name");
        if (o->is_dragging) ui_outline(list_row(rows, i), COLOR_ACCENT, ROUNDING - 2, 1);
    }
    ui_rect blank = list_row(rows, get_row_count(e));
    blank.height = ph_max(rect_bottom_left(rect).y - blank.y - SPACING, blank.height);
    const ui_interaction interaction = ui_invisible_button("blank", blank, true);
    if (interaction.clicked) editor_select(e, NULL, "replace");
    if (interaction.right_clicked) open_context_menu(e, "blank-menu");
    menu_draw(e, "object-menu", object_menu);
    draw_blank_menu(e);
    if (get_row_count(e) == 0 && e->queries[QUERY_OUTLINE].is_current) {
        placeholder_draw(rect, o->search[0] ? "No object matches" : "Add an object with +");
    }
    ui_end_area();
    return hovered_name;
}

void outliner_draw(editor *e, ui_rect rect) {
    outliner *o = &e->outliner;
    follow_selection(e);
    const ui_rect panel = rect;
    const ui_rect bar = ui_begin_area("find", cut_top(&rect, SEARCH_HEIGHT), COLOR_PANEL, 0);
    if (o->starts_searching) ui_focus_next();
    o->starts_searching = false;
    if (ui_text_field("search", rect_centred(bar, bar.width - SPACING - 4, CONTROL_HEIGHT),
                      "Search, or tag:NAME", o->search, sizeof o->search) &&
        !o->search[0]) {
        TEXT_COPY(o->scroll_target, o->primary);
    }
    ui_end_area();
    const char *hovered_name = draw_rows(e, rect);
    if (o->is_dragging) continue_drag(e, panel, hovered_name);
}

void outliner_draw_tools(editor *e, ui_rect rect) {
    rect = cut_right(&rect, CONTROL_HEIGHT);
    if (icon_button("add", ICON_ADD, "Add to the scene", rect)) ui_open_popup("add-menu", rect);
    menu_draw(e, "add-menu", add_menu);
}
