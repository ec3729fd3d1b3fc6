// The minimap: a generated image with a pixel for each cell, and markers over it.
#include "dungeon.h"

#include <string.h>

#define SIGHT_METRES 8

static void update_image(ph_world *world, const floor_plan *plan) {
    static const uint8_t parchment[] = {214, 186, 138, 255};
    uint8_t pixels[MAP_HEIGHT][MAP_WIDTH][4] = {0};
    for (int z = 0; z < MAP_HEIGHT; z++) {
        for (int x = 0; x < MAP_WIDTH; x++) {
            if (plan->is_explored[z][x]) memcpy(pixels[z][x], parchment, sizeof parchment);
        }
    }
    ph_image_set(world, "explored", &(ph_image_desc){MAP_WIDTH, MAP_HEIGHT, (uint8_t *)pixels});
    ph_material map = ph_material_get(world, "map");
    map.texture = ph_image_find(world, "explored");
    ph_material_set(world, "map", map);
}

void explore_around(ph_world *world, ph_vec3 position) {
    floor_plan *plan = &PH_STATE(world, expedition)->plan;
    bool has_changed = false;
    for (int z = 0; z < MAP_HEIGHT; z++) {
        for (int x = 0; x < MAP_WIDTH; x++) {
            if (!plan->is_open[z][x] || plan->is_explored[z][x]) continue;
            if (ph_vec3_distance(get_cell_center(x, z), position) < SIGHT_METRES)
                plan->is_explored[z][x] = has_changed = true;
        }
    }
    if (has_changed) update_image(world, plan);
}

static void draw_marker(ph_world *world, ph_object object, ph_color color) {
    const floor_plan *plan = &PH_READ_STATE(world, expedition)->plan;
    const ph_vec2 at = get_map_position(ph_object_position(world, object));
    if (!is_cell_open(plan, (int)at.x, (int)at.y) || !plan->is_explored[(int)at.y][(int)at.x])
        return;
    const ph_vec2 anchor = {at.x / MAP_WIDTH, at.y / MAP_HEIGHT};
    ph_ui_panel(world, (ph_ui_box){anchor, .size = {9, 9}},
                &(ph_ui_style){.color = color, .radius = 4.5f});
}

void draw_minimap(ph_world *world, ph_ui_box box) {
    static const ph_color hero_colors[PLAYER_COUNT] = {{0.01f, 0.1f, 0.9f}, {0.01f, 0.3f, 0.02f}};
    ph_ui_panel(world, box, &(ph_ui_style){.material = ph_material_find(world, "panel")});
    ph_ui_begin(world, box, &(ph_ui_group){.padding = 12});
    ph_ui_panel(world, PH_UI_FILL, &(ph_ui_style){.material = ph_material_find(world, "map")});
    PH_FOR_EACH (world, portal, each) draw_marker(world, each, (ph_color){0.4f, 0.05f, 0.9f});
    PH_FOR_EACH_TAGGED (world, "enemy", each) draw_marker(world, each, (ph_color){0.6f, 0, 0});
    PH_FOR_EACH (world, hero, each)
        draw_marker(world, each, hero_colors[PH_READ(world, each, hero)->player]);
    ph_ui_end(world);
}
