// Characters: upright capsules that walk, jump, climb steps, ride platforms and push bodies.
//
// ph_character, described in <playhead/parts.h>, is a component: change its settings with PH_WRITE.
// Each call here needs an object with an enabled one.
#ifndef PLAYHEAD_CHARACTER_H
#define PLAYHEAD_CHARACTER_H

#include <playhead/parts.h>
#include <playhead/world.h>

/// Sets the input for the next step only, so call it every tick. `direction` is in world space: a
/// length of 1 or more is full speed, and its Y is ignored. `jump` is whether the button is held.
PH_API ph_status ph_character_drive(ph_world *world, ph_object object, ph_vec3 direction,
                                    bool jump);
/// Sets the character's velocity, as for a spring, a dash or a double jump. An upward velocity
/// lifts it off the ground, and releasing the jump button does not shorten it.
PH_API ph_status ph_character_launch(ph_world *world, ph_object object, ph_vec3 velocity);

// clang-format off
/// The result of the character's latest step. The objects may have been destroyed since.
PH_BUILTIN_STRUCT(ph_character_status,
    PH_FIELD(ph_vec3, velocity), // relative to its platform, in metres per second
    PH_FIELD(ph_vec3, platform_velocity), // of its current or last ground; added to `velocity`
    PH_FIELD(ph_object, ground), // what it stands on
    PH_FIELD(ph_object, wall), // what it is against
    PH_FIELD(ph_object, ceiling), // what its head hit
    PH_FIELD(ph_vec3, ground_normal), PH_FIELD(ph_vec3, wall_normal),
    PH_FIELD(float, landing_speed), // how fast it was falling, if it landed
    PH_FIELD(bool, grounded), PH_FIELD(bool, on_wall), PH_FIELD(bool, wall_sliding),
    // a press now would jump; otherwise the game can use it for a double jump
    PH_FIELD(bool, can_jump),
    // in that step; a wall jump is a jump too
    PH_FIELD(bool, jumped), PH_FIELD(bool, wall_jumped), PH_FIELD(bool, landed));
// clang-format on

PH_API ph_character_status ph_character_get_status(ph_world *world, ph_object object);

#endif
