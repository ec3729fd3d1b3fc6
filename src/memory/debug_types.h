// C types as DWARF describes them, with typedefs and qualifiers resolved.
#ifndef PH_DEBUG_TYPES_H
#define PH_DEBUG_TYPES_H

#include <playhead/memory.h>

typedef enum debug_kind {
    DEBUG_VOID,
    DEBUG_BOOL,
    DEBUG_SIGNED, // 1 to 8 bytes, like DEBUG_UNSIGNED and DEBUG_ENUM
    DEBUG_UNSIGNED,
    DEBUG_FLOAT, // float, double or long double
    DEBUG_ENUM,
    DEBUG_POINTER,
    DEBUG_ARRAY,
    DEBUG_STRUCT,
    DEBUG_UNION,
    DEBUG_FUNCTION,
    DEBUG_INCOMPLETE, // a struct or union that no unit with debug information defines
    DEBUG_HANDLE,     // refers to a resource outside game memory, such as a `FILE *`
    DEBUG_OPAQUE,     // any other bytes, such as a complex number
} debug_kind;

typedef struct debug_type debug_type;

typedef struct debug_member {
    const char *name; // "" for an anonymous union; an anonymous struct's members are inlined
    const debug_type *type;
    size_t offset;
    uint8_t bit_offset, bit_count; // a bit-field starts `bit_offset` bits into the byte at `offset`
} debug_member;

typedef struct debug_enumerator {
    const char *name;
    int64_t value;
} debug_enumerator;

struct debug_type {
    debug_kind kind;
    const char *name; // the tag or else the typedef; "" if it has neither
    const char *unit; // the translation unit that describes it; one pointer for each unit
    size_t size, alignment;
    // A hash of the name and layout, equal across units and builds. It excludes pointer targets.
    uint64_t signature;
    bool is_signed;   // of an enum, DEBUG_SIGNED or DEBUG_UNSIGNED
    bool is_char;     // plain `char`
    bool has_handles; // in the value itself, not behind a pointer

    const debug_type *target; // of a pointer, or an array's element
    size_t count;             // of elements (0: a flexible array member), members or enumerators
    const debug_member *members;
    const debug_enumerator *enumerators;
};

// Whether `a` and `b` describe the same type, possibly in different units.
static inline bool debug_types_match(const debug_type *a, const debug_type *b) {
    while (a->kind == DEBUG_POINTER && b->kind == DEBUG_POINTER) {
        a = a->target;
        b = b->target;
    }
    return a->signature == b->signature;
}

static inline bool debug_type_is_byte(const debug_type *type) {
    return type->size == 1 && (type->kind == DEBUG_SIGNED || type->kind == DEBUG_UNSIGNED);
}

static inline bool debug_type_is_number(const debug_type *type) {
    return type->kind >= DEBUG_BOOL && type->kind <= DEBUG_ENUM;
}

// Returns the last member of a struct if that is an array, or else NULL.
static inline const debug_member *debug_type_get_trailing_array(const debug_type *type) {
    if (type->kind != DEBUG_STRUCT || type->count == 0) return NULL;
    const debug_member *last = &type->members[type->count - 1];
    return last->type->kind == DEBUG_ARRAY ? last : NULL;
}

// Returns the type as C spells it in a cast, such as "enemy *" or "int[4]".
const char *debug_type_format(const debug_type *type, ph_arena *arena);
// Returns NULL if no enumerator has `value`.
const debug_enumerator *debug_type_find_enumerator(const debug_type *type, int64_t value);

// A long double holds every value of every numeric type exactly.
long double debug_number_read(const debug_type *type, const void *data);
// Returns false, and writes nothing, unless `type` represents `number` exactly.
bool debug_number_write(const debug_type *type, void *data, long double number);

// `owner` is the struct. The value is extended to the size of the member's type.
uint64_t debug_bit_field_read(const debug_member *member, const uint8_t *owner);
// Returns false, and writes nothing, if `value` needs more than the member's `bit_count`.
bool debug_bit_field_write(const debug_member *member, uint8_t *owner, uint64_t value);

#endif
