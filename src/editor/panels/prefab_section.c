#include "editor/panels/prefab_section.h"

#include "editor/actions.h"
#include "editor/prefab_actions.h"

#define BUTTON_GAP 2.0f
#define BUTTON_ROW_HEIGHT 32.0f

static void draw_actions(editor *e) {
    static const struct {
        action_id id;
        const char *text;
    } buttons[] = {{ACTION_OPEN_PREFAB, "Open"},
                   {ACTION_APPLY_PREFAB, "Apply"},
                   {ACTION_REVERT_PREFAB, "Revert"},
                   {ACTION_UNPACK_PREFAB, "Unpack"}};
    const ui_rect area = ui_reserve((ui_point){0, BUTTON_ROW_HEIGHT});
    ui_rect row = rect_centred(area, area.width - 2 * SPACING - 4, CONTROL_HEIGHT);
    const size_t button_count = PH_COUNT(buttons);
    for (size_t i = 0; i < button_count; i++) {
        const float remaining_count = (float)(button_count - i);
        const float width = floorf((row.width + BUTTON_GAP) / remaining_count) - BUTTON_GAP;
        action_button(e, buttons[i].id, cut_left(&row, width),
                      (button){.caption.text = buttons[i].text, .fill = COLOR_CONTROL});
        cut_left(&row, BUTTON_GAP);
    }
}

static void draw_override(editor *e, const ph_value *target, const char *key, ui_rect rect) {
    ui_fill((ui_rect){rect.x, rect.y + 2, 3, rect.height - 4}, COLOR_ACCENT, 0);
    if (icon_button(ph_arena_format(&e->scratch, "revert:%s", key), ICON_UNDO,
                    "Revert this override", rect_inset(cut_right(&rect, ROW_HEIGHT + 2), 1, 0)))
        SEND(e, revert_prefab, .targets = ph_value_array(target, 1), .key = ph_value_text(key));
    cut_left(&rect, SPACING + 2);
    ui_label(rect, key, UI_REGULAR, COLOR_TEXT_SOFT);
}

void prefab_section_draw(editor *e, const ph_value *inspection) {
    if (!prefabs_can_apply(e)) return;
    draw_actions(e);
    const ph_value targets = get_array(inspection, "targets");
    const ph_value keys = get_array(inspection, "overrides");
    const ui_rows list = ui_list(keys.count, ROW_HEIGHT, false);
    for (uint32_t i = list.first; i < PH_MIN(list.end, keys.count); i++)
        draw_override(e, &targets.items[targets.count - 1], keys.items[i].text, list_row(list, i));
    ui_continue_below(list_row(list, keys.count).y + (keys.count > 0 ? SPACING / 2 : 0));
}
