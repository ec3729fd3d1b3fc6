#include "editor/viewport/viewport_menus.h"

#include "editor/panels/window_panels.h"
#include "editor/viewport/viewport_tools.h"

// clang-format off
static const action_id view_menu[] = {
    ACTION_VIEW_FRONT, ACTION_VIEW_BACK, ACTION_VIEW_RIGHT, ACTION_VIEW_LEFT, ACTION_VIEW_TOP,
    ACTION_VIEW_BOTTOM, ACTION_ORTHOGRAPHIC, MENU_LINE,
    ACTION_FRAME_SELECTION, ACTION_RESET_CAMERA, ACTION_ALIGN_CAMERA, MENU_LINE,
    ACTION_SIDE_BY_SIDE, MENU_END};
// clang-format on

static void on_context_pick(editor *e, const ph_value *result) {
    (void)result;
    e->viewport.requested_menu = "context-menu";
}

void menus_open_context(editor *e) {
    viewport *v = &e->viewport;
    v->menu_position = e->input.pointer;
    editor_command_then(e,
                        CALL(e, pick, .at = viewport_get_fraction(e, v->menu_position),
                             .aspect = viewport_get_aspect(e), .select = ph_value_text("replace"),
                             .keeps_selection = ph_value_bool(true)),
                        on_context_pick);
}

void menus_open_add(editor *e) { e->viewport.requested_menu = "add-menu"; }

static void draw_context_menu(editor *e) {
    if (!ui_begin_popup("context-menu")) return;
    action_menu_item(e, ACTION_ADD_HERE);
    action_menu_item(e, ACTION_PASTE_HERE);
    ui_menu_separator();
    menu_draw_items(e, editor_get_primary(e)[0] ? object_menu : view_menu);
    ui_end_popup(false);
}

void menus_draw(editor *e) {
    viewport *v = &e->viewport;
    // On a game's own view, the button would cover the corner of its UI.
    if (!editor_in_play(e) || ph_workbench_camera_is_free(e->workbench)) {
        const button b = {
            "view-menu", {ICON_OPEN, "View", UI_REGULAR}, .text_color = COLOR_TEXT_SOFT};
        const ui_rect rect =
            tools_add_bar(e, (ui_rect){v->rect.x + BAR_MARGIN, v->rect.y + BAR_MARGIN,
                                       caption_measure(b.caption) + 2 * BAR_PADDING, BAR_HEIGHT});
        if (button_draw(&b, rect)) ui_open_popup("view-menu", rect);
    }
    menu_draw(e, "view-menu", view_menu);
    if (v->requested_menu) {
        v->drop_position = v->menu_position;
        ui_open_popup(v->requested_menu, (ui_rect){v->menu_position.x, v->menu_position.y, 0, 0});
    }
    v->requested_menu = NULL;
    draw_context_menu(e);
    menu_draw(e, "add-menu", add_menu);
}
