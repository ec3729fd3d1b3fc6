// The physics engine on its own, with its default solver settings and none of Playhead's code: what
// the physics benchmarks are measured against.
#ifndef BENCH_PHYSICS_BASELINE_H
#define BENCH_PHYSICS_BASELINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bare_box {
    float at[3], half[3];
} bare_box;

// The boxes and the floor of pile-N. They are valid as long as the row.
const bare_box *bare_pile(uint32_t count, bare_box *floor);

typedef struct bare_world bare_world;

// One fixed floor and `count` dynamic boxes of density 1. `threads` of 0 is one a core.
bare_world *bare_world_create(bare_box floor, const bare_box *boxes, uint32_t count,
                              uint32_t threads);
// The same with fixed boxes, and capacity for as many characters.
bare_world *bare_course_create(bare_box floor, const bare_box *boxes, uint32_t count);
void bare_world_destroy(bare_world *world);
// One tick at 60 Hz.
void bare_world_step(bare_world *world);
// Jolt's own character controller, with a body inside it so that others and queries meet it.
void bare_world_add_character(bare_world *world, const float feet[3], float radius, float height);
// One tick of one of them, before bare_world_step. A `jump_speed` of 0 is no jump.
void bare_world_walk(bare_world *world, uint32_t index, const float velocity[3], float jump_speed);
// The distance to the nearest hit, or -1. `direction` has length 1.
float bare_world_cast_ray(const bare_world *world, const float from[3], const float direction[3],
                          float distance);

#ifdef __cplusplus
}
#endif

#endif
