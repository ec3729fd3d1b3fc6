#include "editor/event_router.h"

#include "editor/actions.h"
#include "editor/panels/assets_panel.h"
#include "editor/viewport/camera_control.h"
#include "editor/viewport/viewport_tools.h"
#include "editor/window_state.h"

static void feed_workbench(void *context, const ph_device_event *event) {
    const editor *e = context;
    if (e->workbench) ph_workbench_feed(e->workbench, event);
}

static void log_notice(void *context, const char *text) {
    const editor *e = context;
    if (e->workbench) ph_workbench_note(e->workbench, PH_INFO, text);
}

void input_open(editor *e) {
    e->input.devices = (devices){.feed = feed_workbench, .notice = log_notice, .context = e};
}

void input_focus_viewport(editor *e) {
    e->input.viewport_focused = true;
    e->input.pointer_freed = false;
    ui_stop_typing();
}

static bool is_pointer_in(const editor *e, ui_rect rect) {
    return e->workbench && e->input.pointer_in_window && !ui_captures_pointer() &&
           rect_contains(rect, e->input.pointer);
}

static bool is_over_viewport(const editor *e) {
    const viewport *v = &e->viewport;
    if (e->input.devices.captured) return !v->is_split || v->gesture == GESTURE_FLY;
    for (uint32_t i = 0; i < v->bar_count; i++) {
        if (rect_contains(v->bars[i], e->input.pointer)) return false;
    }
    return is_pointer_in(e, v->rect);
}

static bool is_over_game(const editor *e) {
    const viewport *v = &e->viewport;
    if (!v->is_split) return is_over_viewport(e);
    return e->input.devices.captured ? v->gesture != GESTURE_FLY : is_pointer_in(e, v->game_rect);
}

static bool game_has_keyboard(const editor *e) {
    return editor_in_play(e) && e->viewport.gesture != GESTURE_FLY && !ui_is_typing() &&
           !popup_is_open(e) && (e->input.viewport_focused || is_over_game(e));
}

// A game that requests pointer capture gets no mouse events while the pointer is free, or its
// camera would turn as the user moves to a button.
static bool game_has_pointer(const editor *e) {
    if (e->status.state != PH_PLAYING || !view_shows_game(e)) return false;
    return e->status.captures_mouse ? e->input.devices.captured : is_over_game(e);
}

static void handle_key(editor *e, const SDL_Event *event) {
    if (popup_is_open(e)) {
        ui_handle_event(event);
        return;
    }
    if (e->viewport.drag.is_pressed || (e->viewport.box.is_pressed && e->viewport.box.moved)) {
        if (event->key.keysym.sym == SDLK_ESCAPE) tools_cancel(e);
        return;
    }
    const bool for_game = game_has_keyboard(e);
    const bool flying = e->viewport.gesture == GESTURE_FLY;
    if (action_handle_key(e, &event->key, for_game || flying || ui_is_typing())) return;
    if (for_game) {
        devices_translate(&e->input.devices, event);
    } else if (!flying) {
        ui_handle_event(event);
    }
}

static void handle_mouse(editor *e, const SDL_Event *event) {
    input *in = &e->input;
    if (event->type == SDL_MOUSEMOTION && !in->devices.captured) {
        in->pointer = (ui_point){(float)event->motion.x / e->window.scale,
                                 (float)event->motion.y / e->window.scale};
        in->pointer_in_window = true;
    }
    const bool over_viewport = is_over_viewport(e), over_game = is_over_game(e);
    const bool for_view = e->workbench && (tools_handle_event(e, event, over_viewport) ||
                                           view_handle_event(e, event, over_viewport));
    if (!for_view && game_has_pointer(e)) devices_translate(&in->devices, event);
    if (!in->devices.captured) ui_handle_event(event);
    if (event->type != SDL_MOUSEBUTTONDOWN) return;
    in->viewport_focused = false;
    if (over_game) input_focus_viewport(e);
}

static void handle_window_event(editor *e, uint8_t kind) {
    if (kind == SDL_WINDOWEVENT_LEAVE) e->input.pointer_in_window = false;
    if (kind == SDL_WINDOWEVENT_FOCUS_LOST) {
        e->viewport.gesture = GESTURE_NONE;
        e->viewport.drag.is_pressed = e->viewport.brush.is_pressed = false;
        e->viewport.box.is_pressed = false;
        window_state_save(e);
    }
    // The user has probably just fixed a file in another window.
    if (kind == SDL_WINDOWEVENT_FOCUS_GAINED) action_run(e, ACTION_RETRY);
}

// Releases go to every consumer, whichever received the press, so that no key or button sticks.
static void broadcast_event(editor *e, const SDL_Event *event) {
    if (e->workbench && !tools_handle_event(e, event, false)) view_handle_event(e, event, false);
    if (editor_in_play(e)) devices_translate(&e->input.devices, event);
    ui_handle_event(event);
}

void input_handle_event(editor *e, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: action_run(e, ACTION_QUIT); return;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE: import_handle_drop(e, &event->drop); return;
    case SDL_KEYDOWN:
        e->input.modifiers = (SDL_Keymod)event->key.keysym.mod;
        handle_key(e, event);
        return;
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEWHEEL: handle_mouse(e, event); return;
    case SDL_KEYUP: e->input.modifiers = (SDL_Keymod)event->key.keysym.mod; break;
    case SDL_WINDOWEVENT: handle_window_event(e, event->window.event); break;
    }
    broadcast_event(e, event);
}

void input_update(editor *e) {
    input *in = &e->input;
    const bool for_game = e->status.captures_mouse && in->viewport_focused && !in->pointer_freed &&
                          view_shows_game(e) && window_has_focus(&e->window);
    devices_capture(&in->devices, for_game || e->viewport.gesture == GESTURE_FLY);
    if (e->status.host_pid != in->layout_host_pid) devices_feed_key_layout(&in->devices);
    in->layout_host_pid = e->status.host_pid;
    devices_set_pads_open(&in->devices, editor_in_play(e));
    devices_rumble(&in->devices,
                   e->status.hung || e->status.in_debugger ? (ph_pad_rumble){0} : e->status.rumble);
    // While text input is on, an input method may consume keys.
    const bool for_text = !game_has_keyboard(e);
    if (for_text != SDL_IsTextInputActive()) (for_text ? SDL_StartTextInput : SDL_StopTextInput)();

    const ui_rect rect = e->viewport.game_rect;
    const float zoom = e->window.scale;
    devices_set_viewport(&in->devices, (SDL_FRect){rect.x * zoom, rect.y * zoom, rect.width * zoom,
                                                   rect.height * zoom});
}
