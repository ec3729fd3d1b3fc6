// The HUD, the fades between levels and the menus.
#include "acorn.h"

#define CREAM {1, 0.85f, 0.6f}

static const ph_ui_style bark = {.color = {0.035f, 0.014f, 0.018f}, .fade = 0.15f, .radius = 8};
static const ph_ui_style lettering = {.color = CREAM};

static void show_hud(ph_world *world, const journey *game) {
    const ph_ui_style icon = {.material = ph_material_find(world, "things"),
                              .region = {1.0f / 16, 0, 1.0f / 16, 1}};
    ph_ui_panel(world, (ph_ui_box){.offset = {20, 20}, .size = {184, 56}}, &bark);
    ph_ui_panel(world, (ph_ui_box){.offset = {28, 24}, .size = {48, 48}}, &icon);
    ph_ui_text(world, (ph_ui_box){.offset = {80, 32}}, &lettering, "%d / %d", game->acorns,
               game->all_acorns);
    if (game->since_start > 5) return;
    static const char *const hints[] = {"Arrows run  ·  Space jumps  ·  P pauses",
                                        "Jump from trunk to trunk", "Wasps can't be jumped on"};
    const ph_ui_style fading = {.color = CREAM, .fade = ph_max(game->since_start - 4, 0)};
    ph_ui_style board = bark;
    board.fade = ph_max(board.fade, fading.fade);
    ph_ui_panel(world, (ph_ui_box){{0.5f, 0}, {0, 20}, .size = {540, 116}}, &board);
    ph_ui_text(world, (ph_ui_box){{0.5f, 0}, {0, 28}, .size = {0, 56}}, &fading, "%s",
               level_title(game->level));
    ph_ui_text(world, (ph_ui_box){{0.5f, 0}, {0, 92}, .size = {0, 28}}, &fading, "%s",
               hints[game->level]);
}

static void show_result(ph_world *world, const journey *game) {
    const ph_vec2 middle = {0.5f, 0.5f};
    ph_ui_panel(world, (ph_ui_box){middle, .size = {520, 340}}, &bark);
    ph_ui_text(world, (ph_ui_box){middle, {0, -115}, .size = {460, 56}}, &lettering, "%s",
               game->acorns == game->all_acorns ? "A feast all winter!" : "Home for the winter");
    ph_ui_text(world, (ph_ui_box){middle, .offset = {0, -55}}, NULL, "%d of %d acorns",
               game->acorns, game->all_acorns);
    ph_ui_text(world, (ph_ui_box){middle, .offset = {0, -15}}, NULL, "%.0f seconds, tumbles: %d",
               (double)game->seconds, game->tumbles);
    ph_ui_control(world, (ph_ui_box){middle, .offset = {0, 55}},
                  &(ph_control){"Play again", .action = "restart"});
    ph_ui_control(world, (ph_ui_box){middle, .offset = {0, 115}},
                  &(ph_control){"Quit", .action = "quit"});
}

static const ph_menu pause_menu = {
    .title = "Paused",
    .controls = {{"Resume", .action = "pause"},
                 {"Music", .setting = "volumes.music"},
                 {"Effects", .setting = "volumes.effects"},
                 {"Display", .setting = "display"},
                 {"Start again", .action = "restart"},
                 {"Quit", .action = "quit"}},
};

void show_screen(ph_world *world) {
    const journey *game = PH_READ_STATE(world, journey);
    const float arriving = game->level > 0 ? 1 - 3 * game->since_start : 0;
    const float dark = ph_clamp(ph_max(arriving, game->won ? 0 : 3 * game->since_home - 2), 0, 1);
    if (dark > 0) ph_ui_panel(world, PH_UI_FILL, &(ph_ui_style){.fade = 1 - dark});
    show_hud(world, game);
    if (ph_world_frozen(world)) ph_ui_menu(world, &pause_menu);
    if (game->won && game->since_home > 1) show_result(world, game);
}
