// A hash map from pointers to integers with the memory layout of stb_ds, and a fixed capacity.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_LENGTH = 8, BUCKET_COUNT = 4, SLOT_COUNT = BUCKET_LENGTH * BUCKET_COUNT };

typedef struct map_index {
    size_t unused, slot_count, counts[5], seed, other[4];
    struct map_bucket {
        size_t hashes[BUCKET_LENGTH];
        ptrdiff_t indices[BUCKET_LENGTH];
    } *buckets;
} map_index;

typedef struct map_header {
    size_t length, capacity;
    void *index;
    ptrdiff_t unused;
} map_header;

typedef struct map_entry {
    const void *key;
    int value;
} map_entry;

size_t stbds_hash_bytes(const void *key, size_t size, size_t seed);
size_t stbds_hash_bytes(const void *key, size_t size, size_t seed) {
    for (size_t i = 0; i < size; i++) seed = (seed ^ ((const unsigned char *)key)[i]) * 1000003;
    return (seed ^ seed >> 29) | 2;
}

static map_header *get_header(map_entry *map) { return (map_header *)(map - 1) - 1; }

static map_entry *create_map(void) {
    map_index *index = calloc(1, sizeof *index + BUCKET_COUNT * sizeof *index->buckets + 63);
    *index = (map_index){.slot_count = SLOT_COUNT, .seed = 77, .buckets = (void *)(index + 1)};
    for (int i = 0; i < BUCKET_COUNT; i++)
        memset(index->buckets[i].indices, -1, sizeof index->buckets[i].indices);
    map_header *header = calloc(1, sizeof *header + SLOT_COUNT * sizeof(map_entry));
    *header = (map_header){1, SLOT_COUNT, index, 0};
    return (map_entry *)(header + 1) + 1;
}

// Adds `key` with the value 0 if it is absent.
static int *find_value(map_entry *map, const void *key) {
    const map_index *index = get_header(map)->index;
    const size_t hash = stbds_hash_bytes(&key, sizeof key, index->seed);
    for (size_t position = hash, step = BUCKET_LENGTH;; position += step, step += BUCKET_LENGTH) {
        struct map_bucket *bucket = &index->buckets[position % SLOT_COUNT / BUCKET_LENGTH];
        for (size_t i = 0; i < BUCKET_LENGTH; i++) {
            const size_t slot = (position + i) % BUCKET_LENGTH;
            if (!bucket->hashes[slot]) {
                bucket->hashes[slot] = hash;
                bucket->indices[slot] = (ptrdiff_t)get_header(map)->length++ - 1;
                map[bucket->indices[slot]].key = key;
            }
            if (bucket->hashes[slot] == hash) return &map[bucket->indices[slot]].value;
        }
    }
}
