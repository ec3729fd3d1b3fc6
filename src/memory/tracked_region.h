// A range of pages that can be captured in a page tree and restored from one, at a cost that
// follows the pages written.
#ifndef PH_TRACKED_REGION_H
#define PH_TRACKED_REGION_H

#include "memory/page_tree.h"

typedef struct address_range {
    uintptr_t begin, end;
} address_range;

typedef ARRAY(address_range) address_range_list;

static inline bool range_contains(address_range range, uintptr_t address) {
    return address >= range.begin && address < range.end;
}

static inline bool range_list_contains(const address_range_list *list, uintptr_t address) {
    uint32_t index = 0;
    while (index < list->count && !range_contains(list->items[index], address)) index++;
    return index < list->count;
}

typedef struct tracked_region {
    uintptr_t address;
    size_t size;         // the accessible part; it may grow, and never shrinks
    size_t capacity;     // the limit of `size`
    page_tree *contents; // as of the latest capture
    page_tree *initial;  // as of region_create
} tracked_region;

tracked_region region_create(uintptr_t address, size_t size, size_t capacity);
void region_free(tracked_region *region);
// Updates `contents`.
void region_capture(tracked_region *region);
// Writes `target` to the region, apart from the bytes in `excluded`. Capture the region first.
void region_restore(tracked_region *region, page_tree *target, const address_range_list *excluded);

// Visits the aligned words in which two captures of a region differ.
typedef void word_visitor(void *context, uintptr_t address, uint64_t before, uint64_t after);
void region_visit_changed_words(const tracked_region *region, const page_tree *before,
                                const page_tree *after, word_visitor *visit, void *context);

#endif
