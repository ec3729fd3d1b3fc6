// A floor's layout and contents, from the world's random numbers.
#include "dungeon.h"

enum { ROOM_COUNT = ROOM_COLUMNS * ROOM_ROWS };

// In cells. It extends by a half size to each side of its center, (x, z).
typedef struct room {
    int x, z, half_width, half_depth;
} room;

bool is_cell_open(const floor_plan *plan, int x, int z) {
    return x >= 0 && x < MAP_WIDTH && z >= 0 && z < MAP_HEIGHT && plan->is_open[z][x];
}

ph_vec3 get_cell_center(int x, int z) {
    return ph_v3((float)(x - CENTER_CELL) * CELL_METRES, 0, (float)(z - CENTER_CELL) * CELL_METRES);
}

ph_vec2 get_map_position(ph_vec3 position) {
    return (ph_vec2){position.x / CELL_METRES + ROOM_CELLS / 2.0f,
                     position.z / CELL_METRES + ROOM_CELLS / 2.0f};
}

static void open_cells(floor_plan *plan, int left, int top, int right, int bottom) {
    for (int z = top; z <= bottom; z++) {
        for (int x = left; x <= right; x++) plan->is_open[z][x] = true;
    }
}

// Each room has a corridor to the west, the north or both, so all are reachable from the first.
static room dig_room(ph_world *world, floor_plan *plan, int column, int row) {
    room r = {.x = column * ROOM_CELLS + CENTER_CELL, .z = row * ROOM_CELLS + CENTER_CELL};
    r.half_width = ph_random_int(world, 2, 3);
    r.half_depth = ph_random_int(world, 2, 3);
    open_cells(plan, r.x - r.half_width, r.z - r.half_depth, r.x + r.half_width,
               r.z + r.half_depth);
    const int side = ph_random_int(world, -1, 1);
    if (column > 0 && (row == 0 || side <= 0)) open_cells(plan, r.x - ROOM_CELLS, r.z, r.x, r.z);
    if (row > 0 && (column == 0 || side >= 0)) open_cells(plan, r.x, r.z - ROOM_CELLS, r.x, r.z);
    return r;
}

static void spawn_piece(ph_world *world, const char *prefab, int x, int z) {
    const ph_quat rotation = ph_quat_about(PH_UP, ph_random_float(world, 0, 360));
    ph_spawn(world,
             &(ph_spawn_desc){.prefab = prefab, .at = get_cell_center(x, z), .rotation = rotation});
}

static void furnish_room(ph_world *world, room r) {
    const int side = ph_random_int(world, 0, 1) ? r.half_width : -r.half_width;
    spawn_piece(world, "pieces/brazier.prefab.toml", r.x + side, r.z - r.half_depth);
    spawn_piece(world, "pieces/brazier.prefab.toml", r.x - side, r.z + r.half_depth - 1);
    spawn_piece(world, "pieces/barrels.prefab.toml", r.x - side, r.z - r.half_depth);
    spawn_piece(world, "pieces/bones.prefab.toml", r.x + side / 2, r.z + r.half_depth - 1);
}

static void spawn_guards(ph_world *world, room r, int count) {
    for (int corner = 0; corner < count && corner < 4; corner++) {
        spawn_piece(world, "pieces/skeleton.prefab.toml", r.x + (corner % 2 ? 1 : -1),
                    r.z + (corner / 2 ? 1 : -1));
    }
}

void generate_floor(ph_world *world) {
    expedition *game = PH_STATE(world, expedition);
    game->plan = (floor_plan){0};
    const int key_room = ph_random_int(world, 1, ROOM_COUNT - 2);
    for (int i = 0; i < ROOM_COUNT; i++) {
        const room r = dig_room(world, &game->plan, i % ROOM_COLUMNS, i / ROOM_COLUMNS);
        furnish_room(world, r);
        if (i == 0) continue; // the entrance
        spawn_guards(world, r, game->depth + ph_random_int(world, 1, 2));
        if (i == ROOM_COUNT - 1) {
            spawn_piece(world, "pieces/portal.prefab.toml", r.x, r.z);
        } else {
            const item kind = i == key_room ? KEY : (item)ph_random_int(world, AXE, SCROLL);
            spawn_loot(world, kind, get_cell_center(r.x, r.z));
        }
    }
    for (int top = 0; top < MAP_HEIGHT; top += ROOM_CELLS) {
        for (int left = 0; left < MAP_WIDTH; left += ROOM_CELLS) build_room(world, left, top);
    }
}
