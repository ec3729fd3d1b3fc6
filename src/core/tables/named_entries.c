// Named rows, such as materials and lights, and the prefab instances that own some of them.
#include "core/tables/tables_internal.h"

#include "base/strings.h"
#include "base/suggestions.h"

#include <playhead/object.h>

static uint32_t find_owning_instance(const tables *t, const char *entry_name) {
    if (!strchr(entry_name, '/')) return NO_SLOT;
    char name[MAX_TEXT_BYTES + 1];
    TEXT_COPY(name, entry_name);
    for (char *slash; (slash = strrchr(name, '/'));) {
        *slash = '\0';
        const uint32_t slot = tables_find_object(t, name, NULL);
        if (slot != NO_SLOT && tables_is_instance(t, slot)) return slot;
    }
    return NO_SLOT;
}

static uint32_t get_name_space(entry_kind kind) { return SPACE_ENTRIES + 2 * kind; }

const ph_type ph_type_rig_id = {
    .name = "rig_id", .kind = PH_KIND_UINT, .size = sizeof(rig_id), .alignment = alignof(rig_id)};

// `type` is at `offset` in the one row of `column`.
static void replace_rig_id(tables *t, uint32_t column, const ph_type *type, uint32_t offset,
                           rig_id from, rig_id to) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (!field->is_list)
            replace_rig_id(t, column, field->type, offset + field->offset, from, to);
    }
    if (type == &ph_type_rig_id &&
        memcmp((const uint8_t *)store_read(&t->store, column, 0) + offset, &from, sizeof from) == 0)
        memcpy((uint8_t *)store_write(&t->store, column, 0) + offset, &to, sizeof to);
}

static void bind_entry_names(tables *t, entry_kind kind, entry_label label, uint32_t row) {
    names_bind(t, get_name_space(kind), tables_get_text(t, label.name), row);
    names_bind(t, get_name_space(kind) + 1, tables_get_text(t, label.id), row);
}

// Moves row `from` to `to`, or frees it if `to` is NO_ROW. Zeroes row `from`.
static void move_entry(tables *t, entry_kind kind, uint32_t from, uint32_t to) {
    const entry_label label = *tables_get_label(t, kind, from);
    bind_entry_names(t, kind, label, to);
    for (uint32_t i = FIXED_COLUMN_COUNT; kind == ENTRY_RIG && i < t->store.columns.count; i++) {
        const store_column *column = t->store.columns.items[i];
        if (column->role == COLUMN_SINGLE) replace_rig_id(t, i, column->type, 0, from + 1, to + 1);
    }
    *tables_write_entry_label(t, kind, from) = (entry_label){0};
    const ph_type *type = entry_schemas[kind].data;
    void *data = store_write(&t->store, get_entry_column(kind), from);
    if (to == NO_ROW) {
        tables_free_lists(t, type, data);
    } else {
        *tables_write_entry_label(t, kind, to) = label;
        memcpy(store_write(&t->store, get_entry_column(kind), to), data, type->size);
    }
    memset(data, 0, type->size);
}

void tables_remove_entry(tables *t, entry_kind kind, uint32_t row) {
    if (entry_schemas[kind].reference) {
        bind_entry_names(t, kind, *tables_get_label(t, kind, row), NO_ROW);
        return;
    }
    const uint32_t count = tables_entry_count(t, kind);
    move_entry(t, kind, row, NO_ROW);
    for (uint32_t next = row + 1; next < count; next++) move_entry(t, kind, next, next - 1);
    store_set_row_count(&t->store, get_entry_column(kind) - 1, count - 1);
}

void tables_remove_orphans(tables *t) {
    for (entry_kind kind = 0; t->has_orphans && kind < ENTRY_KIND_COUNT; kind++) {
        const uint32_t count = entry_can_be_owned(kind) ? tables_entry_count(t, kind) : 0;
        uint32_t live_count = 0;
        for (uint32_t row = 0; row < count; row++) {
            const ph_object owner = tables_get_label(t, kind, row)->owner;
            const bool is_orphan =
                !ph_object_is_none(owner) && tables_find_slot(t, owner) == NO_SLOT;
            if (is_orphan || live_count < row)
                move_entry(t, kind, row, is_orphan ? NO_ROW : live_count);
            live_count += !is_orphan;
        }
        if (live_count < count)
            store_set_row_count(&t->store, get_entry_column(kind) - 1, live_count);
    }
    t->has_orphans = false;
}

uint32_t tables_add_entry(tables *t, entry_kind kind, const char *name, const char *id,
                          bool findable, ph_error *err) {
    const uint32_t space = get_name_space(kind);
    const char *const names[] = {findable || (name && name[0]) ? name : NULL, id};
    if (t->has_orphans &&
        names_check(t, space, "", NO_ROW, names, findable, &(ph_error){0}) != PH_OK)
        tables_remove_orphans(t);
    if (names_check(t, space, get_entry_noun(kind), NO_ROW, names, findable, err) != PH_OK)
        return NO_ROW;

    const uint32_t row = tables_entry_count(t, kind);
    const uint32_t column = get_entry_column(kind);
    entry_label label = {0};
    label.name = findable ? names_bind(t, space, name, row) : tables_intern(t, name);
    label.id = findable ? names_bind(t, space + 1, id, row) : tables_intern(t, id);
    label.first_name = label.name;
    *tables_write_entry_label(t, kind, row) = label;
    store_set_row_count(&t->store, column - 1, row + 1);
    ph_type_initialize(entry_schemas[kind].data, store_write(&t->store, column, row));
    return row;
}

void tables_assign_owner(tables *t, entry_kind kind, uint32_t row) {
    const uint32_t slot = find_owning_instance(t, tables_get_entry_name(t, kind, row));
    if (slot == NO_SLOT || !entry_can_be_owned(kind)) return;
    tables_write_entry_label(t, kind, row)->owner = tables_handle(t, slot);
    TABLES_WRITE(t, COLUMN_RECORD, object_record, slot)->flags |= RECORD_OWNER;
}

typedef struct renamed_names {
    char texts[2][2 * MAX_TEXT_BYTES + 1];
    const char *names[2]; // the name, then the id or NULL
} renamed_names;

// Returns false if neither `name` nor `id` has the prefix "FORMER/".
static bool replace_name_prefix(const tables *t, uint32_t instance_slot, const char *former,
                                ph_text name, ph_text id, renamed_names *renamed) {
    const ph_text old[] = {name, id};
    bool differs = false;
    for (size_t i = 0; i < PH_COUNT(old); i++) {
        const char *text = tables_get_text(t, old[i]), *inner = text_strip_prefix(text, former);
        const bool is_inside = inner && inner[0] == '/';
        text_format(renamed->texts[i], sizeof renamed->texts[i], "%s%s",
                    is_inside ? tables_get_name(t, instance_slot) : "", is_inside ? inner : text);
        differs |= is_inside;
    }
    renamed->names[0] = renamed->texts[0];
    renamed->names[1] = renamed->texts[1][0] ? renamed->texts[1] : NULL;
    return differs;
}

ph_status tables_rename_entry(tables *t, entry_kind kind, uint32_t row, const char *const names[2],
                              ph_error *err) {
    const uint32_t space = get_name_space(kind);
    const ph_status status = names_check(t, space, get_entry_noun(kind), row, names, true, err);
    if (status != PH_OK) return status;
    entry_label *label = tables_write_entry_label(t, kind, row);
    names_bind(t, space, tables_get_text(t, label->name), NO_ROW);
    names_bind(t, space + 1, tables_get_text(t, label->id), NO_ROW);
    label->name = names_bind(t, space, names[0], row);
    label->id = names_bind(t, space + 1, names[1], row);
    return PH_OK;
}

ph_status tables_rename_instance_members(tables *t, uint32_t instance, const char *former_name,
                                         ph_error *err) {
    tables_remove_orphans(t);
    ph_status status = PH_OK;
    renamed_names renamed;
    for (uint32_t slot = instance;
         status == PH_OK && (slot = tables_next_in_subtree(t, slot, instance)) != NO_SLOT;) {
        const object_label label = *TABLES_READ(t, COLUMN_LABEL, object_label, slot);
        if (replace_name_prefix(t, instance, former_name, label.name, label.id, &renamed))
            status = tables_name_object(t, slot, renamed.names[0], renamed.names[1], err);
    }
    for (entry_kind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        for (uint32_t row = 0; status == PH_OK && row < tables_entry_count(t, kind); row++) {
            const entry_label label = *tables_get_label(t, kind, row);
            if (!ph_object_is_none(label.owner) &&
                replace_name_prefix(t, instance, former_name, label.name, label.id, &renamed))
                status = tables_rename_entry(t, kind, row, renamed.names, err);
        }
    }
    return status;
}

const char *tables_get_entry_name(const tables *t, entry_kind kind, uint32_t row) {
    return tables_get_text(t, tables_get_label(t, kind, row)->name);
}

uint32_t tables_find_entry(const tables *t, entry_kind kind, const char *name, ph_error *err) {
    const uint32_t row = names_find(t, get_name_space(kind), name);
    if (row == NO_ROW && err) {
        suggestion s = {.input = name};
        for (uint32_t i = 0; i < tables_entry_count(t, kind); i++) {
            const char *candidate = tables_get_entry_name(t, kind, i);
            if (names_get_row(t, get_name_space(kind), candidate) == i)
                suggestion_add_candidate(&s, candidate);
        }
        suggestion_error(&s, PH_UNKNOWN_NAME, get_entry_noun(kind), err);
    }
    return row;
}
