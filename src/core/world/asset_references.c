#include "core/world/asset_references.h"

#include "core/world/world_runtime.h"

#include <wchar.h>

enum { FILTER_BITS = 4096, MAX_FILTERED_WORD = 1 << 24 };

// A Bloom filter of the 32-bit words of a sealed chunk, whatever fields they belong to.
typedef struct chunk_filter {
    uint64_t chunk_hash;
    uint64_t bits[FILTER_BITS / 64];
} chunk_filter;

typedef struct column_filters {
    ARRAY(chunk_filter) chunks;
} column_filters;

void reference_cache_free(reference_cache *cache) {
    for (uint32_t i = 0; i < cache->columns.count; i++) ARRAY_FREE(cache->columns.items[i].chunks);
    ARRAY_FREE(cache->columns);
}

static chunk_filter *get_filter(reference_cache *cache, uint32_t column, uint32_t index) {
    while (cache->columns.count <= column) ARRAY_PUSH(cache->columns, (column_filters){0});
    column_filters *filters = &cache->columns.items[column];
    while (filters->chunks.count <= index) ARRAY_PUSH(filters->chunks, (chunk_filter){0});
    return &filters->chunks.items[index];
}

// Leaves out the words above MAX_FILTERED_WORD, which are mostly floats.
static void build_filter(chunk_filter *filter, const store_chunk *chunk, uint64_t chunk_hash) {
    *filter = (chunk_filter){.chunk_hash = chunk_hash};
    for (size_t offset = 0; offset + sizeof(uint32_t) <= chunk->size; offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, chunk->data + offset, sizeof word);
        if (word - 1 < MAX_FILTERED_WORD)
            filter->bits[word % FILTER_BITS / 64] |= (uint64_t)1 << word % 64;
    }
}

static bool may_hold_word(ph_world *world, uint32_t column, uint32_t index, uint32_t word) {
    const store_chunk *chunk = store_get_chunk(&world->tables.store, column, index);
    if (!chunk) return false;
    // An open chunk has no hash.
    const uint64_t hash = atomic_load_explicit(&chunk->hash, memory_order_relaxed);
    if (hash == 0 || word > MAX_FILTERED_WORD) return true;
    chunk_filter *filter = get_filter(&world->runtime->references, column, index);
    if (filter->chunk_hash != hash) build_filter(filter, chunk, hash);
    return filter->bits[word % FILTER_BITS / 64] >> word % 64 & 1;
}

// Returns the first row from `row` to the end of its chunk that has `word`, or NO_ROW.
static uint32_t find_word_in_chunk(const store *s, uint32_t column, uint32_t word, uint32_t row) {
    _Static_assert(sizeof(wchar_t) == sizeof word, "wmemchr searches for a 32-bit word");
    const wchar_t *words = store_read(s, column, row);
    const size_t words_per_row = s->columns.items[column]->row_size / sizeof word;
    const wchar_t *match =
        wmemchr(words, (wchar_t)word, (store_chunk_end(s, column, row) - row) * words_per_row);
    return match ? row + (uint32_t)((size_t)(match - words) / words_per_row) : NO_ROW;
}

uint32_t world_find_id(ph_world *world, uint32_t column, uint32_t id, uint32_t row) {
    const store *s = &world->tables.store;
    const store_column *c = s->columns.items[column];
    for (; row >> c->shift < c->chunk_count; row = store_chunk_end(s, column, row)) {
        if (!may_hold_word(world, column, row >> c->shift, id)) continue;
        const uint32_t match = find_word_in_chunk(s, column, id, row);
        if (match != NO_ROW) return match;
    }
    return NO_ROW;
}

static bool type_contains(const ph_type *type, const ph_type *member_type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type_contains(type->fields[i].type, member_type)) return true;
    }
    return type == member_type;
}

static bool type_has_list_of(const ph_type *type, const ph_type *member_type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if ((field->is_list ? type_contains : type_has_list_of)(field->type, member_type))
            return true;
    }
    return false;
}

// Zeroes each `reference` to `id` in `data`, also in its members, arrays and lists.
static void clear_matches(tables *t, const ph_type *type, uint8_t *data, const ph_type *reference,
                          uint32_t id) {
    if (type == reference && memcmp(data, &id, sizeof id) == 0) memset(data, 0, sizeof id);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (!type_contains(field->type, reference)) continue;
        uint8_t *items = data + field->offset;
        uint32_t count = PH_MAX(field->count, 1);
        if (field->is_list) {
            tables_list_read(t, field->type, *(ph_list *)items, &count);
            if (count > 0) items = tables_list_resize(t, field->type, (ph_list *)items, count);
        }
        for (size_t item = 0; item < count; item++)
            clear_matches(t, field->type, items + item * field->type->size, reference, id);
    }
}

// Writes the row only if it changes, so that its chunk otherwise stays shared.
static void clear_row(tables *t, uint32_t column, uint32_t row, const ph_type *reference,
                      uint32_t id, uint8_t *scratch_row) {
    const ph_type *type = t->store.columns.items[column]->type;
    memcpy(scratch_row, store_read(&t->store, column, row), type->size);
    clear_matches(t, type, scratch_row, reference, id);
    if (memcmp(scratch_row, store_read(&t->store, column, row), type->size) != 0)
        memcpy(store_write(&t->store, column, row), scratch_row, type->size);
}

static void clear_column(ph_world *world, uint32_t column, const ph_type *reference, uint32_t id) {
    tables *t = &world->tables;
    store *s = &t->store;
    const ph_type *type = world_get_type(world, column);
    if (!type_contains(type, reference)) return;
    uint8_t *scratch_row = HEAP_NEW(uint8_t, type->size);
    const bool has_lists = type_has_list_of(type, reference);
    const uint32_t shift = s->columns.items[column]->shift;
    for (uint32_t index = 0; index < s->columns.items[column]->chunk_count; index++) {
        if (has_lists ? !store_get_chunk(s, column, index)
                      : !may_hold_word(world, column, index, id))
            continue;
        const bool was_borrowed = store_is_borrowed(s, column, index);
        for (uint32_t row = index << shift; row >> shift == index; row++) {
            if (!has_lists) row = find_word_in_chunk(s, column, id, row);
            if (row == NO_ROW) break;
            clear_row(t, column, row, reference, id, scratch_row);
        }
        // Otherwise the rest of the tick would search this chunk for each asset.
        if (!was_borrowed && store_find_open_chunk(s, column, index))
            store_seal_chunk(s, column, index, NULL);
    }
    free(scratch_row);
}

void world_clear_references(ph_world *world, const ph_type *reference, uint32_t id) {
    const store *s = &world->tables.store;
    clear_column(world, COLUMN_LOOK, reference, id);
    clear_column(world, get_entry_column(ENTRY_MATERIAL), reference, id);
    clear_column(world, COLUMN_FINISH, reference, id);
    for (uint32_t column = world->first_game_column; column < s->columns.count; column++) {
        const column_role role = s->columns.items[column]->role;
        if (role == COLUMN_ROWS || role == COLUMN_SINGLE)
            clear_column(world, column, reference, id);
    }
}
