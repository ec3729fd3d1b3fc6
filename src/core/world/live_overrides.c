#include "core/world/live_overrides.h"

#include "base/qualified_targets.h"
#include "core/scene/builtin_components.h"
#include "core/world/world_internal.h"

#include <playhead/prefab.h>

const char *get_key_synonym(const char *key, ph_arena *arena) {
    const char *inner = NULL;
    const component_descriptor *component = component_find(key, &inner);
    const char *synonym = component_find_synonym(component, inner);
    return synonym ? ph_arena_format(arena, "%s.%s", component->key, synonym) : NULL;
}

bool is_within_key(const char *key, const char *outer, ph_arena *arena) {
    const char *synonym = get_key_synonym(outer, arena);
    return text_relative_to(key, outer, '.') || (synonym && text_equal(key, synonym));
}

bool edit_sets_key(const ph_edit *edit, const char *key) {
    const char *inner = edit->key[0] ? text_relative_to(key, edit->key, '.') : NULL;
    return inner && (edit->value.kind != PH_VALUE_TABLE || ph_value_at(&edit->value, inner));
}

static void add_override(live_overrides *overrides, stored_edit stored) {
    ph_arena *arena = &overrides->arena;
    multimap_add(&overrides->by_instance, arena, get_outermost_name(stored.edit.target, arena),
                 overrides->edits.count);
    ARRAY_PUSH(overrides->edits, stored);
}

// Returns the indices of the edits in the outermost instance around `target`.
static index_span find_instance_edits(live_overrides *overrides, const char *target) {
    if (overrides->edits.count == 0) return (index_span){0};
    return multimap_find(&overrides->by_instance, get_outermost_name(target, &overrides->arena));
}

// Renaming an instance renames its members.
static void follow_rename(live_overrides *overrides, const ph_edit *rename) {
    ph_arena *arena = &overrides->arena;
    const index_span found = find_instance_edits(overrides, rename->target);
    for (uint32_t i = 0; i < found.count; i++) {
        stored_edit stored = overrides->edits.items[found.items[i]];
        const char *member =
            text_relative_to(get_name_part(stored.edit.target), get_name_part(rename->target), '/');
        if (!stored.edit.key || !member || !member[0]) continue;
        overrides->edits.items[found.items[i]].edit.key = NULL;
        stored.edit.target = replace_target_name(
            stored.edit.target, ph_arena_format(arena, "%s/%s", rename->value.text, member), arena);
        add_override(overrides, stored);
    }
}

static bool is_revert(const ph_edit *edit) {
    return edit->value.kind == PH_VALUE_TEXT && text_equal(edit->key, PH_REVERT_KEY);
}

// It also ends the reverts of `key`.
static void end_overrides(live_overrides *overrides, const char *target, const char *key) {
    const index_span found = find_instance_edits(overrides, target);
    for (uint32_t i = 0; i < found.count; i++) {
        ph_edit *edit = &overrides->edits.items[found.items[i]].edit;
        if (edit->key && text_equal(edit->target, target) &&
            is_within_key(is_revert(edit) ? edit->value.text : edit->key, key, &overrides->arena))
            edit->key = NULL;
    }
}

void live_overrides_update(live_overrides *overrides, const ph_world *world) {
    const stored_edit_span log = read_stored_edits_since(&world->tables, COLUMN_LEVEL_EDITS,
                                                         overrides->log_size, &overrides->arena);
    overrides->log_size = store_row_count(&world->tables.store, COLUMN_LEVEL_EDITS);
    const char *level = ph_scene_project(world->scene)->scene_file;
    for (const stored_edit *stored = log.items; stored != log.items + log.count; stored++) {
        const ph_edit *edit = &stored->edit;
        if (stored->is_from_file || !text_equal(stored->level, level)) continue;
        if (edit->value.kind == PH_VALUE_TEXT && text_equal(edit->key, "name")) {
            follow_rename(overrides, edit);
        } else if (edit->value.kind == PH_VALUE_TEXT && text_equal(edit->key, PH_INHERIT_KEY)) {
            end_overrides(overrides, edit->target, edit->value.text);
        } else if (strchr(edit->target, '/')) {
            if (is_revert(edit)) end_overrides(overrides, edit->target, edit->value.text);
            add_override(overrides, *stored);
        }
    }
}

void live_overrides_clear(live_overrides *overrides) {
    ARRAY_FREE(overrides->edits);
    ph_arena_free(&overrides->arena);
    *overrides = (live_overrides){0};
}

static bool reverts_key(const ph_edit *edit, const char *key) {
    return is_revert(edit) && text_relative_to(key, edit->value.text, '.');
}

static bool has_matching_edit(live_overrides *overrides, const char *target, const char *key,
                              uint64_t spawn_tick, bool (*matches)(const ph_edit *, const char *)) {
    const index_span found = find_instance_edits(overrides, target);
    for (uint32_t i = 0; i < found.count; i++) {
        const stored_edit *stored = &overrides->edits.items[found.items[i]];
        if (stored->edit.key && stored->tick >= spawn_tick &&
            text_equal(stored->edit.target, target) && matches(&stored->edit, key))
            return true;
    }
    return false;
}

bool live_overrides_contain(live_overrides *overrides, const char *target, const char *key,
                            uint64_t spawn_tick) {
    return has_matching_edit(overrides, target, key, spawn_tick, edit_sets_key);
}

bool live_overrides_revert(live_overrides *overrides, const char *target, const char *key,
                           uint64_t spawn_tick) {
    return has_matching_edit(overrides, target, key, spawn_tick, reverts_key);
}
