// The built-in meshes. Each is centred on the origin and fits a unit cube.
#ifndef PH_BUILTIN_MESHES_H
#define PH_BUILTIN_MESHES_H

#include <playhead/asset.h>

typedef enum builtin_mesh {
    BUILTIN_BOX,
    BUILTIN_SPHERE,
    BUILTIN_CAPSULE,  // along Y: 1 tall, with a radius of 0.25
    BUILTIN_CYLINDER, // along Y
    BUILTIN_PLANE,    // flat, facing +Y
    BUILTIN_QUAD,     // flat, facing +Z
    BUILTIN_MESH_COUNT,
} builtin_mesh;

// Returns the name used in scene files.
const char *get_builtin_mesh_name(builtin_mesh mesh);
// Built on first use, and valid for the life of the process.
const ph_geometry *get_builtin_geometry(builtin_mesh mesh);

#endif
