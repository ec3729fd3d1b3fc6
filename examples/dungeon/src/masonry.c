// Turns the cells of the floor plan into meshes, which are also the colliders.
#include "dungeon.h"

#include <stdio.h>

#define WALL_HEIGHT 2.0f

// A cell has its floor and up to four walls, each of two triangles.
enum { MAX_VERTICES = ROOM_CELLS * ROOM_CELLS * 5 * 6 };

typedef struct mesh_builder {
    const floor_plan *plan;
    ph_vertex vertices[MAX_VERTICES];
    ph_vec4 colors[MAX_VERTICES];
    uint32_t vertex_count;
} mesh_builder;

// A cell's corner: (x, z) is the top left one of the cell with those indices.
typedef struct corner {
    int x, z;
    bool is_raised;
} corner;

// Darkens the floor along the walls, and fades the top of the rock to black away from them.
static float get_brightness(const floor_plan *plan, corner c) {
    int open_count = 0;
    for (int i = 0; i < 4; i++) open_count += is_cell_open(plan, c.x - i % 2, c.z - i / 2);
    if (c.is_raised) return open_count > 0 ? 0.8f : 0;
    return 0.2f + 0.2f * (float)open_count;
}

// `corners` are counter-clockwise. The normals are left at zero, so they are computed.
static void add_quad(mesh_builder *mesh, const corner corners[4], bool is_wall) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++) {
        const corner c = corners[order[i]];
        const ph_vec3 offset = {-CELL_METRES / 2, c.is_raised ? WALL_HEIGHT : 0, -CELL_METRES / 2};
        const ph_vec3 at = ph_vec3_add(get_cell_center(c.x, c.z), offset);
        const ph_vec2 uv =
            is_wall ? (ph_vec2){(at.x + at.z) / 4, -at.y / 4} : (ph_vec2){at.x / 5, at.z / 7};
        const float brightness = get_brightness(mesh->plan, c);
        mesh->colors[mesh->vertex_count] = (ph_vec4){brightness, brightness, brightness, 1};
        mesh->vertices[mesh->vertex_count++] = (ph_vertex){.position = at, .uv = uv};
    }
}

static void add_cell(mesh_builder *mesh, int x, int z) {
    const bool is_rock = !is_cell_open(mesh->plan, x, z);
    const corner top[] = {
        {x, z, is_rock}, {x, z + 1, is_rock}, {x + 1, z + 1, is_rock}, {x + 1, z, is_rock}};
    add_quad(mesh, top, false);
    for (int side = 0; is_rock && side < 4; side++) {
        const corner a = top[side], b = top[(side + 1) % 4];
        if (is_cell_open(mesh->plan, x + a.z - b.z, z + b.x - a.x)) // the cell beyond this edge
            add_quad(mesh, (corner[]){a, {a.x, a.z, false}, {b.x, b.z, false}, b}, true);
    }
}

void build_room(ph_world *world, int left, int top) {
    mesh_builder mesh = {.plan = &PH_READ_STATE(world, expedition)->plan};
    for (int z = top; z < top + ROOM_CELLS; z++) {
        for (int x = left; x < left + ROOM_CELLS; x++) add_cell(&mesh, x, z);
    }
    char name[32];
    snprintf(name, sizeof name, "room %d,%d", left / ROOM_CELLS, top / ROOM_CELLS);
    ph_mesh_set(world, name,
                &(ph_mesh_desc){mesh.vertices, mesh.vertex_count, .colors = mesh.colors});

    ph_body body = PH_DEFAULT(ph_body);
    body.kind = PH_FIXED;
    body.collider.shape = PH_TRIANGLES;
    body.layer = ph_layer_find(world, "stone");
    ph_spawn(world, &(ph_spawn_desc){name, .mesh = name, .material = "masonry", .body = &body});
}
