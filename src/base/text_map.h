// An arena-allocated hash map from strings to integers. Header-only, so every library can use it.
#ifndef PH_TEXT_MAP_H
#define PH_TEXT_MAP_H

#include "base/strings.h"

#include <playhead/memory.h>

#define NOT_FOUND UINT32_MAX

typedef struct text_map_bucket {
    const char *key;
    uint32_t value;
} text_map_bucket;

// Initialize with {0}. It borrows its keys.
typedef struct text_map {
    text_map_bucket *buckets;
    uint32_t count, capacity;
} text_map;

// FNV-1a, with its high bits folded into the low ones.
static inline uint32_t text_hash(const char *text) {
    uint32_t hash = 2166136261u;
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 16777619u;
    return hash ^ (hash >> 16);
}

// Returns the bucket that holds `key`, or the empty one to insert it in.
static inline text_map_bucket *map_find_bucket(const text_map *map, const char *key) {
    for (uint32_t hash = text_hash(key);; hash++) {
        text_map_bucket *candidate = &map->buckets[hash & (map->capacity - 1)];
        if (!candidate->key || text_equal(candidate->key, key)) return candidate;
    }
}

// Returns NOT_FOUND if `key` is absent.
static inline uint32_t map_find(const text_map *map, const char *key) {
    const text_map_bucket *found = map->count > 0 ? map_find_bucket(map, key) : NULL;
    return found && found->key ? found->value : NOT_FOUND;
}

static inline bool map_has(const text_map *map, const char *key) {
    return map_find(map, key) != NOT_FOUND;
}

// Returns false, and changes nothing, if `key` is already present.
static inline bool map_add(text_map *map, ph_arena *arena, const char *key, uint32_t value) {
    if (map->count >= map->capacity / 2) {
        const text_map old = *map;
        map->capacity = old.capacity > 0 ? old.capacity * 2 : 8;
        map->buckets = PH_ARENA_NEW(arena, text_map_bucket, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++) {
            if (old.buckets[i].key) *map_find_bucket(map, old.buckets[i].key) = old.buckets[i];
        }
    }
    text_map_bucket *found = map_find_bucket(map, key);
    if (found->key) return false;
    *found = (text_map_bucket){key, value};
    map->count++;
    return true;
}

static inline void map_set(text_map *map, ph_arena *arena, const char *key, uint32_t value) {
    if (!map_add(map, arena, key, value)) map_find_bucket(map, key)->value = value;
}

#endif
