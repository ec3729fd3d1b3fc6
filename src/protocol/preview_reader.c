#include "protocol/pose_deltas.h"
#include "protocol/preview_ring.h"

struct decoded_page {
    preview_page blocks; // that it holds
    uint64_t pose_version, look_version;
    ph_affine poses[PH_PAGE_SIZE];
    ph_look looks[PH_PAGE_SIZE];
};

preview_source preview_open_source(const preview_ring *ring) {
    const uint32_t capacity = ring ? ring->capacity : 0;
    return (preview_source){ring, PH_MIN(capacity, MAX_PREVIEW_BYTES)};
}

// Copies first, since the host may overwrite the block meanwhile.
static bool read_block(preview_source source, uint64_t position, void *data, size_t size) {
    if (size == 0) return true;
    if (position == 0 || source.capacity == 0 ||
        size > source.capacity - position % source.capacity)
        return false;
    memcpy(data, source.ring->data + position % source.capacity, size);
    atomic_signal_fence(memory_order_seq_cst); // x86-64 keeps loads in order
    return source.ring->end - position <= source.capacity;
}

bool preview_read_header(preview_source source, uint64_t tick, preview_header *header) {
    const uint32_t entry_count = source.capacity / PREVIEW_BYTES_PER_INDEX_ENTRY;
    return entry_count > 0 &&
           read_block(source, source.ring->index[tick % entry_count], header, sizeof *header) &&
           header->tick == tick;
}

static bool read_poses(preview_source source, preview_page blocks, ph_affine poses[PH_PAGE_SIZE]) {
    if (!read_block(source, blocks.key_poses, poses, PH_PAGE_SIZE * sizeof *poses)) return false;
    if (blocks.deltas == 0) return true;
    page_deltas deltas;
    if (!read_block(source, blocks.deltas, deltas.mask, sizeof deltas.mask) ||
        !read_block(source, blocks.deltas + sizeof deltas.mask, deltas.items,
                    deltas_get_size(&deltas) - sizeof deltas.mask))
        return false;
    deltas_apply(&deltas, poses);
    return true;
}

// `page` holds the authored page, if any, on entry.
static bool read_page(preview_source source, preview_page blocks, decoded_page *decoded,
                      ph_page *page, uint64_t *version_counter) {
    const preview_page held = decoded->blocks;
    decoded->blocks = (preview_page){0};
    if (blocks.key_poses) {
        if (blocks.key_poses != held.key_poses || blocks.deltas != held.deltas) {
            if (!read_poses(source, blocks, decoded->poses)) return false;
            decoded->pose_version = make_local_version(version_counter);
        }
        page->poses = decoded->poses;
        page->pose_version = decoded->pose_version;
    }
    if (blocks.looks) {
        if (blocks.looks != held.looks) {
            if (!read_block(source, blocks.looks, decoded->looks, sizeof decoded->looks))
                return false;
            decoded->look_version = make_local_version(version_counter);
        }
        page->looks = decoded->looks;
        page->look_version = decoded->look_version;
    }
    decoded->blocks = blocks;
    return true;
}

static decoded_page *get_decoded_page(preview_reader *reader, uint32_t index) {
    while (reader->decoded.count <= index) ARRAY_PUSH(reader->decoded, NULL);
    decoded_page **decoded = &reader->decoded.items[index];
    if (!*decoded) *decoded = HEAP_NEW(decoded_page, 1);
    return *decoded;
}

bool preview_read(preview_reader *reader, preview_source source, const preview_header *header,
                  const ph_frame *authored, uint64_t *version_counter) {
    if (header->light_count > source.capacity / sizeof(ph_light) ||
        header->page_count > authored->page_count + source.capacity / sizeof(ph_look[PH_PAGE_SIZE]))
        return false;
    reader->header = *header;
    ARRAY_RESERVE(reader->lights, header->light_count);
    ARRAY_RESERVE(reader->page_table, header->page_count);
    if (!read_block(source, header->stage, &reader->stage, sizeof reader->stage) ||
        !read_block(source, header->lights, reader->lights.items,
                    header->light_count * sizeof(ph_light)) ||
        !read_block(source, header->pages, reader->page_table.items,
                    header->page_count * sizeof(preview_page)))
        return false;
    reader->pages.count = 0;
    for (uint32_t i = 0; i < header->page_count; i++) {
        const preview_page blocks = reader->page_table.items[i];
        ph_page page = i < authored->page_count ? authored->pages[i] : (ph_page){0};
        if ((blocks.key_poses || blocks.looks) &&
            !read_page(source, blocks, get_decoded_page(reader, i), &page, version_counter))
            return false;
        if (!page.poses || !page.looks) return false;
        ARRAY_PUSH(reader->pages, page);
    }
    return true;
}

static bool is_preview_in_range(const preview_reader *reader, const ph_frame *exact) {
    for (uint32_t i = 0; i < reader->pages.count; i++) {
        const ph_look *looks = reader->pages.items[i].looks;
        if (reader->page_table.items[i].looks &&
            !frame_is_in_range(exact, &ph_type_ph_look, looks, PH_PAGE_SIZE))
            return false;
    }
    const preview_stage *stage = &reader->stage;
    return frame_is_in_range(exact, &ph_type_ph_camera, &stage->camera, 1) &&
           frame_is_in_range(exact, &ph_type_ph_sun, &stage->sun, 1) &&
           frame_is_in_range(exact, &ph_type_ph_sky, &stage->sky, 1) &&
           frame_is_in_range(exact, &ph_type_ph_finish, &stage->finish, 1) &&
           frame_is_in_range(exact, &ph_type_ph_light, reader->lights.items,
                             reader->header.light_count);
}

static uint32_t get_mesh_id(const ph_frame *frame, uint32_t slot) {
    if (slot / PH_PAGE_SIZE >= frame->page_count) return 0;
    return frame->pages[slot / PH_PAGE_SIZE].looks[slot % PH_PAGE_SIZE].mesh.id;
}

// A game that never moves the simulation's camera may set the presented one in its frame callbacks.
static bool has_camera_changed(const preview_reader *reader, preview_source source, uint64_t tick) {
    preview_header header;
    preview_stage stage;
    return !preview_read_header(source, tick, &header) ||
           !read_block(source, header.stage, &stage, sizeof stage) ||
           memcmp(&stage.camera, &reader->stage.camera, sizeof stage.camera) != 0;
}

ph_frame *preview_compose(preview_reader *reader, preview_source source, const ph_frame *exact) {
    if (!is_preview_in_range(reader, exact)) return NULL;
    ph_frame *frame = &reader->frame;
    *frame = *exact;
    frame->tick = reader->header.tick;
    frame->alpha = 1;
    frame->seconds = reader->header.seconds;
    frame->cut = true;
    if (has_camera_changed(reader, source, exact->tick)) frame->camera = reader->stage.camera;
    frame->sun = reader->stage.sun;
    frame->sky = reader->stage.sky;
    frame->finish = reader->stage.finish;
    frame->lights = reader->lights.items;
    frame->light_count = reader->header.light_count;
    frame->pages = reader->pages.items;
    frame->page_count = reader->pages.count;

    reader->posed.count = 0;
    for (uint32_t i = 0; i < exact->posed_count; i++) {
        const ph_posed *posed = &exact->posed[i];
        if (get_mesh_id(frame, posed->slot) == get_mesh_id(exact, posed->slot))
            ARRAY_PUSH(reader->posed, *posed);
    }
    frame->posed = reader->posed.items;
    frame->posed_count = reader->posed.count;
    return frame;
}

void preview_reader_free(preview_reader *reader) {
    for (uint32_t i = 0; i < reader->decoded.count; i++) free(reader->decoded.items[i]);
    ARRAY_FREE(reader->decoded);
    ARRAY_FREE(reader->lights);
    ARRAY_FREE(reader->page_table);
    ARRAY_FREE(reader->pages);
    ARRAY_FREE(reader->posed);
}
