// Input. A game names actions; keys, the mouse and pads bind to them. What a tick sees is recorded
// in the journal after binds and dead zones, so it replays on any machine at any frame rate.
#ifndef PLAYHEAD_INPUT_H
#define PLAYHEAD_INPUT_H

#include <playhead/world.h>

enum { PH_MAX_ACTIONS = 64, PH_MAX_BINDS = 8, PH_MAX_PLAYERS = 4 };

typedef enum ph_action_kind {
    PH_BUTTON, // down or up
    PH_AXIS,   // -1 to 1, in x
    PH_STICK,  // x to the right and y up, of length 1 at most
} ph_action_kind;

/// A bind is the name of a control:
/// - a key, by its place on a US keyboard: "w", "7", "space", "left_shift", "up", "f1"
/// - "mouse.left", "mouse.middle", "mouse.right", "mouse.wheel_up", "mouse.wheel_down"
/// - "pad.a", "pad.b", "pad.x", "pad.y", "pad.start", "pad.back", "pad.up", "pad.left_shoulder",
///   "pad.left_stick_button", "pad.left_trigger", "pad.left_x", "pad.right_y"
/// - for an axis, two of those, negative first: "a/d"
/// - for a stick, four (left, right, down, up), or "wasd", "arrows", "pad.dpad", "pad.left_stick"
///   or "pad.right_stick"
/// - "mouse.wheel" (an axis) and "mouse.motion" (a stick), which give the notches or pixels moved
///   since the last tick, without a bound
///
/// With a player's index before it, as in "1:arrows", a bind is that player's alone. If a game has
/// such a key bind, its players share the keyboard, and its other key binds are player 0's.
typedef struct ph_action {
    const char *name;
    ph_action_kind kind;
    const char *binds[PH_MAX_BINDS];
    const char *context;   // NULL: always active; else only in that context
    float dead_zone;       // of a pad's sticks and triggers; 0: 0.2; negative: none
    float sensitivity;     // multiplies the mouse's motion and wheel; 0: 1
    uint32_t repeat_delay; // ticks until a held action first repeats; 0: as repeat_ticks
    uint32_t repeat_ticks; // ticks between repeats; 0: it does not repeat
} ph_action;

// clang-format off
/// An action in this tick. Each press and each release reaches exactly one tick.
PH_BUILTIN_STRUCT(ph_action_state,
    PH_FIELD(ph_vec2, value),
    PH_FIELD(bool, held),      // the value is not zero
    PH_FIELD(bool, pressed),   // held now and not in the tick before
    PH_FIELD(bool, released),  // held in the tick before and not now
    PH_FIELD(bool, repeated)); // pressed, or held through another repeat
// clang-format on

/// Player 0's action.
PH_API ph_action_state ph_input(ph_world *world, const char *action);
/// Where the pointer is in the viewport, from (0, 0) at the top left to (1, 1).
PH_API ph_vec2 ph_input_pointer(ph_world *world);
/// Activates the actions of `context`, and those with none, from the next tick on, for every
/// player. An action whose control is already down is then held, but not pressed.
PH_API ph_status ph_input_set_context(ph_world *world, const char *context);
/// Hides the pointer and confines it to the viewport. Pause or Stop releases it.
PH_API ph_status ph_input_capture_mouse(ph_world *world, bool captured);

/// A bind as the player's keyboard layout names its keys: "w" is "z" on a French keyboard. For
/// frame callbacks only. The text is valid until the callback returns, and is empty on failure.
PH_API const char *ph_input_get_label(ph_world *world, const char *bind_text);

// clang-format off
/// A pad's two motors, each from 0 to 1.
PH_BUILTIN_STRUCT(ph_motors,
    PH_FIELD(float, low), PH_FIELD(float, high)); // the heavy one and the light one
// clang-format on

/// Rumbles player 0's most recently used pad, for up to 60 seconds of game time. Overlapping
/// rumbles use each motor's maximum. A replayed tick, as in a seek, does not rumble.
PH_API ph_status ph_rumble(ph_world *world, ph_motors motors, float seconds);

// Local players, in a game with a `player_count`. `player` is an index below that count.

typedef struct ph_player_status {
    bool joined;
    bool has_pad, has_keyboard; // both false in a one-player game, whose player has every device
} ph_player_status;

PH_API ph_player_status ph_player_get_status(ph_world *world, uint32_t player);
/// A device that no player has goes to the first player without one when it is pressed. It stays
/// with that player until it is disconnected or the player leaves.
PH_API ph_status ph_player_set_joined(ph_world *world, uint32_t player, bool joined);
/// Also before the player has joined, so that an action can make it join.
PH_API ph_action_state ph_player_get_input(ph_world *world, uint32_t player, const char *action);
/// Like ph_input_set_context and ph_rumble, for one player.
PH_API ph_status ph_player_set_context(ph_world *world, uint32_t player, const char *context);
PH_API ph_status ph_player_rumble(ph_world *world, uint32_t player, ph_motors motors,
                                  float seconds);

// The events that a window passes to ph_session_feed.

typedef enum ph_device_event_kind {
    PH_DEVICE_KEY,          // code: a USB usage id, which is what SDL calls a scancode
    PH_DEVICE_MOUSE_BUTTON, // code: 0 left, 1 middle, 2 right, 3 back, 4 forward
    PH_DEVICE_MOUSE_MOTION, // value: pixels moved, y down
    PH_DEVICE_WHEEL,        // value.y: notches, away from the user
    PH_DEVICE_POINTER,      // value: its position in the viewport, 0 to 1
    PH_DEVICE_VIEWPORT,     // value: its width and height
    PH_DEVICE_PAD_BUTTON,   // code: in the order of SDL_GameControllerButton
    PH_DEVICE_PAD_AXIS,    // code: in the order of SDL_GameControllerAxis; value.x: -1 to 1, y down
    PH_DEVICE_FOCUS_LOST,  // releases everything
    PH_DEVICE_KEY_LAYOUT,  // code: as for a key; `character`: what that key types. Only labels
                           // change
    PH_DEVICE_PAD_REMOVED, // `pad` was disconnected
} ph_device_event_kind;

typedef struct ph_device_event {
    ph_device_event_kind kind;
    uint32_t code;
    bool down; // of a key or a button
    ph_vec2 value;
    uint32_t character; // a Unicode code point; 0: as on a US keyboard
    uint32_t pad;       // an id below 2^24; a pad that was connected later has a greater one
} ph_device_event;

/// What a window sends to the pads: for each player, its pad's id and that pad's motors.
typedef struct ph_pad_rumble {
    uint32_t pads[PH_MAX_PLAYERS];
    ph_motors motors[PH_MAX_PLAYERS]; // zero for a player without a pad
} ph_pad_rumble;

#endif
