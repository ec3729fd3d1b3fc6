// The matrices and morph weights that deform parts, on the GPU: each mesh's at rest, and after them
// the frame's.
#ifndef PH_SKIN_MATRICES_H
#define PH_SKIN_MATRICES_H

#include "player/render/render_context.h"

// Where an object's joints and morph weights start.
typedef struct joint_offsets {
    uint32_t joint, morph_weight;
} joint_offsets;

// Initialize with {0}.
typedef struct joint_set {
    ARRAY(joint_offsets) rest_offsets; // by mesh
    joint_offsets rest_end;
    ph_buffer matrices, morph_weights, known_posed;
    stream uploaded, sent_morph_weights;
    uint64_t revision; // incremented when the frame's matrices change
} joint_set;

void joints_update(joint_set *set, const render_context *s);
// `posed` is NULL for an object at rest.
joint_offsets joints_get_offsets(const joint_set *set, ph_mesh_id mesh, const ph_posed *posed);
void joints_free(joint_set *set);

// The current joints of the object in `slot`, or NULL if its `mesh` has none.
const ph_affine *find_object_joints(const ph_frame *frame, const ph_mesh *mesh, uint32_t slot);

typedef struct posed_run {
    const ph_posed *items;
    uint32_t count;
} posed_run;

// Returns the posed objects of `page`, given those of the previous page.
posed_run posed_in_page(const ph_frame *frame, posed_run before, uint32_t page);

#endif
