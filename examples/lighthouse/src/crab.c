// A crab circles its home and goes for a fox that comes near. Landing on it squashes it.
#include "lighthouse.h"

void crab_start(ph_world *world, ph_object self) {
    crab *state = PH_WRITE(world, self, crab);
    state->home = ph_object_position(world, self);
    state->stroll = ph_random_float(world, 0, 360);
}

void crab_update(ph_world *world, ph_object self) {
    crab *state = PH_WRITE(world, self, crab);
    if (state->squashed || ph_world_frozen(world)) return;
    state->stroll += 50 * ph_world_dt(world);
    const ph_vec3 prey = ph_object_position(world, PH_FIRST(world, fox));
    const bool chases = ph_vec3_distance(prey, state->home) < state->range + 1;
    const ph_vec3 round = {ph_cos_deg(state->stroll), 0, ph_sin_deg(state->stroll)};
    const ph_vec3 goal =
        chases ? prey : ph_vec3_add(state->home, ph_vec3_scale(round, state->range / 2));
    const ph_vec3 direction = ph_vec3_sub(goal, ph_object_position(world, self));
    ph_character_drive(world, self, ph_vec3_scale(direction, 0.6f), false);
    turn_toward(world, self, chases ? direction : ph_vec3_cross(direction, PH_UP), 0.12f);
    ph_animate(world, self, &(ph_animate_desc){chases ? "chase" : "walk", .fade_seconds = 0.2f});
}

void crab_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    if (event->kind != PH_TRIGGER_ENTER && event->kind != PH_TRIGGER_STAY) return;
    if (!PH_HAS(world, other, fox) || PH_READ(world, self, crab)->squashed) return;
    const ph_character_status status = ph_character_get_status(world, other);
    if (status.grounded || status.velocity.y > 0) {
        fox_hurt(world, other, ph_object_position(world, self));
        return;
    }
    PH_WRITE(world, self, crab)->squashed = true;
    ph_animate(world, self, &(ph_animate_desc){.clip = "squash", .loop = PH_ONCE});
    ph_sound_play(world, "stomp", NULL);
    ph_camera_shake(world, 0.35f);
    fox_bounce(world, other, 9);
}

void crab_animated(ph_world *world, ph_object self, const ph_animation_event *event) {
    if (!event->done) return;
    puff(world, ph_object_position(world, self), 24);
    ph_destroy(world, self);
}
