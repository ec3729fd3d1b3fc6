// Builds an asset, for the importers and the decoder.
#ifndef PH_ASSET_BUILDER_H
#define PH_ASSET_BUILDER_H

#include "core/asset/asset_data.h"

#include <string.h>

// Returns an empty asset with one reference.
asset *asset_create(void);
// The arena that must own all of the asset's data.
ph_arena *asset_get_arena(asset *builder);
// `data` may be NULL if the size is 0.
const void *asset_copy_bytes(asset *builder, const void *data, size_t size);
// If `status` is PH_OK, computes the digest and returns the asset; otherwise releases it and
// returns NULL.
asset *asset_finish(asset *builder, ph_status status);

// Computes `bounds` and `digest` from the other members.
void geometry_finish(ph_geometry *geometry);
void tracks_share_times(model_track *tracks, uint32_t count);
ph_status image_decode(ph_bytes bytes, ph_arena *arena, ph_image *image, ph_error *err);

static inline bool bytes_start_with(ph_bytes bytes, const char *magic) {
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

#endif
