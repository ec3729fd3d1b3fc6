// Object lookup, names, hierarchy and tags.
#include "core/world/world_runtime.h"

bool ph_object_exists(ph_world *world, ph_object object) {
    return object.session == world->tables.session &&
           tables_find_slot(&world->tables, object) != NO_SLOT;
}

static ph_object find_object(ph_world *world, const char *call, const char *name) {
    if (world_check_text(world, call, "name", name) != PH_OK) return (ph_object){0};
    ph_error err;
    const uint32_t slot = tables_find_object(&world->tables, name, &err);
    if (slot == NO_SLOT) world_report(world, call, &err);
    return tables_handle(&world->tables, slot);
}

ph_object ph_object_find(ph_world *world, const char *name) {
    return find_object(world, __func__, name);
}

ph_object ph_object_try_find(ph_world *world, const char *name) {
    const tables *t = &world->tables;
    return tables_handle(t, name ? tables_find_object(t, name, NULL) : NO_SLOT);
}

ph_object ph_object_inner(ph_world *world, ph_object placement, const char *name) {
    if (world_check_object(world, __func__, placement) != PH_OK ||
        world_check_text(world, __func__, "name", name) != PH_OK) {
        return (ph_object){0};
    }
    char full[2 * (MAX_TEXT_BYTES + 1)];
    char *end = stpcpy(full, tables_get_name(&world->tables, placement.slot));
    stpcpy(stpcpy(end, "/"), name);
    return find_object(world, __func__, full);
}

const char *ph_object_name(ph_world *world, ph_object object) {
    if (world_check_object(world, __func__, object) != PH_OK) return "";
    return tables_get_name(&world->tables, object.slot);
}

bool ph_object_is_placement(ph_world *world, ph_object object) {
    return world_check_object(world, __func__, object) == PH_OK &&
           tables_is_instance(&world->tables, object.slot);
}

static uint32_t get_next_slot(ph_object previous) {
    return ph_object_is_none(previous) ? 0 : previous.slot + 1;
}

ph_object ph_object_next(ph_world *world, ph_object previous) {
    const tables *t = &world->tables;
    for (uint32_t slot = get_next_slot(previous); slot < tables_slot_count(t); slot++) {
        if (tables_is_alive(t, slot)) return tables_handle(t, slot);
    }
    return (ph_object){0};
}

ph_object ph_object_in_slot(ph_world *world, uint32_t slot) {
    const tables *t = &world->tables;
    return slot < tables_slot_count(t) && tables_is_alive(t, slot) ? tables_handle(t, slot)
                                                                   : (ph_object){0};
}

ph_object ph_object_parent(ph_world *world, ph_object object) {
    if (world_check_object(world, __func__, object) != PH_OK) return (ph_object){0};
    return tables_handle(&world->tables, tables_get_parent(&world->tables, object.slot));
}

static object_hierarchy get_hierarchy(ph_world *world, const char *call, ph_object object) {
    if (world_check_object(world, call, object) != PH_OK) return (object_hierarchy){0};
    return *TABLES_READ(&world->tables, COLUMN_HIERARCHY, object_hierarchy, object.slot);
}

ph_object ph_object_first_child(ph_world *world, ph_object object) {
    return tables_handle(&world->tables, get_hierarchy(world, __func__, object).first_child - 1);
}

ph_object ph_object_next_sibling(ph_world *world, ph_object object) {
    return tables_handle(&world->tables, get_hierarchy(world, __func__, object).next - 1);
}

bool ph_object_has_tag(ph_world *world, ph_object object, const char *tag) {
    return world_check_object(world, __func__, object) == PH_OK &&
           world_check_text(world, __func__, "tag", tag) == PH_OK &&
           tables_has_tag(&world->tables, object.slot, tag);
}

ph_status ph_object_set_tag(ph_world *world, ph_object object, const char *tag, bool on) {
    ph_status status = world_check_change(world, __func__, object);
    if (status == PH_OK) status = world_check_text(world, __func__, "tag", tag);
    if (status != PH_OK) return status;
    ph_error err;
    status = tables_set_tag(&world->tables, object.slot, tag, on, &err);
    return status == PH_OK ? PH_OK : world_report(world, __func__, &err);
}

ph_object ph_object_next_tagged(ph_world *world, const char *tag, ph_object previous) {
    if (world_check_text(world, __func__, "tag", tag) != PH_OK) return (ph_object){0};
    const tables *t = &world->tables;
    uint32_t last_miss = 0; // adjacent objects often have the same tags
    for (uint32_t slot = get_next_slot(previous); slot < tables_slot_count(t); slot++) {
        const uint32_t tags = TABLES_READ(t, COLUMN_LABEL, object_label, slot)->tags.id;
        if (tags == 0 || tags == last_miss) continue;
        if (tables_has_tag(t, slot, tag)) return tables_handle(t, slot);
        last_miss = tags;
    }
    return (ph_object){0};
}

ph_text ph_text_make(ph_world *world, const char *text) {
    if (world_check_writable(world, __func__) != PH_OK ||
        world_check_text(world, __func__, "text", text) != PH_OK) {
        return (ph_text){0};
    }
    return tables_intern(&world->tables, text);
}

const char *ph_text_read(ph_world *world, ph_text text) {
    return tables_get_text(&world->tables, text);
}
