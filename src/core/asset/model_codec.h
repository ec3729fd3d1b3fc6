// The encoding of an asset's geometries and of its model, for asset_data.c.
#ifndef PH_MODEL_CODEC_H
#define PH_MODEL_CODEC_H

#include "base/serialization.h"
#include "core/asset/asset_data.h"

void geometry_encode(const ph_geometry *geometry, ph_buffer *out);
ph_geometry geometry_decode(wire_reader *in, ph_arena *arena);

// All but the geometries and images, which have digests of their own.
void model_encode_structure(const asset *source, ph_buffer *out);
// `builder` has its geometries and images. An index that is out of range sets `in->failed`.
void model_decode_structure(wire_reader *in, asset *builder);

// NULL when the message is too short.
static inline const void *wire_get_copy(wire_reader *in, ph_arena *arena, size_t size) {
    const uint8_t *data = wire_consume(in, size);
    return data ? memcpy(ph_arena_alloc(arena, size), data, size) : NULL;
}

#endif
