// Edits a scene's structure without loading it again.
#include "core/scene/authored_objects.h"

#include "base/strings.h"
#include "core/scene/edited_origins.h"
#include "core/scene/object_append.h"
#include "core/tables/instance_origins.h"

// A file's tiles take the slots after its objects.
static bool has_tile_map(const scene_source *source, const source_text *text) {
    for (uint32_t i = 0; i < source->tile_maps.count; i++) {
        if (source->tile_maps.items[i].text == text) return true;
    }
    return false;
}

static bool append_object(ph_scene *scene, const ph_scene *before, const ph_object_change *change) {
    source_origin last;
    if (find_authored_object(before, change->target, &last) == NO_SLOT ||
        !text_equal(last.text->path, before->source->project.scene_file) ||
        has_tile_map(before->source, last.text))
        return false;
    const source_table object = {SECTION_OBJECT, last.index + 1, last.text, .table = change->table};
    return build_last_object(scene, before, object, change->line);
}

static bool set_values(ph_scene *scene, const ph_object_change *changes, uint32_t count) {
    bool has_new_override = false;
    for (const ph_object_change *change = changes; change != changes + count; change++) {
        for (uint32_t i = 0; i < change->table.count; i++) {
            const ph_member *member = &change->table.members[i];
            const ph_edit edit = {change->target, member->key, member->value};
            if (scene_set_authored(scene, &edit, &has_new_override, &(ph_error){0}) != PH_OK)
                return false;
        }
    }
    if (has_new_override) tables_normalize_overrides(&scene->tables);
    return true;
}

// A prefab keeps its parsed tables, for spawning.
static bool move_lines(ph_scene *scene, const ph_object_change *change) {
    const source_text *moved = NULL;
    for (uint32_t i = 0; i < scene->source->texts.count; i++) {
        const source_text *text = scene->source->texts.items[i];
        if (!text_equal(text->path, change->target)) continue;
        if (moved || source_find_prefab(scene->source, text->path)) return false;
        moved = text;
    }
    const line_shift shift = {moved, change->line, change->line_delta};
    return moved && scene_relocate(scene, &(relocation){&shift, .shift_count = 1});
}

static bool apply_operation(ph_scene *scene, const ph_scene *before,
                            ph_structure_operation operation, const ph_object_change *changes,
                            uint32_t count) {
    if (operation == PH_STRUCTURE_APPEND) return append_object(scene, before, changes);
    if (operation == PH_STRUCTURE_REMOVE) return remove_objects(scene, before, changes, count);
    if (operation == PH_STRUCTURE_SET_KEY) return update_object(scene, before, changes);
    if (operation == PH_STRUCTURE_SET_VALUES) return set_values(scene, changes, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!move_lines(scene, &changes[i])) return false;
    }
    return true;
}

ph_scene *ph_scene_edit_structure(const ph_scene *scene, ph_structure_operation operation,
                                  const ph_object_change *changes, uint32_t count) {
    ph_scene *copy = scene_copy(scene);
    if (count == 0 || !apply_operation(copy, scene, operation, changes, count)) {
        ph_scene_release(copy);
        return NULL;
    }
    scene_seal(copy, scene);
    return copy;
}

size_t ph_scene_measure_unshared(const ph_scene *scene, const ph_scene *other) {
    enum { BYTES_PER_COMPONENT = 256 }; // with a few fields
    const scene_source *source = scene->source;
    const size_t source_size = source->origins[SECTION_OBJECT].count * sizeof(source_origin) +
                               (size_t)source->components.count * BYTES_PER_COMPONENT;
    return store_unshared_size(&scene->tables.store, &other->tables.store) +
           (source == other->source ? 0 : source_size);
}
