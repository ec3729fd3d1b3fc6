#include "core/world/engine_storage.h"

#include "base/strings.h"
#include "core/world/world_runtime.h"
#include "platform/process_id.h"

// A later level's world finds the binding that the first one added.
static void *find_bound_data(const engine_storage *storage, const ph_system *system) {
    for (uint32_t i = 0; i < storage->bindings.count; i++) {
        if (storage->bindings.items[i].system == system) return storage->bindings.items[i].data;
    }
    return NULL;
}

static ph_status copy_world_error(const ph_world *world, ph_error *err) {
    if (err) *err = world->error;
    return world->error.code;
}

// Bound states

// Returns the first field, at any depth, whose contents only a world can hold; or NULL.
static const ph_field *find_world_owned_field(const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->is_list || field->type->kind == PH_KIND_TEXT) return field;
        const ph_field *inner = find_world_owned_field(field->type);
        if (inner) return inner;
    }
    return NULL;
}

static void *bind_state(system_registry *registry, const ph_system *system, void *data) {
    void *bound = find_bound_data(registry->storage, system);
    if (bound) return bound;
    void *copy = memcpy(HEAP_NEW(uint8_t, system->state->size), data, system->state->size);
    const storage_binding binding = registry->in_clone
                                        ? (storage_binding){system, copy, .destroy = free}
                                        : (storage_binding){system, data, .authored = copy};
    ARRAY_PUSH(registry->storage->bindings, binding);
    return binding.data;
}

ph_status ph_system_bind_state(ph_world *world, void **self, ph_error *err) {
    running_system *running = systems_get_attaching(world, __func__);
    if (!running) return copy_world_error(world, err);
    if (!*self)
        return ph_error_set(err, PH_MISSING, "its `self` is NULL, so there is no state to bind");
    const ph_type *type = running->system->state;
    if (!type || type->kind != PH_KIND_STRUCT)
        return ph_error_set(err, PH_MISSING, "it needs a PH_STRUCT as its `state` to bind");
    const ph_field *field = find_world_owned_field(type);
    if (field) {
        return ph_error_set(err, PH_WRONG_TYPE,
                            "\"%s\" in %s is a list or a ph_text, which can't outlast a world; use "
                            "PH_ARRAY or PH_STRING",
                            field->key, type->name);
    }
    *self = running->bound_state = bind_state(&world->runtime->systems, running->system, *self);
    return PH_OK;
}

static void copy_bound_states(ph_world *world, bool to_world) {
    const system_registry *registry = &world->runtime->systems;
    store *s = &world->tables.store;
    for (uint32_t i = 0; i < registry->running.count; i++) {
        void *data = registry->running.items[i].bound_state;
        if (!data) continue;
        const ph_type *type = registry->running.items[i].system->state;
        const uint32_t column = tables_find_column(&world->tables, type, COLUMN_SINGLE);
        // An unchanged column stays shared with the keyframes, and keeps its hash.
        if (memcmp(store_read(s, column, 0), data, type->size) == 0) continue;
        if (to_world) {
            memcpy(store_write(s, column, 0), data, type->size);
        } else {
            memcpy(data, store_read(s, column, 0), type->size);
        }
    }
}

void storage_copy_to_world(ph_world *world) { copy_bound_states(world, true); }

void storage_copy_from_world(ph_world *world) { copy_bound_states(world, false); }

static void clear_handles(const ph_type *type, uint8_t *data) {
    if (type->kind == PH_KIND_OBJECT || type->kind == PH_KIND_REFERENCE)
        memset(data, 0, type->size);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        for (size_t k = 0; k < PH_MAX(field->count, 1); k++)
            clear_handles(field->type, data + field->offset + k * field->type->size);
    }
}

void storage_clear_handles(engine_storage *storage) {
    for (uint32_t i = 0; i < storage->bindings.count; i++) {
        const storage_binding binding = storage->bindings.items[i];
        if (binding.system->state) clear_handles(binding.system->state, binding.data);
    }
}

void storage_free(engine_storage *storage) {
    for (uint32_t i = storage->bindings.count; i-- > 0;) {
        const storage_binding binding = storage->bindings.items[i];
        if (binding.authored) memcpy(binding.data, binding.authored, binding.system->state->size);
        free(binding.authored);
        if (binding.destroy) binding.destroy(binding.data);
    }
    ARRAY_FREE(storage->bindings);
    world_snapshot_free(&storage->initial);
}

// Systems with `save` and `restore`

ph_status ph_system_bind_storage(ph_world *world, void **self, const ph_storage *storage,
                                 ph_error *err) {
    running_system *running = systems_get_attaching(world, __func__);
    if (!running) return copy_world_error(world, err);
    if (!storage) return ph_error_set(err, PH_MISSING, "`storage` is NULL");
    const ph_system *system = running->system;
    if (!system->save || system->state)
        return ph_error_set(err, PH_CONFLICT, "it needs `save`, and no `state`, to bind storage");
    if (!storage->create != !storage->destroy || !storage->get != !storage->set)
        return ph_error_set(err, PH_MISSING, "`create` needs `destroy`, and `get` needs `set`");
    // A reload replaces a game's system, and may unload its `destroy`.
    if (storage->create && !systems_is_contributed(world, system))
        return ph_error_set(err, PH_CONFLICT, "a game's system can't have `create`");
    running->storage = *storage;
    system_registry *registry = &world->runtime->systems;
    if (!registry->in_clone || !storage->create) return PH_OK;
    *self = find_bound_data(registry->storage, system);
    if (*self) return PH_OK;
    *self = check_allocation(storage->create());
    ARRAY_PUSH(registry->storage->bindings,
               (storage_binding){system, *self, .destroy = storage->destroy});
    return PH_OK;
}

static bool is_engine_saver(const ph_world *world, uint32_t index) {
    const ph_system *system = world->runtime->systems.running.items[index].system;
    return system->save && systems_is_contributed(world, system);
}

void storage_save_initial(ph_world *world) {
    const system_registry *registry = &world->runtime->systems;
    bool has_saver = false;
    for (uint32_t i = 0; i < registry->engine_count; i++) has_saver |= is_engine_saver(world, i);
    if (!has_saver || registry->in_clone || registry->storage->initial_level) return;
    // The whole world, because a system's `restore` may read it.
    world_close(world);
    world_save(world, &registry->storage->initial);
    registry->storage->initial_level = world->scene;
    world_open(world);
}

static void log_restore_failure(ph_world *world, const ph_error *err) {
    world_log(world, PH_ERROR, "%s", err->message);
}

void storage_restore_initial(ph_world *world) {
    world_close(world);
    ph_error err;
    if (world_restore(world, &world->runtime->systems.storage->initial, NULL, &err) != PH_OK)
        log_restore_failure(world, &err);
}

static void remove_teardowns(system_registry *registry, uint32_t owner) {
    uint32_t remaining = 0;
    for (uint32_t i = 0; i < registry->teardowns.count; i++) {
        if (registry->teardowns.items[i].owner != owner)
            registry->teardowns.items[remaining++] = registry->teardowns.items[i];
    }
    registry->teardowns.count = remaining;
}

ph_status storage_check_clone(ph_world *clone, ph_world *original, ph_bytes saved, ph_error *err) {
    // After a fork, the storage at the same address is a copy.
    if (original->runtime->systems.storage->process_id != os_get_process_id()) return PH_OK;
    system_registry *registry = &clone->runtime->systems;
    ph_status status = PH_OK;
    for (uint32_t i = 0; i < registry->engine_count; i++) {
        const running_system running = registry->running.items[i];
        if (!is_engine_saver(clone, i) || running.self != ph_system_self(original, running.system))
            continue;
        // Its `attach` may have written the live storage, and its `detach` would release it.
        remove_teardowns(registry, i);
        if (system_restore_saved(original, &running, saved, err) != PH_OK)
            log_restore_failure(original, err);
        status = ph_error_set(err, PH_CONFLICT,
                              "a clone would write to the live storage of the system %s; give it a "
                              "`create` with ph_system_bind_storage",
                              running.system->name);
    }
    return status;
}

// Accessors

running_system *storage_find_accessors(const ph_world *world, const char *target) {
    const char *name = world->runtime ? text_strip_prefix(target, "system:") : NULL;
    for (uint32_t i = 0; name && i < world->runtime->systems.running.count; i++) {
        running_system *running = &world->runtime->systems.running.items[i];
        if (running->storage.get && text_equal(running->system->name, name)) return running;
    }
    return NULL;
}

// An accessor may return a code without filling `cause`.
static ph_status report_access(ph_status status, const ph_error *cause, const char *key,
                               ph_error *err) {
    if (status == PH_OK) return PH_OK;
    ph_error_set(err, status, "%s", cause->message[0] ? cause->message : ph_status_name(status));
    ph_error_locate(err, NULL, (ph_place){0}, cause->key[0] ? cause->key : key);
    return status;
}

ph_status storage_get(const running_system *running, const char *key, ph_arena *arena,
                      ph_value *value, ph_error *err) {
    ph_error cause = {0};
    return report_access(running->storage.get(running->self, key, arena, value, &cause), &cause,
                         key, err);
}

ph_status storage_set(const running_system *running, const char *key, ph_value value,
                      ph_error *err) {
    ph_error cause = {0};
    return report_access(running->storage.set(running->self, key, value, &cause), &cause, key, err);
}

void storage_begin_dry_run(ph_world *world, running_system *running) {
    if (running->before_dry_run.size == 0) system_save(world, running, &running->before_dry_run);
}

void storage_end_dry_run(ph_world *world) {
    system_registry *registry = &world->runtime->systems;
    for (uint32_t i = 0; i < registry->running.count; i++) {
        running_system *running = &registry->running.items[i];
        if (running->before_dry_run.size == 0) continue;
        ph_error err;
        if (system_restore_saved(world, running, ph_buffer_bytes(&running->before_dry_run), &err) !=
            PH_OK)
            log_restore_failure(world, &err);
        ph_buffer_free(&running->before_dry_run);
    }
}
