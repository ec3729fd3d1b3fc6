#include "editor/viewport/camera_control.h"

#include "editor/viewport/free_camera.h"
#include "editor/viewport/viewport_menus.h"
#include "editor/viewport/viewport_tools.h"
#include "editor/widgets/rect_layout.h"
#include "platform/real_time.h"

static const float degrees_per_point = 0.25f;
static const float fast_fly_factor = 4;
static const double max_fly_step_seconds = 0.1; // clamps a slow frame's time step

bool view_is_free(const editor *e) {
    return e->workbench && ph_workbench_camera_is_free(e->workbench);
}

bool view_shows_game(const editor *e) { return e->viewport.is_split || !view_is_free(e); }

void view_reset_camera(editor *e) { SEND(e, view, .reset = ph_value_bool(true)); }

void view_switch_camera(editor *e) {
    e->viewport.is_split = false;
    SEND(e, view, .free = ph_value_bool(!view_is_free(e)));
}

void view_look_along(editor *e, int axis) {
    SEND(e, view, .axis = ph_value_text(ph_type_view_axis.options[axis]));
}

bool view_is_orthographic(const editor *e) {
    return e->workbench && ph_workbench_camera(e->workbench).projection == PH_ORTHOGRAPHIC;
}

bool view_is_2d(const editor *e) {
    return e->viewport.is_2d && view_is_free(e) && view_is_orthographic(e);
}

void view_toggle_projection(editor *e) {
    const ph_projection other = view_is_orthographic(e) ? PH_PERSPECTIVE : PH_ORTHOGRAPHIC;
    SEND(e, view, .projection = ph_value_text(ph_type_ph_projection.options[other]));
}

void view_toggle_split(editor *e) {
    if (e->viewport.is_split && editor_in_play(e)) {
        view_switch_camera(e);
    } else {
        e->viewport.is_split = !e->viewport.is_split;
    }
}

// The position stays where the pointer was when a menu or a dialog opened.
static void update_drop_position(editor *e) {
    viewport *v = &e->viewport;
    if (popup_is_open(e) || v->requested_menu) return;
    const bool is_over_viewport = e->input.pointer_in_window && tools_have_pointer(e) &&
                                  rect_contains(v->rect, e->input.pointer);
    const ui_point centre = {v->rect.x + v->rect.width / 2, v->rect.y + v->rect.height / 2};
    v->drop_position = is_over_viewport ? e->input.pointer : centre;
}

void view_update(editor *e) {
    viewport *v = &e->viewport;
    update_drop_position(e);
    if (!editor_in_play(e) && !e->status.starting) {
        v->edit_camera = ph_workbench_camera(e->workbench);
        v->is_edit_camera_free = view_is_free(e);
    }
    if (v->is_split && !view_is_free(e)) ph_workbench_set_camera(e->workbench, v->edit_camera);
}

// The unmodified left button is reserved for the game and the tools.
static gesture get_gesture(uint8_t button, SDL_Keymod modifiers) {
    if (button == SDL_BUTTON_RIGHT) return GESTURE_FLY;
    if (button == SDL_BUTTON_MIDDLE || (button == SDL_BUTTON_LEFT && modifiers & KMOD_ALT)) {
        return modifiers & KMOD_SHIFT ? GESTURE_PAN : GESTURE_ORBIT;
    }
    return GESTURE_NONE;
}

static void apply_gesture(editor *e, const SDL_MouseMotionEvent *motion) {
    const ph_vec2 points = {(float)motion->xrel / e->window.scale,
                            (float)motion->yrel / e->window.scale};
    const ph_vec2 degrees = {points.x * degrees_per_point, points.y * degrees_per_point};
    const float height = ph_max(e->viewport.rect.height, 1);
    e->viewport.gesture_distance += hypotf(points.x, points.y);
    ph_camera camera =
        ph_workbench_camera(e->workbench); // a gesture starts from the displayed camera
    switch (e->viewport.gesture) {
    case GESTURE_NONE: return;
    case GESTURE_ORBIT: camera_orbit(&camera, degrees); break;
    case GESTURE_FLY: camera_look(&camera, degrees); break;
    case GESTURE_PAN: camera_pan(&camera, (ph_vec2){points.x / height, points.y / height}); break;
    }
    ph_workbench_set_camera(e->workbench, camera);
}

static void apply_zoom(editor *e, float notches) {
    ph_camera camera = ph_workbench_camera(e->workbench);
    // Pans the point under the pointer to the centre, and back after the zoom.
    const ui_rect rect = e->viewport.rect;
    const ph_vec2 offset = {(e->input.pointer.x - rect.x - rect.width / 2) / rect.height,
                            (e->input.pointer.y - rect.y) / rect.height - 0.5f};
    if (view_is_2d(e)) camera_pan(&camera, (ph_vec2){-offset.x, -offset.y});
    camera_zoom(&camera, notches);
    if (view_is_2d(e)) camera_pan(&camera, offset);
    ph_workbench_set_camera(e->workbench, camera);
}

bool view_handle_event(editor *e, const SDL_Event *event, bool over_viewport) {
    viewport *v = &e->viewport;
    if (!tools_have_pointer(e)) {
        v->gesture = GESTURE_NONE;
        return false;
    }
    switch (event->type) {
    case SDL_MOUSEBUTTONDOWN:
        if (over_viewport && !v->gesture) {
            v->gesture = get_gesture(event->button.button, e->input.modifiers);
            if (v->gesture && view_is_2d(e)) v->gesture = GESTURE_PAN;
            v->gesture_button = event->button.button;
            v->gesture_distance = 0;
        }
        break;
    case SDL_MOUSEBUTTONUP:
        if (event->button.button != v->gesture_button) return false;
        if (v->gesture && v->gesture_button == SDL_BUTTON_RIGHT &&
            v->gesture_distance < DRAG_THRESHOLD_POINTS)
            menus_open_context(e);
        v->gesture = GESTURE_NONE;
        return false;
    case SDL_MOUSEMOTION: apply_gesture(e, &event->motion); break;
    case SDL_MOUSEWHEEL:
        if (over_viewport) apply_zoom(e, event->wheel.preciseY);
        return over_viewport;
    default: return false;
    }
    return v->gesture != GESTURE_NONE;
}

bool view_fly(editor *e) {
    viewport *v = &e->viewport;
    const uint8_t *keys = SDL_GetKeyboardState(NULL);
    const ph_vec3 direction = ph_v3((float)(keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A]),
                                    (float)(keys[SDL_SCANCODE_E] - keys[SDL_SCANCODE_Q]),
                                    (float)(keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S]));
    if (v->gesture != GESTURE_FLY || ph_vec3_length(direction) == 0) {
        v->moved_at = 0;
        return false;
    }
    const double now = os_now();
    const double seconds = v->moved_at > 0 ? fmin(now - v->moved_at, max_fly_step_seconds) : 0;
    v->moved_at = now;
    v->gesture_distance = INFINITY;
    ph_camera camera = ph_workbench_camera(e->workbench);
    camera_fly(&camera, ph_vec3_normalize(direction),
               (float)seconds * (e->input.modifiers & KMOD_SHIFT ? fast_fly_factor : 1));
    ph_workbench_set_camera(e->workbench, camera);
    return true;
}
