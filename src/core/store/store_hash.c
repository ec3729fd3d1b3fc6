// Hashes of chunks, columns and stores. Each is cached in its chunk or column, and shared with it.
#include "core/store/chunk.h"

#include "base/hash_functions.h"

// Once this much of a column needed hashing, and as much remains, the rest uses every thread.
enum { MIN_PARALLEL_BYTES = 128 << 10 };

// The hash of a chunk of zeros, allocated or not, so that merely opening one changes nothing.
enum { EMPTY = 1 };

static bool is_zero(const uint8_t *data, size_t size) {
    return size == 0 || (data[0] == 0 && memcmp(data, data + 1, size - 1) == 0);
}

static void mark_significant(const ph_type *type, uint32_t offset, store_layout *layout) {
    if (type->kind != PH_KIND_STRUCT) {
        const size_t size =
            type->kind == PH_KIND_OBJECT ? offsetof(ph_object, session) : type->size;
        memset(layout->mask + offset, 0xff, size);
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        const uint32_t start = offset + field->offset;
        if (field->is_list) {
            memset(layout->mask + start, 0xff, sizeof(ph_list));
            continue;
        }
        const uint32_t row_size = field->row_length > 0 ? field->row_length : field->count;
        for (uint32_t k = 0; field->type->kind == PH_KIND_CHAR && k < field->count; k += row_size)
            ARRAY_PUSH(layout->strings, (string_span){start + k, row_size});
        for (uint32_t k = 0; k < PH_MAX(field->count, 1); k++) {
            mark_significant(field->type, start + k * field->type->size, layout);
        }
    }
}

store_layout *layout_create(const ph_type *type) {
    store_layout *layout = HEAP_NEW(store_layout, 1);
    layout->reference_count = 1;
    layout->mask_size = PH_MAX(BLOCK_SIZE / type->size, 1) * type->size;
    layout->mask = HEAP_NEW(uint8_t, layout->mask_size);
    mark_significant(type, 0, layout);
    if (layout->strings.count == 0 && !memchr(layout->mask, 0, type->size)) {
        layout_release(layout);
        return NULL;
    }
    for (uint32_t at = type->size; at < layout->mask_size; at += type->size) {
        memcpy(layout->mask + at, layout->mask, type->size);
    }
    return layout;
}

void layout_release(store_layout *layout) {
    if (!layout || atomic_fetch_sub(&layout->reference_count, 1) > 1) return;
    ARRAY_FREE(layout->strings);
    free(layout->mask);
    free(layout);
}

static void apply_mask(uint8_t *restrict out, const uint8_t *restrict data,
                       const uint8_t *restrict mask, size_t size) {
    size_t i = 0;
    for (; i + 32 <= size; i += 32) {
        // At -O2, GCC vectorizes only a loop with a constant count.
        for (size_t k = 0; k < 32; k++) out[i + k] = data[i + k] & mask[i + k];
    }
    for (; i < size; i++) out[i] = data[i] & mask[i];
}

static void clear_string_tails(const store_layout *layout, uint8_t *row) {
    for (uint32_t i = 0; i < layout->strings.count; i++) {
        const string_span span = layout->strings.items[i];
        const size_t length = strnlen((const char *)row + span.offset, span.size);
        memset(row + span.offset + length, 0, span.size - length);
    }
}

// Writes `size` bytes of rows to `out`, with zeros for those that are not hashed.
static void mask_rows(const store_column *c, const uint8_t *rows, uint32_t size, uint8_t *out) {
    const store_layout *layout = c->layout;
    apply_mask(out, rows, layout->mask, size);
    for (uint32_t at = 0; layout->strings.count > 0 && at + c->row_size <= size; at += c->row_size)
        clear_string_tails(layout, out + at);
}

static uint64_t hash_block(store_pool *pool, const store_column *c, const uint8_t *rows,
                           uint32_t size) {
    if (!c->layout) return hash_bytes(rows, size, 0);
    uint8_t *masked = pool_allocate(pool, c->layout->mask_size);
    mask_rows(c, rows, size, masked);
    const uint64_t hash = hash_bytes(masked, size, 0);
    pool_release(pool, masked, c->layout->mask_size);
    return hash;
}

// `cache` may be NULL.
static uint64_t hash_large_list(store_pool *pool, const store_column *c, const store_chunk *chunk,
                                chunk_blocks *cache) {
    const uint32_t block_size = get_block_size(c);
    uint64_t hash = hash_bytes(chunk->data, STORE_LIST_HEADER, 0);
    for (uint32_t i = 0; STORE_LIST_HEADER + i * block_size < chunk->size; i++) {
        uint64_t part =
            cache ? atomic_load_explicit(&cache->items[i].hash, memory_order_relaxed) : 0;
        if (part == 0) {
            const block_extent extent = get_block_extent(chunk, block_size, i);
            part = hash_combine(i, hash_block(pool, c, chunk->data + extent.offset, extent.size));
            if (cache) atomic_store_explicit(&cache->items[i].hash, part, memory_order_relaxed);
        }
        hash += part;
    }
    return hash;
}

static uint64_t hash_chunk(store_pool *pool, const store_column *c, const store_chunk *chunk,
                           bool use_caches) {
    if (is_large_list(c, chunk))
        return hash_large_list(pool, c, chunk, use_caches ? chunk->blocks : NULL);
    const store_layout *layout = c->layout;
    if (!layout)
        return is_zero(chunk->data, chunk->size) ? EMPTY : hash_bytes(chunk->data, chunk->size, 0);

    uint32_t done = c->role == COLUMN_LISTS ? STORE_LIST_HEADER : 0;
    uint64_t hash = hash_bytes(chunk->data, done, 0);
    bool empty = is_zero(chunk->data, done);
    uint8_t *block = pool_allocate(pool, layout->mask_size);
    while (done < chunk->size) {
        const uint32_t size = PH_MIN(layout->mask_size, chunk->size - done);
        mask_rows(c, chunk->data + done, size, block);
        hash = hash_bytes(block, size, hash);
        empty = empty && is_zero(block, size);
        done += size;
    }
    pool_release(pool, block, layout->mask_size);
    return empty ? EMPTY : hash;
}

// Racing threads compute the same value. A hash of 0 is never cached.
static uint64_t chunk_get_hash(store_pool *pool, const store_column *c, store_chunk *chunk) {
    uint64_t hash = atomic_load_explicit(&chunk->hash, memory_order_relaxed);
    if (hash == 0) {
        hash = hash_chunk(pool, c, chunk, true);
        atomic_store_explicit(&chunk->hash, hash, memory_order_relaxed);
    }
    return hash;
}

static uint64_t make_term(uint32_t index, uint64_t chunk_hash) {
    return chunk_hash == EMPTY ? 0 : hash_combine(index, chunk_hash);
}

uint64_t column_compute_term(store_pool *pool, const store_column *c, uint32_t index) {
    const uint64_t term = make_term(index, chunk_get_hash(pool, c, c->chunks[index]));
    set_cached_term(c, index, term);
    return term;
}

// A column's hash is a sum over its chunks, so any split between threads gives the same one.
typedef struct column_sum {
    store_pool *pool;
    const store_column *column;
    bool use_caches;
    uint32_t next_index; // the chunks before it are in `hash`
    _Atomic uint64_t hash;
} column_sum;

// Returns the chunk's term of the sum, and adds the bytes that it had to hash to `hashed_bytes`.
static inline uint64_t get_chunk_term(const column_sum *sum, uint32_t index, size_t *hashed_bytes) {
    const store_column *c = sum->column;
    const uint64_t cached = sum->use_caches ? get_cached_term(c, index) : 0;
    if (cached != 0) return cached;
    prefetch_header_ahead(c, index);
    store_chunk *chunk = c->chunks[index];
    if (!chunk) return 0;
    if (!atomic_load_explicit(&chunk->hash, memory_order_relaxed) && c->role != COLUMN_LISTS) {
        *hashed_bytes += chunk->size;
        if (index + 1 < c->chunk_count && c->chunks[index + 1])
            prefetch_bytes(c->chunks[index + 1], sizeof *chunk + chunk->size);
    }
    return sum->use_caches ? column_compute_term(sum->pool, c, index)
                           : make_term(index, hash_chunk(sum->pool, c, chunk, false));
}

static void add_remaining_terms(void *context, uint32_t first, uint32_t end) {
    column_sum *sum = context;
    uint64_t hash = 0;
    size_t hashed_bytes = 0;
    for (uint32_t i = first; i < end; i++)
        hash += get_chunk_term(sum, sum->next_index + i, &hashed_bytes);
    sum->hash += hash;
}

static uint64_t get_count_term(const store_column *c) {
    return c->row_count > 0 ? hash_combine(c->row_count, 0) : EMPTY;
}

static uint64_t compute_column_hash(const store *s, const store_column *c, bool use_caches) {
    column_sum sum = {.pool = s->pool, .column = c, .use_caches = use_caches};
    uint64_t hash = get_count_term(c);
    for (size_t hashed_bytes = 0; sum.next_index < c->chunk_count; sum.next_index++) {
        const uint32_t remaining_count = c->chunk_count - sum.next_index;
        if (hashed_bytes >= MIN_PARALLEL_BYTES &&
            (size_t)remaining_count * get_chunk_size(c) >= MIN_PARALLEL_BYTES) {
            store_run_parallel(s, remaining_count, add_remaining_terms, &sum);
            break;
        }
        hash += get_chunk_term(&sum, sum.next_index, &hashed_bytes);
    }
    return hash + sum.hash;
}

static inline uint64_t hash_column(const store *s, store_column *c, bool use_caches) {
    uint64_t hash = use_caches ? atomic_load_explicit(&c->hash, memory_order_relaxed) : 0;
    if (hash != 0) return hash;
    hash = compute_column_hash(s, c, use_caches);
    if (use_caches) atomic_store_explicit(&c->hash, hash, memory_order_relaxed);
    return hash;
}

// Skips empty columns, so that an unused type does not change the hash.
static uint64_t hash_store(const store *s, bool use_caches) {
    PH_ASSERT(!s->open);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < s->columns.count; i++) {
        store_column *c = s->columns.items[i];
        if (c->role == COLUMN_DERIVED) continue;
        const uint64_t part = hash_column(s, c, use_caches);
        if (part != EMPTY) hash = hash_combine(hash, part);
    }
    return hash;
}

uint64_t store_hash(const store *s) { return hash_store(s, true); }

// Returns the sum of the terms that `c` does not share with `other`.
static uint64_t sum_unshared_terms(store_pool *pool, const store_column *c,
                                   const store_column *other) {
    const column_sum sum = {pool, c, .use_caches = true};
    uint64_t hash = get_count_term(c);
    FOR_EACH_UNSHARED_CHUNK (index, c, other) hash += get_chunk_term(&sum, index, &(size_t){0});
    return hash;
}

uint64_t store_hash_from(const store *s, const store *before) {
    for (uint32_t i = 0; i < s->columns.count; i++) {
        store_column *c = s->columns.items[i];
        const store_column *old = store_find_column(before, i);
        const uint64_t old_hash = old ? atomic_load_explicit(&old->hash, memory_order_relaxed) : 0;
        if (c == old || old_hash == 0 || old->layout != c->layout || c->role == COLUMN_DERIVED)
            continue;
        const uint64_t hash =
            old_hash - sum_unshared_terms(s->pool, old, c) + sum_unshared_terms(s->pool, c, old);
        atomic_store_explicit(&c->hash, hash, memory_order_relaxed);
    }
    return store_hash(s);
}

uint64_t store_rehash(const store *s) { return hash_store(s, false); }

uint64_t store_column_hash(const store *s, uint32_t column) {
    PH_ASSERT(!s->open && s->columns.items[column]->role != COLUMN_DERIVED);
    return hash_column(s, s->columns.items[column], true);
}

uint64_t store_chunk_hash(const store *s, uint32_t column, uint32_t index) {
    PH_ASSERT(!s->open);
    const store_column *c = s->columns.items[column];
    store_chunk *chunk = index < c->chunk_count ? c->chunks[index] : NULL;
    return chunk ? chunk_get_hash(s->pool, c, chunk) : EMPTY;
}
