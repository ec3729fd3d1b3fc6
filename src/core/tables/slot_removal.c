#include "core/tables/slot_removal.h"

#include "core/tables/tables_internal.h"

// Handles

bool contains_handle(const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!type->fields[i].is_list && contains_handle(type->fields[i].type)) return true;
    }
    return type->kind == PH_KIND_OBJECT;
}

typedef struct chunk_walk {
    store *store;
    const slot_map *map;
    uint32_t column, index;
} chunk_walk;

// `offset` is that of a value of `type` in the chunk.
static bool renumber_value(const chunk_walk *walk, const ph_type *type, size_t offset) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        for (size_t k = 0; !field->is_list && k < PH_MAX(field->count, 1); k++) {
            if (!renumber_value(walk, field->type, offset + field->offset + k * field->type->size))
                return false;
        }
    }
    if (type->kind != PH_KIND_OBJECT) return true;
    const store_chunk *chunk = store_get_chunk(walk->store, walk->column, walk->index);
    PH_ASSERT(chunk);
    const ph_object *handle = (const ph_object *)(chunk->data + offset);
    const uint32_t slot = slot_map_apply(walk->map, handle->slot);
    if (handle->generation == 0 || slot == handle->slot) return true;
    store_chunk *written = store_resize_chunk(walk->store, walk->column, walk->index, chunk->size);
    ((ph_object *)(written->data + offset))->slot = slot;
    return slot != NO_SLOT;
}

bool tables_renumber_handles(tables *t, const slot_map *map) {
    for (uint32_t column = 0; column < t->store.columns.count; column++) {
        const store_column *c = t->store.columns.items[column];
        if (c->role == COLUMN_FLAGS || !contains_handle(c->type)) continue;
        // A write invalidates `c`.
        const ph_type *type = c->type;
        const size_t start = c->role == COLUMN_LISTS ? STORE_LIST_HEADER : 0;
        for (uint32_t index = 0, count = c->chunk_count; index < count; index++) {
            const store_chunk *chunk = store_get_chunk(&t->store, column, index);
            const chunk_walk walk = {&t->store, map, column, index};
            const size_t size = chunk ? chunk->size : 0;
            for (size_t offset = start; offset + type->size <= size; offset += type->size) {
                if (!renumber_value(&walk, type, offset)) return false;
            }
        }
    }
    return true;
}

// Rows

// Moves `count` rows down from `source` to `destination`. Unchanged chunks stay shared.
static void move_column_rows(store *s, uint32_t column, uint32_t destination, uint32_t source,
                             uint32_t count) {
    for (uint32_t run; count > 0; destination += run, source += run, count -= run) {
        run = PH_MIN(store_chunk_end(s, column, destination) - destination,
                     store_chunk_end(s, column, source) - source);
        run = PH_MIN(run, count);
        const size_t size = (size_t)run * s->columns.items[column]->row_size;
        if (memcmp(store_read(s, column, destination), store_read(s, column, source), size) == 0)
            continue;
        void *rows = store_write(s, column, destination);
        memmove(rows, store_read(s, column, source), size);
    }
}

static void move_rows(tables *t, uint32_t destination, uint32_t source, uint32_t count) {
    for (uint32_t column = 0; column < COLUMN_ENTRIES; column++) {
        if (column < COLUMN_CAMERA || column == COLUMN_INSTANCE || column == COLUMN_PARAMETERS)
            move_column_rows(&t->store, column, destination, source, count);
    }
}

// Returns the number of remaining slots.
static uint32_t compact_rows(tables *t, const slot_map *map) {
    const uint32_t old_count = tables_slot_count(t);
    uint32_t count = map->first;
    for (uint32_t start = map->first, end; start < old_count; start = end + 1) {
        for (end = start; end < old_count && slot_map_apply(map, end) != NO_SLOT;) end++;
        if (end > start) move_rows(t, count, start, end - start);
        count += end - start;
    }
    move_rows(t, count, old_count, old_count - count); // rows past the end are zero
    return count;
}

// Returns the new value of each link, which is a slot plus 1. Free it.
static uint32_t *tabulate_links(const slot_map *map) {
    uint32_t *links = HEAP_NEW(uint32_t, map->first + map->count + 1);
    for (uint32_t slot = 0; slot < map->first + map->count; slot++)
        links[slot + 1] = slot_map_apply(map, slot) + 1;
    return links;
}

// Every word of `column` is a link.
static void renumber_links(tables *t, uint32_t column, const uint32_t *new_links) {
    for (uint32_t index = 0; index < t->store.columns.items[column]->chunk_count; index++) {
        const store_chunk *chunk = store_get_chunk(&t->store, column, index);
        const uint32_t count = chunk ? chunk->size / sizeof(uint32_t) : 0;
        uint32_t i = 0;
        for (; i < count; i++) {
            const uint32_t link = ((const uint32_t *)chunk->data)[i];
            if (new_links[link] != link) break;
        }
        if (i == count) continue;
        uint32_t *links = (uint32_t *)store_open_chunk(&t->store, column, index)->data;
        for (; i < count; i++) links[i] = new_links[links[i]];
    }
}

bool tables_remove_slots(tables *t, const slot_map *map) {
    const uint32_t old_count = tables_slot_count(t);
    for (uint32_t slot = map->first; slot < old_count; slot++) {
        if (slot_map_apply(map, slot) == NO_SLOT) tables_set_parent(t, slot, NO_SLOT);
    }
    for (uint32_t slot = map->first; slot < old_count; slot++) {
        if (slot_map_apply(map, slot) == NO_SLOT &&
            TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, slot)->first_child)
            return false;
    }
    tables_refresh_matrices(t); // the dirty marks have the old slots
    const uint32_t count = compact_rows(t, map);
    store_set_row_count(&t->store, COLUMN_RECORD, count);
    TABLES_WRITE(t, COLUMN_ALLOCATOR, slot_allocator, 0)->alive = count;
    uint32_t *new_links = tabulate_links(map);
    renumber_links(t, COLUMN_PARENT, new_links);
    renumber_links(t, COLUMN_HIERARCHY, new_links);
    names_renumber_objects(t, new_links);
    free(new_links);
    return tables_renumber_handles(t, map);
}
