// Binary serialization primitives. Header-only, so every library can use it. A read past the end
// returns zeros and sets `failed`, so a decoder checks only once, at the end.
#ifndef PH_SERIALIZATION_H
#define PH_SERIALIZATION_H

#include <playhead/memory.h>

#include <string.h>

typedef struct wire_reader {
    ph_bytes remaining;
    bool failed;
} wire_reader;

// Unsigned LEB128.
static inline void wire_write_uint(ph_buffer *out, uint64_t number) {
    uint8_t bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size++] = (uint8_t)number;
    ph_buffer_append(out, bytes, size);
}

static inline void wire_write_bytes(ph_buffer *out, const void *data, size_t size) {
    wire_write_uint(out, size);
    ph_buffer_append(out, data, size);
}

static inline void wire_write_text(ph_buffer *out, const char *text) {
    wire_write_bytes(out, text, strlen(text));
}

static inline void wire_write_optional_text(ph_buffer *out, const char *text) {
    wire_write_uint(out, text != NULL);
    if (text) wire_write_text(out, text);
}

// For scalars and vectors, which have no pointers or padding.
#define WIRE_WRITE(out, variable) ph_buffer_append(out, &(variable), sizeof(variable))

// Returns NULL if fewer than `size` bytes remain.
static inline const uint8_t *wire_consume(wire_reader *in, size_t size) {
    if (in->failed || size > in->remaining.size) {
        in->failed = true;
        return NULL;
    }
    const uint8_t *data = in->remaining.data;
    if (size > 0) in->remaining = (ph_bytes){data + size, in->remaining.size - size};
    return data;
}

static inline void wire_read_raw(wire_reader *in, void *data, size_t size) {
    if (size == 0) return;
    const uint8_t *source = wire_consume(in, size);
    if (source) {
        memcpy(data, source, size);
    } else {
        memset(data, 0, size);
    }
}

#define WIRE_READ(in, variable) wire_read_raw(in, &(variable), sizeof(variable))

static inline uint64_t wire_read_uint(wire_reader *in) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t *next = wire_consume(in, 1);
        if (!next) return 0;
        const uint8_t byte = *next;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    in->failed = true;
    return 0;
}

// Fails unless the number is less than `limit`.
static inline uint32_t wire_read_below(wire_reader *in, uint64_t limit) {
    const uint64_t number = wire_read_uint(in);
    if (number < limit && number <= UINT32_MAX) return (uint32_t)number;
    in->failed = true;
    return 0;
}

// Reads an item count, and fails if that many items of `item_size` bytes exceed the remaining
// input. The result is therefore safe to allocate.
static inline uint32_t wire_read_count(wire_reader *in, size_t item_size) {
    return wire_read_below(in, in->remaining.size / item_size + 1);
}

static inline ph_bytes wire_read_bytes(wire_reader *in) {
    const size_t size = wire_read_uint(in);
    const uint8_t *data = wire_consume(in, size);
    return (ph_bytes){data, data ? size : 0};
}

static inline const char *wire_read_text(wire_reader *in, ph_arena *arena) {
    const ph_bytes bytes = wire_read_bytes(in);
    return ph_arena_text(arena, (const char *)bytes.data, bytes.size);
}

// Returns a null-terminated copy.
static inline ph_bytes bytes_copy(ph_arena *arena, ph_bytes bytes) {
    return (ph_bytes){(const uint8_t *)ph_arena_text(arena, (const char *)bytes.data, bytes.size),
                      bytes.size};
}

static inline const char *wire_read_optional_text(wire_reader *in, ph_arena *arena) {
    return wire_read_below(in, 2) ? wire_read_text(in, arena) : NULL;
}

#endif
