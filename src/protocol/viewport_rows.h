// The results of viewport queries. They identify objects by slot and take poses from the frame, so
// an overlay stays on its object even when a result is stale.
#ifndef PH_VIEWPORT_ROWS_H
#define PH_VIEWPORT_ROWS_H

#include <playhead/body.h>
#include <playhead/value.h>

// A row is sent as an array of numbers, so these structs contain only floats.

typedef enum shape_role { SHAPE_MOVING, SHAPE_STATIC, SHAPE_TRIGGER, SHAPE_ROLE_COUNT } shape_role;

typedef struct shape_row {
    float slot, role, kind;
    ph_vec3 half, offset;
    float radius, half_height;
} shape_row;

typedef struct contact_row {
    ph_vec3 point, normal;
} contact_row;

typedef struct light_row {
    ph_vec3 position, direction;
    float range, cone;
} light_row;

// A target's pose at the start of a drag. A light has `at` and, if it is a spot light, `direction`.
typedef struct drag_start_row {
    ph_vec3 at, rotate, scale, direction;
    ph_affine parent, pose; // in the world
    float is_dynamic;
} drag_start_row;

static inline ph_value row_to_array(ph_arena *arena, const void *row, size_t size) {
    const uint32_t count = (uint32_t)(size / sizeof(float));
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = ph_value_number((double)((const float *)row)[i]);
    return ph_value_array(items, count);
}
#define ROW_VALUE(arena, row) row_to_array(arena, &(row), sizeof(row))

// Returns false unless `value` is an array of exactly that many finite numbers.
static inline bool row_read(ph_value value, void *row, size_t size) {
    if (value.kind != PH_VALUE_ARRAY || value.count != size / sizeof(float)) return false;
    for (uint32_t i = 0; i < value.count; i++) {
        double number;
        if (!ph_value_as_number(&value.items[i], &number) || !(fabs(number) < 1e30)) return false;
        ((float *)row)[i] = (float)number;
    }
    return true;
}
#define ROW_READ(value, row) row_read(value, &(row), sizeof(row))

#endif
