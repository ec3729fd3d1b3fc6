// Adapts the tables' strings, names and lists to the reflect_heap interface.
#include "core/tables/tables_internal.h"

static entry_kind get_referenced_kind(const ph_type *reference) {
    entry_kind kind = 0;
    while (entry_schemas[kind].reference != reference) PH_ASSERT(++kind < ENTRY_KIND_COUNT);
    return kind;
}

static ph_status resolve_reference(tables *t, const ph_type *type, const char *name, void *data,
                                   ph_error *err) {
    if (type->kind == PH_KIND_TEXT) {
        if (strnlen(name, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES) {
            return ph_error_set(err, PH_TOO_BIG, "the text is over %d bytes", MAX_TEXT_BYTES);
        }
        if (data) *(ph_text *)data = tables_intern(t, name);
    } else if (type->kind == PH_KIND_OBJECT) {
        const uint32_t slot = tables_find_object(t, name, err);
        if (slot == NO_SLOT) return PH_UNKNOWN_NAME;
        if (data) *(ph_object *)data = tables_handle(t, slot);
    } else {
        const uint32_t row = tables_find_entry(t, get_referenced_kind(type), name, err);
        if (row == NO_ROW) return PH_UNKNOWN_NAME;
        if (data) *(uint32_t *)data = row + 1;
    }
    return PH_OK;
}

static const char *get_reference_name(const tables *t, const ph_type *type, const void *data) {
    if (type->kind == PH_KIND_TEXT) return tables_get_text(t, *(const ph_text *)data);
    if (type->kind == PH_KIND_OBJECT) {
        const uint32_t slot = tables_find_slot(t, *(const ph_object *)data);
        return slot == NO_SLOT ? NULL : tables_get_name(t, slot);
    }
    const entry_kind kind = get_referenced_kind(type);
    const uint32_t row = *(const uint32_t *)data - 1;
    return row < tables_entry_count(t, kind) ? tables_get_entry_name(t, kind, row) : NULL;
}

static void *replace_list(tables *t, const ph_type *item, ph_list *list, uint32_t count) {
    tables_list_resize(t, item, list, 0);
    uint8_t *items = tables_list_resize(t, item, list, count);
    if (count > 0) ph_type_initialize(item, items);
    const size_t size = (size_t)count * item->size;
    for (size_t filled = item->size; filled < size; filled *= 2)
        memcpy(items + filled, items, PH_MIN(filled, size - filled));
    return items;
}

reflect_heap tables_make_heap(tables *t) {
    return (reflect_heap){
        t, resolve_reference, get_reference_name, tables_list_read, replace_list, NULL};
}

ph_value tables_row_to_value(tables *t, uint32_t column, uint32_t row, ph_arena *arena) {
    const reflect_heap heap = tables_make_heap(t);
    return reflect_write(&heap, t->store.columns.items[column]->type,
                         store_read(&t->store, column, row), arena);
}

ph_status tables_check_references(const tables *t, const ph_type *type, const void *data,
                                  ph_error *err) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        const bool may_refer =
            field->type->kind == PH_KIND_REFERENCE || field->type->kind == PH_KIND_STRUCT;
        if (!may_refer) continue;
        const uint8_t *items = (const uint8_t *)data + field->offset;
        uint32_t count = PH_MAX(field->count, 1);
        if (field->is_list)
            items = tables_list_read(t, field->type, *(const ph_list *)items, &count);
        for (uint32_t k = 0; k < count; k++) {
            const ph_status status =
                tables_check_references(t, field->type, items + (size_t)k * field->type->size, err);
            if (status == PH_OK) continue;
            if (err && !err->key[0]) ph_error_locate(err, NULL, (ph_place){0}, field->key);
            return status;
        }
    }
    if (type->kind != PH_KIND_REFERENCE) return PH_OK;
    const entry_kind kind = get_referenced_kind(type);
    const uint32_t id = *(const uint32_t *)data;
    if (id <= tables_entry_count(t, kind)) return PH_OK;
    return ph_error_set(err, PH_UNKNOWN_NAME, "no %s has the id %u", get_entry_noun(kind), id);
}
