#include "core/tables/instance_origins.h"

#include "base/hash_functions.h"
#include "base/strings.h"

uint64_t hash_prefab_path(const char *path) {
    return path ? hash_bytes(path, strlen(path), 0) | 1 : 0;
}

static uint64_t hash_override(const char *member, const char *key, size_t key_length) {
    return hash_bytes(key, key_length, hash_bytes(member, strlen(member), 0));
}

static const override_node *read_node(const tables *t, uint64_t row) {
    return TABLES_READ(t, COLUMN_OVERRIDES, override_node, (uint32_t)row);
}

static uint64_t intern_child(tables *t, uint64_t parent, uint64_t key_hash) {
    const uint64_t last_child = read_node(t, parent)->last_child;
    for (uint64_t row = last_child; row != 0; row = read_node(t, row)->previous_sibling) {
        if (read_node(t, row)->key_hash == key_hash) return row;
    }
    const uint32_t row = PH_MAX(store_row_count(&t->store, COLUMN_OVERRIDES), 1);
    store_set_row_count(&t->store, COLUMN_OVERRIDES, row + 1);
    *TABLES_WRITE(t, COLUMN_OVERRIDES, override_node, row) =
        (override_node){key_hash, parent, .previous_sibling = last_child};
    TABLES_WRITE(t, COLUMN_OVERRIDES, override_node, (uint32_t)parent)->last_child = row;
    return row;
}

void tables_add_override(tables *t, uint32_t instance, const char *member, const char *key) {
    const uint64_t overrides = intern_child(t, tables_get_origin(t, instance)->overrides,
                                            hash_override(member, key, strlen(key)));
    tables_write_origin(t, instance)->overrides = overrides;
}

// Returns the node, in the trie of `t`, of the keys of the node `row` in `old_nodes`.
static uint64_t intern_sorted_keys(tables *t, const override_node *old_nodes, uint64_t row) {
    ARRAY(uint64_t) hashes = {0};
    for (; row != 0; row = old_nodes[row].parent) {
        const uint64_t hash = old_nodes[row].key_hash;
        LOWER_BOUND(index, hashes.count, hashes.items[index] < hash);
        if (index == hashes.count || hashes.items[index] != hash) ARRAY_INSERT(hashes, index, hash);
    }
    for (uint32_t i = 0; i < hashes.count; i++) row = intern_child(t, row, hashes.items[i]);
    ARRAY_FREE(hashes);
    return row;
}

void tables_normalize_overrides(tables *t) {
    const uint32_t count = store_row_count(&t->store, COLUMN_OVERRIDES);
    if (count == 0) return;
    override_node *old_nodes = HEAP_NEW(override_node, count);
    uint64_t *new_rows = HEAP_NEW(uint64_t, count);
    for (uint32_t row = 0; row < count; row++) {
        old_nodes[row] = *read_node(t, row);
        *TABLES_WRITE(t, COLUMN_OVERRIDES, override_node, row) = (override_node){0};
    }
    store_set_row_count(&t->store, COLUMN_OVERRIDES, 0);
    for (uint32_t slot = 0; slot < tables_slot_count(t); slot++) {
        const uint64_t row = tables_get_origin(t, slot)->overrides;
        if (row != 0 && new_rows[row] == 0) new_rows[row] = intern_sorted_keys(t, old_nodes, row);
        if (new_rows[row] != row) tables_write_origin(t, slot)->overrides = new_rows[row];
    }
    free(new_rows);
    free(old_nodes);
}

bool tables_has_override(const tables *t, uint32_t instance, const char *member, const char *key) {
    const uint64_t overrides = tables_get_origin(t, instance)->overrides;
    for (const char *end = key; overrides != 0 && *end;) {
        end += 1 + strcspn(end + 1, ".");
        const uint64_t key_hash = hash_override(member, key, (size_t)(end - key));
        for (uint64_t row = overrides; row != 0; row = read_node(t, row)->parent) {
            if (read_node(t, row)->key_hash == key_hash) return true;
        }
    }
    return false;
}

uint32_t tables_next_enclosing_instance(const tables *t, const char *name, const char **member) {
    for (const char *slash = *member; (slash = strchr(slash, '/')); slash++) {
        char prefix[MAX_TEXT_BYTES + 1];
        text_format(prefix, sizeof prefix, "%.*s", (int)(slash - name), name);
        const uint32_t slot = tables_find_object(t, prefix, NULL);
        if (slot == NO_SLOT || !tables_is_instance(t, slot)) continue;
        *member = slash + 1;
        return slot;
    }
    return NO_SLOT;
}
