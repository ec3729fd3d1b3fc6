// Heightfield colliders, which the physics service provides to other systems.
#ifndef PH_HEIGHT_COLLIDERS_H
#define PH_HEIGHT_COLLIDERS_H

#include <playhead/declare.h>

struct physics;

// clang-format off

// A component for a fixed collider: a square heightfield from `at` along X and Z.
PH_STRUCT(height_field,
    PH_FIELD(uint64_t, digest), // physics sets `digest` and `builds`
    PH_FIELD(uint32_t, builds),
    PH_FIELD(uint32_t, list_id), // a list of floats that the caller owns
    PH_FIELD(uint32_t, list_generation),
    PH_FIELD(uint32_t, samples),
    PH_FIELD(float, spacing),
    PH_FIELD(ph_vec3, at),
    PH_FIELD(float, friction),
    PH_FIELD(ph_layer_id, layer));

// clang-format on

// Adds the heightfield to an object, or rebuilds it if it changed. Bodies resting on it wake, and
// bodies that it rises into are lifted.
void physics_set_heightfield(struct physics *p, uint32_t slot, height_field field);

#endif
