// Applies the queued structural changes, first in, first out.
#include "core/world/world_runtime.h"

#include "core/tables/component_descriptor.h"
#include "core/tables/instance_origins.h"

static ph_status reject_stale_handle(const char *noun, ph_error *err) {
    return ph_error_set(err, PH_STALE_HANDLE,
                        "the %s was destroyed, or never spawned, before this change applied", noun);
}

// The default name contains the slot, so names are reused with slots and memory stays bounded.
static const char *make_spawn_name(ph_world *world, const world_command *command) {
    const tables *t = &world->tables;
    if (command->name.id) return tables_get_text(t, command->name);
    const char *stem =
        command->mesh.id ? tables_get_entry_name(t, ENTRY_MESH, command->mesh.id - 1) : "object";
    if (command->prefab.id) {
        const char *path = tables_get_text(t, command->prefab);
        stem = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    }
    return ph_arena_format(&world->scratch, "%.*s#%u", (int)strcspn(stem, "."), stem,
                           command->object.slot);
}

static ph_status spawn_prefab(ph_world *world, const world_command *command, uint32_t parent,
                              ph_value set, ph_error *err) {
    tables *t = &world->tables;
    const ph_vec3 size = command->scale;
    const ph_value scale[] = {ph_value_float(size.x), ph_value_float(size.y),
                              ph_value_float(size.z)};
    ph_value texts[] = {ph_value_text(make_spawn_name(world, command)),
                        ph_value_text(tables_get_text(t, command->prefab)),
                        ph_value_text(parent == NO_SLOT ? "" : tables_get_name(t, parent))};
    // Copies the strings, since spawning interns new ones and may move them.
    const ph_value copies = ph_value_copy(
        &world->scratch, &(ph_value){.kind = PH_VALUE_ARRAY, .count = 3, .items = texts});
    const ph_member members[] = {
        {.key = "scale", .value = ph_value_array(scale, 3)},
        {.key = "name", .value = copies.items[0]},
        {.key = "prefab", .value = copies.items[1]},
        {.key = "set", .value = set},
        {.key = "parent", .value = copies.items[2]},
    };
    const ph_value table = ph_value_table(members, PH_COUNT(members) - (parent == NO_SLOT));
    return world_spawn_table(world, t, command->object.slot, &table, err);
}

static ph_status spawn_object(ph_world *world, const world_command *command, uint32_t parent,
                              ph_error *err) {
    tables *t = &world->tables;
    const uint32_t slot = command->object.slot;
    const ph_status status =
        tables_name_object(t, slot, make_spawn_name(world, command), NULL, err);
    if (status != PH_OK) {
        tables_release(t, slot);
        return status;
    }
    tables_activate(t, slot, 0);
    tables_set_parent(t, slot, parent);
    *TABLES_WRITE(t, COLUMN_LOOK, ph_look, slot) =
        (ph_look){.mesh = command->mesh, .material = command->material};
    tables_refresh_concealed(t, slot);
    return PH_OK;
}

// Frees the list that holds the spawn's overrides, and returns their table.
static ph_value take_overrides(ph_world *world, const world_command *command) {
    ph_list list = {command->data_id, command->data_generation};
    ph_value set = ph_value_table(NULL, 0);
    if (!list.id) return set;
    uint32_t size;
    const uint8_t *encoded = tables_list_read(&world->tables, &ph_type_uint8_t, list, &size);
    ph_value_decode(&(ph_bytes){encoded, size}, &world->scratch, &set, NULL);
    tables_list_free(&world->tables, &ph_type_uint8_t, &list);
    return set;
}

static ph_status apply_spawn(ph_world *world, const world_command *command, ph_error *err) {
    tables *t = &world->tables;
    const uint32_t slot = command->object.slot;
    const ph_value set = take_overrides(world, command);
    const uint32_t parent = tables_find_slot(t, command->parent);
    if (parent == NO_SLOT && !ph_object_is_none(command->parent)) {
        tables_release(t, slot);
        return reject_stale_handle("parent", err);
    }
    ph_status status = command->prefab.id ? spawn_prefab(world, command, parent, set, err)
                                          : spawn_object(world, command, parent, err);
    if (status != PH_OK) return status;
    tables_set_transform(t, slot, (ph_transform){command->at, command->rotation, command->scale});
    if (command->tag.id)
        status = tables_set_tag(t, slot, tables_get_text(t, command->tag), true, err);
    world_notify_spawned(world, slot);
    return status;
}

// Validates the bodies and characters in the subtree of `root` against their current parents.
static ph_status check_bodies(ph_world *world, uint32_t root, ph_error *err) {
    tables *t = &world->tables;
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        ph_status status = PH_OK;
        if (tables_get_flags(t, COLUMN_BODY, slot)) {
            ph_body body = *TABLES_READ(t, COLUMN_BODY, ph_body, slot);
            status = scene_finalize_component(world->scene, t, slot, COLUMN_BODY, &body, err);
        } else if (tables_get_flags(t, COLUMN_CHARACTER, slot)) {
            ph_character copy = *TABLES_READ(t, COLUMN_CHARACTER, ph_character, slot);
            status = scene_finalize_component(world->scene, t, slot, COLUMN_CHARACTER, &copy, err);
        }
        if (status != PH_OK) return status;
    }
    return PH_OK;
}

static ph_status apply_reparent(ph_world *world, uint32_t slot, ph_object new_parent,
                                ph_error *err) {
    tables *t = &world->tables;
    const uint32_t parent = tables_find_slot(t, new_parent);
    const uint32_t old_parent = tables_get_parent(t, slot);
    if (parent == NO_SLOT && !ph_object_is_none(new_parent))
        return reject_stale_handle("parent", err);
    if (parent == old_parent) return PH_OK;
    if (tables_check_parent(t, slot, parent, err) != PH_OK) return PH_CONFLICT;
    const ph_affine matrix = *tables_get_matrix(t, slot);
    tables_set_parent(t, slot, parent);
    const ph_status status = check_bodies(world, slot, err);
    if (status != PH_OK) {
        tables_set_parent(t, slot, old_parent);
        return status;
    }
    const ph_affine to_parent = tables_to_parent_space(t, slot);
    const ph_affine local = ph_affine_mul(&to_parent, &matrix);
    tables_set_transform(t, slot, ph_affine_to_transform(&local));
    tables_refresh_concealed(t, slot);
    ARRAY_PUSH(world->runtime->teleported, slot);
    return PH_OK;
}

// On success, moves the component out of the one-item list `payload`.
static ph_status apply_add(ph_world *world, uint32_t slot, uint32_t column, ph_list *payload,
                           ph_error *err) {
    tables *t = &world->tables;
    const ph_type *type = world_get_type(world, column);
    if (slot == NO_SLOT) return reject_stale_handle("object", err);
    if (tables_get_flags(t, column, slot)) {
        return ph_error_set(err, PH_CONFLICT, "\"%s\" already has a %s", tables_get_name(t, slot),
                            type->name);
    }
    void *data = tables_list_resize(t, type, payload, 1);
    const ph_status status = scene_finalize_component(world->scene, t, slot, column, data, err);
    if (status != PH_OK) return status;
    memcpy(tables_add_component(t, column, slot), data, type->size);
    memset(data, 0, type->size);
    world_notify_added(world, column, slot);
    return PH_OK;
}

// Keeps later edits of the prefab from changing the component.
static void mark_overridden(ph_world *world, uint32_t slot, uint32_t column) {
    tables *t = &world->tables;
    const char *key = column < FIXED_COLUMN_COUNT
                          ? builtin_components[component_get_index(column)]->key
                          : ph_arena_format(&world->scratch, "components.%s",
                                            world_get_type(world, column)->name);
    const char *name = tables_get_name(t, slot), *member = name;
    const uint32_t instance = tables_next_enclosing_instance(t, name, &member);
    if (instance != NO_SLOT) tables_add_override(t, instance, member, key);
}

// Like apply_add, but replaces the first component of that type in the subtree of `root`, if any.
static ph_status apply_assign(ph_world *world, uint32_t root, uint32_t column, ph_list *payload,
                              ph_error *err) {
    tables *t = &world->tables;
    uint32_t slot = root;
    while (slot != NO_SLOT && !tables_get_flags(t, column, slot))
        slot = tables_next_in_subtree(t, slot, root);
    if (slot == NO_SLOT) return apply_add(world, root, column, payload, err);
    world_remove_component(world, column, slot);
    mark_overridden(world, slot, column);
    return apply_add(world, slot, column, payload, err);
}

static ph_status change_component(ph_world *world, const world_command *command, uint32_t slot,
                                  ph_error *err) {
    tables *t = &world->tables;
    const uint32_t column = world_find_component(world, tables_get_text(t, command->name), err);
    if (column == NO_COLUMN) return PH_UNKNOWN_NAME;
    const ph_type *type = world_get_type(world, column);
    if (command->kind != COMMAND_REMOVE) {
        ph_list payload = {command->data_id, command->data_generation};
        const ph_status status = (command->kind == COMMAND_ASSIGN ? apply_assign : apply_add)(
            world, slot, column, &payload, err);
        tables_list_free(t, type, &payload);
        if (status == PH_OK || command->kind == COMMAND_ADD) return status;
        if (slot == NO_SLOT) return PH_OK; // the spawn's own failure was reported
        world_destroy_subtree(world, slot);
        return status;
    }
    if (slot == NO_SLOT) return PH_OK;
    if (!tables_get_flags(t, column, slot)) return tables_reject_missing(t, slot, type->name, err);
    world_remove_component(world, column, slot);
    return PH_OK;
}

static ph_status apply_command(ph_world *world, const world_command *command, ph_error *err) {
    const uint32_t slot = tables_find_slot(&world->tables, command->object);
    switch (command->kind) {
    case COMMAND_SPAWN: return apply_spawn(world, command, err);
    case COMMAND_DESTROY:
        // An object already destroyed with its parent is not an error.
        if (slot != NO_SLOT) world_destroy_subtree(world, slot);
        return PH_OK;
    case COMMAND_REPARENT:
        return slot == NO_SLOT ? reject_stale_handle("object", err)
                               : apply_reparent(world, slot, command->parent, err);
    case COMMAND_ADD:
    case COMMAND_EQUIP:
    case COMMAND_ASSIGN:
    case COMMAND_REMOVE: break;
    }
    return change_component(world, command, slot, err);
}

void world_apply_commands(ph_world *world) {
    static const char *const calls[] = {
        [COMMAND_SPAWN] = "ph_spawn",       [COMMAND_DESTROY] = "ph_destroy",
        [COMMAND_REPARENT] = "ph_reparent", [COMMAND_ADD] = "PH_ADD",
        [COMMAND_REMOVE] = "PH_REMOVE",     [COMMAND_EQUIP] = "ph_spawn",
        [COMMAND_ASSIGN] = "ph_spawn",
    };
    uint32_t count;
    const world_command *queued = tables_list_read(&world->tables, &ph_type_world_command,
                                                   world_read_state(world)->commands.list, &count);
    if (count == 0) return;
    // Copies and clears the queue first, so commands queued by destroy callbacks run next tick.
    world_command *commands = PH_ARENA_NEW(&world->scratch, world_command, count);
    memcpy(commands, queued, count * sizeof *commands);
    tables_list_resize(&world->tables, &ph_type_world_command,
                       &world_write_state(world)->commands.list, 0);
    for (uint32_t i = 0; i < count; i++) {
        ph_error err;
        if (apply_command(world, &commands[i], &err) != PH_OK)
            world_report(world, calls[commands[i].kind], &err);
    }
}
