// The HUD and the menus.
#include "lighthouse.h"

#define GOLD {1, 0.68f, 0.06f}
#define SEA_GREEN {0.02f, 0.5f, 0.48f}

static const ph_ui_style backing = {.color = {0.01f, 0.03f, 0.07f}, .fade = 0.5f, .radius = 22};

// A row of one symbol, of which the first `lit` are in colour.
static void show_tally(ph_world *world, ph_ui_box box, const char *symbol, ph_color color, int lit,
                       int count) {
    const float step = 38;
    box.size = (ph_vec2){step * (float)count + 26, 48};
    ph_ui_panel(world, box, &backing);
    const float inward = box.anchor.x > 0 ? -1 : 1;
    for (int i = 0; i < count; i++) {
        const ph_ui_box symbol_box = {
            box.anchor,
            {box.offset.x + inward * (15 + step * (float)i), box.offset.y + 1},
            .size = {0, 44}};
        ph_ui_text(world, symbol_box,
                   &(ph_ui_style){.color = i < lit ? color : (ph_color){1, 1, 1},
                                  .fade = i < lit ? 0 : 0.8f},
                   "%s", symbol);
    }
}

static void show_hud(ph_world *world, const quest *game) {
    const int seconds = (int)game->seconds;
    show_tally(world, (ph_ui_box){.offset = {20, 20}}, "★", (ph_color)GOLD, game->stars,
               game->all_stars);
    show_tally(world, (ph_ui_box){.anchor = {1, 0}, .offset = {-20, 20}}, "♥",
               (ph_color){1, 0.06f, 0.08f}, game->hearts, (int)ph_tunable_int(world, "hearts"));
    ph_ui_panel(world, (ph_ui_box){.offset = {20, 76}, .size = {216, 44}}, &backing);
    ph_ui_text(world, (ph_ui_box){.offset = {38, 80}}, &(ph_ui_style){.color = GOLD}, "●");
    ph_ui_text(world, (ph_ui_box){.offset = {70, 82}}, NULL, "%d", game->coins);
    ph_ui_text(world, (ph_ui_box){.offset = {150, 82}}, NULL, "%d:%02d", seconds / 60,
               seconds % 60);
    if (game->stage != PLAYING) return;
    const ph_ui_style fading = {.fade = 1 - ph_min(game->hint_left, 1)};
    ph_ui_text(world, (ph_ui_box){{0.5f, 1}, {0, -70}, .size = {0, 38}}, &fading, "%s",
               ph_text_read(world, game->hint));
    if (game->seconds < 8) {
        ph_ui_text(
            world, (ph_ui_box){{0.5f, 1}, {0, -32}, .size = {0, 26}}, NULL,
            "WASD runs  ·  Space jumps, and again in the air  ·  Drag or arrows look  ·  P pauses");
    }
}

static void show_result(ph_world *world, const quest *game) {
    const ph_vec2 left = {0, 0.5f};
    ph_ui_panel(world, (ph_ui_box){left, {50, 0}, .size = {440, 350}}, &backing);
    ph_ui_text(world, (ph_ui_box){left, {80, -120}, .size = {380, 58}},
               &(ph_ui_style){.color = GOLD}, "The lamp is lit!");
    ph_ui_text(world, (ph_ui_box){left, .offset = {80, -58}}, NULL, "%.1f seconds (best %.1f)",
               (double)game->seconds, (double)game->best.seconds);
    ph_ui_text(world, (ph_ui_box){left, .offset = {80, -18}}, NULL, "%d of %d coins", game->coins,
               game->all_coins);
    ph_ui_control(world, (ph_ui_box){left, {80, 60}, .size = {380, 48}},
                  &(ph_control){"Play again", "restart", .color = SEA_GREEN});
    ph_ui_control(world, (ph_ui_box){left, {80, 120}, .size = {380, 48}},
                  &(ph_control){"Quit", "quit", .color = SEA_GREEN});
}

static const ph_menu pause_menu = {
    .title = "Paused",
    .color = SEA_GREEN,
    .controls = {{"Resume", .action = "pause"},
                 {"Music", .setting = "volumes.music"},
                 {"Effects", .setting = "volumes.effects"},
                 {"Camera shake", .setting = "comfort"},
                 {"Display", .setting = "display"},
                 {"Jump", .rebind = "jump"},
                 {"Start again", .action = "restart"},
                 {"Quit", .action = "quit"}},
};

static const ph_menu lost_menu = {
    .title = "Out of hearts",
    .color = SEA_GREEN,
    .controls = {{"Try again", .action = "restart"}, {"Quit", .action = "quit"}},
};

void show_screen(ph_world *world) {
    const quest *game = PH_READ_STATE(world, quest);
    if (game->stage != WON) show_hud(world, game);
    if (game->stage == PAUSED) ph_ui_menu(world, &pause_menu);
    // Not at once, or a last press of jump would choose for the player.
    if (game->stage == LOST && game->since_end > 1) ph_ui_menu(world, &lost_menu);
    if (game->stage == WON && game->since_end > 3) show_result(world, game);
}
