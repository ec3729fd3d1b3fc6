// String interning and name lookup. Interned strings are appended to the even blocks of the text
// column and never move; see authored_labels.h for the odd ones. One open-addressed hash table
// serves every name space; it is a column, so it rewinds. A world removes nothing from either, but
// reusing a name allocates nothing.
#include "core/tables/tables_internal.h"

#include "base/hash_functions.h"
#include "base/strings.h"
#include "base/suggestions.h"

enum { SPACE_BITS = 5, INITIAL_CAPACITY = 64 };
_Static_assert(SPACE_ENTRIES + 2 * ENTRY_KIND_COUNT <= 1 << SPACE_BITS, "spaces fit their bits");

// The text column's row count is the end of the interned strings, and the index's is its entries
// used.

const char *tables_get_text(const tables *t, ph_text text) {
    const store_chunk *block = store_get_chunk(&t->store, COLUMN_TEXT, text.id / TEXT_BLOCK_SIZE);
    return block ? (const char *)block->data + text.id % TEXT_BLOCK_SIZE : "";
}

// A block's first and last bytes stay zero, so the id 0 is "" and every id ends within its block.
ph_text texts_write(tables *t, uint32_t *offset, const char *text) {
    const uint32_t size = (uint32_t)strlen(text) + 1;
    PH_ASSERT(size <= MAX_TEXT_BYTES + 1);
    const bool fits = *offset % TEXT_BLOCK_SIZE + size < TEXT_BLOCK_SIZE;
    const uint32_t id = fits ? *offset : texts_skip_block(*offset);
    PH_ASSERT(id < UINT32_MAX - 3 * TEXT_BLOCK_SIZE);
    // `text` may point into the block that store_write replaces.
    char copy[MAX_TEXT_BYTES + 1];
    memcpy(copy, text, size);
    char *block = store_write(&t->store, COLUMN_TEXT, id / TEXT_BLOCK_SIZE);
    if (id % TEXT_BLOCK_SIZE == 1) memset(block, 0, TEXT_BLOCK_SIZE);
    memcpy(block + id % TEXT_BLOCK_SIZE, copy, size);
    *offset = id + size;
    return (ph_text){id};
}

static ph_text append_text(tables *t, const char *text) {
    uint32_t offset = PH_MAX(store_row_count(&t->store, COLUMN_TEXT), 1);
    const ph_text appended = texts_write(t, &offset, text);
    store_set_row_count(&t->store, COLUMN_TEXT, offset);
    return appended;
}

static uint32_t compute_capacity(uint32_t used) {
    const uint32_t required = used + used / 3;
    return required < INITIAL_CAPACITY ? INITIAL_CAPACITY : 2u << (31 - __builtin_clz(required));
}

static const name_entry *get_entry(const tables *t, uint32_t index) {
    return TABLES_READ(t, COLUMN_NAME_INDEX, name_entry, index);
}

static uint32_t make_key(uint32_t space, const char *text) {
    return (uint32_t)hash_bytes(text, strlen(text), space) << SPACE_BITS | space;
}

static void set_entry(tables *t, uint32_t index, name_entry entry) {
    *TABLES_WRITE(t, COLUMN_NAME_INDEX, name_entry, index) = entry;
}

static uint32_t get_index_mask(const tables *t) {
    return compute_capacity(store_row_count(&t->store, COLUMN_NAME_INDEX)) - 1;
}

static uint32_t get_space(const name_entry *entry) { return entry->key % (1 << SPACE_BITS); }

static ph_text get_entry_text_id(const tables *t, const name_entry *entry) {
    if (entry->text != TEXT_OF_LABEL) return (ph_text){entry->text};
    const object_label *label = TABLES_READ(t, COLUMN_LABEL, object_label, entry->row - 1);
    return get_space(entry) == SPACE_OBJECT ? label->name : label->id;
}

static const char *get_entry_text(const tables *t, const name_entry *entry) {
    return tables_get_text(t, get_entry_text_id(t, entry));
}

// Returns the bucket of `text`, or an empty one.
static uint32_t probe_index(const tables *t, uint32_t key, const char *text) {
    const uint32_t mask = get_index_mask(t);
    for (uint32_t index = (key >> SPACE_BITS) & mask;; index = (index + 1) & mask) {
        const name_entry *entry = get_entry(t, index);
        if (entry->text == 0 || (entry->key == key && text_equal(get_entry_text(t, entry), text)))
            return index;
    }
}

static bool has_priority(const tables *t, const name_entry *a, const name_entry *b) {
    return a->key != b->key ? a->key < b->key
                            : strcmp(get_entry_text(t, a), get_entry_text(t, b)) < 0;
}

// An entry displaces one of lower priority, so the layout is independent of the insertion order.
static void insert_entry(tables *t, name_entry entry) {
    const uint32_t mask = get_index_mask(t);
    for (uint32_t index = (entry.key >> SPACE_BITS) & mask; entry.text;
         index = (index + 1) & mask) {
        const name_entry resident = *get_entry(t, index);
        if (resident.text && has_priority(t, &resident, &entry)) continue;
        set_entry(t, index, entry);
        entry = resident;
    }
}

static void set_entry_count(tables *t, uint32_t count) {
    const uint32_t capacity = get_index_mask(t) + 1;
    store_set_row_count(&t->store, COLUMN_NAME_INDEX, count);
    if (compute_capacity(count) == capacity) return;

    name_entry *old = HEAP_NEW(name_entry, capacity);
    for (uint32_t i = 0; i < capacity; i++) {
        old[i] = *get_entry(t, i);
        set_entry(t, i, (name_entry){0});
    }
    for (uint32_t i = 0; i < capacity; i++) insert_entry(t, old[i]);
    free(old);
}

static void add_entry(tables *t, name_entry entry) {
    insert_entry(t, entry);
    set_entry_count(t, store_row_count(&t->store, COLUMN_NAME_INDEX) + 1);
}

void names_insert_label(tables *t, uint32_t space, uint32_t slot) {
    name_entry entry = {space, TEXT_OF_LABEL, slot + 1};
    entry.key = make_key(space, get_entry_text(t, &entry));
    add_entry(t, entry);
}

void names_remove(tables *t, uint32_t space, const char *text) {
    const uint32_t mask = get_index_mask(t);
    uint32_t index = probe_index(t, make_key(space, text), text);
    set_entry(t, index, (name_entry){0});
    while (index = (index + 1) & mask, get_entry(t, index)->text) {
        const name_entry displaced = *get_entry(t, index);
        set_entry(t, index, (name_entry){0});
        insert_entry(t, displaced);
    }
    set_entry_count(t, store_row_count(&t->store, COLUMN_NAME_INDEX) - 1);
}

void names_renumber_objects(tables *t, const uint32_t *new_links) {
    for (uint32_t index = 0; index < t->store.columns.items[COLUMN_NAME_INDEX]->chunk_count;
         index++) {
        if (!store_get_chunk(&t->store, COLUMN_NAME_INDEX, index)) continue;
        store_chunk *chunk = store_open_chunk(&t->store, COLUMN_NAME_INDEX, index);
        name_entry *entries = (name_entry *)chunk->data;
        for (uint32_t i = 0, count = chunk->size / sizeof *entries; i < count; i++) {
            // Without a branch, since the buckets are in no order.
            const uint32_t link = entries[i].row * (entries[i].text == TEXT_OF_LABEL);
            entries[i].row += new_links[link] - link;
        }
    }
}

uint32_t names_get_row(const tables *t, uint32_t space, const char *text) {
    return get_entry(t, probe_index(t, make_key(space, text), text))->row - 1;
}

ph_text names_bind(tables *t, uint32_t space, const char *text, uint32_t row) {
    if (!text || !text[0]) return (ph_text){0};
    const uint32_t index = probe_index(t, make_key(space, text), text);
    const name_entry old = *get_entry(t, index);
    if (old.text == 0) {
        const ph_text appended = append_text(t, text);
        add_entry(
            t, (name_entry){make_key(space, tables_get_text(t, appended)), appended.id, row + 1});
        return appended;
    }
    const ph_text bound = get_entry_text_id(t, &old);
    if (old.row != row + 1) set_entry(t, index, (name_entry){old.key, bound.id, row + 1});
    return bound;
}

ph_text tables_intern(tables *t, const char *text) {
    return names_bind(t, SPACE_TEXT, text, NO_ROW);
}

ph_status names_check(const tables *t, uint32_t space, const char *noun, uint32_t own_row,
                      const char *const names[2], bool unique, ph_error *err) {
    static const char *const keys[] = {"name", "id"};
    for (uint32_t i = 0; i < 2; i++) {
        if (!names[i]) continue;
        ph_status status = PH_OK;
        if (!names[i][0]) {
            status = ph_error_set(err, PH_MISSING, "the %s is empty", keys[i]);
        } else if (strnlen(names[i], MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES) {
            status =
                ph_error_set(err, PH_TOO_BIG, "the %s is over %d bytes", keys[i], MAX_TEXT_BYTES);
        } else if (unique) {
            const uint32_t row = names_get_row(t, space + i, names[i]);
            if (row != NO_ROW && row != own_row) {
                status = ph_error_set(err, PH_CONFLICT, "another %s already has the %s \"%s\"",
                                      noun, keys[i], names[i]);
            }
        }
        if (status == PH_OK) continue;
        ph_error_locate(err, NULL, (ph_place){0}, keys[i]);
        return status;
    }
    return PH_OK;
}

uint32_t names_find(const tables *t, uint32_t space, const char *name) {
    const uint32_t row = names_get_row(t, space, name);
    return row != NO_ROW ? row : names_get_row(t, space + 1, name);
}

void unbind_object_names(tables *t, uint32_t slot) {
    const object_label label = *TABLES_READ(t, COLUMN_LABEL, object_label, slot);
    names_bind(t, SPACE_OBJECT, tables_get_text(t, label.name), NO_SLOT);
    names_bind(t, SPACE_OBJECT + 1, tables_get_text(t, label.id), NO_SLOT);
}

ph_status tables_name_object(tables *t, uint32_t slot, const char *name, const char *id,
                             ph_error *err) {
    const ph_status status =
        names_check(t, SPACE_OBJECT, "object", slot, (const char *[]){name, id}, true, err);
    if (status != PH_OK) return status;
    unbind_object_names(t, slot);
    const ph_text name_text = names_bind(t, SPACE_OBJECT, name, slot);
    const ph_text id_text = names_bind(t, SPACE_OBJECT + 1, id, slot);
    object_label *label = TABLES_WRITE(t, COLUMN_LABEL, object_label, slot);
    label->name = name_text;
    label->id = id_text;
    return PH_OK;
}

const char *tables_get_name(const tables *t, uint32_t slot) {
    return tables_get_text(t, TABLES_READ(t, COLUMN_LABEL, object_label, slot)->name);
}

uint32_t tables_find_object(const tables *t, const char *name, ph_error *err) {
    // Bounds the cost of suggestions in a scene with many unknown names.
    enum { MAX_CANDIDATES = 2000 };
    const uint32_t slot = names_find(t, SPACE_OBJECT, name);
    if (slot == NO_SLOT && err) {
        suggestion s = {.input = name};
        for (uint32_t i = 0; i < PH_MIN(tables_slot_count(t), MAX_CANDIDATES); i++) {
            if (tables_is_alive(t, i)) suggestion_add_candidate(&s, tables_get_name(t, i));
        }
        suggestion_error(&s, PH_UNKNOWN_NAME, "object", err);
    }
    return slot;
}
