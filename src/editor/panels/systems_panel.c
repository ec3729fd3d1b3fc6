// The Systems panel: running, rejected and missing systems.
#include "base/strings.h"
#include "editor/panels/form_view.h"
#include "editor/panels/window_panels.h"
#include "editor/widgets/widgets.h"

#define NAME_WIDTH 220.0f
#define STATE_WIDTH 80.0f

static ph_value get_systems(editor *e) {
    if (!editor_in_play(e)) return (ph_value){0};
    return get_array(query_request(&e->queries[QUERY_SYSTEMS], CALL(e, systems)), "");
}

static bool is_running(const ph_value *system) {
    return text_equal(get_text(system, "state"), "running");
}

uint32_t count_missing_systems(editor *e) {
    const ph_value all = get_systems(e);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.count; i++) count += !is_running(&all.items[i]);
    return count;
}

static void draw_system(editor *e, const ph_value *system, ui_rect bounds) {
    const char *name = get_text(system, "name"), *problem = get_text(system, "problem");
    const char *target = get_text(system, "target");
    const ui_interaction interaction =
        row_interact(name, bounds, ph_workbench_is_selected(e->workbench, target));
    if (interaction.clicked && target[0]) {
        editor_select(e, target, "replace");
        layout_show(e, "inspector");
    }
    const ui_color color = !is_running(system) ? COLOR_ERROR
                           : problem[0]        ? COLOR_PAUSED
                                               : COLOR_PLAYING;
    ui_rect row = rect_inset(bounds, SPACING + 4, 0);
    icon_left(&row,
              !is_running(system) ? ICON_ERROR
              : problem[0]        ? ICON_WARNING
                                  : ICON_CHECK,
              color);
    ui_label(cut_left(&row, NAME_WIDTH),
             get_bool(system, "of_game") ? ph_arena_format(&e->scratch, "%s (game)", name) : name,
             UI_REGULAR, COLOR_TEXT);
    ui_label(cut_left(&row, STATE_WIDTH), format_key_label(&e->scratch, get_text(system, "state")),
             UI_REGULAR, color);
    const char *message = problem[0] ? problem : get_text(system, "said");
    if (ui_label(row, message, UI_REGULAR, COLOR_TEXT_SOFT) && interaction.tooltip_due)
        tooltip_draw(message, NULL);
}

// Lists systems with a problem first.
void system_list_draw(editor *e, ui_rect rect) {
    const ph_value all = get_systems(e);
    ui_begin_area("system-list", rect, COLOR_PANEL, 0);
    if (all.count == 0) placeholder_draw(rect, "The systems that run show here during play");
    const ui_rows rows = ui_list(all.count, ROW_HEIGHT, false);
    for (uint32_t i = 0, row = 0; i < 2 * all.count; i++) {
        const ph_value *system = &all.items[i % all.count];
        if ((get_text(system, "problem")[0] != '\0') != (i < all.count)) continue;
        if (row >= rows.first && row < rows.end) draw_system(e, system, list_row(rows, row));
        row++;
    }
    ui_end_area();
}
