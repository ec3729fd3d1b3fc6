#include "workbench/editing/patch_checkpoint.h"

// The searched suffix has this many rows more than the change, which bounds its copy.
enum { EXTRA_SUFFIX_ROWS = 128 };

// Returns the index of the first row of the searched suffix that `change` replaces or deletes, or
// else the row count.
static uint32_t find_replaced_row(const ph_patch *patch, const ph_patch *change) {
    const edit_span all = get_patch_rows(patch), rows = get_patch_rows(change);
    bool shares_target = false;
    for (uint32_t i = 0; !shares_target && i < rows.count; i++)
        shares_target = ph_patch_has(patch, rows.items[i].target, NULL);
    if (!shares_target) return all.count;
    for (uint32_t i = all.count - PH_MIN(all.count, rows.count + EXTRA_SUFFIX_ROWS); i < all.count;
         i++) {
        const ph_edit *row = &all.items[i];
        if (ph_patch_has(change, row->target, row->key) || ph_patch_has(change, row->target, ""))
            return i;
    }
    return all.count;
}

patch_checkpoint checkpoint_create(const ph_patch *patch, const ph_patch *change, ph_arena *arena) {
    const edit_span all = get_patch_rows(patch);
    const uint32_t kept_count = find_replaced_row(patch, change);
    patch_checkpoint checkpoint = {.kept_count = kept_count};
    if (kept_count < all.count)
        checkpoint.suffix =
            copy_edits(arena, (edit_span){all.items + kept_count, all.count - kept_count});
    if (kept_count > 0) checkpoint.last_kept_target = all.items[kept_count - 1].target;
    return checkpoint;
}

bool checkpoint_is_restorable(const patch_checkpoint *checkpoint, const ph_patch *patch,
                              edit_span rows) {
    // This changes the value of an earlier row without dropping it.
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        if (text_equal(row->key, "parent") && ph_patch_has(patch, row->target, "")) return false;
    }
    // Each row has its own copy of its target, and dropping a row moves all the later ones.
    const edit_span all = get_patch_rows(patch);
    const uint32_t count = checkpoint->kept_count;
    return count == 0 ||
           (count <= all.count && all.items[count - 1].target == checkpoint->last_kept_target);
}

bool checkpoint_restore(const patch_checkpoint *checkpoint, ph_patch *patch,
                        pending_patch *pending) {
    const edit_span all = get_patch_rows(patch), suffix = checkpoint->suffix;
    if (all.count > checkpoint->kept_count) {
        const edit_span added = {all.items + checkpoint->kept_count,
                                 all.count - checkpoint->kept_count};
        if (pending) pending_log_rows(pending, RECORD_REMOVE, added);
        ph_patch_remove(patch, added.items, added.count);
    }
    if (pending) pending_log_rows(pending, RECORD_ADD, suffix);
    ph_patch_add(patch, suffix.items, suffix.count);
    return get_patch_rows(patch).count == checkpoint->kept_count + suffix.count;
}
