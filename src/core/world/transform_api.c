// Object transforms.
#include "core/world/world_runtime.h"

#include "base/float_bits.h"
#include "core/tables/matrix_compose.h"

static inline bool is_physics_driven(const tables *t, uint32_t slot) {
    return (tables_get_flags(t, COLUMN_BODY, slot) & ENABLED) &&
           TABLES_READ(t, COLUMN_BODY, ph_body, slot)->kind != PH_KINEMATIC;
}

PH_COLD static ph_status reject_move(ph_world *world, const char *call, uint32_t slot) {
    return world_fail(world, call, PH_CONFLICT,
                      "\"%s\" has a dynamic or fixed body; move it by velocity, impulse or "
                      "ph_object_teleport, or make the body kinematic",
                      tables_get_name(&world->tables, slot));
}

static ph_status check_subtree_movable(ph_world *world, const char *call, uint32_t root) {
    FOR_EACH_SUBTREE_SLOT (slot, &world->tables, root) {
        if (is_physics_driven(&world->tables, slot)) return reject_move(world, call, slot);
    }
    return PH_OK;
}

static inline ph_status check_movable(ph_world *world, const char *call, uint32_t slot) {
    const tables *t = &world->tables;
    if (tables_may_contain_bodies(t, slot)) return check_subtree_movable(world, call, slot);
    return is_physics_driven(t, slot) ? reject_move(world, call, slot) : PH_OK;
}

ph_status world_check_movable(ph_world *world, const char *call, uint32_t slot) {
    return check_movable(world, call, slot);
}

static inline bool is_free_to_move(const ph_world *world, ph_object object) {
    return world->updating.moves_freely && world_is_updating(world, object);
}

__attribute__((always_inline)) static inline ph_status check_move(ph_world *world, const char *call,
                                                                  ph_object object) {
    if (is_free_to_move(world, object)) return PH_OK;
    const ph_status status = world_check_change(world, call, object);
    return status != PH_OK ? status : check_movable(world, call, object.slot);
}

ph_status world_check_transform(ph_world *world, const char *call, ph_transform *transform) {
    ph_status status = world_check_finite(world, call, "at", transform->at);
    if (status == PH_OK) status = world_check_finite(world, call, "scale", transform->scale);
    return status != PH_OK ? status : world_check_rotation(world, call, &transform->rotation);
}

static ph_status set_transform(ph_world *world, const char *call, uint32_t slot,
                               ph_transform transform) {
    const ph_status status = world_check_transform(world, call, &transform);
    if (status == PH_OK) tables_set_transform(&world->tables, slot, transform);
    return status;
}

static ph_status set_position(ph_world *world, const char *call, uint32_t slot, ph_vec3 at) {
    if (!world_is_in_range(at)) return world_check_finite(world, call, "position", at);
    *TABLES_WRITE(&world->tables, COLUMN_POSITION, ph_vec3, slot) = at;
    tables_mark_moved(&world->tables, slot);
    return PH_OK;
}

static ph_transform get_transform(ph_world *world, const char *call, ph_object object) {
    if (world_check_object(world, call, object) != PH_OK) return PH_TRANSFORM_IDENTITY;
    return tables_transform(&world->tables, object.slot);
}

ph_transform ph_object_transform(ph_world *world, ph_object object) {
    return get_transform(world, __func__, object);
}

ph_transform ph_object_rest(ph_world *world, ph_object object) {
    return get_transform(world_get_authored(world), __func__, object);
}

ph_status ph_object_set_transform(ph_world *world, ph_object object, ph_transform transform) {
    const ph_status status = check_move(world, __func__, object);
    return status != PH_OK ? status : set_transform(world, __func__, object.slot, transform);
}

// For a tail call, so that a fast path needs no stack frame.
__attribute__((noinline)) static ph_status mark_scattered_move(tables *t, uint32_t slot) {
    tables_mark_moved(t, slot);
    return PH_OK;
}

static inline ph_status finish_move(tables *t, uint32_t slot) {
    if (slot != t->dirty.run.end) return mark_scattered_move(t, slot);
    t->dirty.run.end = slot + 1;
    return PH_OK;
}

ph_status ph_object_move(ph_world *world, ph_object object, ph_vec3 by) {
    const ph_status status = check_move(world, __func__, object);
    if (status != PH_OK) return status;
    const ph_vec3 at = *TABLES_READ(&world->tables, COLUMN_POSITION, ph_vec3, object.slot);
    return set_position(world, __func__, object.slot, ph_vec3_add(at, by));
}

PH_COLD static ph_status store_renormalized(ph_world *world, uint32_t slot, __m128 rotation) {
    ph_quat drifted;
    _mm_storeu_ps(&drifted.x, rotation);
    const ph_status status = world_check_rotation(world, "ph_object_turn", &drifted);
    if (status != PH_OK) return status;
    *TABLES_WRITE(&world->tables, COLUMN_ROTATION, ph_quat, slot) = drifted;
    tables_mark_moved(&world->tables, slot);
    return PH_OK;
}

// 0.99999 < number < 1.00001 in one comparison.
static inline bool is_nearly_one(float number) {
    const uint32_t lowest = get_float_bits(0.99999f) + 1;
    return get_float_bits(number) - lowest < get_float_bits(1.00001f) - lowest;
}

COMPOSE_INLINE ph_status rotate_in_place(ph_world *world, uint32_t slot, ph_quat *stored,
                                         __m128 by) {
    const __m128 rotation = quat_multiply(by, _mm_loadu_ps(&stored->x));
    if (!is_nearly_one(quat_length_squared(rotation)))
        return store_renormalized(world, slot, rotation);
    _mm_storeu_ps(&stored->x, rotation);
    return finish_move(&world->tables, slot);
}

// The handle is passed in parts, which the compiler keeps in registers.
__attribute__((noinline)) static ph_status check_and_rotate(ph_world *world, uint64_t identity,
                                                            uint32_t session, __m128 by) {
    const ph_object object = object_from_identity(identity, session);
    const ph_status status = check_move(world, "ph_object_turn", object);
    if (status != PH_OK) return status;
    ph_quat *stored = TABLES_WRITE(&world->tables, COLUMN_ROTATION, ph_quat, object.slot);
    if (is_free_to_move(world, object))
        world->updating.rotations = stored - object.slot % PH_PAGE_SIZE;
    return rotate_in_place(world, object.slot, stored, by);
}

// The fast path makes no call, so it saves no registers.
ph_status ph_object_turn(ph_world *world, ph_object object, ph_quat by) {
    ph_quat *rotations = world->updating.rotations;
    const __m128 step = quat_register(by);
    if (__builtin_expect(rotations && is_free_to_move(world, object), true))
        return rotate_in_place(world, object.slot, &rotations[object.slot % PH_PAGE_SIZE], step);
    return check_and_rotate(world, object_get_identity(object), object.session, step);
}

ph_affine ph_object_matrix(ph_world *world, ph_object object) {
    if (world_check_object(world, __func__, object) != PH_OK) return PH_AFFINE_IDENTITY;
    return *tables_get_matrix(&world->tables, object.slot);
}

ph_vec3 ph_object_position(ph_world *world, ph_object object) {
    if (world_check_object(world, __func__, object) != PH_OK) return (ph_vec3){0};
    return ph_affine_position(tables_get_matrix(&world->tables, object.slot));
}

ph_status ph_object_set_matrix(ph_world *world, ph_object object, ph_affine matrix) {
    const ph_status status = check_move(world, __func__, object);
    if (status != PH_OK) return status;
    const ph_affine to_parent = tables_to_parent_space(&world->tables, object.slot);
    const ph_affine local = ph_affine_mul(&to_parent, &matrix);
    return set_transform(world, __func__, object.slot, ph_affine_to_transform(&local));
}

ph_status ph_object_set_position(ph_world *world, ph_object object, ph_vec3 position) {
    const ph_status status = check_move(world, __func__, object);
    if (status != PH_OK) return status;
    const ph_affine to_parent = tables_to_parent_space(&world->tables, object.slot);
    return set_position(world, __func__, object.slot, ph_affine_point(&to_parent, position));
}

ph_status ph_object_teleport(ph_world *world, ph_object object, ph_vec3 position,
                             ph_quat rotation) {
    ph_status status = world_check_change(world, __func__, object);
    if (status == PH_OK) status = world_check_finite(world, __func__, "position", position);
    if (status == PH_OK) status = world_check_rotation(world, __func__, &rotation);
    if (status != PH_OK) return status;
    world_flush_edits(world);
    tables_set_world_pose(&world->tables, object.slot, position, rotation);
    world_notify_teleport(world, object.slot);
    return PH_OK;
}

void world_skip_interpolation(ph_world *world, uint32_t root) {
    FOR_EACH_SUBTREE_SLOT (slot, &world->tables, root) {
        ARRAY_PUSH(world->runtime->teleported, slot);
    }
}

void world_notify_teleport(ph_world *world, uint32_t slot) {
    world_skip_interpolation(world, slot);
    FOR_EACH_SUBTREE_SLOT (moved, &world->tables, slot) {
        world_notify(world, PH_CHANGE_TELEPORTED, moved, NULL);
    }
}
