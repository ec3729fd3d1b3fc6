// Moves an upright capsule among the colliders, handling slopes and steps. Independent of time.
#ifndef PH_CAPSULE_MOVER_H
#define PH_CAPSULE_MOVER_H

#include "core/systems/physics/physics_state.h"

enum { MAX_OBSTACLES = 4 };

// A point on a collider. `collider_index` is NO_COLLIDER for none.
typedef struct surface {
    uint32_t collider_index;
    ph_vec3 point, normal;
} surface;

#define NO_SURFACE ((surface){.collider_index = NO_COLLIDER})

// A value type, so that a move can be attempted on a copy.
typedef struct capsule {
    physics *physics;
    const engine *engine;
    engine_filter filter;
    ph_shape shape; // `skin` thinner than the character, so that a cast never starts in contact
    float skin;
    float min_ground_normal_y; // a surface with a smaller normal Y is too steep to stand on
    ph_vec3 axes;              // 1 on each unlocked axis, else 0
    ph_vec3 feet;

    surface ground, ceiling;
    surface wall;                     // a wall that it touched, with a horizontal normal
    surface obstacles[MAX_OBSTACLES]; // the surfaces that blocked it, with horizontal normals
    uint32_t obstacle_count;
} capsule;

capsule capsule_create(physics *p, uint32_t slot, const ph_character *character);

// Moves the capsule out of any overlapping collider.
void capsule_depenetrate(capsule *c);
// Slides along obstacles, as when a platform carries it.
void capsule_slide(capsule *c, ph_vec3 displacement);
// Moves from `c->ground` over slopes and steps. Clears `ground` if none is within `snap`.
void capsule_walk(capsule *c, ph_vec3 displacement, float max_step, float snap);
// Sets `ground` on landing, which includes a ledge ahead at most `max_step` above its feet.
void capsule_move_airborne(capsule *c, ph_vec3 displacement, float max_step);

static inline ph_vec3 project_horizontal(ph_vec3 v) { return ph_v3(v.x, 0, v.z); }

// Returns `v` without its component into the surface.
static inline ph_vec3 clip_to_surface(ph_vec3 v, ph_vec3 normal) {
    return ph_vec3_sub(v, ph_vec3_scale(normal, ph_min(ph_vec3_dot(v, normal), 0)));
}

#endif
