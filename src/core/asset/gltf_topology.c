// glTF's seven primitive modes, as lists of points, lines or triangles.
#include "core/asset/gltf.h"

typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} primitive_mode;

static uint32_t get_corner_count(primitive_mode mode) {
    return mode == MODE_POINTS ? 1 : mode < MODE_TRIANGLES ? 2 : 3;
}

// The number of points, lines or triangles that `length` indices make.
static uint32_t get_shape_count(primitive_mode mode, uint32_t length) {
    const uint32_t corner_count = get_corner_count(mode);
    if (length < corner_count) return 0;
    if (mode == MODE_LINES || mode == MODE_TRIANGLES) return length / corner_count;
    return mode == MODE_LINE_LOOP ? length : length - (corner_count - 1);
}

// Which of the `length` indices is a corner of a shape.
static uint32_t locate_corner(primitive_mode mode, uint32_t length, uint32_t shape,
                              uint32_t corner) {
    switch (mode) {
    case MODE_LINES: return 2 * shape + corner;
    case MODE_TRIANGLES: return 3 * shape + corner;
    case MODE_LINE_LOOP: return (shape + corner) % length;
    case MODE_TRIANGLE_STRIP: return shape + (shape % 2 && corner > 0 ? 3 - corner : corner);
    case MODE_TRIANGLE_FAN: return corner == 2 ? 0 : shape + corner + 1;
    default: return shape + corner;
    }
}

// Replaces each element in `indices` with a vertex, numbered in the order of first use.
static uint32_t compact_vertices(gltf_reader *r, uint32_t *indices, uint32_t index_count,
                                 uint32_t *elements, uint32_t element_count) {
    ARRAY_RESERVE(r->vertex_ids, element_count);
    uint32_t *ids = r->vertex_ids.items;
    while (r->vertex_ids.count < element_count) ids[r->vertex_ids.count++] = 0;
    uint32_t vertex_count = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        const uint32_t element = indices[i];
        if (ids[element] == 0) {
            elements[vertex_count] = element;
            ids[element] = ++vertex_count;
        }
        indices[i] = ids[element] - 1;
    }
    for (uint32_t i = 0; i < vertex_count; i++) ids[elements[i]] = 0;
    return vertex_count;
}

gltf_topology gltf_read_topology(gltf_reader *r, gltf_object primitive,
                                 const gltf_accessor *indices, uint32_t element_count, bool flat) {
    model_builder *b = r->builder;
    primitive_mode mode = gltf_get_uint(primitive, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN) gltf_reject(primitive, "mode is %u; expected 0 to 6", mode);
    // Draco decodes a strip to a list.
    if (gltf_get_extension(primitive, "KHR_draco_mesh_compression").json) mode = MODE_TRIANGLES;
    const uint32_t length = indices->data ? indices->count : element_count;
    const uint32_t corner_count = get_corner_count(mode);
    const uint32_t index_count = get_shape_count(mode, length) * corner_count;
    flat &= corner_count == 3;
    const uint32_t max_vertex_count = flat ? index_count : PH_MIN(index_count, element_count);
    builder_check_limit(b, PH_MAX(element_count, max_vertex_count), ASSET_MAX_VERTICES, "vertices");
    uint32_t *corners = BUILDER_NEW(b, b->arena, uint32_t, index_count);
    uint32_t *elements = BUILDER_NEW(b, &b->scratch, uint32_t, max_vertex_count);
    if (!corners || !elements) return (gltf_topology){0};

    for (uint32_t i = 0; i < index_count; i++) {
        const uint32_t position = locate_corner(mode, length, i / corner_count, i % corner_count);
        const uint32_t element = indices->data ? gltf_read_uint(indices, position, 0) : position;
        if (element >= element_count) {
            gltf_reject(primitive, "indices must be unsigned integers below the vertex count, %u",
                        element_count);
            return (gltf_topology){0};
        }
        if (flat) elements[i] = element;
        corners[i] = flat ? i : element;
    }
    const uint32_t vertex_count =
        flat ? index_count : compact_vertices(r, corners, index_count, elements, element_count);
    return (gltf_topology){corners, elements, index_count, vertex_count, corner_count};
}
