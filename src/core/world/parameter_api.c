// The values of shaders' uniforms, for objects, materials and the screen effect.
#include "core/world/world_runtime.h"

#include "base/value_literals.h"
#include "core/reflect/parameter_table.h"

#include <playhead/content.h>

static ph_status set_parameter(ph_world *world, const char *call, ph_parameters *parameters,
                               const char *name, const ph_value *value) {
    const ph_status status = world_check_text(world, call, "name", name);
    if (status != PH_OK) return status;
    const reflect_heap heap = tables_make_heap(&world->tables);
    ph_error err;
    if (parameters_set(&heap, parameters, name, value, &err) == PH_OK) return PH_OK;
    ph_error_locate(&err, NULL, (ph_place){0}, name);
    return world_report(world, call, &err);
}

ph_status ph_object_set_parameter(ph_world *world, ph_object object, const char *name,
                                  ph_value value) {
    ph_status status = world_check_change(world, __func__, object);
    if (status != PH_OK) return status;
    ph_parameters parameters = *tables_get_parameters(&world->tables, object.slot);
    status = set_parameter(world, __func__, &parameters, name, &value);
    if (status != PH_OK) return status;
    ph_error err;
    if (tables_set_parameters(&world->tables, object.slot, &parameters, &err) == PH_OK)
        return PH_OK;
    return world_report(world, __func__, &err);
}

ph_status ph_material_set_parameter(ph_world *world, const char *material, const char *name,
                                    ph_value value) {
    const uint32_t row = world_find_entry(world, __func__, ENTRY_MATERIAL, material);
    if (row == NO_ROW || world_check_writable(world, __func__) != PH_OK) return world->error.code;
    ph_material *data =
        TABLES_WRITE(&world->tables, get_entry_column(ENTRY_MATERIAL), ph_material, row);
    return set_parameter(world, __func__, &data->parameters, name, &value);
}

ph_status ph_finish_set_parameter(ph_world *world, const char *name, ph_value value) {
    if (world_check_writable(world, __func__) != PH_OK) return world->error.code;
    ph_finish *finish = TABLES_WRITE(&world->tables, COLUMN_FINISH, ph_finish, 0);
    return set_parameter(world, __func__, &finish->parameters, name, &value);
}

// Returns `table` with the parameters of `slot`, which may be NO_SLOT, and of its ancestors.
static ph_value add_inherited(tables *t, uint32_t slot, ph_value table, ph_arena *arena) {
    ph_value inherited = ph_value_table(NULL, 0);
    for (; slot != NO_SLOT; slot = tables_get_parent(t, slot)) {
        const ph_value own = tables_row_to_value(t, COLUMN_PARAMETERS, slot, arena);
        for (uint32_t i = 0; i < own.count; i++) {
            if (ph_value_member(&inherited, own.members[i].key)) continue;
            inherited = table_with(arena, inherited, own.members[i]);
            table = table_with(arena, table, own.members[i]);
        }
    }
    return table;
}

ph_value ph_object_list_shaders(ph_world *world, ph_object object, ph_arena *arena) {
    tables *t = &world->tables;
    ph_value shaders = ph_value_table(NULL, 0);
    if (!ph_object_exists(world, object)) return shaders;
    uint32_t mesh_count;
    const ph_mesh *meshes = scene_get_meshes(world->scene, &mesh_count);
    const reflect_heap heap = tables_make_heap(t);
    FOR_EACH_SUBTREE_SLOT (slot, t, object.slot) {
        const ph_look *look = TABLES_READ(t, COLUMN_LOOK, ph_look, slot);
        const ph_mesh *mesh = look->mesh.id - 1 < mesh_count ? &meshes[look->mesh.id - 1] : NULL;
        for (uint32_t i = 0; i < (mesh && !look->material.id ? mesh->part_count : 1); i++) {
            const ph_material_id id =
                look->material.id || !mesh ? look->material : mesh->parts[i].material;
            const ph_material *material =
                TABLES_READ(t, get_entry_column(ENTRY_MATERIAL), ph_material, id.id - 1);
            const char *path = tables_get_text(t, material->shader);
            if (!path[0] || ph_value_member(&shaders, path)) continue;
            const ph_value values =
                add_inherited(t, tables_get_parent(t, object.slot),
                              parameters_to_table(&heap, &material->parameters, arena), arena);
            shaders = table_with(arena, shaders, (ph_member)MEMBER(path, values));
        }
    }
    return ph_value_copy(arena, &shaders);
}
