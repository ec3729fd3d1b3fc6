// Typed locations in game memory, reached from the running game's variables. A pointer is followed
// only into a live heap block or a variable, so no access can fault.
#ifndef PH_MEMORY_LOCATION_H
#define PH_MEMORY_LOCATION_H

#include "memory/global_names.h"
#include "memory/tracked_region.h"

typedef struct memory_location {
    const debug_type *type;
    uint8_t *data;
    size_t size;                   // includes the elements of a flexible array member
    uint8_t bit_offset, bit_count; // of a bit-field
    bool is_writable;              // and it rewinds
    // For a variable that is not stored whole, `data` points into `copy`. Otherwise both are NULL.
    const debug_symbol *split_variable;
    uint8_t *copy;
} memory_location;

// The elements of an array, or those from a pointer's target to the end of its block or variable.
typedef struct element_range {
    memory_location first;
    size_t count;
    bool is_whole; // they fill an array, a block or a variable
} element_range;

// Returns the running game's variables called `name`, or all if that is NULL. The caller frees it.
variable_list list_game_variables(const char *name);
// Returns the symbol of the running game that contains `address`, or NULL.
const debug_symbol *find_game_symbol(uintptr_t address);

memory_location locate_variable(const debug_symbol *variable, ph_arena *arena);
memory_location locate_member(const memory_location *owner, const debug_member *member);
memory_location locate_element(const element_range *elements, size_t index);
// Finds a member of a struct or a union, also in its anonymous unions.
bool find_member(const memory_location *owner, const char *name, size_t name_length,
                 memory_location *member);
// The count is 0 unless `location` is an array, or a pointer that can be followed.
element_range get_elements(const memory_location *location);

uintptr_t read_pointer(const memory_location *pointer);
// Returns the bytes that hold `location`; an empty range if it was removed or is scattered.
address_range get_storage(const memory_location *location);

// Resolves a target and a member path such as "items[3].hp". "next{3}" is "next.next.next". Unless
// `pointers` is NULL, it receives the storage of each pointer that the path follows.
ph_status locate_global(const char *target, const char *key, ph_arena *arena,
                        memory_location *location, address_range_list *pointers, ph_error *err);

static inline bool has_members(const debug_type *type) {
    return type->kind == DEBUG_STRUCT || type->kind == DEBUG_UNION;
}

#endif
