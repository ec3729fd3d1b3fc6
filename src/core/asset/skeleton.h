// Evaluates a model's pose from its clips. Results are bit-identical on every machine.
#ifndef PH_SKELETON_H
#define PH_SKELETON_H

#include "base/allocation.h"
#include "core/asset/asset_data.h"

typedef struct clip_sample {
    const model_clip *clip;
    float seconds, weight;
} clip_sample;

typedef struct node_blend node_blend;

// Scratch memory and the resulting pose. Initialize with {0}.
typedef struct skeleton {
    ARRAY(node_blend) blends, overlay_blends;
    ARRAY(ph_affine) nodes;
} skeleton;

// Fills `nodes` with `from_model` times each node's model-space pose. Where a node's clip weights
// sum to less than 1, its rest pose has the remaining weight.
void skeleton_pose(skeleton *s, const asset *model, const ph_affine *from_model,
                   const clip_sample *samples, uint32_t count);
// The steps of skeleton_pose, between which any number of overlays may come.
void skeleton_blend_clips(skeleton *s, const asset *model, const clip_sample *samples,
                          uint32_t count);
// Blends toward `samples` by `weight`, in the track targets that `mask` selects and they animate.
void skeleton_overlay_clips(skeleton *s, const asset *model, const clip_sample *samples,
                            uint32_t count, const bool *mask, float weight);
void skeleton_compute_nodes(skeleton *s, const asset *model, const ph_affine *from_model);
// Fills the model's `joint_count` matrices from the pose, and returns conservative bounds.
ph_bounds skeleton_write_joints(const skeleton *s, const asset *model, ph_affine *joints);
// Fills the model's `morph_weight_count` weights from that pose. Call it once for each pose.
void skeleton_get_morph_weights(skeleton *s, const asset *model, float *weights);
void skeleton_free(skeleton *s);

// Zeroes the `joints` of each node that `morph_weights` make invisible, and of its subtree.
void model_hide_joints(const asset *model, const float *morph_weights, ph_affine *joints);

// The exact bounds of ph_geometry_deform_position over all vertices.
ph_bounds geometry_get_deformed_bounds(const ph_geometry *geometry, const float *morph_weights,
                                       const ph_affine *joints);

#endif
