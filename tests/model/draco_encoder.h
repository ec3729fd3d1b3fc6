#ifndef TEST_MODEL_DRACO_ENCODER_H
#define TEST_MODEL_DRACO_ENCODER_H

#include <playhead/memory.h>

#ifdef __cplusplus
extern "C" {
#endif

// Compresses one triangle, whose positions are attribute 0.
ph_bytes draco_encode_triangle(const float positions[9], ph_arena *arena);

#ifdef __cplusplus
}
#endif

#endif
