// Everything in a level that is not the squirrel or the ground.
#include "acorn.h"

#define GOLD ((ph_color){1, 0.75f, 0.1f})

void scatter(ph_world *world, ph_vec3 at, ph_color color, uint32_t count) {
    const ph_particles bits = {.at = {at.x, at.y, 3},
                               .velocity = {0, 2, 0},
                               .speed = 3.5f,
                               .gravity = {0, -9, 0},
                               .drag = 2,
                               .seconds = 0.55f,
                               .size = 3.0f / 16,
                               .color = color,
                               .material = ph_material_find(world, "leaf")};
    ph_particles_burst(world, &bits, count);
}

// The art faces right.
void face(ph_world *world, ph_object sprite, float x) {
    ph_look look = ph_object_look(world, sprite);
    if (x == 0 || look.flip_x == (x < 0)) return;
    look.flip_x = x < 0;
    ph_object_set_look(world, sprite, look);
}

void hazard_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    if (event->kind == PH_TRIGGER_EXIT) return;
    if (!PH_READ(world, self, hazard)->soft ||
        ph_character_get_status(world, other).velocity.y >= 0) {
        squirrel_hurt(world, other);
        return;
    }
    PH_ENABLE(world, self, ph_trigger, false);
    PH_ENABLE(world, self, crawler, false);
    ph_animate(world, self, &(ph_animate_desc){.clip = "flat"});
    ph_sound_play(world, "stomp", NULL);
    ph_world_hit_stop(world, (ph_hit_stop){0.1f, 0.05f, 0.05f});
    squirrel_bounce(world, other, 12);
}

void hazard_animated(ph_world *world, ph_object self, const ph_animation_event *event) {
    if (!event->done) return;
    scatter(world, ph_object_position(world, self), (ph_color){0.3f, 0.2f, 0.8f}, 10);
    ph_destroy(world, self);
}

// It turns round at a wall, at thorns or at a drop.
void crawler_update(ph_world *world, ph_object self) {
    if (ph_world_frozen(world)) return;
    const float speed = PH_READ(world, self, crawler)->speed;
    const ph_vec3 ahead =
        ph_vec3_add(ph_object_position(world, self), ph_v3(copysignf(0.5f, speed), -0.3f, 0));
    const ph_filter land = {.layers = {"land"}, .triggers = true};
    if (ph_overlap_point(world, ahead, &land).count > 0 ||
        ph_overlap_point(world, ph_v3(ahead.x, ahead.y - 0.7f, 0), &land).count == 0) {
        PH_WRITE(world, self, crawler)->speed = -speed;
    } else {
        ph_object_move(world, self, ph_v3(speed * ph_world_dt(world), 0, 0));
    }
    face(world, self, speed);
}

void acorn_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    (void)other;
    if (event->kind != PH_TRIGGER_ENTER) return;
    PH_STATE(world, journey)->acorns += PH_READ(world, self, acorn)->worth;
    ph_sound_play(world, "coin", NULL);
    scatter(world, ph_object_position(world, self), GOLD, 7);
    ph_destroy(world, self);
}

void spring_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    if (event->kind != PH_TRIGGER_ENTER) return;
    squirrel_bounce(world, other, PH_READ(world, self, spring)->speed);
    ph_animate(world, self, &(ph_animate_desc){.clip = "bounce", .restart = true});
    ph_sound_play(world, "spring", NULL);
}

void spring_animated(ph_world *world, ph_object self, const ph_animation_event *event) {
    if (event->done) ph_animate(world, self, &(ph_animate_desc){.clip = "rest"});
}

void lantern_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    if (event->kind != PH_TRIGGER_ENTER || PH_READ(world, self, lantern)->lit) return;
    PH_WRITE(world, self, lantern)->lit = true;
    PH_WRITE(world, other, squirrel)->lantern = ph_object_position(world, self);
    ph_animate(world, self, &(ph_animate_desc){.clip = "lit"});
    ph_sound_play(world, "chime", &(ph_voice_desc){.volume = 0.6f, .pitch = 1.5f});
    scatter(world, ph_object_position(world, self), GOLD, 14);
}

void hollow_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    (void)other;
    if (event->kind != PH_TRIGGER_ENTER || PH_READ(world, self, hollow)->reached) return;
    PH_WRITE(world, self, hollow)->reached = true;
    scatter(world, ph_object_position(world, self), GOLD, 40);
    reach_home(world);
}

// Parallax changes only the rendered transform, so it also follows the camera between ticks.
void backdrop_show(ph_world *world, ph_object self, float seconds) {
    (void)seconds;
    const float distance = PH_READ(world, self, backdrop)->distance;
    const ph_vec3 moved =
        ph_vec3_sub(ph_shown_camera(world).at, ph_world_camera(ph_world_authored(world)).at);
    ph_transform shown = ph_shown_transform(world, self);
    shown.at.x += moved.x * distance;
    shown.at.y += moved.y * (0.8f + 0.2f * distance);
    ph_show_transform(world, self, shown);
}
