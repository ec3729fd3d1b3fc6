// The players: joining and leaving, input, and each one's part of the screen.
#include "dungeon.h"

// Of the prefab instance and its mesh, and of the rig that the instance brings.
static const char *const hero_names[PLAYER_COUNT] = {"knight", "ranger"};
static const char *const rig_names[PLAYER_COUNT] = {"knight/camera", "ranger/camera"};

void spawn_hero(ph_world *world, uint32_t player) {
    const ph_vec3 at = {(float)player, 0.2f, 0}; // on the entrance
    const ph_value set = PH_TABLE(
        PH_KEY("body.mesh", hero_names[player]), PH_KEY("body.components.hero.player", player),
        PH_KEY("body.components.fighter.health", ph_tunable_int(world, "hearts")));
    ph_spawn(world,
             &(ph_spawn_desc){hero_names[player], "pieces/hero.prefab.toml", .at = at, .set = set});
    PH_STATE(world, expedition)->inventories[player].is_open = false;
}

void update_joining(ph_world *world, uint32_t player) {
    const bool has_joined = ph_player_get_status(world, player).joined;
    if (!ph_player_get_input(world, player, has_joined ? "leave" : "attack").pressed) return;
    ph_player_set_joined(world, player, !has_joined);
    if (has_joined) {
        ph_destroy(world, ph_object_find(world, hero_names[player]));
    } else {
        spawn_hero(world, player);
    }
}

float get_screen_width(ph_world *world) { return 1 / (float)PH_HOW_MANY(world, hero); }

static void update_camera(ph_world *world, uint32_t player) {
    const float width = get_screen_width(world);
    ph_rig rig = ph_rig_get(world, rig_names[player]);
    rig.view.area = (ph_vec4){(float)player * width, 0, width, 1};
    ph_rig_set(world, rig_names[player], rig);
}

void update_hero(ph_world *world, ph_object self) {
    const expedition *game = PH_READ_STATE(world, expedition);
    const uint32_t player = PH_READ(world, self, hero)->player;
    update_camera(world, player);
    if (!is_alive(world, self)) return;
    if (game->stage == WON) {
        ph_animate(world, self, &(ph_animate_desc){"cheer", .fade_seconds = 0.2f});
        return;
    }
    explore_around(world, ph_object_position(world, self));
    update_inventory(world, self, player);
    if (game->inventories[player].is_open) {
        move_fighter(world, self, (ph_vec3){0});
        return;
    }
    const ph_vec2 stick = ph_player_get_input(world, player, "move").value;
    move_fighter(world, self, ph_rig_steer(world, rig_names[player], stick));
    if (ph_player_get_input(world, player, "attack").held) start_attack(world, self);
}
