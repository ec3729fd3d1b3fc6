// The things in Lighthouse that are not alive: one file, with a node for each.
#include "model.h"

// clang-format off
enum { GRASS = 0x74c044, LEAF = 0x55ad3f, PINE = 0x2f8c55, BARK = 0x7c5236, WOOD = 0xd39a5a, ROCK = 0xbfa088,
       DARK_ROCK = 0xa18170, WHITE = 0xfffaf0, RED = 0xe5453a, IRON = 0x37424f };
enum { STACK = 1, CRAG, ISLE, TREE, FIR, BOULDER, CLOUD, RAFT, CRATE, COIN, STAR, TOWER, BEAM };

// Its top is at y = 0.
static void add_stack(model *m, int to, float radius, int sides) {
    LATHE(m, ((shape){to, .scale = {radius, 1, radius}, sides, 0.07f}),
          {-16, 1.15f, DARK_ROCK}, {-12, 1.0f, ROCK}, {-9.5f, 1.04f, DARK_ROCK}, {-7.5f, 0.92f, ROCK}, {-5.5f, 0.97f, DARK_ROCK},
          {-3.6f, 0.86f, ROCK}, {-1.8f, 0.92f, DARK_ROCK}, {-0.5f, 0.88f, LEAF}, {-0.45f, 1.02f}, {-0.12f, 1.04f, GRASS}, {0, 0.96f}, {0, 0});
}

static void add_plants(model *m) {
    LATHE(m, ((shape){TREE, .sides = 5}), {-0.5f, 0.42f, BARK}, {0.4f, 0.24f}, {2.4f, 0.18f});
    ball(m, (shape){TREE, {0, 3.3f}, .scale = {1.5f, 1.3f, 1.5f}, 7, 0.12f}, LEAF);
    ball(m, (shape){TREE, {0.9f, 2.5f, 0.4f}, .scale = {1, 0.8f, 1}, 6, 0.12f}, GRASS);
    ball(m, (shape){TREE, {-0.9f, 2.6f, -0.3f}, .scale = {1, 0.85f, 1}, 6, 0.12f}, LEAF);
    LATHE(m, ((shape){FIR, .sides = 7, 0.1f}), {-0.5f, 0.3f, BARK}, {1.3f, 0.2f, PINE}, {1.1f, 1.5f}, {2.6f, 0.6f},
          {2.45f, 1.15f}, {3.8f, 0.4f}, {3.65f, 0.8f}, {5.3f, 0});
}

static void add_woodwork(model *m) {
    for (int i = -2; i <= 2; i++) {
        block(m, (shape){RAFT, {0.6f * (float)i, -0.12f}, .scale = {0.28f, 0.12f, 1.5f}, .rough = 0.03f}, i % 2 ? WOOD : 0xc4884c);
        if (i % 2) block(m, (shape){RAFT, {0, -0.36f, (float)i}, .scale = {1.5f, 0.12f, 0.16f}}, BARK);
    }
    block(m, (shape){CRATE, .scale = {0.44f, 0.44f, 0.44f}}, WOOD);
    for (int corner = 0; corner < 4; corner++) {
        const float a = corner & 1 ? 0.42f : -0.42f, b = corner & 2 ? 0.42f : -0.42f;
        block(m, (shape){CRATE, {a, b, 0}, .scale = {0.08f, 0.08f, 0.5f}}, BARK);
        block(m, (shape){CRATE, {a, 0, b}, .scale = {0.08f, 0.5f, 0.08f}}, BARK);
        block(m, (shape){CRATE, {0, a, b}, .scale = {0.5f, 0.08f, 0.08f}}, BARK);
    }
}

static void add_star(node *to) {
    const int front = add_vertex(to, ph_v3(0, 0, 0.24f), channels(WHITE)), rim = front + 2;
    add_vertex(to, ph_v3(0, 0, -0.24f), channels(WHITE));
    for (int i = 0; i < 10; i++) {
        const float radius = i % 2 ? 0.34f : 0.7f, degrees = 90 + 36 * (float)i;
        add_vertex(to, ph_v3(radius * ph_cos_deg(degrees), radius * ph_sin_deg(degrees), 0), channels(WHITE));
        add_triangle(to, front, rim + i, rim + (i + 1) % 10);
        add_triangle(to, front + 1, rim + (i + 1) % 10, rim + i);
    }
}

// The lamp goes at y = 9.4.
static void add_tower(model *m) {
    LATHE(m, ((shape){TOWER, .sides = 12}), {0, 2.2f, IRON}, {0.4f, 2.2f}, {0.4f, 1.95f, WHITE}, {2.4f, 1.75f, RED}, {4.3f, 1.57f, WHITE},
          {6.2f, 1.4f, RED}, {7.9f, 1.25f, IRON}, {8.3f, 1.9f}, {8.5f, 1.9f}, {8.5f, 1, WHITE}, {8.8f, 1}, {8.8f, 0});
    LATHE(m, ((shape){TOWER, .sides = 12}), {10.1f, 0, IRON}, {10.1f, 1.45f, RED}, {10.9f, 0.6f}, {11.3f, 0.1f, IRON}, {12.1f, 0});
    for (int i = 0; i < 6; i++)
        block(m, (shape){TOWER, {0.92f * ph_sin_deg(60 * (float)i), 9.45f, 0.92f * ph_cos_deg(60 * (float)i)}, .scale = {0.05f, 0.7f, 0.05f}}, IRON);
    block(m, (shape){TOWER, {0, 1.2f, 1.7f}, .scale = {0.5f, 0.8f, 0.2f}}, BARK);
    block(m, (shape){TOWER, {0, 5.2f, 1.35f}, .scale = {0.22f, 0.35f, 0.15f}}, IRON);
}

enum { CAP = 1 };

static void make_mushroom(void) {
    static const clip clips[] = {{"bounce", 0.45f, {{CAP, .cycles = 2, .bob = -0.16f, .stretch = -0.3f}}}, {NULL}};
    model m = {.smooth = true, .clips = clips, .nodes = {{"mushroom"}, {"cap", 0, {0, 0.5f}}}};
    LATHE(&m, (shape){0}, {-0.2f, 0.42f, WHITE}, {0.3f, 0.3f}, {0.6f, 0.3f});
    LATHE(&m, ((shape){CAP, .sides = 12}), {0.5f, 0, WHITE}, {0.42f, 0.9f, RED}, {0.55f, 1}, {0.8f, 0.78f}, {0.96f, 0.4f}, {1, 0});
    for (int i = 0; i < 6; i++) {
        const float degrees = 60 * (float)i, out = i % 2 ? 0.72f : 0.42f;
        ball(&m, (shape){CAP, {out * ph_sin_deg(degrees), i % 2 ? 0.8f : 0.93f, out * ph_cos_deg(degrees)},
                         {i % 2 ? 30 : 14, degrees}, {0.16f, 0.05f, 0.16f}, 6}, WHITE);
    }
    model_write(&m, "lighthouse/models/mushroom.glb");
}

void make_props(void) {
    model m = {.nodes = {{"props"}, {"stack"}, {"crag"}, {"isle"}, {"tree"}, {"fir"}, {"boulder"}, {"cloud"}, {"raft"},
                         {"crate"}, {"coin"}, {"star"}, {"tower"}, {"beam"}}};
    add_stack(&m, STACK, 1, 8);
    add_stack(&m, CRAG, 5, 13);
    LATHE(&m, ((shape){ISLE, .sides = 9, 0.08f}), {-3.4f, 0, ROCK}, {-2.2f, 1.1f, DARK_ROCK}, {-1.4f, 2, ROCK}, {-0.5f, 2.3f, LEAF},
          {-0.45f, 2.6f}, {-0.12f, 2.65f, GRASS}, {0, 2.5f}, {0, 0});
    ball(&m, (shape){BOULDER, .scale = {1, 0.7f, 0.85f}, 6, 0.2f}, 0xb0aaa4);
    ball(&m, (shape){CLOUD, {0, -0.5f}, .scale = {1.35f, 0.55f, 1.35f}, 8, 0.06f}, WHITE);
    for (int i = 0; i < 4; i++)
        ball(&m, (shape){CLOUD, {1.1f * ph_sin_deg(95 * (float)i), -0.55f, 1.1f * ph_cos_deg(95 * (float)i)}, .scale = {0.7f, 0.45f, 0.7f}, 6, 0.1f}, WHITE);
    LATHE(&m, ((shape){COIN, .turn = {90}, .sides = 10}), {-0.03f, 0, 0xd8c8a8}, {-0.03f, 0.2f, WHITE}, {-0.06f, 0.3f}, {0.06f, 0.3f}, {0.03f, 0.2f, 0xd8c8a8}, {0.03f, 0});
    for (int s = -1; s <= 1; s += 2) LATHE(&m, ((shape){BEAM, .turn = {0, 0, 90 * (float)s}}), {0.5f, 0.4f, WHITE}, {45, 3.2f});
    add_plants(&m);
    add_woodwork(&m);
    add_star(&m.nodes[STAR]);
    add_tower(&m);
    model_write(&m, "lighthouse/models/props.glb");
    make_mushroom();
}
// clang-format on
