// The parts of the scene codec that a cache entry shares.
#ifndef PH_SCENE_CODEC_H
#define PH_SCENE_CODEC_H

#include "base/serialization.h"

#include <playhead/scene.h>

// Reads what WIRE_WRITE wrote, and terminates its strings.
void wire_read_error(wire_reader *in, ph_error *err);
// Like ph_scene_decode, and leaves `in` after the scene.
ph_scene *scene_decode(wire_reader *in, const ph_scene *base, ph_error *err);

#endif
