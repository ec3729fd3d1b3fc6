// How a value of a type in the old code becomes a value of a type in the new code.
#ifndef PH_TYPE_CONVERSION_H
#define PH_TYPE_CONVERSION_H

#include "base/allocation.h"
#include "memory/debug_types.h"
#include "memory/pair_map.h"

#include <playhead/error.h>

typedef enum conversion_kind {
    CONVERSION_IMPOSSIBLE,
    CONVERSION_BYTES, // a scalar that is copied
    CONVERSION_NUMBER,
    CONVERSION_POINTER,
    CONVERSION_ARRAY,
    CONVERSION_STRUCT,
    CONVERSION_UNION, // every old member keeps its layout
} conversion_kind;

typedef struct type_conversion type_conversion;

typedef struct member_conversion {
    const debug_member *from, *to; // `to` and `value` are NULL if the member was removed
    const type_conversion *value;
    bool is_plain; // its bytes are copied as they are, and hold no address
} member_conversion;

// Adjacent plain members.
typedef struct copied_range {
    size_t from_offset, to_offset, size;
} copied_range;

struct type_conversion {
    conversion_kind kind;
    const debug_type *from, *to;
    bool is_identical;       // the old bytes are valid as they are, except for pointers
    bool maps_enumerators;   // an enumerator in the value was renumbered or removed
    bool may_hold_addresses; // in pointers, or in bytes that the game may cast to pointers
    // Of an array's element, or of a pointer's target. NULL if a pointer's target is not data of a
    // known type.
    const type_conversion *target;
    const member_conversion *members;         // one for each member of `from`
    const member_conversion *flexible_member; // of a struct, or NULL
    const copied_range *copied_ranges;        // of a struct
    size_t copied_range_count;
};

// Initialize with {0}.
typedef struct conversion_cache {
    ph_arena arena;
    pair_map by_types;
    ARRAY(type_conversion *) conversions;
    uint32_t resolved_count; // the pointers among the first conversions have their targets
} conversion_cache;

// Also adds the conversions of all types that `from` contains or points to.
const type_conversion *conversion_cache_get(conversion_cache *cache, const debug_type *from,
                                            const debug_type *to);
void conversion_cache_free(conversion_cache *cache);
// Adds a line for each member that differs. `report` may be NULL.
void conversion_cache_report(conversion_cache *cache, ph_problems *report);
// Adds a line about `key` to `report`, which may be NULL.
PH_PRINTF(4, 5)
void report_memory_change(ph_problems *report, ph_severity severity, const char *key,
                          const char *format, ...);

// A double may be a NaN-boxed pointer.
static inline bool can_hold_address_bytes(const debug_type *type) {
    return type->kind == DEBUG_FLOAT ? type->size == sizeof(double) : type->kind != DEBUG_HANDLE;
}

// Returns NULL if the enum `type` has none of that name.
const debug_enumerator *find_enumerator_named(const debug_type *type, const char *name);
// Returns the enumerator of the same name or, if it was renamed, of the same value. NULL: removed.
const debug_enumerator *find_new_enumerator(const type_conversion *c, const debug_enumerator *old);

// Converts an enum by the names of its enumerators. Returns false, and writes nothing, if the new
// type can't represent the value exactly.
bool convert_number(const type_conversion *conversion, const void *from, void *to);

#endif
