// Finds the rows that depend on discarded ones, and the edits that restore the authored values.
#include "workbench/editing/live_undo_stack.h"

#include "base/value_literals.h"

#include <playhead/builtin.h>
#include <playhead/prefab.h>

// The encoded target of the parent that a row gives its target, or NULL.
static const char *get_parent_target(const ph_edit *row, ph_arena *arena) {
    const char *parent = text_equal(row->key, "parent") ? get_text(&row->value, "")
                         : is_creation(row)             ? get_text(&row->value, "parent")
                                                        : "";
    return parent[0] ? replace_target_name("object", parent, arena) : NULL;
}

// Dependent rows

// `added` has the targets that the discarded rows create, the names of their cells, and the
// format_row_key of their new tables.
static bool depends_on_added(const identity_table *table, const text_map *added, const ph_edit *row,
                             ph_arena *arena) {
    const char *parent = get_parent_target(row, arena);
    const char *cell = get_encoded_cell(table, row->target, arena);
    if (cell && map_has(added, cell)) return true;
    const identity_id ids[] = {parse_token(table, row->target, NULL),
                               parent ? parse_token(table, parent, NULL) : 0};
    for (size_t i = 0; i < PH_COUNT(ids); i++) {
        if (ids[i] && map_has(added, format_encoded_target(table, ids[i], arena))) return true;
    }
    for (const char *dot = row->key; (dot = strchr(dot, '.')); dot++) {
        const char *outer_key = ph_arena_text(arena, row->key, (size_t)(dot - row->key));
        if (map_has(added, format_row_key(&(ph_edit){row->target, .key = outer_key}, arena)))
            return true;
    }
    return false;
}

edit_span live_add_dependent_rows(live_edits *live, edit_span rows, ph_arena *arena) {
    pending_patch *pending = &live->pending;
    const edit_span all = get_patch_rows(pending->rows);
    ph_patch *chosen = create_patch_from(rows);
    edit_list result = {0};
    text_map added = {0};
    // A row comes after the creation or the table that it depends on.
    for (const ph_edit *row = all.items; row != all.items + all.count; row++) {
        if (!ph_patch_has(chosen, row->target, row->key) &&
            !depends_on_added(&pending->identities, &added, row, arena))
            continue;
        ARRAY_PUSH(result, *row);
        if (is_creation(row)) {
            map_add(&added, arena, row->target, 0);
        } else if (is_cell_row(row)) {
            map_add(&added, arena, get_name_part(row->target), 0);
        } else if (row->value.kind == PH_VALUE_TABLE &&
                   !pending_get_authored(pending, row, arena, &(ph_value){0})) {
            map_add(&added, arena, format_row_key(row, arena), 0);
        }
    }
    ph_patch_destroy(chosen);
    return finish_edit_list(&result, arena);
}

// Inverse rows

typedef struct recorded_edit {
    const ph_edit *edit;
    const live_batch *batch;
} recorded_edit;

// One of the lists of every batch that is done, oldest first.
typedef struct edit_history {
    ARRAY(recorded_edit) edits;
    text_multimap by_target; // indices in `edits`
} edit_history;

typedef struct history_cursor {
    const edit_history *history;
    index_span remaining;
    recorded_edit current;
} history_cursor;

static history_cursor find_recorded_edits(const edit_history *history, const char *target) {
    return (history_cursor){history, .remaining = multimap_find(&history->by_target, target)};
}

// Returns false after the last edit.
static bool advance_cursor(history_cursor *cursor) {
    if (cursor->remaining.count == 0) return false;
    cursor->remaining.count--;
    cursor->current = cursor->history->edits.items[*cursor->remaining.items++];
    return true;
}

typedef struct inverter {
    live_edits *live;
    ph_arena *arena;
    ph_patch *discarded;
    edit_history previous, undo, batch_rows; // of the members of live_batch
    edit_list rows, joints;
    text_multimap rows_by_target;               // indices in `rows`, before any is recreated
    text_map deleted, recreated, edited_bodies; // by encoded target
} inverter;

static void add_to_history(edit_history *history, const live_batch *batch, edit_span edits,
                           ph_arena *arena) {
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        multimap_add(&history->by_target, arena, edit->target, history->edits.count);
        ARRAY_PUSH(history->edits, (recorded_edit){edit, batch});
    }
}

// The value that the world had before the first edit of that key in this play, or before the last.
static const ph_edit *find_previous(const inverter *inv, const ph_edit *row, bool is_last) {
    recorded_edit match = {0};
    for (history_cursor c = find_recorded_edits(&inv->previous, row->target); advance_cursor(&c);) {
        if (text_equal(c.current.edit->key, row->key) &&
            (!match.edit || (is_last && c.current.batch != match.batch)))
            match = c.current;
    }
    return match.edit;
}

static void restore_value(inverter *inv, ph_edit row) {
    ph_value authored = {0};
    const bool is_authored = pending_get_authored(&inv->live->pending, &row, inv->arena, &authored);
    if ((is_authored || is_global_target(row.target)) && row.value.kind == PH_VALUE_TABLE) {
        for (uint32_t i = 0; i < row.value.count; i++) {
            const ph_member *member = &row.value.members[i];
            const char *key = ph_arena_format(inv->arena, "%s.%s", row.key, member->key);
            restore_value(inv, (ph_edit){row.target, key, member->value});
        }
    } else if (is_authored || row.value.kind == PH_VALUE_TABLE) {
        ARRAY_PUSH(inv->rows, (ph_edit){row.target, row.key, authored});
    } else {
        // No file has it, as with the game's state.
        const ph_edit *previous = find_previous(inv, &row, false);
        if (previous) ARRAY_PUSH(inv->rows, *previous);
    }
}

// Restores what `removal` removed, with the live edits that it superseded.
static void restore_superseded_values(inverter *inv, const ph_edit *removal) {
    for (history_cursor c = find_recorded_edits(&inv->batch_rows, removal->target);
         advance_cursor(&c);) {
        const ph_edit *row = c.current.edit;
        const bool sets_table = row->key[0] && row->value.kind == PH_VALUE_TABLE;
        if (is_within_row(row, removal) && (sets_table || !text_equal(row->key, removal->key)))
            restore_value(inv, *row);
    }
}

static bool is_recreated(const inverter *inv, const char *encoded_target) {
    return encoded_target && map_has(&inv->recreated, encoded_target);
}

// `bodies` has encoded targets.
static bool joins_any(const text_map *bodies, const ph_edit *joint, ph_arena *arena) {
    return map_has(bodies, format_object_target(arena, get_text(&joint->value, "a"))) ||
           map_has(bodies, format_object_target(arena, get_text(&joint->value, "b")));
}

// Whether the name of `target` is one of `names`, or starts with one and a slash.
static bool is_named_within(const text_map *names, const char *target, ph_arena *arena) {
    char *name = ph_arena_format(arena, "%s", get_name_part(target));
    for (char *end = name + strlen(name); end; end = strrchr(name, '/')) {
        *end = '\0';
        if (map_has(names, name)) return true;
    }
    return false;
}

// A descendant that is not in the document is restored only by its own pending row.
static bool is_recreated_descendant(const inverter *inv, const ph_edit *creation,
                                    const text_map *root_names) {
    const pending_patch *pending = &inv->live->pending;
    const identity_id id = parse_token(&pending->identities, creation->target, NULL);
    return identity_get(&pending->identities, id)->targets[SCOPE_DOCUMENT] &&
           !ph_patch_has(pending->rows, creation->target, "") &&
           (is_recreated(inv, get_parent_target(creation, inv->arena)) ||
            is_recreated(inv, format_encoded_target(&pending->identities, id, inv->arena)) ||
            is_named_within(root_names, creation->target, inv->arena));
}

static bool names_recreated_object(const inverter *inv, const ph_value *value) {
    for (uint32_t i = 0; i < value->count; i++) {
        if (names_recreated_object(inv, value->kind == PH_VALUE_TABLE ? &value->members[i].value
                                                                      : &value->items[i]))
            return true;
    }
    return value->kind == PH_VALUE_TEXT &&
           is_recreated(inv, format_object_target(inv->arena, value->text));
}

// Whether `row`, from the undo of `batch`, restores a reference that a deletion emptied, and that
// neither a later edit nor an inverse row sets.
static bool restores_reference(const inverter *inv, const live_batch *batch, const ph_edit *row) {
    if (!row->key[0] || !names_recreated_object(inv, &row->value) ||
        ph_patch_has(batch->rows, row->target, row->key) || row != find_previous(inv, row, true))
        return false;
    const index_span found = multimap_find(&inv->rows_by_target, row->target);
    for (uint32_t i = 0; i < found.count; i++) {
        if (is_within_row(row, &inv->rows.items[found.items[i]])) return false;
    }
    return true;
}

// Recreates those of `inv->deleted` that `batch` was the last to delete, with their descendants,
// joints and references. Its undo has these after their root.
static void recreate_subtrees(inverter *inv, const live_batch *batch) {
    const edit_span previous = batch->previous;
    text_map root_names = {0};
    for (const ph_edit *row = previous.items; row != previous.items + previous.count; row++) {
        const bool is_root = !row->key[0] && map_has(&inv->deleted, row->target) &&
                             row == find_previous(inv, row, true);
        if (is_root) map_add(&root_names, inv->arena, get_name_part(row->target), 0);
        if (root_names.count == 0) continue;
        if (restores_reference(inv, batch, row)) ARRAY_PUSH(inv->rows, *row);
        if (is_recreated(inv, row->target)) continue;
        if (is_joint_row(row) && joins_any(&inv->recreated, row, inv->arena)) {
            ARRAY_PUSH(inv->joints, *row);
        } else if (is_creation(row) &&
                   (is_root || is_recreated_descendant(inv, row, &root_names))) {
            ARRAY_PUSH(inv->rows, *row);
        } else {
            continue;
        }
        map_add(&inv->recreated, inv->arena, row->target, 0);
    }
}

// Restores the joints that `batch` ended, as the last to remove or disable one of `edited_bodies`.
static void restore_body_joints(inverter *inv, const live_batch *batch) {
    const edit_span previous = batch->previous;
    text_map bodies = {0};
    for (const ph_edit *row = previous.items; row != previous.items + previous.count; row++) {
        if (map_has(&inv->edited_bodies, row->target) && text_relative_to(row->key, "body", '.') &&
            row == find_previous(inv, row, true)) {
            map_add(&bodies, inv->arena, row->target, 0);
        } else if (is_joint_row(row) && joins_any(&bodies, row, inv->arena)) {
            ARRAY_PUSH(inv->joints, *row);
        }
    }
}

static void invert_row(inverter *inv, const ph_edit *row) {
    if (text_relative_to(row->key, "body", '.'))
        map_add(&inv->edited_bodies, inv->arena, row->target, 0);
    if (is_creation(row)) {
        ARRAY_PUSH(inv->rows, (ph_edit){.target = row->target, .key = ""});
    } else if (is_deletion(row)) {
        map_add(&inv->deleted, inv->arena, row->target, 0);
        restore_superseded_values(inv, row);
    } else {
        const ph_edit *removed =
            row->value.kind == PH_VALUE_NONE ? find_previous(inv, row, true) : NULL;
        if (removed && removed->value.kind == PH_VALUE_TABLE) {
            ARRAY_PUSH(inv->rows, *removed);
            restore_superseded_values(inv, row);
        } else {
            restore_value(inv, *row);
        }
    }
}

// Overrides

// An undo has the key that was edited, such as a mass, and a row has the key that stores it.
static bool undoes_row(ph_edit undo, const ph_edit *row, ph_arena *arena) {
    const char *stored_key = ph_key_resolve_alias(undo.key, arena);
    if (stored_key) undo.key = stored_key;
    return is_within_row(&undo, row);
}

static void end_override(inverter *inv, const char *target, const char *key) {
    ARRAY_PUSH(inv->rows, (ph_edit){target, PH_INHERIT_KEY, ph_value_text(key)});
}

// A member of a placed or nested instance follows its prefab again, unless an earlier override was
// kept.
static void end_member_override(inverter *inv, const ph_edit *row) {
    const char *suffix;
    parse_token(&inv->live->pending.identities, row->target, &suffix);
    if (!strchr(suffix, '/') || !row->key[0] || is_encoded_rename(row)) return;
    for (history_cursor c = find_recorded_edits(&inv->previous, row->target); advance_cursor(&c);) {
        const char *key = c.current.edit->key;
        const bool is_discarded = ph_patch_has(c.current.batch->rows, row->target, row->key) ||
                                  (ph_patch_has(c.current.batch->rows, row->target, key) &&
                                   ph_patch_has(inv->discarded, row->target, key));
        if (!is_discarded && undoes_row(*c.current.edit, row, inv->arena)) return;
    }
    end_override(inv, row->target, row->key);
}

static void revert_instance_edit(inverter *inv, const live_batch *batch,
                                 const instance_edit *edit) {
    for (history_cursor c = find_recorded_edits(&inv->undo, edit->target); advance_cursor(&c);) {
        if (c.current.batch == batch &&
            undoes_row(*c.current.edit, &(ph_edit){edit->target, .key = edit->key}, inv->arena))
            ARRAY_PUSH(inv->rows, *c.current.edit);
    }
    end_override(inv, edit->target, edit->key);
}

// The row stands for edits to the prefab, to spawned instances of it, or to both.
static void invert_prefab_row(inverter *inv, const ph_edit *row) {
    const live_edits *live = inv->live;
    bool has_prefab_edit = false;
    for (history_cursor c = find_recorded_edits(&inv->previous, row->target); advance_cursor(&c);)
        has_prefab_edit |= undoes_row(*c.current.edit, row, inv->arena);
    if (has_prefab_edit) {
        invert_row(inv, row);
        end_member_override(inv, row);
    }
    const char *level = ph_scene_project(live->pending.identities.document_scene)->scene_file;
    for (uint32_t i = live->done; i-- > 0;) {
        const live_batch *batch = &live->batches.items[i];
        if (!text_equal(batch->level, level) || !ph_patch_has(batch->rows, row->target, row->key))
            continue;
        for (uint32_t k = 0; k < batch->instance_edits.count; k++) {
            const instance_edit *edit = &batch->instance_edits.items[k];
            if (text_equal(edit->row_target, row->target) && text_equal(edit->key, row->key))
                revert_instance_edit(inv, batch, edit);
        }
    }
}

edit_span live_invert_rows(live_edits *live, edit_span rows, ph_arena *arena) {
    inverter inv = {live, .arena = arena, .discarded = create_patch_from(rows)};
    for (uint32_t i = 0; i < live->done; i++) {
        const live_batch *batch = &live->batches.items[i];
        add_to_history(&inv.previous, batch, batch->previous, arena);
        add_to_history(&inv.batch_rows, batch, get_patch_rows(batch->rows), arena);
        if (batch->instance_edits.count > 0) add_to_history(&inv.undo, batch, batch->undo, arena);
    }
    for (uint32_t i = rows.count; i-- > 0;) {
        const ph_edit *row = &rows.items[i];
        if (!ph_patch_has(live->pending.applied, row->target, row->key)) continue;
        if (is_encoded_prefab_target(&live->pending.identities, row->target)) {
            invert_prefab_row(&inv, row);
        } else {
            invert_row(&inv, row);
            end_member_override(&inv, row);
        }
    }
    inv.rows_by_target = index_rows_by_target((edit_span){inv.rows.items, inv.rows.count}, arena);
    for (uint32_t i = live->done; inv.deleted.count > 0 && i-- > 0;)
        recreate_subtrees(&inv, &live->batches.items[i]);
    for (uint32_t i = 0; inv.edited_bodies.count > 0 && i < live->done; i++)
        restore_body_joints(&inv, &live->batches.items[i]);
    // A joint needs both of its bodies.
    for (uint32_t i = 0; i < inv.joints.count; i++) ARRAY_PUSH(inv.rows, inv.joints.items[i]);
    ph_patch_destroy(inv.discarded);
    ARRAY_FREE(inv.joints);
    ARRAY_FREE(inv.previous.edits);
    ARRAY_FREE(inv.undo.edits);
    ARRAY_FREE(inv.batch_rows.edits);
    return finish_edit_list(&inv.rows, arena);
}
