// Joints as live edits, so that undoing the removal of a body restores them.
#include "core/systems/physics/physics_state.h"

#include "base/problem_list.h"
#include "core/world/joint_service.h"

#include <playhead/edit_undo.h>

#include <inttypes.h>

// clang-format off

// A joint_row with names for its slots. The axes are plain floats, which convert without rounding.
PH_STRUCT(joint_record,
    PH_FIELD(uint32_t, id),
    PH_FIELD(ph_joint_kind, kind),
    PH_FIELD(ph_object, a),
    PH_FIELD(ph_object, b),
    PH_ARRAY(ph_vec3, anchors, 2),
    PH_ARRAY(float, axes, 8),
    PH_FIELD(float, min),
    PH_FIELD(float, max),
    PH_FIELD(bool, collide));

// clang-format on

static ph_edit describe_row(physics *p, const joint_row *row, ph_arena *arena) {
    joint_record record = {row->id,
                           row->kind,
                           tables_handle(p->tables, row->slots[0]),
                           .anchors = {row->anchors[0], row->anchors[1]},
                           .min = row->min,
                           .max = row->max,
                           .collide = row->collide};
    if (row->slots[1] != NO_SLOT) record.b = tables_handle(p->tables, row->slots[1]);
    memcpy(record.axes, row->axes, sizeof record.axes);
    const reflect_heap heap = tables_make_heap(p->tables);
    const ph_value value = reflect_write(&heap, &ph_type_joint_record, &record, arena);
    return (ph_edit){ph_arena_format(arena, PH_JOINT_TARGET_PREFIX "%" PRIu32, row->id), "",
                     ph_value_copy(arena, &value)};
}

const ph_edit *ph_world_find_joints(ph_world *world, const ph_object *objects,
                                    uint32_t object_count, ph_arena *arena, uint32_t *edit_count) {
    physics *p = ph_system_self(world, &physics_system);
    *edit_count = 0;
    if (!p || ROW_COUNT(p, joints) == 0) return NULL;
    bool *is_listed = PH_ARENA_NEW(arena, bool, tables_slot_count(p->tables));
    for (uint32_t i = 0; i < object_count; i++) {
        const uint32_t slot = tables_find_slot(p->tables, objects[i]);
        if (slot != NO_SLOT) is_listed[slot] = true;
    }
    ph_edit *edits = PH_ARENA_NEW(arena, ph_edit, ROW_COUNT(p, joints));
    for (uint32_t index = 0; index < ROW_COUNT(p, joints); index++) {
        const joint_row *row = ROW(p, joints, joint_row, index);
        if (is_listed[row->slots[0]] || (row->slots[1] != NO_SLOT && is_listed[row->slots[1]]))
            edits[(*edit_count)++] = describe_row(p, row, arena);
    }
    return edits;
}

// A recording may hold any value, and the engine accepts only what ph_joint_create can produce.
static bool is_valid_row(const physics *p, const joint_row *row) {
    for (int end = 0; end < 2; end++) {
        const ph_quat q = row->axes[end];
        if (!world_is_in_range(row->anchors[end]) ||
            !(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-5f))
            return false;
    }
    const float half_turn = 180 * PH_RADIANS_PER_DEGREE;
    const bool has_valid_limits =
        row->kind == PH_JOINT_HINGE
            ? row->min >= -half_turn && row->min <= 0 && row->max >= 0 && row->max <= half_turn
            : row->min >= 0 && row->min <= row->max && isfinite(row->max);
    return has_valid_limits && row->slots[0] != NO_SLOT && row->slots[0] != row->slots[1] &&
           row->id > 0 && row->id <= ROW(p, allocator, physics_allocator, 0)->joints_made;
}

static ph_status restore_joint(ph_world *world, tables *t, const ph_value *value, ph_error *err) {
    physics *p = ph_system_self(world, &physics_system);
    joint_record record = {0};
    ph_problems problems = {0};
    reflect_read(&(reflect_reader){tables_make_heap(t), &problems, NULL}, "joint",
                 &ph_type_joint_record, &record, value, NULL);
    if (problems_finish(&problems, err) != PH_OK) return err->code;
    joint_row row = {record.id,
                     record.kind,
                     {tables_find_slot(t, record.a), tables_find_slot(t, record.b)},
                     {record.anchors[0], record.anchors[1]},
                     .min = record.min,
                     .max = record.max,
                     .collide = record.collide};
    memcpy(row.axes, record.axes, sizeof row.axes);
    if (!is_valid_row(p, &row)) {
        return ph_error_set(err, PH_OUT_OF_RANGE,
                            "the value describes no joint that this world has had");
    }
    if (t != &world->tables) return PH_OK;
    for (int end = 0; end < 2; end++) {
        const uint32_t slot = row.slots[end];
        if (slot != NO_SLOT &&
            (physics_get_object(p, slot)->solid == NO_COLLIDER || is_character(t, slot))) {
            return ph_error_set(err, PH_MISSING, "\"%s\" has no enabled body for its joint",
                                tables_get_name(t, slot));
        }
    }
    joints_insert(p, &row);
    return PH_OK;
}

ph_status joints_provide_service(ph_world *world) {
    static const joint_service service = {restore_joint};
    return ph_system_provide(world, JOINT_SERVICE_NAME, (joint_service *)&service);
}
