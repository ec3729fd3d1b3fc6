// Dungeon's three characters, which share a skeleton and face -Z, and its props.
#include "model.h"

// clang-format off
enum { STEEL = 0xc9d3de, DARK_STEEL = 0x66707e, GOLD = 0xf2b632, LEATHER = 0x7a4a2c, OAK = 0xa06c3e, SKIN = 0xf5c29a,
       BLACK = 0x16121a, BLUE = 0x2f6fe0, GREEN = 0x3f9e4a, CRIMSON = 0xd12c38, BONE = 0xeee6cf, RAG = 0x55366e,
       STONE = 0x8a8794, WHITE = 0xffffff, GLOWING = 0xff0000 }; // dissolve.glsl makes pure red glow

// A right limb follows its left one.
enum { HIPS = 1, CHEST, HEAD, CAPE, ARM, HAND = ARM + 2, LEG = HAND + 2, SHIN = LEG + 2 };

static const clip clips[] = {
    {"idle", 2, {
        {CHEST, .swing = {2}, .bob = 0.012f}, {HEAD, {8}, {0, 10}}, {CAPE, {-6}, {3}},
        {ARM, {65, 25}, {3}}, {HAND, {25}}, {ARM + 1, {20, 0, 18}, {4}}, {HAND + 1, {10}}}},
    {"run", 0.5f, {
        {HIPS, {-8}, .phase = -70, .cycles = 2, .bob = 0.05f}, {CHEST, {-4}, {0, -10}}, {HEAD, {16}, {0, 8}}, {CAPE, {-38}, {9}, 0, 2},
        {ARM, {75, 25}, {-8}}, {HAND, {25}}, {ARM + 1, {10, 0, 22}, {40}}, {HAND + 1, {15}},
        {LEG, {15}, {50}}, {LEG + 1, {15}, {-50}}, {SHIN, {-40}, {-38}, 110}, {SHIN + 1, {-40}, {38}, 110}}},
    {"slash", 0.36f, {
        {CHEST, {-6, -45}, .spin = {0, 90}}, {HEAD, {8, 35}, .spin = {0, -70}},
        {ARM + 1, {95, -75}, .spin = {-15, 120}}, {HAND + 1, {-45}, .spin = {-40}}}},
    {"flinch", 0.3f, {
        {CHEST, .swing = {28}, .cycles = 0.5f}, {HEAD, .swing = {20}, .cycles = 0.5f}, {ARM + 1, {20, 0, 18}, {30, 0, 30}, 0, 0.5f}}},
    {"fall", 0.7f, {
        {HIPS, .cycles = 0.25f, .spin = {82}, .bob = -0.3f}, {HEAD, .spin = {-12, 20}},
        {ARM, .spin = {0, 0, -80}}, {ARM + 1, .spin = {0, 0, 80}}, {LEG, .spin = {10, 0, -18}}, {LEG + 1, .spin = {25, 0, 18}}}},
    {"cheer", 1, {
        {HIPS, .phase = -60, .cycles = 2, .bob = 0.06f}, {HEAD, {20}, {0, 0, 8}},
        {ARM, {0, 0, -125}, {0, 0, 15}, 0, 2}, {ARM + 1, {0, 0, 125}, {0, 0, -15}, 0, 2}, {HAND, {-90}}, {HAND + 1, {-90}}}},
    {NULL}};

static model create_humanoid(const char *name) {
    return (model){.skinned = true, .smooth = true, .nodes = {
        {name}, {"hips", 0, {0, 0.55f}}, {"chest", HIPS, {0, 0.68f}}, {"head", CHEST, {0, 1.1f}}, {"cape", CHEST, {0, 1.08f, 0.2f}},
        {"left arm", CHEST, {-0.34f, 1}}, {"right arm", CHEST, {0.34f, 1}},
        {"left hand", ARM, {-0.36f, 0.52f}}, {"right hand", ARM + 1, {0.36f, 0.52f}},
        {"left leg", HIPS, {-0.14f, 0.52f}}, {"right leg", HIPS, {0.14f, 0.52f}},
        {"left shin", LEG, {-0.14f, 0.28f}}, {"right shin", LEG + 1, {0.14f, 0.28f}}}};
}

static void add_limbs(model *m, float radius, uint32_t sleeve, uint32_t glove) {
    for (int right = 0; right < 2; right++) {
        const float s = right ? 1 : -1;
        LATHE(m, ((shape){ARM + right, {0.35f * s}, .sides = 6}), {0.55f, 0.8f * radius, sleeve}, {0.98f, radius}, {1.06f, 0});
        ball(m, (shape){HAND + right, {0.36f * s, 0.52f}, .scale = {0.1f, 0.1f, 0.1f}, 6}, glove);
        LATHE(m, ((shape){SHIN + right, {0.14f * s}, .sides = 6}),
              {0.05f, radius, glove}, {0.28f, radius, sleeve, .lag = 0.5f}, {0.58f, 1.2f * radius, .joint = LEG + right});
        ball(m, (shape){SHIN + right, {0.14f * s, 0.07f, -0.06f}, .scale = {0.11f, 0.08f, 0.18f}, 6}, glove);
    }
}

static void add_cape(model *m, uint32_t color) {
    LATHE(m, ((shape){CAPE, {0, 0, 0.24f}, .scale = {1, 1, 0.18f}}), {0.3f, 0, color}, {0.3f, 0.42f}, {1.05f, 0.27f}, {1.12f, 0});
}

static void add_hero_body(model *m, uint32_t tunic, uint32_t sleeve, uint32_t cape) {
    LATHE(m, ((shape){CHEST, .scale = {1, 1, 0.8f}, 10}), {0.42f, 0, tunic, HIPS}, {0.42f, 0.33f, 0, HIPS}, {0.62f, 0.28f, LEATHER, HIPS},
          {0.71f, 0.29f, tunic, .lag = 0.5f}, {0.98f, 0.31f}, {1.14f, 0.14f});
    block(m, (shape){CHEST, {0, 0.67f, -0.23f}, .scale = {0.06f, 0.055f, 0.02f}}, GOLD);
    add_limbs(m, 0.095f, sleeve, LEATHER);
    add_cape(m, cape);
    ball(m, (shape){HEAD, {0, 1.38f, -0.03f}, .scale = {0.32f, 0.3f, 0.31f}, 12}, SKIN);
    for (int s = -1; s <= 1; s += 2)
        ball(m, (shape){HEAD, {0.12f * (float)s, 1.38f, -0.31f}, .scale = {0.04f, 0.06f, 0.03f}, 6}, BLACK);
}

// The clips are in this file only, and the other two characters share them.
static void make_knight(void) {
    model m = create_humanoid("knight");
    m.clips = clips;
    add_hero_body(&m, BLUE, DARK_STEEL, BLUE);
    LATHE(&m, ((shape){HEAD, {0, 1.42f, 0.02f}, {18}, .sides = 12}),
          {0, 0, GOLD}, {0, 0.37f}, {0.07f, 0.37f, STEEL}, {0.2f, 0.31f}, {0.31f, 0.18f}, {0.36f, 0});
    ball(&m, (shape){HEAD, {0, 1.33f, 0.08f}, .scale = {0.35f, 0.26f, 0.3f}, 10}, STEEL);
    ball(&m, (shape){HEAD, {0, 1.79f, 0.22f}, {25}, {0.07f, 0.15f, 0.3f}}, CRIMSON);
    for (int right = 0; right < 2; right++)
        ball(&m, (shape){ARM + right, {right ? 0.37f : -0.37f, 1}, .scale = {0.17f, 0.13f, 0.17f}}, STEEL);
    model_write(&m, "dungeon/models/knight.glb");
}

static void make_ranger(void) {
    model m = create_humanoid("ranger");
    add_hero_body(&m, OAK, GREEN, GREEN);
    ball(&m, (shape){HEAD, {0, 1.36f, 0.08f}, .scale = {0.34f, 0.3f, 0.3f}, 10}, 0xc2571f);
    LATHE(&m, ((shape){HEAD, {0, 1.5f, 0.04f}, {24}, {1, 1, 1.15f}, 10}),
          {0, 0, GREEN}, {0.02f, 0.43f}, {0.06f, 0.31f, LEATHER}, {0.12f, 0.28f, GREEN}, {0.3f, 0.16f}, {0.52f, 0});
    ball(&m, (shape){HEAD, {0.27f, 1.76f, 0.2f}, {35, 0, -20}, {0.03f, 0.26f, 0.08f}, 6}, GOLD);
    model_write(&m, "dungeon/models/ranger.glb");
}

static void make_skeleton(void) {
    model m = create_humanoid("skeleton");
    add_limbs(&m, 0.05f, BONE, BONE);
    add_cape(&m, RAG);
    LATHE(&m, ((shape){CHEST, .sides = 6}), {0.55f, 0.05f, BONE}, {1.2f, 0.05f});
    LATHE(&m, ((shape){HIPS, .scale = {1, 1, 0.7f}, .rough = 0.12f}), {0.38f, 0.28f, RAG}, {0.6f, 0.22f}, {0.6f, 0});
    for (int i = 0; i < 3; i++)
        ball(&m, (shape){CHEST, {0, 0.76f + 0.12f * (float)i}, .scale = {0.2f + 0.05f * (float)i, 0.05f, 0.19f}}, BONE);
    ball(&m, (shape){HEAD, {0, 1.42f}, .scale = {0.31f, 0.28f, 0.3f}, 12}, BONE);
    for (int i = -1; i <= 1; i++) {
        block(&m, (shape){HEAD, {0.085f * (float)i, 1.2f, -0.17f}, .scale = {0.034f, 0.08f, 0.08f}}, BONE);
        if (i == 0) continue;
        ball(&m, (shape){HEAD, {0.125f * (float)i, 1.44f, -0.235f}, .scale = {0.095f, 0.1f, 0.06f}}, BLACK);
        ball(&m, (shape){HEAD, {0.125f * (float)i, 1.44f, -0.285f}, .scale = {0.04f, 0.04f, 0.025f}, 6}, GLOWING);
    }
    model_write(&m, "dungeon/models/skeleton.glb");
}

enum { SWORD = 1, AXE, POTION, SCROLL, KEY, TORCH, FLAME, BRAZIER, BARRELS, BONES, DAIS };

// What a hand holds has its grip at the origin, and points along Y.
static void add_items(model *m) {
    LATHE(m, ((shape){SWORD, .sides = 6}), {-0.2f, 0, GOLD}, {-0.15f, 0.07f}, {-0.1f, 0.04f, LEATHER}, {0.12f, 0.04f});
    block(m, (shape){SWORD, {0, 0.14f}, .scale = {0.21f, 0.035f, 0.05f}}, GOLD);
    LATHE(m, ((shape){SWORD, .turn = {0, 45}, .sides = 4}), {0.16f, 0.08f, STEEL}, {0.9f, 0.1f}, {1.12f, 0});
    LATHE(m, ((shape){AXE, .sides = 6}), {-0.25f, 0, OAK}, {-0.25f, 0.045f}, {1, 0.045f, GOLD}, {1.12f, 0});
    for (int s = -1; s <= 1; s += 2)
        LATHE(m, ((shape){AXE, {0, 0.78f}, {0, 0, 90 * (float)s}, {1, 1, 0.2f}}), {0, 0.1f, DARK_STEEL}, {0.18f, 0.15f, STEEL}, {0.34f, 0.3f}, {0.44f, 0});
    LATHE(m, (shape){POTION}, {0, 0, CRIMSON}, {0.03f, 0.2f}, {0.2f, 0.29f}, {0.4f, 0.2f, STEEL}, {0.48f, 0.09f}, {0.6f, 0.11f, OAK}, {0.7f, 0.09f}, {0.7f, 0});
    LATHE(m, ((shape){SCROLL, {0, 0.35f}, {0, 0, 60}}), {-0.5f, 0, GOLD}, {-0.42f, 0.07f, BONE}, {-0.36f, 0.14f}, {-0.07f, 0.12f, CRIMSON},
          {0.07f, 0.12f, BONE}, {0.36f, 0.14f}, {0.42f, 0.07f, GOLD}, {0.5f, 0});
    LATHE(m, ((shape){KEY, {0, 0.8f}, {90}}), {-0.05f, 0.12f, GOLD}, {-0.05f, 0.26f}, {0.05f, 0.26f}, {0.05f, 0.12f}, {-0.05f, 0.12f});
    block(m, (shape){KEY, {0, 0.3f}, .scale = {0.05f, 0.3f, 0.05f}}, GOLD);
    for (int i = 0; i < 2; i++) block(m, (shape){KEY, {0.14f, 0.05f + 0.18f * (float)i}, .scale = {0.1f, 0.05f, 0.05f}}, GOLD);
    LATHE(m, ((shape){TORCH, .sides = 6}), {-0.2f, 0, OAK}, {-0.2f, 0.035f}, {0.36f, 0.05f, DARK_STEEL}, {0.48f, 0.1f}, {0.48f, 0});
    LATHE(m, ((shape){FLAME, .sides = 5, 0.15f}), {0, 0, WHITE}, {0.08f, 0.1f}, {0.18f, 0.07f}, {0.34f, 0});
}

static void add_furniture(model *m) {
    LATHE(m, (shape){BRAZIER}, {0, 0.45f, STONE}, {0.15f, 0.42f}, {0.2f, 0.22f}, {0.75f, 0.17f, DARK_STEEL}, {1, 0.46f}, {1.08f, 0.46f, BLACK}, {1, 0});
    for (int i = 0; i < 3; i++) {
        const float size = 1 - 0.15f * (float)i;
        LATHE(m, ((shape){BARRELS, {0.5f * ph_sin_deg(125 * (float)i), 0, 0.5f * ph_cos_deg(125 * (float)i)}, .scale = {size, size, size}, 10}),
              {0, 0.38f, OAK}, {0.2f, 0.46f, DARK_STEEL}, {0.3f, 0.48f, OAK}, {0.55f, 0.5f}, {0.8f, 0.48f, DARK_STEEL}, {0.9f, 0.46f, OAK},
              {1.1f, 0.38f, DARK_STEEL}, {1.1f, 0.33f, LEATHER}, {1.04f, 0.33f}, {1.04f, 0});
    }
    for (int i = 0; i < 7; i++) {
        const ph_vec3 at = {2 * hash_random(i, 1) - 1, 0.05f, 2 * hash_random(i, 2) - 1};
        if (i < 3) LATHE(m, ((shape){BONES, at, {90, 70 * (float)i}, .sides = 5}), {-0.3f, 0, BONE}, {-0.25f, 0.08f}, {-0.18f, 0.035f}, {0.18f, 0.035f}, {0.25f, 0.08f}, {0.3f, 0});
        else ball(m, (shape){BONES, at, .scale = {0.03f * (float)i, 0.12f, 0.15f}, 5, 0.25f}, STONE);
    }
    LATHE(m, ((shape){DAIS, .sides = 16}), {0, 2, STONE}, {0.12f, 1.9f}, {0.12f, 1.62f, GOLD}, {0.12f, 1.52f, DARK_STEEL}, {0.05f, 1.48f}, {0.05f, 0});
}

void make_dungeon_models(void) {
    model m = {.nodes = {{"props"}, {"sword"}, {"axe"}, {"potion"}, {"scroll"}, {"key"}, {"torch"}, {"flame"}, {"brazier"},
                         {"barrels"}, {"bones"}, {"dais"}}};
    add_items(&m);
    add_furniture(&m);
    model_write(&m, "dungeon/models/props.glb");
    make_knight();
    make_ranger();
    make_skeleton();
}
// clang-format on
