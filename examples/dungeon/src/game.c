// The rules, and the descriptor that names everything else.
#include "dungeon.h"

#define LEVEL "main.scene.toml"

// Every floor is the same level, entered again with the next seed.
static void start(ph_world *world) {
    expedition *game = PH_STATE(world, expedition);
    game->depth++;
    game->has_key = false;
    ph_random_set_seed(world, ph_random_get_seed(world) + 1);
    generate_floor(world);
    ph_music_play(world, "music", 1);
    ph_player_set_joined(world, 0, true);
    for (uint32_t player = 0; player < PLAYER_COUNT; player++) {
        if (ph_player_get_status(world, player).joined) spawn_hero(world, player);
    }
}

static void finish(ph_world *world, stage outcome) {
    expedition *game = PH_STATE(world, expedition);
    game->stage = outcome;
    ph_music_stop(world, 1);
    if (outcome == WON) ph_sound_play(world, "win", NULL);
    ph_log(world, "%s on floor %d", outcome == WON ? "Won" : "Lost", game->depth);
}

// A menu's button presses the action of the player who chose it.
static bool is_pressed_by_anyone(ph_world *world, const char *action) {
    return ph_player_get_input(world, 0, action).pressed ||
           ph_player_get_input(world, 1, action).pressed;
}

static void handle_menu_actions(ph_world *world, expedition *game) {
    if (is_pressed_by_anyone(world, "pause") && (game->stage == PLAYING || game->stage == PAUSED)) {
        game->stage = game->stage == PAUSED ? PLAYING : PAUSED;
        ph_world_freeze(world, game->stage == PAUSED);
    }
    if (is_pressed_by_anyone(world, "restart")) {
        *game = PH_DEFAULT(expedition);
        ph_level_change(world, LEVEL);
    }
    if (is_pressed_by_anyone(world, "quit")) ph_quit(world);
}

static bool is_any_hero_alive(ph_world *world) {
    PH_FOR_EACH (world, hero, each) {
        if (is_alive(world, each)) return true;
    }
    return false;
}

static void tick(ph_world *world) {
    expedition *game = PH_STATE(world, expedition);
    if (game->stage == PLAYING) {
        update_joining(world, 1);
        if (!is_any_hero_alive(world)) finish(world, LOST);
    }
    if (game->stage == WON || game->stage == LOST) game->seconds_since_end += ph_world_dt(world);
    handle_menu_actions(world, game);
}

static void update_portal(ph_world *world, ph_object self) {
    portal *state = PH_WRITE(world, self, portal);
    if (state->is_open || !PH_READ_STATE(world, expedition)->has_key) return;
    state->is_open = true;
    ph_object_set_parameter(world, self, "is_open", PH_VALUE(true));
    ph_sound_play(world, "chime", NULL);
}

static void enter_portal(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    const expedition *game = PH_READ_STATE(world, expedition);
    if (event->kind == PH_TRIGGER_EXIT || !is_alive(world, other)) return;
    if (!PH_READ(world, self, portal)->is_open || game->stage != PLAYING) return;
    if (game->depth < ph_tunable_int(world, "floor_count")) {
        ph_level_change(world, LEVEL);
    } else {
        finish(world, WON);
    }
}

static void update_flame(ph_world *world, ph_object self) {
    const ph_particles sparks = {.at = ph_object_position(world, self),
                                 .radius = 0.15f,
                                 .velocity = {0, 1.4f, 0},
                                 .speed = 0.5f,
                                 .growth = -0.1f,
                                 .color = {8, 3, 0.5f},
                                 .glows = true};
    ph_particles_emit(world, &sparks, PH_READ(world, self, flame)->sparks_per_second);
}

PH_GAME(.state = &ph_type_expedition, .player_count = PLAYER_COUNT, .start = start, .tick = tick,
        .frame = draw_screen,
        .actions =
            {
                {"move", PH_STICK, .binds = {"wasd", "1:arrows", "pad.left_stick"}},
                {"attack", PH_BUTTON, .binds = {"space", "1:enter", "pad.a"}},
                {"inventory", PH_BUTTON, .binds = {"e", "1:right_shift", "pad.y"}},
                {"leave", PH_BUTTON, .binds = {"1:backspace", "pad.back"}},
                {"pause", PH_BUTTON, .binds = {"p", "escape", "pad.start"}},
                {.name = "use", .kind = PH_AXIS}, // an inventory slot, counted from 1
                {.name = "restart"},
                {.name = "quit"},
            },
        .components = {
            {&ph_type_hero, .fixed_update = update_hero, .freezes = true},
            {&ph_type_skeleton, .fixed_update = update_skeleton, .freezes = true},
            {&ph_type_fighter, .animated = handle_fighter_animation},
            {&ph_type_loot, .collision = collect_loot, .late_update = spin_loot},
            {&ph_type_portal, .fixed_update = update_portal, .collision = enter_portal},
            {&ph_type_flame, .fixed_update = update_flame, .freezes = true},
        });
