// The player's settings. They apply at once, and the simulation can't read them, so they never
// change a run. A key is dotted, such as "volumes.music". Beside those below, "binds.ACTION" is an
// array of that action's binds; no value gives it back the game's own. "binds.1:ACTION" is
// the same for local player 1.
#ifndef PLAYHEAD_SETTINGS_H
#define PLAYHEAD_SETTINGS_H

#include <playhead/world.h>

// clang-format off

PH_BUILTIN_ENUM(ph_display,
    PH_OPTION(PH_DISPLAY_WINDOW, "window"),
    PH_OPTION(PH_DISPLAY_FULL_SCREEN, "full screen"));

/// The first scales all the others, which are the buses.
PH_BUILTIN_STRUCT(ph_volumes,
    PH_FIELD(float, master, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, effects, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, music, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, speech, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, interface, .initial = {1}, .range = PH_BETWEEN(0, 1)));

PH_BUILTIN_STRUCT(ph_settings,
    PH_FIELD(ph_display, display),
    PH_FIELD(uint32_t, frame_cap, .range = PH_BETWEEN(0, 1000)), // a second; 0: the display's rate
    PH_FIELD(uint32_t, background_frame_cap, .initial = {30}, .range = PH_BETWEEN(10, 1000)),
    PH_FIELD(ph_volumes, volumes),
    PH_FIELD(float, rumble, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, comfort, .initial = {1}, .range = PH_BETWEEN(0, 1)), // shake and head bob shown
    PH_FIELD(bool, pause_in_background));

// clang-format on

/// From any callback. A tick that was recorded, as in a replay or a seek, only checks the value.
PH_API ph_status ph_setting_set(ph_world *world, const char *key, ph_value value);
/// For frame callbacks only. The value is valid until the callback returns, and is none on failure.
PH_API ph_value ph_setting_get(ph_world *world, const char *key);

#endif
