// Dungeon: on each floor, find the key and then the portal. A second player can join at any time.
#ifndef DUNGEON_H
#define DUNGEON_H

#include <playhead/playhead.h>

enum { PLAYER_COUNT = 2, SLOT_COUNT = 8 };

// A floor is a grid of cells. Each room has a square of them, and the first is at the origin.
enum {
    ROOM_COLUMNS = 3,
    ROOM_ROWS = 2,
    ROOM_CELLS = 9,
    MAP_WIDTH = ROOM_COLUMNS * ROOM_CELLS,
    MAP_HEIGHT = ROOM_ROWS * ROOM_CELLS,
    CENTER_CELL = ROOM_CELLS / 2,
};
#define CELL_METRES 1.75f

// clang-format off

PH_ENUM(stage,
    PH_OPTION(PLAYING, "playing"),
    PH_OPTION(PAUSED, "paused"),
    PH_OPTION(WON, "won"),
    PH_OPTION(LOST, "lost"));

PH_ENUM(item,
    PH_OPTION(NO_ITEM, "none"),
    PH_OPTION(SWORD, "sword"),
    PH_OPTION(AXE, "axe"),
    PH_OPTION(POTION, "potion"),
    PH_OPTION(SCROLL, "scroll"),
    PH_OPTION(KEY, "key"));

PH_STRUCT(inventory,
    PH_ARRAY(item, slots, SLOT_COUNT),
    PH_FIELD(item, weapon, .initial = {SWORD}),
    PH_FIELD(bool, is_open));

PH_STRUCT(floor_plan,
    PH_ARRAY_2D(bool, is_open, MAP_HEIGHT, MAP_WIDTH),
    PH_ARRAY_2D(bool, is_explored, MAP_HEIGHT, MAP_WIDTH));

// The state, which carries over from floor to floor.
PH_STRUCT(expedition,
    PH_FIELD(stage, stage),
    PH_FIELD(float, seconds_since_end, .unit = "s"),
    PH_FIELD(int, depth),
    PH_FIELD(bool, has_key),
    PH_ARRAY(inventory, inventories, PLAYER_COUNT),
    PH_FIELD(floor_plan, plan));

// What heroes and skeletons have in common.
PH_STRUCT(fighter,
    PH_FIELD(int, health, .initial = {3}, .range = PH_BETWEEN(0, 20)),
    PH_FIELD(int, damage, .initial = {1}, .range = PH_BETWEEN(0, 20)),
    PH_FIELD(float, attack_speed, .initial = {1}, .range = PH_BETWEEN(0.1, 4)));

PH_STRUCT(hero,
    PH_FIELD(uint32_t, player, .range = PH_BETWEEN(0, PLAYER_COUNT - 1)),
    PH_FIELD(ph_object, weapon));

PH_STRUCT(skeleton,
    PH_FIELD(float, sight, .initial = {7}, .range = PH_BETWEEN(0, 50), .unit = "m"),
    PH_FIELD(float, dissolve_seconds, .initial = {1.4}, .range = PH_BETWEEN(0.1, 10), .unit = "s"),
    PH_FIELD(float, dissolve)); // from 0 to 1, once it is dead

PH_STRUCT(loot,
    PH_FIELD(item, item, .initial = {POTION}));

PH_STRUCT(portal,
    PH_FIELD(bool, is_open));

PH_STRUCT(flame,
    PH_FIELD(float, sparks_per_second, .initial = {12}, .range = PH_BETWEEN(0, 200)));

// clang-format on

// rooms.c
void generate_floor(ph_world *world);
// False outside the map.
bool is_cell_open(const floor_plan *plan, int x, int z);
ph_vec3 get_cell_center(int x, int z);
// In cells, from the map's top left corner.
ph_vec2 get_map_position(ph_vec3 position);

// masonry.c
// Spawns the floor and the walls of the room whose first cell is (left, top).
void build_room(ph_world *world, int left, int top);

// minimap.c
void explore_around(ph_world *world, ph_vec3 position);
void draw_minimap(ph_world *world, ph_ui_box box);

// fighter.c
bool is_alive(ph_world *world, ph_object self);
void turn_fighter(ph_world *world, ph_object self, ph_vec3 direction);
void move_fighter(ph_world *world, ph_object self, ph_vec3 direction);
void start_attack(ph_world *world, ph_object self);
// Damages the fighters of the other side that are within `radius` of `center`.
void damage_opponents(ph_world *world, ph_object self, ph_vec3 center, float radius, int damage);
void handle_fighter_animation(ph_world *world, ph_object self, const ph_animation_event *event);
void emit_sparks(ph_world *world, ph_vec3 at, float speed, uint32_t count);

// hero.c
void spawn_hero(ph_world *world, uint32_t player);
void update_joining(ph_world *world, uint32_t player);
void update_hero(ph_world *world, ph_object self);
// The fraction of the screen that each hero has.
float get_screen_width(ph_world *world);

// skeleton.c
void update_skeleton(ph_world *world, ph_object self);

// inventory.c
void spawn_loot(ph_world *world, item kind, ph_vec3 at);
void collect_loot(ph_world *world, ph_object self, ph_object other, const ph_event *event);
void spin_loot(ph_world *world, ph_object self, float seconds);
void update_inventory(ph_world *world, ph_object self, uint32_t player);
void draw_inventory(ph_world *world, uint32_t player);

// screen.c
enum { HEART_ICON = KEY + 1 };
// `icon` is an item or HEART_ICON.
void draw_icon(ph_world *world, ph_ui_box box, int icon, float fade);
void draw_screen(ph_world *world, float seconds);

#endif
