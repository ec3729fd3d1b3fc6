// An object's appearance (ph_look).
#include "core/world/world_runtime.h"

static ph_look get_look(ph_world *world, ph_object object) {
    return *TABLES_READ(&world->tables, COLUMN_LOOK, ph_look, object.slot);
}

static ph_status set_look(ph_world *world, const char *call, ph_object object, ph_look look) {
    ph_status status = world_check_change(world, call, object);
    if (status != PH_OK) return status;
    const ph_look old = get_look(world, object);
    look.concealed = old.concealed;
    look.hidden_parts = old.hidden_parts;
    if (memcmp(&look, &old, sizeof look) == 0) return PH_OK;
    status = world_check_data(world, call, &ph_type_ph_look, &look);
    if (status != PH_OK) return status;
    *TABLES_WRITE(&world->tables, COLUMN_LOOK, ph_look, object.slot) = look;
    if (tables_is_instance(&world->tables, object.slot) && look.hidden != old.hidden)
        tables_refresh_concealed(&world->tables, object.slot);
    return PH_OK;
}

ph_look ph_object_look(ph_world *world, ph_object object) {
    return world_check_object(world, __func__, object) == PH_OK ? get_look(world, object)
                                                                : (ph_look){0};
}

ph_status ph_object_set_look(ph_world *world, ph_object object, ph_look look) {
    return set_look(world, __func__, object, look);
}

ph_status ph_object_set_hidden(ph_world *world, ph_object object, bool hidden) {
    ph_look look = get_look(world, object);
    look.hidden = hidden;
    return set_look(world, __func__, object, look);
}

ph_status ph_object_set_material(ph_world *world, ph_object object, const char *material) {
    ph_look look = get_look(world, object);
    look.material.id = world_find_entry(world, __func__, ENTRY_MATERIAL, material) + 1;
    return look.material.id ? set_look(world, __func__, object, look) : world->error.code;
}

ph_status ph_object_set_color(ph_world *world, ph_object object, ph_color color) {
    ph_look look = get_look(world, object);
    look.color = color;
    look.has_color = true;
    return set_look(world, __func__, object, look);
}

ph_status ph_object_set_emission(ph_world *world, ph_object object, ph_color emission) {
    ph_look look = get_look(world, object);
    look.emission = emission;
    look.has_emission = true;
    return set_look(world, __func__, object, look);
}
