// Acorn: run, jump and climb through three levels to the hollow, gathering acorns on the way.
#ifndef ACORN_H
#define ACORN_H

#include <playhead/playhead.h>

// clang-format off

// The state carries over from level to level.
PH_STRUCT(journey,
    PH_FIELD(int, level),
    PH_FIELD(int, acorns),
    PH_FIELD(int, all_acorns), // in the levels so far
    PH_FIELD(int, tumbles),
    PH_FIELD(float, seconds, .unit = "s"),
    PH_FIELD(float, since_start, .unit = "s"), // of this level
    PH_FIELD(float, since_home, .unit = "s"),  // 0 until its hollow is reached
    PH_FIELD(bool, won));

PH_STRUCT(squirrel,
    PH_FIELD(ph_vec3, lantern, .unit = "m"), // where it comes back to
    PH_FIELD(float, dazed_for, .unit = "s"));

PH_STRUCT(hazard,
    PH_FIELD(bool, soft)); // it can be jumped on

PH_STRUCT(crawler,
    PH_FIELD(float, speed, .initial = {-1.6}, .range = PH_BETWEEN(-20, 20), .unit = "m/s"));

PH_STRUCT(acorn,
    PH_FIELD(int, worth, .initial = {1}, .range = PH_BETWEEN(1, 100)));

PH_STRUCT(spring,
    PH_FIELD(float, speed, .initial = {21}, .range = PH_BETWEEN(0, 60), .unit = "m/s"));

PH_STRUCT(lantern,
    PH_FIELD(bool, lit));

PH_STRUCT(hollow,
    PH_FIELD(bool, reached));

PH_STRUCT(backdrop,
    PH_FIELD(float, distance, .range = PH_BETWEEN(0, 1))); // 1 moves with the camera

// clang-format on

// game.c
const char *level_title(int level);
void reach_home(ph_world *world);

// squirrel.c
void squirrel_start(ph_world *world, ph_object self);
void squirrel_update(ph_world *world, ph_object self);
void squirrel_bounce(ph_world *world, ph_object self, float speed);
void squirrel_hurt(ph_world *world, ph_object self);

// pieces.c
void scatter(ph_world *world, ph_vec3 at, ph_color color, uint32_t count);
void face(ph_world *world, ph_object sprite, float x);
void hazard_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void hazard_animated(ph_world *world, ph_object self, const ph_animation_event *event);
void crawler_update(ph_world *world, ph_object self);
void acorn_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void spring_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void spring_animated(ph_world *world, ph_object self, const ph_animation_event *event);
void lantern_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void hollow_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void backdrop_show(ph_world *world, ph_object self, float seconds);

// screen.c
void show_screen(ph_world *world);

#endif
