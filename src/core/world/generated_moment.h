// Generated meshes and images in a scene's [moment]. They exist only once it is restored, so the
// keys that name them are stored there too, in `deferred`, by target.
#ifndef PH_GENERATED_MOMENT_H
#define PH_GENERATED_MOMENT_H

#include "core/world/world_internal.h"

// Returns `scene`, an export of `world` that has a [moment], with the world's generated assets.
ph_value moment_add_generated(ph_world *world, ph_value scene, ph_arena *arena);
void moment_restore_generated(ph_world *world, const ph_value *moment);

#endif
