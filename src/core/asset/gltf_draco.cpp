#include "core/asset/gltf_draco.h"

#include <draco/compression/decode.h>

#include <list>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
    std::list<std::vector<uint8_t>> attributes;
};

namespace {

// 0 for a type that glTF lacks.
uint32_t get_component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
    }
}

} // namespace

draco_mesh *draco_decode_mesh(ph_bytes bytes, ph_error *err) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes.data), bytes.size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (result.ok()) return new draco_mesh{std::move(result).value(), {}};
    ph_error_set(err, PH_MALFORMED, "%s", result.status().error_msg());
    return nullptr;
} catch (const std::exception &exception) { // a corrupt count can fail an allocation
    ph_error_set(err, PH_MALFORMED, "%s", exception.what());
    return nullptr;
}

void draco_destroy_mesh(draco_mesh *mesh) { delete mesh; }

draco_array draco_get_indices(const draco_mesh *mesh) {
    static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t));
    const draco::Mesh &decoded = *mesh->decoded;
    if (decoded.num_faces() == 0) return {};
    return {reinterpret_cast<const uint8_t *>(&decoded.face(draco::FaceIndex(0))), sizeof(uint32_t),
            decoded.num_faces() * 3, 1, get_component_type(draco::DT_UINT32)};
}

draco_array draco_get_attribute(draco_mesh *mesh, uint32_t unique_id) {
    const draco::PointAttribute *attribute = mesh->decoded->GetAttributeByUniqueId(unique_id);
    if (!attribute || get_component_type(attribute->data_type()) == 0) return {};
    const uint32_t count = mesh->decoded->num_points();
    const auto stride = size_t(attribute->byte_stride());
    std::vector<uint8_t> &values = mesh->attributes.emplace_back(count * stride);
    for (uint32_t i = 0; i < count; i++) {
        const draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex(i));
        if (index.value() >= attribute->size()) return {};
        attribute->GetValue(index, &values[i * stride]);
    }
    return {values.data(), stride, count, attribute->num_components(),
            get_component_type(attribute->data_type())};
}
