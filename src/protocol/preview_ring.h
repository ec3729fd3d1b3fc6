// Previews: the poses, looks, lights and camera of each tick, in a ring buffer in shared memory. A
// host writes them, and the editor reads them without waiting for the host, which may be seeking.
//
// The ring holds immutable blocks, and a tick refers to an earlier tick's block where nothing has
// changed. A position counts the bytes allocated so far, so it also tells whether its block has
// been overwritten. The game can corrupt the ring, so the reader copies and validates everything.
#ifndef PH_PREVIEW_RING_H
#define PH_PREVIEW_RING_H

#include "protocol/frame_transfer.h"
#include "protocol/shared_status.h"

#include <playhead/journal.h>

enum { MAX_PREVIEW_BYTES = 128 << 20, PREVIEW_BYTES_PER_INDEX_ENTRY = 1024 };

typedef struct preview_ring {
    _Atomic uint32_t is_seek_cancelled; // the only member that the editor writes
    _Atomic uint32_t capacity;          // of `data`; 0 if the host records nothing
    _Atomic uint64_t end;               // advanced before a block is written
    // The position of a tick's preview_header, by tick modulo the number of entries in use.
    _Atomic uint64_t index[MAX_PREVIEW_BYTES / PREVIEW_BYTES_PER_INDEX_ENTRY];
    _Alignas(64) uint8_t data[MAX_PREVIEW_BYTES];
} preview_ring;

// The ring is at the end of a host's shared memory, after the space for a frame.
#define PREVIEW_RING_OFFSET (HOST_MEMORY_BYTES - sizeof(preview_ring))

typedef struct preview_header {
    uint64_t tick, hash;
    uint64_t scene_id; // as in host_report
    double seconds;
    uint32_t light_count, page_count;
    uint64_t stage, lights, pages; // positions
} preview_header;

typedef struct preview_stage {
    ph_camera camera;
    ph_sun sun;
    ph_sky sky;
    ph_finish finish;
} preview_stage;

// Positions. 0 stands for the authored page, or for no deltas.
typedef struct preview_page {
    uint64_t key_poses, deltas, looks;
} preview_page;

// The ring's capacity is read once, so that it can't change between a check and an access.
typedef struct preview_source {
    const preview_ring *ring;
    uint32_t capacity;
} preview_source;

preview_source preview_open_source(const preview_ring *ring);
// Returns false if there is no header for `tick`. The caller checks its hash.
bool preview_read_header(preview_source source, uint64_t tick, preview_header *header);

// preview_writer.c

typedef struct stored_block {
    uint64_t position;
    size_t size;
} stored_block;

typedef struct page_versions {
    uint64_t poses, looks;
} page_versions;

typedef struct page_tracker {
    page_versions authored; // 0 past the authored pages
    page_versions seen;     // in the latest frame
    page_versions stored;   // those of the blocks; 0 if there are none
    preview_page blocks;
    size_t delta_bytes; // written since `blocks.key_poses`
} page_tracker;

// Initialize with {0}.
typedef struct preview_writer {
    preview_ring *ring; // NULL until it is started
    uint32_t capacity;
    uint64_t end;
    ARRAY(page_tracker) trackers;
    ARRAY(preview_page) page_table;
    stored_block stage, lights, pages;
    bool was_over_limit;
    uint32_t backoff_ticks;
} preview_writer;

void preview_writer_reset(preview_writer *writer, const ph_frame *authored);
// The previews take at most `budget` bytes of the zeroed `ring`.
void preview_writer_start(preview_writer *writer, preview_ring *ring, size_t budget);
void preview_writer_free(preview_writer *writer);
// Call once after each tick. Returns whether to pass its frame to preview_write.
bool preview_writer_begin_tick(preview_writer *writer, uint64_t tick, uint64_t hash);
// Writes nothing if that would add more than a few percent to `tick_seconds`.
void preview_write(preview_writer *writer, const ph_frame *frame, uint64_t hash, uint64_t scene_id,
                   double tick_seconds);
size_t preview_writer_get_size(const preview_writer *writer);

// preview_reader.c

typedef struct decoded_page decoded_page;

// Initialize with {0}. Its decoded pages are valid for one ring.
typedef struct preview_reader {
    preview_header header;
    preview_stage stage;
    ARRAY(ph_light) lights;
    ARRAY(preview_page) page_table;
    ARRAY(decoded_page *) decoded;
    ARRAY(ph_page) pages;
    ARRAY(ph_posed) posed;
    ph_frame frame;
} preview_reader;

// Returns false if a block has been overwritten or is malformed. The pages may point into
// `authored`, and get their versions from `version_counter`.
bool preview_read(preview_reader *reader, preview_source source, const preview_header *header,
                  const ph_frame *authored, uint64_t *version_counter);
// After preview_read: returns `exact`, a frame of the same scene, with the preview's parts in place
// of its own. Returns NULL if the preview refers to an asset that `exact` lacks.
ph_frame *preview_compose(preview_reader *reader, preview_source source, const ph_frame *exact);
void preview_reader_free(preview_reader *reader);

#endif
