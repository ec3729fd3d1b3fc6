// The panels and text of <playhead/ui.h>.
#include "base/strings.h"
#include "core/scene/scene_data.h"
#include "core/systems/draw/canvas.h"

#include <playhead/stage.h>

static const ph_color panel_color = {0.012f, 0.015f, 0.024f};
static const float default_line_height = 32;

// None, or a material that was deleted, reads as zeros.
static const ph_material *get_skin(const ph_world *world, ph_material_id id) {
    return TABLES_READ(&world->tables, get_entry_column(ENTRY_MATERIAL), ph_material, id.id - 1);
}

bool has_texture(const ph_world *world, ph_material_id material) {
    return get_skin(world, material)->texture.id != 0;
}

const char *label_resolve_fonts(ph_label *label, const ph_world *world) {
    const ph_material *skin = get_skin(world, label->material);
    const ph_text paths[PH_MAX_LABEL_FONTS] = {skin->font, skin->fallback_font,
                                               skin->fallback_font_2};
    const char *missing_path = NULL;
    for (uint32_t i = 0; label->material.id && i < PH_MAX_LABEL_FONTS; i++) {
        const char *path = paths[i].id ? tables_get_text(&world->tables, paths[i]) : "";
        label->fonts[i] = scene_find_font(world->scene, path);
        if (path[0] && !label->fonts[i]) missing_path = path;
    }
    return missing_path;
}

ph_status ui_check_skin(ph_world *world, const char *call, ph_material_id material) {
    const ph_status status = draw_check_material(world, call, material);
    if (status != PH_OK || !material.id) return status;
    const char *missing_path = label_resolve_fonts(&(ph_label){.material = material}, world);
    if (!missing_path) return PH_OK;
    return world_fail(world, call, PH_UNKNOWN_NAME,
                      "the font \"%.200s\" is not loaded; name it in a material of the scene",
                      missing_path);
}

void layer_add_panel(draw_layer *layer, ui_area area, const ph_ui_style *style) {
    const ph_screen_point min = area.rect.min, size = rect_get_size(area.rect);
    ARRAY_PUSH(layer->panels, (ph_panel){.anchor = min.anchor,
                                         .offset = {min.offset.x + min.anchor.x * size.offset.x,
                                                    min.offset.y + min.anchor.y * size.offset.y},
                                         .size = size.offset,
                                         .stretch = size.anchor,
                                         .radius = style->radius / PH_UI_HEIGHT,
                                         .color = style->color,
                                         .fade = style->fade,
                                         .material = style->material,
                                         .region = style->region,
                                         .labels_below = layer->labels.count,
                                         .is_clipped = area.is_clipped,
                                         .clip = area.clip});
}

ph_status ph_ui_panel(ph_world *world, ph_ui_box box, const ph_ui_style *style) {
    draw_layer *layer = get_draw_layer(world, __func__);
    if (!layer) return PH_WRONG_STATE;
    ph_ui_style filled = style ? *style : (ph_ui_style){0};
    if (layer->panels.count == PH_MAX_PANELS)
        return draw_report_limit(world, __func__, "panels", PH_MAX_PANELS);
    ph_status status = ui_check_box(world, __func__, box);
    if (status == PH_OK) status = draw_check_material(world, __func__, filled.material);
    if (status != PH_OK) return status;
    // A skin that only gives a font leaves the panel plain.
    const bool is_plain = !filled.material.id || (get_skin(world, filled.material)->font.id &&
                                                  !has_texture(world, filled.material));
    filled.color = color_or(filled.color, is_plain ? panel_color : WHITE);
    layer_add_panel(layer, layer_allocate_area(layer, box), &filled);
    return PH_OK;
}

ph_label make_label(ui_area area, ph_vec2 alignment, float line_height, const ph_ui_style *style) {
    const ph_screen_point pivot = rect_get_point(area.rect, alignment);
    const ph_screen_point size = rect_get_size(area.rect);
    return (ph_label){.at = pivot.anchor,
                      .anchor = alignment,
                      .offset = pivot.offset,
                      .size = line_height / PH_UI_HEIGHT,
                      .width = size.offset.x,
                      .stretch = size.anchor.x,
                      .color = color_or(style->color, WHITE),
                      .fade = style->fade,
                      .overflow = style->overflow,
                      .material = style->material,
                      .is_clipped = area.is_clipped,
                      .clip = area.clip};
}

// The validated arguments of a text call.
typedef struct text_request {
    draw_layer *layer;
    ph_ui_box box; // with no height
    ph_ui_style style;
    float line_height;
    uint32_t length;
    char text[PH_MAX_LABEL_BYTES + 1];
} text_request;

PH_PRINTF(6, 0)
static ph_status read_text_request(ph_world *world, const char *call, text_request *request,
                                   ph_ui_box box, const ph_ui_style *style, const char *format,
                                   va_list arguments) {
    request->length = 0;
    request->layer = get_draw_layer(world, call);
    if (!request->layer) return PH_WRONG_STATE;
    request->style = style ? *style : (ph_ui_style){0};
    request->line_height = box.size.y > 0 ? box.size.y : default_line_height;
    request->box = box;
    request->box.size.y = request->box.fill.y = 0;
    if ((uint32_t)request->style.overflow > PH_OVERFLOW_ELLIPSIS)
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "got the overflow %d, expected a ph_overflow",
                          (int)request->style.overflow);
    ph_status status = ui_check_box(world, call, box);
    if (status == PH_OK) status = ui_check_skin(world, call, request->style.material);
    return status == PH_OK
               ? draw_format_text(world, call, request->text, &request->length, format, arguments)
               : status;
}

// Returns UI units.
static ph_vec2 measure_text(ph_world *world, const text_request *request) {
    canvas *c = draw_get_canvas(world);
    const ui_area area = {.rect = box_get_rect(request->box, layer_get_parent(request->layer))};
    ph_label label = make_label(area, (ph_vec2){0}, request->line_height, &request->style);
    label.length = request->length;
    label_resolve_fonts(&label, world);
    ph_frame frame = {.text = request->text};
    frame.fonts = scene_get_fonts(world->scene, c->newest, &world->scratch, &frame.font_count);
    if (!c->shaper) c->shaper = ph_shaper_create();
    const ph_vec2 size = ph_shaper_layout_label(c->shaper, &frame, &label, c->aspect).size;
    return (ph_vec2){size.x * PH_UI_HEIGHT, size.y * PH_UI_HEIGHT};
}

ph_status ph_ui_text(ph_world *world, ph_ui_box box, const ph_ui_style *style, const char *format,
                     ...) {
    text_request request;
    ph_status status;
    WITH_ARGUMENTS(status =
                       read_text_request(world, __func__, &request, box, style, format, arguments));
    if (status != PH_OK) return status;
    if (request.layer->labels.count == PH_MAX_LABELS)
        return draw_report_limit(world, __func__, "texts", PH_MAX_LABELS);
    const bool has_width = box.size.x != 0 || box.fill.x != 0;
    if (layer_is_in_flow(request.layer)) {
        const ph_vec2 size = measure_text(world, &request);
        request.box.size = (ph_vec2){has_width ? box.size.x : size.x, size.y};
    }
    ph_label label = make_label(layer_allocate_area(request.layer, request.box), box.anchor,
                                request.line_height, &request.style);
    if (!has_width) label.width = label.stretch = 0;
    // On a narrower screen than it was measured for, wrapped text must not reach the next child.
    label.max_height = request.box.size.y / PH_UI_HEIGHT;
    layer_add_label(request.layer, label, request.text, request.length);
    return PH_OK;
}

ph_vec2 ph_ui_measure_text(ph_world *world, ph_ui_box box, const ph_ui_style *style,
                           const char *format, ...) {
    text_request request;
    ph_status status = draw_check_in_frame(world, __func__, "the size of text");
    if (status != PH_OK) return (ph_vec2){0};
    WITH_ARGUMENTS(status =
                       read_text_request(world, __func__, &request, box, style, format, arguments));
    return status == PH_OK ? measure_text(world, &request) : (ph_vec2){0};
}
