// glTF accessors: bounds checks, sparse substitution, and conversion of each component type.
#include "core/asset/gltf.h"

// 0 for an unknown type.
static uint32_t get_component_size(gltf_component_type type) {
    switch (type) {
    case GLTF_BYTE:
    case GLTF_UNSIGNED_BYTE: return 1;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT: return 2;
    case GLTF_UNSIGNED_INT:
    case GLTF_FLOAT: return 4;
    default: return 0;
    }
}

static size_t get_element_size(const gltf_accessor *accessor) {
    return (size_t)get_component_size(accessor->component_type) * accessor->component_count;
}

static gltf_component_type get_component_type(gltf_object object) {
    const gltf_component_type type = gltf_require_uint(object, "componentType");
    if (get_component_size(type) == 0) gltf_reject(object, "componentType %u is unknown", type);
    return type;
}

// Points `accessor` at the `bufferView` and `byteOffset` of `location`.
static bool bind_view(gltf_reader *r, gltf_object location, gltf_accessor *accessor) {
    gltf_require(location, "bufferView");
    const gltf_object view = gltf_follow(location, "bufferView", r->root, "bufferViews");
    const ph_bytes bytes = gltf_read_view(r, view);
    const size_t size = get_element_size(accessor);
    const uint64_t offset = gltf_get_uint(location, "byteOffset", 0);
    accessor->stride = gltf_get_uint(view, "byteStride", 0);
    if (accessor->stride == 0) accessor->stride = size;
    if (!builder_is_ok(r->builder)) return false;
    if (accessor->stride < size)
        return gltf_reject(location, "its %zu-byte elements exceed the byteStride of %zu", size,
                           accessor->stride);
    if (offset + (uint64_t)(accessor->count - 1) * accessor->stride + size > bytes.size)
        return gltf_reject(location, "its %u elements reach past the %zu bytes of bufferViews[%u]",
                           accessor->count, bytes.size, view.index);
    accessor->data = bytes.data + offset;
    return true;
}

static void apply_sparse(gltf_reader *r, gltf_object sparse, gltf_accessor *accessor) {
    const gltf_object index_location = gltf_get_object(sparse, "indices");
    gltf_accessor values = *accessor;
    values.count = gltf_require_uint(sparse, "count");
    gltf_accessor indices = {.count = values.count,
                             .component_count = 1,
                             .component_type = get_component_type(index_location)};
    if (values.count == 0 || values.count > accessor->count)
        gltf_reject(sparse, "sparse.count is %u; expected 1 to %u", values.count, accessor->count);
    if (!bind_view(r, index_location, &indices) ||
        !bind_view(r, gltf_get_object(sparse, "values"), &values))
        return;
    const size_t size = get_element_size(accessor);
    uint8_t *dense = BUILDER_NEW(r->builder, &r->builder->scratch, uint8_t, size * accessor->count);
    if (!dense) return;
    for (size_t i = 0; i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (uint32_t i = 0; i < values.count; i++) {
        const uint32_t index = gltf_read_uint(&indices, i, 0);
        if (index >= accessor->count) {
            gltf_reject(sparse, "the sparse index %u is not below count, %u", index,
                        accessor->count);
            return;
        }
        memcpy(dense + index * size, values.data + i * values.stride, size);
    }
    accessor->data = dense;
    accessor->stride = size;
}

static gltf_accessor load_accessor(gltf_reader *r, gltf_object object) {
    // Nothing that a model draws or animates has the types MAT2 and MAT3.
    static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    static const uint32_t component_counts[] = {1, 2, 3, 4, 16};
    static const uint8_t zeros[16 * sizeof(float)];
    gltf_require(object, "type");
    gltf_accessor accessor = {.data = zeros};
    accessor.count = gltf_require_uint(object, "count");
    accessor.component_count =
        component_counts[gltf_get_option(object, "type", type_names, PH_COUNT(type_names))];
    accessor.component_type = get_component_type(object);
    accessor.normalized = gltf_get_bool(object, "normalized", false);
    if (accessor.count == 0) gltf_reject(object, "count must be at least 1");
    builder_check_limit(r->builder, accessor.count, ASSET_MAX_ACCESSOR_ELEMENTS,
                        "elements in one accessor");
    if (gltf_has(object, "bufferView")) bind_view(r, object, &accessor);
    if (gltf_has(object, "sparse")) apply_sparse(r, gltf_get_object(object, "sparse"), &accessor);
    return builder_is_ok(r->builder) ? accessor : (gltf_accessor){0};
}

gltf_accessor gltf_get_accessor(gltf_reader *r, gltf_object owner, const char *key,
                                uint32_t min_components, uint32_t max_components) {
    const gltf_object object = gltf_follow(owner, key, r->root, "accessors");
    if (!object.json) return (gltf_accessor){0};
    gltf_accessor *cached = &r->accessors[object.index];
    if (!cached->data) *cached = load_accessor(r, object);
    if (cached->component_count >= min_components && cached->component_count <= max_components)
        return *cached;
    gltf_reject(owner, "%s needs elements of %u components, and accessors[%u] has %u", key,
                max_components, object.index, cached->component_count);
    return (gltf_accessor){0};
}

typedef union component {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    uint32_t u32;
    float f32;
} component;

// The data may be unaligned.
static component read_component(const gltf_accessor *accessor, uint32_t element, uint32_t index) {
    const size_t size = get_component_size(accessor->component_type);
    const uint8_t *data = accessor->data + element * accessor->stride + index * size;
    component value = {.u32 = 0};
    if (size == sizeof value.u32) {
        memcpy(&value.u32, data, sizeof value.u32);
    } else if (size == sizeof value.u16) {
        memcpy(&value.u16, data, sizeof value.u16);
    } else {
        value.u8 = *data;
    }
    return value;
}

float gltf_read_float(const gltf_accessor *accessor, uint32_t element, uint32_t component_index) {
    if (component_index >= accessor->component_count) return 0;
    const component value = read_component(accessor, element, component_index);
    const bool normalized = accessor->normalized;
    switch (accessor->component_type) {
    case GLTF_BYTE: return normalized ? ph_max((float)value.i8 / INT8_MAX, -1) : (float)value.i8;
    case GLTF_UNSIGNED_BYTE: return (float)value.u8 / (normalized ? (float)UINT8_MAX : 1);
    case GLTF_SHORT:
        return normalized ? ph_max((float)value.i16 / INT16_MAX, -1) : (float)value.i16;
    case GLTF_UNSIGNED_SHORT: return (float)value.u16 / (normalized ? (float)UINT16_MAX : 1);
    case GLTF_UNSIGNED_INT: return (float)value.u32;
    default: return value.f32;
    }
}

uint32_t gltf_read_uint(const gltf_accessor *accessor, uint32_t element, uint32_t component_index) {
    const component value = read_component(accessor, element, component_index);
    switch (accessor->component_type) {
    case GLTF_UNSIGNED_BYTE: return value.u8;
    case GLTF_UNSIGNED_SHORT: return value.u16;
    case GLTF_UNSIGNED_INT: return value.u32;
    default: return UINT32_MAX;
    }
}

ph_vec3 gltf_read_vec3(const gltf_accessor *accessor, uint32_t element) {
    return ph_v3(gltf_read_float(accessor, element, 0), gltf_read_float(accessor, element, 1),
                 gltf_read_float(accessor, element, 2));
}

ph_vec4 gltf_read_vec4(const gltf_accessor *accessor, uint32_t element) {
    const ph_vec3 v = gltf_read_vec3(accessor, element);
    return (ph_vec4){v.x, v.y, v.z, gltf_read_float(accessor, element, 3)};
}
