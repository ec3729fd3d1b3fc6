// The scene's contents other than objects: singleton tables, materials, lights and so on.
#include "base/strings.h"
#include "base/target_syntax.h"
#include "editor/actions.h"
#include "editor/panels/form_view.h"
#include "editor/panels/window_panels.h"

#include <playhead/editing.h>

#define ENTRY_HEIGHT 24.0f
#define GROUP_HEIGHT 30.0f

static const struct kind {
    const char *name, *title;
    icon icon;
    bool is_single;
    action_id add_action; // ACTION_COUNT for a single table
} kinds[] = {
    {"camera", "Camera", ICON_CAMERA, true, ACTION_COUNT},
    {"sun", "Sun", ICON_LIGHT, true, ACTION_COUNT},
    {"sky", "Sky", ICON_ORBIT, true, ACTION_COUNT},
    {"finish", "Finish", ICON_EYE, true, ACTION_COUNT},
    {"physics", "Physics", ICON_BODY, true, ACTION_COUNT},
    {"state", "Game state", ICON_TUNE, true, ACTION_COUNT},
    {"players", "Players", ICON_PLAY, true, ACTION_COUNT},
    {"material", "Materials", ICON_MATERIAL, false, ACTION_ADD_MATERIAL},
    {"light", "Lights", ICON_LIGHT, false, ACTION_ADD_LIGHT},
    {"mover", "Movers", ICON_RETRY, false, ACTION_ADD_MOVER},
    {"sound", "Sounds", ICON_PLAY, false, ACTION_ADD_SOUND},
    {"rig", "Rigs", ICON_CAMERA, false, ACTION_ADD_RIG},
    {"terrain", "Terrain", ICON_SMOOTH, false, ACTION_ADD_TERRAIN},
    {"tunable", "Tunables", ICON_TUNE, false, ACTION_ADD_TUNABLE},
    {"layer", "Collision layers", ICON_TRIGGER, false, ACTION_ADD_LAYER},
};

static const action_id entry_menu[] = {ACTION_RENAME, ACTION_DUPLICATE, ACTION_SHARE,
                                       MENU_LINE,     ACTION_DELETE,    MENU_END};

icon get_target_icon(const char *target) {
    const size_t length = strcspn(target, ":");
    for (size_t i = 0; i < PH_COUNT(kinds); i++) {
        if (strlen(kinds[i].name) == length && !strncmp(kinds[i].name, target, length))
            return kinds[i].icon;
    }
    return parse_object_target(target) ? ICON_MESH : ICON_TUNE;
}

static void draw_entry(editor *e, const struct kind *kind, const char *name, ui_rect rect) {
    const char *target =
        name ? ph_arena_format(&e->scratch, "%s:%s", kind->name, name) : kind->name;
    const bool is_selected = ph_workbench_is_selected(e->workbench, target);
    const ui_interaction interaction = row_interact(target, rect, is_selected);
    if (interaction.clicked || (interaction.right_clicked && !is_selected)) {
        editor_select(e, target, e->input.modifiers & KMOD_CTRL ? "toggle" : "replace");
        layout_show(e, "inspector");
    }
    if (interaction.right_clicked && name)
        ui_open_popup("entry-menu", (ui_rect){interaction.pointer.x, interaction.pointer.y, 0, 0});
    rect = rect_inset(rect, SPACING + 2, 0);
    const ui_rect icon_rect = cut_left(&rect, ICON_SIZE);
    ph_value base;
    if (kind->icon == ICON_MATERIAL && ph_world_get(ph_workbench_world(e->workbench), target,
                                                    "base", &e->scratch, &base) == PH_OK) {
        ui_disc((ui_point){icon_rect.x + icon_rect.width / 2, icon_rect.y + icon_rect.height / 2},
                6.5f, get_swatch_color(&base));
    } else {
        icon_draw(kind->icon, icon_rect, COLOR_TEXT_SOFT);
    }
    cut_left(&rect, SPACING);
    ui_label(rect, name ? name : kind->title, UI_REGULAR,
             ph_workbench_is_pending(e->workbench, target, NULL) ? COLOR_PENDING : COLOR_TEXT);
}

static void draw_group(editor *e, const struct kind *kind) {
    const ph_value names =
        get_array(query_request(&e->queries[QUERY_NAMES], CALL(e, names)), kind->name);
    const ui_rect header = ui_reserve((ui_point){0, GROUP_HEIGHT});
    ui_rect row = rect_centred(header, header.width - 2 * SPACING - 4, CONTROL_HEIGHT);
    action_button(e, kind->add_action, cut_right(&row, CONTROL_HEIGHT),
                  (button){.caption.icon = ICON_ADD, .text_color = COLOR_TEXT_SOFT});
    ui_label(row, kind->title, UI_STRONG, COLOR_TEXT_FAINT);
    ui_continue_below(rect_bottom_left(header).y);
    const ui_rows rows = ui_list(names.count, ENTRY_HEIGHT, false);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        draw_entry(e, kind, get_text(&names.items[i], ""), list_row(rows, i));
    }
    ui_continue_below(list_row(rows, names.count).y);
}

void resources_draw(editor *e, ui_rect rect) {
    const bool has_code = editor_get_project(e)->game_target;
    ui_continue_below(ui_begin_area("library", rect, COLOR_PANEL, 0).y + SPACING / 2);
    for (size_t i = 0; i < PH_COUNT(kinds); i++) {
        if (!kinds[i].is_single) {
            draw_group(e, &kinds[i]);
        } else if (text_equal(kinds[i].name, "players")
                       ? has_code && editor_in_play(e)
                       : has_code || !text_equal(kinds[i].name, "state")) {
            const ui_rect row = ui_reserve((ui_point){0, ENTRY_HEIGHT});
            draw_entry(e, &kinds[i], NULL, row);
            ui_continue_below(rect_bottom_left(row).y);
        }
    }
    menu_draw(e, "entry-menu", entry_menu);
    ui_end_area();
}
