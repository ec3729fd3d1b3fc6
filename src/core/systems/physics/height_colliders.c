// Heightfield colliders. Changed heights get a new shape, never an edited one, so that a restore is
// bit-identical.
#include "core/systems/physics/physics_state.h"

#include "base/hash_functions.h"

typedef struct lift {
    uint32_t slot;
    float rise;
} lift;

static const float *get_heights(const physics *p, const height_field *field, uint32_t *count) {
    const ph_list list = {field->list_id, field->list_generation};
    return tables_list_read(p->tables, &ph_type_float, list, count);
}

uint64_t heightfield_get_shape(physics *p, const height_field *field) {
    uint32_t count;
    engine_retain_heightfield(solver_get_bare_engine(p), field->digest,
                              get_heights(p, field, &count), field->samples, field->spacing);
    return field->digest;
}

// Finds dynamic bodies and characters whose bounds lie in the field's XZ extent, below its maximum
// height.
static void find_nearby(physics *p, const height_field *field) {
    uint32_t count;
    const float *heights = get_heights(p, field, &count);
    float peak = heights[0];
    for (uint32_t i = 0; i < count; i++) peak = ph_max(peak, heights[i]);
    const float side = (float)(field->samples - 1) * field->spacing;
    const float depth = 1e6f;
    const ph_bounds column = {ph_vec3_add(field->at, ph_v3(0, -depth, 0)),
                              ph_vec3_add(field->at, ph_v3(side, peak, side))};
    const engine_filter filter = {1 << ROLE_DYNAMIC | 1 << ROLE_PROXY,
                                  p->layer_masks[field->layer.id], NO_SLOT};
    const collider_list near = engine_query_box(solver_get_engine(p), column, filter);
    p->found.count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const collider *c = &p->colliders.items[near.items[i]];
        if (c->role == ROLE_DYNAMIC || is_character(p->tables, c->slot))
            ARRAY_PUSH(p->found, pair_key(c->slot, near.items[i]));
    }
    keys_sort(&p->found);
}

// A heightfield has no volume, so a body under the raised surface would fall through. The far edges
// belong to the next tile.
static float get_lift_distance(physics *p, uint32_t collider_index, const height_field *old,
                               const height_field *new) {
    const engine *e = solver_get_engine(p);
    const ph_bounds bounds = engine_get_bounds(e, collider_index);
    const ph_vec3 centre = ph_vec3_scale(ph_vec3_add(bounds.min, bounds.max), 0.5f);
    const ph_vec3 local = ph_vec3_sub(centre, new->at);
    const float side = (float)(new->samples - 1) * new->spacing;
    float before, after;
    if (local.x >= side || local.z >= side ||
        !engine_sample_height(e, old->digest, local, &before) ||
        !engine_sample_height(e, new->digest, local, &after))
        return 0;
    before += old->at.y;
    after += new->at.y;
    const float min_rise = 0.005f; // a new shape quantizes its heights again
    const bool is_buried = centre.y >= before && bounds.min.y < after && after - before > min_rise;
    return is_buried ? after - before : 0;
}

static void lift_buried_bodies(physics *p, const height_field *old, const height_field *new) {
    if (solver_is_idle(p)) return;
    motion_follow(p);
    find_nearby(p, new);
    const uint32_t count = p->found.count;
    lift *lifts = PH_ARENA_NEW(&p->world->scratch, lift, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t key = p->found.items[i];
        lifts[i] = (lift){pair_first(key), get_lift_distance(p, pair_second(key), old, new)};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (lifts[i].rise == 0) continue;
        const engine_pose pose = get_object_pose(p->tables, lifts[i].slot);
        tables_set_world_pose(p->tables, lifts[i].slot,
                              ph_vec3_add(pose.at, ph_v3(0, lifts[i].rise, 0)), pose.rotation);
        world_notify_teleport(p->world, lifts[i].slot);
    }
}

void physics_set_heightfield(physics *p, uint32_t slot, height_field field) {
    uint32_t count;
    const float *heights = get_heights(p, &field, &count);
    uint32_t spacing_bits;
    memcpy(&spacing_bits, &field.spacing, sizeof spacing_bits);
    field.digest = hash_bytes(heights, count * sizeof *heights, spacing_bits) | 1;
    const bool is_new = !is_heightfield(p, slot);
    const height_field old = *ROW(p, fields, height_field, slot);
    field.builds = old.builds;
    if (!is_new && memcmp(&old, &field, sizeof field) == 0) return;

    field.builds++;
    solver_reserve(p);
    if (is_new) tables_add_component(p->tables, p->fields, slot);
    *WRITE_ROW(p, fields, height_field, slot) = field;
    tables_set_world_pose(p->tables, slot, field.at, PH_QUAT_IDENTITY);
    colliders_rebuild(p, slot, COLUMN_BODY, (collider_row){0});
    if (!is_new) lift_buried_bodies(p, &old, &field);
}
