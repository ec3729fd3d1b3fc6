#include "core/systems/character/character_motor.h"

#include "core/systems/character/capsule_mover.h"

typedef struct step_context {
    physics *physics;
    uint32_t slot;
    const ph_character *settings;
    character_motor *motor;
    capsule capsule;
    ph_vec3 velocity;
    ph_quat turn; // the platform's rotation in this step
    float seconds, gravity;
} step_context;

static uint32_t get_owner_slot(const step_context *s, uint32_t collider_index) {
    return collider_index == NO_COLLIDER ? NO_SLOT
                                         : s->physics->colliders.items[collider_index].slot;
}

static ph_object get_surface_object(const step_context *s, surface contact) {
    return tables_handle(s->physics->tables, get_owner_slot(s, contact.collider_index));
}

static bool is_dynamic(const step_context *s, surface contact) {
    return contact.collider_index != NO_COLLIDER &&
           s->physics->colliders.items[contact.collider_index].role == ROLE_DYNAMIC;
}

static float get_mass(const step_context *s, uint32_t collider_index) {
    return ROW(s->physics, collider_rows, collider_row, collider_index)->mass;
}

// Restores the ground contact and applies the ground's motion since the last step.
static void follow_platform(step_context *s) {
    const float max_speed = 100; // anything faster is a teleport, as when a mover loops
    character_motor *m = s->motor;
    capsule *c = &s->capsule;
    tables *t = s->physics->tables;
    const uint32_t slot = ph_object_is_none(m->ground) ? NO_SLOT : tables_find_slot(t, m->ground);
    if (slot == NO_SLOT) return;
    c->ground = (surface){get_query_collider(physics_get_object(s->physics, slot)),
                          .normal = m->ground_normal};
    m->platform_velocity = (ph_vec3){0};
    const engine_pose previous = {m->ground_at, m->ground_rotation};
    const engine_pose current = get_object_pose(t, slot);
    if (c->ground.collider_index == NO_COLLIDER || memcmp(&current, &previous, sizeof current) == 0)
        return;

    const ph_quat turn = ph_quat_mul(current.rotation, ph_quat_inverse(previous.rotation));
    const ph_vec3 arm = ph_vec3_sub(c->feet, previous.at);
    const ph_vec3 displacement = ph_vec3_add(ph_vec3_sub(current.at, previous.at),
                                             ph_vec3_sub(ph_quat_rotate(turn, arm), arm));
    if (ph_vec3_length(displacement) > max_speed * s->seconds) return;
    capsule_slide(c, displacement);
    m->platform_velocity = ph_vec3_scale(ph_vec3_mul(displacement, c->axes), 1 / s->seconds);
    if (s->settings->kind == PH_CHARACTER_3D) s->turn = (ph_quat){0, turn.y, 0, turn.w};
}

static void apply_steering(step_context *s) {
    const bool grounded = s->capsule.ground.collider_index != NO_COLLIDER;
    ph_vec3 direction = ph_vec3_mul(s->motor->direction, s->capsule.axes);
    if (ph_vec3_length(direction) > 1) direction = ph_vec3_normalize(direction);
    const ph_vec3 target = ph_vec3_scale(direction, s->settings->speed);
    const ph_vec3 difference = ph_vec3_sub(target, project_horizontal(s->velocity));
    const float max_change =
        (grounded ? s->settings->acceleration : s->settings->air_acceleration) * s->seconds;
    if (ph_vec3_length(difference) <= max_change) {
        s->velocity = ph_v3(target.x, s->velocity.y, target.z);
    } else {
        s->velocity =
            ph_vec3_add(s->velocity, ph_vec3_scale(ph_vec3_normalize(difference), max_change));
    }
}

// A window of `length` ticks covers the step that opens it and `length` more.
static void update_window(uint32_t *ticks_left, bool opens, int32_t length) {
    *ticks_left = opens ? (uint32_t)length + 1 : *ticks_left - (*ticks_left > 0);
}

static void apply_jump(step_context *s) {
    const ph_character *settings = s->settings;
    character_motor *m = s->motor;
    update_window(&m->press_ticks, m->jump && !m->jump_before, settings->jump_buffer);
    update_window(&m->ground_ticks, s->capsule.ground.collider_index != NO_COLLIDER,
                  settings->coyote);
    update_window(&m->wall_ticks, !ph_object_is_none(m->wall), settings->coyote);
    const ph_vec2 kick = settings->wall_jump;
    const bool off_wall = m->ground_ticks == 0 && m->wall_ticks > 0 && can_wall_jump(settings);
    m->jumped = m->press_ticks > 0 && (m->ground_ticks > 0 || off_wall);
    m->wall_jumped = m->jumped && off_wall;
    if (m->wall_jumped) {
        const float away = kick.x - ph_vec3_dot(s->velocity, m->wall_normal);
        s->velocity = ph_vec3_add(s->velocity, ph_vec3_scale(m->wall_normal, away));
    }
    if (m->jumped) {
        s->velocity.y = off_wall ? kick.y : settings->jump_speed;
        m->press_ticks = m->ground_ticks = m->wall_ticks = 0;
        m->rising = true;
    }
    if (m->rising && !m->jump && s->velocity.y > 0) s->velocity.y *= 1 - settings->variable_jump;
    m->rising &= m->jump && s->velocity.y > 0;
}

static void leave_platform(step_context *s) {
    character_motor *m = s->motor;
    s->capsule.ground = NO_SURFACE;
    // Upward platform velocity adds to the jump; downward velocity is ignored.
    s->velocity.y += ph_max(m->platform_velocity.y, 0);
    m->platform_velocity.y = 0;
}

static void move_airborne(step_context *s, ph_vec3 horizontal) {
    const ph_character *settings = s->settings;
    character_motor *m = s->motor;
    m->wall_sliding = settings->wall_slide > 0 && s->velocity.y <= 0 &&
                      !ph_object_is_none(m->wall) && ph_vec3_dot(m->direction, m->wall_normal) < 0;
    const float min_velocity = -(m->wall_sliding ? settings->wall_slide : settings->max_fall);
    const float before = ph_max(s->velocity.y, min_velocity);
    s->velocity.y = ph_max(before + s->gravity * s->seconds, min_velocity);
    // The mean of the two speeds gives a jump the same height at any tick rate.
    horizontal.y = (before + s->velocity.y) / 2 * s->seconds;
    capsule_move_airborne(&s->capsule, horizontal, settings->max_step);
    if (s->capsule.ceiling.collider_index != NO_COLLIDER) s->velocity.y = ph_min(s->velocity.y, 0);
}

static void move_character(step_context *s) {
    character_motor *m = s->motor;
    capsule *c = &s->capsule;
    const bool was_grounded = c->ground.collider_index != NO_COLLIDER;
    ph_vec3 horizontal = project_horizontal(s->velocity);
    if (!was_grounded) horizontal = ph_vec3_add(horizontal, m->platform_velocity);
    horizontal = ph_vec3_scale(horizontal, s->seconds);
    if (was_grounded && s->velocity.y <= 0 && s->gravity <= 0) {
        c->ground.point = ph_vec3_add(c->feet, ph_v3(0, m->ground_height, 0));
        capsule_walk(c, horizontal, s->settings->max_step, s->settings->snap);
        if (c->ground.collider_index != NO_COLLIDER) return;
        horizontal = (ph_vec3){0};
    }
    if (was_grounded) leave_platform(s);
    move_airborne(s, horizontal);
    m->landed = !was_grounded && c->ground.collider_index != NO_COLLIDER;
    if (m->landed) m->landing_speed = ph_max(-s->velocity.y, 0);
}

// A perfectly inelastic collision: a light body is pushed, and a heavy one slows the character.
static void push_body(step_context *s, surface obstacle) {
    const ph_vec3 along = ph_vec3_scale(obstacle.normal, -1);
    const ph_vec3 body_velocity =
        engine_read(solver_get_engine(s->physics), obstacle.collider_index).velocity;
    const float closing =
        ph_vec3_dot(s->velocity, along) - ph_max(ph_vec3_dot(body_velocity, along), 0);
    if (closing <= 0) return;
    const float mass = get_mass(s, obstacle.collider_index);
    const float mass_fraction = s->settings->mass / (s->settings->mass + mass);
    motion_push(s->physics, obstacle.collider_index, ENGINE_IMPULSE,
                (engine_push){.linear = ph_vec3_scale(along, closing * mass_fraction * mass)});
    s->velocity = ph_vec3_sub(s->velocity, ph_vec3_scale(along, closing * (1 - mass_fraction)));
}

// Limited to the body's own weight, or a light body would be ejected from under the character.
static void apply_weight(step_context *s, surface ground) {
    const float mass = ph_min(s->settings->mass, get_mass(s, ground.collider_index));
    const ph_vec3 impulse = {0, mass * s->gravity * s->seconds, 0};
    const ph_vec3 centre = engine_read(solver_get_engine(s->physics), ground.collider_index).centre;
    motion_push(s->physics, ground.collider_index, ENGINE_IMPULSE,
                (engine_push){impulse, ph_vec3_cross(ph_vec3_sub(ground.point, centre), impulse)});
}

static void resolve_walls(step_context *s) {
    character_motor *m = s->motor;
    const capsule *c = &s->capsule;
    for (uint32_t i = 0; i < c->obstacle_count; i++) {
        const surface obstacle = c->obstacles[i];
        if (is_dynamic(s, obstacle)) {
            push_body(s, obstacle);
        } else {
            s->velocity = clip_to_surface(s->velocity, obstacle.normal);
        }
        m->platform_velocity = clip_to_surface(m->platform_velocity, obstacle.normal);
    }
    m->wall = m->wall_jumped ? (ph_object){0} : get_surface_object(s, c->wall);
    if (!ph_object_is_none(m->wall)) m->wall_normal = c->wall.normal;
    m->ceiling = get_surface_object(s, c->ceiling);
}

static void resolve_ground(step_context *s) {
    character_motor *m = s->motor;
    const capsule *c = &s->capsule;
    m->ground = get_surface_object(s, c->ground);
    m->ground_normal = c->ground.normal;
    if (c->ground.collider_index == NO_COLLIDER) return;
    const engine_pose pose = get_object_pose(s->physics->tables, m->ground.slot);
    m->ground_at = pose.at;
    m->ground_rotation = pose.rotation;
    m->ground_height = c->ground.point.y - c->feet.y;
    m->wall_sliding = false;
    s->velocity.y = 0;
    if (is_dynamic(s, c->ground)) apply_weight(s, c->ground);
}

static void report_touch(const step_context *s, surface contact, ph_vec3 velocity) {
    if (contact.collider_index == NO_COLLIDER) return;
    float mass = s->settings->mass;
    if (is_dynamic(s, contact))
        mass *= get_mass(s, contact.collider_index) / (mass + get_mass(s, contact.collider_index));
    events_touch(
        s->physics,
        (engine_contact){.owners = {s->slot, get_owner_slot(s, contact.collider_index)},
                         .point = contact.point,
                         .normal = ph_vec3_scale(contact.normal, -1),
                         .impulse = mass * ph_max(-ph_vec3_dot(velocity, contact.normal), 0)});
}

static void report_touches(const step_context *s, float rise) {
    const capsule *c = &s->capsule;
    report_touch(s, c->ground, ph_v3(0, s->velocity.y, 0));
    report_touch(s, c->ceiling, ph_v3(0, rise, 0));
    for (uint32_t i = 0; i < c->obstacle_count; i++) report_touch(s, c->obstacles[i], s->velocity);
    report_touch(s, c->wall, s->velocity);
}

// Writes only changed values, so a stationary character dirties nothing.
static void write_back(step_context *s) {
    const float max_speed = 500; // the range of the field
    tables *t = s->physics->tables;
    const ph_vec3 v = s->velocity;
    const ph_vec3 velocity = {ph_clamp(v.x, -max_speed, max_speed),
                              ph_clamp(v.y, -max_speed, max_speed),
                              ph_clamp(v.z, -max_speed, max_speed)};
    if (!ph_vec3_equal(velocity, s->settings->velocity))
        TABLES_WRITE(t, COLUMN_CHARACTER, ph_character, s->slot)->velocity = velocity;
    const engine_pose before = get_object_pose(t, s->slot);
    const ph_vec3 origin = ph_vec3_sub(s->capsule.feet, ph_v3(0, get_feet_offset(t, s->slot), 0));
    if (s->turn.y == 0 && ph_vec3_distance(before.at, origin) < s->capsule.skin / 1000) return;
    const ph_quat rotation = ph_quat_normalize(ph_quat_mul(s->turn, before.rotation));
    tables_set_world_pose(t, s->slot, origin, rotation);
    motion_follow_collider(s->physics, physics_get_object(s->physics, s->slot)->proxy);
}

void motor_step(physics *p, uint32_t slot, character_motor *motor) {
    const ph_character *settings = TABLES_READ(p->tables, COLUMN_CHARACTER, ph_character, slot);
    step_context s = {
        .physics = p,
        .slot = slot,
        .settings = settings,
        .motor = motor,
        .capsule = capsule_create(p, slot, settings),
        .turn = PH_QUAT_IDENTITY,
        .seconds = ph_world_dt(p->world),
        .gravity = ph_world_physics(p->world).gravity.y * settings->gravity_scale,
    };
    s.velocity = ph_vec3_mul(settings->velocity, s.capsule.axes);
    motor->landed = motor->wall_sliding = false;
    motor->landing_speed = 0;
    follow_platform(&s);
    capsule_depenetrate(&s.capsule);
    apply_steering(&s);
    apply_jump(&s);
    const float rise = s.velocity.y;
    move_character(&s);
    report_touches(&s, rise);
    resolve_walls(&s);
    resolve_ground(&s);
    write_back(&s);
    motor->jump_before = motor->jump;
}
