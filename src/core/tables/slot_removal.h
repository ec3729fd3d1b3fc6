// Removes objects from a scene's tables, whose slots have no gaps, by renumbering the later ones.
#ifndef PH_SLOT_REMOVAL_H
#define PH_SLOT_REMOVAL_H

#include "core/tables/tables.h"

// The new numbers of `count` slots from `first` on. NO_SLOT marks a removed one.
typedef struct slot_map {
    uint32_t first, count;
    const uint32_t *new_slots;
} slot_map;

// Any other slot, including NO_SLOT, is unchanged.
static inline uint32_t slot_map_apply(const slot_map *map, uint32_t slot) {
    return slot - map->first < map->count ? map->new_slots[slot - map->first] : slot;
}

// Excludes the items of its lists, which have their own columns.
bool contains_handle(const ph_type *type);
// Updates the stored handles. Returns false if one refers to a removed slot.
bool tables_renumber_handles(tables *t, const slot_map *map);
// `map` extends to the last slot and preserves the order. The removed objects must own no lists,
// and not be in the name index.
// Returns false, leaving `t` partly written, if a remaining row refers to one.
bool tables_remove_slots(tables *t, const slot_map *map);

#endif
