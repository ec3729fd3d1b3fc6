#ifndef PH_FRAME_BUILD_H
#define PH_FRAME_BUILD_H

#include <playhead/frame.h>
#include <playhead/world.h>

// Builds the frame of the tables alone, in the storage of world_get_frame. Returns NULL during a
// tick or a frame.
ph_frame *world_get_simulated_frame(ph_world *world);

#endif
