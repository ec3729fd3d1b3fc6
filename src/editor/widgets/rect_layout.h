// Layout by cutting: each cut takes a strip off a rectangle and returns it.
#ifndef PH_RECT_LAYOUT_H
#define PH_RECT_LAYOUT_H

#include "editor/widgets/imgui_bridge.h"

#include <playhead/math.h>

static inline ui_rect cut_left(ui_rect *rect, float width) {
    const ui_rect strip = {rect->x, rect->y, ph_clamp(width, 0, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

static inline ui_rect cut_right(ui_rect *rect, float width) {
    width = ph_clamp(width, 0, rect->width);
    rect->width -= width;
    return (ui_rect){rect->x + rect->width, rect->y, width, rect->height};
}

static inline ui_rect cut_top(ui_rect *rect, float height) {
    const ui_rect strip = {rect->x, rect->y, rect->width, ph_clamp(height, 0, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

static inline ui_rect cut_bottom(ui_rect *rect, float height) {
    height = ph_clamp(height, 0, rect->height);
    rect->height -= height;
    return (ui_rect){rect->x, rect->y + rect->height, rect->width, height};
}

// On whole points, to keep edges sharp.
static inline ui_rect rect_centred(ui_rect in, float width, float height) {
    return (ui_rect){in.x + floorf((in.width - width) / 2), in.y + floorf((in.height - height) / 2),
                     width, height};
}

static inline ui_rect rect_inset(ui_rect rect, float x, float y) {
    return rect_centred(rect, ph_max(rect.width - 2 * x, 0), ph_max(rect.height - 2 * y, 0));
}

static inline ui_rect list_row(ui_rows rows, uint32_t row) {
    rows.rect.y += (float)row * rows.rect.height;
    return rows.rect;
}

static inline ui_point rect_bottom_left(ui_rect rect) {
    return (ui_point){rect.x, rect.y + rect.height};
}

static inline bool rect_contains(ui_rect rect, ui_point point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

#endif
