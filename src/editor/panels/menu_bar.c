#include "editor/panels/window_panels.h"
#include "workbench/play/program_detection.h"

// clang-format off
static const action_id scene_menu[] = {
    ACTION_NEW_SCENE, ACTION_OPEN_SCENE, ACTION_SAVE, ACTION_SAVE_AS, ACTION_DUPLICATE_SCENE,
    ACTION_REVERT, ACTION_RECOVER, MENU_LINE,
    ACTION_SET_START_SCENE, MENU_LINE,
    ACTION_IMPORT, MENU_LINE,
    ACTION_FULL_SCREEN, ACTION_QUIT, MENU_END};

static const action_id edit_menu[] = {
    ACTION_UNDO, ACTION_REDO, MENU_LINE,
    ACTION_CUT, ACTION_COPY, ACTION_PASTE, MENU_LINE,
    ACTION_DUPLICATE, ACTION_RENAME, ACTION_SHARE, ACTION_UNPARENT, ACTION_DROP_TO_FLOOR, ACTION_DELETE, MENU_LINE,
    ACTION_FIND, ACTION_SELECT_ALL, ACTION_SELECT_NONE, MENU_LINE,
    ACTION_KEEP, ACTION_KEEP_POSES, ACTION_DISCARD, MENU_LINE,
    ACTION_CHOOSE_EDITOR, MENU_END};

const action_id add_menu[] = {
    ACTION_ADD_EMPTY, ACTION_ADD_BOX, ACTION_ADD_SPHERE, ACTION_ADD_CAPSULE, ACTION_ADD_CYLINDER,
    ACTION_ADD_PLANE, ACTION_ADD_QUAD, MENU_LINE,
    ACTION_ADD_PREFAB, ACTION_ADD_MODEL, MENU_LINE,
    ACTION_ADD_LIGHT, ACTION_ADD_MATERIAL, ACTION_ADD_SOUND, ACTION_ADD_MOVER, ACTION_ADD_RIG,
    ACTION_ADD_TUNABLE, ACTION_ADD_LAYER, ACTION_ADD_TERRAIN, ACTION_ADD_TILE_MAP, ACTION_IMPORT_TILED, MENU_END};

static const action_id prefab_menu[] = {
    ACTION_CREATE_PREFAB, ACTION_OPEN_PREFAB, ACTION_CLOSE_PREFAB, MENU_LINE,
    ACTION_APPLY_PREFAB, ACTION_REVERT_PREFAB, ACTION_UNPACK_PREFAB, MENU_END};

static const action_id play_menu[] = {
    ACTION_PLAY, ACTION_PLAY_HERE, ACTION_PAUSE, ACTION_STEP, ACTION_STOP, ACTION_RESTART,
    ACTION_INTERRUPT, MENU_LINE,
    ACTION_START_PAUSED, ACTION_SIMULATE, ACTION_MUTE, ACTION_MAXIMIZE_ON_PLAY, ACTION_SIDE_BY_SIDE, MENU_LINE,
    ACTION_RELOAD, ACTION_CANCEL_BUILD, ACTION_WATCH, MENU_LINE,
    ACTION_LAUNCH, ACTION_ATTACH, ACTION_ATTACH_SOCKET, MENU_END};

static const action_id time_menu[] = {
    ACTION_STEP_BACK, ACTION_GO_TO_START, ACTION_GO_TO_END, MENU_LINE,
    ACTION_TAKE_OVER, ACTION_RESTORE_FUTURE, ACTION_LOOP, ACTION_BOOKMARK, MENU_LINE,
    ACTION_COMPARE, ACTION_DEBUG_TICK, MENU_LINE,
    ACTION_SAVE_RECORDING, ACTION_OPEN_RECORDING, ACTION_SAVE_MOMENT, MENU_END};

const action_id object_menu[] = {
    ACTION_FRAME_SELECTION, MENU_LINE,
    ACTION_CUT, ACTION_COPY, ACTION_PASTE, MENU_LINE,
    ACTION_DUPLICATE, ACTION_RENAME, ACTION_UNPARENT, ACTION_DROP_TO_FLOOR, ACTION_KEEP_POSES, MENU_LINE,
    ACTION_CREATE_PREFAB, ACTION_OPEN_PREFAB, ACTION_APPLY_PREFAB, ACTION_REVERT_PREFAB,
    ACTION_UNPACK_PREFAB, MENU_LINE,
    ACTION_DELETE, MENU_END};
// clang-format on

static const struct {
    const char *name, *title;
    const action_id *items;
} menus[] = {
    {"scene-menu", "Scene", scene_menu}, {"edit-menu", "Edit", edit_menu},
    {"add-menu", "Add", add_menu},       {"prefab-menu", "Prefab", prefab_menu},
    {"play-menu", "Play", play_menu},    {"time-menu", "Time", time_menu},
};

void menu_draw_items(editor *e, const action_id *items) {
    for (const action_id *id = items; *id != MENU_END; id++) {
        if (*id == MENU_LINE) {
            ui_menu_separator();
        } else {
            action_menu_item(e, *id);
        }
    }
}

void menu_draw(editor *e, const char *name, const action_id *items) {
    if (!ui_begin_popup(name)) return;
    menu_draw_items(e, items);
    ui_end_popup(false);
}

void menu_bar_draw(editor *e, ui_rect *row) {
    bool any_is_open = false;
    for (size_t i = 0; i < PH_COUNT(menus); i++) any_is_open |= ui_popup_is_open(menus[i].name);
    for (size_t i = 0; i < PH_COUNT(menus); i++) {
        const bool needs_scene = menus[i].items == add_menu || menus[i].items == prefab_menu;
        if (needs_scene && e->workbench && workbench_has_sdl_game(e->workbench)) continue;
        const bool is_open = ui_popup_is_open(menus[i].name);
        const button b = {.name = menus[i].name,
                          .caption.text = menus[i].title,
                          .fill = is_open ? COLOR_CONTROL : COLOR_NONE};
        const ui_rect rect = cut_left(row, caption_measure(b.caption));
        // While a menu is open, hovering over another title opens that menu.
        if (button_draw(&b, rect) || (any_is_open && !is_open && ui_pointer_is_in(rect))) {
            ui_open_popup(menus[i].name, rect);
        }
    }
    for (size_t i = 0; i < PH_COUNT(menus); i++) menu_draw(e, menus[i].name, menus[i].items);
}
