#include "editor/viewport/viewport_tools.h"

#include "base/screen_areas.h"
#include "base/strings.h"
#include "editor/viewport/brush_tool.h"
#include "editor/viewport/tile_tool.h"

enum { SNAPS_PER_CELL = 4 };

bool tools_have_pointer(const editor *e) {
    return e->status.state != PH_PLAYING || ph_workbench_camera_is_free(e->workbench);
}

ph_value viewport_get_fraction(editor *e, ui_point position) {
    const ui_rect rect = e->viewport.rect;
    const float at[] = {(position.x - rect.x) / ph_max(rect.width, 1),
                        (position.y - rect.y) / ph_max(rect.height, 1)};
    return ph_value_floats(&e->scratch, at, 2);
}

ph_value viewport_get_aspect(const editor *e) {
    const ui_rect rect = e->viewport.rect;
    return ph_value_number((double)(ph_max(rect.width, 1) / ph_max(rect.height, 1)));
}

static snap_steps get_snap_steps(editor *e) {
    snap_steps steps = e->viewport.snap_steps;
    if (steps.metres < MIN_SNAP_STEP)
        steps.metres = ph_workbench_viewport(e->workbench)->grid_cell / (float)SNAPS_PER_CELL;
    return steps;
}

ph_command viewport_add_drop(editor *e, ph_command command, ui_point position) {
    const float snap = ph_clamp(get_snap_steps(e).metres, MIN_SNAP_STEP, MAX_SNAP_METRES);
    const ph_member members[] = {
        MEMBER("drop_at", viewport_get_fraction(e, position)),
        MEMBER("aspect", viewport_get_aspect(e)),
        MEMBER("snap", e->viewport.snaps ? ph_value_float(snap) : (ph_value){0}),
    };
    for (size_t i = 0; i < PH_COUNT(members); i++)
        command.params = table_with(&e->scratch, command.params, members[i]);
    return command;
}

void tools_frame_selection(editor *e) {
    SEND(e, frame_selection, .aspect = viewport_get_aspect(e));
}

static void pick_at(editor *e, ui_point point) {
    const char *mode = e->input.modifiers & (KMOD_CTRL | KMOD_SHIFT) ? "toggle" : "replace";
    SEND(e, pick, .at = viewport_get_fraction(e, point), .aspect = viewport_get_aspect(e),
         .select = ph_value_text(mode));
}

static void finish_box(editor *e) {
    const box_drag *box = &e->viewport.box;
    if (!box->moved) {
        pick_at(e, box->from);
        return;
    }
    const ui_rect rect = e->viewport.rect;
    const ui_point to = {ph_clamp(e->input.pointer.x, rect.x, rect.x + rect.width),
                         ph_clamp(e->input.pointer.y, rect.y, rect.y + rect.height)};
    const char *mode = e->input.modifiers & KMOD_SHIFT  ? "add"
                       : e->input.modifiers & KMOD_CTRL ? "toggle"
                                                        : "replace";
    SEND(e, select_box, .from = viewport_get_fraction(e, box->from),
         .to = viewport_get_fraction(e, to), .aspect = viewport_get_aspect(e),
         .mode = ph_value_text(mode));
}

bool tools_get_gizmo(editor *e, gizmo *g) {
    const viewport *v = &e->viewport;
    const ph_viewport *state = ph_workbench_viewport(e->workbench);
    // Scaling always uses the object's local axes.
    const bool local_axes = v->local_axes || v->tool == TOOL_SCALE;
    *g = (gizmo){v->tool, *state->view.camera, v->rect, state->pivot,
                 local_axes ? state->pivot_rotation : PH_QUAT_IDENTITY};
    // The handles are projected by one camera, which a split screen lacks.
    const bool is_split_screen =
        !ph_workbench_camera_is_free(e->workbench) &&
        cameras_cover_screen(state->frame->cameras, state->frame->camera_count);
    return state->has_pivot && !is_split_screen && !brush_is_active(e) &&
           !tiles_tool_is_active(e) && tools_have_pointer(e) && v->rect.width >= 1 &&
           v->rect.height >= 1;
}

static void handle_press(editor *e, ui_point point) {
    handle_drag *d = &e->viewport.drag;
    if (d->waiting || d->needs_send) return; // the previous drag is still being applied
    *d = (handle_drag){.from = point, .session = e->status.session};
    d->handle = tools_get_gizmo(e, &d->gizmo) ? gizmo_pick(&d->gizmo, point) : HANDLE_NONE;
    d->is_pressed = d->handle != HANDLE_NONE;
    e->viewport.box = (box_drag){.from = point, .is_pressed = !d->is_pressed};
}

static bool has_pointer_moved(const editor *e, ui_point from) {
    return hypotf(e->input.pointer.x - from.x, e->input.pointer.y - from.y) >=
           DRAG_THRESHOLD_POINTS;
}

static void update_drag(editor *e) {
    static const snap_steps fine_steps = {0, 0.1f, 0.01f};
    handle_drag *d = &e->viewport.drag;
    if (!d->moved && !has_pointer_moved(e, d->from)) return;
    const bool snaps = e->viewport.snaps != ((e->input.modifiers & KMOD_CTRL) != 0);
    const snap_steps steps = snaps ? get_snap_steps(e) : fine_steps;
    if (gizmo_drag(&d->gizmo, d->handle, d->from, e->input.pointer, steps, &d->motion))
        d->moved = d->needs_send = true;
}

bool tools_handle_event(editor *e, const SDL_Event *event, bool over_viewport) {
    if (tiles_handle_event(e, event, over_viewport)) return true;
    handle_drag *d = &e->viewport.drag;
    box_drag *box = &e->viewport.box;
    const bool was_pressed = d->is_pressed || box->is_pressed || e->viewport.brush.is_pressed;
    if (event->type == SDL_MOUSEMOTION && d->is_pressed) update_drag(e);
    if (event->type == SDL_MOUSEMOTION && box->is_pressed)
        box->moved |= has_pointer_moved(e, box->from);
    if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT) {
        if (d->is_pressed && !d->moved) pick_at(e, d->from);
        if (box->is_pressed) finish_box(e);
        d->is_pressed = box->is_pressed = e->viewport.brush.is_pressed = false;
    }
    if (event->type != SDL_MOUSEBUTTONDOWN || event->button.button != SDL_BUTTON_LEFT ||
        !over_viewport || e->input.modifiers & KMOD_ALT || !tools_have_pointer(e))
        return was_pressed;
    if (brush_is_active(e)) {
        brush_press(e);
    } else {
        handle_press(e, e->input.pointer);
    }
    return true;
}

void tools_cancel(editor *e) {
    handle_drag *d = &e->viewport.drag;
    e->viewport.box.is_pressed = false;
    if (!d->is_pressed) return;
    d->motion = (gizmo_motion){.axis = PH_UP, .scale = {1, 1, 1}};
    d->is_pressed = false;
    d->needs_send = d->has_begun;
}

static void on_transformed(void *context, const ph_reply *reply) {
    handle_drag *d = context;
    d->waiting = false;
    if (!reply->error) return;
    d->is_pressed = d->needs_send = false;
    text_format(d->error, sizeof d->error, "%s", reply->error->message);
}

// At most one command is queued, so slow edits skip intermediate positions instead of lagging.
void tools_update(editor *e) {
    brush_update(e);
    tiles_update(e);
    handle_drag *d = &e->viewport.drag;
    if (d->session != e->status.session)
        *d = (handle_drag){.waiting = d->waiting, .session = e->status.session};
    // Reapply the drag on every tick, or the running game would move the object.
    const bool needs_reapply =
        d->is_pressed && d->has_begun && e->status.state == PH_PLAYING && d->tick != e->status.tick;
    if (d->waiting || !(d->needs_send || needs_reapply)) return;
    const gizmo_motion *m = &d->motion;
    const ph_value continues = ph_value_bool(d->has_begun);
    ph_command command =
        d->gizmo.tool == TOOL_MOVE
            ? CALL(e, transform, .move = vector_value(&e->scratch, m->move), .continues = continues)
        : d->gizmo.tool == TOOL_SCALE
            ? CALL(e, transform, .scale = vector_value(&e->scratch, m->scale),
                   .continues = continues)
            : CALL(e, transform, .axis = vector_value(&e->scratch, m->axis),
                   .degrees = ph_value_float(m->degrees), .continues = continues);
    command.context = d;
    command.done = on_transformed;
    ph_workbench_send(e->workbench, &command);
    d->waiting = d->has_begun = true;
    d->needs_send = false;
    d->tick = e->status.tick;
}
