#include "editor/widgets/icons.h"

#include "editor/widgets/rect_layout.h"
#include "editor/widgets/theme.h"

enum { MAX_SHAPES = 5, MAX_CORNERS = 6, ARC_POINTS = 25 };

typedef enum shape_kind {
    SHAPE_END,
    SHAPE_BOX,     // x, y, width, height
    SHAPE_FRAME,   // an outlined box
    SHAPE_DISC,    // x, y, radius
    SHAPE_ARC,     // x, y, two radii, first and last angle
    SHAPE_POLYGON, // corners, clockwise
    SHAPE_LINE,    // points
} shape_kind;

typedef struct shape {
    shape_kind kind;
    uint32_t count; // of coordinates
    float coordinates[2 * MAX_CORNERS];
} shape;

#define SHAPE(kind, ...)                                                                           \
    {                                                                                              \
        SHAPE_##kind, sizeof((float[]){__VA_ARGS__}) / sizeof(float), { __VA_ARGS__ }              \
    }

static const shape icons[ICON_COUNT][MAX_SHAPES] = {
#define ICON(id, ...) [ICON_##id] = {__VA_ARGS__},
#include "editor/widgets/icon_list.h"
#undef ICON
};

static const float line_width = 1.4f;

static void draw_arc(ui_point centre, const float at[6], ui_color color) {
    ui_point points[ARC_POINTS];
    for (uint32_t i = 0; i < ARC_POINTS; i++) {
        const float angle = ph_lerp(at[4], at[5], (float)i / (ARC_POINTS - 1));
        points[i] =
            (ui_point){centre.x + at[2] * ph_cos_deg(angle), centre.y + at[3] * ph_sin_deg(angle)};
    }
    ui_stroke(points, ARC_POINTS, color, line_width);
}

static void draw_shape(const shape *s, ui_rect grid, ui_color color) {
    ui_point points[MAX_CORNERS];
    for (uint32_t i = 0; i < MAX_CORNERS; i++) {
        points[i] = (ui_point){grid.x + s->coordinates[2 * i], grid.y + s->coordinates[2 * i + 1]};
    }
    const ui_rect box = {points[0].x, points[0].y, s->coordinates[2], s->coordinates[3]};
    switch (s->kind) {
    case SHAPE_END: break;
    case SHAPE_BOX: ui_fill(box, color, 1.5f); break;
    case SHAPE_FRAME: ui_outline(box, color, 1.5f, line_width); break;
    case SHAPE_DISC: ui_disc(points[0], s->coordinates[2], color); break;
    case SHAPE_ARC: draw_arc(points[0], s->coordinates, color); break;
    case SHAPE_POLYGON: ui_polygon(points, s->count / 2, color); break;
    case SHAPE_LINE: ui_stroke(points, s->count / 2, color, line_width); break;
    }
}

void icon_draw(icon id, ui_rect rect, ui_color color) {
    const ui_rect grid = rect_centred(rect, ICON_SIZE, ICON_SIZE);
    for (uint32_t i = 0; i < MAX_SHAPES; i++) draw_shape(&icons[id][i], grid, color);
}

icon get_severity_icon(ph_severity severity) {
    static const icon severity_icons[] = {
        [PH_INFO] = ICON_INFO, [PH_WARNING] = ICON_WARNING, [PH_ERROR] = ICON_ERROR};
    return severity_icons[severity];
}
