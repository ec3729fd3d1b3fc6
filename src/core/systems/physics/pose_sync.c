// Synchronizes poses: from objects to kinematic bodies and sensors, and from dynamic bodies to
// objects.
#include "core/systems/physics/physics_state.h"

static void enqueue_move(physics *p, engine_command_kind kind, uint32_t collider_index,
                         engine_pose pose) {
    solver_enqueue(p,
                   &(engine_command){kind, collider_index, .move = {pose, ph_world_dt(p->world)}});
}

static ph_vec3 to_degrees(ph_vec3 radians) {
    return ph_vec3_scale(radians, 1 / PH_RADIANS_PER_DEGREE);
}

void motion_store(physics *p, uint32_t slot, const engine_motion *motion) {
    if (is_character(p->tables, slot)) return;
    const ph_vec3 spin = to_degrees(motion->spin);
    const ph_body *now = TABLES_READ(p->tables, COLUMN_BODY, ph_body, slot);
    if (ph_vec3_equal(now->velocity, motion->velocity) && ph_vec3_equal(now->spin, spin)) return;
    ph_body *body = TABLES_WRITE(p->tables, COLUMN_BODY, ph_body, slot);
    body->velocity = motion->velocity;
    body->spin = spin;
}

void motion_push(physics *p, uint32_t collider_index, engine_command_kind kind, engine_push push) {
    solver_enqueue(p, &(engine_command){kind, collider_index, .push = push});
    const engine_motion motion = engine_read(solver_get_engine(p), collider_index);
    motion_store(p, p->colliders.items[collider_index].slot, &motion);
}

void motion_refresh(physics *p, uint32_t collider_index) {
    const collider *c = &p->colliders.items[collider_index];
    const ph_body body = *TABLES_READ(p->tables, COLUMN_BODY, ph_body, c->slot);
    const engine_motion motion = engine_read(solver_get_engine(p), collider_index);
    if (c->role != ROLE_DYNAMIC) {
        motion_store(p, c->slot, &motion);
        return;
    }
    const engine_push requested = {body.velocity, ph_vec3_scale(body.spin, PH_RADIANS_PER_DEGREE)};
    if (!ph_vec3_equal(body.velocity, motion.velocity)) {
        motion_push(p, collider_index, ENGINE_SET_VELOCITY, requested);
    }
    if (!ph_vec3_equal(body.spin, to_degrees(motion.spin))) {
        motion_push(p, collider_index, ENGINE_SET_SPIN, requested);
    }
}

void motion_follow_collider(physics *p, uint32_t collider_index) {
    collider *c = &p->colliders.items[collider_index];
    const engine_pose pose = get_collider_pose(p->tables, c->slot, c->role);
    // A writable span may contain a NaN until the world validates it.
    const bool finite =
        world_is_in_range(pose.at) && isfinite(ph_quat_dot(pose.rotation, pose.rotation));
    if (!finite || is_same_pose(pose, c->pose)) return;
    c->pose = pose;
    enqueue_move(p, ENGINE_TELEPORT, collider_index, pose);
    object_mark_dirty(p, c->slot);
    p->driving |= c->role == ROLE_PROXY;
}

// Returns false once scanning every follower would be cheaper.
static bool follow_latest_moves(physics *p, uint64_t moves) {
    const tables *t = p->tables;
    if (moves - p->followed_moves > MOVE_RING_SIZE) return false;
    uint32_t budget = p->followers.count;
    for (uint64_t move = p->followed_moves; move < moves; move++) {
        const uint32_t root = t->latest_moves[move % MOVE_RING_SIZE];
        if (root == NO_SLOT) return false;
        FOR_EACH_SUBTREE_SLOT (slot, t, root) {
            if (budget-- == 0) return false;
            const physics_object *object = physics_get_object(p, slot);
            if (object->proxy != NO_COLLIDER) motion_follow_collider(p, object->proxy);
            if (object->sensor != NO_COLLIDER) motion_follow_collider(p, object->sensor);
        }
    }
    return true;
}

void motion_follow(physics *p) {
    const uint64_t moves = tables_count_moves(p->tables);
    if (moves == p->followed_moves) return;
    if (!follow_latest_moves(p, moves)) {
        for (uint32_t i = 0; i < p->followers.count; i++)
            motion_follow_collider(p, p->followers.items[i]);
    }
    p->followed_moves = tables_count_moves(p->tables);
}

void motion_follow_all(physics *p) {
    p->followed_moves = p->stepped_moves;
    motion_follow(p);
}

static void store_pose(collider_row *row, engine_pose pose) {
    row->at = pose.at;
    row->rotation = pose.rotation;
}

void motion_teleport(physics *p, uint32_t slot) {
    const uint32_t sensor = physics_get_object(p, slot)->sensor;
    if (sensor != NO_COLLIDER) crossings_start_path(p, sensor, get_object_pose(p->tables, slot));
    const uint32_t collider_index = physics_get_object(p, slot)->solid;
    if (collider_index == NO_COLLIDER) return;
    const engine_pose pose =
        get_collider_pose(p->tables, slot, p->colliders.items[collider_index].role);
    if (p->colliders.items[collider_index].role != ROLE_DYNAMIC) {
        store_pose(WRITE_ROW(p, collider_rows, collider_row, collider_index), pose);
    }
    solver_enqueue_kind(p, ENGINE_WAKE_NEIGHBOURS, collider_index);
    enqueue_move(p, ENGINE_TELEPORT, collider_index, pose);
    solver_enqueue_kind(p, ENGINE_WAKE_NEIGHBOURS,
                        collider_index); // also wakes the body itself, if it is dynamic
    joints_enqueue(p, slot, ENGINE_WAKE);
    object_mark_dirty(p, slot);
    p->driving = true;
}

static void drive_kinematic_bodies(physics *p) {
    if (!p->driving) return;
    p->driving = false;
    for (uint32_t i = 0; i < p->followers.count; i++) {
        const collider *proxy = &p->colliders.items[p->followers.items[i]];
        if (proxy->role != ROLE_PROXY) continue;
        const uint32_t collider_index = physics_get_object(p, proxy->slot)->solid;
        const collider_row *last = ROW(p, collider_rows, collider_row, collider_index);
        const bool moves = !is_same_pose(proxy->pose, (engine_pose){last->at, last->rotation});
        if (!moves && !last->driving) continue;
        collider_row *row = WRITE_ROW(p, collider_rows, collider_row, collider_index);
        store_pose(row, proxy->pose);
        row->driving = moves;
        p->driving |= moves;
        enqueue_move(p, moves ? ENGINE_DRIVE : ENGINE_HALT, collider_index, proxy->pose);
        if (!moves) motion_store(p, proxy->slot, &(engine_motion){0});
    }
}

static void apply_forces(physics *p) {
    for (uint32_t i = 0; i < ROW_COUNT(p, forces); i++) {
        const force_row *row = ROW(p, forces, force_row, i);
        const uint32_t collider_index = physics_get_object(p, row->slot)->solid;
        if (collider_index == NO_COLLIDER ||
            p->colliders.items[collider_index].role != ROLE_DYNAMIC ||
            tables_record(p->tables, row->slot)->generation != row->generation) {
            continue;
        }
        solver_enqueue(
            p, &(engine_command){ENGINE_FORCE, collider_index, .push = {row->force, row->torque}});
    }
}

static void write_back(physics *p, const engine *e, collider_list moved) {
    for (uint32_t i = 0; i < moved.count; i++) {
        const collider *c = &p->colliders.items[moved.items[i]];
        const engine_motion motion = engine_read(e, moved.items[i]);
        motion_store(p, c->slot, &motion);
        if (c->role == ROLE_DYNAMIC) {
            tables_set_world_pose(p->tables, c->slot, motion.pose.at, motion.pose.rotation);
        }
    }
}

collider_list motion_step(physics *p) {
    motion_follow_all(p);
    drive_kinematic_bodies(p);
    apply_forces(p);

    const ph_physics settings = ph_world_physics(p->world);
    const engine_step step = {ph_world_dt(p->world), settings.gravity, (uint32_t)settings.substeps,
                              (uint32_t)settings.iterations};
    solver_enqueue(p, &(engine_command){ENGINE_STEP, .step = step});
    const engine *e = solver_get_engine(p);
    const collider_list moved = engine_get_moved(e);
    write_back(p, e, moved);

    motion_follow(p); // sensors attached to moving bodies
    p->stepped_moves = tables_count_moves(p->tables);
    return moved;
}
