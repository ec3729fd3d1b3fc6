// Movers: objects that rotate or slide, as declared in a scene.
#ifndef PH_MOVERS_H
#define PH_MOVERS_H

#include <playhead/system.h>

extern const ph_system movers_system;

// Gets an object's transform without its movers. Returns false if it has no mover.
bool movers_find_rest(ph_world *world, uint32_t slot, ph_transform *rest);
// Returns the time origin of the mover in `row`, unless the game drives mover time.
double movers_get_start_seconds(const ph_world *world, uint32_t row);

#endif
