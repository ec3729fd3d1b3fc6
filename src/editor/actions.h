// One table of every action that a button or shortcut can trigger.
#ifndef PH_ACTIONS_H
#define PH_ACTIONS_H

#include "editor/editor_state.h"
#include "editor/widgets/widgets.h"

typedef enum action_id {
#define ACTION(id, ...) ACTION_##id,
#include "editor/action_list.h"
#undef ACTION
    ACTION_COUNT,
    // Only in menus.
    MENU_LINE,
    MENU_END,
} action_id;

bool action_is_checked(const editor *e, action_id id);
// Does nothing if the action is disabled.
void action_run(editor *e, action_id id);
// Draws its button, with its icon, its tooltip and its shortcuts, and runs it when clicked.
// `style` adds a text and colours.
void action_button(editor *e, action_id id, ui_rect rect, button style);
// Cuts the button from the right of `row`. `text` may be NULL, and `fill` COLOR_NONE.
void action_button_right(editor *e, action_id id, ui_rect *row, const char *text, ui_color fill);
void action_menu_item(editor *e, action_id id);
// Runs the first enabled action with this shortcut; returns false if there is none. If the key
// `is_captured` by the game or a text field, only global actions run.
bool action_handle_key(editor *e, const SDL_KeyboardEvent *key, bool is_captured);

// Returns a text such as "F7 or Ctrl+.", in the scratch arena.
const char *action_format_shortcuts(editor *e, action_id id);

#endif
