#include "editor/panels/tile_panel.h"

#include "base/target_syntax.h"
#include "editor/edit_actions.h"
#include "editor/overwrite_prompt.h"
#include "editor/panels/assets_panel.h"
#include "editor/panels/thumbnail_cache.h"
#include "editor/panels/window_panels.h"
#include "editor/viewport/tile_tool.h"

#define CONTROLS_HEIGHT 34.0f
#define TOOL_SIDE 28.0f
#define SWATCH_SIDE 52.0f

// Maps

static void show_created_map(editor *e, const ph_value *result) {
    const ph_value targets = get_array(result, "targets");
    for (uint32_t i = 0; i < targets.count; i++) {
        if (!text_starts_with(targets.items[i].text, PH_TILE_MAP_PREFIX)) continue;
        editor_select(e, targets.items[i].text, "replace");
        layout_show(e, "tiles");
        break;
    }
    e->viewport.is_2d = true;
    SEND(e, view, .axis = ph_value_text("front"));
}

void tiles_create_map(editor *e) {
    // Its cells then lie between the lines of the viewport's grid.
    const ph_value table = PH_TABLE(PH_KEY("origin", PH_XYZ(0.5, 0.5, 0)));
    editor_command_then(e,
                        CALL(e, create, .kind = ph_value_text("tiles"),
                             .name = ph_value_text("map"), .value = table),
                        show_created_map);
}

bool is_tiled_map(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (strcasecmp(extension, ".tmx") == 0 || strcasecmp(extension, ".tmj") == 0);
}

void tiles_import_map(editor *e, const char *path) {
    editor_command_confirming(e, CALL(e, import_tiled, .path = ph_value_text(path)),
                              show_created_map);
}

// The palette

static ph_value get_map_name(const editor *e) { return get_value(tiles_get_map(e), "name"); }

static void select_prefab(editor *e, const char *path) {
    TEXT_COPY(e->tiles.prefab, path);
    tiles_select_tool(e, e->tiles.tool == PAINT_ERASER ? PAINT_BRUSH : e->tiles.tool);
}

static void select_added_prefab(editor *e, const ph_value *result) {
    select_prefab(e, get_text(result, "prefabs.0"));
}

static void add_prefab(editor *e, const ph_value *map, const char *path) {
    editor_command_then(e, CALL(e, add_tiles, .map = *map, .prefab = ph_value_text(path)),
                        select_added_prefab);
}

void tiles_choose_prefab(editor *e) {
    dialog_open(e, &(dialog){.title = "Add a prefab to the palette",
                             .file_kind = "prefab",
                             .subject = get_map_name(e),
                             .on_submit = add_prefab});
}

// `size` is "16" or "16x24". The command rejects the 0 that anything else gives.
static void add_image_tiles(editor *e, const ph_value *image, const char *size) {
    char *rest;
    const long width = strtol(size, &rest, 10);
    const long height = *rest ? strtol(rest + strcspn(rest, "0123456789"), NULL, 10) : width;
    editor_command_then(e,
                        CALL(e, add_tiles, .map = get_map_name(e), .image = *image,
                             .width = ph_value_integer(width), .height = ph_value_integer(height),
                             .solid = ph_value_bool(e->tiles.adds_solid_tiles)),
                        select_added_prefab);
}

static void prompt_for_tile_size(editor *e, const ph_value *unused, const char *image) {
    (void)unused;
    dialog_open(e, &(dialog){.title = "Cut the image into tiles",
                             .message = "The size of a tile in pixels, such as 16 or 16x24.",
                             .text = "16",
                             .buttons = {"Add"},
                             .subject = ph_value_text(image),
                             .on_submit = add_image_tiles});
}

void tiles_choose_image(editor *e) {
    dialog_open(e, &(dialog){.title = "Add an image's tiles to the palette",
                             .file_kind = "image",
                             .on_submit = prompt_for_tile_size});
}

// Drawing

static void draw_map_row(editor *e, ui_rect row) {
    const ph_value maps = get_array(&e->queries[QUERY_TILE_MAPS].result, "");
    action_button(e, ACTION_IMPORT_TILED, cut_right(&row, TOOL_SIDE), (button){0});
    action_button(e, ACTION_ADD_TILE_MAP, cut_right(&row, TOOL_SIDE), (button){0});
    cut_right(&row, SPACING / 2);
    if (maps.count == 0) return;
    ph_value *names = PH_ARENA_NEW(&e->scratch, ph_value, maps.count);
    for (uint32_t i = 0; i < maps.count; i++) names[i] = get_value(&maps.items[i], "name");
    const char *current = get_map_name(e).text;
    const char *name = chooser_draw(
        e, &(chooser){"map", dropdown_draw("map", row, current, COLOR_TEXT), row,
                      .choices = ph_value_array(names, maps.count), .current = current});
    if (name)
        editor_select(e, ph_arena_format(&e->scratch, PH_TILE_MAP_PREFIX "%s", name), "replace");
}

static button get_toggle_style(bool is_checked) {
    return is_checked ? (button){.fill = COLOR_CONTROL, .text_color = COLOR_ACCENT}
                      : (button){.text_color = COLOR_TEXT_SOFT};
}

static void draw_tool_row(editor *e, ui_rect row) {
    for (action_id id = ACTION_TILE_BRUSH; id <= ACTION_TILE_FILL; id++)
        action_button(e, id, cut_left(&row, TOOL_SIDE), get_toggle_style(action_is_checked(e, id)));
    button solid = get_toggle_style(e->tiles.adds_solid_tiles);
    solid.name = "solid";
    solid.caption.icon = ICON_BODY;
    solid.tip = "Give the tiles that are cut from an image a collider";
    e->tiles.adds_solid_tiles ^= button_draw(&solid, cut_right(&row, TOOL_SIDE));
    action_button(e, ACTION_ADD_IMAGE_TILES, cut_right(&row, TOOL_SIDE), get_toggle_style(false));
    action_button(e, ACTION_ADD_PREFAB_TILE, cut_right(&row, TOOL_SIDE), get_toggle_style(false));
}

static void draw_swatch(editor *e, const ph_member *entry, ui_rect rect) {
    const char *path = get_text(&entry->value, "");
    const ui_interaction interaction =
        ui_invisible_button(ph_arena_format(&e->scratch, "tile:%s", entry->key), rect, true);
    rect = rect_inset(rect, 2, 2);
    ui_fill(rect, interaction.hovered ? COLOR_HOVERED : COLOR_CONTROL, ROUNDING);
    const uint32_t texture = thumbnails_request(e->assets.thumbnails, e->workbench, path).texture;
    if (texture) {
        ui_image(texture, rect_inset(rect, 2, 2));
    } else {
        caption_draw((caption){.text = entry->key}, rect, COLOR_NONE, COLOR_TEXT_SOFT);
    }
    if (text_equal(path, e->tiles.prefab)) {
        ui_outline(rect, COLOR_ACCENT, ROUNDING, 2);
        ui_report(ph_arena_format(&e->scratch, "selected:%s", entry->key), rect);
    }
    if (interaction.tooltip_due) tooltip_draw(path, "Right-click to remove it from the palette");
    if (interaction.clicked) select_prefab(e, path);
    if (!interaction.right_clicked) return;
    const ph_edit removal = {
        ph_arena_format(&e->scratch, PH_TILE_MAP_PREFIX "%s", get_map_name(e).text),
        .key = ph_arena_format(&e->scratch, "palette.%s", entry->key)};
    edits_send(e, &removal, 1, false);
}

static void draw_palette(editor *e, const ph_value *map, ui_rect rect) {
    const ph_value palette = get_value(map, "palette");
    ui_begin_area("palette", rect, COLOR_PANEL, 0);
    if (palette.count == 0)
        placeholder_draw(rect,
                         map ? "Add a prefab or an image to the palette" : "Add a tile map with +");
    const uint32_t column_count = (uint32_t)ph_max((rect.width - 2 * SPACING) / SWATCH_SIDE, 1);
    const ui_rows rows =
        ui_list((palette.count + column_count - 1) / column_count, SWATCH_SIDE, false);
    for (uint32_t i = rows.first * column_count; i < PH_MIN(rows.end * column_count, palette.count);
         i++) {
        const ui_rect row = list_row(rows, i / column_count);
        const float x = row.x + SPACING + (float)(i % column_count) * SWATCH_SIDE;
        draw_swatch(e, &palette.members[i], (ui_rect){x, row.y, SWATCH_SIDE, SWATCH_SIDE});
    }
    ui_end_area();
}

static ui_rect cut_controls(ui_rect *area) {
    return rect_centred(cut_top(area, CONTROLS_HEIGHT), area->width - 2 * SPACING, TOOL_SIDE);
}

void tiles_draw_panel(editor *e, ui_rect rect) {
    ui_rect area =
        ui_begin_area("tiles", cut_top(&rect, 2 * CONTROLS_HEIGHT + SPACING), COLOR_PANEL, 0);
    cut_top(&area, SPACING / 2);
    draw_map_row(e, cut_controls(&area));
    draw_tool_row(e, cut_controls(&area));
    ui_end_area();
    assets_update_thumbnails(e);
    draw_palette(e, tiles_get_map(e), rect);
}
