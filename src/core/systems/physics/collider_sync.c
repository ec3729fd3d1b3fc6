// Keeps an engine collider for each body and trigger. A changed collider is recreated with the next
// sequence number, because the engine does not save all the state that an in-place edit changes.
#include "core/systems/physics/physics_state.h"

#include "core/systems/physics/collider_fit.h"
#include "core/tables/generated_rows.h"

static const physics_object no_colliders = {NO_COLLIDER, NO_COLLIDER, NO_COLLIDER, NO_ROW,
                                            .first_link = NO_LINK};

const physics_object *physics_get_object(const physics *p, uint32_t slot) {
    return slot < p->objects.count ? &p->objects.items[slot] : &no_colliders;
}

physics_object *physics_write_object(physics *p, uint32_t slot) {
    while (p->objects.count <= slot) ARRAY_PUSH(p->objects, no_colliders);
    return &p->objects.items[slot];
}

static uint32_t *get_role_member(physics_object *object, collider_role role) {
    if (role == ROLE_SENSOR) return &object->sensor;
    return role == ROLE_PROXY ? &object->proxy : &object->solid;
}

void object_mark_dirty(physics *p, uint32_t slot) {
    physics_object *object = physics_write_object(p, slot);
    if (!object->dirty) ARRAY_PUSH(p->dirty, slot);
    object->dirty = true;
}

engine_pose get_object_pose(tables *t, uint32_t slot) {
    engine_pose pose = {*TABLES_READ(t, COLUMN_POSITION, ph_vec3, slot),
                        *TABLES_READ(t, COLUMN_ROTATION, ph_quat, slot)};
    if (tables_get_parent(t, slot) != NO_SLOT) {
        const ph_transform transform = tables_get_world_transform(t, slot);
        pose = (engine_pose){transform.at, transform.rotation};
    }
    const bool is_unit = ph_quat_dot(pose.rotation, pose.rotation) == 1; // spares a square root
    if (!is_unit) pose.rotation = ph_quat_normalize(pose.rotation);
    return pose;
}

engine_pose get_collider_pose(tables *t, uint32_t slot, collider_role role) {
    engine_pose pose = get_object_pose(t, slot);
    if (role != ROLE_SENSOR && is_character(t, slot)) {
        pose.at.y += get_feet_offset(t, slot);
        pose.rotation = PH_QUAT_IDENTITY;
    }
    return pose;
}

float get_feet_offset(tables *t, uint32_t slot) {
    const float feet = TABLES_READ(t, COLUMN_CHARACTER, ph_character, slot)->feet;
    return feet == 0 ? 0 : feet * ph_vec3_length(ph_affine_axis(tables_get_matrix(t, slot), 1));
}

ph_shape make_character_shape(const ph_character *character) {
    return (ph_shape){.shape = PH_CAPSULE,
                      .radius = character->radius,
                      .half_height = character->height / 2 - character->radius,
                      .offset.y = character->height / 2};
}

ph_status shape_check_sizes(const ph_shape *shape, ph_error *err) {
    if (shape_uses_mesh(shape)) return PH_OK;
    const char *key = "radius";
    float size = shape->radius;
    if (shape->shape == PH_BOX) {
        key = "half";
        size = ph_min(ph_min(shape->half.x, shape->half.y), shape->half.z);
    } else if (shape->shape == PH_CYLINDER && shape->half_height < size) {
        key = "half_height";
        size = shape->half_height;
    }
    const float min_size = 1e-6f; // below it a shape's inertia is lost to rounding
    if (size >= min_size) return PH_OK;
    return ph_error_set(err, PH_OUT_OF_RANGE, "a %s needs a %s of at least %g m, not %g",
                        ph_type_ph_shape_kind.options[shape->shape], key, (double)min_size,
                        (double)size);
}

// Returns a row with the mesh, scale and mirroring that `shape` inherits from the object.
static collider_row get_mesh_row(tables *t, uint32_t slot, const ph_shape *shape) {
    const bool mirrored = tables_is_parent_mirrored(t, slot);
    if (!shape_uses_mesh(shape)) return (collider_row){.mirrored = mirrored};
    const ph_mesh_id mesh = TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->mesh;
    return (collider_row){.mirrored = mirrored,
                          .mesh = mesh,
                          .mesh_digest = tables_get_generated(t, ENTRY_MESH, mesh.id)->digest,
                          .scale = tables_get_world_transform(t, slot).scale};
}

static engine_shape describe_shape(physics *p, const ph_body *body, const collider_row *row) {
    ph_shape form = body->collider;
    if (row->mirrored) form.offset.x = -form.offset.x;
    return (engine_shape){form, row->scale, collider_get_mesh(p, row), row->mesh_digest,
                          .sharp_edges = body->kind == PH_FIXED};
}

static uint64_t get_sensed_layers(const physics *p, const ph_trigger *trigger) {
    uint32_t count;
    const ph_layer_id *mask =
        tables_list_read(p->tables, &ph_type_ph_layer_id, trigger->mask.list, &count);
    if (count == 0) return trigger->layer.id ? p->layer_masks[trigger->layer.id] : UINT64_MAX;
    uint64_t layers = 1; // layer 0 (none) matches every mask
    for (uint32_t i = 0; i < count; i++) layers |= 1ull << mask[i].id;
    return layers;
}

static const ph_trigger *get_trigger(const physics *p, uint32_t slot) {
    return TABLES_READ(p->tables, COLUMN_TRIGGER, ph_trigger, slot);
}

// Returns the column of the component that defines the collider.
static uint32_t get_source_column(const physics *p, uint32_t slot, uint32_t column) {
    return column == COLUMN_BODY && is_character(p->tables, slot) ? COLUMN_CHARACTER : column;
}

// Converts a trigger, character or heightfield to a ph_body, so that they share one code path.
static ph_body get_as_body(const physics *p, uint32_t slot, uint32_t column) {
    if (column == COLUMN_BODY && is_heightfield(p, slot)) {
        const height_field *field = ROW(p, fields, height_field, slot);
        return (ph_body){PH_FIXED, .friction = field->friction, .layer = field->layer};
    }
    if (get_source_column(p, slot, column) == COLUMN_CHARACTER) {
        const ph_character *character =
            TABLES_READ(p->tables, COLUMN_CHARACTER, ph_character, slot);
        return (ph_body){PH_KINEMATIC, make_character_shape(character), .layer = character->layer};
    }
    if (column == COLUMN_BODY) return *TABLES_READ(p->tables, COLUMN_BODY, ph_body, slot);
    const ph_trigger *trigger = get_trigger(p, slot);
    return (ph_body){.collider = trigger->collider, .layer = trigger->layer};
}

static void index_collider(physics *p, uint32_t collider_index, const collider_row *row) {
    const uint32_t slot = row->owner - 1;
    const collider_role role = row->role;
    collider *c = &p->colliders.items[collider_index];
    *c = (collider){slot, role,
                    .body =
                        get_as_body(p, slot, role == ROLE_SENSOR ? COLUMN_TRIGGER : COLUMN_BODY)};
    *get_role_member(physics_write_object(p, slot), role) = collider_index;
    object_mark_dirty(p, slot);
    p->dynamic_count += role == ROLE_DYNAMIC;
    p->sensor_count += role == ROLE_SENSOR;
    if (role == ROLE_SENSOR) c->sensed_layers = get_sensed_layers(p, get_trigger(p, slot));
    if (role != ROLE_SENSOR && role != ROLE_PROXY) return;
    c->pose = get_collider_pose(p->tables, slot, role);
    c->follower = p->followers.count;
    ARRAY_PUSH(p->followers, collider_index);
}

void collider_enqueue_add(physics *p, uint32_t collider_index, bool wakes_neighbours) {
    const collider *c = &p->colliders.items[collider_index];
    const collider_row *row = ROW(p, collider_rows, collider_row, collider_index);
    engine_pose pose = {row->at, row->rotation};
    if (c->role == ROLE_DYNAMIC) pose = get_object_pose(p->tables, c->slot);
    if (c->role == ROLE_PROXY || c->role == ROLE_SENSOR) pose = c->pose;
    engine_shape shape = describe_shape(p, &c->body, row);
    if (c->role == ROLE_FIXED && is_heightfield(p, c->slot))
        shape.field = heightfield_get_shape(p, ROW(p, fields, height_field, c->slot));
    const engine_collider described = {
        .shape = shape,
        .pose = pose,
        .role = c->role,
        .owner = c->slot,
        .layer = c->body.layer.id,
        .sequence = row->sequence,
        .planar = c->body.plane == PH_PLANE_XY,
        .ccd = c->body.ccd && c->role == ROLE_DYNAMIC,
        .wakes_neighbours = wakes_neighbours,
        .mass = row->mass,
        .friction = ph_min(c->body.friction, 1e6f),
        .restitution = c->body.restitution,
        .gravity_scale = c->body.gravity_scale,
        .damping = c->body.damping,
        .velocity = c->body.velocity,
        .spin = ph_vec3_scale(c->body.spin, PH_RADIANS_PER_DEGREE),
    };
    solver_enqueue(p, &(engine_command){ENGINE_ADD, collider_index, .collider = described});
}

// Reuses the most recently freed index, which the engine finds in O(1); others need a search.
static uint32_t allocate_collider(physics *p) {
    const uint32_t free_collider = ROW(p, allocator, physics_allocator, 0)->free_collider;
    if (free_collider == 0) {
        rows_append(p->tables, p->collider_rows);
        ARRAY_PUSH(p->colliders, (collider){0});
        return p->colliders.count - 1;
    }
    const uint32_t next = ROW(p, collider_rows, collider_row, free_collider - 1)->next_free;
    WRITE_ROW(p, allocator, physics_allocator, 0)->free_collider = next;
    return free_collider - 1;
}

static void add_collider(physics *p, uint32_t slot, collider_role role, collider_row row) {
    const bool immovable = role == ROLE_FIXED || role == ROLE_KINEMATIC;
    if (immovable || role == ROLE_SENSOR) {
        const engine_pose pose = get_collider_pose(p->tables, slot, role);
        row.at = pose.at;
        row.rotation = pose.rotation;
    }
    row.mass = role != ROLE_DYNAMIC
                   ? 1
                   : ph_clamp(body_compute_mass(p->world->scene, p->tables, slot), 1e-9f, 1e15f);
    row.owner = slot + 1;
    row.role = (uint8_t)role;
    const uint32_t collider_index = allocate_collider(p);
    row.sequence = ROW(p, collider_rows, collider_row, collider_index)->sequence;
    *WRITE_ROW(p, collider_rows, collider_row, collider_index) = row;
    index_collider(p, collider_index, &row);
    // Nothing sleeps before the first step.
    collider_enqueue_add(p, collider_index, immovable && ph_world_tick(p->world) > 0);
}

static void add_body(physics *p, uint32_t slot, collider_row row) {
    const ph_body_kind kind = get_as_body(p, slot, COLUMN_BODY).kind;
    if (kind == PH_DYNAMIC) {
        add_collider(p, slot, ROLE_DYNAMIC, row);
        return;
    }
    motion_store(p, slot, &(engine_motion){0});
    add_collider(p, slot, kind == PH_FIXED ? ROLE_FIXED : ROLE_KINEMATIC, row);
    if (kind == PH_KINEMATIC) add_collider(p, slot, ROLE_PROXY, row);
}

static void record_removal(physics *p, uint32_t slot) {
    object_mark_dirty(p, slot);
    physics_object *object = physics_write_object(p, slot);
    if (object->removal != NO_ROW) return;
    object->removal = ROW_COUNT(p, removals);
    const removal_row row = {slot, tables_record(p->tables, slot)->generation,
                             TABLES_READ(p->tables, COLUMN_LABEL, object_label, slot)->name};
    *(removal_row *)rows_append(p->tables, p->removals) = row;
}

static void remove_collider(physics *p, uint32_t collider_index) {
    if (collider_index == NO_COLLIDER) return;
    collider *c = &p->colliders.items[collider_index];
    if (c->role == ROLE_PROXY || c->role == ROLE_SENSOR) {
        const uint32_t last = p->followers.items[--p->followers.count];
        p->followers.items[c->follower] = last;
        p->colliders.items[last].follower = c->follower;
    } else {
        solver_enqueue_kind(p, ENGINE_WAKE_NEIGHBOURS, collider_index);
    }
    solver_enqueue_kind(p, ENGINE_REMOVE, collider_index);
    record_removal(p, c->slot);
    p->dynamic_count -= c->role == ROLE_DYNAMIC;
    p->sensor_count -= c->role == ROLE_SENSOR;
    *get_role_member(physics_write_object(p, c->slot), c->role) = NO_COLLIDER;
    c->slot = NO_SLOT;

    physics_allocator *allocator = WRITE_ROW(p, allocator, physics_allocator, 0);
    collider_row *row = WRITE_ROW(p, collider_rows, collider_row, collider_index);
    *row = (collider_row){.next_free = allocator->free_collider,
                          .sequence = (uint8_t)(row->sequence + 1)};
    allocator->free_collider = collider_index + 1;
}

static void remove_colliders(physics *p, uint32_t slot, uint32_t column) {
    const physics_object object = *physics_get_object(p, slot);
    if (column == COLUMN_BODY) remove_collider(p, object.proxy);
    remove_collider(p, column == COLUMN_BODY ? object.solid : object.sensor);
}

void colliders_remove(physics *p, uint32_t slot, uint32_t column) {
    if (column == COLUMN_BODY) joints_remove(p, slot);
    remove_colliders(p, slot, column);
}

// Returns true if the collider still matches its component, ignoring velocity and spin.
static bool is_current(physics *p, uint32_t collider_index, uint32_t column) {
    const collider *c = &p->colliders.items[collider_index];
    ph_body now = get_as_body(p, c->slot, column);
    now.velocity = c->body.velocity;
    now.spin = c->body.spin;
    const collider_row mesh_row = get_mesh_row(p->tables, c->slot, &now.collider);
    const collider_row *row = ROW(p, collider_rows, collider_row, collider_index);
    return memcmp(&now, &c->body, offsetof(ph_body, ccd)) == 0 && now.ccd == c->body.ccd &&
           mesh_row.mesh.id == row->mesh.id && mesh_row.mesh_digest == row->mesh_digest &&
           ph_vec3_equal(mesh_row.scale, row->scale) && mesh_row.mirrored == row->mirrored &&
           (column == COLUMN_BODY ||
            c->sensed_layers == get_sensed_layers(p, get_trigger(p, c->slot)));
}

// Fills in sizes that an edit left at zero, as a shape change does, and rejects invalid values.
static ph_status normalize_edit(physics *p, uint32_t slot, uint32_t column, ph_error *err) {
    column = get_source_column(p, slot, column);
    return scene_finalize_component(p->world->scene, p->tables, slot, column,
                                    store_write(&p->tables->store, column, slot), err);
}

static void undo_edit(physics *p, const collider *c) {
    if (c->role == ROLE_SENSOR) {
        ph_trigger *trigger = TABLES_WRITE(p->tables, COLUMN_TRIGGER, ph_trigger, c->slot);
        trigger->collider = c->body.collider;
        trigger->layer = c->body.layer;
        p->colliders.items[physics_get_object(p, c->slot)->sensor].sensed_layers =
            get_sensed_layers(p, trigger);
        object_mark_dirty(p, c->slot);
        return;
    }
    if (is_character(p->tables, c->slot)) {
        ph_character *character = TABLES_WRITE(p->tables, COLUMN_CHARACTER, ph_character, c->slot);
        character->radius = c->body.collider.radius;
        character->height = 2 * c->body.collider.offset.y;
        character->layer = c->body.layer;
        return;
    }
    *TABLES_WRITE(p->tables, COLUMN_BODY, ph_body, c->slot) = c->body;
    const engine_motion motion =
        engine_read(solver_get_engine(p), physics_get_object(p, c->slot)->solid);
    motion_store(p, c->slot, &motion);
}

static ph_status check_component(physics *p, uint32_t slot, uint32_t column, collider_row *row,
                                 ph_error *err) {
    const ph_body body = get_as_body(p, slot, column);
    *row = get_mesh_row(p->tables, slot, &body.collider);
    if (!shape_uses_mesh(&body.collider)) return shape_check_sizes(&body.collider, err);
    if (row->mesh.id == 0) return ph_error_set(err, PH_MISSING, "its shape needs a mesh");
    const engine_shape described = describe_shape(p, &body, row);
    return engine_check_shape(solver_get_bare_engine(p), &described, err);
}

// For spawns and edits only: the loader has already checked the scene's objects.
static void report_shear(physics *p, uint32_t slot, uint32_t column) {
    ph_error err;
    if (p->is_shear_reported || !ph_system_self(p->world, &physics_system) ||
        collider_check_shear(p->tables, slot, get_source_column(p, slot, column), &err) == PH_OK)
        return;
    world_log(p->world, PH_WARNING, "physics: %s", err.message);
    p->is_shear_reported = true;
}

// An empty generated mesh is valid, and gives no collider.
static bool uses_empty_mesh(const physics *p, uint32_t slot, uint32_t column) {
    const ph_mesh_id mesh = TABLES_READ(p->tables, COLUMN_LOOK, ph_look, slot)->mesh;
    const generated_row *row = tables_get_generated(p->tables, ENTRY_MESH, mesh.id);
    if (!row->is_generated || row->index_count > 0) return false;
    const ph_body body = get_as_body(p, slot, column);
    return shape_uses_mesh(&body.collider);
}

void colliders_refresh(physics *p, uint32_t slot, uint32_t column) {
    if (!(tables_get_flags(p->tables, get_source_column(p, slot, column), slot) & ENABLED)) return;
    if (column == COLUMN_BODY && is_heightfield(p, slot)) return;
    if (uses_empty_mesh(p, slot, column)) {
        colliders_remove(p, slot, column);
        return;
    }
    const physics_object *object = physics_get_object(p, slot);
    const uint32_t collider_index = column == COLUMN_BODY ? object->solid : object->sensor;
    if (collider_index != NO_COLLIDER && is_current(p, collider_index, column)) {
        if (column == COLUMN_BODY) motion_refresh(p, collider_index);
        return;
    }

    ph_error err = {0};
    collider_row row;
    if ((collider_index != NO_COLLIDER && normalize_edit(p, slot, column, &err) != PH_OK) ||
        check_component(p, slot, column, &row, &err) != PH_OK) {
        world_fail(p->world, "physics", err.code, "the %s of \"%s\" is %s: %s",
                   column == COLUMN_BODY ? "body" : "trigger", tables_get_name(p->tables, slot),
                   collider_index == NO_COLLIDER ? "left out" : "kept as it was", err.message);
        if (collider_index != NO_COLLIDER) undo_edit(p, &p->colliders.items[collider_index]);
        return;
    }

    report_shear(p, slot, column);
    solver_reserve(p);
    colliders_rebuild(p, slot, column, row);
}

void colliders_rebuild(physics *p, uint32_t slot, uint32_t column, collider_row row) {
    const bool may_have_joints =
        column == COLUMN_BODY && physics_get_object(p, slot)->solid != NO_COLLIDER;
    if (may_have_joints) joints_enqueue(p, slot, ENGINE_REMOVE_JOINT);
    remove_colliders(p, slot, column);
    if (column == COLUMN_BODY) add_body(p, slot, row);
    if (column == COLUMN_TRIGGER) add_collider(p, slot, ROLE_SENSOR, row);
    if (may_have_joints) joints_enqueue(p, slot, ENGINE_ADD_JOINT);
}

void colliders_reset_diverged(physics *p) {
    const collider_list diverged = engine_get_diverged(solver_get_engine(p));
    for (uint32_t i = 0; i < diverged.count; i++) {
        const uint32_t slot = p->colliders.items[diverged.items[i]].slot;
        world_fail(p->world, "physics", PH_OUT_OF_RANGE,
                   "the solver diverged, so \"%s\" was stopped at its previous pose; check it and "
                   "its neighbours for an extreme joint, mass or size",
                   tables_get_name(p->tables, slot));
        colliders_rebuild(p, slot, COLUMN_BODY,
                          *ROW(p, collider_rows, collider_row, diverged.items[i]));
    }
}

void colliders_load(physics *p) {
    p->colliders.count = p->objects.count = p->followers.count = p->dirty.count = 0;
    p->dynamic_count = p->sensor_count = 0;
    for (uint32_t collider_index = 0; collider_index < ROW_COUNT(p, collider_rows);
         collider_index++) {
        const collider_row *row = ROW(p, collider_rows, collider_row, collider_index);
        ARRAY_PUSH(p->colliders, (collider){.slot = NO_SLOT});
        if (row->owner != 0) index_collider(p, collider_index, row);
    }
    for (uint32_t row = 0; row < ROW_COUNT(p, removals); row++) {
        const uint32_t slot = ROW(p, removals, removal_row, row)->slot;
        physics_write_object(p, slot)->removal = row;
        object_mark_dirty(p, slot);
    }
}
