// A ph_parameters as a table whose keys are the names of uniforms.
#ifndef PH_PARAMETER_TABLE_H
#define PH_PARAMETER_TABLE_H

#include "core/reflect/reflect.h"

#include <playhead/shader.h>

static inline uint32_t parameters_count(const ph_parameters *parameters) {
    uint32_t count = 0;
    while (count < PH_MAX_PARAMETERS && parameters->items[count].type != PH_PARAMETER_NONE) count++;
    return count;
}

// No `value` removes the parameter. Only validates if `parameters` is NULL. A failure leaves it
// unchanged.
ph_status parameters_set(const reflect_heap *heap, ph_parameters *parameters, const char *name,
                         const ph_value *value, ph_error *err);
ph_value parameters_to_table(const reflect_heap *heap, const ph_parameters *parameters,
                             ph_arena *arena);

#endif
