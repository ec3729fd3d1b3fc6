// Presentation: a copy of the tables with poses interpolated between the last two ticks, which
// frame callbacks may modify. Only chunks that the tick wrote are interpolated.
#include "core/world/world_runtime.h"

static void blend_vectors(const ph_vec3 *from, ph_vec3 *to, float alpha) {
    const float *a = (const float *)from;
    float *restrict b = (float *)to;
    for (uint32_t i = 0; i < 3 * PH_PAGE_SIZE; i++) b[i] = ph_lerp(a[i], b[i], alpha);
}

static void blend_rotations(const ph_quat *from, ph_quat *to, float alpha) {
    for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
        if (memcmp(&from[i], &to[i], sizeof *to) != 0) to[i] = ph_quat_lerp(from[i], to[i], alpha);
    }
}

static void blend_column(tables *presented, const tables *previous, uint32_t column, float alpha) {
    if (presented->store.columns.items[column] == previous->store.columns.items[column]) return;
    const uint32_t slot_count = tables_slot_count(presented);
    for (uint32_t first = 0; first < slot_count; first += PH_PAGE_SIZE) {
        const void *from = store_read(&previous->store, column, first);
        if (from == store_read(&presented->store, column, first)) continue;
        void *to = store_write(&presented->store, column, first);
        if (column == COLUMN_ROTATION) {
            blend_rotations(from, to, alpha);
        } else {
            blend_vectors(from, to, alpha);
        }
        tables_mark_range_moved(presented, first, PH_MIN(slot_count - first, PH_PAGE_SIZE));
    }
}

static void blend_camera(tables *presented, const tables *previous, float alpha) {
    const ph_camera *from = TABLES_READ(previous, COLUMN_CAMERA, ph_camera, 0);
    if (from == TABLES_READ(presented, COLUMN_CAMERA, ph_camera, 0)) return;
    ph_camera *to = TABLES_WRITE(presented, COLUMN_CAMERA, ph_camera, 0);
    to->at = ph_vec3_lerp(from->at, to->at, alpha);
    to->look_at = ph_vec3_lerp(from->look_at, to->look_at, alpha);
    to->up = ph_vec3_lerp(from->up, to->up, alpha);
    to->fov = ph_lerp(from->fov, to->fov, alpha);
    to->height = ph_lerp(from->height, to->height, alpha);
}

void world_interpolate(ph_world *world, float alpha) {
    world_runtime *run = world->runtime;
    run->presented_alpha = alpha;
    tables_assign(&run->presented, &world->tables);
    if (alpha >= 1) return;
    for (uint32_t column = COLUMN_POSITION; column <= COLUMN_SCALE; column++) {
        blend_column(&run->presented, &run->previous, column, alpha);
    }
    for (uint32_t i = 0; i < run->teleported.count; i++) {
        const uint32_t slot = run->teleported.items[i];
        tables_set_transform(&run->presented, slot, tables_transform(&world->tables, slot));
    }
    if (!run->camera_teleported) blend_camera(&run->presented, &run->previous, alpha);
}

float world_get_shown_alpha(const ph_world *world) { return world->runtime->presented_alpha; }

static ph_status check_presenting(ph_world *world, const char *call) {
    if (world->access == ACCESS_PRESENT) return PH_OK;
    return world_fail(world, call, PH_WRONG_STATE,
                      "what is shown is known only in late_update and the frame callback");
}

static ph_status check_presented_object(ph_world *world, const char *call, ph_object object) {
    const ph_status status = check_presenting(world, call);
    return status != PH_OK ? status : world_check_object(world, call, object);
}

ph_transform ph_shown_transform(ph_world *world, ph_object object) {
    if (check_presented_object(world, __func__, object) != PH_OK) return PH_TRANSFORM_IDENTITY;
    return tables_transform(&world->runtime->presented, object.slot);
}

ph_affine ph_shown_matrix(ph_world *world, ph_object object) {
    if (check_presented_object(world, __func__, object) != PH_OK) return PH_AFFINE_IDENTITY;
    return *tables_get_matrix(&world->runtime->presented, object.slot);
}

ph_status ph_show_transform(ph_world *world, ph_object object, ph_transform transform) {
    ph_status status = check_presented_object(world, __func__, object);
    if (status == PH_OK) status = world_check_transform(world, __func__, &transform);
    if (status == PH_OK) tables_set_transform(&world->runtime->presented, object.slot, transform);
    return status;
}

double ph_shown_seconds(ph_world *world) {
    return check_presenting(world, __func__) == PH_OK ? world->runtime->presented_seconds : 0;
}

ph_camera ph_shown_camera(ph_world *world) {
    if (check_presenting(world, __func__) != PH_OK) return ph_world_camera(world);
    return *TABLES_READ(&world->runtime->presented, COLUMN_CAMERA, ph_camera, 0);
}

ph_status ph_show_camera(ph_world *world, ph_camera camera) {
    ph_status status = check_presenting(world, __func__);
    if (status == PH_OK) status = world_check_row(world, __func__, COLUMN_CAMERA, &camera);
    if (status == PH_OK)
        *TABLES_WRITE(&world->runtime->presented, COLUMN_CAMERA, ph_camera, 0) = camera;
    return status;
}
