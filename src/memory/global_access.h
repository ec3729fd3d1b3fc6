// Reads and writes what a "global:" target and a member path denote in the running game. Call these
// between ticks.
#ifndef PH_GLOBAL_ACCESS_H
#define PH_GLOBAL_ACCESS_H

#include "memory/memory_location.h"

#include <playhead/value.h>

// These two implement the members of ph_memory_hooks.
ph_status global_get_value(const char *target, const char *key, ph_arena *arena, ph_value *value,
                           ph_error *err);
ph_status global_set_value(const char *target, const char *key, ph_value value, bool is_dry_run,
                           ph_error *err);

// Finds the bytes that hold the value now. Fails if the optimizer removed or scattered them.
// `pointers` is as for locate_global.
ph_status global_find_storage(const char *target, const char *key, address_range *storage,
                              address_range_list *pointers, ph_error *err);

// Returns false if the variable is too large, or the optimizer removed it.
bool read_whole_variable(const debug_symbol *variable, ph_arena *arena, ph_value *value);
// Returns null for a struct, a union, an array that is not text, a handle or a removed value.
ph_value read_scalar(const memory_location *location, ph_arena *arena);
ph_value read_elements(const element_range *elements, ph_arena *arena);
// Whether `location` is a number or a char array that global_set_value can write.
bool is_editable(const memory_location *location);

#endif
