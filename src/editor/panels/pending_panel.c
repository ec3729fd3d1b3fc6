// The live edits that are not kept yet, to keep or discard.
#include "base/qualified_targets.h"
#include "editor/actions.h"
#include "editor/panels/form_view.h"
#include "editor/panels/window_panels.h"

#define EDIT_HEIGHT 28.0f

// Queries start at a multiple of ROW_BLOCK, so most scrolling needs no new query.
enum { ROW_BLOCK = 32 };

// Requests the visible rows and a margin around them. The result may be that of an earlier request.
static ph_value request_edits(editor *e, ui_rows visible) {
    if (e->status.pending == 0) return (ph_value){0};
    const uint32_t first = (PH_MAX(visible.first / ROW_BLOCK, 1) - 1) * ROW_BLOCK;
    const uint32_t end = (visible.end / ROW_BLOCK + 2) * ROW_BLOCK;
    const ph_command command =
        CALL(e, pending, .first = count_value(first), .count = count_value(end - first),
             .details = ph_value_bool(true));
    return get_array(query_request(&e->queries[QUERY_PENDING], command), "");
}

uint32_t count_pending_edits(editor *e) { return e->status.pending; }

static void draw_command_button(editor *e, const ph_value *edit, command_id id, ui_rect *row) {
    const char *method = command_table[id].method;
    const button b = {.name = ph_arena_format(&e->scratch, "%s:%s:%s", method,
                                              get_text(edit, "target"), get_text(edit, "key")),
                      .caption.text = format_key_label(&e->scratch, method),
                      .fill = COLOR_POPUP};
    if (!button_draw(&b, cut_button(row, b.caption))) return;
    const ph_value item = TABLE(&e->scratch, MEMBER("target", get_value(edit, "target")),
                                MEMBER("key", get_value(edit, "key")),
                                MEMBER("identity", get_value(edit, "identity")));
    const ph_value only = ph_value_array(&item, 1);
    editor_command(e, id == COMMAND_KEEP ? CALL(e, keep, .only = only)
                                         : CALL(e, discard, .only = only));
}

static void draw_change(editor *e, const ph_value *edit, ui_rect row) {
    const ph_value value = get_value(edit, "value"), authored = get_value(edit, "authored");
    if (is_global_target(get_text(edit, "target"))) {
        ui_label(row, summarize_value(&e->scratch, &value), UI_MONO, COLOR_PENDING);
        return;
    }
    if (!get_text(edit, "key")[0]) {
        ui_label(row, value.kind ? "created" : "deleted", UI_REGULAR, COLOR_PENDING);
        return;
    }
    const char *before = summarize_value(&e->scratch, &authored);
    const float width = ph_min(ui_measure(before, UI_MONO).x, row.width / 2);
    ui_label(cut_left(&row, width), before, UI_MONO, COLOR_TEXT_FAINT);
    icon_draw(ICON_CLOSED, cut_left(&row, ICON_SIZE + SPACING), COLOR_TEXT_FAINT);
    ui_label(row, summarize_value(&e->scratch, &value), UI_MONO, COLOR_PENDING);
}

static void draw_edit(editor *e, const ph_value *edit, ui_rect bounds) {
    const char *target = get_text(edit, "target"), *key = get_text(edit, "key");
    const char *colon = strchr(target, ':');
    ui_rect row = rect_inset(bounds, SPACING, 0), buttons = row;
    draw_command_button(e, edit, COMMAND_DISCARD, &buttons);
    draw_command_button(e, edit, COMMAND_KEEP, &buttons);
    row.width = bounds.width = buttons.width;
    if (row_interact(ph_arena_format(&e->scratch, "%s:%s", target, key), bounds, false).clicked) {
        if (is_global_target(target)) {
            layout_show(e, "globals");
        } else {
            editor_select(e, target, "replace");
        }
    }
    icon_left(&row, get_target_icon(target), COLOR_TEXT_SOFT);
    const float column = floorf(row.width / 5);
    const char *name = colon ? colon + 1 : target, *scene_file = get_text(edit, "scene");
    const char *member = get_prefab_member(target);
    const char *file = member ? get_prefab_path(target, &e->scratch) : scene_file;
    if (file[0]) name = ph_arena_format(&e->scratch, "%s in %s", member ? member : name, file);
    const bool is_inactive =
        !get_bool(edit, "available") || (editor_in_play(e) && !get_bool(edit, "applied"));
    ui_label(cut_left(&row, column), name, UI_REGULAR, is_inactive ? COLOR_TEXT_FAINT : COLOR_TEXT);
    ui_label(cut_left(&row, column), key, UI_MONO, COLOR_TEXT_SOFT);
    draw_change(e, edit, row);
}

void pending_draw(editor *e, ui_rect rect) {
    ui_begin_area("pending", rect, COLOR_PANEL, 0);
    const ui_rows rows = ui_list(e->status.pending, EDIT_HEIGHT, false);
    const ph_value edits = request_edits(e, rows);
    for (const ph_value *edit = edits.items; edit != edits.items + edits.count; edit++) {
        const uint32_t index = (uint32_t)get_count_or(edit, "index", 0);
        if (index >= rows.first && index < rows.end) draw_edit(e, edit, list_row(rows, index));
    }
    if (e->status.pending == 0)
        placeholder_draw(rect, "What you change during play waits here to be kept");
    ui_end_area();
}

void pending_draw_tools(editor *e, ui_rect rect) {
    if (e->status.pending == 0) return;
    action_button_right(e, ACTION_DISCARD, &rect, "Discard all", COLOR_CONTROL);
    action_button_right(e, ACTION_KEEP, &rect, "Keep all", COLOR_PENDING);
}
