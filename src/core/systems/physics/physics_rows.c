// Columns used as growable arrays. Rows past the end are zero.
#include "core/systems/physics/physics_state.h"

void *rows_append(tables *t, uint32_t column) {
    const uint32_t row = store_row_count(&t->store, column);
    store_set_row_count(&t->store, column, row + 1);
    return store_write(&t->store, column, row);
}

void rows_truncate(tables *t, uint32_t column, uint32_t count) {
    const uint32_t before = store_row_count(&t->store, column);
    if (count == before) return;
    const uint32_t size = t->store.columns.items[column]->row_size;
    for (uint32_t row = count; row < before; row++) {
        memset(store_write(&t->store, column, row), 0, size);
    }
    store_set_row_count(&t->store, column, count);
}

void pairs_load(const tables *t, pair_set *set) {
    set->keys.count = 0;
    for (uint32_t row = 0; row < store_row_count(&t->store, set->column); row++) {
        ARRAY_PUSH(set->keys, *TABLES_READ(t, set->column, uint64_t, row));
    }
}

void pairs_commit(tables *t, pair_set *set) {
    const key_array next = set->next;
    const uint32_t chunk_rows = 1u << t->store.columns.items[set->column]->shift;
    for (uint32_t row = 0; row < next.count; row += chunk_rows) {
        const size_t size = PH_MIN(chunk_rows, next.count - row) * sizeof(uint64_t);
        if (memcmp(store_read(&t->store, set->column, row), next.items + row, size) != 0) {
            memcpy(store_write(&t->store, set->column, row), next.items + row, size);
        }
    }
    rows_truncate(t, set->column, next.count);
    set->next = set->keys;
    set->next.count = 0;
    set->keys = next;
}

static void sift_down(uint64_t *heap, uint32_t at, uint32_t count) {
    const uint64_t key = heap[at];
    for (uint32_t child = 2 * at + 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= key) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = key;
}

// A heap sort, since qsort may allocate.
void keys_sort(key_array *keys) {
    uint64_t *items = keys->items;
    for (uint32_t i = keys->count / 2; i-- > 0;) sift_down(items, i, keys->count);
    for (uint32_t end = keys->count; end-- > 1;) {
        const uint64_t greatest = items[0];
        items[0] = items[end];
        items[end] = greatest;
        sift_down(items, 0, end);
    }
    uint32_t unique_count = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        if (unique_count == 0 || items[i] != items[unique_count - 1])
            items[unique_count++] = items[i];
    }
    keys->count = unique_count;
}
