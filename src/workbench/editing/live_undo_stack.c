#include "workbench/editing/live_undo_stack.h"

#include "base/qualified_targets.h"

#include <playhead/prefab.h>

static void truncate_batches(live_edits *live, uint32_t first) {
    while (live->batches.count > first) {
        live_batch *batch = &live->batches.items[--live->batches.count];
        ph_arena_free(&batch->arena);
        ph_arena_free(&batch->checkpoint.arena);
        ph_patch_destroy(batch->rows);
        ARRAY_FREE(batch->bindings);
        ARRAY_FREE(batch->instance_edits);
    }
    live->done = PH_MIN(live->done, first);
}

void live_drop_redo(live_edits *live) { truncate_batches(live, live->done); }

void live_begin_play(live_edits *live, const ph_scene *played_scene) {
    live->earlier = create_patch_from(get_patch_rows(live->pending.rows));
    identities_add_played(&live->pending.identities, played_scene);
}

void live_end_play(live_edits *live) {
    if (!live->earlier) return;
    truncate_batches(live, 0);
    ARRAY_FREE(live->batches);
    live->may_merge = false;
    ph_patch_destroy(live->earlier);
    live->earlier = NULL;
    pending_assign(&live->pending, get_patch_rows(live->pending.rows));
    identities_end_play(&live->pending.identities);
}

bool live_focus_level(live_edits *live, const char *level) {
    identity_table *table = &live->pending.identities;
    if (!identities_focus(table, level)) return false;
    if (live->earlier) identities_add_played(table, table->document_scene);
    return true;
}

bool live_has_instance_edit(const live_edits *live, const char *target, const char *key) {
    for (uint32_t i = 0; i < live->done; i++) {
        const live_batch *batch = &live->batches.items[i];
        for (uint32_t k = 0; k < batch->instance_edits.count; k++) {
            const instance_edit *edit = &batch->instance_edits.items[k];
            if (text_equal(edit->target, target) && (!key || text_equal(edit->key, key)) &&
                ph_patch_has(live->pending.rows, edit->row_target, edit->key))
                return true;
        }
    }
    return false;
}

// Recording a batch

// Does nothing for what a prefab instance contains, which has no identity of its own.
static void bind_world_target(identity_table *table, live_batch *batch, const char *encoded_target,
                              const char *target) {
    const char *suffix;
    const identity_id id = parse_token(table, encoded_target, &suffix);
    if (suffix[0]) return;
    const identity_id holder = target ? identity_find(table, SCOPE_WORLD, target) : 0;
    const char *before = identity_get(table, id)->targets[SCOPE_WORLD];
    const char *former_last_target = before ? NULL : identity_get(table, id)->last_target;
    identity_bind(table, SCOPE_WORLD, id, target);
    const char *after = identity_get(table, id)->targets[SCOPE_WORLD];
    if (holder && holder != id)
        ARRAY_PUSH(batch->bindings, (name_binding){holder, .before = after});
    ARRAY_PUSH(batch->bindings, (name_binding){id, before, after, former_last_target});
}

// The world renames "hut/door" with "hut". It has an identity of its own in a prefab instance's
// live copy. An object outside the instance's subtree keeps its name.
static void bind_contained_targets(identity_table *table, live_batch *batch,
                                   const live_change *change, const char *old_target,
                                   const char *new_target, ph_arena *arena) {
    text_map subtree_names = {0};
    for (uint32_t i = 0; i < change->objects.count; i++)
        map_add(&subtree_names, arena, get_text(&change->objects.items[i], "0"), 0);
    const index_span ids = multimap_find(&table->nested, get_outermost_name(old_target, arena));
    text_map visited = {0};
    for (uint32_t i = 0; i < ids.count; i++) {
        const identity_id id = ids.items[i];
        const char *encoded_target = format_encoded_target(table, id, arena);
        if (!map_add(&visited, arena, encoded_target, 0)) continue;
        const char *target = identity_get(table, id)->targets[SCOPE_WORLD];
        const char *inner = target ? text_relative_to(target, old_target, '/') : NULL;
        if (!inner || !inner[0]) continue;
        if (change->action == LIVE_EDIT && parse_object_target(target) &&
            !map_has(&subtree_names, get_name_part(target)))
            continue;
        bind_world_target(table, batch, encoded_target,
                          ph_arena_format(arena, "%s/%s", new_target, inner));
    }
}

static ph_edit encode_joint_bodies(identity_table *table, ph_edit joint, ph_arena *arena) {
    static const char *const keys[] = {"a", "b"};
    for (size_t i = 0; i < PH_COUNT(keys); i++) {
        const char *name = get_text(&joint.value, keys[i]);
        if (!name[0]) continue;
        const ph_edit body = {format_object_target(arena, name), .key = ""};
        name = get_name_part(encode_edit(table, SCOPE_WORLD, body, arena).target);
        joint.value =
            table_with(arena, joint.value, (ph_member)MEMBER(keys[i], ph_value_text(name)));
    }
    return joint;
}

// Call it before the batch's names are bound. It omits the targets that the batch renames, for
// which `undo` has names from both before and after.
static void encode_undo(identity_table *table, live_batch *batch) {
    const ph_edit *edits = batch->undo.items;
    ph_edit *encoded = PH_ARENA_NEW(&batch->arena, ph_edit, batch->undo.count);
    text_map renamed = {0};
    for (uint32_t i = 0; i < batch->undo.count; i++) {
        if (text_equal(edits[i].key, "name")) map_add(&renamed, &batch->arena, edits[i].target, i);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->undo.count; i++) {
        if (is_deletion(&edits[i]) || map_has(&renamed, edits[i].target) ||
            text_equal(edits[i].target, PH_EDIT_LOG_TARGET))
            continue;
        const ph_edit edit = is_joint_row(&edits[i])
                                 ? encode_joint_bodies(table, edits[i], &batch->arena)
                                 : edits[i];
        const ph_edit row = encode_edit(table, SCOPE_WORLD, edit, &batch->arena);
        encoded[count++] = encode_member_id(table, row, &batch->arena);
    }
    batch->previous = (edit_span){encoded, count};
}

// The undo of a deletion creates every descendant, so it lists all that the batch deleted.
static void record_deleted_descendants(live_edits *live, live_batch *batch, edit_list *deletions) {
    for (uint32_t i = batch->previous.count; i-- > 0;) {
        const ph_edit *row = &batch->previous.items[i];
        const char *suffix;
        const identity_id id = parse_token(&live->pending.identities, row->target, &suffix);
        if (!is_creation(row)) continue;
        identity *deleted = &live->pending.identities.entries.items[id - 1];
        deleted->was_deleted_live = true;
        if (suffix[0] || !deleted->targets[SCOPE_WORLD]) continue;
        bind_world_target(&live->pending.identities, batch, row->target, NULL);
        // The document has it elsewhere, under another name or not at all, so the parent's
        // deletion does not cover its rows.
        if (batch->action == LIVE_EDIT &&
            (ph_patch_has(live->pending.applied, row->target, "") ||
             ph_patch_has(live->pending.applied, row->target, "parent") ||
             ph_patch_has(live->pending.applied, row->target, RENAME_KEY)))
            ARRAY_PUSH(*deletions, (ph_edit){.target = row->target, .key = ""});
    }
}

// Encodes the values of the last `count` rows, whose targets are encoded already, and zeroes it.
static void encode_created_tables(identity_table *table, edit_list *rows, uint32_t *count,
                                  ph_arena *arena) {
    for (; *count > 0; --*count) {
        ph_edit *row = &rows->items[rows->count - *count];
        *row = encode_edit(table, SCOPE_WORLD, *row, arena);
    }
}

// Whether a file has the instance, or will have once its creation is kept.
static bool is_authored_instance(const identity_table *table, const char *target) {
    const identity_id id = identity_find(table, SCOPE_WORLD, target);
    const identity *entry = id ? identity_get(table, id) : NULL;
    // The undo of a deletion gives a placed instance a new handle.
    return (entry && (entry->was_created_live ||
                      (entry->was_deleted_live && entry->targets[SCOPE_PLAYED]))) ||
           (scene_has_target(table->document_scene, target) &&
            !scene_has_target(table->played_scene, target));
}

// No file has an instance that the game spawned, so an edit to it gets the row of its prefab.
// Returns false for any other edit.
static bool encode_instance_edit(identity_table *table, live_batch *batch, ph_edit edit,
                                 const ph_value *description, bool reverts, ph_edit *row) {
    ph_arena *arena = &batch->arena;
    const ph_instance_member member = {get_text(description, "prefab_target"),
                                       .instance = get_text(description, "instance")};
    if (!get_prefab_member(member.prefab_target)) return false;
    const char *instance = format_object_target(arena, member.instance);
    if (is_authored_instance(table, instance) || is_in_tile_map(table, instance, arena))
        return false;
    *row = encode_edit(table, SCOPE_WORLD, ph_prefab_convert_edit(&member, edit, arena), arena);
    ARRAY_PUSH(batch->instance_edits,
               (instance_edit){ph_arena_format(arena, "%s", edit.target),
                               ph_arena_format(arena, "%s", row->key), row->target,
                               reverts ? (ph_value){0} : ph_value_copy(arena, &edit.value)});
    return true;
}

static void record_rows(live_edits *live, live_batch *batch, const live_change *change) {
    identity_table *table = &live->pending.identities;
    encode_undo(table, batch);
    ph_arena arena = {0};
    edit_list rows = {0};
    uint32_t deferred_count = 0;
    const edit_span edits = change->action == LIVE_EDIT ? change->offered : change->edits;
    for (uint32_t i = 0; i < edits.count; i++) {
        const ph_edit edit = edits.items[i];
        // Consecutive creations may refer to one another, so their tables wait for all their names.
        const bool defers_table = change->action == LIVE_EDIT && is_creation(&edit);
        if (!defers_table) encode_created_tables(table, &rows, &deferred_count, &arena);
        ph_edit row;
        if (i < change->members.count &&
            encode_instance_edit(table, batch, edit, &change->members.items[i],
                                 text_equal(change->edits.items[i].key, PH_REVERT_KEY), &row)) {
            ARRAY_PUSH(rows, row);
            continue;
        }
        const ph_member prefab = MEMBER("prefab", get_value(&edit.value, "prefab"));
        const ph_edit named = {edit.target, edit.key,
                               defers_table ? ph_value_table(&prefab, 1) : edit.value};
        row = change->action == LIVE_EDIT ? encode_live_edit(table, named, &arena)
                                          : change->steps[i].row;
        if (defers_table) row.value = edit.value;
        deferred_count += defers_table;
        const char *target;
        if (get_target_after(&row, &edit, &arena, &target))
            bind_world_target(table, batch, row.target, target);
        if (is_encoded_rename(&row) && edit.value.kind == PH_VALUE_TEXT) {
            bind_contained_targets(table, batch, change, edit.target,
                                   replace_target_name(edit.target, edit.value.text, &arena),
                                   &arena);
        }
        ARRAY_PUSH(rows, row);
    }
    encode_created_tables(table, &rows, &deferred_count, &arena);
    edit_list deletions = {0};
    record_deleted_descendants(live, batch, &deletions);
    for (uint32_t i = 0; change->action == LIVE_EDIT && i < rows.count + deletions.count; i++)
        assign_row_level(table, i < rows.count ? &rows.items[i] : &deletions.items[i - rows.count]);
    batch->rows = create_patch_from((edit_span){deletions.items, deletions.count});
    const edit_span own =
        change->action == LIVE_DISCARD ? change->discarded : (edit_span){rows.items, rows.count};
    ph_patch_add(batch->rows, own.items, own.count);
    ARRAY_FREE(deletions);
    ARRAY_FREE(rows);
    ph_arena_free(&arena);
}

static void apply_batch_rows(live_edits *live, const live_batch *batch) {
    const edit_span rows = get_patch_rows(batch->rows);
    if (batch->action == LIVE_DISCARD) {
        pending_remove(&live->pending, rows);
        return;
    }
    ph_patch_add(live->pending.applied, rows.items, rows.count);
    if (batch->action != LIVE_EDIT) return;
    identities_focus(&live->pending.identities, batch->level);
    pending_add(&live->pending, rows);
    identities_focus(&live->pending.identities, NULL);
}

static void replay_batch(live_edits *live, live_batch *batch) {
    const pending_patch *pending = &live->pending;
    const edit_span rows = get_patch_rows(batch->rows);
    batch_checkpoint *before = &batch->checkpoint;
    ph_arena_free(&before->arena);
    before->rows = checkpoint_create(pending->rows, batch->rows, &before->arena);
    before->applied = checkpoint_create(pending->applied, batch->rows, &before->arena);
    apply_batch_rows(live, batch);
    before->is_valid = checkpoint_is_restorable(&before->rows, pending->rows, rows) &&
                       checkpoint_is_restorable(&before->applied, pending->applied, rows);
}

// Replaces `later` with `earlier`, which then undoes both batches unless the later one changed a
// row before its suffix.
static void merge_checkpoints(batch_checkpoint *later, batch_checkpoint earlier) {
    earlier.is_valid &= later->is_valid && later->rows.kept_count >= earlier.rows.kept_count &&
                        later->applied.kept_count >= earlier.applied.kept_count;
    ph_arena_free(&later->arena);
    *later = earlier;
}

static bool sets_same_keys(edit_span first, edit_span second) {
    for (uint32_t i = 0; first.count == second.count && i < first.count; i++) {
        const ph_edit a = first.items[i], b = second.items[i];
        if (a.value.kind == PH_VALUE_TABLE || !a.key[0] || !text_equal(a.key, b.key) ||
            !text_equal(a.target, b.target))
            return false;
    }
    return first.count == second.count;
}

void live_add(live_edits *live, const live_change *change) {
    live_drop_redo(live);
    live_batch *last =
        change->merges && live->may_merge ? &live->batches.items[live->done - 1] : NULL;
    // A drag sets the same keys repeatedly, so only their first and last values are stored.
    const bool replaces = last && last->bindings.count == 0 &&
                          text_equal(last->level, change->level) &&
                          sets_same_keys(last->edits, change->edits);
    live_batch batch = {change->action, .joins = replaces ? last->joins : last || change->joins};
    batch.level = ph_arena_format(&batch.arena, "%s", change->level);
    batch.edits = copy_edits(&batch.arena, change->edits);
    batch.undo = copy_edits(&batch.arena, replaces ? last->undo : change->undo);
    batch.anchors = ph_value_copy(&batch.arena, replaces ? &last->anchors : &change->anchors);
    if (live_focus_level(live, change->level)) {
        record_rows(live, &batch, change);
    } else {
        batch.rows = ph_patch_create();
    }
    identities_focus(&live->pending.identities, NULL);
    const batch_checkpoint replaced = replaces ? last->checkpoint : (batch_checkpoint){0};
    if (replaces) last->checkpoint = (batch_checkpoint){0};
    truncate_batches(live, live->done - replaces);
    ARRAY_PUSH(live->batches, batch);
    live->done++;
    live->may_merge = change->action == LIVE_EDIT;
    live_batch *added = &live->batches.items[live->done - 1];
    replay_batch(live, added);
    if (replaces) merge_checkpoints(&added->checkpoint, replaced);
}

typedef struct withdrawal {
    edit_span rows;
    text_multimap by_target; // indices in `rows`
    bool are_kept;
} withdrawal;

static bool is_withdrawn(const withdrawal *w, const ph_edit *row) {
    const index_span found = multimap_find(&w->by_target, row->target);
    for (uint32_t i = 0; i < found.count; i++) {
        const ph_edit *withdrawn = &w->rows.items[found.items[i]];
        if (text_equal(row->key, withdrawn->key) ||
            (w->are_kept && withdrawn->value.kind == PH_VALUE_NONE &&
             is_within_row(row, withdrawn)))
            return true;
    }
    return false;
}

static edit_span list_withdrawn_rows(const withdrawal *w, const ph_patch *patch, ph_arena *arena) {
    const edit_span rows = get_patch_rows(patch);
    edit_list withdrawn = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        if (is_withdrawn(w, row)) ARRAY_PUSH(withdrawn, *row);
    }
    return finish_edit_list(&withdrawn, arena);
}

static void withdraw_from(const withdrawal *w, ph_patch *patch, ph_arena *arena) {
    const edit_span rows = list_withdrawn_rows(w, patch, arena);
    ph_patch_remove(patch, rows.items, rows.count);
}

void live_withdraw(live_edits *live, edit_span rows, bool are_kept) {
    ph_arena arena = {0};
    const withdrawal w = {rows, index_rows_by_target(rows, &arena), are_kept};
    for (uint32_t i = 0; i < live->done; i++) {
        if (live->batches.items[i].action != LIVE_DISCARD)
            withdraw_from(&w, live->batches.items[i].rows, &arena);
    }
    if (live->earlier) withdraw_from(&w, live->earlier, &arena);
    pending_remove(&live->pending,
                   are_kept ? list_withdrawn_rows(&w, live->pending.rows, &arena) : rows);
    live->may_merge = false;
    live->needs_replay = true;
    ph_arena_free(&arena);
}

// Migration

static edit_span migrate_edits(const identity_table *table, edit_span edits, ph_arena *arena) {
    return copy_edits(arena, migrate_rows(table, edits, arena));
}

void live_migrate(live_edits *live) {
    const identity_table *table = &live->pending.identities;
    for (uint32_t i = 0; i < live->batches.count; i++) {
        live_batch *batch = &live->batches.items[i];
        batch->edits = migrate_edits(table, batch->edits, &batch->arena);
        batch->undo = migrate_edits(table, batch->undo, &batch->arena);
        batch->previous = migrate_rows(table, batch->previous, &batch->arena);
        migrate_patch(&batch->rows, table);
        for (uint32_t k = 0; k < batch->instance_edits.count; k++) {
            instance_edit *edit = &batch->instance_edits.items[k];
            edit->key =
                migrate_edit(table, (ph_edit){edit->target, .key = edit->key}, &batch->arena).key;
        }
    }
    if (live->earlier) migrate_patch(&live->earlier, table);
    migrate_patch(&live->pending.applied, table);
    migrate_patch(&live->pending.rows, table);
    live->pending.needs_full_log = live->needs_replay = true;
}

// Undo and redo

// Returns the value of `done` after one undo or redo step.
static uint32_t find_step_end(const live_edits *live, bool backwards) {
    uint32_t index = live->done;
    do index += backwards ? -1 : 1;
    while (index < live->batches.count && live->batches.items[index].joins);
    return index;
}

static ph_value list_anchors(const live_edits *live, uint32_t first, uint32_t end,
                             ph_arena *arena) {
    value_list anchors = {0};
    for (uint32_t index = first; index < end; index++) {
        const live_batch *batch = &live->batches.items[index];
        for (uint32_t i = 0; i < batch->anchors.count; i++)
            ARRAY_PUSH(anchors, batch->anchors.items[i]);
    }
    return list_finish(&anchors, arena);
}

ph_value live_get_step_anchors(const live_edits *live, bool backwards, ph_arena *arena) {
    const uint32_t end = find_step_end(live, backwards);
    return list_anchors(live, PH_MIN(live->done, end), PH_MAX(live->done, end), arena);
}

ph_value live_get_done_anchors(const live_edits *live, ph_arena *arena) {
    return list_anchors(live, 0, live->done, arena);
}

edit_span live_step(const live_edits *live, bool backwards, ph_arena *arena) {
    edit_list edits = {0};
    for (uint32_t index = live->done, end = find_step_end(live, backwards); index != end;) {
        const live_batch *batch = &live->batches.items[backwards ? --index : index++];
        const edit_span part = backwards ? batch->undo : batch->edits;
        for (uint32_t i = 0; i < part.count; i++) {
            ph_edit edit = part.items[i];
            edit.target =
                format_level_target((level_target){batch->level, .target = edit.target}, arena);
            ARRAY_PUSH(edits, edit);
        }
    }
    return finish_edit_list(&edits, arena);
}

static void rebind_names(identity_table *table, const live_batch *batch, bool backwards) {
    for (uint32_t i = 0, count = batch->bindings.count; i < count; i++) {
        const name_binding *binding = &batch->bindings.items[backwards ? count - 1 - i : i];
        identity_bind(table, SCOPE_WORLD, binding->id,
                      backwards ? binding->before : binding->after);
        if (backwards && binding->former_last_target)
            table->entries.items[binding->id - 1].last_target = binding->former_last_target;
    }
}

static bool restore_checkpoint(pending_patch *pending, const batch_checkpoint *checkpoint) {
    return checkpoint->is_valid && checkpoint_restore(&checkpoint->rows, pending->rows, pending) &&
           checkpoint_restore(&checkpoint->applied, pending->applied, NULL);
}

// An undo may restore values that the game wrote, so the patch follows from the steps rather than
// from the edits that undo them.
void live_commit_step(live_edits *live, bool backwards) {
    for (const uint32_t end = find_step_end(live, backwards); live->done != end;) {
        live_batch *batch = &live->batches.items[backwards ? --live->done : live->done++];
        rebind_names(&live->pending.identities, batch, backwards);
        if (live->needs_replay) continue;
        if (backwards) {
            live->needs_replay = !restore_checkpoint(&live->pending, &batch->checkpoint);
        } else {
            replay_batch(live, batch);
        }
    }
    live->may_merge = false;
    if (!live->needs_replay) return;
    live->needs_replay = false;
    pending_assign(&live->pending, get_patch_rows(live->earlier));
    for (uint32_t i = 0; i < live->done; i++) replay_batch(live, &live->batches.items[i]);
}
