// An arena-allocated map from a string to a list of integers. Header-only, like text_map.h.
#ifndef PH_TEXT_MULTIMAP_H
#define PH_TEXT_MULTIMAP_H

#include "base/allocation.h"
#include "base/text_map.h"

typedef struct index_span {
    uint32_t *items;
    uint32_t count;
} index_span;

// Initialize with {0}. It borrows its keys.
typedef struct text_multimap {
    text_map list_indices;
    index_span *lists;
} text_multimap;

// Makes room for one more item in an array whose capacity is `count` rounded up to a power of two.
static inline void *arena_grow_array(ph_arena *arena, void *items, uint32_t count,
                                     size_t item_size) {
    if (items && (count & (count - 1)) != 0) return items;
    void *grown = ph_arena_alloc(arena, PH_MAX(2 * (size_t)count, 1) * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

// Returns NULL if `key` is absent.
static inline index_span *multimap_find_list(const text_multimap *map, const char *key) {
    const uint32_t index = map->lists ? map_find(&map->list_indices, key) : NOT_FOUND;
    return index == NOT_FOUND ? NULL : &map->lists[index];
}

static inline void multimap_add(text_multimap *map, ph_arena *arena, const char *key,
                                uint32_t value) {
    index_span *list = multimap_find_list(map, key);
    if (!list) {
        const uint32_t index = map->list_indices.count;
        map_add(&map->list_indices, arena, key, index);
        map->lists = arena_grow_array(arena, map->lists, index, sizeof *map->lists);
        list = &map->lists[index];
    }
    list->items = arena_grow_array(arena, list->items, list->count, sizeof *list->items);
    list->items[list->count++] = value;
}

// Returns the values of `key`, oldest first. A later multimap_add does not change the result.
static inline index_span multimap_find(const text_multimap *map, const char *key) {
    const index_span *list = multimap_find_list(map, key);
    return list ? *list : (index_span){0};
}

#endif
