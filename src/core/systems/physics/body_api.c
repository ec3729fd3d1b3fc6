// The public calls on one body.
#include "core/systems/physics/collider_fit.h"
#include "core/systems/physics/physics_state.h"

typedef struct found_body {
    physics *physics; // NULL on failure
    uint32_t collider_index;
} found_body;

static found_body find_body(physics *p, const char *call, ph_object object) {
    const uint32_t collider_index = p ? check_body(p, call, object) : NO_COLLIDER;
    return (found_body){collider_index == NO_COLLIDER ? NULL : p, collider_index};
}

static const ph_body *read_body(ph_world *world, const char *call, ph_object object) {
    if (!find_body(physics_get(world, call), call, object).physics) return NULL;
    return TABLES_READ(&world->tables, COLUMN_BODY, ph_body, object.slot);
}

static found_body find_dynamic(ph_world *world, const char *call, ph_object object) {
    const found_body found = find_body(physics_get_writable(world, call), call, object);
    if (!found.physics) return found;
    const ph_body_kind kind = found.physics->colliders.items[found.collider_index].body.kind;
    if (kind == PH_DYNAMIC) return found;
    world_fail(world, call, PH_WRONG_STATE, "\"%s\" has a %s body, and this needs a dynamic one",
               tables_get_name(&world->tables, object.slot), ph_type_ph_body_kind.options[kind]);
    return (found_body){0};
}

typedef struct push_desc {
    engine_command_kind kind;
    const char *parameter;
    engine_push amount;
    const ph_vec3 *point; // where the linear part acts; NULL: the centre of mass
} push_desc;

static ph_status apply_push(ph_world *world, const char *call, ph_object object, push_desc desc) {
    const found_body found = find_dynamic(world, call, object);
    physics *p = found.physics;
    engine_push amount = desc.amount;
    if (!p || world_check_finite(world, call, desc.parameter, amount.linear) != PH_OK ||
        world_check_finite(world, call, desc.parameter, amount.angular) != PH_OK ||
        (desc.point && world_check_finite(world, call, "point", *desc.point) != PH_OK)) {
        return world->error.code;
    }
    if (desc.point) {
        const ph_vec3 centre = engine_read(solver_get_engine(p), found.collider_index).centre;
        amount.angular = ph_vec3_cross(ph_vec3_sub(*desc.point, centre), amount.linear);
        if (world_check_finite(world, call, "its moment", amount.angular) != PH_OK)
            return PH_OUT_OF_RANGE;
    }
    if (desc.kind == ENGINE_SET_SPIN) {
        amount.angular = ph_vec3_scale(amount.angular, PH_RADIANS_PER_DEGREE);
    }
    if (desc.kind == ENGINE_FORCE) {
        *(force_row *)rows_append(p->tables, p->forces) =
            (force_row){object.slot, object.generation, amount.linear, amount.angular};
    } else {
        motion_push(p, found.collider_index, desc.kind, amount);
    }
    return PH_OK;
}

ph_vec3 ph_body_velocity(ph_world *world, ph_object object) {
    const ph_body *body = read_body(world, __func__, object);
    return body ? body->velocity : (ph_vec3){0};
}

ph_status ph_body_set_velocity(ph_world *world, ph_object object, ph_vec3 velocity) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_SET_VELOCITY, "velocity", {.linear = velocity}, NULL});
}

ph_vec3 ph_body_spin(ph_world *world, ph_object object) {
    const ph_body *body = read_body(world, __func__, object);
    return body ? body->spin : (ph_vec3){0};
}

ph_status ph_body_set_spin(ph_world *world, ph_object object, ph_vec3 spin) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_SET_SPIN, "spin", {.angular = spin}, NULL});
}

float ph_body_mass(ph_world *world, ph_object object) {
    if (!read_body(world, __func__, object)) return 0;
    return body_compute_mass(world->scene, &world->tables, object.slot);
}

ph_status ph_body_set_mass(ph_world *world, ph_object object, float mass) {
    physics *p = find_dynamic(world, __func__, object).physics;
    if (!p) return world->error.code;
    const float current_mass = body_compute_mass(world->scene, p->tables, object.slot);
    if (mass == current_mass) return PH_OK;
    const float density =
        TABLES_READ(p->tables, COLUMN_BODY, ph_body, object.slot)->density * (mass / current_mass);
    if (!(density > 0 && isfinite(density))) {
        return world_fail(world, __func__, PH_OUT_OF_RANGE,
                          "got a mass of %g, expected a finite number above 0", (double)mass);
    }
    TABLES_WRITE(p->tables, COLUMN_BODY, ph_body, object.slot)->density = density;
    colliders_refresh(p, object.slot, COLUMN_BODY);
    return PH_OK;
}

ph_status ph_body_add_force(ph_world *world, ph_object object, ph_vec3 force) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_FORCE, "force", {.linear = force}, NULL});
}

ph_status ph_body_add_force_at(ph_world *world, ph_object object, ph_vec3 force, ph_vec3 point) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_FORCE, "force", {.linear = force}, &point});
}

ph_status ph_body_add_torque(ph_world *world, ph_object object, ph_vec3 torque) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_FORCE, "torque", {.angular = torque}, NULL});
}

ph_status ph_body_add_impulse(ph_world *world, ph_object object, ph_vec3 impulse) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_IMPULSE, "impulse", {.linear = impulse}, NULL});
}

ph_status ph_body_add_impulse_at(ph_world *world, ph_object object, ph_vec3 impulse,
                                 ph_vec3 point) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_IMPULSE, "impulse", {.linear = impulse}, &point});
}

ph_status ph_body_add_angular_impulse(ph_world *world, ph_object object, ph_vec3 impulse) {
    return apply_push(world, __func__, object,
                      (push_desc){ENGINE_IMPULSE, "impulse", {.angular = impulse}, NULL});
}

bool ph_body_grounded(ph_world *world, ph_object object) {
    const float margin = 0.02f;
    const float min_ground_cosine = 0.6f; // the cosine of the slope
    const ph_body *body = read_body(world, __func__, object);
    if (!body) return false;
    physics *p = physics_get(world, __func__);
    const ph_vec3 gravity = ph_world_physics(world).gravity;
    const ph_vec3 up =
        ph_vec3_length(gravity) > 0 ? ph_vec3_scale(ph_vec3_normalize(gravity), -1) : PH_UP;
    const uint32_t collider_index = get_query_collider(physics_get_object(p, object.slot));
    const engine_filter filter = {VISIBLE_BODIES,
                                  p->layer_masks[p->colliders.items[collider_index].body.layer.id],
                                  object.slot};
    motion_follow(p);
    return engine_find_support(solver_get_engine(p), collider_index, up, margin, filter) >
           min_ground_cosine;
}

bool ph_body_asleep(ph_world *world, ph_object object) {
    const found_body found = find_body(physics_get(world, __func__), __func__, object);
    return found.physics &&
           !engine_read(solver_get_engine(found.physics), found.collider_index).awake;
}
