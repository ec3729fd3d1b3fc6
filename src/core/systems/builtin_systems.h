// The built-in systems that have no other interface to the session.
#ifndef PH_BUILTIN_SYSTEMS_H
#define PH_BUILTIN_SYSTEMS_H

#include <playhead/system.h>

extern const ph_system draw_system;       // adds <playhead/draw.h> primitives to each frame
extern const ph_system characters_system; // runs just before physics, which owns the colliders
extern const ph_system terrain_system;    // creates colliders for the scene's heights
extern const ph_system animations_system; // plays clips on models and sprites
extern const ph_system cameras_system; // rigs and shake; runs after all systems that move objects

#endif
