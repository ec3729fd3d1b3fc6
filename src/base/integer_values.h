// 64-bit integers as values. TOML and JSON have none above INT64_MAX, so those are decimal text.
#ifndef PH_INTEGER_VALUES_H
#define PH_INTEGER_VALUES_H

#include <playhead/type.h>
#include <playhead/value.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

// Returns the bits of a whole number. UINT64_MAX rounds to 2^64 as a double, so that saturates.
static inline int64_t integer_from_number(double number) {
    if (number < 0x1p63) return (int64_t)number;
    return (int64_t)(number < 0x1p64 ? (uint64_t)number : UINT64_MAX);
}

static inline ph_value integer_to_value(const ph_type *type, int64_t bits, ph_arena *arena) {
    if (type->kind != PH_KIND_UINT || bits >= 0) return ph_value_integer(bits);
    return ph_value_text(ph_arena_format(arena, "%" PRIu64, (uint64_t)bits));
}

// Returns the integer above INT64_MAX that `value` spells, or else 0.
static inline uint64_t parse_large_integer(const ph_value *value) {
    if (value->kind != PH_VALUE_TEXT || value->text[0] < '1' || value->text[0] > '9') return 0;
    char *end;
    errno = 0;
    const uint64_t integer = strtoull(value->text, &end, 10);
    return errno == 0 && !*end && integer > INT64_MAX ? integer : 0;
}

#endif
