// Plays the clips of one model on another, whose nodes have the same names.
#ifndef PH_SHARED_CLIPS_H
#define PH_SHARED_CLIPS_H

#include "core/asset/asset_data.h"

// Returns the track target in `model` for each of those of `library`, or NO_NODE. Nodes that share
// a name match in order, and morph weights match if their nodes do and have as many.
uint32_t *model_match_targets(const asset *model, const asset *library, ph_arena *arena);
// Returns `clip` with only the tracks of matched targets. It references the same keys.
model_clip clip_retarget(const model_clip *clip, const uint32_t *matches, ph_arena *arena);

#endif
