// Paints a scene without loading it again. The result shares the source, whose origins and
// components are stored by slot, so a slot is never reused and no tile has a component.
#include "core/scene/tile_targets.h"

#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "core/scene/prefab_targets.h"

static const source_unit *find_instance_prefab(const ph_scene *scene, uint32_t slot) {
    const char *path = scene_find_instance_prefab(scene, &scene->tables, slot);
    return path ? source_find_prefab(scene->source, path) : NULL;
}

// Accepts NULL.
static bool has_only_plain_objects(const source_unit *prefab) {
    for (uint32_t i = 0; prefab && i < prefab->table_count; i++) {
        const source_table *p = &prefab->tables[i];
        if (p->section != SECTION_OBJECT || ph_value_member(&p->table, "prefab") ||
            ph_value_member(&p->table, "components"))
            return false;
    }
    return prefab != NULL;
}

static void release_subtree(tables *t, uint32_t root) {
    for (uint32_t child; (child = tables_next_in_subtree(t, root, root)) != NO_SLOT;)
        release_subtree(t, child);
    tables_set_parent(t, root, NO_SLOT);
    tables_release(t, root);
}

static bool paint_cell(ph_scene *scene, const ph_edit *edit, ph_arena *arena) {
    tables *t = &scene->tables;
    ph_error err;
    tile_replacement replacement;
    const source_table *map =
        find_map_of_tile(scene, get_name_part(edit->target), &(ph_cell){0}, &err);
    if (!map || ph_value_member(&map->table, "set") ||
        tile_plan_replacement(scene, t, edit, arena, &replacement, &err) != PH_OK)
        return false;
    if (replacement.removed_slot != NO_SLOT) {
        if (!has_only_plain_objects(find_instance_prefab(scene, replacement.removed_slot)))
            return false;
        release_subtree(t, replacement.removed_slot);
        TABLES_WRITE(t, COLUMN_ALLOCATOR, slot_allocator, 0)->first_free = 0;
    }
    const ph_value *object = &replacement.added_object;
    if (object->kind == PH_VALUE_NONE) return true;
    if (!has_only_plain_objects(source_find_prefab(scene->source, get_text(object, "prefab"))))
        return false;
    const uint32_t slot = tables_reserve(t, &err);
    return slot != NO_SLOT &&
           scene_spawn(scene, t, slot, object, arena, &(scene_spawn_result){0}, &err) == PH_OK;
}

ph_scene *ph_scene_paint(const ph_scene *scene, const ph_edit *edits, uint32_t count) {
    ph_scene *copy = scene_copy(scene);
    copy->is_painted = true;
    TABLES_WRITE(&copy->tables, COLUMN_ALLOCATOR, slot_allocator, 0)->first_free = 0;
    ph_arena arena = {0};
    uint32_t painted_count = 0;
    for (; painted_count < count && paint_cell(copy, &edits[painted_count], &arena);
         painted_count++)
        ph_arena_reset(&arena);
    ph_arena_free(&arena);
    if (painted_count < count) {
        ph_scene_release(copy);
        return NULL;
    }
    scene_seal(copy, scene);
    return copy;
}

bool ph_scene_is_painted(const ph_scene *scene) { return scene->is_painted; }

// The objects of a prefab take the slots after its instance, in the order of their tables.
source_origin get_painted_origin(const ph_scene *scene, uint32_t slot) {
    const tables *t = &scene->tables;
    uint32_t root = slot;
    while (tables_get_parent(t, root) != NO_SLOT) root = tables_get_parent(t, root);
    const char *name = tables_get_name(t, root);
    const source_unit *prefab = find_instance_prefab(scene, root);
    if (slot == root) {
        const source_table *map = find_map_of_tile(scene, name, &(ph_cell){0}, NULL);
        return (source_origin){map->text,  prefab,  map->table.place,
                               map->index, NO_SLOT, .is_tile = true};
    }
    const source_table *member = &prefab->tables[slot - root - 1];
    return (source_origin){member->text, NULL, member->table.place, member->index,
                           .instance = root};
}
