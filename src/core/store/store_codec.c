// A store as its difference from another: the changed columns, each with its changed chunks. Both
// lists give index + 1 before an item and end with 0. A chunk that is shared with the one before it
// has no bytes.
#include "core/store/chunk.h"

enum { MAX_CHUNKS = 1 << 24, MAX_CHUNK_BYTES = 1 << 30 };

void store_encode(const store *s, const store *base, ph_buffer *out) {
    PH_ASSERT(!s->open);
    for (uint32_t column = 0; column < s->columns.count; column++) {
        const store_column *c = s->columns.items[column];
        const store_column *old = store_find_column(base, column);
        if (c == old) continue;
        wire_write_uint(out, column + 1);
        wire_write_uint(out, c->row_size);
        wire_write_uint(out, c->row_count);
        wire_write_uint(out, c->chunk_count);
        wire_write_uint(out, old != NULL);
        FOR_EACH_UNSHARED_CHUNK (i, c, old) {
            const store_chunk *chunk = c->chunks[i];
            wire_write_uint(out, i + 1);
            const bool is_repeated = chunk && i > 0 && chunk == c->chunks[i - 1];
            wire_write_uint(out, is_repeated);
            if (is_repeated) continue;
            wire_write_bytes(out, chunk ? chunk->data : NULL, chunk ? chunk->size : 0);
        }
        wire_write_uint(out, 0);
    }
    wire_write_uint(out, 0);
}

static bool fits_column(const store_column *c, size_t size) {
    if (c->role != COLUMN_LISTS) return size == get_chunk_size(c);
    return size >= STORE_LIST_HEADER && size <= MAX_CHUNK_BYTES;
}

// Returns a new reference, or NULL for a chunk of zeros and on failure. `previous` may be NULL.
static store_chunk *decode_chunk(store *s, const store_column *c, store_chunk *previous,
                                 wire_reader *in) {
    if (wire_read_below(in, previous ? 2 : 1) && previous) {
        atomic_fetch_add(&previous->reference_count, 1);
        return previous;
    }
    const ph_bytes bytes = wire_read_bytes(in);
    in->failed |= bytes.size > 0 && !fits_column(c, bytes.size);
    if (in->failed || bytes.size == 0) return NULL;
    store_chunk *chunk = chunk_create(s->pool, (uint32_t)bytes.size);
    memcpy(chunk->data, bytes.data, bytes.size);
    return chunk;
}

static void decode_column(store *s, uint32_t column, wire_reader *in) {
    in->failed |= wire_read_uint(in) != s->columns.items[column]->row_size;
    const uint32_t row_count = wire_read_below(in, UINT32_MAX);
    const uint32_t chunk_count = wire_read_below(in, MAX_CHUNKS);
    const bool builds_on_base = wire_read_below(in, 2);
    if (in->failed) return;

    store_column *c = store_open_column(s, column, chunk_count);
    for (uint32_t i = builds_on_base ? chunk_count : 0; i < c->chunk_count; i++)
        column_set_chunk(s->pool, c, i, NULL);
    c->chunk_count = chunk_count;
    c->row_count = row_count;
    for (uint32_t number; (number = wire_read_below(in, chunk_count + 1)) != 0;) {
        store_chunk *chunk = decode_chunk(s, c, number > 1 ? c->chunks[number - 2] : NULL, in);
        column_set_chunk(s->pool, c, number - 1, chunk);
    }
}

ph_status store_decode(store *s, wire_reader *in, ph_error *err) {
    for (uint32_t number; (number = wire_read_below(in, s->columns.count + 1)) != 0;) {
        decode_column(s, number - 1, in);
    }
    store_seal(s, NULL);
    if (!in->failed) return PH_OK;
    return ph_error_set(err, PH_MALFORMED, "the tables are truncated, or come from another build");
}
