// The player. Running, jumping, clinging and wall jumps are all the character's own.
#include "acorn.h"

#define DUST ((ph_color){0.9f, 0.8f, 0.55f})

void squirrel_start(ph_world *world, ph_object self) {
    PH_WRITE(world, self, squirrel)->lantern = ph_object_position(world, self);
}

void squirrel_bounce(ph_world *world, ph_object self, float speed) {
    ph_character_launch(world, self,
                        ph_v3(ph_character_get_status(world, self).velocity.x, speed, 0));
}

void squirrel_hurt(ph_world *world, ph_object self) {
    squirrel *state = PH_WRITE(world, self, squirrel);
    if (state->dazed_for > 0) return;
    state->dazed_for = 0.5f;
    PH_STATE(world, journey)->tumbles++;
    ph_character_launch(world, self, ph_v3(0, 10, 0));
    ph_sound_play(world, "hurt", NULL);
    ph_camera_shake(world, 0.7f);
    ph_rumble(world, (ph_motors){0.8f, 0.4f}, 0.25f);
}

static void recover(ph_world *world, ph_object self, squirrel *state) {
    state->dazed_for = ph_max(state->dazed_for - ph_world_dt(world), 0);
    if (state->dazed_for > 0) return;
    ph_object_teleport(world, self, state->lantern, PH_QUAT_IDENTITY);
    ph_character_launch(world, self, (ph_vec3){0});
    scatter(world, state->lantern, DUST, 16);
}

static const char *choose_clip(const squirrel *state, const ph_character_status *status) {
    if (state->dazed_for > 0) return "hurt";
    if (status->wall_sliding) return "cling";
    if (!status->grounded) return status->velocity.y > 0 ? "jump" : "fall";
    return fabsf(status->velocity.x) > 0.3f ? "run" : "idle";
}

void squirrel_update(ph_world *world, ph_object self) {
    if (ph_world_frozen(world)) return;
    squirrel *state = PH_WRITE(world, self, squirrel);
    const ph_character_status status = ph_character_get_status(world, self);
    const ph_object sprite = ph_object_first_child(world, self);
    const ph_vec3 at = ph_object_position(world, self);
    if (state->dazed_for > 0) {
        recover(world, self, state);
    } else if (PH_READ_STATE(world, journey)->since_home == 0) {
        const float x = ph_input(world, "move").value.x;
        ph_character_drive(world, self, ph_v3(x, 0, 0), ph_input(world, "jump").held);
        face(world, sprite, x);
        if (at.y < -1.5f) squirrel_hurt(world, self);
    }
    if (status.jumped)
        ph_sound_play(world, "jump", &(ph_voice_desc){.pitch = status.wall_jumped ? 1.3f : 1});
    if (status.jumped || status.landing_speed > 6) scatter(world, at, DUST, 5);
    ph_animate(world, sprite, &(ph_animate_desc){.clip = choose_clip(state, &status)});
}
