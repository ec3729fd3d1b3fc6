// Groups: nesting, clipping, and the layout of rows, columns and grids.
#include "core/systems/draw/canvas.h"

static bool are_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(numbers[i]) <= 1e6f)) return false;
    }
    return true;
}

ph_status ui_check_box(ph_world *world, const char *call, ph_ui_box box) {
    const float numbers[] = {box.anchor.x, box.anchor.y, box.offset.x, box.offset.y,
                             box.size.x,   box.size.y,   box.fill.x,   box.fill.y};
    if (are_finite(numbers, PH_COUNT(numbers)) && box.fill.x >= 0 && box.fill.y >= 0 &&
        (box.size.x >= 0 || box.fill.x > 0) && (box.size.y >= 0 || box.fill.y > 0))
        return PH_OK;
    return world_fail(world, call, PH_OUT_OF_RANGE,
                      "a box needs finite numbers and a fill of 0 or more, and a size of 0 or more "
                      "where its fill is 0");
}

static ph_status check_group(ph_world *world, const char *call, const ph_ui_group *group) {
    const float numbers[] = {group->gap, group->padding, group->scroll.x, group->scroll.y};
    if (!are_finite(numbers, PH_COUNT(numbers)))
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "a group's gap, padding and scroll must be finite");
    if ((uint32_t)group->layout > PH_LAYOUT_GRID)
        return world_fail(world, call, PH_OUT_OF_RANGE, "got the layout %d, expected a ph_layout",
                          (int)group->layout);
    return PH_OK;
}

const open_group *layer_get_group(const draw_layer *layer) {
    static const open_group screen = {.content.max.anchor = {1, 1}, .options.players = ALL_PLAYERS};
    return layer->groups.count > 0 ? &layer->groups.items[layer->groups.count - 1] : &screen;
}

static ph_screen_rect get_next_cell(const open_group *group) {
    const uint32_t column_count = PH_MAX(group->options.columns, 1);
    const uint32_t row = group->child_count / column_count;
    const ph_vec2 index = {(float)(group->child_count % column_count), (float)row};
    const ph_vec2 gap = {group->options.gap, group->options.gap};
    const ph_screen_point pitch = point_add_scaled(
        (ph_screen_point){0}, point_add_units(rect_get_size(group->content), gap),
        (ph_vec2){1 / (float)column_count, 1 / (float)PH_MAX(group->options.rows, 1)});
    return rect_from_size(point_add_scaled(group->content.min, pitch, index),
                          point_add_units(pitch, (ph_vec2){-gap.x, -gap.y}));
}

ph_screen_rect layer_get_parent(const draw_layer *layer) {
    const open_group *group = layer_get_group(layer);
    return group->options.layout == PH_LAYOUT_GRID ? get_next_cell(group) : group->content;
}

bool layer_is_in_flow(const draw_layer *layer) {
    const ph_layout layout = layer_get_group(layer)->options.layout;
    return layout == PH_LAYOUT_ROW || layout == PH_LAYOUT_COLUMN;
}

ui_area layer_allocate_area(draw_layer *layer, ph_ui_box box) {
    const ph_screen_rect parent = layer_get_parent(layer);
    if (layer->groups.count == 0) return (ui_area){.rect = box_get_rect(box, parent)};
    open_group *group = &layer->groups.items[layer->groups.count - 1];
    group->child_count++;
    if (!layer_is_in_flow(layer))
        return (ui_area){box_get_rect(box, parent), group->clip, group->is_clipped};

    // Along the axis, the cursor replaces the anchor.
    const bool is_row = group->options.layout == PH_LAYOUT_ROW;
    const ph_vec2 axis = {is_row, !is_row};
    box.anchor = (ph_vec2){box.anchor.x * axis.y, box.anchor.y * axis.x};
    const ph_screen_point size = box_get_size(box, parent);
    const ph_screen_point min =
        point_add_scaled(box_get_rect(box, parent).min, group->cursor, axis);
    const ph_vec2 gap = {group->options.gap, group->options.gap};
    group->cursor = point_add_scaled(group->cursor, point_add_units(size, gap), axis);
    return (ui_area){rect_from_size(min, size), group->clip, group->is_clipped};
}

// Per axis, returns `b` where `sign` times its coordinate is the larger, and otherwise `a`.
static ph_screen_point select_edges(ph_screen_point a, ph_screen_point b, float sign,
                                    float aspect) {
    const ph_screen_point difference = point_add_scaled(b, a, (ph_vec2){-1, -1});
    const ph_vec2 units = point_to_units(difference, aspect);
    return point_add_scaled(a, difference, (ph_vec2){sign * units.x > 0, sign * units.y > 0});
}

static ph_screen_rect intersect_rects(ph_screen_rect a, ph_screen_rect b, float aspect) {
    return (ph_screen_rect){select_edges(a.min, b.min, 1, aspect),
                            select_edges(a.max, b.max, -1, aspect)};
}

static void begin_group(draw_layer *layer, ph_ui_box box, ph_ui_group options, float aspect) {
    if (options.players == 0) options.players = layer_get_group(layer)->options.players;
    const ui_area area = layer_allocate_area(layer, box);
    const ph_ui_box content = {
        .offset = {options.padding - options.scroll.x, options.padding - options.scroll.y},
        .size = {-2 * options.padding, -2 * options.padding},
        .fill = {1, 1}};
    open_group group = {.options = options,
                        .content = box_get_rect(content, area.rect),
                        .clip = area.clip,
                        .is_clipped = area.is_clipped || options.clips};
    if (options.clips)
        group.clip = area.is_clipped ? intersect_rects(area.clip, area.rect, aspect) : area.rect;
    ARRAY_PUSH(layer->groups, group);
}

ph_status ph_ui_begin(ph_world *world, ph_ui_box box, const ph_ui_group *group) {
    draw_layer *layer = get_draw_layer(world, __func__);
    if (!layer) return PH_WRONG_STATE;
    const ph_ui_group options = group ? *group : (ph_ui_group){0};
    ph_status status = ui_check_box(world, __func__, box);
    if (status == PH_OK) status = check_group(world, __func__, &options);
    begin_group(layer, status == PH_OK ? box : (ph_ui_box){0},
                status == PH_OK ? options : (ph_ui_group){.clips = true},
                draw_get_canvas(world)->aspect);
    return status;
}

ph_status ph_ui_end(ph_world *world) {
    draw_layer *layer = get_draw_layer(world, __func__);
    if (!layer) return PH_WRONG_STATE;
    if (layer->groups.count == 0)
        return world_fail(world, __func__, PH_WRONG_STATE, "no ph_ui_begin precedes it");
    layer->groups.count--;
    return PH_OK;
}
