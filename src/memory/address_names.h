// Names a byte of game memory by the member path that reaches it from a variable.
#ifndef PH_ADDRESS_NAMES_H
#define PH_ADDRESS_NAMES_H

#include "memory/memory_location.h"
#include "memory/pair_map.h"

// Initialize with {0}, and free its arena. It is valid until game memory changes.
typedef struct address_namer {
    ph_arena arena;
    pair_map ranges_by_block; // the heap blocks that typed pointers reach
    bool has_searched_heap;
} address_namer;

typedef struct address_name {
    const char *path; // such as "enemies.next{2}.hp"; NULL if nothing described reaches the byte
    bool is_pointer;  // `path` only points into the byte's block, whose layout is unknown
    bool is_padding;
} address_name;

address_name find_address_name(address_namer *namer, uintptr_t address);

// The values in a heap block that a typed pointer reaches.
typedef struct reached_block {
    element_range elements;
    uint64_t path_hash; // equal in two runs that reach a block by the same members
    const struct reached_range *range;
} reached_block;

typedef ARRAY(reached_block) reached_block_list;

// Lists the blocks that rewind, nearest to a variable first. The caller frees the list.
reached_block_list list_reached_blocks(address_namer *namer);
// Returns the path of the pointer that reaches `block`.
const char *format_pointer_path(address_namer *namer, const reached_block *block);

#endif
