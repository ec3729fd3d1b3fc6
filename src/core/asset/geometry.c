// A geometry's bounds, digest and encoding.
#include "core/asset/asset_builder.h"
#include "core/asset/model_codec.h"

#include "base/hash_functions.h"

static size_t get_index_count(const ph_geometry *g) {
    return (size_t)g->index_count + g->line_index_count + g->point_index_count;
}

static size_t get_morph_delta_count(const ph_geometry *g) {
    return (size_t)g->vertex_count * g->morph_target_count;
}

// Applies `X(member, count)` to each array of `g` that may be NULL.
#define OPTIONAL_ARRAYS(X, g)                                                                      \
    X((g)->colors, (g)->vertex_count);                                                             \
    X((g)->influences, (g)->vertex_count);                                                         \
    X((g)->extra_influences, (g)->vertex_count);                                                   \
    X((g)->tangents, (g)->vertex_count);                                                           \
    X((g)->morph_deltas, get_morph_delta_count(g));                                                \
    for (ph_map map = 0; map < PH_MAP_COUNT; map++) X((g)->map_uvs[map], (g)->vertex_count)

static uint64_t hash_optional(const void *data, size_t size, uint64_t digest) {
    return data ? hash_bytes(data, size, digest) : hash_combine(digest, 0);
}

void geometry_finish(ph_geometry *geometry) {
    const ph_vertex *vertices = geometry->vertices;
    const size_t count = geometry->vertex_count;
    for (size_t i = 0; i < count; i++) {
        const ph_bounds point = {vertices[i].position, vertices[i].position};
        geometry->bounds = i == 0 ? point : ph_bounds_union(geometry->bounds, point);
    }
    const uint32_t form[] = {geometry->line_index_count, geometry->point_index_count,
                             geometry->unlit};
    uint64_t digest =
        hash_bytes(vertices, count * sizeof(ph_vertex), hash_bytes(form, sizeof form, 0));
#define HASH(member, count) digest = hash_optional(member, (count) * sizeof *(member), digest)
    OPTIONAL_ARRAYS(HASH, geometry);
#undef HASH
    geometry->digest =
        hash_bytes(geometry->indices, get_index_count(geometry) * sizeof(uint32_t), digest);
}

static void write_optional(ph_buffer *out, const void *data, size_t size) {
    wire_write_uint(out, data != NULL);
    if (data) ph_buffer_append(out, data, size);
}

void geometry_encode(const ph_geometry *geometry, ph_buffer *out) {
    wire_write_uint(out, geometry->vertex_count);
    wire_write_uint(out, geometry->index_count);
    wire_write_uint(out, geometry->line_index_count);
    wire_write_uint(out, geometry->point_index_count);
    wire_write_uint(out, geometry->morph_target_count);
    wire_write_uint(out, geometry->translucent);
    wire_write_uint(out, geometry->unlit);
    WIRE_WRITE(out, geometry->bounds);
    WIRE_WRITE(out, geometry->digest);
    ph_buffer_append(out, geometry->vertices, geometry->vertex_count * sizeof(ph_vertex));
    ph_buffer_append(out, geometry->indices, get_index_count(geometry) * sizeof(uint32_t));
#define WRITE(member, count) write_optional(out, member, (count) * sizeof *(member))
    OPTIONAL_ARRAYS(WRITE, geometry);
#undef WRITE
}

static const void *get_optional(wire_reader *in, ph_arena *arena, size_t size) {
    return wire_read_below(in, 2) ? wire_get_copy(in, arena, size) : NULL;
}

ph_geometry geometry_decode(wire_reader *in, ph_arena *arena) {
    ph_geometry g = {0};
    g.vertex_count = wire_read_count(in, sizeof(ph_vertex));
    g.index_count = wire_read_count(in, sizeof(uint32_t));
    g.line_index_count = wire_read_count(in, sizeof(uint32_t));
    g.point_index_count = wire_read_count(in, sizeof(uint32_t));
    g.morph_target_count = wire_read_count(in, sizeof(ph_morph_delta));
    g.translucent = wire_read_below(in, 2);
    g.unlit = wire_read_below(in, 2);
    WIRE_READ(in, g.bounds);
    WIRE_READ(in, g.digest);
    g.vertices = wire_get_copy(in, arena, g.vertex_count * sizeof(ph_vertex));
    g.indices = wire_get_copy(in, arena, get_index_count(&g) * sizeof(uint32_t));
#define GET(member, count) (member) = get_optional(in, arena, (count) * sizeof *(member))
    OPTIONAL_ARRAYS(GET, &g);
#undef GET
    in->failed |= g.extra_influences && !g.influences;
    in->failed |= g.index_count % 3 != 0 || !g.morph_deltas != (g.morph_target_count == 0);
    for (size_t i = 0; g.indices && i < get_index_count(&g); i++)
        in->failed |= g.indices[i] >= g.vertex_count;
    return g;
}
