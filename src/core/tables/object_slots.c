// Slot allocation and the object hierarchy.
#include "core/tables/tables_internal.h"

static const object_hierarchy *read_hierarchy(const tables *t, uint32_t slot) {
    return TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, slot);
}

static object_hierarchy *write_hierarchy(tables *t, uint32_t slot) {
    return TABLES_WRITE(t, COLUMN_HIERARCHY, object_hierarchy, slot);
}

uint32_t tables_reserve(tables *t, ph_error *err) {
    uint32_t slot = TABLES_READ(t, COLUMN_ALLOCATOR, slot_allocator, 0)->first_free - 1;
    if (slot != NO_SLOT) {
        object_hierarchy *links = write_hierarchy(t, slot);
        TABLES_WRITE(t, COLUMN_ALLOCATOR, slot_allocator, 0)->first_free = links->next;
        links->next = 0;
    } else if (tables_slot_count(t) < MAX_OBJECTS) {
        slot = tables_slot_count(t);
        store_set_row_count(&t->store, COLUMN_RECORD, slot + 1);
    } else {
        ph_error_set(err, PH_TOO_BIG, "a world holds at most %d objects", MAX_OBJECTS);
        return NO_SLOT;
    }
    object_record *record = TABLES_WRITE(t, COLUMN_RECORD, object_record, slot);
    *record = (object_record){record->generation + 1, RECORD_RESERVED};
    return slot;
}

void tables_activate(tables *t, uint32_t slot, uint32_t flags) {
    object_record *record = TABLES_WRITE(t, COLUMN_RECORD, object_record, slot);
    record->flags = (record->flags & RECORD_PENDING_DESTROY) | RECORD_ALIVE | flags;
    TABLES_WRITE(t, COLUMN_ALLOCATOR, slot_allocator, 0)->alive++;
    tables_set_transform(t, slot, PH_TRANSFORM_IDENTITY);
}

// Reads first, so that a chunk which is still all zero stays unallocated.
static void clear_row(tables *t, uint32_t column, uint32_t slot) {
    const uint32_t size = t->store.columns.items[column]->row_size;
    if (memcmp(store_read(&t->store, column, slot), store_zeros, size) == 0) return;
    memset(store_write(&t->store, column, slot), 0, size);
}

void tables_release(tables *t, uint32_t slot) {
    if (tables_is_alive(t, slot)) {
        PH_ASSERT(read_hierarchy(t, slot)->first_child == 0);
        tables_set_parent(t, slot, NO_SLOT);
        unbind_object_names(t, slot);
        t->has_orphans |= (tables_record(t, slot)->flags & RECORD_OWNER) != 0;
        TABLES_WRITE(t, COLUMN_ALLOCATOR, slot_allocator, 0)->alive--;
    }
    for (uint32_t column = 1; column < t->store.columns.count; column++) {
        if (t->store.columns.items[column]->role == COLUMN_FLAGS) {
            tables_remove_component(t, column - 1, slot);
        }
    }
    clear_row(t, COLUMN_LABEL, slot);
    clear_row(t, COLUMN_ANGLES, slot);
    clear_row(t, COLUMN_FIT, slot);
    clear_row(t, COLUMN_LOOK, slot);
    if (tables_get_parameters(t, slot)->items[0].type) clear_row(t, COLUMN_PARAMETERS, slot);

    object_record *record = TABLES_WRITE(t, COLUMN_RECORD, object_record, slot);
    record->flags = 0;
    // A slot retires before its generation wraps, so that no old handle ever works again.
    if (record->generation == UINT32_MAX) return;
    slot_allocator *allocator = TABLES_WRITE(t, COLUMN_ALLOCATOR, slot_allocator, 0);
    write_hierarchy(t, slot)->next = allocator->first_free;
    allocator->first_free = slot + 1;
}

static void unlink_child(tables *t, uint32_t slot, uint32_t parent) {
    const object_hierarchy links = *read_hierarchy(t, slot);
    const uint32_t first = read_hierarchy(t, parent)->first_child;
    write_hierarchy(t, (links.next ? links.next : first) - 1)->previous = links.previous;
    if (first == slot + 1) {
        write_hierarchy(t, parent)->first_child = links.next;
    } else {
        write_hierarchy(t, links.previous - 1)->next = links.next;
    }
    *write_hierarchy(t, slot) = (object_hierarchy){.first_child = links.first_child};
}

static void link_child(tables *t, uint32_t slot, uint32_t parent) {
    const uint32_t first = read_hierarchy(t, parent)->first_child;
    if (first == 0) {
        write_hierarchy(t, parent)->first_child = slot + 1;
        write_hierarchy(t, slot)->previous = slot + 1;
        return;
    }
    const uint32_t last = read_hierarchy(t, first - 1)->previous;
    write_hierarchy(t, last - 1)->next = slot + 1;
    write_hierarchy(t, slot)->previous = last;
    write_hierarchy(t, first - 1)->previous = slot + 1;
}

void tables_set_parent(tables *t, uint32_t slot, uint32_t parent) {
    const uint32_t old = tables_get_parent(t, slot);
    if (old == parent) return;
    if (old != NO_SLOT) unlink_child(t, slot, old);
    if (parent != NO_SLOT) link_child(t, slot, parent);
    *TABLES_WRITE(t, COLUMN_PARENT, uint32_t, slot) = parent + 1;
    tables_mark_moved(t, slot);
}

bool tables_is_within(const tables *t, uint32_t slot, uint32_t root) {
    if (read_hierarchy(t, root)->first_child == 0) return slot == root;
    while (slot != NO_SLOT && slot != root) slot = tables_get_parent(t, slot);
    return slot == root;
}

ph_status tables_check_parent(const tables *t, uint32_t slot, uint32_t parent, ph_error *err) {
    if (parent == NO_SLOT || !tables_is_within(t, parent, slot)) return PH_OK;
    return ph_error_set(err, PH_CONFLICT, "\"%s\" can't be a child of itself or of its descendant",
                        tables_get_name(t, slot));
}

uint32_t tables_skip_subtree(const tables *t, uint32_t slot, uint32_t root) {
    for (; slot != root; slot = tables_get_parent(t, slot)) {
        const uint32_t next = read_hierarchy(t, slot)->next;
        if (next) return next - 1;
    }
    return NO_SLOT;
}

uint32_t tables_next_in_subtree(const tables *t, uint32_t slot, uint32_t root) {
    const uint32_t child = read_hierarchy(t, slot)->first_child;
    return child ? child - 1 : tables_skip_subtree(t, slot, root);
}

void tables_refresh_concealed(tables *t, uint32_t root) {
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        const uint32_t parent = tables_get_parent(t, slot);
        bool concealed = false;
        if (parent != NO_SLOT) {
            const ph_look *parent_look = TABLES_READ(t, COLUMN_LOOK, ph_look, parent);
            concealed =
                parent_look->concealed || (tables_is_instance(t, parent) && parent_look->hidden);
        }
        if (TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->concealed != concealed) {
            TABLES_WRITE(t, COLUMN_LOOK, ph_look, slot)->concealed = concealed;
        }
    }
}
