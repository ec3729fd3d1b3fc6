// The glTF 2.0 reader's state, and what its files share. Each item of the document is read when
// the default scene first uses it, and cached by its index.
#ifndef PH_GLTF_H
#define PH_GLTF_H

#include "core/asset/gltf_json.h"

// gltf.c. Reads a .gltf or a .glb file.
void gltf_import_model(model_builder *b, ph_bytes file);

typedef enum gltf_component_type {
    GLTF_NO_COMPONENT = 0,
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
} gltf_component_type;

// Validated: all its elements can be read. One that is absent or invalid is {0}.
typedef struct gltf_accessor {
    const uint8_t *data;
    size_t stride;
    uint32_t count, component_count;
    gltf_component_type component_type;
    bool normalized;
} gltf_accessor;

// Which texture coordinates a map reads, and their KHR_texture_transform.
typedef struct gltf_uv_source {
    uint32_t set;
    ph_vec2 u_axis, v_axis, offset;
    float rotation_degrees; // already part of the axes
} gltf_uv_source;

typedef struct gltf_material {
    uint32_t index; // among the builder's
    gltf_uv_source uv_sources[PH_MAP_COUNT];
    bool opaque, loaded;
} gltf_material;

typedef struct gltf_mesh {
    const builder_part *parts; // with only a geometry and a material
    uint32_t part_count, morph_target_count;
} gltf_mesh;

typedef struct gltf_node {
    uint32_t id; // its index among the builder's plus 1; 0 if it is not in the scene
    uint32_t first_morph_weight, morph_weight_count;
} gltf_node;

typedef struct gltf_reader {
    model_builder *builder;
    gltf_object root;
    ph_bytes binary_chunk;
    ph_bytes *buffers, *views;
    gltf_accessor *accessors;
    ph_image_id *images;
    gltf_material *materials; // the default material is after the file's
    gltf_mesh *meshes;
    gltf_node *nodes;
    builder_skin *skins;
    ARRAY(uint32_t) vertex_ids; // scratch for gltf_topology.c, all zero between primitives
} gltf_reader;

// gltf_buffer.c. On failure `data` is NULL.

// The bytes of a data URI, or of the file that a relative URI names.
ph_bytes gltf_read_uri(gltf_reader *r, gltf_object owner, const char *uri);
// Decompressed, if it uses meshopt.
ph_bytes gltf_read_view(gltf_reader *r, gltf_object view);

// gltf_accessor.c

// The accessor that `owner[key]` refers to. Its elements must have from `min_components` to
// `max_components` numbers.
gltf_accessor gltf_get_accessor(gltf_reader *r, gltf_object owner, const char *key,
                                uint32_t min_components, uint32_t max_components);
static inline bool gltf_holds_fractions(const gltf_accessor *accessor) {
    return accessor->component_type == GLTF_FLOAT || accessor->normalized;
}
float gltf_read_float(const gltf_accessor *accessor, uint32_t element, uint32_t component_index);
// UINT32_MAX unless the accessor has an unsigned integer type.
uint32_t gltf_read_uint(const gltf_accessor *accessor, uint32_t element, uint32_t component_index);
// A component that the accessor lacks is 0, and so is every component of an absent accessor.
ph_vec4 gltf_read_vec4(const gltf_accessor *accessor, uint32_t element);
ph_vec3 gltf_read_vec3(const gltf_accessor *accessor, uint32_t element);

// gltf_material.c. An absent `material` gives the default one.
const gltf_material *gltf_load_material(gltf_reader *r, gltf_object material);

// gltf_topology.c

// Which of a primitive's vertices a geometry has, and how it connects them.
typedef struct gltf_topology {
    const uint32_t *indices;  // into `elements`
    const uint32_t *elements; // for each vertex, its element in the attributes' accessors
    uint32_t index_count, vertex_count;
    uint32_t corner_count; // 1 for points, 2 for lines, 3 for triangles
} gltf_topology;

// Expands strips, loops and fans, and drops unused vertices. With `flat`, triangles share no
// vertex. `indices` may be absent.
gltf_topology gltf_read_topology(gltf_reader *r, gltf_object primitive,
                                 const gltf_accessor *indices, uint32_t element_count, bool flat);

// gltf_primitive.c
const gltf_mesh *gltf_load_mesh(gltf_reader *r, gltf_object mesh);

// gltf_scene.c. Adds the default scene's nodes, with their parts and lights.
void gltf_load_scene(gltf_reader *r);

// gltf_animation.c. Call it after gltf_load_scene.
void gltf_load_animations(gltf_reader *r);

#endif
