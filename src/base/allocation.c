#include <playhead/memory.h>

#include "base/allocation.h"
#include "base/strings.h"

#include <stdalign.h>

#include <stdio.h>

enum { INITIAL_BLOCK_SIZE = 4 << 10, MAX_BLOCK_SIZE = 4 << 20 };

struct ph_arena_block {
    struct ph_arena_block *next;
    size_t size;
    alignas(max_align_t) uint8_t data[];
};

// Blocks kept by a reset are used again before any is allocated.
static void advance_block(ph_arena *arena, size_t size) {
    struct ph_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->size < size) {
        const size_t doubled = arena->current ? arena->current->size * 2 : INITIAL_BLOCK_SIZE;
        const size_t block_size = PH_MAX(size, PH_MIN(doubled, (size_t)MAX_BLOCK_SIZE));
        struct ph_arena_block *block = check_allocation(malloc(sizeof *block + block_size));
        block->next = *link;
        block->size = block_size;
        *link = block;
    }
    arena->current = *link;
    arena->used = 0;
}

void *ph_arena_alloc(ph_arena *arena, size_t size) {
    const size_t padded = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->current || padded > arena->current->size - arena->used) {
        advance_block(arena, padded);
    }
    uint8_t *memory = arena->current->data + arena->used;
    arena->used += padded;
    return memset(memory, 0, size);
}

char *ph_arena_text(ph_arena *arena, const char *text, size_t length) {
    char *copy = ph_arena_alloc(arena, length + 1);
    if (length > 0) memcpy(copy, text, length);
    return copy;
}

char *ph_arena_format(ph_arena *arena, const char *format, ...) {
    char buffer[256]; // a text that fits is formatted only once
    int length;
    WITH_ARGUMENTS(length = vsnprintf(buffer, sizeof buffer, format, arguments));
    const size_t size = (size_t)PH_MAX(length, 0) + 1;
    if (size <= sizeof buffer) return ph_arena_text(arena, buffer, size - 1);
    char *text = ph_arena_alloc(arena, size);
    WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
    return text;
}

void ph_arena_reset(ph_arena *arena) {
    arena->current = NULL;
    arena->used = 0;
}

void ph_arena_free(ph_arena *arena) {
    while (arena->first) {
        struct ph_arena_block *next = arena->first->next;
        free(arena->first);
        arena->first = next;
    }
    ph_arena_reset(arena);
}

uint8_t *ph_buffer_extend(ph_buffer *buffer, size_t size) {
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        buffer->capacity = PH_MAX(buffer->size + size, PH_MAX(buffer->capacity * 2, 256));
        buffer->data = check_allocation(realloc(buffer->data, buffer->capacity));
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void ph_buffer_append(ph_buffer *buffer, const void *data, size_t size) {
    if (size > 0) memcpy(ph_buffer_extend(buffer, size), data, size);
}

void ph_buffer_free(ph_buffer *buffer) {
    free(buffer->data);
    *buffer = (ph_buffer){0};
}
