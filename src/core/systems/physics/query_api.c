// The public casts and overlaps.
#include "core/systems/physics/physics_state.h"

#include "core/systems/physics/collider_fit.h"

static uint32_t find_layer(ph_world *world, const char *call, const char *name) {
    ph_error err = {0};
    const uint32_t row = tables_find_entry(&world->tables, ENTRY_LAYER, name, &err);
    if (row != NO_ROW) return 1u << row;
    world_report(world, call, &err);
    return 0;
}

uint32_t ph_layer_bit(ph_world *world, const char *name) {
    if (check_not_null(world, __func__, "name", name) != PH_OK) return 0;
    return find_layer(world, __func__, name);
}

uint32_t ph_layer_collisions(ph_world *world, const char *name) {
    const uint32_t row = world_find_entry(world, __func__, ENTRY_LAYER, name);
    return TABLES_READ(&world->tables, get_entry_column(ENTRY_LAYER), layer_row, row)->collides;
}

// Synchronizes poses and converts `filter` to an engine filter. Returns NULL on failure.
static physics *prepare_query(ph_world *world, const char *call, const ph_filter *filter,
                              engine_filter *resolved_filter) {
    physics *p = physics_get(world, call);
    if (!p) return NULL;
    motion_follow(p);
    *resolved_filter = (engine_filter){VISIBLE_BODIES, UINT64_MAX, NO_SLOT};
    if (!filter) return p;

    uint32_t mask = filter->mask;
    for (uint32_t i = 0; i < PH_MAX_FILTER_LAYERS; i++) {
        if (!filter->layers[i]) continue;
        const uint32_t bit = find_layer(world, call, filter->layers[i]);
        if (bit == 0) return NULL;
        mask |= bit;
    }
    if (mask != 0)
        resolved_filter->layers = (uint64_t)mask << 1 | 1; // layer 0 (none) matches every mask
    if (filter->triggers) resolved_filter->roles |= 1 << ROLE_SENSOR;
    if (ph_object_is_none(filter->exclude)) return p;
    resolved_filter->excluded_owner = filter->exclude.slot;
    return world_check_object(world, call, filter->exclude) == PH_OK ? p : NULL;
}

static ph_status check_volume(ph_world *world, const char *call, const ph_volume *volume,
                              engine_pose *pose) {
    if (check_not_null(world, call, "volume", volume) != PH_OK) return PH_MISSING;
    ph_error err = {0};
    if (ph_type_check_data(&ph_type_ph_shape, &volume->shape, &err) != PH_OK ||
        shape_check_sizes(&volume->shape, &err) != PH_OK) {
        return world_report(world, call, &err);
    }
    if (shape_uses_mesh(&volume->shape)) {
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "a query's shape is a box, a sphere, a capsule or a cylinder");
    }
    *pose = (engine_pose){volume->at, volume->rotation};
    if (ph_quat_dot(pose->rotation, pose->rotation) == 0) pose->rotation = PH_QUAT_IDENTITY;
    const ph_status status = world_check_finite(world, call, "at", pose->at);
    return status != PH_OK ? status : world_check_rotation(world, call, &pose->rotation);
}

typedef struct cast_desc {
    const ph_shape *shape; // NULL for a ray
    engine_pose from;
    ph_vec3 direction;
    float distance;
} cast_desc;

static bool run_cast(ph_world *world, const char *call, cast_desc desc, const ph_filter *filter,
                     ph_hit *hit) {
    const float max_distance = 1e5f;
    const float min_distance = 1e-6f;
    engine_filter resolved_filter;
    physics *p = prepare_query(world, call, filter, &resolved_filter);
    if (!p || world_check_finite(world, call, "direction", desc.direction) != PH_OK) return false;
    if (!(desc.distance >= 0)) {
        world_fail(world, call, PH_OUT_OF_RANGE, "got a distance of %g, expected 0 or more",
                   (double)desc.distance);
        return false;
    }
    const float square = ph_vec3_dot(desc.direction, desc.direction);
    if (p->colliders.count == 0 || square == 0) return false;
    ph_vec3 direction = desc.direction;
    if (fabsf(square - 1) > 1e-6f) direction = ph_vec3_normalize(direction);
    const float distance = ph_clamp(desc.distance, min_distance, max_distance);
    const engine *e = solver_get_engine(p);
    engine_hit found;
    const bool has_hit = desc.shape ? engine_cast_shape(e, desc.shape, desc.from, direction,
                                                        distance, &resolved_filter, &found)
                                    : engine_cast_ray(e, desc.from.at, direction, distance,
                                                      &resolved_filter, &found);
    if (!has_hit) return false;
    const collider *c = &p->colliders.items[found.collider_index];
    if (hit) {
        *hit = (ph_hit){tables_handle(p->tables, c->slot), found.distance, found.point,
                        found.normal, c->role == ROLE_SENSOR};
    }
    return true;
}

bool ph_cast_ray(ph_world *world, ph_ray ray, float distance, const ph_filter *filter,
                 ph_hit *hit) {
    if (hit) *hit = (ph_hit){0};
    if (world_check_finite(world, __func__, "from", ray.from) != PH_OK) return false;
    return run_cast(world, __func__, (cast_desc){NULL, {.at = ray.from}, ray.direction, distance},
                    filter, hit);
}

bool ph_cast_shape(ph_world *world, const ph_volume *volume, ph_vec3 direction, float distance,
                   const ph_filter *filter, ph_hit *hit) {
    if (hit) *hit = (ph_hit){0};
    engine_pose from = {0};
    if (check_volume(world, __func__, volume, &from) != PH_OK) return false;
    return run_cast(world, __func__, (cast_desc){&volume->shape, from, direction, distance}, filter,
                    hit);
}

ph_objects copy_found_objects(physics *p) {
    if (p->found.count == 0) return (ph_objects){0};
    ph_object *items = PH_ARENA_NEW(&p->world->scratch, ph_object, p->found.count);
    for (uint32_t i = 0; i < p->found.count; i++) {
        items[i] = tables_handle(p->tables, (uint32_t)p->found.items[i]);
    }
    return (ph_objects){items, p->found.count};
}

static ph_objects run_overlap(ph_world *world, const char *call, const ph_shape *shape,
                              engine_pose pose, const ph_filter *filter) {
    engine_filter resolved_filter;
    physics *p = prepare_query(world, call, filter, &resolved_filter);
    if (!p || p->colliders.count == 0) return (ph_objects){0};
    const collider_list collider_indices =
        engine_overlap(solver_get_engine(p), shape, pose, resolved_filter);
    p->found.count = 0;
    for (uint32_t i = 0; i < collider_indices.count; i++) {
        ARRAY_PUSH(p->found, p->colliders.items[collider_indices.items[i]].slot);
    }
    keys_sort(&p->found);
    return copy_found_objects(p);
}

ph_objects ph_overlap_shape(ph_world *world, const ph_volume *volume, const ph_filter *filter) {
    engine_pose pose = {0};
    if (check_volume(world, __func__, volume, &pose) != PH_OK) return (ph_objects){0};
    return run_overlap(world, __func__, &volume->shape, pose, filter);
}

ph_objects ph_overlap_point(ph_world *world, ph_vec3 point, const ph_filter *filter) {
    if (world_check_finite(world, __func__, "point", point) != PH_OK) return (ph_objects){0};
    return run_overlap(world, __func__, NULL, (engine_pose){.at = point}, filter);
}

uint32_t ph_world_contacts(ph_world *world, ph_contact *contacts, uint32_t capacity) {
    const float margin = 0.03f; // a little more than the solver's own margin
    engine_filter unused;
    physics *p = prepare_query(world, __func__, NULL, &unused);
    if (!p || check_not_null(world, __func__, "contacts", contacts) != PH_OK) return 0;
    uint32_t count = 0;
    p->found.count = 0;
    for (uint32_t row = 0; row < ROW_COUNT(p, touching.column); row++)
        ARRAY_PUSH(p->found, ROW(p, touching.column, touching_row, row)->pair);
    keys_sort(&p->found);
    for (uint32_t i = 0; i < p->found.count && count < capacity; i++) {
        const uint32_t a = pair_first(p->found.items[i]);
        const uint32_t b = pair_second(p->found.items[i]);
        const uint32_t collider_indices[] = {physics_get_object(p, a)->solid,
                                             physics_get_object(p, b)->solid};
        if (collider_indices[0] == NO_COLLIDER || collider_indices[1] == NO_COLLIDER) continue;
        ph_vec3 points[MAX_TOUCH_POINTS];
        ph_vec3 normal = {0};
        const uint32_t found = engine_find_contacts(solver_get_engine(p), collider_indices[0],
                                                    collider_indices[1], margin, points, &normal);
        for (uint32_t n = 0; n < found && count < capacity; n++)
            contacts[count++] = (ph_contact){tables_handle(p->tables, a),
                                             tables_handle(p->tables, b), points[n], normal};
    }
    return count;
}
