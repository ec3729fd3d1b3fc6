// Siege: knock every gem into the sea before the cannonballs run out.
#ifndef SIEGE_H
#define SIEGE_H

#include <playhead/playhead.h>

// clang-format off

PH_ENUM(siege_outcome,
    PH_OPTION(UNDECIDED, "undecided"),
    PH_OPTION(WON, "won"),
    PH_OPTION(LOST, "lost"));

PH_STRUCT(siege,
    PH_FIELD(siege_outcome, outcome),
    PH_FIELD(ph_object, fort),
    PH_FIELD(int, gems_left),
    PH_FIELD(int, shots_fired),
    PH_FIELD(float, since_shot, .initial = {10}, .unit = "s"),
    PH_FIELD(float, shake, .range = PH_BETWEEN(0, 1)));

PH_STRUCT(cannon,
    PH_FIELD(float, length, .initial = {1.6}, .range = PH_AT_LEAST(0), .unit = "m"),
    PH_FIELD(ph_vec2, crosshair, .initial = {0.5, 0.45}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(ph_vec2, last_pointer, .flags = PH_RUNTIME));

/// While one is in the scene, it aims and fires in the player's place.
PH_STRUCT(gunner,
    PH_FIELD(float, patience, .initial = {1.6}, .range = PH_AT_LEAST(0), .unit = "s"));

PH_STRUCT(gem,
    PH_FIELD(ph_color, sparkle, .initial = {4, 0.4, 2.6}, .range = PH_AT_LEAST(0)));

PH_STRUCT(keg,
    PH_FIELD(float, tolerance, .initial = {4}, .range = PH_AT_LEAST(0), .unit = "m/s"),
    PH_FIELD(int, fuse, .range = PH_AT_LEAST(0), .unit = "ticks")); // 0: not lit

/// Hangs its object from a point in the air.
PH_STRUCT(rope,
    PH_FIELD(ph_vec3, hook, .unit = "m", .flags = PH_REQUIRED));

/// Turns its object on an axle through its middle.
PH_STRUCT(sail,
    PH_FIELD(float, speed, .initial = {50}, .unit = "°/s"));

/// On a trigger whose top is at y = 0.
PH_STRUCT(sea,
    PH_FIELD(float, density, .initial = {1000}, .range = PH_ABOVE(0), .unit = "kg/m³"),
    PH_FIELD(float, drag, .initial = {2.5}, .range = PH_BETWEEN(0, 20), .unit = "1/s"));

// clang-format on

// cannon.c
int shots_left(ph_world *world);
void cannon_update(ph_world *world, ph_object self);

// pieces.c
void gem_start(ph_world *world, ph_object self);
void keg_update(ph_world *world, ph_object self);
void keg_struck(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void rope_start(ph_world *world, ph_object self);
void rope_draw(ph_world *world, ph_object self, float seconds);
void sail_start(ph_world *world, ph_object self);
void sail_update(ph_world *world, ph_object self);
void sea_update(ph_world *world, ph_object self);
void sea_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);

#endif
