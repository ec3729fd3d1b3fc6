// A grid of the project's files and materials. Only the rows in view are queried and drawn.
#include "editor/panels/assets_panel.h"

#include "base/target_syntax.h"
#include "editor/edit_actions.h"
#include "editor/panels/thumbnail_cache.h"
#include "editor/panels/window_panels.h"
#include "editor/prefab_actions.h"
#include "editor/viewport/viewport_tools.h"
#include "workbench/editing/asset_index.h"

#define CONTROLS_WIDTH 180.0f
#define CELL_WIDTH 100.0f
#define CELL_HEIGHT 104.0f
#define IMAGE_SIDE 76.0f

// Queries start at a multiple of PAGE_SIZE, so that scrolling seldom waits for one.
enum { PAGE_SIZE = 64 };

static const struct asset_kind {
    const char *name;
    icon icon;
    bool has_thumbnail;
    const char *drop_hint; // NULL: it can't be dragged
} asset_kinds[] = {
    {"model", ICON_MESH, true, "Drop it in the scene"},
    {"prefab", ICON_PREFAB, true, "Drop it in the scene"},
    {"material", ICON_MATERIAL, true, "Drop it on an object"},
    {"image", ICON_FILE, true, NULL},
    {"sound", ICON_PLAY, false, "Drop it in the scene"},
    {"scene", ICON_CAMERA, false, NULL},
    {NULL, ICON_FILE, false, NULL}, // any other
};

static const struct asset_kind *find_asset_kind(const char *name) {
    const struct asset_kind *kind = asset_kinds;
    while (kind->name && !text_equal(kind->name, name)) kind++;
    return kind;
}

void assets_free(asset_panel *panel) {
    thumbnails_destroy(panel->thumbnails);
    name_set_free(&panel->browser.selected);
    name_set_free(&panel->dropped);
    ph_arena_free(&panel->browser.arena);
}

void assets_reveal(editor *e, const char *asset, const char *search) {
    TEXT_COPY(e->assets.selected, asset);
    TEXT_COPY(e->assets.search, search);
    e->assets.kind[0] = '\0';
    e->assets.scrolls_to_top = true;
    layout_show(e, "assets");
}

// Using an asset

static void assign_picked_material(editor *e, const ph_value *pick) {
    const ph_value target = get_value(pick, "innermost");
    if (target.kind != PH_VALUE_TEXT || parse_light_target(target.text)) return;
    SEND(e, set, .target = target, .key = ph_value_text("material"),
         .value = ph_value_text(get_name_part(e->assets.selected)));
}

static void drop_in_viewport(editor *e, const char *asset) {
    e->viewport.drop_position = e->input.pointer;
    if (text_starts_with(asset, "material:")) {
        editor_command_then(e,
                            CALL(e, pick, .at = viewport_get_fraction(e, e->input.pointer),
                                 .aspect = viewport_get_aspect(e)),
                            assign_picked_material);
    } else {
        edits_add_file(e, get_asset_kind(asset), asset);
    }
}

static void continue_drag(editor *e) {
    const char *asset = e->assets.selected;
    if (ui_pointer_is_down()) {
        tooltip_draw(asset, find_asset_kind(get_asset_kind(asset))->drop_hint);
        return;
    }
    e->assets.is_dragging = false;
    if (rect_contains(e->viewport.rect, e->input.pointer)) drop_in_viewport(e, asset);
}

// The action of a double click.
static void activate_asset(editor *e, const char *asset, const char *kind) {
    if (text_equal(kind, "material")) {
        editor_select(e, asset, "replace");
        layout_show(e, "inspector");
    } else if (text_equal(kind, "scene")) {
        scenes_open_file(e, asset);
    } else if (text_equal(kind, "prefab")) {
        prefabs_open_file(e, asset);
    } else if (text_equal(kind, "model") || text_equal(kind, "sound")) {
        edits_add_file(e, kind, asset);
    }
}

// Drawing

// Omits the directory and, where the kind implies it, the extension.
static const char *format_caption(editor *e, const char *asset) {
    if (text_starts_with(asset, "material:")) return get_name_part(asset);
    const char *name = basename(asset);
    const size_t suffix_length =
        text_ends_with(name, ".toml") ? strlen(find_file_extension(name)->suffix) : 0;
    return ph_arena_text(&e->scratch, name, strlen(name) - suffix_length);
}

static void draw_cell(editor *e, const ph_value *row, ui_rect rect) {
    asset_panel *panel = &e->assets;
    const char *asset = get_text(row, "asset"), *kind_name = get_text(row, "kind");
    const struct asset_kind *kind = find_asset_kind(kind_name);
    const ui_interaction interaction =
        row_interact(asset, rect_inset(rect, 0, 2), text_equal(asset, panel->selected));
    if (interaction.pressed) TEXT_COPY(panel->selected, asset);
    if (interaction.double_clicked) activate_asset(e, asset, kind_name);
    panel->is_dragging |= interaction.dragged && kind->drop_hint;

    const thumbnail_image image = kind->has_thumbnail
                                      ? thumbnails_request(panel->thumbnails, e->workbench, asset)
                                      : (thumbnail_image){0};
    cut_top(&rect, SPACING - 2);
    const ui_rect square = rect_centred(cut_top(&rect, IMAGE_SIDE), IMAGE_SIDE, IMAGE_SIDE);
    ui_fill(square, COLOR_FIELD, 0);
    if (image.texture) {
        ui_image(image.texture, square);
        ui_report(ph_arena_format(&e->scratch, "thumbnail:%s", asset), square);
        const ui_rect badge = {square.x, square.y, ICON_SIZE + 4, ICON_SIZE + 4};
        ui_fill(badge, COLOR_SHADE, 0);
        icon_draw(kind->icon, badge, COLOR_TEXT_SOFT);
    } else {
        icon_draw(image.error ? ICON_WARNING : kind->icon, square,
                  image.error ? COLOR_ERROR : COLOR_TEXT_SOFT);
    }
    const char *text = format_caption(e, asset);
    const float width = ph_min(ceilf(ui_measure(text, UI_SMALL).x), rect.width - SPACING);
    ui_label(rect_centred(rect, width, rect.height), text, UI_SMALL, COLOR_TEXT);
    if (interaction.tooltip_due && !panel->is_dragging)
        tooltip_draw(asset, image.error ? image.error : kind->drop_hint);
}

static const ph_value *request_assets(editor *e, uint32_t visible_count) {
    asset_panel *panel = &e->assets;
    query *q = &e->queries[QUERY_ASSETS];
    if (panel->index_serial != assets_get_serial(e->workbench)) query_invalidate(q);
    panel->index_serial = assets_get_serial(e->workbench);
    const uint32_t page = panel->first_visible / PAGE_SIZE;
    return query_request(
        q,
        CALL(e, assets, .search = ph_value_text(panel->search), .kind = text_or_null(panel->kind),
             .first = count_value((uint64_t)(page - (page > 0)) * PAGE_SIZE),
             .count = count_value(visible_count + (page > 0) * PAGE_SIZE + PAGE_SIZE)));
}

static void draw_grid(editor *e, ui_rect rect) {
    asset_panel *panel = &e->assets;
    const ui_rect area = ui_begin_area("assets", rect, COLOR_PANEL, 0);
    const uint32_t columns = PH_MAX((uint32_t)((rect.width - 2 * SPACING) / CELL_WIDTH), 1);
    const ph_value *result =
        request_assets(e, columns * ((uint32_t)(area.height / CELL_HEIGHT) + 2));
    const ph_value assets = get_array(result, "rows");
    const uint32_t total = (uint32_t)get_count_or(result, "total", 0);
    const uint32_t first = (uint32_t)get_count_or(result, "first", 0);
    const ui_rows rows = ui_list((total + columns - 1) / columns, CELL_HEIGHT, false);
    if (panel->scrolls_to_top) ui_scroll_to(list_row(rows, 0));
    panel->scrolls_to_top = false;
    panel->first_visible = rows.first * columns;
    const uint32_t end = PH_MIN(rows.end * columns, first + assets.count);
    for (uint32_t i = PH_MAX(panel->first_visible, first); i < end; i++) {
        ui_rect row = list_row(rows, i / columns);
        cut_left(&row, (float)(i % columns) * CELL_WIDTH);
        draw_cell(e, &assets.items[i - first], cut_left(&row, CELL_WIDTH));
    }
    const query *q = &e->queries[QUERY_ASSETS];
    if (total == 0 && q->is_current) {
        placeholder_draw(rect, q->error.code ? q->error.message
                               : panel->search[0] || panel->kind[0]
                                   ? "Nothing matches"
                                   : "Drop files here to import them");
    }
    ui_end_area();
}

static void draw_kind_filter(editor *e, ui_rect rect) {
    static const char all_kinds[] = "all kinds";
    const ph_type *file_kinds = &ph_type_project_file_kind;
    value_list names = {0};
    ARRAY_PUSH(names, ph_value_text(all_kinds));
    ARRAY_PUSH(names, ph_value_text("material"));
    for (uint32_t i = 0; i < file_kinds->option_count; i++)
        ARRAY_PUSH(names, ph_value_text(file_kinds->options[i]));
    const char *current = e->assets.kind[0] ? e->assets.kind : all_kinds;
    const char *choice = chooser_draw(
        e, &(chooser){"kind", dropdown_draw("kind", rect, current, COLOR_TEXT), rect,
                      .choices = list_finish(&names, &e->scratch), .current = current});
    if (!choice) return;
    TEXT_COPY(e->assets.kind, text_equal(choice, all_kinds) ? "" : choice);
    e->assets.scrolls_to_top = true;
}

static ui_rect cut_control(ui_rect *column) {
    cut_top(column, SPACING);
    return cut_top(column, CONTROL_HEIGHT);
}

static void draw_controls(editor *e, ui_rect rect) {
    asset_panel *panel = &e->assets;
    ui_rect column = rect_inset(ui_begin_area("asset-tools", rect, COLOR_PANEL, 0), SPACING, 0);
    column.height = 3 * (CONTROL_HEIGHT + SPACING); // a low dock clips the controls
    panel->scrolls_to_top |= ui_text_field("search", cut_control(&column), "Search", panel->search,
                                           sizeof panel->search);
    draw_kind_filter(e, cut_control(&column));
    action_button(e, ACTION_IMPORT, cut_control(&column),
                  (button){.caption.text = "Import…", .fill = COLOR_CONTROL});
    ui_end_area();
}

void assets_update_thumbnails(editor *e) {
    if (!e->assets.thumbnails) e->assets.thumbnails = thumbnails_create();
    thumbnails_update(e->assets.thumbnails, e->workbench);
}

void assets_draw(editor *e, ui_rect rect) {
    assets_update_thumbnails(e);
    draw_controls(e, cut_left(&rect, CONTROLS_WIDTH));
    draw_grid(e, rect);
    if (e->assets.is_dragging) continue_drag(e);
}
