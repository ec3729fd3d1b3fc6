// Compares a value as an edit gives it with one that was read. Header-only, so every library can
// use it.
#ifndef PH_VALUE_MATCH_H
#define PH_VALUE_MATCH_H

#include <playhead/value.h>

// As ph_value_equal, except that one number matches a vector with that number on every axis.
static inline bool values_match(const ph_value *first, const ph_value *second) {
    const ph_value *vector = first->kind == PH_VALUE_ARRAY ? first : second;
    const ph_value *scalar = vector == first ? second : first;
    if (vector->kind != PH_VALUE_ARRAY || !ph_value_as_number(scalar, &(double){0}))
        return ph_value_equal(first, second);
    for (uint32_t i = 0; i < vector->count; i++) {
        if (!ph_value_equal(&vector->items[i], scalar)) return false;
    }
    return vector->count > 0;
}

#endif
