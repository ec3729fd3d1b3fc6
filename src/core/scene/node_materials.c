#include "core/scene/node_materials.h"

#include "base/problem_list.h"
#include "base/value_literals.h"
#include "core/scene/scene_loader.h"

static bool is_variant(const ph_scene *scene, ph_mesh_id mesh) {
    return mesh.id - 1 < scene->assets->meshes.count &&
           scene->assets->mesh_sources.items[mesh.id - 1].variant[0];
}

bool is_node_material_key(const ph_scene *scene, const tables *t, uint32_t slot, const char *key) {
    return key_starts_with(key, "materials") ||
           ((text_equal(key, "mesh") || text_equal(key, "material")) &&
            is_variant(scene, TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->mesh));
}

// A null value removes the member.
static ph_value set_member(ph_value table, const char *key, ph_value value, ph_arena *arena) {
    return value.kind == PH_VALUE_NONE
               ? table_without(arena, table, key)
               : sorted_table_with(arena, &table, (ph_member)MEMBER(key, value));
}

static ph_value copy_entry_name(const tables *t, entry_kind kind, uint32_t id, ph_arena *arena) {
    if (id == 0) return (ph_value){0};
    return ph_value_text(ph_arena_format(arena, "%s", tables_get_entry_name(t, kind, id - 1)));
}

ph_value node_materials_get(const ph_scene *scene, const tables *t, uint32_t slot,
                            ph_arena *arena) {
    const ph_look *look = TABLES_READ(t, COLUMN_LOOK, ph_look, slot);
    const ph_value variant =
        is_variant(scene, look->mesh) ? scene_get_mesh_table(scene, look->mesh) : (ph_value){0};
    const ph_value material = look->material.id
                                  ? copy_entry_name(t, ENTRY_MATERIAL, look->material.id, arena)
                                  : get_value(&variant, "material");
    ph_value object = set_member(ph_value_table(NULL, 0), "material", material, arena);
    object = set_member(object, "materials", get_value(&variant, "materials"), arena);
    return set_member(object, "mesh", copy_entry_name(t, ENTRY_MESH, look->mesh.id, arena), arena);
}

ph_value node_materials_edit(ph_value object, const char *key, const ph_value *value,
                             ph_arena *arena) {
    const char *node = text_strip_prefix(key, "materials.");
    if (!node && !(text_equal(key, "materials") && value->kind == PH_VALUE_TABLE))
        return set_member(object, key, *value, arena);
    const ph_value *existing = ph_value_member(&object, "materials");
    ph_value by_node = existing ? *existing : ph_value_table(NULL, 0);
    if (node) by_node = set_member(by_node, node, *value, arena);
    for (uint32_t i = 0; !node && i < value->count; i++)
        by_node = set_member(by_node, value->members[i].key, value->members[i].value, arena);
    return set_member(object, "materials", by_node.count > 0 ? by_node : (ph_value){0}, arena);
}

ph_status node_materials_set(const ph_scene *scene, tables *t, uint32_t slot,
                             const ph_value *object, ph_error *err) {
    ph_problems problems = {0};
    const reflect_reader r = {tables_make_heap(t), &problems, NULL};
    ph_look named = {0};
    reflect_read(&r, "", &ph_type_ph_look, &named, object, KEYS("materials"));
    const ph_mesh_id mesh = ph_value_member(object, "materials")
                                ? resolve_mesh_variant(NULL, scene, &r, object)
                                : named.mesh;
    if (problems.count == 0) {
        ph_look *look = TABLES_WRITE(t, COLUMN_LOOK, ph_look, slot);
        look->mesh = mesh;
        look->material = mesh.id == named.mesh.id ? named.material : (ph_material_id){0};
    }
    return problems_finish(&problems, err);
}
