// The bridge to Draco's C++ decoder.
#ifndef PH_GLTF_DRACO_H
#define PH_GLTF_DRACO_H

#include <playhead/error.h>
#include <playhead/memory.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

// Values in the mesh, which last until it is destroyed. `data` is NULL if there are none.
typedef struct draco_array {
    const uint8_t *data;
    size_t stride;
    uint32_t count, component_count;
    uint32_t component_type; // as glTF numbers it
} draco_array;

// NULL on failure.
draco_mesh *draco_decode_mesh(ph_bytes bytes, ph_error *err);
// Accepts NULL.
void draco_destroy_mesh(draco_mesh *mesh);

// Three indices for each triangle.
draco_array draco_get_indices(const draco_mesh *mesh);
// One element for each point.
draco_array draco_get_attribute(draco_mesh *mesh, uint32_t unique_id);

#ifdef __cplusplus
}
#endif

#endif
