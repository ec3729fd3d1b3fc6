#include "workbench/editing/file_changes.h"

#include "base/qualified_targets.h"
#include "base/value_match.h"

#include <playhead/builtin.h>
#include <playhead/embed.h>
#include <playhead/prefab.h>

static const char *get_scene_file(const ph_scene *scene) {
    return ph_scene_project(scene)->scene_file;
}

static const ph_scene *find_scene(const scene_baseline *baseline, const char *file) {
    for (uint32_t i = 0; i < baseline->count; i++) {
        if (text_equal(get_scene_file(baseline->items[i]), file)) return baseline->items[i];
    }
    return NULL;
}

void baseline_extend(scene_baseline *baseline, const identity_table *identities) {
    for (uint32_t i = 0; i < identities->indices.count; i++) {
        const identity_index *index = &identities->indices.items[i];
        if (!index->played_scene || find_scene(baseline, index->scene_file)) continue;
        const ph_scene *scene = document_get_level(identities->document, index->scene_file, NULL);
        if (scene) ARRAY_PUSH(*baseline, ph_scene_retain(scene));
    }
}

void baseline_free(scene_baseline *baseline) {
    for (uint32_t i = 0; i < baseline->count; i++) ph_scene_release(baseline->items[i]);
    ARRAY_FREE(*baseline);
}

typedef struct prefab_changes {
    edit_span edits;
    text_map by_label; // an index in `edits`
} prefab_changes;

static prefab_changes diff_prefabs(const scene_baseline *baseline, identity_table *identities,
                                   const char *level, ph_arena *arena) {
    prefab_changes changes = {0};
    // A prefab may need the materials of the level that spawns it.
    identities_focus(identities, level);
    const ph_scene *after = identities->document_scene;
    const ph_scene *before = find_scene(baseline, get_scene_file(after));
    if (!before) before = baseline->items[0];
    const ph_scene *played = identities->played_scene ? identities->played_scene : before;
    changes.edits.items = ph_scene_diff_prefabs(before, after, played, arena, &changes.edits.count);
    identities_focus(identities, NULL);
    for (uint32_t i = 0; i < changes.edits.count; i++) {
        ph_edit edit = changes.edits.items[i];
        const char *stored_key = ph_key_resolve_alias(edit.key, arena);
        if (stored_key) edit.key = stored_key;
        map_add(&changes.by_label, arena, format_edit_label(&edit, arena), i);
    }
    return changes;
}

// Whether the edit of a placed instance only repeats a prefab's, which spares live overrides.
static bool repeats_prefab_edit(const prefab_changes *changes, const ph_scene *scene,
                                const ph_edit *edit, ph_arena *arena) {
    ph_origin origin;
    if (changes->edits.count == 0 || ph_scene_origin(scene, edit->target, &origin, NULL) != PH_OK)
        return false;
    // A nested instance is added and removed with its members.
    if (!edit->key[0] && origin.placement &&
        repeats_prefab_edit(
            changes, scene,
            &(ph_edit){format_object_target(arena, origin.placement), "", edit->value}, arena))
        return true;
    while (origin.placement) {
        const char *member = get_name_part(edit->target) + strlen(origin.placement) + 1;
        ph_scene_origin(scene, format_object_target(arena, origin.placement), &origin, NULL);
        const ph_edit counterpart = {
            format_prefab_target(edit->target, origin.prefab, member, arena), .key = edit->key};
        const uint32_t index = map_find(&changes->by_label, format_edit_label(&counterpart, arena));
        if (index == NOT_FOUND) continue;
        const ph_edit *change = &changes->edits.items[index];
        return !text_equal(change->key, edit->key) || edit->value.kind == PH_VALUE_TABLE ||
               values_match(&change->value, &edit->value);
    }
    return false;
}

edit_span baseline_diff(const scene_baseline *baseline, identity_table *identities,
                        const char *running_level, ph_arena *arena) {
    if (baseline->count == 0) return (edit_span){0};
    const prefab_changes prefabs = diff_prefabs(baseline, identities, running_level, arena);
    edit_list edits = {0};
    for (uint32_t i = 0; i < baseline->count; i++) {
        const ph_scene *before = baseline->items[i];
        const char *level = get_scene_file(before);
        const ph_scene *after = document_get_level(identities->document, level, NULL);
        uint32_t count;
        const ph_edit *diff = ph_scene_diff(before, after, arena, &count);
        for (uint32_t k = 0; k < count; k++) {
            ph_edit edit = diff[k];
            if ((i > 0 && is_level_independent(edit.target)) ||
                repeats_prefab_edit(&prefabs, is_deletion(&edit) ? before : after, &edit, arena))
                continue;
            edit.target = format_level_target((level_target){level, edit.target, true}, arena);
            ARRAY_PUSH(edits, edit);
        }
    }
    for (uint32_t i = 0; i < prefabs.edits.count; i++) ARRAY_PUSH(edits, prefabs.edits.items[i]);
    return finish_edit_list(&edits, arena);
}
