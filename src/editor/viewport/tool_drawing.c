// The gizmo, and the toolbars overlaid on the viewport.
#include "editor/viewport/viewport_tools.h"

#include "base/strings.h"
#include "editor/actions.h"
#include "editor/viewport/brush_tool.h"
#include "editor/viewport/tile_tool.h"
#include "workbench/play/program_detection.h"

#define COLOR_HANDLE_HOT 0xffe066ffu
#define COLOR_HANDLE_OUTLINE 0x0e0f1290u
#define SNAP_FIELD_WIDTH 66.0f
#define BRUSH_FIELDS_WIDTH 230.0f

static const ui_color axis_colors[] = {0xff5a5fffu, 0x7ddc4fffu, 0x4f9dffffu};
static const char *const handle_names[] = {"handle-x",  "handle-y",  "handle-z",     "handle-yz",
                                           "handle-xz", "handle-xy", "handle-centre"};

static ui_rect make_square(ui_point centre, float half) {
    return (ui_rect){centre.x - half, centre.y - half, 2 * half, 2 * half};
}

// `outline_width` enlarges the tip, for the dark outline that keeps it visible on any scene.
static void draw_tip(gizmo_tool tool, ui_point from, ui_point tip, ui_color color,
                     float outline_width) {
    if (tool == TOOL_SCALE) {
        ui_fill(make_square(tip, 5 + outline_width), color, 1.5f + outline_width);
        return;
    }
    const float length = ph_max(hypotf(tip.x - from.x, tip.y - from.y), 1e-3f);
    const ui_point d = {(tip.x - from.x) / length, (tip.y - from.y) / length};
    const float ahead = 8 + 2.5f * outline_width;
    const float behind = 7 + outline_width;
    const float half_width = 5.5f + 1.5f * outline_width;
    const ui_point corners[] = {
        {tip.x + d.x * ahead, tip.y + d.y * ahead},
        {tip.x - d.x * behind - d.y * half_width, tip.y - d.y * behind + d.x * half_width},
        {tip.x - d.x * behind + d.y * half_width, tip.y - d.y * behind - d.x * half_width},
    };
    ui_polygon(corners, PH_COUNT(corners), color);
}

static void draw_handle(gizmo_tool tool, gizmo_handle h, handle_shape *shape, ui_color color) {
    ui_point *p = shape->points;
    if (h == HANDLE_CENTRE) {
        ui_disc(p[0], 6.5f, COLOR_HANDLE_OUTLINE);
        ui_disc(p[0], 5.5f, color);
    } else if (h > HANDLE_Z) {
        ui_polygon(p, shape->count, with_alpha(color, 0x70));
        p[shape->count] = p[0];
        ui_stroke(p, shape->count + 1, color, 1.2f);
    } else {
        ui_stroke(p, shape->count, COLOR_HANDLE_OUTLINE, 4.5f);
        if (tool != TOOL_ROTATE) draw_tip(tool, p[0], p[1], COLOR_HANDLE_OUTLINE, 1);
        ui_stroke(p, shape->count, color, 2.5f);
        if (tool != TOOL_ROTATE) draw_tip(tool, p[0], p[1], color, 0);
    }
}

static void draw_readout(const editor *e) {
    const handle_drag *d = &e->viewport.drag;
    const gizmo_motion *m = &d->motion;
    const float factor = m->scale.x != 1 ? m->scale.x : m->scale.y != 1 ? m->scale.y : m->scale.z;
    char text[64];
    switch (d->gizmo.tool) {
    case TOOL_MOVE:
        text_format(text, sizeof text, "%.2f m", (double)ph_vec3_length(m->move));
        break;
    case TOOL_ROTATE: text_format(text, sizeof text, "%.1f°", (double)m->degrees); break;
    case TOOL_SCALE: text_format(text, sizeof text, "× %.2f", (double)factor); break;
    }
    const caption c = {.text = text};
    const ui_rect pill = {e->input.pointer.x + 16, e->input.pointer.y + 16, caption_measure(c),
                          CONTROL_HEIGHT};
    ui_fill(pill, COLOR_SHADE, ROUNDING);
    caption_draw(c, pill, COLOR_TEXT, COLOR_TEXT);
}

static void draw_gizmo(editor *e) {
    const handle_drag *d = &e->viewport.drag;
    gizmo g;
    if (!tools_get_gizmo(e, &g)) return;
    const bool can_hover =
        e->input.pointer_in_window && !e->viewport.gesture && !ui_captures_pointer();
    const gizmo_handle hot = d->is_pressed ? d->handle
                             : can_hover   ? gizmo_pick(&g, e->input.pointer)
                                           : HANDLE_NONE;
    for (gizmo_handle h = 0; h < HANDLE_NONE; h++) {
        handle_shape shape = gizmo_get_shape(&g, h);
        if (shape.count == 0 || (d->is_pressed && d->moved && h != hot)) continue;
        const ui_color color = h == HANDLE_CENTRE ? COLOR_TEXT : axis_colors[h % 3];
        draw_handle(g.tool, h, &shape, h == hot ? COLOR_HANDLE_HOT : color);
        ui_report(handle_names[h], make_square(shape.anchor, 2));
    }
    if (d->is_pressed && d->moved) draw_readout(e);
}

static void draw_selection_box(const editor *e) {
    const box_drag *box = &e->viewport.box;
    if (!box->is_pressed || !box->moved) return;
    const ui_point to = e->input.pointer;
    const ui_rect rect = {ph_min(box->from.x, to.x), ph_min(box->from.y, to.y),
                          fabsf(to.x - box->from.x), fabsf(to.y - box->from.y)};
    ui_fill(rect, COLOR_SELECTED, 0);
    ui_outline(rect, COLOR_ACCENT, 0, 1);
    ui_report("selection-box", rect);
}

ui_rect tools_add_bar(editor *e, ui_rect rect) {
    viewport *v = &e->viewport;
    PH_ASSERT(v->bar_count < MAX_VIEWPORT_BARS);
    v->bars[v->bar_count++] = rect;
    ui_fill(rect, COLOR_SHADE, ROUNDING + BAR_PADDING);
    return rect_inset(rect, BAR_PADDING, BAR_PADDING);
}

ui_rect tools_begin_bar(editor *e, float width) {
    viewport *v = &e->viewport;
    v->bars_top -= BAR_HEIGHT + BAR_PADDING;
    return tools_add_bar(e, (ui_rect){v->rect.x + BAR_MARGIN, v->bars_top, width, BAR_HEIGHT});
}

void tools_draw_field(const char *name, ui_rect rect, const char *text, float *value, float min,
                      float max) {
    rect = rect_inset(rect, 2, 2);
    ui_fill(rect, COLOR_FIELD, ROUNDING);
    ui_number number = {.value = (double)*value,
                        .step = fmax((double)*value, 0.1) / 100,
                        .min = (double)min,
                        .max = (double)max,
                        .display_text = text};
    ui_number_field(name, rect, &number);
    if (isfinite(number.value)) *value = (float)fmin(fmax(number.value, number.min), number.max);
}

static void draw_snap_fields(editor *e) {
    snap_steps *s = &e->viewport.snap_steps;
    ph_arena *arena = &e->scratch;
    ui_rect row = tools_begin_bar(e, 3 * SNAP_FIELD_WIDTH + 2 * BAR_PADDING);
    tools_draw_field(
        "snap-metres", cut_left(&row, SNAP_FIELD_WIDTH),
        s->metres < MIN_SNAP_STEP ? "Grid" : ph_arena_format(arena, "%.4g m", (double)s->metres),
        &s->metres, 0, MAX_SNAP_METRES);
    tools_draw_field("snap-degrees", cut_left(&row, SNAP_FIELD_WIDTH),
                     ph_arena_format(arena, "%.4g°", (double)s->degrees), &s->degrees,
                     MIN_SNAP_STEP, MAX_SNAP_DEGREES);
    tools_draw_field("snap-factor", row, ph_arena_format(arena, "× %.3g", (double)s->factor),
                     &s->factor, MIN_SNAP_STEP, MAX_SNAP_FACTOR);
}

// A toolbar shows the actions from `first` to `last`.
static float get_bar_width(action_id first, action_id last) {
    return (float)(last - first + 1) * BUTTON_SIDE + 2 * BAR_PADDING;
}

// Returns the part of `row` that the buttons leave free.
static ui_rect draw_buttons(editor *e, ui_rect row, action_id first, action_id last) {
    for (action_id id = first; id <= last; id++) {
        const button style = action_is_checked(e, id)
                                 ? (button){.fill = COLOR_CONTROL, .text_color = COLOR_ACCENT}
                                 : (button){.text_color = COLOR_TEXT_SOFT};
        action_button(e, id, cut_left(&row, BUTTON_SIDE), style);
    }
    return row;
}

// Draws no toolbars while a playing game's camera is active.
void tools_draw(editor *e) {
    viewport *v = &e->viewport;
    draw_gizmo(e);
    if (brush_is_active(e)) brush_draw_outline(e);
    tiles_draw_cursor(e);
    draw_selection_box(e);
    v->bar_count = 0;
    v->bars_top = rect_bottom_left(v->rect).y - BAR_MARGIN + BAR_PADDING;
    if (!tools_have_pointer(e) || workbench_has_sdl_game(e->workbench)) return;
    const float tools_width = get_bar_width(ACTION_MOVE_TOOL, ACTION_PLAY_HERE);
    draw_buttons(e, tools_begin_bar(e, tools_width), ACTION_MOVE_TOOL, ACTION_PLAY_HERE);

    const float width = get_bar_width(ACTION_SHOW_GRID, ACTION_SHOW_TRAIL);
    const ui_rect corner = {v->rect.x + v->rect.width - BAR_MARGIN - width, v->bars_top, width,
                            BAR_HEIGHT};
    const bool wraps = corner.x < v->rect.x + BAR_MARGIN + tools_width;
    draw_buttons(e, wraps ? tools_begin_bar(e, width) : tools_add_bar(e, corner), ACTION_SHOW_GRID,
                 ACTION_SHOW_TRAIL);
    if (v->snaps) draw_snap_fields(e);

    if (!brush_is_available(e)) return;
    const float fields_width = v->brush.is_selected ? BRUSH_FIELDS_WIDTH : 0;
    const ui_rect bar =
        tools_begin_bar(e, get_bar_width(ACTION_RAISE, ACTION_FLATTEN) + fields_width);
    const ui_rect fields = draw_buttons(e, bar, ACTION_RAISE, ACTION_FLATTEN);
    if (fields_width > 0) brush_draw_fields(e, fields);
}
