#include "memory/debug_types.h"

#include <math.h>
#include <string.h>

const char *debug_type_format(const debug_type *type, ph_arena *arena) {
    if (type->kind == DEBUG_POINTER) {
        return ph_arena_format(arena, type->target->kind == DEBUG_POINTER ? "%s*" : "%s *",
                               debug_type_format(type->target, arena));
    }
    const char *dimensions = "";
    for (; type->kind == DEBUG_ARRAY; type = type->target)
        dimensions = ph_arena_format(arena, "%s[%.0zu]", dimensions, type->count);
    if (dimensions[0])
        return ph_arena_format(arena, "%s%s", debug_type_format(type, arena), dimensions);
    if (type->name[0]) return type->name;
    return type->kind == DEBUG_UNION ? "union" : type->kind == DEBUG_ENUM ? "enum" : "struct";
}

const debug_enumerator *debug_type_find_enumerator(const debug_type *type, int64_t value) {
    for (size_t i = 0; i < type->count; i++) {
        if (type->enumerators[i].value == value) return &type->enumerators[i];
    }
    return NULL;
}

// Keeps the low `bit_count` bits, and extends their sign if `is_signed`.
static uint64_t extend_bits(uint64_t bits, size_t bit_count, bool is_signed) {
    const size_t shift = (64 - bit_count) % 64;
    return is_signed ? (uint64_t)((int64_t)(bits << shift) >> shift) : bits << shift >> shift;
}

typedef union any_float {
    float single;
    double wide;
    long double extended;
} any_float;

static long double widen_float(const any_float *value, size_t size) {
    if (size == sizeof value->single) return (long double)value->single;
    return size == sizeof value->wide ? (long double)value->wide : value->extended;
}

long double debug_number_read(const debug_type *type, const void *data) {
    if (type->kind == DEBUG_FLOAT) {
        any_float value = {0};
        memcpy(&value, data, type->size);
        return widen_float(&value, type->size);
    }
    uint64_t bits = 0;
    memcpy(&bits, data, type->size);
    bits = extend_bits(bits, type->size * 8, type->is_signed);
    return type->is_signed ? (long double)(int64_t)bits : (long double)bits;
}

static bool write_float(size_t size, void *data, long double number) {
    any_float value;
    memset(&value, 0, sizeof value);
    if (size == sizeof value.single) {
        value.single = (float)number;
    } else if (size == sizeof value.wide) {
        value.wide = (double)number;
    } else {
        value.extended = number;
    }
    if (widen_float(&value, size) != number && !isnan(number)) return false;
    memcpy(data, &value, size);
    return true;
}

bool debug_number_write(const debug_type *type, void *data, long double number) {
    if (type->kind == DEBUG_FLOAT) return write_float(type->size, data, number);
    const int bit_count = type->kind == DEBUG_BOOL ? 1 : (int)type->size * 8 - type->is_signed;
    const long double limit = ldexpl(1, bit_count);
    if (truncl(number) != number || number >= limit || number < (type->is_signed ? -limit : 0))
        return false;
    const uint64_t bits = type->is_signed ? (uint64_t)(int64_t)number : (uint64_t)number;
    memcpy(data, &bits, type->size);
    return true;
}

uint64_t debug_bit_field_read(const debug_member *member, const uint8_t *owner) {
    uint64_t bits = 0;
    for (unsigned i = 0, bit = member->bit_offset; i < member->bit_count; i++, bit++)
        bits |= (uint64_t)(owner[member->offset + bit / 8] >> bit % 8 & 1) << i;
    return extend_bits(bits, member->bit_count, member->type->is_signed);
}

bool debug_bit_field_write(const debug_member *member, uint8_t *owner, uint64_t value) {
    const debug_type *type = member->type;
    value = extend_bits(value, type->size * 8, type->is_signed);
    if (extend_bits(value, member->bit_count, type->is_signed) != value) return false;
    for (unsigned i = 0, bit = member->bit_offset; i < member->bit_count; i++, bit++) {
        uint8_t *byte = &owner[member->offset + bit / 8];
        *byte = (uint8_t)((*byte & ~(1u << bit % 8)) | (value >> i & 1) << bit % 8);
    }
    return true;
}
