// Field tables for the structs that travel between processes, and their one binary codec. These
// structs hold pointers and values, which a ph_type can't describe.
#ifndef PH_MESSAGE_CODEC_H
#define PH_MESSAGE_CODEC_H

#include "base/serialization.h"

#include <playhead/input.h>
#include <playhead/value.h>

#include <stddef.h>

typedef enum wire_kind {
    WIRE_END, // terminates a table
    WIRE_BOOL,
    WIRE_UNSIGNED, // an integer or an enum, from `min` to `max`
    WIRE_FLOATS,   // each must be finite
    WIRE_RAW,      // any bits are valid
    WIRE_TEXT,     // a string; NULL arrives as "" unless `is_optional`
    WIRE_CHARS,    // a char array
    WIRE_BYTES,
    WIRE_VALUE,
    WIRE_STRUCTS, // one struct, or a fixed array of them
    WIRE_LIST,    // `items` and `count`, of at most `max` structs
} wire_kind;

typedef struct wire_field {
    wire_kind kind;
    uint32_t offset, size;
    uint64_t min, max; // a `max` of 0 is the largest value of the member's size
    bool is_optional;
    const struct wire_field *item_fields;
    uint32_t item_size, count_offset;
} wire_field;

// Ticks are below 2^48, so that their sums can't overflow.
#define TICK_RANGE .max = ((uint64_t)1 << 48) - 1

// clang-format off
#define WIRE_FIELDS(...) ((const wire_field[]){__VA_ARGS__, {0}})
// WIRE_FIELD(type, member, ...) infers the kind from the member's type. Any further arguments
// initialize members of wire_field.
#define WIRE_FIELD(T, ...) WIRE_FIELD_(T, __VA_ARGS__, )
#define WIRE_STRUCTS_FIELD(T, member, item_type, fields)                                           \
    {WIRE_STRUCTS, WIRE_EXTENT_(T, member), .item_fields = (fields), .item_size = sizeof(item_type)}
#define WIRE_LIST_FIELD(T, member, item_type, fields, max_count)                                   \
    {WIRE_LIST, offsetof(T, member.items), .max = (max_count), .item_fields = (fields),            \
     .item_size = sizeof(item_type), .count_offset = offsetof(T, member.count)}

#define WIRE_EXTENT_(T, member) offsetof(T, member), .size = sizeof(__typeof__(((T *)0)->member))
#define WIRE_FIELD_(T, member, ...)                                                                \
    {_Generic(((T *)0)->member, bool: WIRE_BOOL, uint8_t: WIRE_UNSIGNED, int: WIRE_UNSIGNED,       \
              uint32_t: WIRE_UNSIGNED, uint64_t: WIRE_UNSIGNED, float: WIRE_FLOATS,                \
              float *: WIRE_FLOATS, ph_motors: WIRE_FLOATS, uint32_t *: WIRE_RAW,                  \
              ph_vec2: WIRE_RAW, ph_pad_rumble: WIRE_RAW, const char *: WIRE_TEXT,                 \
              char *: WIRE_CHARS, ph_bytes: WIRE_BYTES, ph_value: WIRE_VALUE),                     \
     WIRE_EXTENT_(T, member), __VA_ARGS__}
// clang-format on

// `fields` may be NULL.
void wire_encode(const wire_field *fields, const void *data, ph_buffer *out);
// Validates untrusted input, and sets `in->failed` if it is truncated or out of range. What `data`
// points to is allocated in `arena`.
void wire_decode(const wire_field *fields, void *data, wire_reader *in, ph_arena *arena);

#endif
