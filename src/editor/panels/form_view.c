#include "editor/panels/form_view.h"

#include "base/strings.h"
#include "editor/edit_actions.h"
#include "editor/panels/changes_panel.h"
#include "editor/widgets/widgets.h"

#include <ctype.h>

#define HEADER_HEIGHT 28.0f
#define FIELD_ROW_HEIGHT 27.0f
#define FIELD_HEIGHT 23.0f
#define INDENT 12.0f
#define SIDE_BUTTON_WIDTH 22.0f
#define LABEL_FRACTION 0.35f

const char *format_key_label(ph_arena *arena, const char *key) {
    char *label = ph_arena_text(arena, key, strlen(key));
    for (char *c = label; (c = strchr(c, '_'));) *c = ' ';
    const bool is_acronym = strstr(" ccd fov fps ior sdk ", ph_arena_format(arena, " %s ", label));
    for (char *c = label; *c && (c == label || is_acronym); c++)
        *c = (char)toupper((unsigned char)*c);
    return label;
}

static void draw_label_tip(editor *e, const form_field *field, bool pending) {
    const ph_value *row = field->row;
    char range_text[256] = "";
    static const char *const bounds[][2] = {{"min", "from"}, {"above", "above"}, {"max", "up to"}};
    for (size_t i = 0; i < PH_COUNT(bounds); i++) {
        const ph_value *bound = ph_value_member(row, bounds[i][0]);
        if (bound)
            text_append(range_text, sizeof range_text, "%s %s ", bounds[i][1],
                        summarize_value(&e->scratch, bound));
    }
    text_append(range_text, sizeof range_text, "%s", get_text(row, "unit"));
    ui_begin_tooltip();
    ui_paragraph(field->name, UI_MONO, COLOR_TEXT);
    if (range_text[0]) ui_paragraph(range_text, UI_REGULAR, COLOR_TEXT_SOFT);
    if (!get_bool(row, "live"))
        ui_paragraph("Can't change during play", UI_REGULAR, COLOR_TEXT_SOFT);
    if (pending) ui_paragraph("Changed during play, and not kept yet", UI_REGULAR, COLOR_PENDING);
    if (get_bool(row, "overridden"))
        ui_paragraph("Overrides the prefab's value", UI_REGULAR, COLOR_ACCENT);
    ui_end_tooltip();
}

static void draw_label(editor *e, const form_field *field, ui_rect rect) {
    const ph_value *last = &field->targets.items[field->targets.count - 1];
    const bool pending =
        ph_workbench_is_pending(e->workbench, get_text(last, ""), get_text(field->row, "key"));
    const bool is_overridden = get_bool(field->row, "overridden");
    const ui_color color = pending ? COLOR_PENDING : is_overridden ? COLOR_ACCENT : COLOR_TEXT_SOFT;
    if (pending || is_overridden)
        ui_fill((ui_rect){rect.x, rect.y + 2, 3, rect.height - 4}, color, 0);
    const char *mark = pending ? "pending" : is_overridden ? "override" : "label";
    const char *name = ph_arena_format(&e->scratch, "%s:%s", mark, field->name);
    if (ui_invisible_button(name, rect, false).tooltip_due) draw_label_tip(e, field, pending);
    cut_left(&rect, SPACING + 2 + INDENT * (float)get_count_or(field->row, "depth", 0));
    cut_right(&rect, 2);
    ui_label(rect, format_key_label(&e->scratch, get_text(field->row, "label")),
             is_overridden ? UI_STRONG : UI_REGULAR, color);
}

// Draws a remove button for a list item, and otherwise a reset button.
static void draw_side_button(editor *e, const form_field *field, bool is_item, ui_rect rect) {
    const ph_value *initial = ph_value_member(field->row, "initial"),
                   value = field_get_value(field);
    const char *name =
        ph_arena_format(&e->scratch, "%s:%s", is_item ? "remove" : "reset", field->name);
    if (is_item) {
        if (icon_button(name, ICON_REMOVE, "Remove this item", rect)) field_remove_item(e, field);
    } else if (ph_value_member(field->row, "suggested")) {
        if (icon_button(name, ICON_REMOVE, "Remove this key", rect))
            field_set(e, field, ALL_AXES, (ph_value){0}, false);
    } else if (ph_value_member(field->row, "overridden")) {
        if (get_bool(field->row, "overridden") &&
            icon_button(name, ICON_UNDO, "Revert to the prefab's value", rect))
            SEND(e, revert_prefab, .targets = field->targets, .key = get_value(field->row, "key"));
    } else if (initial && initial->kind != PH_VALUE_TABLE && !ph_value_equal(initial, &value)) {
        const char *tip =
            ph_arena_format(&e->scratch, "Reset to %s", summarize_value(&e->scratch, initial));
        if (icon_button(name, ICON_UNDO, tip, rect)) field_set(e, field, ALL_AXES, *initial, false);
    }
}

static const char *get_row_key(editor *e, const ph_value *row) {
    const char *path = get_text(row, "path");
    return ph_arena_format(&e->scratch, "%s%s%s", get_text(row, "key"), path[0] ? "." : "", path);
}

void form_draw_field_menu(editor *e, const form_field *field, int axis, ui_rect rect) {
    const char *suffix = axis == ALL_AXES ? "" : ph_arena_format(&e->scratch, ".%d", axis);
    field_menu_draw(e, ph_arena_format(&e->scratch, "menu:%s%s", field->name, suffix),
                    get_text(&field->targets.items[field->targets.count - 1], ""),
                    ph_arena_format(&e->scratch, "%s%s", get_row_key(e, field->row), suffix), rect);
}

static void draw_row(editor *e, const form_field *field, bool is_item, ui_rect rect) {
    form_draw_field_menu(e, field, ALL_AXES, rect);
    const bool is_hovered = ui_pointer_is_in(rect);
    draw_label(e, field, cut_left(&rect, floorf(rect.width * LABEL_FRACTION)));
    rect = rect_centred(rect, rect.width, FIELD_HEIGHT);
    const ui_rect side = cut_right(&rect, SIDE_BUTTON_WIDTH + 2);
    if (editor_in_play(e) && !get_bool(field->row, "live")) {
        const ph_value value = field_get_value(field);
        ui_label(rect, summarize_value(&e->scratch, &value), UI_REGULAR, COLOR_TEXT_FAINT);
        return;
    }
    const ph_value *suggested = ph_value_member(field->row, "suggested");
    if (suggested && field_get_value(field).kind == PH_VALUE_NONE) {
        if (icon_button(ph_arena_format(&e->scratch, "add:%s", field->name), ICON_ADD,
                        "Add this key", cut_right(&rect, rect.height)))
            field_set(e, field, ALL_AXES, *suggested, false);
        ui_label(rect, "none", UI_REGULAR, COLOR_TEXT_FAINT);
        return;
    }
    field_draw(e, field, rect);
    if (is_hovered) draw_side_button(e, field, is_item, rect_inset(side, 1, 0));
}

static const char *get_widget_name(editor *e, const ph_value *row) {
    return get_text(row, "target")[0] ? get_text(row, "label") : get_row_key(e, row);
}

static bool is_list_item(const ph_value *rows, uint32_t index) {
    const uint64_t depth = get_count_or(&rows[index], "depth", 0);
    while (index > 0 && get_count_or(&rows[index], "depth", 0) >= depth) index--;
    return depth > 0 && text_equal(get_text(&rows[index], "kind"), "list");
}

static void draw_rows(editor *e, ph_value targets, ph_value rows) {
    const ui_rows list = ui_list(rows.count, FIELD_ROW_HEIGHT, false);
    const ph_value *array_row = NULL;
    for (uint32_t i = 0; i < list.end; i++) {
        const ph_value *row = &rows.items[i], *own_target = ph_value_member(row, "target");
        if (!array_row || !get_text(row, "path")[0]) array_row = row;
        if (i < list.first) continue;
        const form_field field = {own_target ? ph_value_array(own_target, 1) : targets, row,
                                  array_row, get_widget_name(e, row)};
        draw_row(e, &field, is_list_item(rows.items, i), list_row(list, i));
    }
    ui_continue_below(list_row(list, rows.count).y);
}

// Returns true if the section is expanded.
static bool draw_header(editor *e, ph_value targets, const ph_value *section) {
    const char *title = get_text(section, "title"), *key = get_text(section, "key");
    const ui_rect bounds = ui_reserve((ui_point){0, HEADER_HEIGHT});
    ui_rect rect = bounds;
    ui_fill(rect, COLOR_BAR, 0);
    if (key[0]) {
        const ui_rect side = cut_right(&rect, SIDE_BUTTON_WIDTH + 2);
        const char *tip = ph_arena_format(&e->scratch, "Remove the %s", title);
        if (icon_button(ph_arena_format(&e->scratch, "remove:%s", key), ICON_REMOVE, tip,
                        rect_centred(side, SIDE_BUTTON_WIDTH, SIDE_BUTTON_WIDTH))) {
            edits_set_all(e, targets, key, (ph_value){0});
        }
    }
    const bool is_open = !name_set_has(&e->folded_sections, title);
    if (ui_invisible_button(ph_arena_format(&e->scratch, "section:%s", title), rect, true)
            .clicked) {
        name_set_assign(&e->folded_sections, title, is_open);
    }
    icon_draw(is_open ? ICON_OPEN : ICON_CLOSED, cut_left(&rect, HEADER_HEIGHT), COLOR_TEXT_FAINT);
    ui_label(rect, format_key_label(&e->scratch, title), UI_STRONG, COLOR_TEXT);
    ui_continue_below(rect_bottom_left(bounds).y + (is_open ? SPACING / 2 : 1));
    return is_open;
}

void form_draw(editor *e, const ph_value *result) {
    const ph_value sections = get_array(result, "sections"), targets = get_array(result, "targets");
    for (uint32_t i = 0; i < sections.count; i++) {
        const ph_value *section = &sections.items[i];
        const bool is_headerless =
            (sections.count == 1 && targets.count) || !get_text(section, "title")[0];
        if (is_headerless || draw_header(e, targets, section)) {
            draw_rows(e, targets, get_array(section, "rows"));
        }
    }
}
