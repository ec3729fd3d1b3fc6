// The physics system, and prebuilding its bodies ahead of Play.
#ifndef PH_PHYSICS_SYSTEM_H
#define PH_PHYSICS_SYSTEM_H

#include <playhead/system.h>

extern const ph_system physics_system;

// An engine that already contains a scene's shapes and bodies.
typedef struct physics_prebuilt physics_prebuilt;

// Builds from a newly created world, which afterwards may only be destroyed.
physics_prebuilt *physics_prebuild(ph_world *world);
// Accepts NULL.
void physics_free_prebuilt(physics_prebuilt *start);

#endif
