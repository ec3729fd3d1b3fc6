// A mesh that game code made, with the storage that its ph_mesh points to.
#ifndef PH_GENERATED_MESH_H
#define PH_GENERATED_MESH_H

#include <playhead/asset.h>

typedef struct generated_mesh {
    ph_mesh mesh;
    ph_part part;
    ph_geometry geometry;
} generated_mesh;

// The arrays of a geometry, packed in this order: vertices, colours if it has them, and indices.
typedef struct packed_layout {
    size_t colors_offset, indices_offset, size;
} packed_layout;

static inline packed_layout get_packed_layout(uint32_t vertex_count, uint32_t index_count,
                                              bool has_colors) {
    const size_t colors_offset = vertex_count * sizeof(ph_vertex);
    const size_t indices_offset = colors_offset + (has_colors ? vertex_count * sizeof(ph_vec4) : 0);
    return (packed_layout){colors_offset, indices_offset,
                           indices_offset + index_count * sizeof(uint32_t)};
}

static inline size_t get_packed_size(const ph_geometry *geometry) {
    return get_packed_layout(geometry->vertex_count, geometry->index_count, geometry->colors).size;
}

// Points the arrays of `geometry`, whose counts are set, into `packed`.
static inline void point_to_packed(ph_geometry *geometry, const uint8_t *packed, bool has_colors) {
    const packed_layout layout =
        get_packed_layout(geometry->vertex_count, geometry->index_count, has_colors);
    geometry->vertices = (const ph_vertex *)packed;
    geometry->colors = has_colors ? (const ph_vec4 *)(packed + layout.colors_offset) : NULL;
    geometry->indices = (const uint32_t *)(packed + layout.indices_offset);
}

// Returns a mesh that points into `storage`. It has no part if `geometry` has no triangle.
static inline const ph_mesh *
generated_mesh_init(generated_mesh *storage, const ph_geometry *geometry, ph_material_id material) {
    storage->geometry = *geometry;
    storage->part = (ph_part){&storage->geometry, PH_AFFINE_IDENTITY, .material = material};
    storage->mesh = (ph_mesh){.parts = &storage->part,
                              .part_count = geometry->index_count > 0,
                              .bounds = geometry->bounds,
                              .is_generated = true};
    return &storage->mesh;
}

#endif
