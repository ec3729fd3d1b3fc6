// Meshes and images made by game code. They are part of the world: hashed, rewound, kept by a
// reload, and destroyed with the level. Call these from start, tick or event callbacks.
#ifndef PLAYHEAD_GENERATE_H
#define PLAYHEAD_GENERATE_H

#include <playhead/frame.h>
#include <playhead/world.h>

enum { PH_MAX_MESH_VERTICES = 1 << 20, PH_MAX_MESH_INDICES = 6 << 20 };

/// Triangles, counter-clockwise from the front. There may be none.
typedef struct ph_mesh_desc {
    const ph_vertex *vertices; // a normal of zero is computed from the vertex's triangles
    uint32_t vertex_count;
    const uint32_t *indices; // NULL: each three vertices are a triangle
    uint32_t index_count;
    const ph_vec4 *colors; // NULL, or linear RGBA for each vertex, which multiplies the material's
} ph_mesh_desc;

/// Creates the mesh `name` from a copy of `desc`, or replaces its contents. The "mesh" and "hull"
/// colliders that use it follow at once. A mesh of the scene can't be replaced: PH_CONFLICT.
PH_API ph_status ph_mesh_set(ph_world *world, const char *name, const ph_mesh_desc *desc);
/// The objects that use it are left with no mesh. A later mesh may get its id.
PH_API ph_status ph_mesh_destroy(ph_world *world, const char *name);

typedef struct ph_image_desc {
    uint32_t width, height; // from 1 to PH_MAX_IMAGE_SIDE
    const uint8_t *pixels;  // 8-bit sRGB with straight alpha, as RGBA, top row first
} ph_image_desc;

/// Creates the image `name` from a copy of `desc`, or replaces its contents.
PH_API ph_status ph_image_set(ph_world *world, const char *name, const ph_image_desc *desc);
/// The materials and sprites that use it are left with no image. A later image may get its id.
PH_API ph_status ph_image_destroy(ph_world *world, const char *name);
/// A reference, for the members of ph_material. An image of the scene is named by its path.
PH_API ph_image_id ph_image_find(ph_world *world, const char *name);

#endif
