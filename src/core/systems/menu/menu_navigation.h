// Focus and input handling for on-screen controls. It is outside the simulation: it filters device
// events before the mapper, using the controls of the latest frame.
#ifndef PH_MENU_NAVIGATION_H
#define PH_MENU_NAVIGATION_H

#include "core/systems/draw/canvas.h"
#include "core/systems/input/local_players.h"

// A rebind in progress.
typedef struct capture {
    bool active;
    uint32_t player; // whose bind it is
    uint32_t count;  // of controls captured so far
    char text[96];   // the bind so far
} capture;

#define NO_FOCUS UINT32_MAX

// The focus of the controls that have one mask of players.
typedef struct focus_scope {
    uint32_t players;
    uint32_t focus;           // an index into the menu's controls, or NO_FOCUS
    uint64_t delivery_tick;   // the tick that first reads the focus that a device chose; 0: none
    uint32_t last_player;     // who last operated it, and whose binds its rows show
    uint32_t held_channel_id; // of the `focus_action` that it holds, plus 1; 0: none
    bool pressed;             // the mouse button is down on the focused control
    capture capture;
} focus_scope;

// Initialize with {0}.
typedef struct menu {
    ARRAY(widget) controls;
    ARRAY(focus_scope) scopes; // one for each mask in `controls`
    uint64_t updated_tick;     // of the latest frame
    bool is_partial;           // that frame skipped the frame callbacks, as after a recovery
    ph_vec2 pointer;           // from 0 to 1
    uint32_t pointer_players;  // the bit of the player who has the mouse; 0 until it moves
    uint32_t pad_players;      // the bits of the players who last pressed a pad
    float aspect;              // 0 until a window reports it
    int8_t axis_directions[PH_MAX_PLAYERS][6]; // of each player's pad axes: -1, 0 or 1
} menu;

// What the controls act on.
typedef struct menu_target {
    ph_world *world;
    const ph_game *game;
    const local_players *players;
    settings *settings;
    uint32_t player; // whose event it is
} menu_target;

void menu_free(menu *m);
// Returns true if a control consumed the event, which the game then must not receive.
bool menu_feed(menu *m, const menu_target *target, const ph_device_event *event);
// Call before a frame's callbacks. `newest` is a later load of the level, or NULL.
void menu_begin_frame(menu *m, ph_world *world, const ph_scene *newest);
// Collects the controls that the game drew in this frame, and renders them into it.
void menu_present(menu *m, const menu_target *target, ph_frame *frame);
ph_control_state menu_get_state(const menu *m, ph_world *world, const widget *control);

// A journal entry that moves a focus.
typedef struct focus_input {
    char name[16];
    uint64_t key;
} focus_input;

// Fills the entries of the next tick, and returns their count.
uint32_t menu_list_focus_inputs(const menu *m, ph_world *world,
                                focus_input inputs[FOCUS_SCOPE_COUNT]);
// Ignores a `name` that is not a focus_input's.
void menu_apply_focus_input(ph_world *world, const char *name, double key);

// Internal to the menu.

void menu_update(menu *m, const menu_target *target, const widget *controls, uint32_t count);
// Returns NULL if no control has the mask `players`.
focus_scope *menu_find_scope(const menu *m, uint32_t players);
// Both return NO_FOCUS if there is none.
uint32_t menu_find_first_focusable(const menu *m, uint32_t players);
uint32_t menu_find_hovered(const menu *m);
// Returns the focus that the journal gives `scope` at this tick.
uint32_t menu_get_recorded_focus(const menu *m, ph_world *world, const focus_scope *scope);
// The same before its menu is complete: whether `c` will have it. `first` is the first control of
// that menu that takes the focus, or NULL.
bool menu_predict_focus(ph_world *world, const widget *first, const widget *c);
void menu_hold_focus_action(const menu *m, focus_scope *scope, const menu_target *target);
// Call when `control` is pressed or, for a pad axis, deflected.
void capture_add_control(capture *c, const menu_target *target, const ph_action *action,
                         uint32_t control);

static inline const widget *menu_get_focused(const menu *m, const focus_scope *scope) {
    return scope->focus < m->controls.count ? &m->controls.items[scope->focus] : NULL;
}

// The first player of a mask, whose input has its `focus_action`.
static inline uint32_t get_first_player(uint32_t players) {
    return (uint32_t)__builtin_ctz(players);
}

static inline float menu_get_aspect(const menu *m) {
    return m->aspect > 0 ? m->aspect : DEFAULT_ASPECT;
}

// A slider's track, as fractions of the control's width.
#define TRACK_START 0.52f
#define TRACK_END 0.94f

static inline bool is_slider(const ph_field *field) { return field->type->kind == PH_KIND_FLOAT; }

#endif
