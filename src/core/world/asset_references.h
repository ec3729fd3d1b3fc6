// Finds and clears the ids of a generated mesh or image in the world's tables.
#ifndef PH_ASSET_REFERENCES_H
#define PH_ASSET_REFERENCES_H

#include "core/world/world_internal.h"

// A cache of the ids that each sealed chunk holds. Initialize with {0}.
typedef struct reference_cache {
    ARRAY(struct column_filters) columns;
} reference_cache;

void reference_cache_free(reference_cache *cache);

// Returns the first row of `column` from `row` on that has the nonzero `id` in any 32-bit word, or
// NO_ROW. The column's type must have a 32-bit field.
uint32_t world_find_id(ph_world *world, uint32_t column, uint32_t id, uint32_t row);

// Zeroes each `reference` to `id` that the game can read, since a later asset may get the id.
void world_clear_references(ph_world *world, const ph_type *reference, uint32_t id);

#endif
