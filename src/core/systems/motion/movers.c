// A mover's axis and pivot are in the scene's rest pose, or in the space of its prefab instance, so
// an object follows a parent that also moves. Several movers on one object apply in scene order.
#include "core/systems/motion/movers.h"

#include "core/world/tick_schedule.h"

// clang-format off
PH_STRUCT(mover_rest,
    PH_FIELD(ph_vec3, at),
    PH_FIELD(ph_quat, rotation),
    PH_FIELD(ph_vec3, posed_at), // the last pose that the movers set
    PH_FIELD(ph_quat, posed_rotation));

// The world matrix of a moved object's parent, or a mover's prefab instance, before any mover ran.
PH_STRUCT(mover_space, PH_ARRAY(float, matrix, 12));
// clang-format on

static float evaluate_mover(const ph_mover *mover, double seconds) {
    const double u = (seconds + (double)mover->offset) / (double)mover->period;
    const float wrapped = (float)(u - floor(u));
    float fraction = wrapped;
    if (mover->motion == PH_MOTION_SWING) fraction = (1 - ph_cos_deg(360 * wrapped)) / 2;
    if (mover->motion == PH_MOTION_ONCE) fraction = ph_clamp((float)u, 0, 1);
    return ph_lerp(mover->travel.x, mover->travel.y, fraction);
}

static uint32_t get_rest_column(const ph_world *world) {
    return tables_find_column(&world->tables, &ph_type_mover_rest, COLUMN_ROWS);
}

bool movers_find_rest(ph_world *world, uint32_t slot, ph_transform *rest) {
    const uint32_t column = get_rest_column(world);
    if (column == NO_COLUMN || !tables_get_flags(&world->tables, column, slot)) return false;
    const mover_rest *stored = TABLES_READ(&world->tables, column, mover_rest, slot);
    *rest =
        (ph_transform){stored->at, stored->rotation, tables_transform(&world->tables, slot).scale};
    return true;
}

static void return_to_rest(tables *t, uint32_t column, uint32_t slot) {
    if (!tables_get_flags(t, column, slot)) {
        const ph_transform current = tables_transform(t, slot);
        *(mover_rest *)tables_add_component(t, column, slot) =
            (mover_rest){.at = current.at, .rotation = current.rotation};
    }
    mover_rest *rest = TABLES_WRITE(t, column, mover_rest, slot);
    rest->posed_at = rest->at;
    rest->posed_rotation = rest->rotation;
}

// Caches the slot's world matrix on first use, and returns the cached value.
static ph_affine get_rest_matrix(tables *t, uint32_t slot) {
    const uint32_t column = tables_find_column(t, &ph_type_mover_space, COLUMN_ROWS);
    if (!tables_get_flags(t, column, slot))
        memcpy(tables_add_component(t, column, slot), tables_get_matrix(t, slot),
               sizeof(ph_affine));
    ph_affine space;
    memcpy(&space, TABLES_READ(t, column, mover_space, slot), sizeof space);
    return space;
}

// From the space of `instance`, or of the world, to that of the object's parent.
static ph_affine to_rest_space(tables *t, uint32_t slot, uint32_t instance) {
    const uint32_t parent = tables_get_parent(t, slot);
    if (parent == NO_SLOT || parent == instance) return PH_AFFINE_IDENTITY;
    const ph_affine outward = get_rest_matrix(t, parent), inward = ph_affine_inverse(&outward);
    if (instance == NO_SLOT) return inward;
    const ph_affine placed = get_rest_matrix(t, instance);
    return ph_affine_mul(&inward, &placed);
}

static void apply_mover(ph_world *world, uint32_t column, uint32_t slot, const ph_mover *mover,
                        uint32_t instance, float value) {
    mover_rest *rest = TABLES_WRITE(&world->tables, column, mover_rest, slot);
    const ph_affine space = to_rest_space(&world->tables, slot, instance);
    const ph_vec3 axis = ph_affine_direction(&space, ph_vec3_normalize(mover->axis));
    if (mover->kind == PH_MOVER_SLIDE) {
        rest->posed_at = ph_vec3_add(rest->posed_at, ph_vec3_scale(axis, value));
    } else {
        const ph_quat turn = ph_quat_about(axis, value);
        const ph_vec3 pivot = ph_affine_point(&space, mover->pivot);
        rest->posed_at =
            ph_vec3_add(pivot, ph_quat_rotate(turn, ph_vec3_sub(rest->posed_at, pivot)));
        rest->posed_rotation = ph_quat_mul(turn, rest->posed_rotation);
    }
    ph_transform transform = tables_transform(&world->tables, slot);
    transform.at = rest->posed_at;
    transform.rotation = rest->posed_rotation;
    tables_set_transform(&world->tables, slot, transform);
}

double movers_get_start_seconds(const ph_world *world, uint32_t row) {
    return (double)tables_get_label(&world->tables, ENTRY_MOVER, row)->born /
           world_get_tick_rate(world);
}

typedef struct mover_row {
    const ph_mover *mover;
    uint32_t placement; // or NO_SLOT
    const ph_object *objects;
    uint32_t object_count;
} mover_row;

static mover_row read_mover(const tables *t, uint32_t row) {
    mover_row m = {.mover = TABLES_READ(t, get_entry_column(ENTRY_MOVER), ph_mover, row),
                   .placement = tables_find_slot(t, tables_get_label(t, ENTRY_MOVER, row)->owner)};
    m.objects = tables_list_read(t, &ph_type_ph_object, m.mover->objects.list, &m.object_count);
    return m;
}

static void reset_objects(tables *t, uint32_t column, uint32_t row) {
    const mover_row m = read_mover(t, row);
    const bool is_new = !tables_get_label(t, ENTRY_MOVER, row)->has_begun;
    for (uint32_t i = 0; i < m.object_count; i++) {
        const uint32_t slot = tables_find_slot(t, m.objects[i]);
        if (slot == NO_SLOT) continue;
        if (is_new)
            to_rest_space(t, slot, m.placement); // caches the rest matrices before any mover runs
        return_to_rest(t, column, slot);
    }
    if (is_new) tables_write_entry_label(t, ENTRY_MOVER, row)->has_begun = true;
}

static void pose_objects(ph_world *world, uint32_t column, uint32_t row, double seconds) {
    const mover_row m = read_mover(&world->tables, row);
    const bool is_driven = world->game && world->game->drives_movers;
    const double start_seconds = is_driven ? 0 : movers_get_start_seconds(world, row);
    const float value = evaluate_mover(m.mover, seconds - start_seconds);
    for (uint32_t i = 0; i < m.object_count; i++) {
        const uint32_t slot = tables_find_slot(&world->tables, m.objects[i]);
        if (slot != NO_SLOT) apply_mover(world, column, slot, m.mover, m.placement, value);
    }
}

static void pose_movers(ph_world *world, double seconds) {
    const uint32_t count = tables_entry_count(&world->tables, ENTRY_MOVER);
    if (count == 0) return;
    const uint32_t column = get_rest_column(world);
    for (uint32_t row = 0; row < count; row++) reset_objects(&world->tables, column, row);
    for (uint32_t row = 0; row < count; row++) pose_objects(world, column, row, seconds);
}

ph_status ph_world_pose_movers(ph_world *world, double seconds) {
    if (world_check_writable(world, __func__) != PH_OK) return world->error.code;
    if (!isfinite(seconds))
        return world_fail(world, __func__, PH_OUT_OF_RANGE, "expected a finite time");
    pose_movers(world, seconds);
    return PH_OK;
}

static void advance_movers(ph_world *world, void *self) {
    (void)self;
    if (ph_world_frozen(world) || (world->game && world->game->drives_movers)) return;
    pose_movers(world, (double)world_get_unfrozen_ticks(world) / world_get_tick_rate(world));
}

// Posed before physics attaches, so that no body is swept from its rest to its first pose.
static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)err;
    advance_movers(world, *self);
    return PH_OK;
}

// A teleport or live edit updates the rest position or rotation, whichever it changed.
static void changed(ph_world *world, void *self, const ph_change *change) {
    (void)self;
    if (change->kind != PH_CHANGE_TELEPORTED) return;
    const uint32_t column = get_rest_column(world);
    const uint32_t slot = change->object.slot;
    if (!tables_get_flags(&world->tables, column, slot)) return;
    mover_rest *rest = TABLES_WRITE(&world->tables, column, mover_rest, slot);
    const ph_transform current = tables_transform(&world->tables, slot);
    if (!ph_vec3_equal(current.at, rest->posed_at)) rest->at = current.at;
    if (memcmp(&current.rotation, &rest->posed_rotation, sizeof current.rotation) != 0)
        rest->rotation = current.rotation;
}

const ph_system movers_system = {
    .name = "movers",
    .components = {&ph_type_mover_rest, &ph_type_mover_space},
    .attach = attach,
    .phases[PH_PHASE_FIXED_UPDATE] = advance_movers,
    .changed = changed,
};
