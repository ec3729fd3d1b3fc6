// The owner of the pending edits: a patch of encoded edits (see target_identities.h) that lasts
// through Play, Stop and a change of scene, and in a log through a killed editor.
#ifndef PH_PENDING_PATCH_H
#define PH_PENDING_PATCH_H

#include "base/text_multimap.h"
#include "protocol/edit_values.h"
#include "workbench/document/crash_log.h"
#include "workbench/editing/target_identities.h"

#include <playhead/patch.h>
#include <playhead/tiles.h>

// The rows as the user sees them, built on demand.
typedef struct pending_view {
    bool is_current;
    ph_edit *rows;           // in the order of the patch
    text_multimap by_target; // indices in `rows`
    uint32_t unapplied_count;
    ph_arena arena;
} pending_view;

typedef struct pending_patch {
    identity_table identities;
    ph_patch *rows;
    ph_patch *applied;         // the rows that the running world has
    const char *running_level; // as in the workbench's status
    pending_view *view;

    crash_log log;
    ph_buffer unlogged;
    bool needs_full_log;
} pending_patch;

void pending_init(pending_patch *pending);
// The log is removed, unless it has recovered edits or those of another scene, or `retains_log`.
void pending_free(pending_patch *pending, bool retains_log);

static inline edit_span get_patch_rows(const ph_patch *patch) {
    edit_span rows;
    rows.items = ph_patch_edits(patch, &rows.count);
    return rows;
}
static inline bool is_within_row(const ph_edit *row, const ph_edit *outer) {
    return text_equal(row->target, outer->target) &&
           (!outer->key[0] || text_relative_to(row->key, outer->key, '.'));
}
static inline bool is_cell_row(const ph_edit *row) {
    return text_starts_with(row->target, PH_TILE_PREFIX);
}
// Identifies the row's target and key in a map.
static inline const char *format_row_key(const ph_edit *row, ph_arena *arena) {
    return ph_arena_format(arena, "%s\n%s", row->target, row->key);
}
// Maps each target to the indices of its rows.
text_multimap index_rows_by_target(edit_span rows, ph_arena *arena);
ph_patch *create_patch_from(edit_span rows);
// The result borrows from `rows`.
edit_span migrate_rows(const identity_table *table, edit_span rows, ph_arena *arena);
// Replaces `*patch` with one in which every former key is the current key.
void migrate_patch(ph_patch **patch, const identity_table *table);

// Encodes an edit that the world has accepted. A creation gets a new identity.
ph_edit encode_live_edit(identity_table *table, ph_edit edit, ph_arena *arena);
// The target that the identity of `row` has in the world after it: NULL for a deletion. False if
// the row changes no name. `edit` is the same edit, not encoded.
bool get_target_after(const ph_edit *row, const ph_edit *edit, ph_arena *arena,
                      const char **target);

// Lets an encoded row of the focus be kept whichever scene is open, if it is in a level or a
// prefab.
void assign_row_level(identity_table *table, const ph_edit *row);

// `rows` are in the focus. One that restores the authored value only removes those it supersedes.
void pending_add(pending_patch *pending, edit_span rows);
// `rows` may be the patch's own.
void pending_remove(pending_patch *pending, edit_span rows);
// Replaces every row, and marks none as applied.
void pending_assign(pending_patch *pending, edit_span rows);

// The document's value for the target and key of an encoded row, encoded too. A component's field
// that the file omits has its initial value. False if there is none.
bool pending_get_authored(pending_patch *pending, const ph_edit *row, ph_arena *arena,
                          ph_value *value);
// The level to focus on for an encoded row, or NULL.
const char *pending_get_level(const pending_patch *pending, const ph_edit *row);
// False for a row that was made in a scene that was open then, and is not now.
bool pending_is_available(const pending_patch *pending, const ph_edit *row);
bool pending_has_unavailable_rows(const pending_patch *pending);
// Whether the row is available, and this play lacks it.
bool pending_is_unapplied(const pending_patch *pending, const ph_edit *row);

// Valid until the next pending_invalidate_view.
const pending_view *pending_get_view(const pending_patch *pending);
void pending_invalidate_view(pending_patch *pending);
// `index` is that of a row.
bool pending_is_in_shown_level(const pending_patch *pending, uint32_t index);
// By displayed target, in the level that is shown. A NULL `key` matches any.
bool pending_has_row(const pending_patch *pending, const char *target, const char *key);

// pending_log.c

typedef enum log_record_kind {
    RECORD_REMOVE,
    RECORD_ADD,
    RECORD_IDENTITY,
    RECORD_CONDITION
} log_record_kind;

void pending_log_rows(pending_patch *pending, log_record_kind kind, edit_span rows);
// Call it before document_write_log, and pending_write_log after that.
void pending_write_ahead(pending_patch *pending, const document *doc);
// Writes what has changed since the last call.
void pending_write_log(pending_patch *pending);
// Adds the edits that other editors left in this project. Returns whether there were any.
// `deferred_count` is the number of editors whose edits conflict with the patch, and stay on disk.
bool pending_recover(pending_patch *pending, const document *doc, uint32_t *deferred_count);

#endif
