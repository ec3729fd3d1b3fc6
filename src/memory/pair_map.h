// An arena-allocated hash map from pairs of pointers to pointers.
#ifndef PH_PAIR_MAP_H
#define PH_PAIR_MAP_H

#include <playhead/memory.h>

typedef struct pair_map_bucket {
    const void *first, *second; // `first` is NULL in an empty bucket
    void *value;
} pair_map_bucket;

// Initialize with {0}.
typedef struct pair_map {
    pair_map_bucket *buckets;
    uint32_t count, capacity;
} pair_map;

// Returns the bucket that holds the key, or the empty one to insert it in.
static inline pair_map_bucket *pair_map_find_bucket(const pair_map *map, const void *first,
                                                    const void *second) {
    const uint64_t key = (uintptr_t)first + (uintptr_t)second * 31;
    for (uint64_t hash = key * 0x9e3779b97f4a7c15u >> 32;; hash++) {
        pair_map_bucket *bucket = &map->buckets[hash & (map->capacity - 1)];
        if (!bucket->first || (bucket->first == first && bucket->second == second)) return bucket;
    }
}

// Returns NULL if the key is absent.
static inline void *pair_map_find(const pair_map *map, const void *first, const void *second) {
    return map->count > 0 ? pair_map_find_bucket(map, first, second)->value : NULL;
}

// The key must be absent.
static inline void pair_map_add(pair_map *map, ph_arena *arena, pair_map_bucket added) {
    if (map->count >= map->capacity / 2) {
        const pair_map old = *map;
        map->capacity = old.capacity > 0 ? old.capacity * 2 : 64;
        map->buckets = PH_ARENA_NEW(arena, pair_map_bucket, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++) {
            const pair_map_bucket *moved = &old.buckets[i];
            if (moved->first) *pair_map_find_bucket(map, moved->first, moved->second) = *moved;
        }
    }
    *pair_map_find_bucket(map, added.first, added.second) = added;
    map->count++;
}

#endif
