// Columns of plain data, split into copy-on-write chunks. Copying a store is linear in its number
// of columns; writing and hashing are linear in the number of modified chunks.
//
// A store is open from its first write until it is sealed. Only a sealed store may be copied,
// hashed or encoded. Sealing invalidates pointers returned by writes.
#ifndef PH_STORE_H
#define PH_STORE_H

#include "base/allocation.h"
#include "base/serialization.h"

#include <playhead/type.h>

#include <stdalign.h>
#include <stdatomic.h>

enum {
    STORE_PAGE_SHIFT = 8,         // log2 of the maximum rows per chunk
    STORE_CHUNK_BYTES = 22 << 10, // maximum chunk size, unless a single row is larger
    STORE_LIST_HEADER = 32,
    CACHE_LINE = 64,
};

typedef enum column_role {
    COLUMN_ROWS,    // a row is one `type`
    COLUMN_SINGLE,  // a single row of `type`
    COLUMN_FLAGS,   // a row is one byte of flags for the same row of the previous column
    COLUMN_LISTS,   // a row is a whole chunk: STORE_LIST_HEADER bytes, then any number of `type`
    COLUMN_DERIVED, // like COLUMN_ROWS, but computed from other columns and not hashed
} column_role;

typedef struct store_chunk {
    atomic_uint reference_count;
    uint32_t size;
    _Atomic uint64_t hash;       // 0 until computed
    bool open;                   // unshared, and written since the last seal
    struct chunk_blocks *blocks; // NULL, except for some large lists
    alignas(32) uint8_t data[];
} store_chunk;

typedef struct store_layout store_layout;

typedef struct store_column {
    atomic_uint reference_count;
    bool open;
    uint8_t shift; // a chunk has 1 << shift rows
    column_role role;
    uint32_t row_size, row_count;
    uint32_t chunk_count, chunk_capacity;
    _Atomic uint64_t hash;
    const ph_type *type;
    store_layout *layout;
    store_chunk *chunks[]; // NULL for an all-zero chunk; followed by those of get_chunk_terms
} store_column;

// What the stores of a session share: a free list of chunks, so that a steady-state tick does not
// allocate, and worker threads. One thread uses it at a time, except in store_run_parallel.
typedef struct store_pool store_pool;

// An unshared copy of a shared chunk, returned to a reader; see store_borrow.
typedef struct store_mirror {
    store_chunk *source, *copy;
    store_chunk *spare; // instead of `copy`: the large list that `source` was copied from
} store_mirror;

typedef ARRAY(store_mirror) mirror_array;

// Initialize with {0} or {.pool = pool}.
typedef struct store {
    ARRAY(store_column *) columns;
    ARRAY(mirror_array) mirrors; // by column, then by chunk
    store_pool *pool;
    bool open;
} store;

store_pool *store_pool_create(uint32_t thread_count);
void store_pool_destroy(store_pool *pool);

// Runs the iterations from `first` up to but excluding `end`.
typedef void store_task(void *context, uint32_t first, uint32_t end);
bool store_has_threads(const store *s);
// Runs `count` iterations on the threads of the store's pool. A task may write and seal chunks that
// no other task uses, in rows that store_open_rows has covered.
void store_run_parallel(const store *s, uint32_t count, store_task *task, void *context);
// Opens a column and extends it to `row_count` rows, without opening any chunk.
void store_open_rows(store *s, uint32_t column, uint32_t row_count);

uint32_t store_add_column(store *s, const ph_type *type, column_role role);
// Replaces the contents of `s`, open or sealed, with those of the sealed `source`.
void store_assign(store *s, const store *source);
// store_assign for one column that both stores have.
void store_assign_column(store *s, uint32_t column, const store *source);
void store_free(store *s);
// Keeps the first `count` columns.
void store_drop_columns(store *s, uint32_t count);
// Shares the rows of a column of the sealed `source`, whose type must have the same layout.
void store_share_column(store *s, uint32_t column, const store *source, uint32_t source_column);
// Returns the bytes that `s` references and does not share with `other`.
size_t store_unshared_size(const store *s, const store *other);

// If `before` is non-NULL, a written chunk that equals its counterpart there is shared again.
void store_seal(store *s, const store *before);
// Seals and hashes one open chunk, while it is still in the cache. A later write opens it again.
void store_seal_chunk(store *s, uint32_t column, uint32_t index, const store *before);
// Merges equal adjacent chunks of a sealed store, as when every object has the same scale. It
// skips those shared with `before`, which may be NULL.
void store_deduplicate(store *s, const store *before);

uint64_t store_hash(const store *s);
// The same, from the hashes of `before` and the chunks that differ. `before` may be NULL.
uint64_t store_hash_from(const store *s, const store *before);
// Ignores cached hashes, so it detects writes that bypassed store_write.
uint64_t store_rehash(const store *s);
// Content hashes: equal bytes give equal hashes.
uint64_t store_column_hash(const store *s, uint32_t column);
uint64_t store_chunk_hash(const store *s, uint32_t column, uint32_t index);

// Encodes the difference from `base`, which may be empty, for a process running the same build.
void store_encode(const store *s, const store *base, ph_buffer *out);
// `s` must equal the encoder's base and have all encoded columns. A failure leaves it partly
// written.
ph_status store_decode(store *s, wire_reader *in, ph_error *err);

extern const uint8_t store_zeros[STORE_CHUNK_BYTES];

static inline uint32_t store_row_count(const store *s, uint32_t column) {
    return s->columns.items[column]->row_count;
}

// Returns NULL for an all-zero chunk.
static inline const store_chunk *store_get_chunk(const store *s, uint32_t column, uint32_t index) {
    const store_column *c = s->columns.items[column];
    return index < c->chunk_count ? c->chunks[index] : NULL;
}

// Returns log2 of the rows per chunk for rows of `row_size` bytes.
static inline uint32_t store_compute_shift(size_t row_size) {
    const size_t rows_per_chunk = PH_MIN(STORE_CHUNK_BYTES / row_size, 1u << STORE_PAGE_SHIFT);
    return rows_per_chunk > 0 ? 63 - (uint32_t)__builtin_clzll(rows_per_chunk) : 0;
}

// A row's chunk index and byte offset. With a constant row size, the division is folded.
typedef struct store_position {
    uint32_t index;
    size_t offset;
} store_position;

static inline store_position store_make_position(uint32_t row, uint32_t shift, size_t row_size) {
    return (store_position){row >> shift, (row & ((1u << shift) - 1)) * row_size};
}

static inline store_position store_find(const store *s, uint32_t column, uint32_t row) {
    const store_column *c = s->columns.items[column];
    return store_make_position(row, c->shift, c->row_size);
}

// Returns the first row after the chunk containing `row`. No chunk crosses a page boundary.
static inline uint32_t store_chunk_end(const store *s, uint32_t column, uint32_t row) {
    return (row | ((1u << s->columns.items[column]->shift) - 1)) + 1;
}

#define STORE_POSITION(T, row) store_make_position(row, store_compute_shift(sizeof(T)), sizeof(T))

static inline const void *store_read_at(const store *s, uint32_t column, store_position position) {
    const store_chunk *chunk = store_get_chunk(s, column, position.index);
    return (chunk ? chunk->data : store_zeros) + position.offset;
}

store_chunk *store_open_chunk(store *s, uint32_t column, uint32_t index);

// Returns NULL unless the chunk is writable without a copy.
static inline store_chunk *store_find_open_chunk(store *s, uint32_t column, uint32_t index) {
    store_chunk *chunk = (store_chunk *)store_get_chunk(s, column, index);
    return chunk && chunk->open ? chunk : NULL;
}

static inline void *store_write_at(store *s, uint32_t column, store_position position) {
    store_chunk *chunk = store_find_open_chunk(s, column, position.index);
    return (chunk ? chunk : store_open_chunk(s, column, position.index))->data + position.offset;
}

// Any row may be read; an unwritten row is zero. A write to its chunk may invalidate the pointer.
static inline const void *store_read(const store *s, uint32_t column, uint32_t row) {
    return store_read_at(s, column, store_find(s, column, row));
}

static inline void *store_write(store *s, uint32_t column, uint32_t row) {
    return store_write_at(s, column, store_find(s, column, row));
}

// Returns NULL unless the chunk has been borrowed.
static inline store_mirror *store_get_mirror(store *s, uint32_t column, uint32_t index) {
    if (column >= s->mirrors.count || index >= s->mirrors.items[column].count) return NULL;
    return &s->mirrors.items[column].items[index];
}

const store_chunk *store_make_mirror(store *s, uint32_t column, uint32_t index);

// Returns the copy that will replace `chunk` on the first write, or NULL.
static inline const store_chunk *store_find_mirror_copy(store *s, uint32_t column, uint32_t index,
                                                        const store_chunk *chunk) {
    const store_mirror *mirror = store_get_mirror(s, column, index);
    return mirror && mirror->source == chunk ? mirror->copy : NULL;
}

// Whether a caller may hold a pointer from store_write or store_borrow into the chunk.
static inline bool store_is_borrowed(store *s, uint32_t column, uint32_t index) {
    const store_chunk *chunk = store_get_chunk(s, column, index);
    return chunk && (chunk->open || store_find_mirror_copy(s, column, index, chunk));
}

// Like store_read, but the pointer also observes writes until the next seal. It points into a
// mirror that replaces the chunk on the first write, and is otherwise cached for later reads.
static inline const void *store_borrow(store *s, uint32_t column, uint32_t row) {
    const store_position position = store_find(s, column, row);
    const store_chunk *chunk = store_get_chunk(s, column, position.index);
    if (chunk && chunk->open) return chunk->data + position.offset;
    const store_chunk *copy = store_find_mirror_copy(s, column, position.index, chunk);
    return (copy ? copy : store_make_mirror(s, column, position.index))->data + position.offset;
}

// Chunks are too short for the hardware prefetcher, so each would start with a cache miss. A loop
// over a column therefore prefetches the next chunk explicitly.
static inline void prefetch_bytes(const void *start, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset, 0, 2);
}

// Prefetches the chunk after the one containing `row`, at the address that store_borrow returns.
void store_prefetch_after(store *s, uint32_t column, uint32_t row);

// Free blocks that a task takes from the pool together, for the chunks of one column that it will
// write. It thus rarely locks the pool, and can prefetch them. Initialize it with {0}.
typedef struct store_reserve {
    uint32_t count;
    void *blocks[32];
} store_reserve;

// Refills `reserve` if it is empty. Returns the bytes that store_write_reserved will use next, or
// none if the pool has no free block.
ph_bytes store_peek_reserve(store *s, uint32_t column, store_reserve *reserve);
// Like store_write. A copy takes its block from `reserve`, if that has one.
void *store_write_reserved(store *s, uint32_t column, uint32_t row, store_reserve *reserve);
// Returns the unused blocks to the pool.
void store_release_reserve(store *s, uint32_t column, store_reserve *reserve);

// Like store_open_chunk without copying, for a caller that overwrites every byte.
store_chunk *store_replace_chunk(store *s, uint32_t column, uint32_t index);
// Opens a list's chunk with `size` bytes, preserving its contents. Added bytes are zero.
store_chunk *store_resize_chunk(store *s, uint32_t column, uint32_t index, uint32_t size);
// Opens a list's existing chunk, for a caller that writes only the header and `size` bytes of items
// from `offset`.
store_chunk *store_open_list_range(store *s, uint32_t column, uint32_t index, size_t offset,
                                   size_t size);
// The row count is stored, hashed and restored with the column; it allocates nothing.
void store_set_row_count(store *s, uint32_t column, uint32_t count);

#endif
