// Ray picking against a frame's visible objects.
#ifndef PH_PICKING_H
#define PH_PICKING_H

#include <playhead/frame.h>

typedef struct pick {
    bool found;
    uint32_t slot;
    float distance;
    ph_vec3 normal; // of the triangle, toward the ray's origin; not normalized
} pick;

// Exact to the triangle, and to the texel for cut-out textures. `camera` gives the depth range and
// orients billboards. `is_ignored` is NULL, or has an item for each slot of the frame.
pick pick_object(const ph_frame *frame, const ph_camera *camera, ph_ray ray,
                 const bool *is_ignored);
// Returns the distance to the visible object in `slot`, in its rest pose, or INFINITY.
float pick_cast_at_slot(const ph_frame *frame, uint32_t slot, ph_ray ray);

// Gets the world-space bounds of `slot`. Returns false unless it has a visible object.
bool frame_get_bounds(const ph_frame *frame, uint32_t slot, ph_bounds *bounds);

#endif
