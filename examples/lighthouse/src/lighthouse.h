// Lighthouse: gather the stars, then carry them up to the lamp.
#ifndef LIGHTHOUSE_H
#define LIGHTHOUSE_H

#include <playhead/playhead.h>

#include <string.h>

// clang-format off

PH_ENUM(stage,
    PH_OPTION(PLAYING, "playing"),
    PH_OPTION(PAUSED, "paused"),
    PH_OPTION(WON, "won"),
    PH_OPTION(LOST, "lost"));

// What is kept between runs.
PH_STRUCT(record,
    PH_FIELD(float, seconds, .unit = "s")); // 0 until it has been won

PH_STRUCT(quest,
    PH_FIELD(stage, stage),
    PH_FIELD(int, hearts),
    PH_FIELD(int, stars),
    PH_FIELD(int, all_stars),
    PH_FIELD(int, coins),
    PH_FIELD(int, all_coins),
    PH_FIELD(float, seconds, .unit = "s"),
    PH_FIELD(float, since_end, .unit = "s"),
    PH_FIELD(record, best),
    PH_FIELD(ph_text, hint),
    PH_FIELD(float, hint_left, .unit = "s"));

PH_STRUCT(fox,
    PH_FIELD(ph_vec3, haven, .unit = "m"), // where it comes back after a swim
    PH_FIELD(int, air_jumps_used),
    PH_FIELD(float, since_hurt, .initial = {60}, .unit = "s"));

PH_STRUCT(crab,
    PH_FIELD(float, range, .initial = {3}, .range = PH_BETWEEN(0, 50), .unit = "m"), // from its home
    PH_FIELD(ph_vec3, home, .unit = "m"),
    PH_FIELD(float, stroll, .unit = "°"), // how far round its home it has got
    PH_FIELD(bool, squashed));

PH_STRUCT(star,
    PH_LIST(ph_object, guards)); // it can't be taken while any of them is left

PH_STRUCT(coin,
    PH_FIELD(int, worth, .initial = {1}, .range = PH_BETWEEN(1, 100)));

PH_STRUCT(mushroom,
    PH_FIELD(float, speed, .initial = {19}, .range = PH_BETWEEN(0, 60), .unit = "m/s"));

PH_STRUCT(cloud,
    PH_FIELD(float, holds_for, .initial = {0.9}, .range = PH_BETWEEN(0.1, 60), .unit = "s"),
    PH_FIELD(float, since_touch, .unit = "s")); // 0 while it is whole

PH_STRUCT(door,
    PH_FIELD(bool, opened));

// clang-format on

// game.c
void give_hint(ph_world *world, const char *text);
void lose_heart(ph_world *world);
void win(ph_world *world);

// fox.c
void fox_start(ph_world *world, ph_object self);
void fox_update(ph_world *world, ph_object self);
void fox_animated(ph_world *world, ph_object self, const ph_animation_event *event);
// Throws it upward, with its air jumps to spend again.
void fox_bounce(ph_world *world, ph_object self, float speed);
void fox_hurt(ph_world *world, ph_object self, ph_vec3 from);
void turn_toward(ph_world *world, ph_object object, ph_vec3 direction, float fraction);

// crab.c
void crab_start(ph_world *world, ph_object self);
void crab_update(ph_world *world, ph_object self);
void crab_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void crab_animated(ph_world *world, ph_object self, const ph_animation_event *event);

// pieces.c
void twirl(ph_world *world, ph_object self, float seconds);
void puff(ph_world *world, ph_vec3 at, uint32_t count);
void coin_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void star_update(ph_world *world, ph_object self);
void star_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void mushroom_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void cloud_update(ph_world *world, ph_object self);
void door_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event);

// screen.c
void show_screen(ph_world *world);

#endif
