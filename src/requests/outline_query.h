// A world's objects as tree rows. It runs beside the world, so only visible rows leave a host, and
// it rebuilds the rows only when the hierarchy or the parameters change.
#ifndef PH_OUTLINE_QUERY_H
#define PH_OUTLINE_QUERY_H

#include "base/allocation.h"

#include <playhead/object.h>

typedef struct outline_row {
    ph_object object; // none for a tile map
    uint32_t map_index;
    uint32_t depth;
    bool is_open;
} outline_row;

// Initialize with {0}, and use with one session.
typedef struct outline {
    ARRAY(outline_row) roots; // with the `map_index` of a tile, or else the number of maps
    ARRAY(outline_row) rows;
    uint64_t hierarchy_version; // when the rows were built
    ph_buffer encoded_params;
} outline;

// The parameters and the result are those of the `outline` command.
ph_value outline_query(outline *o, ph_world *world, const ph_value *params, ph_arena *arena);
void outline_free(outline *o);

#endif
