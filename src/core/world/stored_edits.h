// Lists of edits, encoded in a column of the tables, so that they rewind and are backed up with the
// world. They are not hashed: they matter only through the values that they set.
#ifndef PH_STORED_EDITS_H
#define PH_STORED_EDITS_H

#include "core/tables/tables.h"

#include <playhead/edit.h>

typedef struct stored_edit {
    ph_edit edit;
    const char *level; // its scene file
    uint64_t tick;
    bool is_from_file; // as in a level_target
} stored_edit;

typedef struct stored_edit_span {
    stored_edit *items;
    uint32_t count;
} stored_edit_span;

// `column` is COLUMN_LEVEL_EDITS or COLUMN_PREFAB_EDITS. Its row count is its size in bytes.

static inline bool has_stored_edits(const tables *t, uint32_t column) {
    return store_row_count(&t->store, column) > 0;
}
// Oldest first.
stored_edit_span read_stored_edits(const tables *t, uint32_t column, ph_arena *arena);
// The same for those that were appended since the column had `size` bytes.
stored_edit_span read_stored_edits_since(const tables *t, uint32_t column, uint32_t size,
                                         ph_arena *arena);
// Counts those that are not from a file.
uint32_t count_undoable_edits(const tables *t, uint32_t column);
void append_stored_edit(tables *t, uint32_t column, const stored_edit *stored);
// Removes the last edit. Returns false, and changes nothing, if there is none or it is from a file.
bool pop_undoable_edit(tables *t, uint32_t column);
void clear_stored_edits(tables *t, uint32_t column);

#endif
