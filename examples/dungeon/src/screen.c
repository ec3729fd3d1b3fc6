// The HUD and the menus.
#include "dungeon.h"

void draw_icon(ph_world *world, ph_ui_box box, int icon, float fade) {
    const float width = 1.0f / HEART_ICON; // they are in one row, in order, from SWORD
    ph_ui_panel(world, box,
                &(ph_ui_style){.fade = fade,
                               .material = ph_material_find(world, "icons"),
                               .region = {(float)(icon - SWORD) * width, 0, width, 1}});
}

// The first player's is at the left of the screen, and the second's at the right.
static void draw_hero_status(ph_world *world, ph_object self) {
    const uint32_t player = PH_READ(world, self, hero)->player;
    const int health = PH_READ(world, self, fighter)->health;
    const ph_vec2 corner = {(float)player, 0};
    const float inward = player == 0 ? 1 : -1;
    ph_ui_begin(world, (ph_ui_box){corner, .fill = {get_screen_width(world), 1}},
                &(ph_ui_group){.padding = 16, .players = 1 << player});
    for (int i = 0; i < ph_tunable_int(world, "hearts"); i++) {
        const ph_ui_box box = {corner, {inward * 48 * (float)i, 0}, .size = {48, 48}};
        draw_icon(world, box, HEART_ICON, i < health ? 0 : 0.8f);
    }
    if (health > 0 && PH_READ_STATE(world, expedition)->stage == PLAYING)
        draw_inventory(world, player);
    ph_ui_end(world);
}

static void draw_objective(ph_world *world, const expedition *game) {
    const ph_ui_style gold = {.color = {1, 0.7f, 0.25f},
                              .material = ph_material_find(world, "panel")};
    const ph_ui_box box = {.anchor = {0.5f, 0}, .offset = {0, 14}, .size = {380, 56}};
    ph_ui_panel(world, box, &gold);
    ph_ui_begin(world, box, NULL);
    draw_icon(world, (ph_ui_box){{0, 0.5f}, {20, 0}, .size = {32, 32}}, KEY,
              game->has_key ? 0 : 0.8f);
    ph_ui_text(world, (ph_ui_box){{0.5f, 0.5f}, {16, 0}, .size = {0, 28}}, &gold, "Floor %d: %s",
               game->depth, game->has_key ? "enter the portal" : "find the key");
    ph_ui_end(world);
}

static void draw_hints(ph_world *world) {
    const ph_ui_style style = {.fade = 0.3f, .material = ph_material_find(world, "panel")};
    ph_ui_text(world, (ph_ui_box){{0, 1}, {20, -16}, .size = {0, 24}}, &style,
               "%s: attack\n%s: inventory\n%s: a second player joins",
               ph_ui_get_bind_label(world, 0, "attack"),
               ph_ui_get_bind_label(world, 0, "inventory"),
               ph_ui_get_bind_label(world, 1, "attack"));
}

static const ph_menu menus[] = {
    [PAUSED] = {"Paused", .controls = {{"Resume", .action = "pause"},
                                       {"Music", .setting = "volumes.music"},
                                       {"Effects", .setting = "volumes.effects"},
                                       {"Attack", .rebind = "attack"},
                                       {"Inventory", .rebind = "inventory"},
                                       {"Start again", .action = "restart"},
                                       {"Quit", .action = "quit"}}},
    [WON] = {"You have escaped!",
             .controls = {{"Play again", .action = "restart"}, {"Quit", .action = "quit"}}},
    [LOST] = {"The dungeon keeps you",
              .controls = {{"Try again", .action = "restart"}, {"Quit", .action = "quit"}}},
};

void draw_screen(ph_world *world, float seconds) {
    (void)seconds;
    const expedition *game = PH_READ_STATE(world, expedition);
    if (PH_HOW_MANY(world, hero) == 0) return; // until the floor's first tick
    const bool is_split = PH_HOW_MANY(world, hero) > 1;
    if (is_split) {
        ph_ui_panel(world, (ph_ui_box){{0.5f, 0}, .size = {6, 0}, .fill = {0, 1}},
                    &(ph_ui_style){.color = {0.2f, 0.08f, 0.03f}});
    } else if (!game->inventories[0].is_open) {
        draw_hints(world);
    }
    draw_objective(world, game);
    draw_minimap(world, (ph_ui_box){{is_split ? 0.5f : 1, 1},
                                    {is_split ? 0 : -16, -16},
                                    .size = {8 * MAP_WIDTH + 24, 8 * MAP_HEIGHT + 24}});
    PH_FOR_EACH (world, hero, each) draw_hero_status(world, each);
    // After the end it waits, or a last attack would press a button.
    if (game->stage != PAUSED && game->seconds_since_end < 1.5f) return;
    ph_menu menu = menus[game->stage];
    menu.material = ph_material_find(world, "panel");
    menu.control_material = ph_material_find(world, "slot");
    ph_ui_menu(world, &menu);
}
