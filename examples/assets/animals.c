// Lighthouse's fox, which is skinned, and its crab, whose parts are rigid. Both face -Z.
#include "model.h"

enum { ORANGE = 0xf5822a, CREAM = 0xfff3df, SOOT = 0x3a2724, TEAL = 0x13b3b0, RED = 0xee4534 };

// A right limb follows its left one.
enum {
    HIPS = 1,
    CHEST,
    HEAD,
    EAR,
    ARM = EAR + 2,
    LEG = ARM + 2,
    SHIN = LEG + 2,
    TAIL = SHIN + 2,
    TAIL_TIP,
    SCARF
};

// clang-format off
static const clip fox_clips[] = {
    {"idle", 2.4f, {
        {CHEST, .swing = {2}, .bob = 0.008f, .cycles = 2}, {HEAD, .swing = {0, 12, 4}},
        {EAR, .swing = {0, 0, 7}, .cycles = 3}, {ARM, {0, 0, -14}, {4}}, {ARM + 1, {0, 0, 14}, {-4}},
        {TAIL, {-25}, {0, 25}, .cycles = 2}, {TAIL_TIP, {-25}, {0, 25}, -70, 2}, {SCARF, {65}, {5}}}},
    {"run", 0.48f, {
        {HIPS, {-8}, .phase = -70, .cycles = 2, .bob = 0.04f}, {CHEST, {-8}, {0, -12}}, {HEAD, {12}, {0, 9}},
        {EAR, {20}, {12}, 180, 2}, {EAR + 1, {20}, {12}, 180, 2},
        {ARM, {10, 0, -20}, {-65}}, {ARM + 1, {10, 0, 20}, {65}}, {LEG, {15}, {55}}, {LEG + 1, {15}, {-55}},
        {SHIN, {-42}, {-40}, 110}, {SHIN + 1, {-42}, {40}, 110},
        {TAIL, {-8}, {0, 16}}, {TAIL_TIP, {-10}, {0, 24}, -80}, {SCARF, {10}, {18}, 0, 2}}},
    {"jump", 0.5f, {
        {HEAD, {12}}, {EAR, {30}}, {EAR + 1, {30}}, {ARM, {-45, 0, -35}}, {ARM + 1, {150, 0, 20}},
        {LEG, {65}}, {SHIN, {-80}}, {LEG + 1, {-25}}, {TAIL, {25}}, {TAIL_TIP, {15}}, {SCARF, {55}}}},
    {"fall", 0.4f, {
        {HEAD, {-10}}, {EAR, {0, 0, 20}, {10}}, {EAR + 1, {0, 0, -20}, {-10}},
        {ARM, {0, 0, -110}, {25}}, {ARM + 1, {0, 0, 110}, {-25}}, {LEG, {20, 0, -10}, {14}}, {LEG + 1, {20, 0, 10}, {-14}},
        {SHIN, {-35}}, {SHIN + 1, {-35}}, {TAIL, {-45}, {0, 8}}, {TAIL_TIP, {-25}}, {SCARF, {-35}, {15}}}},
    {"flip", 0.42f, {
        {HIPS, .spin = {-360}}, {CHEST, {-30}}, {HEAD, {-20}}, {ARM, {60}}, {ARM + 1, {60}},
        {LEG, {100}}, {LEG + 1, {100}}, {SHIN, {-110}}, {SHIN + 1, {-110}}, {TAIL, {30}}, {TAIL_TIP, {45}}}},
    {"hurt", 0.3f, {
        {HIPS, {35}}, {HEAD, {10}, {0, 25}}, {EAR, {0, 0, 50}}, {EAR + 1, {0, 0, -50}},
        {ARM, {80, 0, -40}, {30}}, {ARM + 1, {80, 0, 40}, {-30}}, {LEG, {40}}, {LEG + 1, {25}}, {TAIL, {-60}}}},
    {"cheer", 1.0f, {
        {HIPS, .phase = -60, .cycles = 2, .bob = 0.05f}, {CHEST, .swing = {0, 0, 10}}, {HEAD, {15}, {0, 0, 10}},
        {ARM, {0, 0, -135}, {0, 0, 20}, 0, 2}, {ARM + 1, {0, 0, 135}, {0, 0, -20}, 0, 2},
        {TAIL, {-35}, {0, 35}, 0, 3}, {TAIL_TIP, {-20}, {0, 30}, -70, 3}, {SCARF, {60}}}},
    {NULL}};

static void add_fox_side(model *m, int right) {
    const float s = right ? 1 : -1;
    LATHE(m, ((shape){EAR + right, {0.14f * s, 1.0f, 0.02f}, {0, 0, -18 * s}, {1, 1, 0.55f}, 6}),
          {0, 0.1f, ORANGE, .lag = 1}, {0.1f, 0.1f}, {0.19f, 0.06f, SOOT}, {0.29f, 0});
    LATHE(m, ((shape){EAR + right, {0.15f * s, 1.05f, -0.02f}, {0, 0, -18 * s}, {1, 1, 0.4f}, 6}),
          {0, 0.06f, CREAM}, {0.15f, 0});
    ball(m, (shape){HEAD, {0.105f * s, 0.93f, -0.185f}, .scale = {0.03f, 0.045f, 0.03f}, 6}, SOOT);
    LATHE(m, ((shape){HEAD, {0.08f * s, 0.83f, -0.04f}, {0, 0, -102 * s}, {0.8f, 1, 1.3f}, 6}),
          {0, 0.11f, CREAM}, {0.13f, 0.09f}, {0.26f, 0});
    LATHE(m, ((shape){ARM + right, {0.18f * s, 0.38f, 0}, .sides = 6}),
          {0, 0, SOOT}, {0.04f, 0.055f}, {0.11f, 0.05f, ORANGE}, {0.25f, 0.055f}, {0.31f, 0, .lag = 0.5f});
    LATHE(m, ((shape){SHIN + right, {0.09f * s, 0, 0}, .sides = 6}),
          {0.04f, 0.05f, SOOT}, {0.18f, 0.06f, ORANGE, .lag = 0.5f}, {0.3f, 0.085f, .joint = LEG + right},
          {0.42f, 0.06f, .joint = HIPS});
    ball(m, (shape){SHIN + right, {0.09f * s, 0.045f, -0.035f}, .scale = {0.065f, 0.05f, 0.105f}, 6}, SOOT);
}

void make_fox(void) {
    model m = {.skinned = true, .smooth = true, .clips = fox_clips, .nodes = {
        {"fox"}, {"hips", 0, {0, 0.46f}}, {"chest", HIPS, {0, 0.52f}}, {"head", CHEST, {0, 0.72f}},
        {"left ear", HEAD, {-0.14f, 1.02f}}, {"right ear", HEAD, {0.14f, 1.02f}},
        {"left arm", CHEST, {-0.18f, 0.64f}}, {"right arm", CHEST, {0.18f, 0.64f}},
        {"left leg", HIPS, {-0.09f, 0.35f}}, {"right leg", HIPS, {0.09f, 0.35f}},
        {"left shin", LEG, {-0.09f, 0.18f}}, {"right shin", LEG + 1, {0.09f, 0.18f}},
        {"tail", HIPS, {0, 0.38f, 0.12f}}, {"tail tip", TAIL, {0, 0.38f, 0.42f}}, {"scarf", CHEST, {0.1f, 0.71f, 0.13f}}}};
    LATHE(&m, ((shape){CHEST, .scale = {1, 1, 0.9f}, 10}),
          {0.28f, 0, ORANGE, HIPS}, {0.32f, 0.13f, 0, HIPS}, {0.42f, 0.19f, 0, HIPS}, {0.55f, 0.175f, .lag = 0.4f}, {0.72f, 0.11f});
    ball(&m, (shape){CHEST, {0, 0.52f, -0.08f}, .scale = {0.125f, 0.17f, 0.11f}}, CREAM);
    LATHE(&m, ((shape){CHEST, .sides = 10}), {0.64f, 0.13f, TEAL}, {0.68f, 0.18f}, {0.73f, 0.175f}, {0.76f, 0.1f});
    LATHE(&m, ((shape){SCARF, {0.1f, 0.71f, 0.13f}, {90, 15}, {1, 1, 0.3f}, 6}),
          {0, 0.05f, TEAL, .lag = 1}, {0.12f, 0.06f}, {0.3f, 0.075f}, {0.32f, 0});
    ball(&m, (shape){HEAD, {0, 0.89f}, .scale = {0.25f, 0.2f, 0.22f}, 12}, ORANGE);
    LATHE(&m, ((shape){HEAD, {0, 0.83f, -0.12f}, {-90}, {1.15f, 1, 0.8f}}), {0, 0.13f, CREAM}, {0.13f, 0.08f}, {0.21f, 0.04f}, {0.22f, 0});
    ball(&m, (shape){HEAD, {0, 0.85f, -0.335f}, .scale = {0.04f, 0.03f, 0.03f}, 6}, SOOT);
    LATHE(&m, ((shape){TAIL, {0, 0.38f, 0.1f}, {90}}),
          {0, 0.04f, ORANGE, .lag = 1}, {0.14f, 0.1f}, {0.31f, 0.145f, 0, TAIL_TIP, 0.5f},
          {0.45f, 0.13f, CREAM, TAIL_TIP}, {0.57f, 0.075f, 0, TAIL_TIP}, {0.68f, 0, 0, TAIL_TIP});
    add_fox_side(&m, 0);
    add_fox_side(&m, 1);
    model_write(&m, "lighthouse/models/fox.glb");
}

enum { SHELL = 1, CLAW, LEGS = CLAW + 2 };

static const clip crab_clips[] = {
    {"walk", 0.5f, {
        {SHELL, .swing = {0, 0, 4}, .cycles = 2, .bob = 0.02f}, {CLAW, {10}, {14}}, {CLAW + 1, {10}, {-14}},
        {LEGS, .swing = {0, 14, 9}, .cycles = 2}, {LEGS + 1, .swing = {0, 14, -9}, .cycles = 2}}},
    {"chase", 0.3f, {
        {SHELL, {12}, .cycles = 2, .bob = 0.03f}, {CLAW, {55}, {0, 0, 25}}, {CLAW + 1, {55}, {0, 0, -25}},
        {LEGS, .swing = {0, 18, 12}, .cycles = 2}, {LEGS + 1, .swing = {0, 18, -12}, .cycles = 2}}},
    {"squash", 0.4f, {{SHELL, .phase = 45, .cycles = 0.2f, .bob = -0.2f, .stretch = -0.75f}}},
    {NULL}};

void make_crab(void) {
    model m = {.smooth = true, .clips = crab_clips, .nodes = {
        {"crab"}, {"shell", 0, {0, 0.3f}},
        {"left claw", SHELL, {-0.3f, 0.3f, -0.2f}}, {"right claw", SHELL, {0.3f, 0.3f, -0.2f}},
        {"left legs", SHELL, {-0.25f, 0.25f}}, {"right legs", SHELL, {0.25f, 0.25f}}}};
    LATHE(&m, ((shape){SHELL, .scale = {1, 1, 0.8f}}), {0.14f, 0, CREAM}, {0.18f, 0.32f}, {0.3f, 0.46f, RED}, {0.46f, 0.34f}, {0.54f, 0});
    for (int right = 0; right < 2; right++) {
        const float s = right ? 1 : -1;
        ball(&m, (shape){SHELL, {0.13f * s, 0.58f, -0.2f}, .scale = {0.085f, 0.11f, 0.085f}, 6}, CREAM);
        ball(&m, (shape){SHELL, {0.13f * s, 0.6f, -0.27f}, .scale = {0.04f, 0.05f, 0.03f}, 4}, SOOT);
        for (int i = 0; i < 2; i++) {
            LATHE(&m, ((shape){CLAW + right, {0.38f * s, 0.3f, -0.22f}, {-90, s * (i ? 8.0f : -32.0f)}, .sides = 5}),
                  {0, 0, RED}, {0.2f, 0.12f}, {0.33f, 0.07f, CREAM}, {0.45f, 0});
        }
        for (int i = -1; i <= 1; i++) {
            LATHE(&m, ((shape){LEGS + right, {0.33f * s, 0.29f, 0.05f + 0.15f * (float)i}, {0, 0, -132 * s}, .sides = 4}),
                  {0, 0.06f, RED}, {0.2f, 0.055f}, {0.42f, 0});
        }
    }
    model_write(&m, "lighthouse/models/crab.glb");
}
// clang-format on
