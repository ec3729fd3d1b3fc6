// Reading and writing one object's transform.
#include "core/tables/tables.h"

ph_transform tables_transform(const tables *t, uint32_t slot) {
    return (ph_transform){*TABLES_READ(t, COLUMN_POSITION, ph_vec3, slot),
                          *TABLES_READ(t, COLUMN_ROTATION, ph_quat, slot),
                          *TABLES_READ(t, COLUMN_SCALE, ph_vec3, slot)};
}

// Skipping an unchanged value keeps its chunk shared.
static inline bool write_if_changed(tables *t, uint32_t column, uint32_t slot, const void *data,
                                    size_t size) {
    if (memcmp(store_read(&t->store, column, slot), data, size) == 0) return false;
    memcpy(store_write(&t->store, column, slot), data, size);
    return true;
}

void tables_set_transform(tables *t, uint32_t slot, ph_transform transform) {
    bool moved = write_if_changed(t, COLUMN_POSITION, slot, &transform.at, sizeof(ph_vec3));
    moved |= write_if_changed(t, COLUMN_ROTATION, slot, &transform.rotation, sizeof(ph_quat));
    moved |= write_if_changed(t, COLUMN_SCALE, slot, &transform.scale, sizeof(ph_vec3));
    if (moved) tables_mark_moved(t, slot);
}

ph_vec3 tables_get_angles(const tables *t, uint32_t slot) {
    const ph_vec3 written = *TABLES_READ(t, COLUMN_ANGLES, ph_vec3, slot);
    const ph_quat from_angles = ph_quat_from_angles(written);
    const ph_quat *current = TABLES_READ(t, COLUMN_ROTATION, ph_quat, slot);
    return memcmp(&from_angles, current, sizeof from_angles) == 0 ? written
                                                                  : ph_quat_to_angles(*current);
}

void tables_set_angles(tables *t, uint32_t slot, ph_vec3 degrees) {
    const ph_quat rotation = ph_quat_from_angles(degrees);
    write_if_changed(t, COLUMN_ANGLES, slot, &degrees, sizeof degrees);
    if (write_if_changed(t, COLUMN_ROTATION, slot, &rotation, sizeof rotation)) {
        tables_mark_moved(t, slot);
    }
}

static bool is_mirrored(const ph_affine *matrix) {
    const ph_vec3 normal = ph_vec3_cross(ph_affine_axis(matrix, 0), ph_affine_axis(matrix, 1));
    return ph_vec3_dot(normal, ph_affine_axis(matrix, 2)) < 0;
}

bool tables_is_parent_mirrored(tables *t, uint32_t slot) {
    const uint32_t parent = tables_get_parent(t, slot);
    return parent != NO_SLOT && is_mirrored(tables_get_matrix(t, parent));
}

ph_transform tables_get_world_transform(tables *t, uint32_t slot) {
    const ph_transform local = tables_transform(t, slot);
    if (tables_get_parent(t, slot) == NO_SLOT) return local;
    const float parent_sign = tables_is_parent_mirrored(t, slot) ? -1 : 1;
    const ph_vec3 signs = {parent_sign * copysignf(1, local.scale.x), copysignf(1, local.scale.y),
                           copysignf(1, local.scale.z)};
    ph_affine unmirrored = *tables_get_matrix(t, slot);
    for (int row = 0; row < 3; row++) {
        unmirrored.m[row][0] *= signs.x;
        unmirrored.m[row][1] *= signs.y;
        unmirrored.m[row][2] *= signs.z;
    }
    ph_transform transform = ph_affine_to_transform(&unmirrored);
    transform.scale = ph_vec3_mul(transform.scale, signs);
    return transform;
}

void tables_set_world_pose(tables *t, uint32_t slot, ph_vec3 position, ph_quat rotation) {
    const uint32_t parent = tables_get_parent(t, slot);
    if (parent != NO_SLOT) {
        const ph_affine parent_matrix = *tables_get_matrix(t, parent);
        const ph_affine inverse = ph_affine_inverse(&parent_matrix);
        position = ph_affine_point(&inverse, position);
        rotation =
            ph_quat_mul(ph_quat_inverse(ph_affine_to_transform(&parent_matrix).rotation), rotation);
        // The parent's mirror is in X, which reverses rotations about Y and Z.
        if (is_mirrored(&parent_matrix))
            rotation = (ph_quat){rotation.x, -rotation.y, -rotation.z, rotation.w};
    }
    *TABLES_WRITE(t, COLUMN_POSITION, ph_vec3, slot) = position;
    *TABLES_WRITE(t, COLUMN_ROTATION, ph_quat, slot) = rotation;
    tables_mark_moved(t, slot);
}

ph_affine tables_to_parent_space(tables *t, uint32_t slot) {
    const uint32_t parent = tables_get_parent(t, slot);
    return parent == NO_SLOT ? PH_AFFINE_IDENTITY : ph_affine_inverse(tables_get_matrix(t, parent));
}
