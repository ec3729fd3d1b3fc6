#include "protocol/pose_deltas.h"
#include "protocol/preview_ring.h"

enum {
    POSES_SIZE = PH_PAGE_SIZE * sizeof(ph_affine),
    LOOKS_SIZE = PH_PAGE_SIZE * sizeof(ph_look),
    BLOCK_ALIGNMENT = 8,
    MIN_CAPACITY = 16 * (POSES_SIZE + LOOKS_SIZE),
    MAX_DELTA_BYTES_PER_KEY = 8 * POSES_SIZE,
    // A tick may change this many pages, and one more for each TICK_SECONDS_PER_PAGE that it took.
    MIN_PAGE_LIMIT = 8,
    BACKOFF_TICKS = 60,
};

static const double TICK_SECONDS_PER_PAGE = 100e-6;

static page_versions get_versions(const ph_page *page) {
    return (page_versions){page->pose_version | 1, page->look_version | 1};
}

void preview_writer_reset(preview_writer *writer, const ph_frame *authored) {
    writer->trackers.count = 0;
    for (uint32_t i = 0; i < authored->page_count; i++) {
        const page_versions versions = get_versions(&authored->pages[i]);
        ARRAY_PUSH(writer->trackers, (page_tracker){.authored = versions, .seen = versions});
    }
}

void preview_writer_start(preview_writer *writer, preview_ring *ring, size_t budget) {
    const size_t entry_count =
        PH_MIN(budget, MAX_PREVIEW_BYTES) / (PREVIEW_BYTES_PER_INDEX_ENTRY + sizeof *ring->index);
    const uint32_t capacity = (uint32_t)entry_count * PREVIEW_BYTES_PER_INDEX_ENTRY;
    if (capacity < MIN_CAPACITY) return;
    writer->ring = ring;
    writer->capacity = ring->capacity = capacity;
    writer->end = BLOCK_ALIGNMENT; // no block has position 0
}

void preview_writer_free(preview_writer *writer) {
    ARRAY_FREE(writer->trackers);
    ARRAY_FREE(writer->page_table);
}

size_t preview_writer_get_size(const preview_writer *writer) {
    return PH_MIN(writer->end, writer->capacity) +
           writer->capacity / PREVIEW_BYTES_PER_INDEX_ENTRY * sizeof *writer->ring->index;
}

static uint8_t *get_block(const preview_writer *writer, uint64_t position) {
    return writer->ring->data + position % writer->capacity;
}

// An older block is written again, so that a tick's blocks are overwritten at about the same time.
static bool is_reusable(const preview_writer *writer, uint64_t position) {
    return position != 0 && writer->end - position <= writer->capacity / 4;
}

// Returns the block's position. A block never wraps around.
static uint64_t write_block(preview_writer *writer, const void *data, size_t size) {
    const uint64_t remaining = writer->capacity - writer->end % writer->capacity;
    const uint64_t position = writer->end + (size > remaining ? remaining : 0);
    writer->end = position + (size + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
    atomic_store_explicit(&writer->ring->end, writer->end, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst); // x86-64 keeps stores in order
    memcpy(get_block(writer, position), data, size);
    return position;
}

static uint64_t update_block(preview_writer *writer, stored_block *block, const void *data,
                             size_t size) {
    if (size == 0) return 0;
    if (!is_reusable(writer, block->position) || size != block->size ||
        memcmp(get_block(writer, block->position), data, size) != 0)
        *block = (stored_block){write_block(writer, data, size), size};
    return block->position;
}

static void update_poses(preview_writer *writer, page_tracker *tracker, const ph_affine *poses) {
    preview_page *blocks = &tracker->blocks;
    const bool has_key = is_reusable(writer, blocks->key_poses);
    if (has_key && tracker->stored.poses == tracker->seen.poses) return;
    tracker->stored.poses = tracker->seen.poses;
    page_deltas deltas;
    if (has_key && tracker->delta_bytes < MAX_DELTA_BYTES_PER_KEY &&
        deltas_encode((const ph_affine *)get_block(writer, blocks->key_poses), poses, &deltas)) {
        const size_t size = deltas_get_size(&deltas);
        blocks->deltas = write_block(writer, &deltas, size);
        tracker->delta_bytes += size;
    } else {
        blocks->key_poses = write_block(writer, poses, POSES_SIZE);
        blocks->deltas = tracker->delta_bytes = 0;
    }
}

static void update_looks(preview_writer *writer, page_tracker *tracker, const ph_look *looks) {
    if (is_reusable(writer, tracker->blocks.looks) && tracker->stored.looks == tracker->seen.looks)
        return;
    tracker->stored.looks = tracker->seen.looks;
    tracker->blocks.looks = write_block(writer, looks, LOOKS_SIZE);
}

static preview_page update_page(preview_writer *writer, page_tracker *tracker,
                                const ph_page *page) {
    preview_page blocks = {0};
    if (tracker->seen.poses != tracker->authored.poses) {
        update_poses(writer, tracker, page->poses);
        blocks.key_poses = tracker->blocks.key_poses;
        blocks.deltas = tracker->blocks.deltas;
    }
    if (tracker->seen.looks != tracker->authored.looks) {
        update_looks(writer, tracker, page->looks);
        blocks.looks = tracker->blocks.looks;
    }
    return blocks;
}

typedef struct frame_cost {
    uint32_t changed_pages; // of poses or looks, since the previous frame
    size_t bytes;           // if no block could be reused
} frame_cost;

static frame_cost track_pages(preview_writer *writer, const ph_frame *frame) {
    frame_cost cost = {.bytes = frame->light_count * sizeof(ph_light) +
                                frame->page_count * sizeof(preview_page)};
    for (uint32_t i = 0; i < frame->page_count; i++) {
        if (i == writer->trackers.count) ARRAY_PUSH(writer->trackers, (page_tracker){0});
        page_tracker *tracker = &writer->trackers.items[i];
        const page_versions versions = get_versions(&frame->pages[i]);
        cost.changed_pages += versions.poses != tracker->seen.poses;
        cost.changed_pages += versions.looks != tracker->seen.looks;
        if (versions.poses != tracker->authored.poses) cost.bytes += POSES_SIZE;
        if (versions.looks != tracker->authored.looks) cost.bytes += LOOKS_SIZE;
        tracker->seen = versions;
    }
    return cost;
}

// A single large change, such as a new level, delays the previews by one tick.
static bool check_cost(preview_writer *writer, frame_cost cost, double tick_seconds) {
    const bool is_over_limit =
        cost.changed_pages > MIN_PAGE_LIMIT + tick_seconds / TICK_SECONDS_PER_PAGE ||
        cost.bytes > writer->capacity / 8;
    if (is_over_limit && writer->was_over_limit) writer->backoff_ticks = BACKOFF_TICKS;
    writer->was_over_limit = is_over_limit && !writer->was_over_limit;
    return !is_over_limit;
}

bool preview_writer_begin_tick(preview_writer *writer, uint64_t tick, uint64_t hash) {
    if (!writer->ring) return false;
    if (writer->backoff_ticks > 0) {
        writer->backoff_ticks--;
        return false;
    }
    preview_header header;
    return !preview_read_header(preview_open_source(writer->ring), tick, &header) ||
           header.hash != hash;
}

void preview_write(preview_writer *writer, const ph_frame *frame, uint64_t hash, uint64_t scene_id,
                   double tick_seconds) {
    if (frame->page_count == 0 || !check_cost(writer, track_pages(writer, frame), tick_seconds))
        return;
    writer->page_table.count = 0;
    for (uint32_t i = 0; i < frame->page_count; i++) {
        ARRAY_PUSH(writer->page_table,
                   update_page(writer, &writer->trackers.items[i], &frame->pages[i]));
    }
    const preview_stage stage = {frame->camera, frame->sun, frame->sky, frame->finish};
    preview_header header = {frame->tick,
                             hash,
                             scene_id,
                             frame->seconds,
                             .light_count = frame->light_count,
                             .page_count = frame->page_count};
    header.stage = update_block(writer, &writer->stage, &stage, sizeof stage);
    header.lights = update_block(writer, &writer->lights, frame->lights,
                                 frame->light_count * sizeof *frame->lights);
    header.pages = update_block(writer, &writer->pages, writer->page_table.items,
                                frame->page_count * sizeof(preview_page));
    const uint32_t entry_count = writer->capacity / PREVIEW_BYTES_PER_INDEX_ENTRY;
    writer->ring->index[frame->tick % entry_count] = write_block(writer, &header, sizeof header);
}
