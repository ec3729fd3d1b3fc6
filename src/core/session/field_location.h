// The bytes of the store from which a field's value is read.
#ifndef PH_FIELD_LOCATION_H
#define PH_FIELD_LOCATION_H

#include "core/store/store.h"

#include <playhead/field_history.h>

typedef enum extent_role {
    EXTENT_VALUE,
    EXTENT_GUARD,  // decides whether the field exists; a write to it is no write to the field
    EXTENT_LIST,   // a ph_list, whose items are the value
    EXTENT_MEMORY, // outside the store
} extent_role;

typedef struct byte_range {
    uint32_t offset, size;
} byte_range;

// Part of one row, or `memory`.
typedef struct field_extent {
    extent_role role;
    ph_bytes memory;
    uint32_t column;
    store_position row;
    byte_range bytes;
    // For EXTENT_LIST. With a `size` of 0, `item_bytes` is all the items and their count.
    uint32_t list_column, item_size;
    byte_range item_bytes; // from the first item
} field_extent;

struct ph_field_location {
    const field_extent *extents;
    uint32_t extent_count;
    bool is_complete; // the value can't change unless an extent does, or between ticks
};

#endif
