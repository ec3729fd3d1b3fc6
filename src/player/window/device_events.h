// Translates SDL events to game device events, for the player and the editor.
#ifndef PH_DEVICE_EVENTS_H
#define PH_DEVICE_EVENTS_H

#include "base/allocation.h"

#include <playhead/input.h>

#include <SDL.h>

typedef struct pad_state {
    SDL_GameController *controller;
    ph_motors motors; // the last values sent
} pad_state;

// Set `feed`, `notice` and `context`, and leave the rest zero.
typedef struct devices {
    void (*feed)(void *context, const ph_device_event *event);
    void (*notice)(void *context, const char *text); // reports that pads are unavailable
    void *context;
    SDL_FRect viewport; // in SDL's coordinates
    bool captured;
    bool pads_attempted, pads_started, pads_open;
    ARRAY(pad_state) pads;
} devices;

// Releases the pointer and closes the pads.
void devices_close(devices *d);

// Feeds the game event for `event`, if any, and handles pad hot-plugging.
void devices_translate(devices *d, const SDL_Event *event);

// Feeds what each key types in the active keyboard layout. devices_translate follows its changes.
void devices_feed_key_layout(const devices *d);

// Sets the game's rectangle in the window, and feeds a resize event if its size changed.
void devices_set_viewport(devices *d, SDL_FRect viewport);
// A captured pointer is hidden and gives only relative motion.
void devices_capture(devices *d, bool captured);
// Opens or closes every pad. SDL polls while one is open, so open them only during play.
void devices_set_pads_open(devices *d, bool is_open);
// Sends each pad its motors if they changed. A pad that `rumble` omits stops.
void devices_rumble(devices *d, ph_pad_rumble rumble);

#endif
