// Movement and combat, for heroes and skeletons alike. The legs run or stand while the animation
// layer "upper" attacks or flinches.
#include "dungeon.h"

#include <string.h>

#define REACH_METRES 1.1f
#define KNOCKBACK_SPEED 8

bool is_alive(ph_world *world, ph_object self) { return PH_READ(world, self, fighter)->health > 0; }

void turn_fighter(ph_world *world, ph_object self, ph_vec3 direction) {
    direction.y = 0;
    if (ph_vec3_length(direction) == 0) return;
    const ph_affine matrix = ph_object_matrix(world, self);
    ph_transform pose = ph_affine_to_transform(&matrix);
    pose.rotation = ph_quat_slerp(pose.rotation, ph_quat_facing(direction, PH_UP), 0.25f);
    ph_object_set_matrix(world, self, ph_affine_from_transform(pose));
}

void move_fighter(ph_world *world, ph_object self, ph_vec3 direction) {
    const char *clip = ph_vec3_length(direction) > 0 ? "run" : "idle";
    ph_animate(world, self, &(ph_animate_desc){clip, .fade_seconds = 0.15f});
    ph_character_drive(world, self, direction, false);
    turn_fighter(world, self, direction);
}

static void play_upper_clip(ph_world *world, ph_object self, const char *clip, float speed) {
    ph_animate(world, self,
               &(ph_animate_desc){clip, .fade_seconds = 0.06f, .speed = speed, .loop = PH_ONCE,
                                  .restart = true, .layer = "upper"});
}

void start_attack(ph_world *world, ph_object self) {
    if (!ph_animation_get_layer_status(world, self, "upper").done) return;
    play_upper_clip(world, self, "slash", PH_READ(world, self, fighter)->attack_speed);
    ph_sound_play(world, "swing", &(ph_voice_desc){.object = self});
}

void emit_sparks(ph_world *world, ph_vec3 at, float speed, uint32_t count) {
    const ph_particles sparks = {.at = ph_vec3_add(at, PH_UP),
                                 .speed = speed,
                                 .drag = 3,
                                 .seconds = 0.7f,
                                 .color = {9, 4, 1},
                                 .glows = true};
    ph_particles_burst(world, &sparks, count);
}

static void take_damage(ph_world *world, ph_object self, ph_vec3 from, int damage) {
    fighter *state = PH_WRITE(world, self, fighter);
    state->health = damage < state->health ? state->health - damage : 0;
    const ph_vec3 at = ph_object_position(world, self);
    const ph_vec3 away = ph_vec3_normalize(ph_vec3_sub(at, from));
    ph_character_launch(world, self, ph_vec3_scale(away, KNOCKBACK_SPEED));
    emit_sparks(world, at, 6, 16);
    if (is_alive(world, self)) {
        play_upper_clip(world, self, "flinch", 1);
    } else {
        ph_animation_stop_layer(world, self, "upper", 0.1f);
        ph_animate(world, self, &(ph_animate_desc){"fall", .fade_seconds = 0.1f, .loop = PH_ONCE});
        PH_ENABLE(world, self, ph_character, false); // the others can walk over it
    }
    const bool is_hero = PH_HAS(world, self, hero);
    ph_sound_play(world, is_hero ? "hurt" : "hit", &(ph_voice_desc){.object = self});
    if (is_hero)
        ph_player_rumble(world, PH_READ(world, self, hero)->player, (ph_motors){0.8f, 0.4f}, 0.2f);
}

void damage_opponents(ph_world *world, ph_object self, ph_vec3 center, float radius, int damage) {
    PH_FOR_EACH (world, fighter, other) {
        if (PH_HAS(world, other, hero) != PH_HAS(world, self, hero) && is_alive(world, other) &&
            ph_vec3_distance(ph_object_position(world, other), center) < radius) {
            take_damage(world, other, ph_object_position(world, self), damage);
        }
    }
}

// The prefabs put these events on the clips.
void handle_fighter_animation(ph_world *world, ph_object self, const ph_animation_event *event) {
    if (strcmp(event->name, "strike") == 0 && is_alive(world, self)) {
        const ph_affine matrix = ph_object_matrix(world, self);
        const ph_vec3 ahead = ph_affine_point(&matrix, ph_v3(0, 0, -REACH_METRES));
        damage_opponents(world, self, ahead, REACH_METRES, PH_READ(world, self, fighter)->damage);
    }
    if (strcmp(event->name, "step") == 0)
        ph_sound_play(world, "step", &(ph_voice_desc){.object = self});
    if (event->done) ph_animation_stop_layer(world, self, "upper", 0.15f);
}
