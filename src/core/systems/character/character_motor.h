// Steps one character: from the game's input to its new position.
#ifndef PH_CHARACTER_MOTOR_H
#define PH_CHARACTER_MOTOR_H

#include "core/systems/physics/physics_state.h"

// clang-format off

// A character's persistent state, apart from its velocity.
PH_STRUCT(character_motor,
    PH_FIELD(ph_vec3, direction), // this and `jump` are for the next step
    PH_FIELD(ph_vec3, platform_velocity),
    PH_FIELD(ph_object, ground),
    PH_FIELD(ph_vec3, ground_normal),
    PH_FIELD(float, ground_height), // of the contact point, relative to its feet
    PH_FIELD(ph_vec3, ground_at),   // the ground object's pose in the last step
    PH_FIELD(ph_quat, ground_rotation),
    PH_FIELD(ph_object, wall),
    PH_FIELD(ph_vec3, wall_normal), // of the latest wall, while a wall jump is allowed
    PH_FIELD(ph_object, ceiling),
    PH_FIELD(float, landing_speed),
    PH_FIELD(uint32_t, press_ticks), // remaining steps of the jump buffer
    PH_FIELD(uint32_t, ground_ticks), // remaining steps of coyote time, for ground and wall
    PH_FIELD(uint32_t, wall_ticks),
    PH_FIELD(bool, jump),
    PH_FIELD(bool, jump_before),
    PH_FIELD(bool, rising), // in a jump that releasing the button can shorten
    PH_FIELD(bool, wall_sliding),
    PH_FIELD(bool, jumped),
    PH_FIELD(bool, wall_jumped),
    PH_FIELD(bool, landed));

// clang-format on

static inline bool can_wall_jump(const ph_character *settings) {
    return settings->wall_jump.x > 0 || settings->wall_jump.y > 0;
}

// Steps the character in `slot`, whose proxy must match its object's pose.
void motor_step(physics *p, uint32_t slot, character_motor *motor);

#endif
