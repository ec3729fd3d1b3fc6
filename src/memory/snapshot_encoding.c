// Encodes a snapshot for another process, as the words that differ from a base snapshot or else
// from the initial memory. So a word that only the dynamic linker or a constructor set keeps the
// decoding process's value.
#include "memory/memory_snapshot.h"

#include "base/serialization.h"
#include "base/strings.h"
#include "memory/game_heap.h"
#include "memory/memory_exclusions.h"

#include <stddef.h>

// A bit for each word of a page.
typedef struct word_mask {
    uint64_t bits[PAGE_WORD_COUNT / 64];
} word_mask;

// A binary that the decoding process has at another address. Only the game's own repeat in every
// process; the C library moves when the fork server is replaced, or when a debugger launches a
// host.
typedef struct moved_binary {
    address_range old_range;
    uintptr_t new_begin;
} moved_binary;

typedef ARRAY(moved_binary) moved_binary_list;

static page_tree *get_reference(const game_generation *generation, const ph_memory_snapshot *base,
                                uint32_t index) {
    return base ? base->regions[index] : generation_get_region(generation, index)->initial;
}

static void encode_binaries(const os_binary_list *binaries, ph_buffer *out) {
    wire_write_uint(out, binaries->count);
    for (const os_binary *b = binaries->items; b != binaries->items + binaries->count; b++) {
        wire_write_text(out, b->path);
        wire_write_uint(out, b->begin);
        wire_write_uint(out, b->end);
    }
}

static moved_binary_list decode_binaries(wire_reader *in) {
    moved_binary_list moved = {0};
    os_binary_list binaries = os_list_binaries();
    ph_arena arena = {0};
    for (uint32_t remaining = wire_read_count(in, 3); remaining > 0; remaining--) {
        const char *path = wire_read_text(in, &arena);
        const uintptr_t begin = wire_read_uint(in), end = wire_read_uint(in);
        for (const os_binary *b = binaries.items; b != binaries.items + binaries.count; b++) {
            if (b->begin != begin && text_equal(b->path, path))
                ARRAY_PUSH(moved, (moved_binary){{begin, end}, b->begin});
        }
    }
    ph_arena_free(&arena);
    ARRAY_FREE(binaries);
    return moved;
}

static uint64_t relocate_word(const moved_binary_list *moved, uint64_t word) {
    for (uint32_t i = 0; i < moved->count; i++) {
        const moved_binary *binary = &moved->items[i];
        if (range_contains(binary->old_range, word))
            return word - binary->old_range.begin + binary->new_begin;
    }
    return word;
}

typedef struct page_encoder {
    ph_buffer *out;
    os_binary_list binaries;
    uintptr_t world_address;
    address_range_list excluded;
    uintptr_t statics_address; // of the current region; 0 if it is another kind
} page_encoder;

// Whether `word` points to a block of the C library's heap, as a handle of an external library
// does. That block dies with the process, so a static that holds one is excluded in the decoder.
static bool is_process_handle(const page_encoder *e, uint64_t word) {
    return word % _Alignof(max_align_t) == 0 && word != e->world_address &&
           !game_heap_contains(os_to_pointer(word)) && os_is_likely_pointer(word) &&
           !os_find_binary(&e->binaries, word);
}

// Writes the page's index plus 1, a mask, and the words that the mask selects.
static void encode_page(void *context, size_t page_index, const memory_page *before,
                        const memory_page *after) {
    page_encoder *e = context;
    ph_buffer *out = e->out;
    word_mask mask = {0};
    memory_page changed;
    size_t count = 0;
    for (size_t i = 0; i < PAGE_WORD_COUNT; i++) {
        const bool differs = before->words[i] != after->words[i];
        if (differs && e->statics_address && is_process_handle(e, after->words[i])) {
            const uintptr_t address =
                e->statics_address + page_index * OS_PAGE_SIZE + i * sizeof(uint64_t);
            ARRAY_PUSH(e->excluded, (address_range){address, address + sizeof(uint64_t)});
        }
        mask.bits[i / 64] |= (uint64_t)differs << i % 64;
        changed.words[count] = after->words[i];
        count += differs;
    }
    wire_write_uint(out, page_index + 1);
    WIRE_WRITE(out, mask);
    ph_buffer_append(out, changed.words, count * sizeof(uint64_t));
}

static void decode_pages(wire_reader *in, size_t region_size, const moved_binary_list *moved,
                         page_tree **tree) {
    for (uint32_t number; (number = wire_read_below(in, region_size / OS_PAGE_SIZE + 1)) > 0;) {
        memory_page page = *page_tree_read(*tree, number - 1);
        word_mask mask;
        WIRE_READ(in, mask);
        for (size_t i = 0; i < PAGE_WORD_COUNT; i++) {
            if (!(mask.bits[i / 64] >> i % 64 & 1)) continue;
            WIRE_READ(in, page.words[i]);
            page.words[i] = relocate_word(moved, page.words[i]);
        }
        *page_tree_replace(tree, number - 1) = page;
    }
}

static void encode_exclusions(const address_range_list *excluded, ph_buffer *out) {
    wire_write_uint(out, excluded->count);
    for (uint32_t i = 0; i < excluded->count; i++) {
        wire_write_uint(out, excluded->items[i].begin);
        wire_write_uint(out, excluded->items[i].end - excluded->items[i].begin);
    }
}

static void decode_exclusions(wire_reader *in, const game_generation *generation,
                              const moved_binary_list *moved) {
    for (uint32_t remaining = wire_read_count(in, 2); remaining > 0; remaining--) {
        const uintptr_t address = relocate_word(moved, wire_read_uint(in));
        const size_t size = wire_read_uint(in);
        for (uint32_t i = 0; i < generation->binaries.count; i++) {
            const tracked_region *statics = &generation->binaries.items[i]->statics;
            if (address - statics->address < statics->size) game_memory_exclude(address, size);
        }
    }
}

void snapshot_encode(const ph_memory_snapshot *snapshot, const ph_memory_snapshot *base,
                     ph_buffer *out) {
    const game_generation *generation = snapshot->generation;
    wire_write_uint(out, snapshot->world_address);
    saved_streams_encode(&snapshot->streams, out);
    bool has_changes = false;
    for (uint32_t i = 0; i < snapshot->region_count; i++)
        has_changes |= snapshot->regions[i] != get_reference(generation, base, i);
    if (!has_changes) return;
    page_encoder encoder = {out, os_list_binaries(), snapshot->world_address,
                            .excluded = exclusions_list_statics()};
    encode_binaries(&encoder.binaries, out);
    for (heap_arena_id id = 0; id < ARENA_EXTERNAL; id++)
        wire_write_uint(out, game_heap_get_arena(id)->blocks.size);
    for (uint32_t i = 0; i < snapshot->region_count; i++) {
        if (i >= REGION_FIRST_BINARY)
            encoder.statics_address = generation_get_region(generation, i)->address;
        page_tree_visit_unshared(get_reference(generation, base, i), snapshot->regions[i],
                                 encode_page, &encoder);
        wire_write_uint(out, 0);
    }
    encode_exclusions(&encoder.excluded, out);
    ARRAY_FREE(encoder.excluded);
    ARRAY_FREE(encoder.binaries);
}

ph_memory_snapshot *snapshot_decode(const ph_game *game, ph_bytes encoded,
                                    const ph_memory_snapshot *base) {
    const game_generation *generation = generation_find(game);
    wire_reader in = {.remaining = encoded};
    ph_memory_snapshot *snapshot = snapshot_create(generation, wire_read_uint(&in));
    snapshot->is_from_other_process = true;
    snapshot->streams = saved_streams_decode(&in);
    for (uint32_t i = 0; i < snapshot->region_count; i++)
        snapshot->regions[i] = page_tree_retain(get_reference(generation, base, i));
    if (in.remaining.size > 0) {
        moved_binary_list moved = decode_binaries(&in);
        for (heap_arena_id id = 0; id < ARENA_EXTERNAL; id++)
            if (!arena_commit(game_heap_get_arena(id), wire_read_uint(&in))) in.failed = true;
        for (uint32_t i = 0; i < snapshot->region_count; i++) {
            decode_pages(&in, generation_get_region(generation, i)->size, &moved,
                         &snapshot->regions[i]);
        }
        decode_exclusions(&in, generation, &moved);
        ARRAY_FREE(moved);
    }
    if (!in.failed && in.remaining.size == 0) return snapshot;
    snapshot_release(snapshot);
    return NULL;
}
