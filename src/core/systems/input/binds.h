// Parses bind names into the controls that drive an action.
#ifndef PH_BINDS_H
#define PH_BINDS_H

#include <playhead/input.h>

// Every control has an id, and a value that is 0 at rest. Keys come first, by USB usage id.
enum {
    CONTROL_NONE = 0,
    CONTROL_MOUSE_BUTTONS = 256,
    CONTROL_WHEEL_UP = CONTROL_MOUSE_BUTTONS + 5,
    CONTROL_WHEEL_DOWN,
    CONTROL_PAD_BUTTONS,
    CONTROL_PAD_AXES = CONTROL_PAD_BUTTONS + 15, // y is up here
    CONTROL_MOTION_X = CONTROL_PAD_AXES + 6,     // these accumulate until a tick consumes them
    CONTROL_MOTION_Y,
    CONTROL_WHEEL,
    CONTROL_COUNT,
};

// Each axis is the value of the `positive` control minus that of the `negative` one.
typedef struct bind {
    uint16_t negative[2], positive[2];
} bind;

// Returns the key, button, axis or wheel direction of `event`, or CONTROL_NONE.
uint32_t control_from_event(const ph_device_event *event);
// Returns "" for an unnamed control.
const char *get_control_name(uint32_t control);

#define ANY_PLAYER UINT32_MAX

// Returns `text` without a prefix such as "1:", and sets `player` to that index or to ANY_PLAYER.
const char *strip_player_prefix(const char *text, uint32_t *player);
bool bind_is_for_pad(const char *text);

// `text` has no player prefix.
ph_status bind_parse(const ph_action *action, const char *text, bind *parsed, ph_error *err);

#endif
