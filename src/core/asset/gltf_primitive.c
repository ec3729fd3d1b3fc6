// glTF meshes: each primitive's attributes and morph targets, as a geometry.
#include "core/asset/gltf.h"

#include "base/strings.h"
#include "core/asset/gltf_draco.h"

typedef struct primitive_reader {
    gltf_reader *reader;
    model_builder *builder;
    gltf_object primitive, attributes;
    gltf_object draco_ids; // absent unless it is compressed
    draco_mesh *draco;
    const gltf_material *material;
    uint32_t element_count; // of every attribute
    gltf_topology topology;
    ph_geometry geometry;
} primitive_reader;

static gltf_accessor wrap_draco_array(draco_array array, bool normalized) {
    return (gltf_accessor){array.data,           array.stride, array.count, array.component_count,
                           array.component_type, normalized};
}

// `owner` is the primitive's attributes, or a morph target.
static gltf_accessor get_attribute(primitive_reader *p, gltf_object owner, const char *name,
                                   uint32_t min_components, uint32_t max_components) {
    gltf_accessor accessor =
        gltf_get_accessor(p->reader, owner, name, min_components, max_components);
    if (accessor.data && p->draco && owner.json == p->attributes.json &&
        gltf_has(p->draco_ids, name)) {
        const draco_array array =
            draco_get_attribute(p->draco, gltf_get_uint(p->draco_ids, name, 0));
        if (!array.data || array.component_count != accessor.component_count)
            gltf_reject(owner, "its Draco data has no %s that matches the accessor", name);
        accessor = wrap_draco_array(array, accessor.normalized);
    }
    if (accessor.data && accessor.count < p->element_count)
        gltf_reject(owner, "%s has %u elements, and POSITION has %u", name, accessor.count,
                    p->element_count);
    return builder_is_ok(p->builder) ? accessor : (gltf_accessor){0};
}

static gltf_accessor get_attribute_set(primitive_reader *p, const char *semantic, uint32_t set,
                                       uint32_t min_components, uint32_t max_components) {
    char name[32];
    text_format(name, sizeof name, "%s_%u", semantic, set);
    return get_attribute(p, p->attributes, name, min_components, max_components);
}

// Texture coordinates are stored transformed, so drawing them costs nothing extra.
static ph_vec2 read_uv(const gltf_accessor *uvs, uint32_t element, const gltf_uv_source *source) {
    const float u = gltf_read_float(uvs, element, 0), v = gltf_read_float(uvs, element, 1);
    return (ph_vec2){source->offset.x + source->u_axis.x * u + source->v_axis.x * v,
                     source->offset.y + source->u_axis.y * u + source->v_axis.y * v};
}

static ph_vec3 get_face_normal(ph_vec3 a, ph_vec3 b, ph_vec3 c) {
    return normalize_or_up(ph_vec3_cross(ph_vec3_sub(b, a), ph_vec3_sub(c, a)));
}

static bool is_flat_shaded(const primitive_reader *p) {
    return p->topology.corner_count == 3 && !gltf_has(p->attributes, "NORMAL");
}

static void read_vertices(primitive_reader *p, const gltf_accessor *positions) {
    const gltf_uv_source *uv_source = &p->material->uv_sources[PH_MAP_BASE];
    const gltf_accessor normals = get_attribute(p, p->attributes, "NORMAL", 3, 3);
    const gltf_accessor uvs = get_attribute_set(p, "TEXCOORD", uv_source->set, 2, 2);
    const uint32_t count = p->topology.vertex_count;
    ph_vertex *v = BUILDER_NEW(p->builder, p->builder->arena, ph_vertex, count);
    p->geometry.vertices = v;
    for (uint32_t i = 0; v && i < count; i++) {
        const uint32_t element = p->topology.elements[i];
        v[i] = (ph_vertex){gltf_read_vec3(positions, element),
                           normalize_or_up(gltf_read_vec3(&normals, element)),
                           read_uv(&uvs, element, uv_source)};
    }
    if (!v || !is_flat_shaded(p)) return;
    for (uint32_t i = 0; i < count; i += 3) {
        v[i].normal = v[i + 1].normal = v[i + 2].normal =
            get_face_normal(v[i].position, v[i + 1].position, v[i + 2].position);
    }
}

static bool uv_sources_equal(const gltf_uv_source *a, const gltf_uv_source *b) {
    return a->set == b->set && a->u_axis.x == b->u_axis.x && a->u_axis.y == b->u_axis.y &&
           a->v_axis.x == b->v_axis.x && a->v_axis.y == b->v_axis.y && a->offset.x == b->offset.x &&
           a->offset.y == b->offset.y;
}

static void read_map_uvs(primitive_reader *p, ph_map map) {
    const gltf_uv_source *sources = p->material->uv_sources;
    if (uv_sources_equal(&sources[map], &sources[PH_MAP_BASE])) return;
    const gltf_accessor accessor = get_attribute_set(p, "TEXCOORD", sources[map].set, 2, 2);
    ph_vec2 *uvs = BUILDER_NEW(p->builder, p->builder->arena, ph_vec2, p->topology.vertex_count);
    for (uint32_t i = 0; uvs && i < p->topology.vertex_count; i++)
        uvs[i] = read_uv(&accessor, p->topology.elements[i], &sources[map]);
    p->geometry.map_uvs[map] = uvs;
}

// NULL if the accessor is absent.
static ph_vec4 *read_vec4_attribute(primitive_reader *p, const gltf_accessor *accessor) {
    if (!accessor->data) return NULL;
    ph_vec4 *values = BUILDER_NEW(p->builder, p->builder->arena, ph_vec4, p->topology.vertex_count);
    for (uint32_t i = 0; values && i < p->topology.vertex_count; i++)
        values[i] = gltf_read_vec4(accessor, p->topology.elements[i]);
    return values;
}

static void read_colors(primitive_reader *p) {
    gltf_accessor accessor = get_attribute_set(p, "COLOR", 0, 3, 4);
    accessor.normalized = true; // integer colours have no other meaning
    ph_vec4 *colors = read_vec4_attribute(p, &accessor);
    const bool has_alpha = accessor.component_count == 4 && !p->material->opaque;
    for (uint32_t i = 0; colors && !has_alpha && i < p->topology.vertex_count; i++) colors[i].w = 1;
    p->geometry.colors = colors;
}

// A file's tangents follow its texture coordinates before KHR_texture_transform rotates them.
static ph_vec3 rotate_tangent(const primitive_reader *p, ph_vec3 tangent, ph_vec3 normal,
                              float bitangent_sign) {
    const float degrees = p->material->uv_sources[PH_MAP_NORMAL].rotation_degrees;
    if (degrees == 0) return tangent;
    return ph_vec3_add(
        ph_vec3_scale(tangent, ph_cos_deg(degrees)),
        ph_vec3_scale(ph_vec3_cross(tangent, normal), bitangent_sign * ph_sin_deg(degrees)));
}

static void read_tangents(primitive_reader *p) {
    if (!gltf_has(p->attributes, "NORMAL")) return; // the specification then ignores them
    const gltf_accessor accessor = get_attribute(p, p->attributes, "TANGENT", 4, 4);
    ph_vec4 *tangents = read_vec4_attribute(p, &accessor);
    for (uint32_t i = 0; tangents && i < p->topology.vertex_count; i++) {
        const ph_vec4 t = tangents[i];
        const ph_vec3 rotated =
            rotate_tangent(p, ph_v3(t.x, t.y, t.z), p->geometry.vertices[i].normal, t.w);
        tangents[i] = (ph_vec4){rotated.x, rotated.y, rotated.z, t.w};
    }
    p->geometry.tangents = tangents;
}

static void add_influence_set(primitive_reader *p, const gltf_accessor *joints,
                              const gltf_accessor *weights, builder_influence *influences) {
    for (uint32_t i = 0; i < p->topology.vertex_count && builder_is_ok(p->builder); i++) {
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t joint = gltf_read_uint(joints, p->topology.elements[i], k);
            if (joint > UINT16_MAX)
                gltf_reject(p->primitive, "the joints are not unsigned bytes or shorts");
            builder_add_influence(p->builder, &influences[i], (uint16_t)joint,
                                  gltf_read_float(weights, p->topology.elements[i], k));
        }
    }
}

// NULL if it has none.
static const builder_influence *read_influences(primitive_reader *p) {
    model_builder *b = p->builder;
    builder_influence *influences = NULL;
    for (uint32_t set = 0;; set++) {
        const gltf_accessor joints = get_attribute_set(p, "JOINTS", set, 4, 4);
        const gltf_accessor weights = get_attribute_set(p, "WEIGHTS", set, 4, 4);
        if (!joints.data || !weights.data) return influences;
        if (!gltf_holds_fractions(&weights))
            gltf_reject(p->primitive, "the weights are not floats or normalized integers");
        if (!builder_count_bytes(b, p->topology.vertex_count * sizeof(builder_influence)))
            return NULL;
        if (set == 0)
            influences = PH_ARENA_NEW(&b->scratch, builder_influence, p->topology.vertex_count);
        add_influence_set(p, &joints, &weights, influences);
    }
}

static void read_morph_target(primitive_reader *p, gltf_object target, ph_morph_delta *deltas) {
    const gltf_accessor positions = get_attribute(p, target, "POSITION", 3, 3);
    const gltf_accessor normals = get_attribute(p, target, "NORMAL", 3, 3);
    const gltf_accessor tangents = get_attribute(p, target, "TANGENT", 3, 3);
    if (gltf_has(target, "COLOR_0") || gltf_has(target, "TEXCOORD_0") ||
        gltf_has(target, "TEXCOORD_1"))
        builder_warn(p->builder, "the COLOR and TEXCOORD attributes of morph targets are left out");
    const uint32_t count = p->topology.vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t element = p->topology.elements[i];
        deltas[i] =
            (ph_morph_delta){gltf_read_vec3(&positions, element), gltf_read_vec3(&normals, element),
                             gltf_read_vec3(&tangents, element)};
        if (!p->geometry.tangents) continue;
        const ph_vec3 normal = ph_vec3_add(p->geometry.vertices[i].normal, deltas[i].normal);
        deltas[i].tangent = rotate_tangent(p, deltas[i].tangent, normal, p->geometry.tangents[i].w);
    }
    if (!is_flat_shaded(p)) return;
    for (uint32_t i = 0; i < count; i += 3) {
        const ph_vertex *v = &p->geometry.vertices[i];
        ph_morph_delta *d = &deltas[i];
        const ph_vec3 normal = get_face_normal(ph_vec3_add(v[0].position, d[0].position),
                                               ph_vec3_add(v[1].position, d[1].position),
                                               ph_vec3_add(v[2].position, d[2].position));
        d[0].normal = d[1].normal = d[2].normal = ph_vec3_sub(normal, v->normal);
    }
}

static void read_morph_targets(primitive_reader *p) {
    model_builder *b = p->builder;
    const uint32_t target_count = gltf_get_length(p->primitive, "targets");
    const size_t vertex_count = p->topology.vertex_count, count = target_count * vertex_count;
    if (count == 0) return;
    builder_check_limit(b, count, ASSET_MAX_MORPH_DELTAS, "morph target vertices");
    ph_morph_delta *deltas = BUILDER_NEW(b, b->arena, ph_morph_delta, count);
    for (uint32_t i = 0; deltas && i < target_count; i++)
        read_morph_target(p, gltf_get_element(p->primitive, "targets", i),
                          deltas + i * vertex_count);
    p->geometry.morph_deltas = deltas;
    p->geometry.morph_target_count = target_count;
}

// Returns the indices.
static gltf_accessor decode_draco(primitive_reader *p, gltf_object extension) {
    gltf_require(extension, "bufferView");
    const ph_bytes bytes = gltf_read_view(
        p->reader, gltf_follow(extension, "bufferView", p->reader->root, "bufferViews"));
    if (!builder_is_ok(p->builder)) return (gltf_accessor){0};
    ph_error cause;
    p->draco = draco_decode_mesh(bytes, &cause);
    p->draco_ids = gltf_get_object(extension, "attributes");
    if (p->draco) return wrap_draco_array(draco_get_indices(p->draco), false);
    gltf_reject(extension, "its Draco data can't be decoded: %s", cause.message);
    return (gltf_accessor){0};
}

// NO_GEOMETRY on failure, or if it draws nothing.
static uint32_t read_geometry(primitive_reader *p) {
    const gltf_object draco = gltf_get_extension(p->primitive, "KHR_draco_mesh_compression");
    const gltf_accessor indices = draco.json
                                      ? decode_draco(p, draco)
                                      : gltf_get_accessor(p->reader, p->primitive, "indices", 1, 1);
    const gltf_accessor positions = get_attribute(p, p->attributes, "POSITION", 3, 3);
    if (!positions.data) return NO_GEOMETRY;
    p->element_count = positions.count;
    const bool has_normals = gltf_has(p->attributes, "NORMAL");
    const gltf_topology topology = p->topology =
        gltf_read_topology(p->reader, p->primitive, &indices, positions.count, !has_normals);
    if (topology.vertex_count == 0 || !builder_count_vertices(p->builder, topology.vertex_count))
        return NO_GEOMETRY;
    p->geometry = (ph_geometry){
        .indices = topology.indices,
        .vertex_count = topology.vertex_count,
        .index_count = topology.corner_count == 3 ? topology.index_count : 0,
        .line_index_count = topology.corner_count == 2 ? topology.index_count : 0,
        .point_index_count = topology.corner_count == 1 ? topology.index_count : 0,
        .unlit = topology.corner_count < 3 && !has_normals,
    };
    read_vertices(p, &positions);
    for (ph_map map = PH_MAP_BASE + 1; map < PH_MAP_COUNT; map++) read_map_uvs(p, map);
    read_colors(p);
    read_tangents(p);
    read_morph_targets(p);
    const builder_influence *influences = read_influences(p);
    if (!builder_is_ok(p->builder)) return NO_GEOMETRY;
    return builder_add_geometry(p->builder, p->geometry, influences);
}

const gltf_mesh *gltf_load_mesh(gltf_reader *r, gltf_object mesh) {
    model_builder *b = r->builder;
    gltf_mesh *cached = &r->meshes[mesh.index];
    if (cached->parts) return cached;
    const uint32_t count = gltf_get_length(mesh, "primitives");
    builder_part *parts = BUILDER_NEW(b, &b->scratch, builder_part, count);
    cached->parts = parts;
    for (uint32_t i = 0; i < count && builder_is_ok(b); i++) {
        primitive_reader p = {r, b, .primitive = gltf_get_element(mesh, "primitives", i)};
        gltf_require(p.primitive, "attributes");
        p.attributes = gltf_get_object(p.primitive, "attributes");
        p.material =
            gltf_load_material(r, gltf_follow(p.primitive, "material", r->root, "materials"));
        const uint32_t geometry = read_geometry(&p);
        draco_destroy_mesh(p.draco);
        cached->morph_target_count =
            PH_MAX(cached->morph_target_count, gltf_get_length(p.primitive, "targets"));
        if (geometry != NO_GEOMETRY)
            parts[cached->part_count++] =
                (builder_part){.geometry = geometry, .material = p.material->index};
    }
    return cached;
}
