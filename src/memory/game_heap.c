#include "memory/game_heap.h"

#include "base/strings.h"
#include "platform/threading.h"

#include <playhead/world.h>

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

// A free from outside the simulation would change the addresses of later ticks, so it is deferred
// until this much is waiting.
enum { MAX_DEFERRED_BYTES = 64 << 20, DEFERRED_BLOCK_OVERHEAD = 32 };

// The game calls the heap in place of malloc, so it can't take a context.
static struct {
    heap_arena arenas[ARENA_COUNT];
    os_mutex lock; // of the external arena, and of the next two members
    ARRAY(void *) deferred;
    atomic_size_t deferred_bytes;
    atomic_bool has_reported_limit;
} heap;

static _Thread_local struct {
    ph_memory_scope scope;
    heap_arena *arena; // NULL for the external arena
    uint64_t external_allocation_count;
} this_thread __attribute__((tls_model("initial-exec")));

static heap_arena *const external_arena = &heap.arenas[ARENA_EXTERNAL];

bool game_heap_create(size_t limit) {
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < ARENA_COUNT; i++)
        succeeded = arena_create(&heap.arenas[i], GAME_HEAP_BEGIN + i * ARENA_STRIDE, limit);
    return succeeded;
}

heap_arena *game_heap_get_arena(heap_arena_id id) { return &heap.arenas[id]; }

static heap_arena *find_arena(const void *block) {
    return &heap.arenas[((uintptr_t)block - GAME_HEAP_BEGIN) / ARENA_STRIDE];
}

void game_heap_set_scope(ph_memory_scope scope) {
    this_thread.scope = scope;
    this_thread.arena =
        scope.is_external || scope.phase == PH_MEMORY_IDLE
            ? NULL
            : &heap.arenas[scope.phase == PH_MEMORY_SIMULATING ? ARENA_SIMULATION
                                                               : ARENA_PRESENTATION];
}

const ph_memory_scope *game_heap_get_scope(void) { return &this_thread.scope; }

__attribute__((cold)) static void report_limit(size_t size) {
    if (!atomic_exchange(&heap.has_reported_limit, true)) {
        char text[PH_ERROR_TEXT_SIZE];
        text_format(text, sizeof text,
                    "malloc returned NULL for %zu bytes: the game's heap is limited to %zu MiB; "
                    "set heap_limit_mib in project.toml's [game] table to raise the limit",
                    size, external_arena->blocks.capacity >> 20);
        if (this_thread.scope.phase != PH_MEMORY_IDLE) {
            ph_warn(this_thread.scope.world, "%s", text);
        } else {
            fprintf(stderr, "%s\n", text);
        }
    }
    errno = ENOMEM;
}

void *game_heap_allocate(size_t size, size_t alignment, bool is_zeroed) {
    void *block;
    if (this_thread.arena) {
        block = arena_allocate(this_thread.arena, size, alignment, is_zeroed);
    } else {
        this_thread.external_allocation_count++;
        os_mutex_lock(&heap.lock);
        block = arena_allocate(external_arena, size, alignment, is_zeroed);
        os_mutex_unlock(&heap.lock);
    }
    if (!block) report_limit(size);
    return block;
}

static bool find_exact_block(const void *address, heap_block *block) {
    return arena_find_block(find_arena(address), (uintptr_t)address, block) &&
           block->address == (uintptr_t)address;
}

// Whether the calling thread may change `arena` without the lock, and without disturbing a tick.
static bool owns_arena(const heap_arena *arena) {
    return arena == this_thread.arena ||
           (this_thread.arena && arena == &heap.arenas[ARENA_PRESENTATION]);
}

// A rewind can leave a pointer between memory that rewinds and memory that does not with no live
// block behind it. That is not the game's fault, so such a pointer is ignored.
__attribute__((noinline)) static void free_unowned_block(void *address) {
    os_mutex_lock(&heap.lock);
    heap_block block;
    const bool is_live = find_exact_block(address, &block);
    if (is_live && find_arena(address) == external_arena) {
        arena_release(external_arena, address);
    } else if (is_live) {
        ARRAY_PUSH(heap.deferred, address);
        heap.deferred_bytes += block.size + DEFERRED_BLOCK_OVERHEAD;
    }
    os_mutex_unlock(&heap.lock);
}

void game_heap_free(void *block) {
    if (!game_heap_contains(block)) {
        free(block);
    } else if (owns_arena(find_arena(block))) {
        arena_release(find_arena(block), block);
    } else {
        free_unowned_block(block);
    }
}

size_t game_heap_get_size(void *block) {
    if (owns_arena(find_arena(block))) return arena_get_size(find_arena(block), block);
    os_mutex_lock(&heap.lock);
    const size_t size = arena_get_size(find_arena(block), block);
    os_mutex_unlock(&heap.lock);
    return size;
}

// The block stays external whoever grows it, since its owner does not rewind.
static void *reallocate_external(void *block, size_t size) {
    this_thread.external_allocation_count++;
    os_mutex_lock(&heap.lock);
    void *moved = arena_resize(external_arena, block, size)
                      ? block
                      : arena_allocate(external_arena, size, 1, false);
    if (moved && moved != block) {
        const size_t old_size = arena_get_size(external_arena, block);
        memcpy(moved, block, PH_MIN(size, old_size));
        arena_release(external_arena, block);
    }
    os_mutex_unlock(&heap.lock);
    if (!moved) report_limit(size);
    return moved;
}

void *game_heap_reallocate(void *block, size_t size) {
    if (!block) return game_heap_allocate(size, 1, false);
    if (!game_heap_contains(block)) return realloc(block, size);
    if (size == 0) {
        game_heap_free(block);
        return NULL;
    }
    heap_arena *arena = find_arena(block);
    if (arena == external_arena) return reallocate_external(block, size);
    if (arena == this_thread.arena && arena_resize(arena, block, size)) return block;
    const size_t old_size = game_heap_get_size(block);
    void *moved = game_heap_allocate(size, 1, false);
    if (!moved) return NULL;
    memcpy(moved, block, PH_MIN(size, old_size));
    game_heap_free(block);
    return moved;
}

void *game_heap_set_origin(void *block, const void *call_address) {
    if (this_thread.arena && arena_contains(this_thread.arena, (uintptr_t)block))
        arena_set_origin(this_thread.arena, block, (uintptr_t)call_address);
    return block;
}

static void release_deferred(void) {
    os_mutex_lock(&heap.lock);
    heap_block block;
    for (uint32_t i = 0; i < heap.deferred.count; i++) {
        if (find_exact_block(heap.deferred.items[i], &block))
            game_heap_release(heap.deferred.items[i]);
    }
    heap.deferred.count = 0;
    heap.deferred_bytes = 0;
    os_mutex_unlock(&heap.lock);
}

void game_heap_finish_tick(void) {
    arena_check_next_blocks(&heap.arenas[ARENA_SIMULATION]);
    if (heap.deferred_bytes > PH_MIN(MAX_DEFERRED_BYTES, external_arena->blocks.capacity / 4))
        release_deferred();
}

void game_heap_discard_deferred(void) {
    os_mutex_lock(&heap.lock);
    ARRAY_FREE(heap.deferred);
    heap.deferred_bytes = 0;
    heap.has_reported_limit = false;
    os_mutex_unlock(&heap.lock);
}

uint64_t game_heap_count_external_allocations(void) {
    return this_thread.external_allocation_count;
}

heap_totals game_heap_get_totals(void) {
    heap_totals sum = {0};
    os_mutex_lock(&heap.lock);
    for (size_t i = 0; i < ARENA_COUNT; i++) {
        if (heap.arenas[i].blocks.size == 0) continue;
        const heap_totals totals = arena_get_totals(&heap.arenas[i]);
        sum.block_count += totals.block_count;
        sum.byte_count += totals.byte_count;
    }
    os_mutex_unlock(&heap.lock);
    return sum;
}

bool game_heap_is_external_block(uintptr_t address) {
    if (!arena_contains(external_arena, address)) return false;
    heap_block block;
    os_mutex_lock(&heap.lock);
    const bool is_found = find_exact_block(os_to_pointer(address), &block);
    os_mutex_unlock(&heap.lock);
    return is_found;
}

void game_heap_visit_blocks(heap_block_visitor *visit, void *context) {
    arena_visit_blocks(&heap.arenas[ARENA_SIMULATION], visit, context);
    arena_visit_blocks(&heap.arenas[ARENA_PRESENTATION], visit, context);
}

bool game_heap_find_block(uintptr_t address, heap_block *block) {
    return range_contains((address_range){GAME_HEAP_BEGIN, GAME_HEAP_END}, address) &&
           arena_find_block(find_arena(os_to_pointer(address)), address, block);
}

void game_heap_mark_edited(uintptr_t address) {
    if (range_contains((address_range){GAME_HEAP_BEGIN, GAME_HEAP_END}, address))
        arena_mark_edited(find_arena(os_to_pointer(address)), address);
}

void *game_heap_allocate_like(const void *block, size_t size, size_t alignment) {
    return arena_allocate(block ? find_arena(block) : &heap.arenas[ARENA_SIMULATION], size,
                          alignment, true);
}

void game_heap_release(void *block) { arena_release(find_arena(block), block); }
