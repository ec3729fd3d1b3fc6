// Joints between bodies.
#include "core/systems/physics/physics_state.h"

static bool is_attached_to(const joint_row *joint, uint32_t slot) {
    return joint->slots[0] == slot || joint->slots[1] == slot;
}

static void enqueue_joint(physics *p, const joint_row *row, engine_command_kind kind) {
    static const engine_joint_kind kinds[] = {[PH_JOINT_FIXED] = JOINT_WELD,
                                              [PH_JOINT_HINGE] = JOINT_HINGE,
                                              [PH_JOINT_DISTANCE] = JOINT_ROPE};
    engine_joint joint = {kinds[row->kind], .min = row->min, .max = row->max,
                          .collide = row->collide};
    for (int end = 0; end < 2; end++) {
        joint.collider_indices[end] = physics_get_object(p, row->slots[end])->solid;
        joint.frames[end] = (engine_pose){row->anchors[end], row->axes[end]};
        if (kind == ENGINE_WAKE && joint.collider_indices[end] != NO_COLLIDER) {
            solver_enqueue_kind(p, ENGINE_WAKE, joint.collider_indices[end]);
        }
    }
    if (kind != ENGINE_WAKE) solver_enqueue(p, &(engine_command){kind, row->id, .joint = joint});
}

void joints_enqueue(physics *p, uint32_t slot, engine_command_kind kind) {
    for (uint32_t row = 0; row < ROW_COUNT(p, joints); row++) {
        const joint_row *joint = ROW(p, joints, joint_row, row);
        if (slot == NO_SLOT || is_attached_to(joint, slot)) enqueue_joint(p, joint, kind);
    }
}

static void remove_row(physics *p, uint32_t row) {
    enqueue_joint(p, ROW(p, joints, joint_row, row), ENGINE_REMOVE_JOINT);
    const uint32_t last = ROW_COUNT(p, joints) - 1;
    for (; row < last; row++) {
        const joint_row next = *ROW(p, joints, joint_row, row + 1);
        *WRITE_ROW(p, joints, joint_row, row) = next;
    }
    rows_truncate(p->tables, p->joints, last);
}

void joints_remove(physics *p, uint32_t slot) {
    for (uint32_t row = ROW_COUNT(p, joints); row-- > 0;) {
        if (is_attached_to(ROW(p, joints, joint_row, row), slot)) remove_row(p, row);
    }
}

// The rows are sorted by id.
static uint32_t find_row(const physics *p, ph_joint joint) {
    const uint32_t count = ROW_COUNT(p, joints);
    LOWER_BOUND(row, count, ROW(p, joints, joint_row, row)->id < joint.id);
    return row < count && ROW(p, joints, joint_row, row)->id == joint.id ? row : NO_ROW;
}

void joints_insert(physics *p, const joint_row *row) {
    uint32_t index = ROW_COUNT(p, joints);
    while (index > 0 && ROW(p, joints, joint_row, index - 1)->id > row->id) index--;
    if (index > 0 && ROW(p, joints, joint_row, index - 1)->id == row->id) return;
    rows_append(p->tables, p->joints);
    for (uint32_t later = ROW_COUNT(p, joints) - 1; later > index; later--) {
        const joint_row moved = *ROW(p, joints, joint_row, later - 1);
        *WRITE_ROW(p, joints, joint_row, later) = moved;
    }
    *WRITE_ROW(p, joints, joint_row, index) = *row;
    enqueue_joint(p, row, ENGINE_ADD_JOINT);
}

static ph_status check_bodies(physics *p, const char *call, const ph_joint_desc *desc) {
    const bool to_world = ph_object_is_none(desc->b);
    const uint32_t a = check_body(p, call, desc->a);
    const uint32_t b = a == NO_COLLIDER || to_world ? a : check_body(p, call, desc->b);
    if (b == NO_COLLIDER) return p->world->error.code;
    const char *name = tables_get_name(p->tables, desc->a.slot);
    if (a == b && !to_world) {
        return world_fail(p->world, call, PH_CONFLICT, "\"%s\" can't be joined to itself", name);
    }
    if (p->colliders.items[a].role == ROLE_DYNAMIC || p->colliders.items[b].role == ROLE_DYNAMIC) {
        return PH_OK;
    }
    return world_fail(p->world, call, PH_CONFLICT,
                      "a joint needs a dynamic body, and neither \"%s\" nor its partner is one",
                      name);
}

static ph_status check_geometry(ph_world *world, const char *call, const ph_joint_desc *desc) {
    if ((uint32_t)desc->kind > PH_JOINT_DISTANCE) {
        return world_fail(world, call, PH_OUT_OF_RANGE, "%d is no kind of joint", (int)desc->kind);
    }
    if (world_check_finite(world, call, "anchor", desc->anchor) != PH_OK ||
        world_check_finite(world, call, "anchor_b", desc->anchor_b) != PH_OK ||
        world_check_finite(world, call, "axis", desc->axis) != PH_OK) {
        return PH_OUT_OF_RANGE;
    }
    const double min = (double)desc->min, max = (double)desc->max;
    if (desc->kind == PH_JOINT_HINGE && ph_vec3_length(desc->axis) == 0) {
        return world_fail(world, call, PH_OUT_OF_RANGE, "a hinge needs an axis that is not zero");
    }
    if (desc->kind == PH_JOINT_HINGE && !(min >= -180 && min <= 0 && max >= 0 && max <= 180)) {
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "a hinge's min is -180 to 0 and its max 0 to 180, not %g and %g", min,
                          max);
    }
    if (desc->kind == PH_JOINT_DISTANCE && !(min >= 0 && min <= max && isfinite(max))) {
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "a distance joint needs 0 <= min <= max, not %g and %g", min, max);
    }
    return PH_OK;
}

// Returns the shortest rotation from +Z to `axis`.
static ph_quat get_rotation_from_z(ph_vec3 axis) {
    const ph_vec3 z = ph_vec3_normalize(axis);
    const float w = z.z >= 0 ? 1 + z.z : (z.x * z.x + z.y * z.y) / (1 - z.z);
    return w > 0 ? ph_quat_normalize((ph_quat){-z.y, z.x, 0, w}) : (ph_quat){1, 0, 0, 0};
}

static float get_effective_mass(const physics *p, uint32_t collider_index) {
    const bool dynamic =
        collider_index != NO_COLLIDER && p->colliders.items[collider_index].role == ROLE_DYNAMIC;
    return dynamic ? ROW(p, collider_rows, collider_row, collider_index)->mass : INFINITY;
}

static joint_row describe_joint(physics *p, const ph_joint_desc *desc) {
    joint_row row = {.kind = desc->kind,
                     .slots = {desc->a.slot, ph_object_is_none(desc->b) ? NO_SLOT : desc->b.slot},
                     .collide = desc->collide};
    const bool unlimited = desc->min == 0 && desc->max == 0;
    ph_vec3 anchors[2] = {desc->anchor, desc->anchor};
    ph_quat axes = PH_QUAT_IDENTITY;
    if (desc->kind == PH_JOINT_FIXED) {
        // Anchor at the lighter body, where the constraint is stiffest.
        const uint32_t collider_indices[2] = {physics_get_object(p, row.slots[0])->solid,
                                              physics_get_object(p, row.slots[1])->solid};
        const bool second =
            get_effective_mass(p, collider_indices[1]) < get_effective_mass(p, collider_indices[0]);
        anchors[0] = anchors[1] =
            engine_read(solver_get_engine(p), collider_indices[second]).centre;
    } else if (desc->kind == PH_JOINT_HINGE) {
        axes = get_rotation_from_z(desc->axis);
        row.min = (unlimited ? -180 : desc->min) * PH_RADIANS_PER_DEGREE;
        row.max = (unlimited ? 180 : desc->max) * PH_RADIANS_PER_DEGREE;
    } else {
        anchors[1] = desc->anchor_b;
        row.min = unlimited ? ph_vec3_distance(anchors[0], anchors[1]) : desc->min;
        row.max = unlimited ? row.min : desc->max;
    }
    for (int end = 0; end < 2; end++) {
        const engine_pose pose = row.slots[end] == NO_SLOT
                                     ? (engine_pose){.rotation = PH_QUAT_IDENTITY}
                                     : get_object_pose(p->tables, row.slots[end]);
        const ph_quat inverse = ph_quat_inverse(pose.rotation);
        row.anchors[end] = ph_quat_rotate(inverse, ph_vec3_sub(anchors[end], pose.at));
        row.axes[end] = ph_quat_normalize(ph_quat_mul(inverse, axes));
    }
    return row;
}

ph_joint ph_joint_create(ph_world *world, const ph_joint_desc *desc) {
    physics *p = physics_get_writable(world, __func__);
    if (!p || check_not_null(world, __func__, "desc", desc) != PH_OK ||
        check_bodies(p, __func__, desc) != PH_OK ||
        check_geometry(world, __func__, desc) != PH_OK) {
        return (ph_joint){0};
    }
    joint_row row = describe_joint(p, desc);
    row.id = ++WRITE_ROW(p, allocator, physics_allocator, 0)->joints_made;
    joints_insert(p, &row);
    return (ph_joint){row.id};
}

ph_status ph_joint_destroy(ph_world *world, ph_joint joint) {
    physics *p = physics_get_writable(world, __func__);
    if (!p) return world->error.code;
    const uint32_t row = find_row(p, joint);
    if (row == NO_ROW) {
        return world_fail(world, __func__, PH_STALE_HANDLE,
                          "there is no such joint: it was destroyed, or one of its bodies was");
    }
    remove_row(p, row);
    return PH_OK;
}

bool ph_joint_exists(ph_world *world, ph_joint joint) {
    const physics *p = ph_system_self(world, &physics_system);
    return p && find_row(p, joint) != NO_ROW;
}
