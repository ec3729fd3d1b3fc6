#include "editor/actions.h"

#include "base/target_syntax.h"
#include "editor/clipboard_actions.h"
#include "editor/debug_actions.h"
#include "editor/edit_actions.h"
#include "editor/event_router.h"
#include "editor/panels/assets_panel.h"
#include "editor/panels/source_links.h"
#include "editor/panels/tile_panel.h"
#include "editor/panels/timeline_panel.h"
#include "editor/panels/window_panels.h"
#include "editor/prefab_actions.h"
#include "editor/viewport/brush_tool.h"
#include "editor/viewport/camera_control.h"
#include "editor/viewport/tile_tool.h"
#include "editor/viewport/viewport_menus.h"
#include "editor/viewport/viewport_tools.h"

enum { CTRL = 1, SHIFT = 2, ALT = 4, MAX_SHORTCUTS = 2 };

typedef struct shortcut {
    SDL_Keycode key;
    uint32_t modifiers;
} shortcut;

typedef struct action {
    const char *name; // widget name
    const char *title;
    icon icon;
    shortcut shortcuts[MAX_SHORTCUTS];
    bool global;       // works even while the game or a text field has keyboard focus
    bool over_game;    // works while the game has focus, unless it captures the pointer
    bool repeats;      // while its key is held
    bool editing_only; // disabled during play, whatever `enabled` returns
    bool (*enabled)(const editor *e); // NULL: always
    bool (*checked)(const editor *e); // for toggles
    command_id command;               // the first of these four that is set applies
    void (*run)(editor *e);
    const char *add_kind; // passed to edits_add
    void (*run_with)(editor *e, int argument);
    bool (*is_selected)(const editor *e, int argument); // replaces `checked`
    int argument;
} action;

#define TOOL(tool) .run_with = select_tool, .is_selected = is_tool_selected, .argument = (tool)
#define BRUSH(kind)                                                                                \
    .enabled = brush_is_available, .run_with = brush_toggle, .is_selected = brush_is_selected,     \
    .argument = (kind)
#define AXIS_VIEW(axis, digit, modifiers)                                                          \
    ICON_NONE, {{SDLK_KP_##digit, modifiers}, {SDLK_##digit, (modifiers) | ALT}},                  \
        .enabled = is_loaded, .run_with = view_look_along, .argument = (axis)
#define TILE_TOOL(tool)                                                                            \
    .enabled = tiles_are_available, .run_with = tiles_toggle_tool,                                 \
    .is_selected = tiles_is_tool_selected, .argument = (tool)
#define OVERLAY(overlay)                                                                           \
    .enabled = is_loaded, .run_with = toggle_overlay, .is_selected = shows_overlay,                \
    .argument = (overlay)

static bool is_loaded(const editor *e) { return e->workbench != NULL; }
static bool is_unloaded(const editor *e) { return e->workbench == NULL; }
static bool is_paused(const editor *e) { return e->status.state == PH_PAUSED; }
static bool is_running(const editor *e) { return editor_in_play(e) || e->status.starting; }
static bool is_capturing(const editor *e) { return e->input.devices.captured; }

static bool is_editing(const editor *e) { return is_loaded(e) && !is_running(e); }
static bool is_hung(const editor *e) { return e->status.hung; }
static bool is_building(const editor *e) { return e->status.building; }
static bool is_watching(const editor *e) { return e->status.watching; }
static bool is_muted(const editor *e) { return e->status.muted; }
static bool is_unsaved(const editor *e) { return e->status.unsaved; }
static bool has_past(const editor *e) { return e->status.last_tick > e->status.first_tick; }
static bool has_future(const editor *e) { return e->status.has_future; }
static bool can_restore_future(const editor *e) { return e->status.can_restore_future; }
static bool is_looping(const editor *e) { return e->status.looping; }
static bool is_zoomed(const editor *e) { return editor_in_play(e) && e->timeline.span > 0; }
static bool can_undo(const editor *e) { return e->status.can_undo; }
static bool can_redo(const editor *e) { return e->status.can_redo; }
static bool has_pending(const editor *e) { return e->status.pending > 0; }
static bool starts_paused(const editor *e) { return e->play_options.paused; }
static bool is_simulation_enabled(const editor *e) { return e->play_options.simulates; }
static bool maximizes_on_play(const editor *e) { return e->play_options.maximizes; }
static bool is_split(const editor *e) { return e->viewport.is_split; }
static bool can_edit(const editor *e) { return is_loaded(e) && !e->status.starting; }
static bool has_selection(const editor *e) { return can_edit(e) && editor_get_primary(e)[0]; }
static bool has_object(const editor *e) {
    return can_edit(e) && parse_object_target(editor_get_primary(e));
}
static bool can_rename(const editor *e) {
    return can_edit(e) && strchr(editor_get_primary(e), ':');
}
static bool has_running_object(const editor *e) { return editor_in_play(e) && has_object(e); }

static bool has_code(const editor *e) { return is_loaded(e) && editor_get_project(e)->game_target; }

static bool has_own_play(const editor *e) { return editor_in_play(e) && !e->status.attached; }
static bool can_reload(const editor *e) { return has_code(e) && !e->status.attached; }
static bool can_attach(const editor *e) { return is_editing(e) && e->status.launched_pid; }
static bool can_play(const editor *e) { return is_loaded(e) && (!is_running(e) || is_paused(e)); }

static void start_play(editor *e, int from_view) {
    const play_options *options = &e->play_options;
    if (is_paused(e)) {
        editor_send(e, COMMAND_RESUME);
    } else {
        SEND(e, play, .from_view = ph_value_bool(from_view),
             .paused = ph_value_bool(options->paused), .saves = ph_value_bool(true),
             .simulate = ph_value_bool(options->simulates),
             .speed = ph_value_number(options->speed));
    }
    input_focus_viewport(e);
}

static void pause_or_resume(editor *e) {
    if (is_paused(e)) {
        start_play(e, false);
    } else {
        editor_send(e, COMMAND_PAUSE);
    }
}

static void release_pointer(editor *e) { e->input.pointer_freed = true; }
static void toggle_full_screen(editor *e) { window_toggle_full_screen(&e->window); }
static void toggle_start_paused(editor *e) { e->play_options.paused = !e->play_options.paused; }
static void toggle_simulation(editor *e) { e->play_options.simulates = !e->play_options.simulates; }
static void toggle_maximize_on_play(editor *e) {
    e->play_options.maximizes = !e->play_options.maximizes;
}
static void show_problems(editor *e) { layout_show(e, "problems"); }
static void select_none(editor *e) { editor_select(e, NULL, "replace"); }

static void select_tool(editor *e, int tool) {
    e->viewport.tool = (gizmo_tool)tool;
    e->viewport.brush.is_selected = e->tiles.has_tool = false;
}

static bool is_tool_selected(const editor *e, int tool) {
    return e->viewport.tool == (gizmo_tool)tool && !brush_is_active(e) && !tiles_tool_is_active(e);
}

static bool uses_local_axes(const editor *e) { return e->viewport.local_axes; }
static bool is_snapping(const editor *e) { return e->viewport.snaps; }
static void toggle_local_axes(editor *e) { e->viewport.local_axes = !e->viewport.local_axes; }
static void toggle_snapping(editor *e) { e->viewport.snaps = !e->viewport.snaps; }

static bool has_pivot(const editor *e) {
    return is_loaded(e) && ph_workbench_viewport(e->workbench)->has_pivot;
}

static bool shows_overlay(const editor *e, int overlay) {
    return is_loaded(e) && ph_workbench_viewport(e->workbench)->shows[overlay];
}

static void toggle_overlay(editor *e, int overlay) {
    const ph_member member =
        MEMBER(ph_overlay_name((ph_overlay)overlay), ph_value_bool(!shows_overlay(e, overlay)));
    editor_command(e, (ph_command){command_table[COMMAND_OVERLAYS].method,
                                   .params = ph_value_table(&member, 1)});
}

static void reload_code(editor *e) { SEND(e, reload, .wait = ph_value_bool(false)); }
static void toggle_watching(editor *e) { SEND(e, watch, .on = ph_value_bool(!e->status.watching)); }
static void toggle_mute(editor *e) { SEND(e, mute, .on = ph_value_bool(!e->status.muted)); }
static void launch_game(editor *e) { SEND(e, launch, .wait = ph_value_bool(false)); }
static void repair_setup(editor *e) { SEND(e, doctor, .repair = ph_value_bool(true)); }

static const action actions[ACTION_COUNT] = {
#define ACTION(id, ...) {__VA_ARGS__},
#include "editor/action_list.h"
#undef ACTION
};

static bool is_enabled(const editor *e, action_id id) {
    if (actions[id].editing_only && !is_editing(e)) return false;
    return !actions[id].enabled || actions[id].enabled(e);
}

static bool requires_stop(const editor *e, action_id id) {
    return actions[id].editing_only && is_running(e);
}

void action_run(editor *e, action_id id) {
    const action *a = &actions[id];
    if (!is_enabled(e, id)) return;
    if (a->command) {
        editor_send(e, a->command);
    } else if (a->run) {
        a->run(e);
    } else if (a->add_kind) {
        edits_add(e, a->add_kind);
    } else {
        a->run_with(e, a->argument);
    }
}

bool action_is_checked(const editor *e, action_id id) {
    const action *a = &actions[id];
    return a->is_selected ? a->is_selected(e, a->argument) : a->checked && a->checked(e);
}

const char *action_format_shortcuts(editor *e, action_id id) {
    const char *text = "";
    for (uint32_t i = 0; i < MAX_SHORTCUTS && actions[id].shortcuts[i].key; i++) {
        const shortcut s = actions[id].shortcuts[i];
        text = ph_arena_format(&e->scratch, "%s%s%s%s%s%s", text, i > 0 ? " or " : "",
                               s.modifiers & CTRL ? "Ctrl+" : "", s.modifiers & ALT ? "Alt+" : "",
                               s.modifiers & SHIFT ? "Shift+" : "", SDL_GetKeyName(s.key));
    }
    return text;
}

// The text beside an action's title: its shortcuts, or what would enable it.
static const char *format_action_hint(editor *e, action_id id) {
    return requires_stop(e, id) ? "Stop first" : action_format_shortcuts(e, id);
}

void action_button(editor *e, action_id id, ui_rect rect, button style) {
    style.name = actions[id].name;
    style.tip = actions[id].title;
    style.shortcut = format_action_hint(e, id);
    style.disabled = !is_enabled(e, id);
    if (!style.caption.icon) style.caption.icon = actions[id].icon;
    if (button_draw(&style, rect)) action_run(e, id);
}

void action_button_right(editor *e, action_id id, ui_rect *row, const char *text, ui_color fill) {
    const bool is_primary = fill && fill != COLOR_CONTROL;
    const caption c = {actions[id].icon, text, is_primary ? UI_STRONG : UI_REGULAR};
    const button style = {
        .caption = c, .fill = fill, .text_color = fill ? COLOR_NONE : COLOR_TEXT_SOFT};
    action_button(e, id, cut_button(row, c), style);
}

void action_menu_item(editor *e, action_id id) {
    const action *a = &actions[id];
    const bool enabled = is_enabled(e, id);
    ui_rect icon_rect;
    if (ui_menu_item(a->name, a->title, format_action_hint(e, id), enabled, &icon_rect))
        action_run(e, id);
    icon_draw(action_is_checked(e, id) ? ICON_CHECK : a->icon, icon_rect,
              enabled ? COLOR_TEXT_SOFT : COLOR_TEXT_DISABLED);
}

static bool has_shortcut(const action *a, shortcut pressed) {
    for (const shortcut *s = a->shortcuts; s != a->shortcuts + MAX_SHORTCUTS; s++) {
        if (s->key && s->key == pressed.key && s->modifiers == pressed.modifiers) return true;
    }
    return false;
}

// A function key's modifiers are ignored unless a shortcut has them, so that F8 stops a game in
// which Shift or Ctrl is held.
static shortcut read_shortcut(SDL_Keysym key) {
    const shortcut pressed = {key.sym, (key.mod & KMOD_CTRL ? CTRL : 0) |
                                           (key.mod & KMOD_SHIFT ? SHIFT : 0) |
                                           (key.mod & KMOD_ALT ? ALT : 0)};
    if (key.sym < SDLK_F1 || key.sym > SDLK_F12) return pressed;
    for (action_id id = 0; id < ACTION_COUNT; id++) {
        if (has_shortcut(&actions[id], pressed)) return pressed;
    }
    return (shortcut){.key = key.sym};
}

bool action_handle_key(editor *e, const SDL_KeyboardEvent *key, bool is_captured) {
    const shortcut pressed = read_shortcut(key->keysym);
    bool handled = false;
    for (action_id id = 0; id < ACTION_COUNT; id++) {
        const action *a = &actions[id];
        const bool overrides_game = a->over_game && !ui_is_typing() && !e->input.devices.captured;
        if (is_captured && !a->global && !overrides_game) continue;
        if (!has_shortcut(a, pressed)) continue;
        handled = true;
        if (!is_enabled(e, id)) continue;
        if (!key->repeat || a->repeats) action_run(e, id);
        break;
    }
    return handled;
}
