// A component is stored at its object's slot of a column. Chunks with no component are not
// allocated.
#include "core/tables/tables.h"

#include "base/simd.h"

void *tables_add_component(tables *t, uint32_t column, uint32_t slot) {
    *TABLES_WRITE(t, column + 1, uint8_t, slot) = PRESENT | ENABLED;
    return ph_type_initialize(t->store.columns.items[column]->type,
                              store_write(&t->store, column, slot));
}

void tables_remove_component(tables *t, uint32_t column, uint32_t slot) {
    if (!tables_get_flags(t, column, slot)) return;
    const ph_type *type = t->store.columns.items[column]->type;
    void *data = store_write(&t->store, column, slot);
    tables_free_lists(t, type, data);
    memset(data, 0, type->size);
    *TABLES_WRITE(t, column + 1, uint8_t, slot) = 0;
}

uint32_t tables_next_component(const tables *t, uint32_t column, uint32_t from,
                               component_flag flag) {
    const store_column *flags_column = t->store.columns.items[column + 1];
    const __m256i mask = _mm256_set1_epi8((char)flag);
    enum { WIDTH = sizeof mask };
    for (uint32_t page = from / PH_PAGE_SIZE; page < flags_column->chunk_count; page++) {
        const store_chunk *chunk = flags_column->chunks[page];
        if (!chunk) continue;
        const uint32_t start = page * PH_PAGE_SIZE;
        for (uint32_t i = from > start ? from - start : 0; i < PH_PAGE_SIZE;
             i += WIDTH - i % WIDTH) {
            const __m256i flags = _mm256_load_si256((const __m256i *)chunk->data + i / WIDTH);
            const __m256i absent = _mm256_cmpeq_epi8(flags & mask, _mm256_setzero_si256());
            const uint32_t found = ~(uint32_t)_mm256_movemask_epi8(absent) >> i % WIDTH;
            if (found) return start + i + (uint32_t)__builtin_ctz(found);
        }
    }
    return NO_SLOT;
}

ph_status tables_reject_missing(const tables *t, uint32_t slot, const char *name, ph_error *err) {
    return ph_error_set(err, PH_MISSING, "\"%s\" has no %s", tables_get_name(t, slot), name);
}
