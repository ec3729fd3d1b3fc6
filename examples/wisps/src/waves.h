// Runs waves.lua, which decides when and where wisps appear.
#ifndef WAVES_H
#define WAVES_H

#include <playhead/playhead.h>

typedef void spawn_function(ph_world *world, float degrees, float speed, float health);

// Starts the script from its first line. Its `spawn` calls `spawn_wisp`.
void start_waves(ph_world *world, spawn_function *spawn_wisp);
// Runs the script until it yields.
void advance_waves(ph_world *world);
int get_wave_number(void);

#endif
