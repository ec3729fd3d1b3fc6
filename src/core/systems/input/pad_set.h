// The state of each connected pad, and their combination for a one-player game.
#ifndef PH_PAD_SET_H
#define PH_PAD_SET_H

#include <playhead/input.h>

enum { MAX_PADS = 16, PAD_BUTTON_COUNT = 32, PAD_AXIS_COUNT = 6 };

typedef struct pad_controls {
    uint32_t buttons; // a bit for each code
    float axes[PAD_AXIS_COUNT];
} pad_controls;

typedef struct connected_pad {
    uint32_t id;
    pad_controls controls;
} connected_pad;

// A pad's id plus 1, or 0 for none.
typedef uint32_t pad_reference;

// Initialize with {0}.
typedef struct pad_set {
    connected_pad pads[MAX_PADS]; // sorted by id
    uint32_t count;
    pad_reference last_used;
    // For the first axis of each stick or trigger, the pad that last pushed it.
    pad_reference axis_sources[PAD_AXIS_COUNT];
} pad_set;

// Applies a pad's event or a loss of focus. Returns true if the event pressed a button or pushed an
// axis beyond drift.
bool pad_set_apply_event(pad_set *set, const ph_device_event *event);
// Returns NULL for a pad that has sent no event since it was connected.
const connected_pad *pad_set_find(const pad_set *set, pad_reference reference);
// A button is down while any pad holds it. Each stick or trigger follows one pad.
pad_controls pad_set_merge(const pad_set *set);

#endif
