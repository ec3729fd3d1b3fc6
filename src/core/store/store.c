#include "core/store/chunk.h"

alignas(32) const uint8_t store_zeros[STORE_CHUNK_BYTES];

static void retain_reference(atomic_uint *reference_count) {
    atomic_fetch_add_explicit(reference_count, 1, memory_order_relaxed);
}

static bool is_shared(const atomic_uint *reference_count) {
    return atomic_load_explicit(reference_count, memory_order_acquire) > 1;
}

// Returns true if this was the last reference. A sole owner needs no atomic decrement.
static bool release_reference(atomic_uint *reference_count) {
    return !is_shared(reference_count) ||
           atomic_fetch_sub_explicit(reference_count, 1, memory_order_acq_rel) == 1;
}

static store_chunk *initialize_chunk(store_chunk *chunk, uint32_t size) {
    *chunk = (store_chunk){.reference_count = 1, .size = size, .open = true};
    return chunk;
}

store_chunk *chunk_create(store_pool *pool, uint32_t size) {
    return initialize_chunk(pool_allocate(pool, sizeof(store_chunk) + size), size);
}

void chunk_release(store_pool *pool, store_chunk *chunk) {
    if (!chunk || !release_reference(&chunk->reference_count)) return;
    if (chunk->blocks) {
        chunk_release(pool, chunk->blocks->base);
        free(chunk->blocks);
    }
    pool_release(pool, chunk, sizeof *chunk + chunk->size);
}

static size_t get_column_size(uint32_t capacity) {
    return sizeof(store_column) + capacity * (sizeof(store_chunk *) + sizeof(uint64_t));
}

void column_set_chunk(store_pool *pool, store_column *c, uint32_t index, store_chunk *chunk) {
    chunk_release(pool, c->chunks[index]);
    c->chunks[index] = chunk;
    set_cached_term(c, index, 0);
}

static void column_release(store_pool *pool, store_column *c) {
    if (!release_reference(&c->reference_count)) return;
    for (uint32_t i = 0; i < c->chunk_count; i++) {
        prefetch_header_ahead(c, i);
        chunk_release(pool, c->chunks[i]);
    }
    layout_release(c->layout);
    pool_release(pool, c, get_column_size(c->chunk_capacity));
}

uint32_t store_add_column(store *s, const ph_type *type, column_role role) {
    store_column *c = pool_allocate(s->pool, get_column_size(0));
    *c = (store_column){.reference_count = 1, .role = role, .type = type, .row_size = type->size};
    if (role == COLUMN_FLAGS) c->row_size = 1;
    if (role != COLUMN_FLAGS && role != COLUMN_DERIVED) c->layout = layout_create(type);
    if (role != COLUMN_SINGLE && role != COLUMN_LISTS)
        c->shift = (uint8_t)store_compute_shift(c->row_size);
    ARRAY_PUSH(s->columns, c);
    return s->columns.count - 1;
}

store_column *store_open_column(store *s, uint32_t column, uint32_t chunk_count) {
    store_column *c = s->columns.items[column];
    if (c->open && chunk_count <= c->chunk_count) return c;
    if (chunk_count > c->chunk_capacity || (!c->open && is_shared(&c->reference_count))) {
        uint32_t capacity = PH_MAX(c->chunk_capacity, 4);
        while (capacity < chunk_count) capacity *= 2;
        store_column *copy = pool_allocate(s->pool, get_column_size(capacity));
        *copy = (store_column){
            .reference_count = 1,
            .shift = c->shift,
            .role = c->role,
            .row_size = c->row_size,
            .row_count = c->row_count,
            .chunk_count = c->chunk_count,
            .chunk_capacity = capacity,
            .type = c->type,
            .layout = c->layout,
        };
        if (c->layout) retain_reference(&c->layout->reference_count);
        for (uint32_t i = 0; i < c->chunk_count; i++) {
            prefetch_header_ahead(c, i);
            copy->chunks[i] = c->chunks[i];
            set_cached_term(copy, i, get_cached_term(c, i));
            if (c->chunks[i]) retain_reference(&c->chunks[i]->reference_count);
        }
        column_release(s->pool, c);
        s->columns.items[column] = c = copy;
    }
    for (uint32_t i = c->chunk_count; i < chunk_count; i++) {
        c->chunks[i] = NULL;
        set_cached_term(c, i, 0);
    }
    // A watchpoint's handler reads the chunks as soon as the count changes.
    atomic_signal_fence(memory_order_release);
    c->chunk_count = PH_MAX(c->chunk_count, chunk_count);
    atomic_store_explicit(&c->hash, 0, memory_order_relaxed);
    c->open = s->open = true;
    return c;
}

void store_open_rows(store *s, uint32_t column, uint32_t row_count) {
    store_open_column(s, column, store_find(s, column, row_count - 1).index + 1);
}

static void clear_mirror(store_pool *pool, store_mirror *mirror) {
    chunk_release(pool, mirror->source);
    chunk_release(pool, mirror->copy);
    chunk_release(pool, mirror->spare);
    *mirror = (store_mirror){0};
}

// Only a running world has a pool, and writes a list often enough to gain from a spare chunk.
static bool tracks_blocks(const store *s, const store_column *c, const store_chunk *chunk) {
    return s->pool && is_large_list(c, chunk);
}

// The mirror retains its source, so the source cannot change and its address cannot be reused.
const store_chunk *store_make_mirror(store *s, uint32_t column, uint32_t index) {
    if (!store_get_chunk(s, column, index)) return store_open_chunk(s, column, index);
    while (s->mirrors.count <= column) ARRAY_PUSH(s->mirrors, (mirror_array){0});
    mirror_array *mirrors = &s->mirrors.items[column];
    while (mirrors->count <= index) ARRAY_PUSH(*mirrors, (store_mirror){0});
    store_mirror *mirror = &mirrors->items[index];
    const store_column *c = s->columns.items[column];
    store_chunk *source = c->chunks[index];
    store_chunk *spare = mirror->source == source ? mirror->spare : NULL;
    if (spare && is_shared(&spare->reference_count)) spare = NULL;
    if (spare) mirror->spare = NULL;
    clear_mirror(s->pool, mirror);
    retain_reference(&source->reference_count);
    mirror->source = source;
    if (tracks_blocks(s, c, source)) {
        mirror->copy = blocks_copy_chunk(s->pool, c, source, spare);
    } else {
        mirror->copy = chunk_create(s->pool, source->size);
        memcpy(mirror->copy->data, source->data, source->size);
    }
    return mirror->copy;
}

void store_prefetch_after(store *s, uint32_t column, uint32_t row) {
    const uint32_t next = store_find(s, column, row).index + 1;
    const store_chunk *chunk = store_get_chunk(s, column, next);
    if (!chunk) return;
    const store_chunk *copy = store_find_mirror_copy(s, column, next, chunk);
    prefetch_bytes(chunk, sizeof *chunk);
    pool_request_prefetch(s->pool, copy ? copy : chunk,
                          sizeof *chunk + get_chunk_size(s->columns.items[column]));
}

// Returns the mirror's copy of `chunk`, which is about to be written, or NULL. Clears the mirror.
static store_chunk *detach_mirror(store *s, uint32_t column, uint32_t index,
                                  const store_chunk *chunk) {
    store_mirror *mirror = store_get_mirror(s, column, index);
    if (!mirror) return NULL;
    store_chunk *copy = mirror->source == chunk ? mirror->copy : NULL;
    if (copy) mirror->copy = NULL;
    clear_mirror(s->pool, mirror);
    return copy;
}

// Returns an unshared chunk of `size` bytes. Its first `preserved_size` bytes are the old ones, or
// zero. `reserve` may be NULL.
static store_chunk *open_chunk(store *s, uint32_t column, uint32_t index, uint32_t size,
                               uint32_t preserved_size, store_reserve *reserve) {
    store_column *c = store_open_column(s, column, index + 1);
    set_cached_term(c, index, 0);
    store_chunk *old = c->chunks[index];
    if (old && tracks_blocks(s, c, old) && old->size == size) store_borrow(s, column, index);
    store_chunk *mirror = detach_mirror(s, column, index, old);
    if (mirror) {
        c->chunks[index] = mirror;
        if (mirror->blocks) {
            mirror->blocks->base = old;
        } else {
            chunk_release(s->pool, old);
        }
        old = mirror;
    }
    if (old && old->size == size && !is_shared(&old->reference_count)) {
        atomic_store_explicit(&old->hash, 0, memory_order_relaxed);
        if (old->blocks && !old->blocks->base) { // in a store that does not track blocks
            free(old->blocks);
            old->blocks = NULL;
        }
        old->open = true;
        return old;
    }
    store_chunk *chunk = reserve && reserve->count > 0
                             ? initialize_chunk(reserve->blocks[--reserve->count], size)
                             : chunk_create(s->pool, size);
    const uint32_t copied = old ? PH_MIN(old->size, preserved_size) : 0;
    if (copied > 0) memcpy(chunk->data, old->data, copied);
    memset(chunk->data + copied, 0, preserved_size - copied);
    chunk_release(s->pool, old);
    // Another thread may own the adjacent chunks, and a reserve's owner does its own prefetching.
    const bool in_order = !pool_is_concurrent(s->pool) && !reserve && index > 0 &&
                          c->chunks[index - 1] && c->chunks[index - 1]->open;
    if (in_order && copied > 0 && c->role != COLUMN_LISTS) {
        store_prefetch_after(s, column, index << c->shift);
        pool_prefetch(s->pool, sizeof *chunk + size);
    }
    return c->chunks[index] = chunk;
}

store_chunk *store_open_chunk(store *s, uint32_t column, uint32_t index) {
    const uint32_t size = get_chunk_size(s->columns.items[column]);
    return open_chunk(s, column, index, size, size, NULL);
}

ph_bytes store_peek_reserve(store *s, uint32_t column, store_reserve *reserve) {
    const size_t size = sizeof(store_chunk) + get_chunk_size(s->columns.items[column]);
    if (reserve->count == 0) pool_fill_reserve(s->pool, size, reserve);
    return reserve->count > 0 ? (ph_bytes){reserve->blocks[reserve->count - 1], size}
                              : (ph_bytes){0};
}

void *store_write_reserved(store *s, uint32_t column, uint32_t row, store_reserve *reserve) {
    const store_position position = store_find(s, column, row);
    const uint32_t size = get_chunk_size(s->columns.items[column]);
    store_chunk *chunk = store_find_open_chunk(s, column, position.index);
    if (!chunk) chunk = open_chunk(s, column, position.index, size, size, reserve);
    return chunk->data + position.offset;
}

void store_release_reserve(store *s, uint32_t column, store_reserve *reserve) {
    const size_t size = sizeof(store_chunk) + get_chunk_size(s->columns.items[column]);
    while (reserve->count > 0) pool_release(s->pool, reserve->blocks[--reserve->count], size);
}

store_chunk *store_replace_chunk(store *s, uint32_t column, uint32_t index) {
    return open_chunk(s, column, index, get_chunk_size(s->columns.items[column]), 0, NULL);
}

store_chunk *store_resize_chunk(store *s, uint32_t column, uint32_t index, uint32_t size) {
    store_chunk *chunk = open_chunk(s, column, index, size, size, NULL);
    if (chunk->blocks) chunk->blocks->is_all_written = true;
    return chunk;
}

store_chunk *store_open_list_range(store *s, uint32_t column, uint32_t index, size_t offset,
                                   size_t size) {
    const uint32_t chunk_size = store_get_chunk(s, column, index)->size;
    store_chunk *chunk = open_chunk(s, column, index, chunk_size, chunk_size, NULL);
    blocks_mark_written(chunk, offset, size);
    return chunk;
}

void store_set_row_count(store *s, uint32_t column, uint32_t count) {
    store_open_column(s, column, 0)->row_count = count;
}

static bool has_same_bytes(const store_chunk *a, const store_chunk *b) {
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

// The chunk that the column does not keep goes to the mirror, for the next write to reuse.
static void seal_large_list(store *s, uint32_t column, uint32_t index) {
    store_chunk **current = &s->columns.items[column]->chunks[index];
    store_chunk *chunk = *current, *base = chunk->blocks->base;
    store_mirror *mirror = store_get_mirror(s, column, index);
    chunk->blocks->base = NULL;
    if (blocks_find_changes(chunk, base)) {
        chunk->open = false;
        *mirror = (store_mirror){.source = chunk, .spare = base};
    } else {
        *mirror = (store_mirror){.source = base, .copy = chunk};
    }
    *current = mirror->source;
    retain_reference(&mirror->source->reference_count);
}

// Returns NULL if `before` has no such column.
static const store_column *find_counterpart(const store *s, uint32_t column, const store *before) {
    const store_column *old = store_find_column(before, column);
    return old && old->type == s->columns.items[column]->type ? old : NULL;
}

// `chunk` may be NULL.
static void share_chunk(store_pool *pool, store_column *c, uint32_t index, store_chunk *chunk) {
    if (chunk) retain_reference(&chunk->reference_count);
    column_set_chunk(pool, c, index, chunk);
}

static inline void seal_chunk(store *s, uint32_t column, uint32_t index,
                              const store_column *before) {
    store_column *c = s->columns.items[column];
    store_chunk *chunk = c->chunks[index];
    store_chunk *old = before && index < before->chunk_count ? before->chunks[index] : NULL;
    if (chunk == old || !chunk || !chunk->open) return;
    if (chunk->blocks) {
        seal_large_list(s, column, index);
        return;
    }
    chunk->open = false;
    if (old && has_same_bytes(old, chunk)) {
        share_chunk(s->pool, c, index, old);
    } else if (c->role == COLUMN_FLAGS && index > 0) {
        // Most pages have equal flags, so a scan for components then reads one chunk.
        store_chunk *adjacent = c->chunks[index - 1];
        if (adjacent && has_same_bytes(adjacent, chunk)) share_chunk(s->pool, c, index, adjacent);
    }
}

void store_seal_chunk(store *s, uint32_t column, uint32_t index, const store *before) {
    const store_column *c = s->columns.items[column];
    PH_ASSERT(c->role != COLUMN_FLAGS);
    seal_chunk(s, column, index, find_counterpart(s, column, before));
    if (c->role == COLUMN_DERIVED) {
        set_cached_term(c, index, 1);
    } else {
        column_compute_term(s->pool, c, index);
    }
}

void store_seal(store *s, const store *before) {
    if (!s->open) return;
    for (uint32_t column = 0; column < s->columns.count; column++) {
        store_column *c = s->columns.items[column];
        if (!c->open) continue;
        const store_column *old = find_counterpart(s, column, before);
        FOR_EACH_UNSHARED_CHUNK (i, c, old) {
            if (get_cached_term(c, i) != 0) continue;
            prefetch_header_ahead(c, i);
            if (old) prefetch_header_ahead(old, i);
            seal_chunk(s, column, i, old);
        }
        c->open = false;
    }
    s->open = false;
}

void store_deduplicate(store *s, const store *before) {
    for (uint32_t column = 0; column < s->columns.count; column++) {
        store_column *c = s->columns.items[column];
        if (is_shared(&c->reference_count)) continue;
        FOR_EACH_UNSHARED_CHUNK (i, c, store_find_column(before, column)) {
            store_chunk *first = i > 0 ? c->chunks[i - 1] : NULL, *next = c->chunks[i];
            if (!first || !next || is_shared(&next->reference_count) ||
                !has_same_bytes(first, next))
                continue;
            share_chunk(s->pool, c, i, first);
        }
    }
}

void store_assign(store *s, const store *source) {
    PH_ASSERT(!source->open);
    const uint32_t old_count = s->columns.count;
    ARRAY_RESERVE(s->columns, source->columns.count);
    for (uint32_t i = 0; i < PH_MAX(old_count, source->columns.count); i++) {
        store_column *old = i < old_count ? s->columns.items[i] : NULL;
        store_column *replacement = i < source->columns.count ? source->columns.items[i] : NULL;
        if (old == replacement) continue;
        if (replacement) retain_reference(&replacement->reference_count);
        if (old) column_release(s->pool, old);
        s->columns.items[i] = replacement;
    }
    s->columns.count = source->columns.count;
    s->open = false;
}

void store_assign_column(store *s, uint32_t column, const store *source) {
    retain_reference(&source->columns.items[column]->reference_count);
    column_release(s->pool, s->columns.items[column]);
    s->columns.items[column] = source->columns.items[column];
}

void store_drop_columns(store *s, uint32_t count) {
    while (s->columns.count > count) column_release(s->pool, s->columns.items[--s->columns.count]);
}

void store_free(store *s) {
    for (uint32_t column = 0; column < s->mirrors.count; column++) {
        mirror_array *mirrors = &s->mirrors.items[column];
        for (uint32_t i = 0; i < mirrors->count; i++) clear_mirror(s->pool, &mirrors->items[i]);
        ARRAY_FREE(*mirrors);
    }
    ARRAY_FREE(s->mirrors);
    store_drop_columns(s, 0);
    ARRAY_FREE(s->columns);
    s->open = false;
}

void store_share_column(store *s, uint32_t column, const store *source, uint32_t source_column) {
    const store_column *from = source->columns.items[source_column];
    store_column *c = store_open_column(s, column, from->chunk_count);
    PH_ASSERT(c->row_size == from->row_size && !source->open);
    for (uint32_t i = 0; i < c->chunk_count; i++)
        share_chunk(s->pool, c, i, i < from->chunk_count ? from->chunks[i] : NULL);
    c->row_count = from->row_count;
}

size_t store_unshared_size(const store *s, const store *other) {
    size_t bytes = s->columns.capacity * sizeof(store_column *);
    for (uint32_t column = 0; column < s->columns.count; column++) {
        const store_column *c = s->columns.items[column];
        const store_column *other_column = store_find_column(other, column);
        if (c == other_column) continue;
        bytes += get_column_size(c->chunk_capacity);
        FOR_EACH_UNSHARED_CHUNK (i, c, other_column) {
            const store_chunk *chunk = c->chunks[i];
            if (!chunk) continue;
            bytes += sizeof *chunk + (c->role == COLUMN_LISTS ? chunk->size : get_chunk_size(c));
        }
    }
    return bytes;
}
