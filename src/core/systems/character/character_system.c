// The system's hooks, and the public calls.
#include "core/systems/builtin_systems.h"

#include "core/systems/character/character_motor.h"

#include <playhead/character.h>

static uint32_t get_motor_column(const tables *t) {
    return tables_find_column(t, &ph_type_character_motor, COLUMN_ROWS);
}

static void reset_motor(tables *t, uint32_t slot) {
    const uint32_t column = get_motor_column(t);
    if (tables_get_flags(t, column, slot)) tables_remove_component(t, column, slot);
    tables_add_component(t, column, slot);
}

static uint32_t next_character(const tables *t, uint32_t from) {
    return tables_next_component(t, COLUMN_CHARACTER, from, ENABLED);
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)self;
    (void)err;
    tables *t = &world->tables;
    for (uint32_t slot = next_character(t, 0); slot != NO_SLOT; slot = next_character(t, slot + 1))
        reset_motor(t, slot);
    return PH_OK;
}

static void step(ph_world *world, void *self) {
    (void)self;
    tables *t = &world->tables;
    const uint32_t first = next_character(t, 0);
    physics *p = first == NO_SLOT ? NULL : physics_get(world, "characters");
    if (!p) return;
    const uint32_t column = get_motor_column(t);
    const bool frozen = ph_world_frozen(world);
    motion_follow_all(p);
    for (uint32_t slot = first; slot != NO_SLOT; slot = next_character(t, slot + 1)) {
        character_motor *motor = TABLES_WRITE(t, column, character_motor, slot);
        if (frozen) {
            // A button press in a pause menu must not trigger a jump.
            motor->jump_before = motor->jump;
            motor->jumped = motor->wall_jumped = motor->landed = false;
        } else if (physics_get_object(p, slot)->proxy != NO_COLLIDER) {
            motor_step(p, slot, motor);
            ARRAY_PUSH(p->stepped_characters, slot);
        }
        motor->direction = (ph_vec3){0};
        motor->jump = false;
    }
}

static void leave_ground(character_motor *motor) {
    motor->ground = motor->wall = (ph_object){0};
    motor->ground_ticks = motor->wall_ticks = 0;
    motor->platform_velocity.y = 0;
    motor->rising = false;
}

static void changed(ph_world *world, void *self, const ph_change *change) {
    (void)self;
    tables *t = &world->tables;
    const uint32_t slot = change->object.slot;
    if (change->kind == PH_CHANGE_ADDED && change->type == &ph_type_ph_character) {
        reset_motor(t, slot);
    } else if (change->kind == PH_CHANGE_TELEPORTED &&
               (tables_get_flags(t, COLUMN_CHARACTER, slot) & ENABLED)) {
        character_motor *motor = TABLES_WRITE(t, get_motor_column(t), character_motor, slot);
        leave_ground(motor);
        motor->platform_velocity = (ph_vec3){0};
    }
}

const ph_system characters_system = {
    .name = "characters",
    .components = {&ph_type_character_motor},
    .attach = attach,
    .phases[PH_PHASE_PHYSICS] = step,
    .changed = changed,
};

static ph_status check_character(ph_world *world, const char *call, ph_object object) {
    if (!physics_get(world, call) || world_check_object(world, call, object) != PH_OK)
        return world->error.code;
    const uint8_t flags = tables_get_flags(&world->tables, COLUMN_CHARACTER, object.slot);
    if (flags & ENABLED) return PH_OK;
    return world_fail(world, call, PH_MISSING, "\"%s\" has %s",
                      tables_get_name(&world->tables, object.slot),
                      flags ? "a character that is disabled" : "no character");
}

// NULL on failure.
static character_motor *get_writable_motor(ph_world *world, const char *call, ph_object object,
                                           const char *parameter, ph_vec3 value) {
    if (world_check_writable(world, call) != PH_OK ||
        check_character(world, call, object) != PH_OK ||
        world_check_finite(world, call, parameter, value) != PH_OK) {
        return NULL;
    }
    return TABLES_WRITE(&world->tables, get_motor_column(&world->tables), character_motor,
                        object.slot);
}

ph_status ph_character_drive(ph_world *world, ph_object object, ph_vec3 direction, bool jump) {
    character_motor *motor = get_writable_motor(world, __func__, object, "direction", direction);
    if (!motor) return world->error.code;
    motor->direction = ph_v3(direction.x, 0, direction.z);
    motor->jump = jump;
    return PH_OK;
}

ph_status ph_character_launch(ph_world *world, ph_object object, ph_vec3 velocity) {
    character_motor *motor = get_writable_motor(world, __func__, object, "velocity", velocity);
    if (!motor) return world->error.code;
    ph_character launched =
        *TABLES_READ(&world->tables, COLUMN_CHARACTER, ph_character, object.slot);
    launched.velocity = velocity;
    ph_error err = {0};
    if (ph_type_check_data(&ph_type_ph_character, &launched, &err) != PH_OK)
        return world_report(world, __func__, &err);
    TABLES_WRITE(&world->tables, COLUMN_CHARACTER, ph_character, object.slot)->velocity = velocity;
    if (velocity.y > 0) leave_ground(motor);
    return PH_OK;
}

ph_character_status ph_character_get_status(ph_world *world, ph_object object) {
    if (check_character(world, __func__, object) != PH_OK) return (ph_character_status){0};
    const tables *t = &world->tables;
    const character_motor *m = TABLES_READ(t, get_motor_column(t), character_motor, object.slot);
    const bool grounded = !ph_object_is_none(m->ground);
    const bool on_wall = !ph_object_is_none(m->wall);
    const ph_character *settings = TABLES_READ(t, COLUMN_CHARACTER, ph_character, object.slot);
    return (ph_character_status){
        .velocity = settings->velocity,
        .platform_velocity = m->platform_velocity,
        .ground = m->ground,
        .wall = m->wall,
        .ceiling = m->ceiling,
        .ground_normal = grounded ? m->ground_normal : (ph_vec3){0},
        .wall_normal = on_wall ? m->wall_normal : (ph_vec3){0},
        .landing_speed = m->landing_speed,
        .grounded = grounded,
        .on_wall = on_wall,
        .wall_sliding = m->wall_sliding,
        .can_jump = grounded || m->ground_ticks > 1 ||
                    (can_wall_jump(settings) && (on_wall || m->wall_ticks > 1)),
        .jumped = m->jumped,
        .wall_jumped = m->wall_jumped,
        .landed = m->landed,
    };
}
