#include "workbench/editing/live_prefabs.h"

#include "base/qualified_targets.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/workbench_state.h"

#include <playhead/prefab.h>

// Replaces the overrides from index `first` on that `edit` covers. With no value it only removes
// them.
static void add_override(edit_list *overrides, uint32_t first, ph_edit edit, ph_arena *arena) {
    for (uint32_t i = overrides->count; edit.value.kind != PH_VALUE_TABLE && i-- > first;) {
        if (text_equal(overrides->items[i].target, edit.target) &&
            is_override_selected(&overrides->items[i], edit.target, edit.key, arena))
            ARRAY_REMOVE(*overrides, i);
    }
    if (edit.value.kind != PH_VALUE_NONE) ARRAY_PUSH(*overrides, edit);
}

// Lists the pending edits of the members of the running level's instances.
static edit_list list_member_edits(const live_edits *live) {
    const pending_patch *pending = &live->pending;
    const edit_span rows = get_patch_rows(pending->rows);
    edit_list edits = {0};
    for (uint32_t i = 0; i < rows.count; i++) {
        const ph_edit *row = &pending_get_view(pending)->rows[i];
        if (strchr(row->target, '/') && is_value_key(row->key) &&
            !pending_is_unapplied(pending, &rows.items[i]) && pending_is_in_shown_level(pending, i))
            ARRAY_PUSH(edits, *row);
    }
    for (uint32_t i = 0; i < live->done; i++) {
        const live_batch *batch = &live->batches.items[i];
        for (uint32_t k = 0; k < batch->instance_edits.count; k++) {
            const instance_edit *found = &batch->instance_edits.items[k];
            if (ph_patch_has(batch->rows, found->row_target, found->key) &&
                ph_patch_has(pending->rows, found->row_target, found->key))
                ARRAY_PUSH(edits, (ph_edit){found->target, found->key, found->value});
        }
    }
    return edits;
}

edit_span list_current_overrides(ph_workbench *workbench, ph_value targets, const char *key,
                                 ph_arena *arena) {
    edit_list pending =
        workbench->play ? list_member_edits(&workbench->editing.live) : (edit_list){0};
    text_multimap by_instance = {0};
    for (uint32_t i = 0; i < pending.count; i++)
        multimap_add(&by_instance, arena, get_outermost_name(pending.items[i].target, arena), i);
    edit_list overrides = {0};
    override_cache cache = {0};
    for (const ph_value *target = targets.items; target != targets.items + targets.count;
         target++) {
        const uint32_t first = overrides.count;
        const override_list written = document_list_overrides(
            workbench->editing.document, workbench->status.level, target->text, key, &cache, arena);
        for (uint32_t i = 0; i < written.count; i++) ARRAY_PUSH(overrides, written.items[i].edit);
        const index_span found =
            multimap_find(&by_instance, get_outermost_name(target->text, arena));
        for (uint32_t i = 0; i < found.count; i++) {
            const ph_edit *edit = &pending.items[found.items[i]];
            if (is_override_selected(edit, target->text, key, arena))
                add_override(&overrides, first, *edit, arena);
        }
    }
    ARRAY_FREE(pending);
    const edit_span result = finish_edit_list(&overrides, arena);
    ph_arena_free(&cache.arena);
    return result;
}

// Inspection

static bool is_overridden(edit_span overrides, const char *target, const char *key,
                          ph_arena *arena) {
    for (const ph_edit *edit = overrides.items; edit != overrides.items + overrides.count; edit++) {
        if (text_equal(edit->target, target) && is_override_selected(edit, target, key, arena))
            return true;
    }
    return false;
}

ph_value mark_overridden_rows(ph_value sections, const char *target, edit_span overrides,
                              ph_arena *arena) {
    ph_value *marked = PH_ARENA_NEW(arena, ph_value, sections.count);
    for (uint32_t i = 0; i < sections.count; i++) {
        const ph_value rows = get_array(&sections.items[i], "rows");
        ph_value *items = PH_ARENA_NEW(arena, ph_value, rows.count);
        for (uint32_t k = 0; k < rows.count; k++) {
            const ph_value *row = &rows.items[k];
            const ph_member mark = MEMBER(
                "overridden",
                ph_value_bool(is_overridden(overrides, target, get_text(row, "key"), arena)));
            // An override replaces a whole array, so the row of an item has no mark.
            items[k] = ph_value_member(row, "path") ? *row : table_with(arena, *row, mark);
        }
        marked[i] = table_with(arena, sections.items[i],
                               (ph_member)MEMBER("rows", ph_value_array(items, rows.count)));
    }
    return ph_value_array(marked, sections.count);
}

ph_value list_override_keys(const char *target, edit_span overrides, ph_arena *arena) {
    value_list keys = {0};
    for (const ph_edit *edit = overrides.items; edit != overrides.items + overrides.count; edit++) {
        const char *member =
            text_relative_to(get_name_part(edit->target), get_name_part(target), '/');
        if (member && member[0])
            ARRAY_PUSH(keys, ph_value_text(ph_arena_format(arena, "%s.%s", member, edit->key)));
    }
    return list_finish(&keys, arena);
}

// Pending rows

void add_prefab_propagation(const live_edits *live, const ph_edit *row, const ph_edit *edit,
                            edit_list *edits, ph_arena *arena) {
    const uint32_t first = edits->count;
    for (uint32_t i = 0; get_prefab_member(edit->target) && i < live->done; i++) {
        const live_batch *batch = &live->batches.items[i];
        for (uint32_t k = 0; k < batch->instance_edits.count; k++) {
            const instance_edit *found = &batch->instance_edits.items[k];
            if (!text_equal(found->row_target, row->target) || !text_equal(found->key, row->key) ||
                !ph_patch_has(batch->rows, row->target, row->key))
                continue;
            if (edits->count == first) ARRAY_PUSH(*edits, *edit);
            const level_target address = {batch->level, .target = found->target};
            ARRAY_PUSH(*edits, (ph_edit){format_level_target(address, arena), PH_INHERIT_KEY,
                                         ph_value_text(found->key)});
        }
    }
}

ph_edit convert_override_removal(const identity_table *table, ph_edit edit, override_cache *cache,
                                 ph_arena *arena) {
    const ph_scene *scene = table->document_scene;
    ph_origin origin;
    ph_value authored = {0};
    if (edit.value.kind != PH_VALUE_NONE || !is_value_key(edit.key) ||
        ph_scene_origin(scene, edit.target, &origin, NULL) != PH_OK || !origin.placement)
        return edit;
    ph_scene_get(scene, edit.target, edit.key, arena, &authored, NULL);
    const bool removes_prefab_table =
        authored.kind == PH_VALUE_TABLE &&
        document_list_overrides(table->document, table->level, edit.target, edit.key, cache, arena)
                .count == 0;
    return removes_prefab_table ? edit
                                : (ph_edit){edit.target, PH_REVERT_KEY, ph_value_text(edit.key)};
}
