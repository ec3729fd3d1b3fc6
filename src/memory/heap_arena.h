// A deterministic allocator whose whole state is in two tracked regions, so that restoring them
// also restores the addresses of later allocations. It is not thread-safe.
#ifndef PH_HEAP_ARENA_H
#define PH_HEAP_ARENA_H

#include "memory/tracked_region.h"

#define MAX_ARENA_BYTES ((size_t)16 << 30)
// The metadata is this far below the blocks, out of reach of an overflow.
#define ARENA_METADATA_OFFSET ((size_t)256 << 20)

enum { HEAP_ORIGIN_COUNT = 1 << 12 };

typedef struct heap_block {
    uintptr_t address;
    size_t size;        // as requested
    uint16_t origin;    // identifies the call that allocated it; 0 if that is unknown
    bool may_be_edited; // it is large, or arena_mark_edited was called since it was allocated
} heap_block;

typedef void heap_block_visitor(void *context, heap_block block);

typedef struct heap_totals {
    uint64_t block_count, byte_count;
} heap_totals;

typedef struct heap_arena {
    tracked_region metadata, blocks;
} heap_arena;

// Reserves `limit` bytes for blocks at `address`. Returns false if that range is unavailable.
bool arena_create(heap_arena *arena, uintptr_t address, size_t limit);
// Grows the regions to cover `size` bytes of blocks. Returns false past the limit.
bool arena_commit(heap_arena *arena, size_t size);

static inline bool arena_contains(const heap_arena *arena, uintptr_t address) {
    return address - arena->blocks.address < arena->blocks.capacity;
}

// Returns NULL at the limit. `alignment` is a power of two. A small block is always zeroed, so that
// a reload does not take an earlier block's pointers for its own.
void *arena_allocate(heap_arena *arena, size_t size, size_t alignment, bool is_zeroed);

// Records the address of the call that allocated `block`, if the block is small.
void arena_set_origin(heap_arena *arena, void *block, uintptr_t call_address);

// Accepts any address in a live block.
void arena_mark_edited(heap_arena *arena, uintptr_t address);

// These three print the cause and abort if `block` is not live, or if it has overflowed.
void arena_release(heap_arena *arena, void *block);
size_t arena_get_size(const heap_arena *arena, const void *block);
// Returns false, and changes nothing, if the block would have to move.
bool arena_resize(heap_arena *arena, void *block, size_t size);

// Checks the next few blocks for an overflow, which aborts. Repeated calls cover the whole arena.
void arena_check_next_blocks(heap_arena *arena);

// Finds the live block that contains `address`, or that ends there.
bool arena_find_block(const heap_arena *arena, uintptr_t address, heap_block *block);
// Visits the live blocks in address order.
void arena_visit_blocks(const heap_arena *arena, heap_block_visitor *visit, void *context);
heap_totals arena_get_totals(const heap_arena *arena);

#endif
