// Sets or removes one key of a target, in the text and in the scene.
#include "workbench/document/edit_batch.h"

#include "base/file_kinds.h"
#include "base/qualified_targets.h"

#include <playhead/builtin.h>
#include <playhead/references.h>
#include <playhead/terrain.h>

// Returns true if ph_scene_set would give the same tables as a reload.
static bool can_set_directly(const batch *b, const char *key, const ph_value *value) {
    // A scene copies its edited components on each edit, so one reload is faster for many.
    enum { MAX_COMPONENT_EDITS = 256 };
    static const char *const reload_keys[] = {
        "name",  "id",     "parent",  "family",        "clip",
        "group", "file",   "heights", "texture",       "atlas",
        "shape", "shader", "font",    "fallback_font", "fallback_font_2"};
    if (value->kind == PH_VALUE_NONE || value->kind == PH_VALUE_TABLE ||
        text_relative_to(key, "materials", '.') || ph_key_is_in_keyed_list(key))
        return false;
    // A component's text may name an image.
    if (text_relative_to(key, "components", '.') &&
        (value->kind == PH_VALUE_TEXT || b->count > MAX_COMPONENT_EDITS))
        return false;
    for (uint32_t i = 0; i < value->count; i++) {
        if (!ph_value_as_number(&value->items[i], &(double){0})) return false;
    }
    if (value->kind != PH_VALUE_TEXT) return value->kind != PH_VALUE_ARRAY || value->count > 0;
    const char *last = strrchr(key, '.') ? strrchr(key, '.') + 1 : key;
    for (size_t i = 0; i < PH_COUNT(reload_keys); i++) {
        if (text_equal(last, reload_keys[i])) return false;
    }
    return !strstr(last, "_map");
}

static void remove_key(batch *b, const table_location *location, const char *key) {
    toml_path path;
    if (resolve_key_path(location, key, &b->arena, &path, NULL) == PH_OK)
        remove_value(b->doc, location->file, &path, &b->arena);
}

const char *get_parent_table_key(const char *key, ph_arena *arena) {
    const size_t skipped = text_relative_to(key, "components", '.') ? strcspn(key, ".") + 1 : 0;
    const char *dot = skipped <= strlen(key) ? strchr(key + skipped, '.') : NULL;
    return dot ? ph_arena_text(arena, key, (size_t)(dot - key)) : NULL;
}

ph_status batch_write_key(batch *b, const table_location *location, const ph_edit *edit) {
    const bool is_tunable = text_equal(location->table.parts[0].key, "tunables");
    const bool is_component = text_relative_to(edit->key, "components", '.') != NULL;
    toml_path path;
    const ph_status status = resolve_key_path(
        location, is_tunable && text_equal(edit->key, "value") ? "default" : edit->key, &b->arena,
        &path, b->err);
    if (status != PH_OK) return status;
    const bool as_floats = !is_component && !text_relative_to(edit->key, "authoring", '.');
    const ph_value value = as_floats ? round_to_floats(&edit->value, &b->arena) : edit->value;
    write_value(b->doc, location->file, &path, &value, as_floats, &b->arena);
    const ph_value conflicts = ph_key_list_conflicts(edit->key, &edit->value, &b->arena);
    for (uint32_t i = 0; i < conflicts.count; i++) remove_key(b, location, conflicts.items[i].text);
    // A table written only as dotted keys would disappear with its last key.
    const char *table = value.kind == PH_VALUE_NONE && !location->inner
                            ? get_parent_table_key(edit->key, &b->arena)
                            : NULL;
    if (table && resolve_key_path(location, table, &b->arena, &path, NULL) == PH_OK) {
        write_value(b->doc, location->file, &path, &(ph_value){.kind = PH_VALUE_TABLE}, true,
                    &b->arena);
    }
    return PH_OK;
}

// Two files may define the same material name only while their tables are equal.
static bool is_material_defined_twice(const document *doc, const table_location *location) {
    for (uint32_t i = 0;
         text_equal(location->table.parts[0].key, "materials") && i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (file != location->file && !file->is_heights &&
            path_follow(file_get_root(file, &(ph_error){0}), &location->table))
            return true;
    }
    return false;
}

// A scene has the materials and meshes of every prefab, but its files can name only those of the
// prefabs that it places.
static bool names_prefab_entry(batch *b, const ph_value *value) {
    static const char *const kinds[] = {"material", "mesh"};
    for (size_t i = 0; value->kind == PH_VALUE_TEXT && i < PH_COUNT(kinds); i++) {
        const char *target = ph_arena_format(&b->arena, "%s:%s", kinds[i], value->text);
        ph_origin origin;
        if (ph_scene_origin(b->doc->scene, target, &origin, NULL) == PH_OK &&
            is_prefab_path(origin.file))
            return true;
    }
    return false;
}

// Returns PH_WRONG_STATE if the edit can be validated only by a reload.
static ph_status set_directly(batch *b, const table_location *location, ph_edit edit) {
    document *doc = b->doc;
    const char *stored_key = ph_key_resolve_alias(edit.key, &b->arena);
    if ((stored_key && (location->inner || is_written(location, edit.key, &b->arena))) ||
        is_material_defined_twice(doc, location) || names_prefab_entry(b, &edit.value))
        return PH_WRONG_STATE;
    const bool is_component = text_relative_to(edit.key, "components", '.');
    ph_value before = {0}, after = {0};
    ph_scene_get(doc->scene, edit.target, stored_key ? stored_key : edit.key, &b->arena, &before,
                 NULL);
    if (is_component && before.kind == PH_VALUE_TEXT) return PH_WRONG_STATE;
    // A load interns a new parameter's name in another order, and imports its image.
    if (text_starts_with(edit.key, "parameters.") &&
        (before.kind == PH_VALUE_NONE || before.kind == PH_VALUE_TEXT ||
         edit.value.kind == PH_VALUE_TEXT))
        return PH_WRONG_STATE;
    ph_scene *changed = ph_scene_set(doc->scene, edit.target, edit.key, edit.value, b->err);
    if (!changed) return b->err->code;
    if (stored_key) edit.key = stored_key;
    ph_scene_get(changed, edit.target, edit.key, &b->arena, &after, NULL);
    if (stored_key) edit.value = after;
    const bool is_same = values_identical(&before, &after);
    ph_status status = PH_OK;
    if (!is_same && is_component)
        status = batch_check_components(b, doc->scene, changed, parse_object_target(edit.target));
    const structure_mark mark = batch_mark_structure(b);
    if (!is_same && status == PH_OK) status = batch_write_key(b, location, &edit);
    if (is_same || status != PH_OK) {
        ph_scene_release(changed);
    } else {
        document_set_scene(doc, changed);
        b->is_behind = !batch_move_lines(b, mark);
    }
    return status;
}

// Each override under `key` may be written as a separate key, or as that key's alias.
static bool remove_overrides(batch *b, const table_location *location, const char *key,
                             const ph_value *present) {
    const uint32_t splices = b->doc->open_step.splices.count;
    remove_override(b->doc, location, key, &b->arena);
    for (uint32_t i = 0; present->kind == PH_VALUE_TABLE && i < present->count; i++) {
        const char *inner = ph_arena_format(&b->arena, "%s.%s", key, present->members[i].key);
        remove_overrides(b, location, inner, &present->members[i].value);
    }
    for (uint32_t i = 0; ph_builtin_get_component(i).key; i++) {
        const ph_builtin_component component = ph_builtin_get_component(i);
        if (!component.alias || !text_equal(component.key, key)) continue;
        const char *alias =
            ph_arena_format(&b->arena, "%s.%s", key, component.alias->fields[0].key);
        remove_override(b->doc, location, alias, &b->arena);
    }
    return b->doc->open_step.splices.count > splices;
}

ph_status batch_set_with_reload(batch *b, const table_location *location, const ph_edit *edit) {
    const ph_scene *scene = b->doc->scene;
    const bool is_object = parse_object_target(edit->target) != NULL;
    const char *table = is_object ? get_parent_table_key(edit->key, &b->arena) : NULL;
    ph_value present = {0};
    if (table && !is_written(location, table, &b->arena) &&
        !text_relative_to(table, "materials", '.') && !text_relative_to(table, "authoring", '.') &&
        ph_scene_get(scene, edit->target, table, &b->arena, &present, b->err) != PH_OK) {
        return b->err->code;
    }
    const bool is_known =
        ph_scene_get(scene, edit->target, edit->key, &b->arena, &present, NULL) == PH_OK;
    if (is_known && !b->is_behind && edit->value.kind != PH_VALUE_NONE &&
        values_identical(&present, &edit->value))
        return PH_OK;
    const uint32_t splices = b->doc->open_step.splices.count;
    ph_status status = PH_OK;
    if (location->inner && edit->value.kind == PH_VALUE_NONE) {
        if (!remove_overrides(b, location, edit->key, &present) && present.kind == PH_VALUE_TABLE) {
            return ph_error_set(
                b->err, PH_CONFLICT,
                "the prefab gives it this table, which only the prefab's file can take away");
        }
    } else if (edit->value.kind == PH_VALUE_TABLE && edit->value.count > 0 &&
               (location->inner || is_known)) {
        // Write each key separately, to reuse its existing spelling and remove its conflicting
        // keys.
        for (uint32_t i = 0; status == PH_OK && i < edit->value.count; i++) {
            const ph_member *member = &edit->value.members[i];
            status = batch_write_key(
                b, location,
                &(ph_edit){edit->target,
                           ph_arena_format(&b->arena, "%s.%s", edit->key, member->key),
                           member->value});
        }
    } else {
        status = batch_write_key(b, location, edit);
    }
    b->is_behind |= b->doc->open_step.splices.count > splices;
    b->has_components |= text_relative_to(edit->key, "components", '.') != NULL;
    b->has_new_names |=
        b->is_behind && (text_equal(edit->key, "id") || edit->value.kind == PH_VALUE_TABLE);
    return status;
}

// Returns `edit` with former field keys replaced by current ones, and migrates the file's keys too.
static ph_edit migrate_component_edit(batch *b, const table_location *location,
                                      const ph_edit *edit) {
    const ph_game *types = b->options.types;
    ph_value loaded = {0};
    ph_scene_get(b->doc->scene, edit->target, "components.", &b->arena, &loaded, NULL);
    const ph_value current = ph_game_migrate_value(types, "components", &loaded, &b->arena);
    if (!ph_value_equal(&loaded, &current)) {
        migrate_written_keys(b->doc, location, types, &b->arena);
        b->is_behind = true;
    }
    return ph_game_migrate_edit(types, *edit, &b->arena);
}

// A terrain's first stroke creates its heights file.
static ph_status set_heights_patch(batch *b, const ph_edit *edit) {
    ph_status status = batch_update_scene(b);
    const char *file =
        status == PH_OK ? heights_choose_path(b->doc, edit->target, &b->arena) : NULL;
    if (file) status = batch_set_key(b, &(ph_edit){edit->target, "heights", ph_value_text(file)});
    if (status == PH_OK) status = batch_update_scene(b);
    return status == PH_OK ? heights_write(b->doc, edit, &b->arena, b->err) : status;
}

// A default and bounds of another type would not load, so this resets them with the type.
static ph_status set_tunable_type(batch *b, const table_location *location, const ph_edit *edit) {
    const step_position position = step_get_position(b->doc);
    const ph_status status = batch_set_with_reload(b, location, edit);
    if (status != PH_OK || step_get_position(b->doc).splice_count == position.splice_count ||
        b->count > 1 || batch_update_scene(b) == PH_OK)
        return status;
    const char *type = edit->value.kind == PH_VALUE_TEXT ? edit->value.text : "";
    const ph_value zero = text_equal(type, "bool")     ? ph_value_bool(false)
                          : text_equal(type, "vector") ? PH_XYZ(0, 0, 0)
                                                       : ph_value_integer(0);
    remove_key(b, location, "min");
    remove_key(b, location, "max");
    b->is_behind = true;
    return batch_write_key(b, location, &(ph_edit){edit->target, "default", zero});
}

ph_status batch_set_key(batch *b, const ph_edit *edit) {
    if (ph_heights_owns(edit->target, edit->key)) return set_heights_patch(b, edit);
    if (text_equal(edit->target, "state")) {
        return ph_error_set(b->err, PH_WRONG_STATE,
                            "the game's state exists only during play, and no file holds it");
    }
    table_location location;
    ph_status status = locate_key(b->doc, edit->target, edit->key, &b->arena, &location, b->err);
    if (status != PH_OK) return status;
    const bool is_name = text_equal(edit->key, "name");
    if (text_starts_with(edit->target, "tunable:") && text_equal(edit->key, "type"))
        return set_tunable_type(b, &location, edit);
    if (!is_name && text_starts_with(edit->target, "layer:"))
        return batch_set_layer_key(b, &location, edit);
    if (location.inner && (is_name || text_equal(edit->key, "parent"))) {
        return ph_error_set(
            b->err, PH_CONFLICT,
            "this is part of a prefab instance or of tiles, so its %s changes only in that file",
            edit->key);
    }
    if (location.name && !location.inner && (is_name || text_equal(edit->key, "id")))
        return batch_set_label(b, &location, edit);
    if (location.inner && b->options.is_from_play) {
        const ph_value resolved =
            qualify_references(b->doc->scene, b->options.types, *edit, &b->arena);
        if (!ph_value_equal(&resolved, &edit->value))
            return ph_error_set(b->err, PH_CONFLICT,
                                "the prefab has an object with the name of the one that this "
                                "refers to; rename either");
    }
    const bool is_component =
        parse_object_target(edit->target) && text_relative_to(edit->key, "components", '.');
    const ph_edit current = is_component ? migrate_component_edit(b, &location, edit) : *edit;
    if (get_prefab_member(edit->target)) return batch_set_prefab_key(b, &location, &current);
    if (!b->is_behind && can_set_directly(b, current.key, &current.value)) {
        status = set_directly(b, &location, current);
        if (status != PH_WRONG_STATE) return status;
    }
    const structure_mark mark = batch_mark_structure(b);
    status = batch_set_with_reload(b, &location, &current);
    if (status == PH_OK) batch_apply_object_key(b, mark, &location, edit);
    return status;
}
