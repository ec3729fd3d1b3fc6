// The physics system's hooks, and its settings.
#include "core/systems/physics/physics_state.h"

static const uint32_t component_columns[] = {COLUMN_BODY, COLUMN_CHARACTER, COLUMN_TRIGGER};

static uint32_t find_rows(tables *t, const ph_type *type) {
    const uint32_t column = tables_find_column(t, type, COLUMN_ROWS);
    return column != NO_COLUMN ? column : store_add_column(&t->store, type, COLUMN_ROWS);
}

static void find_columns(physics *p) {
    tables *t = p->tables;
    p->allocator = tables_find_column(t, &ph_type_physics_allocator, COLUMN_SINGLE);
    p->fields = tables_find_column(t, &ph_type_height_field, COLUMN_ROWS);
    p->collider_rows = find_rows(t, &ph_type_collider_row);
    p->removals = find_rows(t, &ph_type_removal_row);
    p->forces = find_rows(t, &ph_type_force_row);
    p->joints = find_rows(t, &ph_type_joint_row);
    p->touching.column = find_rows(t, &ph_type_touching_row);
    p->inside.column = find_rows(t, &ph_type_inside_row);
}

// Layer 0 (none) collides with itself and with every layer that has a non-empty collision list.
static void read_layers(physics *p) {
    p->layer_masks[0] = 1;
    for (uint32_t row = 0; row < tables_entry_count(p->tables, ENTRY_LAYER); row++) {
        const uint64_t listed =
            TABLES_READ(p->tables, get_entry_column(ENTRY_LAYER), layer_row, row)->collides;
        if (listed == 0) continue;
        p->layer_masks[row + 1] = listed << 1 | 1;
        p->layer_masks[0] |= 1ull << (row + 1);
    }
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)err;
    physics *p = HEAP_NEW(physics, 1);
    p->world = world;
    p->tables = &world->tables;
    if (world->prebuilt_physics) solver_adopt_prebuilt(&p->solver, world->prebuilt_physics);
    find_columns(p);
    read_layers(p);
    for (size_t i = 0; i < PH_COUNT(component_columns); i++) {
        const uint32_t column = component_columns[i];
        FOR_EACH_COMPONENT (slot, p->tables, column, ENABLED) {
            colliders_refresh(p, slot, column == COLUMN_TRIGGER ? column : COLUMN_BODY);
        }
    }
    *self = p;
    ph_system_say(world, "%u colliders", p->colliders.count);
    const ph_status status = joints_provide_service(world);
    return status == PH_OK ? ph_system_provide(world, PH_PHYSICS_SERVICE, p) : status;
}

static void detach(void *self) {
    physics *p = self;
    solver_free(&p->solver);
    mesh_copies_free(p);
    ARRAY_FREE(p->touching.links);
    ARRAY_FREE(p->touching.ended);
    ARRAY_FREE(p->touching.touched);
    ARRAY_FREE(p->inside.keys);
    ARRAY_FREE(p->inside.next);
    ARRAY_FREE(p->colliders);
    ARRAY_FREE(p->objects);
    ARRAY_FREE(p->followers);
    ARRAY_FREE(p->dirty);
    ARRAY_FREE(p->touches);
    ARRAY_FREE(p->stepped_characters);
    ARRAY_FREE(p->found);
    ARRAY_FREE(p->crossed);
    ARRAY_FREE(p->events);
    free(p);
}

static void step(ph_world *world, void *self) {
    physics *p = self;
    collider_list moved = {0};
    if (!solver_is_idle(p) && !ph_world_frozen(world)) {
        moved = motion_step(p);
        events_update(p, moved);
        colliders_reset_diverged(p);
    }
    // Also while frozen, or forces applied each tick would accumulate during a pause.
    rows_truncate(p->tables, p->forces, 0);
    solver_finish_tick(p, moved.count);
}

static void wake_all(physics *p) {
    for (uint32_t collider_index = 0; collider_index < p->colliders.count; collider_index++) {
        const collider *c = &p->colliders.items[collider_index];
        if (c->slot != NO_SLOT && c->role == ROLE_DYNAMIC)
            solver_enqueue_kind(p, ENGINE_WAKE, collider_index);
    }
}

ph_physics ph_world_physics(ph_world *world) {
    return *TABLES_READ(&world->tables, COLUMN_PHYSICS, ph_physics, 0);
}

ph_status ph_world_set_physics(ph_world *world, ph_physics settings) {
    physics *p = physics_get_writable(world, __func__);
    if (!p) return world->error.code;
    ph_error err = {0};
    if (ph_type_check_data(&ph_type_ph_physics, &settings, &err) != PH_OK) {
        return world_report(world, __func__, &err);
    }
    const ph_physics current = ph_world_physics(world);
    if (settings.rate != current.rate) {
        return world_fail(world, __func__, PH_WRONG_STATE, "rate can't change during play");
    }
    if (memcmp(&settings, &current, sizeof current) == 0) return PH_OK;
    *TABLES_WRITE(p->tables, COLUMN_PHYSICS, ph_physics, 0) = settings;
    wake_all(p);
    return PH_OK;
}

static void changed(ph_world *world, void *self, const ph_change *change) {
    (void)world;
    physics *p = self;
    const uint32_t slot = change->object.slot;
    if (change->type == &ph_type_ph_physics) {
        wake_all(p);
    } else if (change->type == &ph_type_ph_body || change->type == &ph_type_ph_character ||
               change->type == &ph_type_ph_trigger) {
        const uint32_t column = change->type == &ph_type_ph_trigger ? COLUMN_TRIGGER : COLUMN_BODY;
        (change->kind == PH_CHANGE_REMOVING ? colliders_remove : colliders_refresh)(p, slot,
                                                                                    column);
    } else if (change->type == &ph_type_ph_mesh_id) {
        colliders_follow_generated_meshes(p);
    } else if (change->type == &ph_type_height_field) {
        colliders_remove(p, slot, COLUMN_BODY);
    } else if (!change->type && !ph_object_is_none(change->object)) {
        if (!is_heightfield(p, slot))
            motion_teleport(p, slot); // a heightfield stays aligned with its rendered mesh
        // Hull and mesh colliders depend on the scale, which may have changed.
        if (physics_get_object(p, slot)->solid != NO_COLLIDER)
            colliders_refresh(p, slot, COLUMN_BODY);
        if (physics_get_object(p, slot)->sensor != NO_COLLIDER)
            colliders_refresh(p, slot, COLUMN_TRIGGER);
    }
}

static void save(ph_world *world, void *self, ph_buffer *out) {
    (void)world;
    solver_save(self, out);
}

static ph_status restore(ph_world *world, void *self, ph_bytes saved, ph_error *err) {
    (void)world;
    physics *p = self;
    find_columns(p);
    pairs_load(p->tables, &p->inside);
    colliders_load(p);
    contacts_load(p);
    p->followed_moves = p->stepped_moves = tables_count_moves(p->tables);
    p->driving = true;
    return solver_restore(p, saved, err);
}

const ph_system physics_system = {
    .name = "physics",
    .provides = {PH_PHYSICS_SERVICE},
    .state = &ph_type_physics_allocator,
    .components = {&ph_type_height_field},
    .attach = attach,
    .detach = detach,
    .phases[PH_PHASE_PHYSICS] = step,
    .changed = changed,
    .save = save,
    .restore = restore,
};
