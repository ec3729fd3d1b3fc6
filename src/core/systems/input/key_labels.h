// What the player's keyboard layout calls each key. It is for presentation alone: binds name keys
// by position.
#ifndef PH_KEY_LABELS_H
#define PH_KEY_LABELS_H

#include "core/systems/input/binds.h"

#include <playhead/memory.h>

// Zeroed, it is a US keyboard.
typedef struct key_layout {
    uint32_t characters[CONTROL_MOUSE_BUTTONS]; // by control; as ph_device_event.character
} key_layout;

// Returns the bind `text` as a player would name it, with each key as in `layout`.
const char *key_layout_format_bind(const key_layout *layout, const char *text, ph_arena *arena);

#endif
