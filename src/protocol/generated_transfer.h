// Receives the meshes and images that game code made. A frame lists the meshes and then the images.
// Each list has ascending ids and ends with 0. A byte after each id says whether a header and the
// contents follow.
#ifndef PH_GENERATED_TRANSFER_H
#define PH_GENERATED_TRANSFER_H

#include "base/allocation.h"
#include "base/serialization.h"

#include <playhead/frame.h>

typedef struct mesh_header {
    uint32_t vertex_count, index_count, has_colors, is_translucent;
    ph_material_id material;
    ph_bounds bounds;
} mesh_header;

typedef struct image_header {
    uint32_t width, height, is_translucent;
} image_header;

// Versions and digests are generated locally, since a host could reuse one for different contents.
static inline uint64_t make_local_version(uint64_t *counter) {
    return ++*counter * 0x9e3779b97f4a7c15u ^ (uintptr_t)counter;
}

typedef struct asset_copy asset_copy;

typedef struct asset_copies {
    ARRAY(asset_copy *) by_index; // NULL where none was received
    ARRAY(uint32_t) listed;       // the indices in the latest frame
} asset_copies;

// Initialize with {0}.
typedef struct asset_reader {
    const ph_mesh *scene_meshes;
    const ph_image *scene_images;
    uint32_t scene_mesh_count, scene_image_count;
    uint64_t received_count;
    asset_copies mesh_copies, image_copies;
    ARRAY(ph_mesh) meshes;
    ARRAY(ph_image) images;
} asset_reader;

// Takes the meshes and images of `frame` as the scene's, and adds the generated ones to `frame`.
void asset_reader_set_scene(asset_reader *reader, ph_frame *frame);
// Reads both lists, and updates the meshes and images of `frame`; or sets `in->failed`.
void asset_reader_read(asset_reader *reader, wire_reader *in, ph_frame *frame);
// Discards the generated assets.
void asset_reader_clear(asset_reader *reader);
void asset_reader_free(asset_reader *reader);

#endif
