// The player: input to a character, the character's state to clips, and the camera.
#include "lighthouse.h"

#define DAZED_SECONDS 0.45f
#define SAFE_SECONDS 1.6f // after being hurt
#define RUNNING_PITCH (-17)
#define DROWNING_DEPTH 0.75f

void fox_start(ph_world *world, ph_object self) {
    PH_WRITE(world, self, fox)->haven = ph_object_position(world, self);
}

void turn_toward(ph_world *world, ph_object object, ph_vec3 direction, float fraction) {
    direction.y = 0;
    if (ph_vec3_length(direction) == 0) return;
    ph_transform pose = ph_object_transform(world, object);
    pose.rotation = ph_quat_slerp(pose.rotation, ph_quat_facing(direction, PH_UP), fraction);
    ph_object_set_transform(world, object, pose);
}

static void launch_up(ph_world *world, ph_object self, float speed) {
    ph_vec3 velocity = ph_character_get_status(world, self).velocity;
    velocity.y = speed;
    ph_character_launch(world, self, velocity);
}

void fox_bounce(ph_world *world, ph_object self, float speed) {
    PH_WRITE(world, self, fox)->air_jumps_used = 0;
    launch_up(world, self, speed);
}

static void take_damage(ph_world *world, ph_object self, const char *sound) {
    PH_WRITE(world, self, fox)->since_hurt = 0;
    ph_sound_play(world, sound, NULL);
    ph_camera_shake(world, 0.6f);
    ph_rumble(world, (ph_motors){0.8f, 0.4f}, 0.25f);
    lose_heart(world);
}

void fox_hurt(ph_world *world, ph_object self, ph_vec3 from) {
    if (PH_READ(world, self, fox)->since_hurt < SAFE_SECONDS) return;
    const ph_vec3 away = ph_vec3_normalize(ph_vec3_sub(ph_object_position(world, self), from));
    ph_character_launch(world, self, ph_v3(7 * away.x, 7, 7 * away.z));
    ph_world_hit_stop(world, (ph_hit_stop){0.1f, 0.08f, 0.15f});
    take_damage(world, self, "hurt");
}

// Running sideways also swings the camera round, so that the game can be played with one hand.
static void steer_camera(ph_world *world, ph_vec2 stick) {
    const float dt = ph_world_dt(world);
    const ph_vec2 look = ph_input(world, "look").value;
    const float follow = ph_tunable_float(world, "camera_follow");
    ph_rig_look(world, (ph_vec2){(150 * look.x + follow * stick.x) * dt, 80 * look.y * dt});
    // It starts level, to show the lighthouse. Jumps are easier to judge from higher up.
    if (stick.y != 0 && look.y == 0 && ph_rig_heading(world).y > RUNNING_PITCH)
        ph_rig_look(world, (ph_vec2){0, -5 * dt});
    if (ph_input(world, "drag").held) ph_rig_look(world, ph_input(world, "mouse").value);
}

// The character jumps from the ground by itself. A press that it could not use becomes a flip.
static void jump_in_air(ph_world *world, ph_object self, const ph_character_status *status) {
    fox *state = PH_WRITE(world, self, fox);
    if (status->grounded) state->air_jumps_used = 0;
    if (!ph_input(world, "jump").pressed || status->can_jump ||
        state->air_jumps_used >= ph_tunable_int(world, "air_jumps")) {
        return;
    }
    state->air_jumps_used++;
    launch_up(world, self, 0.9f * PH_READ(world, self, ph_character)->jump_speed);
    ph_animate(world, self, &(ph_animate_desc){"flip", 0.04f, .loop = PH_ONCE, .restart = true});
    ph_sound_play(world, "jump", &(ph_voice_desc){.pitch = 1.35f});
    puff(world, ph_object_position(world, self), 8);
}

static void choose_clip(ph_world *world, ph_object self, const ph_character_status *status) {
    const ph_animation_status playing = ph_animation_get_status(world, self);
    const float speed = ph_vec3_length(status->velocity);
    ph_animate_desc next = {.clip = "idle", .fade_seconds = 0.12f};
    if (PH_READ_STATE(world, quest)->stage == WON) {
        next.clip = "cheer";
    } else if (PH_READ(world, self, fox)->since_hurt < DAZED_SECONDS) {
        next.clip = "hurt";
    } else if (!status->grounded) {
        if (strcmp(playing.clip, "flip") == 0 && !playing.done) return;
        next.clip = status->velocity.y > 0 ? "jump" : "fall";
    } else if (speed > 0.3f) {
        next.clip = "run";
        next.speed = 0.4f + speed / 9;
    }
    ph_animate(world, self, &next);
}

static void respawn_if_drowned(ph_world *world, ph_object self, const ph_character_status *status) {
    fox *state = PH_WRITE(world, self, fox);
    const ph_vec3 at = ph_object_position(world, self);
    if (status->grounded && ph_object_has_tag(world, status->ground, "haven"))
        state->haven = ph_object_position(world, status->ground);
    if (status->grounded && ph_object_has_tag(world, status->ground, "terrain") && at.y > 0.15f)
        state->haven = at;
    if (at.y > -DROWNING_DEPTH) return;
    ph_object_teleport(world, self, ph_vec3_add(state->haven, PH_UP),
                       ph_object_transform(world, self).rotation);
    ph_character_launch(world, self, (ph_vec3){0});
    puff(world, state->haven, 20);
    take_damage(world, self, "splash");
}

// A jump is hard to judge without a mark straight below.
static void mark_landing_spot(ph_world *world, ph_object self, bool airborne) {
    const ph_object spot = ph_object_find(world, "landing spot");
    const ph_ray down = {ph_object_position(world, self), {0, -1, 0}};
    ph_hit hit;
    const bool shown =
        airborne && ph_cast_ray(world, down, 30, &(ph_filter){.layers = {"land"}}, &hit);
    if (shown) {
        const ph_vec3 at = ph_vec3_add(hit.point, ph_v3(0, 0.04f, 0));
        if (ph_object_look(world, spot).hidden)
            ph_object_teleport(world, spot, at, PH_QUAT_IDENTITY);
        ph_object_set_position(world, spot, at);
    }
    ph_object_set_hidden(world, spot, !shown);
}

void fox_update(ph_world *world, ph_object self) {
    if (ph_world_frozen(world)) return;
    const ph_character_status status = ph_character_get_status(world, self);
    const float since_hurt = PH_WRITE(world, self, fox)->since_hurt += ph_world_dt(world);
    if (PH_READ_STATE(world, quest)->stage != PLAYING) {
        turn_toward(world, self, ph_camera_steer(world, (ph_vec2){0, -1}), 0.1f);
    } else if (since_hurt > DAZED_SECONDS) {
        const ph_vec2 stick = ph_input(world, "move").value;
        const ph_vec3 direction = ph_camera_steer(world, stick);
        ph_character_drive(world, self, direction, ph_input(world, "jump").held);
        turn_toward(world, self, direction, 0.25f);
        steer_camera(world, stick);
        jump_in_air(world, self, &status);
    }
    if (status.jumped) ph_sound_play(world, "jump", NULL);
    if (status.landing_speed > 5) {
        puff(world, ph_object_position(world, self), 10);
        ph_sound_play(world, "step", &(ph_voice_desc){.volume = 2, .pitch = 0.7f});
    }
    ph_object_set_hidden(world, self, since_hurt < SAFE_SECONDS && (int)(since_hurt * 12) % 3 == 2);
    choose_clip(world, self, &status);
    respawn_if_drowned(world, self, &status);
    mark_landing_spot(world, self, !status.grounded);
}

void fox_animated(ph_world *world, ph_object self, const ph_animation_event *event) {
    if (strcmp(event->name, "step") != 0) return;
    ph_sound_play(world, "step", &(ph_voice_desc){.pitch = ph_random_float(world, 0.85f, 1.2f)});
    puff(world, ph_object_position(world, self), 2);
}
