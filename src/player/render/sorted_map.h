// A small map stored in an ARRAY, sorted by each item's leading `uint64_t key`.
#ifndef PH_SORTED_MAP_H
#define PH_SORTED_MAP_H

#include "base/allocation.h"

// Requires capacity for one more item.
static inline uint32_t sorted_get_index(void *items, uint32_t *count, size_t item_size,
                                        uint64_t key) {
    uint8_t *bytes = items;
    uint32_t low = 0;
    for (uint32_t high = *count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        uint64_t found;
        memcpy(&found, bytes + middle * item_size, sizeof found);
        if (found == key) return middle;
        if (found < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    uint8_t *item = bytes + low * item_size;
    memmove(item + item_size, item, ((*count)++ - low) * item_size);
    memset(item, 0, item_size);
    memcpy(item, &key, sizeof key);
    return low;
}

// Finds or inserts the item with `key`; a new one is zeroed. Any insertion invalidates the pointer.
#define SORTED_ITEM(array, key)                                                                    \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1),                                              \
     (array).items + sorted_get_index((array).items, &(array).count, sizeof *(array).items, key))

#endif
