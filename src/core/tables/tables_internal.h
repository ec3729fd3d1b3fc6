// Internal to the tables.
#ifndef PH_TABLES_INTERNAL_H
#define PH_TABLES_INTERNAL_H

#include "core/tables/tables.h"

enum { TEXT_BLOCK_SIZE = 4096 };
// An authored string moves with the others of its page, so its entry refers to the object's label.
#define TEXT_OF_LABEL UINT32_MAX

// A bucket of the hash table that maps strings to their ids, objects and entries.
typedef struct name_entry {
    uint32_t key;  // the string's hash, with its namespace in the low bits
    uint32_t text; // 0 if the bucket is empty, or TEXT_OF_LABEL
    uint32_t row;  // row + 1; 0 after the object is destroyed, while the string stays interned
} name_entry;

typedef struct entry_schema {
    const char *noun;
    const ph_type *data;
    const ph_type *reference; // NULL if no field type refers to this kind
} entry_schema;

extern const entry_schema entry_schemas[ENTRY_KIND_COUNT];

enum {
    SPACE_TEXT,
    SPACE_OBJECT, // this and each entry_kind use two namespaces: names, then ids
    SPACE_ENTRIES = SPACE_OBJECT + 2,
};

// Returns the first offset of the next block with the same parity as that of `offset`.
static inline uint32_t texts_skip_block(uint32_t offset) {
    return offset - offset % TEXT_BLOCK_SIZE + 2 * TEXT_BLOCK_SIZE + 1;
}
// Writes `text` at `*offset` if it fits there, and advances `*offset`. It clears a block that it
// starts.
ph_text texts_write(tables *t, uint32_t *offset, const char *text);

// Indexes the name or the id, by `space`, in the authored label of `slot`. It must be unused.
void names_insert_label(tables *t, uint32_t space, uint32_t slot);
// `text` must be in the index.
void names_remove(tables *t, uint32_t space, const char *text);
// `new_links` maps each slot plus 1 to the new one.
void names_renumber_objects(tables *t, const uint32_t *new_links);
// `row` may be NO_ROW. An empty or NULL `text` is not bound.
ph_text names_bind(tables *t, uint32_t space, const char *text, uint32_t row);
uint32_t names_get_row(const tables *t, uint32_t space, const char *text);
// Looks up `name` as a name, then as an id.
uint32_t names_find(const tables *t, uint32_t space, const char *name);
// Validates a name and an id. `own_row` may already have them; pass NO_ROW for a new row.
ph_status names_check(const tables *t, uint32_t space, const char *noun, uint32_t own_row,
                      const char *const names[2], bool unique, ph_error *err);
void unbind_object_names(tables *t, uint32_t slot);
void tables_reset_dirty_poses(tables *t);

#endif
