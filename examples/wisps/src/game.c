// Keep the wisps from the fire with your lantern. All of the game's data is ordinary C: statics, a
// malloc'd list and a Lua interpreter. It rewinds and reloads, and the Globals panel shows it.
#include "waves.h"

#include <stdlib.h>

#define SPAWN_RADIUS 11.0f
#define WALK_RADIUS 7.5f
#define FIRE_RADIUS 0.9f

typedef struct enemy {
    float health, speed;
    ph_vec3 position;
    ph_object object;
    struct enemy *next;
} enemy;

static enemy *enemies;
static int score;
static float fire = 1; // 0 is out

static struct {
    float speed, reach, damage;
    ph_vec3 position;
} lantern = {.speed = 7, .reach = 2.4f, .damage = 2.5f, .position = {0, 1, 3}};

static void spawn_wisp(ph_world *world, float degrees, float speed, float health) {
    enemy *wisp = malloc(sizeof *wisp);
    if (!wisp) return;
    const ph_vec3 at = {SPAWN_RADIUS * ph_cos_deg(degrees), 0.8f,
                        SPAWN_RADIUS * ph_sin_deg(degrees)};
    *wisp = (enemy){.health = health, .speed = speed, .position = at, .next = enemies};
    wisp->object = ph_spawn(
        world,
        &(ph_spawn_desc){.prefab = "wisp.prefab.toml", .at = at, .scale = {0.01f, 0.01f, 0.01f}});
    enemies = wisp;
}

static void emit_glow(ph_world *world, ph_particles particles, float per_second) {
    particles.glows = true;
    particles.growth = -particles.size;
    ph_particles_emit(world, &particles, per_second);
}

// Returns false once the wisp is gone.
static bool update_wisp(ph_world *world, enemy *wisp) {
    const float dt = ph_world_dt(world);
    const ph_vec3 inward = ph_vec3_normalize(ph_v3(-wisp->position.x, 0, -wisp->position.z));
    const ph_vec3 heading = ph_vec3_add(inward, ph_vec3_scale(ph_vec3_cross(inward, PH_UP), 0.8f));
    wisp->position = ph_vec3_add(wisp->position, ph_vec3_scale(heading, wisp->speed * dt));
    const float size = 0.3f + 0.2f * ph_clamp(wisp->health, 0, 4);
    ph_object_set_transform(
        world, wisp->object,
        (ph_transform){wisp->position, ph_quat_facing(heading, PH_UP), {size, size, size}});
    emit_glow(world,
              (ph_particles){wisp->position, 0.15f, .size = size, .color = {0.05f, 0.5f, 0.9f}},
              30);

    if (ph_vec3_distance(wisp->position, lantern.position) < lantern.reach) {
        wisp->health -= lantern.damage * dt;
        const ph_vec3 pull = ph_vec3_scale(ph_vec3_sub(lantern.position, wisp->position), 2.5f);
        emit_glow(world,
                  (ph_particles){wisp->position, 0.2f, pull, .seconds = 0.4f, .size = 0.15f,
                                 .color = {3, 2.4f, 1}},
                  90);
    }
    const bool has_arrived = ph_vec3_distance(wisp->position, ph_v3(0, 0.8f, 0)) < FIRE_RADIUS;
    if (wisp->health > 0 && !has_arrived) return true;
    if (has_arrived) fire = ph_max(fire - 0.06f * wisp->health, 0);
    score += !has_arrived;
    const ph_particles sparks = {wisp->position, .speed = 5, .drag = 3, .color = {0.5f, 2, 3},
                                 .glows = true};
    ph_particles_burst(world, &sparks, 50);
    return false;
}

static void update_wisps(ph_world *world) {
    for (enemy **link = &enemies; *link;) {
        enemy *wisp = *link;
        if (fire > 0 && update_wisp(world, wisp)) {
            link = &wisp->next;
            continue;
        }
        *link = wisp->next;
        ph_destroy(world, wisp->object);
        free(wisp);
    }
}

static void move_lantern(ph_world *world) {
    const ph_vec2 move = ph_input(world, "move").value;
    const ph_vec3 step =
        ph_vec3_scale(ph_v3(move.x, 0, -move.y), lantern.speed * ph_world_dt(world));
    const ph_vec3 next = ph_vec3_add(lantern.position, step);
    if (ph_vec3_length(next) < WALK_RADIUS) lantern.position = next;
    ph_object_set_position(world, ph_object_find(world, "lantern"), lantern.position);
    ph_light light = ph_light_get(world, "lantern");
    light.position = lantern.position;
    ph_light_set(world, "lantern", light);
}

static void burn_fire(ph_world *world) {
    ph_light light = ph_light_get(world, "fire");
    light.intensity = fire * (38 + 4 * ph_sin_deg((float)(ph_world_tick(world) % 360) * 23));
    ph_light_set(world, "fire", light);
    emit_glow(world,
              (ph_particles){{0, 0.35f, 0},
                             0.35f,
                             {0, 1.8f, 0},
                             0.4f,
                             .size = 0.7f,
                             .color = {2.5f, 0.9f, 0.15f},
                             .end_color = {1, 0.08f, 0}},
              110 * fire);
}

static void start(ph_world *world) {
    fire = 1;
    score = 0;
    start_waves(world, spawn_wisp);
}

static void tick(ph_world *world) {
    move_lantern(world);
    update_wisps(world);
    burn_fire(world);
    ph_draw_text(world, (ph_vec2){0.02f, 0.03f}, "Wave %d    Score %d    Fire %.0f%%",
                 get_wave_number(), score, (double)fire * 100);
    if (fire > 0) {
        advance_waves(world);
        return;
    }
    const ph_text_style banner = {.at = {0.5f, 0.3f}, .anchor = {0.5f, 0.5f}, .size = 0.07f};
    ph_draw_styled_text(world, &banner, "The fire is out. Press R to light it again");
    if (ph_input(world, "restart").pressed) start(world);
}

PH_GAME(.start = start, .tick = tick,
        .actions = {{"move", PH_STICK, .binds = {"wasd", "arrows", "pad.left_stick"}},
                    {"restart", PH_BUTTON, .binds = {"r", "pad.start"}}});
