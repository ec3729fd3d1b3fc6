#include "model/draco_encoder.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

ph_bytes draco_encode_triangle(const float positions[9], ph_arena *arena) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), positions, positions + 3,
                                      positions + 6);
    draco::EncoderBuffer buffer;
    if (!draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok()) return {};
    return {reinterpret_cast<const uint8_t *>(ph_arena_text(arena, buffer.data(), buffer.size())),
            buffer.size()};
}
