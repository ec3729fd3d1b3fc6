#include "workbench/editing/live_member_edits.h"

#include "base/qualified_targets.h"
#include "workbench/document/prefab_operations.h"

#include <playhead/builtin.h>
#include <playhead/prefab.h>

// The prefab instances that the earlier edits of a batch have created or renamed.
typedef struct member_scan {
    const identity_table *table;
    ph_arena *arena;
    text_map instance_names;
} member_scan;

static bool is_member(const member_scan *scan, const char *target) {
    return is_authored_member(scan->table, target, scan->arena) ||
           (scan->instance_names.count > 0 && is_instanced_kind(target) && strchr(target, '/') &&
            map_has(&scan->instance_names, get_outermost_name(target, scan->arena)));
}

static bool is_instance(const member_scan *scan, const char *target) {
    const identity_table *table = scan->table;
    if (map_has(&scan->instance_names, get_name_part(target))) return true;
    const char *authored = find_document_target(table, target, scan->arena);
    ph_origin origin;
    if (authored)
        return ph_scene_origin(table->document_scene, authored, &origin, NULL) == PH_OK &&
               origin.prefab;
    const identity_id id = identity_find(table, SCOPE_WORLD, target);
    return id && identity_get(table, id)->prefab;
}

static void record_instance_name(member_scan *scan, const ph_edit *edit) {
    if (!parse_object_target(edit->target)) return;
    if (is_creation(edit) && ph_value_member(&edit->value, "prefab")) {
        map_add(&scan->instance_names, scan->arena, get_name_part(edit->target), 0);
    } else if (text_equal(edit->key, "name") && edit->value.kind == PH_VALUE_TEXT &&
               is_instance(scan, edit->target)) {
        map_add(&scan->instance_names, scan->arena, edit->value.text, 0);
    }
}

// After a `create_prefab` during play, the running object has no prefab to take a value from.
static bool clears_unlinked_value(const member_scan *scan, const ph_edit *edit) {
    const identity_table *table = scan->table;
    if (edit->value.kind != PH_VALUE_NONE || !is_value_key(edit->key) ||
        !identity_find(table, SCOPE_WORLD, edit->target) ||
        !is_authored_member(table, edit->target, scan->arena))
        return false;
    const char *target = find_document_target(table, edit->target, scan->arena);
    ph_value authored = {0};
    if (target)
        ph_scene_get(table->document_scene, target, edit->key, scan->arena, &authored, NULL);
    return authored.kind == PH_VALUE_TEXT;
}

ph_status check_member_edits(const identity_table *table, edit_span edits, ph_arena *arena,
                             ph_error *err) {
    member_scan scan = {table, .arena = arena};
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        if (clears_unlinked_value(&scan, edit) ||
            (edit->key[0] && !is_value_key(edit->key) && is_member(&scan, edit->target))) {
            ph_error_set(err, PH_CONFLICT,
                         "%.200s is part of a prefab instance or of tiles, so its %s changes only "
                         "in that file",
                         edit->target, edit->key);
            ph_error_locate(err, NULL, (ph_place){0}, edit->key);
            return PH_CONFLICT;
        }
        record_instance_name(&scan, edit);
    }
    return PH_OK;
}

static bool is_component_table_key(const char *key) {
    for (uint32_t i = 0; ph_builtin_get_component(i).key; i++) {
        if (text_equal(key, ph_builtin_get_component(i).key)) return true;
    }
    const char *type_name = text_strip_prefix(key, "components.");
    return type_name && !strchr(type_name, '.');
}

// Whether the pending creation of the instance has an override within the key of `edit`.
static bool has_creation_override(const pending_patch *pending, const ph_edit *edit,
                                  ph_arena *arena) {
    const char *instance = get_outermost_name(edit->target, arena);
    const char *member = text_relative_to(get_name_part(edit->target), instance, '/');
    const pending_view *view = pending_get_view(pending);
    const index_span found = multimap_find(&view->by_target, format_object_target(arena, instance));
    for (uint32_t i = 0; i < found.count; i++) {
        const ph_edit *row = &view->rows[found.items[i]];
        if (!is_creation(row)) continue;
        uint32_t count;
        const ph_override *overrides = ph_prefab_list_overrides(pending->identities.document_scene,
                                                                &row->value, arena, &count);
        for (uint32_t k = 0; k < count; k++) {
            if (text_equal(overrides[k].member, member) &&
                text_relative_to(overrides[k].key, edit->key, '.'))
                return true;
        }
    }
    return false;
}

static bool has_written_override(const pending_patch *pending, const ph_edit *edit,
                                 override_cache *cache, ph_arena *arena) {
    const identity_table *table = &pending->identities;
    const char *target = find_document_target(table, edit->target, arena);
    if (!target) return has_creation_override(pending, edit, arena);
    return document_list_overrides(table->document, table->level, target, edit->key, cache, arena)
               .count > 0;
}

// Appends a revert of `key` if `value` is null, or of each null within it.
static void append_reverts(edit_list *edits, const char *target, const char *key,
                           const ph_value *value, ph_arena *arena) {
    if (value->kind == PH_VALUE_NONE)
        ARRAY_PUSH(*edits, (ph_edit){target, PH_REVERT_KEY, ph_value_text(key)});
    for (uint32_t i = 0; value->kind == PH_VALUE_TABLE && i < value->count; i++) {
        const ph_member *member = &value->members[i];
        append_reverts(edits, target, ph_arena_format(arena, "%s.%s", key, member->key),
                       &member->value, arena);
    }
}

edit_span add_member_reverts(const pending_patch *pending, edit_span edits, ph_arena *arena) {
    member_scan scan = {&pending->identities, .arena = arena};
    override_cache cache = {0};
    edit_list result = {0};
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        // The null itself validates the key, and clears a value whose table the prefab lacks.
        ARRAY_PUSH(result, *edit);
        record_instance_name(&scan, edit);
        const bool is_null = edit->value.kind == PH_VALUE_NONE;
        if ((!is_null && edit->value.kind != PH_VALUE_TABLE) || !is_value_key(edit->key) ||
            !is_member(&scan, edit->target))
            continue;
        // The removal of a table with no override is valid, and stays pending.
        if (is_null && is_component_table_key(edit->key)) {
            if (!has_written_override(pending, edit, &cache, arena)) continue;
            result.count--;
        }
        append_reverts(&result, edit->target, edit->key, &edit->value, arena);
    }
    ph_arena_free(&cache.arena);
    return finish_edit_list(&result, arena);
}
