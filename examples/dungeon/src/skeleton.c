// A skeleton chases the nearest hero that it can see, and dissolves when it dies.
#include "dungeon.h"

#define ATTACK_METRES 1.6f

// Returns zero if it sees no hero.
static ph_vec3 find_target_offset(ph_world *world, ph_object self) {
    const ph_vec3 at = ph_object_position(world, self);
    float nearest_distance = PH_READ(world, self, skeleton)->sight;
    ph_vec3 nearest = {0};
    PH_FOR_EACH (world, hero, target) {
        const ph_vec3 offset = ph_vec3_sub(ph_object_position(world, target), at);
        const float distance = ph_vec3_length(offset);
        if (distance >= nearest_distance || !is_alive(world, target)) continue;
        const ph_ray sight = {ph_vec3_add(at, PH_UP), offset};
        if (ph_cast_ray(world, sight, distance, &(ph_filter){.layers = {"stone"}}, NULL)) continue;
        nearest_distance = distance;
        nearest = offset;
    }
    return nearest;
}

// Its weapon is a child, so it inherits the shader's parameter.
static void dissolve(ph_world *world, ph_object self) {
    skeleton *state = PH_WRITE(world, self, skeleton);
    if (state->dissolve == 0) {
        ph_object_set_tag(world, self, "enemy", false);
        ph_sound_play(world, "burn", &(ph_voice_desc){.object = self});
    }
    state->dissolve += ph_world_dt(world) / state->dissolve_seconds;
    ph_object_set_parameter(world, self, "dissolve", PH_VALUE(state->dissolve));
    if (state->dissolve >= 1) ph_destroy(world, ph_object_parent(world, self));
}

void update_skeleton(ph_world *world, ph_object self) {
    if (!is_alive(world, self)) {
        dissolve(world, self);
        return;
    }
    const bool is_hostile = PH_READ_STATE(world, expedition)->stage == PLAYING;
    const ph_vec3 offset = is_hostile ? find_target_offset(world, self) : (ph_vec3){0};
    const float distance = ph_vec3_length(offset);
    const bool is_in_reach = distance > 0 && distance < ATTACK_METRES;
    move_fighter(world, self, is_in_reach ? (ph_vec3){0} : offset);
    if (!is_in_reach) return;
    turn_fighter(world, self, offset);
    start_attack(world, self);
}
