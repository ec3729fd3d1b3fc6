// A small skinned glTF model: a strip 1 m wide and 2 m high, skinned to a hip at the origin and a
// knee at y = 1, and a rigid flag of the same size at x = -3. Each clip lasts 1 s:
//   slide  translates the knee 2 m along X
//   swoop  the same, on a cubic curve that starts at 6 m/s
//   hop    steps the knee 2 m up at 0.5 s
//   bend   rotates the knee 90° about Z
//   4      translates the hip and the flag 2 m up
#ifndef PH_SKINNED_MODEL_H
#define PH_SKINNED_MODEL_H

#include "world/session_fixture.h"

#define SKINNED_MESH "[mesh.puppet]\nfile = \"puppet.gltf\"\n"
// `more` holds additional keys of the animation table.
#define SKINNED_OBJECT(more)                                                                       \
    SKINNED_MESH PLAIN("puppet", "mesh = \"puppet\"") "[object.animation]\n" more "\n"

// Writes the model to the test directory. Unless `from` is NULL, its first occurrence in the JSON
// is replaced by `to`.
void write_skinned_model(const char *from, const char *to);

#endif
