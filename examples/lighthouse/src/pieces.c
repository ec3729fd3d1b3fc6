// What the fox picks up, bounces on and falls through.
#include "lighthouse.h"

enum { COINS_PER_HEART = 15 };
#define CLOUD_AWAY_SECONDS 2.0f

// Changes only the rendered transform, so an idle coin costs the simulation nothing.
void twirl(ph_world *world, ph_object self, float seconds) {
    (void)seconds;
    const float degrees = (float)fmod(ph_shown_seconds(world) * 150 + self.slot * 20, 360);
    ph_transform shown = ph_shown_transform(world, self);
    shown.rotation = ph_quat_about(PH_UP, degrees);
    shown.at.y += 0.08f * ph_sin_deg(degrees);
    ph_show_transform(world, self, shown);
}

void puff(ph_world *world, ph_vec3 at, uint32_t count) {
    const ph_particles dust = {.at = at,
                               .radius = 0.2f,
                               .velocity = {0, 0.8f, 0},
                               .speed = 0.2f * (float)count,
                               .drag = 4,
                               .seconds = 0.5f,
                               .size = 0.2f,
                               .growth = 0.25f,
                               .color = {0.95f, 0.9f, 0.8f}};
    ph_particles_burst(world, &dust, count);
}

static void sparkle(ph_world *world, ph_object from, float speed, uint32_t count) {
    const ph_particles sparks = {.at = ph_object_position(world, from),
                                 .speed = speed,
                                 .drag = 3,
                                 .seconds = 0.8f,
                                 .size = 0.2f,
                                 .growth = -0.2f,
                                 .color = {3, 2, 0.3f},
                                 .glows = true};
    ph_particles_burst(world, &sparks, count);
}

void coin_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    (void)other;
    if (event->kind != PH_TRIGGER_ENTER) return;
    quest *game = PH_STATE(world, quest);
    const int before = game->coins;
    game->coins += PH_READ(world, self, coin)->worth;
    if (game->coins / COINS_PER_HEART > before / COINS_PER_HEART &&
        game->hearts < ph_tunable_int(world, "hearts")) {
        game->hearts++;
        give_hint(world, "Those coins bought a heart back");
    }
    ph_sound_play(world, "coin", NULL);
    sparkle(world, self, 4, 14);
    ph_destroy(world, self);
}

static bool is_guarded(ph_world *world, ph_object self) {
    const star *state = PH_READ(world, self, star);
    for (uint32_t i = 0; i < PH_LENGTH(world, &state->guards, ph_object); i++) {
        if (ph_object_exists(world, PH_ITEMS(world, &state->guards, ph_object)[i])) return true;
    }
    return false;
}

void star_update(ph_world *world, ph_object self) {
    ph_look look = ph_object_look(world, self);
    const float fade = is_guarded(world, self) ? 0.65f : 0;
    if (look.fade == fade) return;
    look.fade = fade;
    ph_object_set_look(world, self, look);
    if (fade == 0) sparkle(world, self, 5, 40);
}

void star_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    (void)other;
    if (event->kind == PH_TRIGGER_EXIT) return;
    if (is_guarded(world, self)) {
        give_hint(world, "The crabs guard this one. Jump on them!");
        return;
    }
    quest *game = PH_STATE(world, quest);
    if (++game->stars == game->all_stars)
        give_hint(world, "That is all of them. To the lighthouse door!");
    ph_sound_play(world, "chime", NULL);
    ph_world_hit_stop(world, (ph_hit_stop){0.25f, 0.15f, 0.4f});
    sparkle(world, self, 10, 120);
    ph_destroy(world, self);
}

void mushroom_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    if (event->kind != PH_TRIGGER_ENTER) return;
    fox_bounce(world, other, PH_READ(world, self, mushroom)->speed);
    ph_animate(world, self, &(ph_animate_desc){.clip = "bounce", .loop = PH_ONCE, .restart = true});
    ph_sound_play(world, "spring", NULL);
}

// It thins out under the fox, is gone for a while, and comes back.
void cloud_update(ph_world *world, ph_object self) {
    const cloud state = *PH_READ(world, self, cloud);
    const bool is_stood_on =
        ph_object_equal(ph_character_get_status(world, PH_FIRST(world, fox)).ground, self);
    if (ph_world_frozen(world) || (state.since_touch == 0 && !is_stood_on)) return;
    float seconds = state.since_touch + ph_world_dt(world);
    if (seconds > state.holds_for + CLOUD_AWAY_SECONDS) seconds = 0;
    PH_WRITE(world, self, cloud)->since_touch = seconds;
    PH_ENABLE(world, self, ph_body, seconds < state.holds_for);
    ph_look look = ph_object_look(world, self);
    look.fade = ph_min(seconds / state.holds_for, 0.92f);
    ph_object_set_look(world, self, look);
}

void door_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    (void)other;
    const quest *game = PH_READ_STATE(world, quest);
    if (event->kind != PH_TRIGGER_ENTER || PH_READ(world, self, door)->opened) return;
    if (game->stars < game->all_stars) {
        give_hint(world, "The lamp needs every star");
        return;
    }
    PH_WRITE(world, self, door)->opened = true;
    win(world);
}
