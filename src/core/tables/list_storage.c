// Each list is one chunk in the column for its item type, so its items are contiguous. Id 0 means
// no list; chunk 0 is the head of the free list. Bytes past a list's end are zero.
#include "core/tables/tables.h"

typedef struct list_header {
    uint32_t count, generation, next_free;
} list_header;

_Static_assert(sizeof(list_header) <= STORE_LIST_HEADER, "the header fits before the items");

static uint32_t get_list_column(const tables *t, const ph_type *item) {
    const uint32_t column = tables_find_column(t, item, COLUMN_LISTS);
    PH_ASSERT(column != NO_COLUMN);
    return column;
}

// Returns NULL if `list` is unallocated or freed.
static const store_chunk *find_list_chunk(const tables *t, uint32_t column, ph_list list) {
    const store_chunk *chunk = list.id ? store_get_chunk(&t->store, column, list.id) : NULL;
    return chunk && ((const list_header *)chunk->data)->generation == list.generation ? chunk
                                                                                      : NULL;
}

static list_header *write_list(tables *t, uint32_t column, uint32_t id, uint32_t item_bytes) {
    return (list_header *)store_resize_chunk(&t->store, column, id, STORE_LIST_HEADER + item_bytes)
        ->data;
}

bool tables_list_is_valid(const tables *t, const ph_type *item, ph_list list) {
    return list.id == 0 || find_list_chunk(t, get_list_column(t, item), list) != NULL;
}

const void *tables_list_read(const tables *t, const ph_type *item, ph_list list, uint32_t *count) {
    const store_chunk *chunk = list.id ? find_list_chunk(t, get_list_column(t, item), list) : NULL;
    *count = chunk ? ((const list_header *)chunk->data)->count : 0;
    return chunk ? chunk->data + STORE_LIST_HEADER : store_zeros;
}

static ph_list allocate_list(tables *t, uint32_t column) {
    list_header *head = write_list(t, column, 0, 0);
    const uint32_t id =
        head->next_free ? head->next_free : t->store.columns.items[column]->chunk_count;
    list_header *header = write_list(t, column, id, 0);
    head->next_free = header->next_free;
    *header = (list_header){.generation = header->generation + 1};
    return (ph_list){id, header->generation};
}

// Capacity doubles when full, and shrinks when three quarters are unused.
static uint32_t compute_capacity(size_t needed, uint32_t capacity) {
    if (needed <= capacity && (capacity <= 1024 || needed > capacity / 4)) return capacity;
    for (capacity = 32; capacity < needed;) capacity *= 2;
    return capacity;
}

const void *tables_list_borrow(tables *t, const ph_type *item, ph_list list) {
    return (const uint8_t *)store_borrow(&t->store, get_list_column(t, item), list.id) +
           STORE_LIST_HEADER;
}

static list_header *open_items(tables *t, uint32_t column, uint32_t id, size_t item_size,
                               slot_range range) {
    return (list_header *)store_open_list_range(&t->store, column, id, range.first * item_size,
                                                range.count * item_size)
        ->data;
}

void *tables_list_write_range(tables *t, const ph_type *item, ph_list *list, uint32_t count,
                              slot_range written) {
    const size_t needed = (size_t)count * item->size;
    PH_ASSERT(needed <= MAX_LIST_BYTES);
    const uint32_t column = get_list_column(t, item);
    if (!find_list_chunk(t, column, *list)) {
        *list = count > 0 ? allocate_list(t, column) : (ph_list){0};
        if (count == 0) return NULL;
    }
    const uint32_t id = list->id;
    const store_chunk *chunk = store_get_chunk(&t->store, column, id);
    const uint32_t capacity = chunk->size - STORE_LIST_HEADER;
    const uint32_t old_count = ((const list_header *)chunk->data)->count;
    if (old_count > count) {
        list_header *header =
            open_items(t, column, id, item->size, (slot_range){count, old_count - count});
        for (; header->count > count; header->count--) {
            uint8_t *last =
                (uint8_t *)header + STORE_LIST_HEADER + (size_t)(header->count - 1) * item->size;
            tables_free_lists(t, item, last);
            memset(last, 0, item->size);
        }
    }
    const uint32_t new_capacity = compute_capacity(needed, capacity);
    list_header *header = new_capacity != capacity || written.count == count
                              ? write_list(t, column, id, new_capacity)
                              : open_items(t, column, id, item->size, written);
    header->count = count;
    return (uint8_t *)header + STORE_LIST_HEADER;
}

void *tables_list_resize(tables *t, const ph_type *item, ph_list *list, uint32_t count) {
    return tables_list_write_range(t, item, list, count, (slot_range){0, count});
}

void tables_list_free(tables *t, const ph_type *item, ph_list *list) {
    tables_list_resize(t, item, list, 0);
    if (list->id == 0) return;
    const uint32_t column = get_list_column(t, item);
    list_header *head = write_list(t, column, 0, 0);
    *write_list(t, column, list->id, 0) =
        (list_header){.generation = list->generation + 1, .next_free = head->next_free};
    head->next_free = list->id;
    *list = (ph_list){0};
}

typedef void list_visitor(tables *t, const ph_type *item, ph_list *list);

static void visit_lists(tables *t, const ph_type *type, uint8_t *data, list_visitor *visit) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->is_list) {
            ph_list *list = (ph_list *)(data + field->offset);
            if (list->id != 0) visit(t, field->type, list);
        } else if (field->type->kind == PH_KIND_STRUCT) {
            for (size_t k = 0; k < PH_MAX(field->count, 1); k++) {
                visit_lists(t, field->type, data + field->offset + k * field->type->size, visit);
            }
        }
    }
}

static void clone_list(tables *t, const ph_type *item, ph_list *list) {
    uint32_t count;
    const void *source = tables_list_read(t, item, *list, &count);
    *list = (ph_list){0};
    if (count == 0) return;
    uint8_t *items = tables_list_resize(t, item, list, count);
    memcpy(items, source, (size_t)count * item->size);
    for (size_t i = 0; i < count; i++) tables_clone_lists(t, item, items + i * item->size);
}

void tables_free_lists(tables *t, const ph_type *type, void *data) {
    visit_lists(t, type, data, tables_list_free);
}

void tables_clone_lists(tables *t, const ph_type *type, void *data) {
    visit_lists(t, type, data, clone_list);
}
