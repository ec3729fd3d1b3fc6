// Transfers frames from a host to the editor. Both start from the authored frame, and only changed
// pages are written after that. The editor uses its own meshes and images, except those that the
// game made, which are written when they change.
#ifndef PH_FRAME_TRANSFER_H
#define PH_FRAME_TRANSFER_H

#include "base/allocation.h"
#include "protocol/generated_transfer.h"

#include <playhead/frame.h>
#include <playhead/memory.h>

typedef ARRAY(uint64_t) digest_array;

// The version of each page, terrain tile and generated asset that the editor has. Initialize with
// {0}.
typedef struct frame_writer {
    ARRAY(ph_page) pages;
    ARRAY(uint64_t) tile_versions;
    digest_array mesh_digests, image_digests; // by index; 0 if the editor has none
} frame_writer;

void frame_writer_free(frame_writer *writer);
void frame_writer_reset(frame_writer *writer, const ph_frame *authored);
// Call on a level change: the next frame is written in full.
static inline void frame_writer_invalidate(frame_writer *writer) {
    writer->pages.count = writer->tile_versions.count = 0;
    writer->mesh_digests.count = writer->image_digests.count = 0;
}
// Returns the size written, or 0 if the frame does not fit.
size_t frame_write(frame_writer *writer, const ph_frame *frame, uint8_t *out, size_t capacity);

typedef struct page_copy page_copy;

typedef struct tile_copy {
    uint32_t samples; // of the heights that its tile points to, which may be the authored ones
    ph_buffer heights;
} tile_copy;

static inline uint32_t count_height_tiles(const ph_relief *relief) {
    return relief->tile_counts[0] * relief->tile_counts[1];
}

enum { FRAME_ARRAY_COUNT = 13 };

// Initialize with {0}. Its memory is reused across plays.
typedef struct frame_reader {
    ph_frame frame;
    uint32_t authored_materials;
    uint64_t version_counter;
    ARRAY(ph_page) pages;
    ARRAY(page_copy *) copies;
    ARRAY(ph_relief) reliefs;
    ARRAY(ph_relief_tile) tiles; // of all heightfields
    ARRAY(tile_copy) tile_copies;
    asset_reader assets;
    ph_buffer arrays[FRAME_ARRAY_COUNT];
} frame_reader;

// `authored` must outlive every use of the reader's frame.
void frame_reader_reset(frame_reader *reader, const ph_frame *authored);
// The host may modify `bytes` concurrently, so data is copied before it is validated. After a false
// result the frame is invalid until the next reset.
bool frame_read(frame_reader *reader, ph_bytes bytes);
void frame_reader_free(frame_reader *reader);
// Whether the booleans, enums and asset ids of `count` values of `type` are valid in `frame`.
bool frame_is_in_range(const ph_frame *frame, const ph_type *type, const void *values,
                       uint32_t count);

#endif
