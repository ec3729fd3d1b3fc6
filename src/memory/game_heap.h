// The game's heap. Which arena serves an allocation depends on the calling thread's scope, so that
// nothing but the simulation affects the addresses that a tick gets.
#ifndef PH_GAME_HEAP_H
#define PH_GAME_HEAP_H

#include "memory/heap_arena.h"

#include <playhead/memory_hooks.h>

typedef enum heap_arena_id {
    ARENA_SIMULATION,
    ARENA_PRESENTATION, // rewinds too, since rewinding statics point into it
    ARENA_EXTERNAL, // for other threads and for systems whose `attach` allocated; it never rewinds
    ARENA_COUNT,
} heap_arena_id;

// The range of the two arenas that rewind. Pairs of small integers do not resemble these addresses.
#define GAME_HEAP_BEGIN ((uintptr_t)0x6b3c80000000)
#define ARENA_STRIDE (2 * MAX_ARENA_BYTES)
#define GAME_HEAP_END (GAME_HEAP_BEGIN + ARENA_EXTERNAL * ARENA_STRIDE)

// `limit` is in bytes, for each arena. Returns false if the addresses are unavailable.
bool game_heap_create(size_t limit);
heap_arena *game_heap_get_arena(heap_arena_id id);

// The scope of a thread that has set none has no world.
void game_heap_set_scope(ph_memory_scope scope);
const ph_memory_scope *game_heap_get_scope(void);

// What the game's calls do. The last two also accept NULL, and a block of the C library's heap.
void *game_heap_allocate(size_t size, size_t alignment, bool is_zeroed);
void *game_heap_reallocate(void *block, size_t size);
void game_heap_free(void *block);

// Records the game's call that returned `block`, which may be any result of those. Returns `block`.
void *game_heap_set_origin(void *block, const void *call_address);

void game_heap_finish_tick(void);
// Call when the heap's contents were replaced.
void game_heap_discard_deferred(void);
// Of the calling thread, in the external arena. A resize counts too.
uint64_t game_heap_count_external_allocations(void);
heap_totals game_heap_get_totals(void);
// Whether a live block of the external arena starts at `address`.
bool game_heap_is_external_block(uintptr_t address);

// For the two arenas that rewind, between ticks:

// Visits the live blocks in address order.
void game_heap_visit_blocks(heap_block_visitor *visit, void *context);
// Finds the live block that contains `address`, or that ends there.
bool game_heap_find_block(uintptr_t address, heap_block *block);
// Sets `may_be_edited` of the block that contains `address`, if there is one.
void game_heap_mark_edited(uintptr_t address);
// Allocates zeros in the arena of `block`, or the simulation's if it is NULL. NULL at the limit.
void *game_heap_allocate_like(const void *block, size_t size, size_t alignment);
void game_heap_release(void *block);

// Returns the size of a live block of any arena.
size_t game_heap_get_size(void *block);

static inline bool game_heap_contains(const void *block) {
    return (uintptr_t)block - GAME_HEAP_BEGIN < ARENA_COUNT * ARENA_STRIDE;
}

#endif
