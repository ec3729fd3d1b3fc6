// The arena is divided into chunks. A small block is a slot in a slab, which is one chunk of slots
// of one size class; a large block is a run of chunks. A guard byte follows each block, and a
// trailer ends each slot. Nothing else of the allocator's is within reach of an overflow.
#include "memory/heap_arena.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

enum {
    CHUNK_SIZE = 64 << 10,
    MAX_CHUNKS = MAX_ARENA_BYTES / CHUNK_SIZE,
    NO_CHUNK = 0, // the first chunk is never allocated
    MIN_ALIGNMENT = 16,
    // Size classes are 16 bytes apart up to 256, and then there are four for each doubling.
    LINEAR_CLASS_COUNT = 16,
    CLASS_COUNT = 40,
    MAX_SLOT_SIZE = 16 << 10,
    TRAILER_SIZE = sizeof(uint64_t),
    GUARD_BYTE = 0xb7,
    NO_SLOT_OFFSET = CHUNK_SIZE,
    EDITED_SHIFT = 51, // of a flag in a live slot's trailer
    ORIGIN_SHIFT = 52, // of the origin in a live slot's trailer
    SLOTS_PER_CHECK = 256,
};

typedef enum slot_state { SLOT_LIVE = 0xc3, SLOT_FREE = 0x5e } slot_state;

typedef struct heap_chunk {
    uint32_t first;                      // of its slab or run; NO_CHUNK if it is free
    uint32_t slot_size;                  // 0 in a run
    uint32_t free_offset;                // the head of the slab's free list
    uint32_t fresh_offset;               // slots from here on were never allocated
    uint16_t live_count, slot_count;     // of the slab
    uint32_t size_class, previous, next; // the links of its class's slabs that have a free slot
    uint64_t size;                       // of the run's block
} heap_chunk;

// All zeros is an empty arena.
typedef struct arena_state {
    heap_totals totals;
    uint32_t open_slabs[CLASS_COUNT];
    uint32_t fresh_chunk;  // chunks from here on were never allocated, so they are zero
    uint32_t search_start; // no chunk before it is free
    uint64_t check_offset; // where arena_check_next_blocks continues
    uint64_t used_chunks[MAX_CHUNKS / 64];
    heap_chunk chunks[];
} arena_state;

static arena_state *get_state(const heap_arena *arena) {
    return os_to_pointer(arena->metadata.address);
}

static uintptr_t get_chunk_address(const heap_arena *arena, size_t index) {
    return arena->blocks.address + index * CHUNK_SIZE;
}

static uint32_t get_chunk_index(const heap_arena *arena, uintptr_t address) {
    return (uint32_t)((address - arena->blocks.address) / CHUNK_SIZE);
}

static size_t get_metadata_size(size_t block_bytes) {
    const size_t size = sizeof(arena_state) + block_bytes / CHUNK_SIZE * sizeof(heap_chunk);
    return (size + OS_PAGE_SIZE - 1) / OS_PAGE_SIZE * OS_PAGE_SIZE;
}

bool arena_create(heap_arena *arena, uintptr_t address, size_t limit) {
    const uintptr_t metadata = address - ARENA_METADATA_OFFSET;
    if (!os_reserve_pages(metadata, ARENA_METADATA_OFFSET + limit)) return false;
    arena->metadata = region_create(metadata, 0, get_metadata_size(limit));
    arena->blocks = region_create(address, 0, limit);
    return os_commit_pages(metadata, arena->metadata.capacity);
}

bool arena_commit(heap_arena *arena, size_t size) {
    tracked_region *blocks = &arena->blocks;
    if (size <= blocks->size) return true;
    if (size > blocks->capacity || size % CHUNK_SIZE != 0 ||
        !os_commit_pages(blocks->address + blocks->size, size - blocks->size))
        return false;
    blocks->size = size;
    arena->metadata.size = get_metadata_size(size);
    return true;
}

// Trailers

// The low half identifies the slot and its state. The high half is the size of a live block, or the
// next offset in the free list. Its first byte is the guard of a block that fills its slot.
static uint64_t make_trailer(uintptr_t block, slot_state state, uint32_t value) {
    return GUARD_BYTE | state << 8 | (block / MIN_ALIGNMENT & 0xffff) << 16 | (uint64_t)value << 32;
}

static uint64_t read_trailer(uintptr_t address) {
    uint64_t trailer;
    memcpy(&trailer, os_to_pointer(address), sizeof trailer);
    return trailer;
}

static void write_trailer(uintptr_t address, uint64_t trailer) {
    memcpy(os_to_pointer(address), &trailer, sizeof trailer);
}

// Returns the trailer's value, or UINT32_MAX if the slot is not in `state`.
static uint32_t read_slot(uintptr_t slot, uint32_t slot_size, slot_state state) {
    const uint64_t trailer = read_trailer(slot + slot_size - TRAILER_SIZE);
    return (uint32_t)trailer == make_trailer(slot, state, 0)
               ? (uint32_t)(trailer >> 32) & (2 * CHUNK_SIZE - 1)
               : UINT32_MAX;
}

static void mark_slot_live(uintptr_t slot, uint32_t slot_size, size_t size) {
    *(uint8_t *)os_to_pointer(slot + size) = GUARD_BYTE;
    write_trailer(slot + slot_size - TRAILER_SIZE, make_trailer(slot, SLOT_LIVE, (uint32_t)size));
}

static void mark_run_live(heap_chunk *chunk, uintptr_t block, size_t size) {
    chunk->size = size;
    write_trailer(block + size, make_trailer(block, SLOT_LIVE, 0));
}

__attribute__((cold)) static _Noreturn void abort_on_corruption(const char *cause,
                                                                uintptr_t block) {
    fprintf(stderr, "%s the heap block at 0x%" PRIxPTR "\n", cause, block);
    abort();
}

#define OVERFLOW_CAUSE "heap overflow: the game wrote past the end of"

// Explains why `block` failed validation.
__attribute__((cold)) static _Noreturn void abort_on_invalid_block(const heap_arena *arena,
                                                                   uintptr_t block) {
    const arena_state *state = get_state(arena);
    const uint32_t index = get_chunk_index(arena, block), offset = block % CHUNK_SIZE;
    const heap_chunk *chunk = &state->chunks[index];
    const bool is_start = chunk->slot_size
                              ? offset % chunk->slot_size == 0 && offset < chunk->fresh_offset
                              : offset == 0 && chunk->first == index;
    if (chunk->first == NO_CHUNK || (is_start && chunk->slot_size &&
                                     read_slot(block, chunk->slot_size, SLOT_FREE) != UINT32_MAX))
        abort_on_corruption("double free: the game had already freed", block);
    abort_on_corruption(is_start ? OVERFLOW_CAUSE : "invalid pointer: malloc did not return",
                        block);
}

static inline size_t validate_block(const heap_arena *arena, uintptr_t block) {
    const uint32_t index = get_chunk_index(arena, block), offset = block % CHUNK_SIZE;
    const heap_chunk *chunk = &get_state(arena)->chunks[index];
    if (chunk->slot_size && offset + chunk->slot_size <= chunk->fresh_offset) {
        const uint32_t size = read_slot(block, chunk->slot_size, SLOT_LIVE);
        if (size < chunk->slot_size && *(const uint8_t *)os_to_pointer(block + size) == GUARD_BYTE)
            return size;
    } else if (!chunk->slot_size && offset == 0 && index != NO_CHUNK && chunk->first == index &&
               read_trailer(block + chunk->size) == make_trailer(block, SLOT_LIVE, 0)) {
        return chunk->size;
    }
    abort_on_invalid_block(arena, block);
}

// Chunks

static uint32_t count_chunks(size_t block_size) {
    return (uint32_t)((block_size + TRAILER_SIZE + CHUNK_SIZE - 1) / CHUNK_SIZE);
}

// Returns the first index from `index` whose chunk is used or not, as `is_used` asks; else `end`.
static size_t find_chunk(const arena_state *state, size_t index, size_t end, bool is_used) {
    for (; index < end; index = (index | 63) + 1) {
        const uint64_t word = state->used_chunks[index / 64];
        const uint64_t matches = (is_used ? word : ~word) >> index % 64;
        if (matches) return PH_MIN(index + (size_t)__builtin_ctzll(matches), end);
    }
    return end;
}

// Assigns the chunks from `begin` to `end` to the run at `first`, or frees them if that is
// NO_CHUNK.
static void assign_chunks(arena_state *state, uint32_t begin, uint32_t end, uint32_t first) {
    for (uint32_t i = begin; i < end; i++) {
        const uint64_t bit = (uint64_t)1 << i % 64;
        uint64_t *word = &state->used_chunks[i / 64];
        *word = first == NO_CHUNK ? *word & ~bit : *word | bit;
        state->chunks[i] = (heap_chunk){.first = first};
    }
    if (first == NO_CHUNK) state->search_start = PH_MIN(state->search_start, begin);
    state->fresh_chunk = PH_MAX(state->fresh_chunk, end);
}

// First fit. Returns NO_CHUNK at the limit.
static uint32_t allocate_chunks(heap_arena *arena, uint32_t count, size_t alignment) {
    arena_state *state = get_state(arena);
    const size_t limit = arena->blocks.capacity / CHUNK_SIZE;
    const size_t step = PH_MAX(alignment / CHUNK_SIZE, 1);
    size_t first = find_chunk(state, PH_MAX(state->search_start, 1), limit, false);
    state->search_start = (uint32_t)first;
    for (;;) {
        first = (first + step - 1) / step * step;
        if (first + count > limit) return NO_CHUNK;
        const size_t used = find_chunk(state, first, first + count, true);
        if (used == first + count) break;
        first = find_chunk(state, used, limit, false);
    }
    if (!arena_commit(arena, (first + count) * CHUNK_SIZE)) return NO_CHUNK;
    assign_chunks(state, (uint32_t)first, (uint32_t)first + count, (uint32_t)first);
    return (uint32_t)first;
}

static uintptr_t allocate_run(heap_arena *arena, size_t size, size_t alignment, bool is_zeroed) {
    arena_state *state = get_state(arena);
    const uintptr_t fresh = get_chunk_address(arena, state->fresh_chunk);
    const uint32_t first = allocate_chunks(arena, count_chunks(size), alignment);
    if (first == NO_CHUNK) return 0;
    const uintptr_t block = get_chunk_address(arena, first);
    if (is_zeroed && block < fresh) memset(os_to_pointer(block), 0, PH_MIN(size, fresh - block));
    mark_run_live(&state->chunks[first], block, size);
    return block;
}

static bool resize_run(heap_arena *arena, uintptr_t block, size_t size) {
    arena_state *state = get_state(arena);
    const uint32_t first = get_chunk_index(arena, block);
    const uint32_t old_end = first + count_chunks(state->chunks[first].size);
    const uint32_t end = first + count_chunks(size);
    if (end > old_end) {
        if (end > arena->blocks.capacity / CHUNK_SIZE ||
            find_chunk(state, old_end, end, true) != end ||
            !arena_commit(arena, (size_t)end * CHUNK_SIZE))
            return false;
        assign_chunks(state, old_end, end, first);
    } else if (end < old_end) {
        assign_chunks(state, end, old_end, NO_CHUNK);
    }
    mark_run_live(&state->chunks[first], block, size);
    return true;
}

// Slabs

static inline uint32_t get_size_class(size_t slot_size) {
    const uint32_t last_byte = (uint32_t)slot_size - 1;
    if (last_byte < LINEAR_CLASS_COUNT * MIN_ALIGNMENT) return last_byte / MIN_ALIGNMENT;
    const uint32_t exponent = 31 - (uint32_t)__builtin_clz(last_byte);
    return LINEAR_CLASS_COUNT + (exponent - 8) * 4 + (last_byte >> (exponent - 2)) % 4;
}

static uint32_t get_slot_size(uint32_t size_class) {
    if (size_class < LINEAR_CLASS_COUNT) return (size_class + 1) * MIN_ALIGNMENT;
    const uint32_t step = size_class - LINEAR_CLASS_COUNT;
    return (5 + step % 4) << (6 + step / 4);
}

static void link_slab(arena_state *state, heap_chunk *slab) {
    uint32_t *head = &state->open_slabs[slab->size_class];
    slab->previous = NO_CHUNK;
    slab->next = *head;
    if (*head != NO_CHUNK) state->chunks[*head].previous = slab->first;
    *head = slab->first;
}

static void unlink_slab(arena_state *state, const heap_chunk *slab) {
    if (slab->next != NO_CHUNK) state->chunks[slab->next].previous = slab->previous;
    *(slab->previous != NO_CHUNK ? &state->chunks[slab->previous].next
                                 : &state->open_slabs[slab->size_class]) = slab->next;
}

__attribute__((noinline)) static uint32_t add_slab(heap_arena *arena, uint32_t size_class) {
    const uint32_t index = allocate_chunks(arena, 1, CHUNK_SIZE);
    if (index == NO_CHUNK) return NO_CHUNK;
    heap_chunk *slab = &get_state(arena)->chunks[index];
    slab->size_class = size_class;
    slab->slot_size = get_slot_size(size_class);
    slab->slot_count = (uint16_t)(CHUNK_SIZE / slab->slot_size);
    slab->free_offset = NO_SLOT_OFFSET;
    link_slab(get_state(arena), slab);
    return index;
}

static inline uintptr_t allocate_slot(heap_arena *arena, uint32_t size_class, size_t size) {
    arena_state *state = get_state(arena);
    uint32_t index = state->open_slabs[size_class];
    if (index == NO_CHUNK) index = add_slab(arena, size_class);
    if (index == NO_CHUNK) return 0;
    heap_chunk *slab = &state->chunks[index];
    uintptr_t slot = get_chunk_address(arena, index);
    if (slab->free_offset == NO_SLOT_OFFSET) {
        slot += slab->fresh_offset;
        slab->fresh_offset += slab->slot_size;
    } else {
        slot += slab->free_offset;
        slab->free_offset = read_slot(slot, slab->slot_size, SLOT_FREE);
        if (slab->free_offset > NO_SLOT_OFFSET)
            abort_on_corruption("heap overflow: the game overwrote, while it was free,", slot);
    }
    if (++slab->live_count == slab->slot_count) unlink_slab(state, slab);
    mark_slot_live(slot, slab->slot_size, size);
    return slot;
}

static void release_slot(arena_state *state, heap_chunk *slab, uintptr_t slot) {
    write_trailer(slot + slab->slot_size - TRAILER_SIZE,
                  make_trailer(slot, SLOT_FREE, slab->free_offset));
    slab->free_offset = slot % CHUNK_SIZE;
    if (slab->live_count-- == slab->slot_count) link_slab(state, slab);
    // A class keeps its only open slab, so that alternating calls do not recreate it.
    if (slab->live_count > 0 || (slab->previous == NO_CHUNK && slab->next == NO_CHUNK)) return;
    unlink_slab(state, slab);
    assign_chunks(state, slab->first, slab->first + 1, NO_CHUNK);
}

// Blocks

void *arena_allocate(heap_arena *arena, size_t size, size_t alignment, bool is_zeroed) {
    if (size > arena->blocks.capacity || alignment > arena->blocks.capacity) return NULL;
    size_t slot_size = size + TRAILER_SIZE;
    // A slot whose size is a power of two is aligned to that size.
    if (alignment > MIN_ALIGNMENT)
        slot_size = (size_t)2 << (63 - __builtin_clzll(PH_MAX(slot_size, alignment) - 1));
    const bool is_small = slot_size <= MAX_SLOT_SIZE;
    void *block = os_to_pointer(is_small ? allocate_slot(arena, get_size_class(slot_size), size)
                                         : allocate_run(arena, size, alignment, is_zeroed));
    if (!block) return NULL;
    get_state(arena)->totals.block_count++;
    get_state(arena)->totals.byte_count += size;
    return is_small ? memset(block, 0, size) : block;
}

// Does nothing for a large block.
static inline void set_trailer_bits(const heap_arena *arena, uintptr_t slot, uint64_t bits) {
    const uint32_t slot_size = get_state(arena)->chunks[get_chunk_index(arena, slot)].slot_size;
    if (slot_size == 0) return;
    const uintptr_t trailer = slot + slot_size - TRAILER_SIZE;
    write_trailer(trailer, read_trailer(trailer) | bits);
}

// The bits that fit are the call's offset in its page, which is the same in every process.
void arena_set_origin(heap_arena *arena, void *block, uintptr_t call_address) {
    set_trailer_bits(arena, (uintptr_t)block, call_address << ORIGIN_SHIFT);
}

void arena_mark_edited(heap_arena *arena, uintptr_t address) {
    heap_block block;
    if (arena_find_block(arena, address, &block))
        set_trailer_bits(arena, block.address, (uint64_t)1 << EDITED_SHIFT);
}

void arena_release(heap_arena *arena, void *block) {
    arena_state *state = get_state(arena);
    const size_t size = validate_block(arena, (uintptr_t)block);
    state->totals.block_count--;
    state->totals.byte_count -= size;
    heap_chunk *chunk = &state->chunks[get_chunk_index(arena, (uintptr_t)block)];
    if (chunk->slot_size) {
        release_slot(state, chunk, (uintptr_t)block);
    } else {
        assign_chunks(state, chunk->first, chunk->first + count_chunks(size), NO_CHUNK);
    }
}

size_t arena_get_size(const heap_arena *arena, const void *block) {
    return validate_block(arena, (uintptr_t)block);
}

bool arena_resize(heap_arena *arena, void *block, size_t size) {
    arena_state *state = get_state(arena);
    const size_t old_size = validate_block(arena, (uintptr_t)block);
    const heap_chunk *chunk = &state->chunks[get_chunk_index(arena, (uintptr_t)block)];
    const bool is_small = size <= MAX_SLOT_SIZE - TRAILER_SIZE;
    if (size > arena->blocks.capacity || is_small != (chunk->slot_size != 0)) return false;
    if (is_small ? get_size_class(size + TRAILER_SIZE) != chunk->size_class
                 : !resize_run(arena, (uintptr_t)block, size))
        return false;
    if (is_small) mark_slot_live((uintptr_t)block, chunk->slot_size, size);
    state->totals.byte_count += size - old_size;
    return true;
}

// Returns the offset in the arena of the first slot or run at or after `offset`, or 0 if there is
// none.
static size_t find_next_slot(const arena_state *state, size_t offset) {
    for (size_t i = offset / CHUNK_SIZE; i < state->fresh_chunk; offset = ++i * CHUNK_SIZE) {
        const heap_chunk *chunk = &state->chunks[i];
        const size_t step = chunk->slot_size ? chunk->slot_size : CHUNK_SIZE;
        const size_t slot = (offset % CHUNK_SIZE + step - 1) / step * step;
        if (i != NO_CHUNK && chunk->first == i && slot < PH_MAX(chunk->fresh_offset, 1))
            return i * CHUNK_SIZE + slot;
        // Skips the rest of a run, so that a tick's check does not grow with a block's size.
        if (chunk->first == i && !chunk->slot_size) i += (PH_MAX(chunk->size, 1) - 1) / CHUNK_SIZE;
    }
    return 0;
}

void arena_check_next_blocks(heap_arena *arena) {
    if (arena->blocks.size == 0) return;
    arena_state *state = get_state(arena);
    size_t offset = state->check_offset;
    for (uint32_t i = 0; i < SLOTS_PER_CHECK && (offset = find_next_slot(state, offset + 1)); i++) {
        const uintptr_t slot = arena->blocks.address + offset;
        const uint32_t slot_size = state->chunks[offset / CHUNK_SIZE].slot_size;
        if (!slot_size || read_slot(slot, slot_size, SLOT_FREE) == UINT32_MAX)
            validate_block(arena, slot);
    }
    if (state->check_offset != offset) state->check_offset = offset;
}

// Returns false if the slot is not live.
static inline bool describe_slot(uintptr_t slot, uint32_t slot_size, heap_block *block) {
    const uint64_t trailer = read_trailer(slot + slot_size - TRAILER_SIZE);
    *block = (heap_block){slot, read_slot(slot, slot_size, SLOT_LIVE),
                          (uint16_t)(trailer >> ORIGIN_SHIFT), trailer >> EDITED_SHIFT & 1};
    return block->size < slot_size;
}

bool arena_find_block(const heap_arena *arena, uintptr_t address, heap_block *block) {
    if (!arena_contains(arena, address)) return false;
    const arena_state *state = get_state(arena);
    const uint32_t first = state->chunks[get_chunk_index(arena, address)].first;
    if (first == NO_CHUNK) return false;
    const heap_chunk *chunk = &state->chunks[first];
    *block =
        (heap_block){get_chunk_address(arena, first), .size = chunk->size, .may_be_edited = true};
    if (chunk->slot_size) {
        const uint32_t offset =
            (uint32_t)(address % CHUNK_SIZE) / chunk->slot_size * chunk->slot_size;
        if (offset >= chunk->fresh_offset ||
            !describe_slot(block->address + offset, chunk->slot_size, block))
            return false;
    }
    return address - block->address <= block->size;
}

void arena_visit_blocks(const heap_arena *arena, heap_block_visitor *visit, void *context) {
    const arena_state *state = get_state(arena);
    for (uint32_t i = NO_CHUNK + 1; i < state->fresh_chunk; i++) {
        const heap_chunk *chunk = &state->chunks[i];
        if (chunk->first != i) continue;
        const uintptr_t address = get_chunk_address(arena, i);
        heap_block block = {address, .size = chunk->size};
        if (chunk->slot_size == 0) visit(context, block);
        for (uint32_t offset = 0; offset < chunk->fresh_offset; offset += chunk->slot_size) {
            if (describe_slot(address + offset, chunk->slot_size, &block)) visit(context, block);
        }
    }
}

heap_totals arena_get_totals(const heap_arena *arena) { return get_state(arena)->totals; }
