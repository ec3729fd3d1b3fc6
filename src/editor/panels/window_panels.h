// The parts of the window, one file each. dock_layout.c gives each its rectangle.
#ifndef PH_WINDOW_PANELS_H
#define PH_WINDOW_PANELS_H

#include "editor/actions.h"

void layout_draw(editor *e, ui_rect rect);
// Draws everything except the viewport, and returns the viewport's rectangle.
ui_rect layout_draw_panels(editor *e, ui_rect rect);

// Removes the width that it uses from `row`.
void menu_bar_draw(editor *e, ui_rect *row);
// Draws the popup `name` if it is open. `items` ends with MENU_END.
void menu_draw(editor *e, const char *name, const action_id *items);
void menu_draw_items(editor *e, const action_id *items);
extern const action_id add_menu[], object_menu[];
void toolbar_draw(editor *e, ui_rect rect);
void status_line_draw(editor *e, ui_rect rect);
// Replaces all panels while the scene fails to load.
void load_error_screen_draw(editor *e, ui_rect rect);

// The functions below require a loaded scene.

// Brings the panel of that name to the front of its dock.
void layout_show(editor *e, const char *name);
// Returns "" if the dock has no panel.
const char *layout_get_active_name(const editor *e, dock_side side);
// Cuts a banner from `available` for each decision that the user must make.
void banners_draw(editor *e, ui_rect *available);

void viewport_draw(editor *e, ui_rect rect);

void outliner_draw(editor *e, ui_rect rect);
void outliner_draw_tools(editor *e, ui_rect rect);
void outliner_find(editor *e);
void outliner_rename(editor *e);
void outliner_select_all(editor *e);
void outliner_move_cursor(editor *e, int row_offset);
void outliner_expand_row(editor *e, int is_expanded);

void resources_draw(editor *e, ui_rect rect);
icon get_target_icon(const char *target);

void inspector_draw(editor *e, ui_rect rect);
void tunables_draw(editor *e, ui_rect rect);
void globals_draw(editor *e, ui_rect rect);

void pending_draw(editor *e, ui_rect rect);
void pending_draw_tools(editor *e, ui_rect rect);
uint32_t count_pending_edits(editor *e);

void problem_list_draw(editor *e, ui_rect rect);
uint32_t count_problems(editor *e);

void compare_draw(editor *e, ui_rect rect);
void compare_draw_tools(editor *e, ui_rect rect);
// Also shows the panel.
void compare_start(editor *e);

void system_list_draw(editor *e, ui_rect rect);
uint32_t count_missing_systems(editor *e);

void timing_draw(editor *e, ui_rect rect);
void session_draw(editor *e, ui_rect rect);
void session_draw_tools(editor *e, ui_rect rect);

void log_draw_tools(editor *e, ui_rect rect);
void log_draw(editor *e, ui_rect rect);
bool log_has_rows(const editor *e);
void log_copy(editor *e);
void log_clear(editor *e);

#endif
