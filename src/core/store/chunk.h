// Internal to the store: chunks, columns and hash layouts.
#ifndef PH_CHUNK_H
#define PH_CHUNK_H

#include "core/store/store.h"

enum {
    BLOCK_SIZE = 4096, // rows are masked and hashed in about this size, which stays in the cache
    MAX_SMALL_LIST_BYTES = 128 << 10,
};

typedef struct string_span {
    uint32_t offset, size;
} string_span;

// Which bytes of a row are hashed. Padding, a handle's session tag and bytes after a string's
// terminator are excluded.
struct store_layout {
    atomic_uint reference_count;
    uint8_t *mask; // NULL if every byte is hashed; else whole rows, repeated over `mask_size` bytes
    uint32_t mask_size;
    ARRAY(string_span) strings;
};

// Returns NULL if every byte of `type` is hashed.
store_layout *layout_create(const ph_type *type);
void layout_release(store_layout *layout);

// Blocks are AVX-aligned. A NULL pool uses the heap, and any block may be released to any pool.
void *pool_allocate(store_pool *pool, size_t size);
// Prefetches the bytes, or queues them; see prefetch_queue.h.
void pool_request_prefetch(store_pool *pool, const void *start, size_t size);
// Prefetches the block that the next pool_allocate of `size` will return.
void pool_prefetch(store_pool *pool, size_t size);
// Fills the empty `reserve` with the free blocks of `size` that fit in it.
void pool_fill_reserve(store_pool *pool, size_t size, store_reserve *reserve);
void pool_release(store_pool *pool, void *block, size_t size);
bool pool_is_concurrent(const store_pool *pool);

store_chunk *chunk_create(store_pool *pool, uint32_t size);
void chunk_release(store_pool *pool, store_chunk *chunk);

// Returns the column, unshared and with capacity for at least `chunk_count` chunks.
store_column *store_open_column(store *s, uint32_t column, uint32_t chunk_count);

static inline uint32_t get_chunk_size(const store_column *c) { return c->row_size << c->shift; }

// Returns each chunk's term of the column's hash, or 0 where that is unknown. Only a sealed chunk
// has one, so sealing and hashing skip its header. In a derived column, the value has no meaning.
static inline _Atomic uint64_t *get_chunk_terms(const store_column *c) {
    return (_Atomic uint64_t *)(c->chunks + c->chunk_capacity);
}

static inline uint64_t get_cached_term(const store_column *c, uint32_t index) {
    return atomic_load_explicit(&get_chunk_terms(c)[index], memory_order_relaxed);
}

static inline void set_cached_term(const store_column *c, uint32_t index, uint64_t term) {
    atomic_store_explicit(&get_chunk_terms(c)[index], term, memory_order_relaxed);
}

// Releases the chunk at `index` of the open column `c`, and takes the reference to `chunk`.
void column_set_chunk(store_pool *pool, store_column *c, uint32_t index, store_chunk *chunk);

// A loop that reads only the chunks' headers would miss the cache for each.
static inline void prefetch_header_ahead(const store_column *c, uint32_t index) {
    enum { DISTANCE = 12 };
    if (index + DISTANCE < c->chunk_count) __builtin_prefetch(c->chunks[index + DISTANCE]);
}

// Returns the first index from `index` on whose chunk `c` does not share with `other`, which may be
// NULL, or the number of its chunks. It reads no chunk.
static inline uint32_t find_unshared_chunk(const store_column *c, const store_column *other,
                                           uint32_t index) {
    enum { STRIDE = 16 };
    const uint32_t end = other ? PH_MIN(c->chunk_count, other->chunk_count) : 0;
    if (index < end && c->chunks[index] != other->chunks[index]) return index;
    while (index + STRIDE <= end &&
           memcmp(c->chunks + index, other->chunks + index, STRIDE * sizeof(store_chunk *)) == 0)
        index += STRIDE;
    while (index < end && c->chunks[index] == other->chunks[index]) index++;
    while (index >= end && index < c->chunk_count && !c->chunks[index]) index++;
    return index;
}
#define FOR_EACH_UNSHARED_CHUNK(index, c, other)                                                   \
    for (uint32_t index = 0; (index = find_unshared_chunk(c, other, index)) < (c)->chunk_count;    \
         index++)

// Returns NULL if `s` is NULL or lacks the column.
static inline const store_column *store_find_column(const store *s, uint32_t column) {
    return s && column < s->columns.count ? s->columns.items[column] : NULL;
}

// store_hash.c

// Returns and caches the term of a sealed chunk.
uint64_t column_compute_term(store_pool *pool, const store_column *c, uint32_t index);

// chunk_blocks.c

typedef struct block_state {
    _Atomic uint64_t hash; // 0 until computed
    bool is_written;       // once sealed: it differs from the chunk that this one was copied from
} block_state;

// The blocks cover the items, after the list's header.
typedef struct chunk_blocks {
    store_chunk *base; // the chunk that this one replaced, retained until the seal
    uint32_t block_size, count;
    bool is_all_written;
    block_state items[];
} chunk_blocks;

typedef struct block_extent {
    uint32_t offset, size; // in a chunk's data
} block_extent;

static inline bool is_large_list(const store_column *c, const store_chunk *chunk) {
    return c->role == COLUMN_LISTS && chunk->size > STORE_LIST_HEADER + MAX_SMALL_LIST_BYTES;
}

static inline uint32_t get_block_size(const store_column *c) {
    return c->layout ? c->layout->mask_size : BLOCK_SIZE;
}

static inline block_extent get_block_extent(const store_chunk *chunk, uint32_t block_size,
                                            uint32_t index) {
    const uint32_t offset = STORE_LIST_HEADER + index * block_size;
    return (block_extent){offset, PH_MIN(block_size, chunk->size - offset)};
}

// Returns an open copy of the large list `source`. `spare` is NULL, or the unshared chunk that
// `source` was copied from, which is reused.
store_chunk *blocks_copy_chunk(store_pool *pool, const store_column *c, const store_chunk *source,
                               store_chunk *spare);
// `offset` is relative to the first item. Does nothing for a chunk without blocks.
void blocks_mark_written(store_chunk *chunk, size_t offset, size_t size);
// Keeps only the blocks marked that differ from `base`. Returns whether the chunks differ.
bool blocks_find_changes(store_chunk *chunk, const store_chunk *base);

#endif
