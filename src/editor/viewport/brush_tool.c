#include "editor/viewport/brush_tool.h"

#include "editor/viewport/viewport_tools.h"
#include "editor/widgets/widgets.h"
#include "platform/real_time.h"

#define RADIUS_STEP 1.25f
#define CLICK_SECONDS 0.1 // duration of a click, and the maximum of one dab

enum { OUTLINE_POINTS = 65 };

bool brush_is_available(const editor *e) {
    return e->workbench && tools_have_pointer(e) &&
           ph_workbench_viewport(e->workbench)->frame->relief_count > 0;
}

bool brush_is_active(const editor *e) {
    return e->viewport.brush.is_selected && brush_is_available(e);
}

bool brush_is_selected(const editor *e, int kind) {
    return e->viewport.brush.is_selected && e->viewport.brush.kind == (ph_brush)kind;
}

void brush_toggle(editor *e, int kind) {
    e->viewport.brush.is_selected = !brush_is_selected(e, kind);
    e->viewport.brush.kind = (ph_brush)kind;
    e->tiles.has_tool = false;
}

void brush_resize(editor *e, int steps) {
    brush *b = &e->viewport.brush;
    b->radius =
        ph_clamp(b->radius * powf(RADIUS_STEP, (float)steps), MIN_BRUSH_AMOUNT, MAX_BRUSH_RADIUS);
}

// Returns the terrain under the pointer and sets `point`, or returns NULL.
static const ph_relief *pick_terrain(editor *e, ph_vec3 *point) {
    const ph_viewport *state = ph_workbench_viewport(e->workbench);
    const ui_rect rect = e->viewport.rect;
    const ui_point pointer = e->input.pointer;
    if (!e->input.pointer_in_window || !rect_contains(rect, pointer)) return NULL;
    const ph_ray ray = viewport_get_ray(state->view.camera, rect, pointer);
    float distance;
    const ph_relief *heightfield = ph_frame_cast_reliefs(state->frame, ray, &distance);
    if (heightfield) *point = ph_vec3_add(ray.from, ph_vec3_scale(ray.direction, distance));
    return heightfield;
}

void brush_press(editor *e) {
    brush *b = &e->viewport.brush;
    ph_vec3 point;
    if (!pick_terrain(e, &point)) return;
    b->is_pressed = b->needs_send = true;
    b->height = point.y;
    b->revision = e->status.revision;
    b->session = e->status.session;
    b->applied_at = os_now() - CLICK_SECONDS;
}

static void on_sculpted(void *context, const ph_reply *reply) {
    brush *b = context;
    b->waiting = false;
    if (reply->error) b->is_pressed = false;
}

// Each dab is scaled by the time since the previous one, so the result barely depends on the frame
// rate.
void brush_update(editor *e) {
    brush *b = &e->viewport.brush;
    if (b->session != e->status.session || !brush_is_active(e))
        b->is_pressed = b->needs_send = false;
    if (b->waiting || !(b->is_pressed || b->needs_send)) return;
    const double now = os_now();
    const float amount = b->strength * (float)fmin(now - b->applied_at, CLICK_SECONDS);
    b->needs_send = false;
    ph_vec3 at;
    if (!pick_terrain(e, &at)) return;
    const bool inverts = e->input.modifiers & KMOD_SHIFT && b->kind <= PH_BRUSH_LOWER;
    const ph_brush kind = !inverts                    ? b->kind
                          : b->kind == PH_BRUSH_RAISE ? PH_BRUSH_LOWER
                                                      : PH_BRUSH_RAISE;
    const ph_command c =
        CALL(e, sculpt, .brush = ph_value_text(ph_type_ph_brush.options[kind]),
             .at = ph_value_floats(&e->scratch, (const float[]){at.x, at.z}, 2),
             .radius = ph_value_float(b->radius), .strength = ph_value_float(amount),
             .height = ph_value_float(b->height),
             .merge = ph_value_bool(e->status.revision != b->revision));
    ph_workbench_send(e->workbench,
                      &(ph_command){c.method, c.params, b, on_sculpted, .logs_refusal = true});
    b->waiting = true;
    b->applied_at = now;
}

void brush_draw_outline(editor *e) {
    const brush *b = &e->viewport.brush;
    ph_vec3 centre;
    const bool is_visible = b->is_pressed || (!e->viewport.gesture && !ui_captures_pointer());
    const ph_relief *heightfield = is_visible ? pick_terrain(e, &centre) : NULL;
    if (!heightfield) return;
    const ph_camera *camera = ph_workbench_viewport(e->workbench)->view.camera;
    ui_point outline_points[OUTLINE_POINTS];
    for (int i = 0; i < OUTLINE_POINTS; i++) {
        const float degrees = 360 * (float)i / (float)(OUTLINE_POINTS - 1);
        ph_vec3 at = ph_vec3_add(
            centre, ph_quat_rotate(ph_quat_about(PH_UP, degrees), ph_v3(b->radius, 0, 0)));
        ph_relief_height(heightfield, (ph_vec2){at.x, at.z}, &at.y);
        if (!viewport_project(camera, e->viewport.rect, at, &outline_points[i])) return;
    }
    ui_stroke(outline_points, OUTLINE_POINTS, COLOR_SHADE, 4);
    ui_stroke(outline_points, OUTLINE_POINTS, b->is_pressed ? COLOR_ACCENT : COLOR_TEXT, 2);
}

void brush_draw_fields(editor *e, ui_rect row) {
    brush *b = &e->viewport.brush;
    tools_draw_field("radius", cut_left(&row, row.width / 2),
                     ph_arena_format(&e->scratch, "Radius %.3g m", (double)b->radius), &b->radius,
                     MIN_BRUSH_AMOUNT, MAX_BRUSH_RADIUS);
    tools_draw_field("strength", row,
                     ph_arena_format(&e->scratch, "Strength %.3g", (double)b->strength),
                     &b->strength, MIN_BRUSH_AMOUNT, MAX_BRUSH_STRENGTH);
}
