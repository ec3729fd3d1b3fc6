// Arithmetic on ph_screen_rect. Every length is linear in the screen's size, so a layout that was
// made once, as in a tick, is right on a screen of any aspect.
#ifndef PH_SCREEN_GEOMETRY_H
#define PH_SCREEN_GEOMETRY_H

#include <playhead/ui.h>

static inline ph_screen_point point_from_units(ph_vec2 units) {
    return (ph_screen_point){.offset = {units.x / PH_UI_HEIGHT, units.y / PH_UI_HEIGHT}};
}

static inline ph_vec2 point_to_units(ph_screen_point point, float aspect) {
    return (ph_vec2){(point.anchor.x * aspect + point.offset.x) * PH_UI_HEIGHT,
                     (point.anchor.y + point.offset.y) * PH_UI_HEIGHT};
}

// Returns `a + b * factor`, per axis.
static inline ph_screen_point point_add_scaled(ph_screen_point a, ph_screen_point b,
                                               ph_vec2 factor) {
    return (ph_screen_point){
        {a.anchor.x + b.anchor.x * factor.x, a.anchor.y + b.anchor.y * factor.y},
        {a.offset.x + b.offset.x * factor.x, a.offset.y + b.offset.y * factor.y}};
}

static inline ph_screen_point point_add_units(ph_screen_point point, ph_vec2 units) {
    return point_add_scaled(point, point_from_units(units), (ph_vec2){1, 1});
}

static inline ph_screen_point rect_get_size(ph_screen_rect rect) {
    return point_add_scaled(rect.max, rect.min, (ph_vec2){-1, -1});
}

static inline ph_screen_rect rect_from_size(ph_screen_point min, ph_screen_point size) {
    return (ph_screen_rect){min, point_add_scaled(min, size, (ph_vec2){1, 1})};
}

// `fraction` runs from (0, 0) at the top left to (1, 1).
static inline ph_screen_point rect_get_point(ph_screen_rect rect, ph_vec2 fraction) {
    return point_add_scaled(rect.min, rect_get_size(rect), fraction);
}

static inline ph_screen_point box_get_size(ph_ui_box box, ph_screen_rect parent) {
    return point_add_scaled(point_from_units(box.size), rect_get_size(parent), box.fill);
}

static inline ph_screen_rect box_get_rect(ph_ui_box box, ph_screen_rect parent) {
    const ph_screen_point size = box_get_size(box, parent);
    const ph_screen_point pivot = point_add_units(rect_get_point(parent, box.anchor), box.offset);
    return rect_from_size(point_add_scaled(pivot, size, (ph_vec2){-box.anchor.x, -box.anchor.y}),
                          size);
}

// `point` is in UI units.
static inline bool rect_contains(ph_screen_rect rect, ph_vec2 point, float aspect) {
    const ph_vec2 min = point_to_units(rect.min, aspect), max = point_to_units(rect.max, aspect);
    return point.x >= min.x && point.x <= max.x && point.y >= min.y && point.y <= max.y;
}

#endif
