// Maps an offset in an object whose layout changes to the offset of the same value afterwards.
#ifndef PH_OFFSET_MAPPING_H
#define PH_OFFSET_MAPPING_H

#include "memory/type_conversion.h"

// An offset can have several readings: a struct or its first member, the end of an array or the
// member that follows it. A search collects the new address of each reading.
typedef struct offset_search {
    const type_conversion *target; // of the pointer; NULL accepts any type
    bool is_found;                 // some reading has the target's old type
    bool is_removed;               // the new layout lacks one of the readings
    bool is_ambiguous;             // the readings have different new addresses
    uintptr_t address;
} offset_search;

// Consecutive values of one type, with the address that the first will have.
typedef struct element_range {
    const type_conversion *element;
    size_t old_count, new_count;
    uintptr_t new_address;
} element_range;

// `offset` may be one past the end.
void search_elements(offset_search *search, element_range range, size_t offset);
void search_value(offset_search *search, const type_conversion *conversion, uintptr_t new_address,
                  size_t offset);

// Whether `outer` has a member or an element of type `inner` at `offset`, at any depth.
bool contains_type_at(const debug_type *outer, const debug_type *inner, size_t offset);

#endif
