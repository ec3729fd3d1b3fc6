// Arenas and byte buffers, for results of unknown size. Initialize both with {0}. Playhead aborts
// when the heap is exhausted; stated limits reject oversized input before that.
#ifndef PLAYHEAD_MEMORY_H
#define PLAYHEAD_MEMORY_H

#include <playhead/api.h>

/// Many allocations with one lifetime.
typedef struct ph_arena {
    struct ph_arena_block *first, *current;
    size_t used; // of the current block
} ph_arena;

/// Zeroed, and aligned for any type.
PH_API void *ph_arena_alloc(ph_arena *arena, size_t size);
#define PH_ARENA_NEW(arena, type, count)                                                           \
    PH_CAST_(type *, ph_arena_alloc(arena, sizeof(type) * (count)))
/// Returns a null-terminated copy of `length` bytes.
PH_API char *ph_arena_text(ph_arena *arena, const char *text, size_t length);
PH_API char *ph_arena_format(ph_arena *arena, const char *format, ...) PH_PRINTF(2, 3);
/// Invalidates every allocation, and keeps the memory for reuse.
PH_API void ph_arena_reset(ph_arena *arena);
PH_API void ph_arena_free(ph_arena *arena);

/// A borrowed byte range.
typedef struct ph_bytes {
    const uint8_t *data;
    size_t size;
} ph_bytes;

/// A growable byte buffer. Set `size` to 0 to reuse it.
typedef struct ph_buffer {
    uint8_t *data;
    size_t size, capacity;
} ph_buffer;

/// Appends `size` uninitialized bytes and returns them. Growth invalidates the pointer.
PH_API uint8_t *ph_buffer_extend(ph_buffer *buffer, size_t size);
PH_API void ph_buffer_append(ph_buffer *buffer, const void *data, size_t size);
PH_API void ph_buffer_free(ph_buffer *buffer);

static inline ph_bytes ph_buffer_bytes(const ph_buffer *buffer) {
    ph_bytes bytes = {buffer->data, buffer->size};
    return bytes;
}

#endif
