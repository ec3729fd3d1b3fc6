// The camera, the sky, materials and lights.
#include "core/world/world_runtime.h"

uint32_t world_find_entry(ph_world *world, const char *call, entry_kind kind, const char *name) {
    if (world_check_text(world, call, "name", name) != PH_OK) return NO_ROW;
    ph_error err;
    const uint32_t row = tables_find_entry(&world->tables, kind, name, &err);
    if (row == NO_ROW) world_report(world, call, &err);
    return row;
}

ph_status world_check_row(ph_world *world, const char *call, uint32_t column, const void *data) {
    const ph_status status = world_check_data(world, call, world_get_type(world, column), data);
    if (status != PH_OK) return status;
    ph_error err;
    if (scene_check_row(world_get_type(world, column), data, &err) == PH_OK) return PH_OK;
    return world_report(world, call, &err);
}

static ph_status set_row(ph_world *world, const char *call, uint32_t column, uint32_t row,
                         const void *data) {
    if (row == NO_ROW) return world->error.code;
    ph_status status = world_check_writable(world, call);
    if (status == PH_OK) status = world_check_row(world, call, column, data);
    if (status != PH_OK) return status;
    memcpy(store_write(&world->tables.store, column, row), data,
           world_get_type(world, column)->size);
    return PH_OK;
}

ph_camera ph_world_camera(ph_world *world) {
    return *TABLES_READ(&world->tables, COLUMN_CAMERA, ph_camera, 0);
}
ph_finish ph_world_finish(ph_world *world) {
    return *TABLES_READ(&world->tables, COLUMN_FINISH, ph_finish, 0);
}
ph_sun ph_world_sun(ph_world *world) { return *TABLES_READ(&world->tables, COLUMN_SUN, ph_sun, 0); }
ph_sky ph_world_sky(ph_world *world) { return *TABLES_READ(&world->tables, COLUMN_SKY, ph_sky, 0); }

ph_status ph_world_set_camera(ph_world *world, ph_camera camera) {
    return set_row(world, __func__, COLUMN_CAMERA, 0, &camera);
}

ph_status ph_world_cut_camera(ph_world *world, ph_camera camera) {
    const ph_status status = set_row(world, __func__, COLUMN_CAMERA, 0, &camera);
    if (status == PH_OK) world->runtime->camera_teleported = true;
    return status;
}

ph_status ph_world_set_finish(ph_world *world, ph_finish finish) {
    return set_row(world, __func__, COLUMN_FINISH, 0, &finish);
}

ph_status ph_world_set_sun(ph_world *world, ph_sun sun) {
    return set_row(world, __func__, COLUMN_SUN, 0, &sun);
}
ph_status ph_world_set_sky(ph_world *world, ph_sky sky) {
    return set_row(world, __func__, COLUMN_SKY, 0, &sky);
}

// A row past the end reads as zeros, which is what a failed read returns.
static const void *read_entry(ph_world *world, const char *call, entry_kind kind,
                              const char *name) {
    return store_read(&world->tables.store, get_entry_column(kind),
                      world_find_entry(world, call, kind, name));
}

static ph_status set_entry(ph_world *world, const char *call, entry_kind kind, const char *name,
                           const void *data) {
    return set_row(world, call, get_entry_column(kind), world_find_entry(world, call, kind, name),
                   data);
}

ph_material ph_material_get(ph_world *world, const char *name) {
    return *(const ph_material *)read_entry(world, __func__, ENTRY_MATERIAL, name);
}

ph_status ph_material_set(ph_world *world, const char *name, ph_material material) {
    return set_entry(world, __func__, ENTRY_MATERIAL, name, &material);
}

// Handles stored by the scene have no session tag.
static void tag_handle(const ph_world *world, ph_object *object) {
    if (!ph_object_is_none(*object)) object->session = world->tables.session;
}

ph_light ph_light_get(ph_world *world, const char *name) {
    ph_light light = *(const ph_light *)read_entry(world, __func__, ENTRY_LIGHT, name);
    tag_handle(world, &light.object);
    return light;
}

ph_object ph_light_placement(ph_world *world, const char *name) {
    const tables *t = &world->tables;
    const uint32_t row = world_find_entry(world, __func__, ENTRY_LIGHT, name);
    if (row == NO_ROW) return (ph_object){0};
    return tables_handle(t, tables_find_slot(t, tables_get_light_parent(t, row)));
}

ph_status ph_light_set(ph_world *world, const char *name, ph_light light) {
    return set_entry(world, __func__, ENTRY_LIGHT, name, &light);
}

ph_rig ph_rig_get(ph_world *world, const char *name) {
    ph_rig rig = *(const ph_rig *)read_entry(world, __func__, ENTRY_RIG, name);
    tag_handle(world, &rig.target);
    return rig;
}

ph_status ph_rig_set(ph_world *world, const char *name, ph_rig rig) {
    return set_entry(world, __func__, ENTRY_RIG, name, &rig);
}

ph_sound ph_sound_get(ph_world *world, const char *name) {
    ph_sound sound = *(const ph_sound *)read_entry(world, __func__, ENTRY_SOUND, name);
    tag_handle(world, &sound.object);
    return sound;
}

ph_status ph_sound_set(ph_world *world, const char *name, ph_sound sound) {
    return set_entry(world, __func__, ENTRY_SOUND, name, &sound);
}

ph_mesh_id ph_mesh_find(ph_world *world, const char *name) {
    return (ph_mesh_id){world_find_entry(world, __func__, ENTRY_MESH, name) + 1};
}

ph_material_id ph_material_find(ph_world *world, const char *name) {
    return (ph_material_id){world_find_entry(world, __func__, ENTRY_MATERIAL, name) + 1};
}

ph_layer_id ph_layer_find(ph_world *world, const char *name) {
    return (ph_layer_id){world_find_entry(world, __func__, ENTRY_LAYER, name) + 1};
}
