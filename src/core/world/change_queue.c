// A game's structural changes: checked and queued here, and applied by change_application.c.
#include "core/world/world_runtime.h"

static void enqueue_change(ph_world *world, const world_command *command) {
    ph_list *list = &world_write_state(world)->commands.list;
    uint32_t count;
    tables_list_read(&world->tables, &ph_type_world_command, *list, &count);
    world_command *commands =
        tables_list_resize(&world->tables, &ph_type_world_command, list, count + 1);
    commands[count] = *command;
}

// Like world_check_change, but also accepts an object whose spawn is still queued.
static ph_status check_queued_change(ph_world *world, const char *call, ph_object object) {
    const object_record *record = tables_record(&world->tables, object.slot);
    const bool queued = object.session == world->tables.session &&
                        record->generation == object.generation &&
                        (record->flags & RECORD_RESERVED);
    return queued ? world_check_writable(world, call) : world_check_change(world, call, object);
}

static ph_status check_parent(ph_world *world, const char *call, ph_object parent) {
    return ph_object_is_none(parent) ? PH_OK : check_queued_change(world, call, parent);
}

static void enqueue_add(ph_world *world, command_kind kind, ph_object object, const ph_type *type,
                        const void *data) {
    tables *t = &world->tables;
    ph_list payload = {0};
    void *copy = tables_list_resize(t, type, &payload, 1);
    if (data) {
        memcpy(copy, data, type->size);
        tables_clone_lists(t, type, copy);
    } else {
        ph_type_initialize(type, copy);
    }
    enqueue_change(world, &(world_command){.kind = kind,
                                           .object = object,
                                           .name = tables_intern(t, type->name),
                                           .data_id = payload.id,
                                           .data_generation = payload.generation});
}

static bool validate_names(ph_world *world, const char *call, const ph_spawn_desc *desc) {
    const char *const texts[][2] = {
        {"name", desc->name}, {"prefab", desc->prefab}, {"tag", desc->tag}};
    for (size_t i = 0; i < PH_COUNT(texts); i++) {
        if (texts[i][1] && world_check_text(world, call, texts[i][0], texts[i][1]) != PH_OK)
            return false;
    }
    ph_error err;
    if (desc->name && !desc->name[0]) {
        world_fail(world, call, PH_MISSING, "the name is empty; pass NULL for a generated name");
        return false;
    }
    if (desc->tag && tables_check_tag(desc->tag, &err) != PH_OK) {
        world_report(world, call, &err);
        return false;
    }
    if (desc->prefab && (desc->mesh || desc->material || desc->body)) {
        world_fail(world, call, PH_CONFLICT,
                   "a prefab instance has no mesh, material or body of its own");
        return false;
    }
    if (!desc->prefab || scene_check_prefab(world->scene, desc->prefab, &err) == PH_OK) return true;
    world_report(world, call, &err);
    return false;
}

static bool describe_spawn(ph_world *world, const char *call, const ph_spawn_desc *desc,
                           world_command *command) {
    const bool rotated = ph_quat_dot(desc->rotation, desc->rotation) != 0;
    const bool scaled = !ph_vec3_equal(desc->scale, (ph_vec3){0});
    ph_transform transform = {desc->at, rotated ? desc->rotation : PH_QUAT_IDENTITY,
                              scaled ? desc->scale : ph_v3(1, 1, 1)};
    if (world_check_transform(world, call, &transform) != PH_OK) return false;
    if ((desc->body || desc->trigger) &&
        transform.scale.x * transform.scale.y * transform.scale.z == 0) {
        world_fail(world, call, PH_OUT_OF_RANGE, "scale: a zero would make a shape of no size");
        return false;
    }
    *command = (world_command){.kind = COMMAND_SPAWN,
                               .parent = desc->parent,
                               .at = transform.at,
                               .rotation = transform.rotation,
                               .scale = transform.scale};
    if (desc->mesh) command->mesh.id = world_find_entry(world, call, ENTRY_MESH, desc->mesh) + 1;
    if (desc->mesh && !command->mesh.id) return false;
    if (desc->material)
        command->material.id = world_find_entry(world, call, ENTRY_MATERIAL, desc->material) + 1;
    return !desc->material || command->material.id;
}

static void store_overrides(tables *t, const ph_value *set, world_command *command) {
    ph_buffer encoded = {0};
    ph_value_encode(set, &encoded);
    ph_list list = {0};
    memcpy(tables_list_resize(t, &ph_type_uint8_t, &list, (uint32_t)encoded.size), encoded.data,
           encoded.size);
    ph_buffer_free(&encoded);
    command->data_id = list.id;
    command->data_generation = list.generation;
}

static ph_status check_spawn_values(ph_world *world, const char *call, const ph_spawn_desc *desc) {
    if (desc->set.kind != PH_VALUE_NONE && desc->set.kind != PH_VALUE_TABLE)
        return world_fail(world, call, PH_WRONG_TYPE, "set: expected a table, as from PH_TABLE");
    if (desc->set.count > 0 && !desc->prefab)
        return world_fail(world, call, PH_CONFLICT, "set: only a spawn of a prefab has overrides");
    for (uint32_t i = 0; i < PH_MAX_SPAWN_COMPONENTS; i++) {
        const ph_component_value *value = &desc->components[i];
        if (!value->type) continue;
        if (world_get_component_column(world, call, value->type) == NO_COLUMN ||
            (value->data && world_check_data(world, call, value->type, value->data) != PH_OK))
            return world->error.code;
    }
    return PH_OK;
}

ph_object ph_spawn(ph_world *world, const ph_spawn_desc *desc) {
    static const ph_spawn_desc empty = {0};
    if (!desc) desc = &empty;
    world_command command;
    if (world_check_writable(world, __func__) != PH_OK ||
        check_parent(world, __func__, desc->parent) != PH_OK ||
        !validate_names(world, __func__, desc) ||
        check_spawn_values(world, __func__, desc) != PH_OK ||
        !describe_spawn(world, __func__, desc, &command) ||
        (desc->body && world_check_data(world, __func__, &ph_type_ph_body, desc->body) != PH_OK) ||
        (desc->trigger &&
         world_check_data(world, __func__, &ph_type_ph_trigger, desc->trigger) != PH_OK)) {
        return (ph_object){0};
    }
    tables *t = &world->tables;
    ph_error err;
    const uint32_t slot = tables_reserve(t, &err);
    if (slot == NO_SLOT) {
        world_report(world, __func__, &err);
        return (ph_object){0};
    }
    command.object = tables_handle(t, slot);
    command.name = tables_intern(t, desc->name);
    command.prefab = tables_intern(t, desc->prefab);
    command.tag = tables_intern(t, desc->tag);
    if (desc->set.count > 0) store_overrides(t, &desc->set, &command);
    enqueue_change(world, &command);
    if (desc->body) enqueue_add(world, COMMAND_EQUIP, command.object, &ph_type_ph_body, desc->body);
    if (desc->trigger)
        enqueue_add(world, COMMAND_EQUIP, command.object, &ph_type_ph_trigger, desc->trigger);
    for (uint32_t i = 0; i < PH_MAX_SPAWN_COMPONENTS; i++) {
        const ph_component_value *value = &desc->components[i];
        if (value->type)
            enqueue_add(world, COMMAND_ASSIGN, command.object, value->type, value->data);
    }
    return command.object;
}

ph_status ph_destroy(ph_world *world, ph_object object) {
    const ph_status status = check_queued_change(world, __func__, object);
    if (status != PH_OK ||
        (tables_record(&world->tables, object.slot)->flags & RECORD_PENDING_DESTROY))
        return status;
    TABLES_WRITE(&world->tables, COLUMN_RECORD, object_record, object.slot)->flags |=
        RECORD_PENDING_DESTROY;
    enqueue_change(world, &(world_command){.kind = COMMAND_DESTROY, .object = object});
    return PH_OK;
}

ph_status ph_reparent(ph_world *world, ph_object object, ph_object parent) {
    ph_status status = check_queued_change(world, __func__, object);
    if (status == PH_OK) status = check_parent(world, __func__, parent);
    if (status == PH_OK)
        enqueue_change(
            world, &(world_command){.kind = COMMAND_REPARENT, .object = object, .parent = parent});
    return status;
}

static ph_status check_component_change(ph_world *world, const char *call, ph_object object,
                                        const ph_type *type) {
    const ph_status status = check_queued_change(world, call, object);
    if (status != PH_OK) return status;
    return world_get_component_column(world, call, type) == NO_COLUMN ? world->error.code : PH_OK;
}

ph_status ph_component_add(ph_world *world, ph_object object, const ph_type *type,
                           const void *data) {
    ph_status status = check_component_change(world, "PH_ADD", object, type);
    if (status == PH_OK && data) status = world_check_data(world, "PH_ADD", type, data);
    if (status == PH_OK) enqueue_add(world, COMMAND_ADD, object, type, data);
    return status;
}

ph_status ph_component_remove(ph_world *world, ph_object object, const ph_type *type) {
    const ph_status status = check_component_change(world, "PH_REMOVE", object, type);
    if (status != PH_OK) return status;
    enqueue_change(world, &(world_command){.kind = COMMAND_REMOVE,
                                           .object = object,
                                           .name = tables_intern(&world->tables, type->name)});
    return PH_OK;
}
