// Bodies that pass through a trigger within one step, and so overlap it at neither end.
#include "core/systems/physics/physics_state.h"

static bool is_centred_sphere(const ph_shape *shape) {
    return shape->shape == PH_SPHERE && ph_vec3_equal(shape->offset, (ph_vec3){0});
}

// Returns the motion of a body or sensor since the previous step.
static engine_path get_path(const physics *p, const engine *e, uint32_t collider_index) {
    const collider *c = &p->colliders.items[collider_index];
    if (c->role != ROLE_SENSOR) return engine_get_path(e, physics_get_object(p, c->slot)->solid);
    const collider_row *start = ROW(p, collider_rows, collider_row, collider_index);
    const ph_vec3 travel = ph_vec3_sub(c->pose.at, start->at);
    if (ph_vec3_length(travel) > MAX_SPEED * ph_world_dt(p->world))
        return (engine_path){.start_rotation = c->pose.rotation};
    return (engine_path){travel,
                         is_centred_sphere(&c->body.collider) ? c->pose.rotation : start->rotation,
                         .turns_about_origin = true};
}

static void test_crossing(physics *p, const engine *e, uint32_t sensor, uint32_t other) {
    const collider *a = &p->colliders.items[sensor], *b = &p->colliders.items[other];
    if (a->role != ROLE_SENSOR || !(a->sensed_layers >> b->body.layer.id & 1)) return;
    if (engine_was_crossed(e, sensor, get_path(p, e, sensor), other, get_path(p, e, other)))
        ARRAY_PUSH(p->crossed, pair_key(a->slot, b->slot));
}

static void test_path(physics *p, engine *e, uint32_t collider_index) {
    if (collider_index == NO_COLLIDER) return;
    const collider *c = &p->colliders.items[collider_index];
    const uint32_t roles = 1 << ROLE_SENSOR | (c->role == ROLE_SENSOR ? VISIBLE_BODIES : 0);
    const collider_list candidates =
        engine_find_along_path(e, collider_index, get_path(p, e, collider_index),
                               (engine_filter){roles, UINT64_MAX, c->slot});
    for (uint32_t i = 0; i < candidates.count; i++) {
        test_crossing(p, e, collider_index, candidates.items[i]);
        test_crossing(p, e, candidates.items[i], collider_index);
    }
}

void crossings_find(physics *p, engine *e) {
    p->crossed.count = 0;
    for (uint32_t i = 0; i < p->dirty.count; i++) {
        const physics_object *object = physics_get_object(p, p->dirty.items[i]);
        test_path(p, e, get_query_collider(object));
        test_path(p, e, object->sensor);
    }
    keys_sort(&p->crossed);
    for (uint32_t i = 0; i < p->dirty.count; i++) {
        const uint32_t sensor = physics_get_object(p, p->dirty.items[i])->sensor;
        if (sensor != NO_COLLIDER) crossings_start_path(p, sensor, p->colliders.items[sensor].pose);
    }
}

// The rotation of a centred sphere has no effect, so a spinning pickup leaves its row unchanged.
void crossings_start_path(physics *p, uint32_t sensor, engine_pose pose) {
    const collider_row *start = ROW(p, collider_rows, collider_row, sensor);
    if (is_centred_sphere(&p->colliders.items[sensor].body.collider))
        pose.rotation = start->rotation;
    if (is_same_pose(pose, (engine_pose){start->at, start->rotation})) return;
    collider_row *row = WRITE_ROW(p, collider_rows, collider_row, sensor);
    row->at = pose.at;
    row->rotation = pose.rotation;
}
