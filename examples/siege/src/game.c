// The rules, the text on screen, and the descriptor that names everything else.
#include "siege.h"

enum { SECONDS_TO_SETTLE = 5 };     // after the last shot, in which a gem may yet fall
#define FULL_VOLUME_IMPULSE 2000.0f // N·s

static void start(ph_world *world) { PH_STATE(world, siege)->fort = ph_object_find(world, "fort"); }

static void rebuild_fort(ph_world *world, siege *game) {
    ph_destroy(world, game->fort);
    *game = PH_DEFAULT(siege);
    game->fort = ph_spawn(world, &(ph_spawn_desc){.name = "fort", .prefab = "fort.prefab.toml"});
}

static void update_outcome(ph_world *world, siege *game) {
    if (game->gems_left == 0) {
        game->outcome = WON;
        ph_log(world, "Won with %d shots", game->shots_fired);
    } else if (shots_left(world) == 0 && game->since_shot > SECONDS_TO_SETTLE) {
        game->outcome = LOST;
        ph_log(world, "Lost with %d gems left", game->gems_left);
    }
}

static void launch_firework(ph_world *world) {
    ph_particles firework = {
        .speed = 5, .gravity = {0, -2, 0}, .drag = 1.5f, .seconds = 1.6f, .glows = true};
    // Separate statements, since C does not specify the evaluation order of an initialiser.
    firework.at.x = ph_random_float(world, -8, 8);
    firework.at.y = ph_random_float(world, 4, 8);
    firework.color.r = ph_random_float(world, 0, 6);
    firework.color.g = ph_random_float(world, 0, 4);
    firework.color.b = 6 - firework.color.r;
    ph_particles_burst(world, &firework, 250);
}

static void draw_status(ph_world *world, const siege *game) {
    const ph_text_style right = {.at = {0.98f, 0.03f}, .anchor = {1, 0}};
    const ph_text_style banner = {.at = {0.5f, 0.17f}, .anchor = {0.5f, 0.5f}, .size = 0.11f};
    const ph_text_style hint = {.at = {0.5f, 0.11f}, .anchor = {0.5f, 0}, .size = 0.035f};
    ph_draw_text(world, (ph_vec2){0.02f, 0.03f}, "Gems  %d", game->gems_left);
    ph_draw_styled_text(world, &right, "Shots  %d", shots_left(world));

    if (game->outcome == WON) ph_draw_styled_text(world, &banner, "Won in %d!", game->shots_fired);
    if (game->outcome == LOST) ph_draw_styled_text(world, &banner, "Out of shots");
    if (game->outcome != UNDECIDED)
        ph_draw_styled_text(world, &hint, "R to play again");
    else if (game->shots_fired == 0)
        ph_draw_styled_text(world, &hint, "Sink every gem. Point and click, or arrows and Space");
}

static void tick(ph_world *world) {
    siege *game = PH_STATE(world, siege);
    game->since_shot += ph_world_dt(world);
    game->shake = ph_max(game->shake - 1.5f * ph_world_dt(world), 0);
    if (game->outcome == UNDECIDED && game->shots_fired > 0) update_outcome(world, game);
    if (game->outcome == WON && ph_world_tick(world) % 24 == 0) launch_firework(world);
    draw_status(world, game);
    if (ph_input(world, "restart").pressed) rebuild_fort(world, game);
}

// One knock a tick, for the hardest hit.
static void play_impact_sound(ph_world *world, const ph_event *events, uint32_t count) {
    const ph_event *hardest = events;
    for (uint32_t i = 1; i < count; i++) {
        if (events[i].impulse > hardest->impulse) hardest = &events[i];
    }
    const float volume = ph_min(hardest->impulse / FULL_VOLUME_IMPULSE, 1);
    if (volume < 0.15f) return;
    const float pitch = ph_random_float(world, 0.7f, 1.3f);
    ph_sound_play(world, "knock", &(ph_voice_desc){volume, pitch, .at = &hardest->point});
}

// Only the rendered camera shakes, so aiming is unaffected.
static void shake_camera(ph_world *world, float seconds) {
    (void)seconds;
    const float shake = PH_READ_STATE(world, siege)->shake;
    const float phase = (float)(ph_world_tick(world) % 360);
    ph_camera camera = ph_shown_camera(world);
    camera.look_at.x += 0.25f * shake * shake * ph_sin_deg(phase * 83);
    camera.look_at.y += 0.25f * shake * shake * ph_sin_deg(phase * 121);
    ph_show_camera(world, camera);
}

PH_GAME(.state = &ph_type_siege, .start = start, .tick = tick, .events = play_impact_sound,
        .frame = shake_camera,
        .actions =
            {
                {"aim", PH_STICK, .binds = {"arrows", "wasd", "pad.left_stick"}},
                {"fire", PH_BUTTON, .binds = {"mouse.left", "space", "pad.a"}},
                {"restart", PH_BUTTON, .binds = {"r", "pad.start"}},
            },
        .components = {
            {&ph_type_cannon, .fixed_update = cannon_update},
            {.type = &ph_type_gunner},
            {&ph_type_gem, .start = gem_start},
            {&ph_type_keg, .fixed_update = keg_update, .collision = keg_struck},
            {&ph_type_rope, .start = rope_start, .late_update = rope_draw},
            {&ph_type_sail, .start = sail_start, .fixed_update = sail_update},
            {&ph_type_sea, .fixed_update = sea_update, .collision = sea_touched},
        });
