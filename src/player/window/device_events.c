#include "player/window/device_events.h"

#include "base/strings.h"

static void feed_event(const devices *d, ph_device_event event) { d->feed(d->context, &event); }

static void feed_button(const devices *d, ph_device_event_kind kind, uint32_t code, bool down) {
    feed_event(d, (ph_device_event){.kind = kind, .code = code, .down = down});
}

static void feed_pair(const devices *d, ph_device_event_kind kind, float x, float y) {
    feed_event(d, (ph_device_event){.kind = kind, .value = {x, y}});
}

// The keyboard

void devices_feed_key_layout(const devices *d) {
    for (SDL_Scancode key = SDL_SCANCODE_A; key <= SDL_SCANCODE_SLASH; key++) {
        // The keycode of a key that types a character is its code point.
        const uint32_t character = (uint32_t)SDL_GetKeyFromScancode(key);
        feed_event(d,
                   (ph_device_event){.kind = PH_DEVICE_KEY_LAYOUT,
                                     .code = key,
                                     .character = character & SDLK_SCANCODE_MASK ? 0 : character});
    }
}

// The mouse

static void feed_pointer(const devices *d, int x, int y) {
    const SDL_FRect *area = &d->viewport;
    if (d->captured || area->w <= 0 || area->h <= 0) return;
    feed_pair(d, PH_DEVICE_POINTER, ph_clamp(((float)x - area->x) / area->w, 0, 1),
              ph_clamp(((float)y - area->y) / area->h, 0, 1));
}

static void feed_mouse_button(const devices *d, const SDL_MouseButtonEvent *event) {
    if (event->button < SDL_BUTTON_LEFT || event->button > SDL_BUTTON_X2) return;
    feed_pointer(d, event->x, event->y);
    feed_button(d, PH_DEVICE_MOUSE_BUTTON, event->button - SDL_BUTTON_LEFT,
                event->state == SDL_PRESSED);
}

void devices_set_viewport(devices *d, SDL_FRect viewport) {
    const bool resized = viewport.w != d->viewport.w || viewport.h != d->viewport.h;
    d->viewport = viewport;
    if (resized) feed_pair(d, PH_DEVICE_VIEWPORT, viewport.w, viewport.h);
}

void devices_capture(devices *d, bool captured) {
    if (captured == d->captured) return;
    d->captured = captured;
    SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

// Pads

static void send_notice(const devices *d, const char *message, const char *detail) {
    char text[256];
    text_format(text, sizeof text, "%s (%s)", message, detail ? detail : "unnamed");
    d->notice(d->context, text);
}

static Uint16 to_motor_level(float level) {
    return (Uint16)(level > 0 ? ph_min(level, 1) * UINT16_MAX : 0);
}

// SDL numbers pads in the order in which they were connected.
static uint32_t get_pad_id(const pad_state *pad) {
    return (uint32_t)SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(pad->controller));
}

static void set_motors(pad_state *pad, ph_motors motors) {
    if (motors.low == pad->motors.low && motors.high == pad->motors.high) return;
    pad->motors = motors;
    // For as long as SDL allows, since the next change ends it.
    SDL_GameControllerRumble(pad->controller, to_motor_level(motors.low),
                             to_motor_level(motors.high), UINT16_MAX);
}

void devices_rumble(devices *d, ph_pad_rumble rumble) {
    for (uint32_t i = 0; i < d->pads.count; i++) {
        pad_state *pad = &d->pads.items[i];
        ph_motors motors = {0};
        for (uint32_t player = 0; player < PH_MAX_PLAYERS; player++) {
            if (rumble.pads[player] != get_pad_id(pad)) continue;
            motors = (ph_motors){ph_max(motors.low, rumble.motors[player].low),
                                 ph_max(motors.high, rumble.motors[player].high)};
        }
        set_motors(pad, motors);
    }
}

static pad_state *find_pad(const devices *d, const SDL_GameController *controller) {
    for (uint32_t i = 0; i < d->pads.count; i++) {
        if (d->pads.items[i].controller == controller) return &d->pads.items[i];
    }
    return NULL;
}

static void feed_pad_event(const devices *d, SDL_JoystickID id, ph_device_event event) {
    event.pad = (uint32_t)id;
    if (find_pad(d, SDL_GameControllerFromInstanceID(id))) feed_event(d, event);
}

static void handle_pad_axis(const devices *d, const SDL_ControllerAxisEvent *event) {
    const float level = ph_max((float)event->value / SDL_JOYSTICK_AXIS_MAX, -1);
    feed_pad_event(d, event->which,
                   (ph_device_event){PH_DEVICE_PAD_AXIS, event->axis, .value.x = level});
}

static void handle_pad_button(const devices *d, const SDL_ControllerButtonEvent *event) {
    feed_pad_event(d, event->which,
                   (ph_device_event){PH_DEVICE_PAD_BUTTON, event->button,
                                     .down = event->state == SDL_PRESSED});
}

static void open_pad(devices *d, int index) {
    if (!d->pads_open || !SDL_IsGameController(index)) return;
    if (SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(index))) return;
    SDL_GameController *controller = SDL_GameControllerOpen(index);
    if (controller) ARRAY_PUSH(d->pads, (pad_state){.controller = controller});
}

static void close_pad(devices *d, pad_state *pad) {
    feed_event(d, (ph_device_event){.kind = PH_DEVICE_PAD_REMOVED, .pad = get_pad_id(pad)});
    set_motors(pad, (ph_motors){0});
    SDL_GameControllerClose(pad->controller);
    const uint32_t index = (uint32_t)(pad - d->pads.items);
    ARRAY_REMOVE(d->pads, index);
}

static void handle_pad_removal(devices *d, SDL_JoystickID id) {
    pad_state *pad = find_pad(d, SDL_GameControllerFromInstanceID(id));
    if (!pad) return;
    send_notice(d, "a pad was unplugged", SDL_GameControllerName(pad->controller));
    close_pad(d, pad);
}

void devices_set_pads_open(devices *d, bool is_open) {
    if (is_open == d->pads_open) return;
    d->pads_open = is_open;
    if (!is_open) {
        while (d->pads.count > 0) close_pad(d, &d->pads.items[0]);
        return;
    }
    // If pads fail to initialize, the keyboard and the mouse still work.
    if (!d->pads_attempted) {
        d->pads_attempted = true;
        d->pads_started = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
        if (!d->pads_started) send_notice(d, "pads can't be used", SDL_GetError());
    }
    for (int i = 0; i < SDL_NumJoysticks(); i++) open_pad(d, i);
}

// All devices

void devices_translate(devices *d, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (event->key.repeat) break;
        feed_button(d, PH_DEVICE_KEY, event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_KEYMAPCHANGED: devices_feed_key_layout(d); break;
    case SDL_MOUSEMOTION:
        feed_pair(d, PH_DEVICE_MOUSE_MOTION, (float)event->motion.xrel, (float)event->motion.yrel);
        feed_pointer(d, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: feed_mouse_button(d, &event->button); break;
    case SDL_MOUSEWHEEL:
        feed_pair(d, PH_DEVICE_WHEEL, event->wheel.preciseX, event->wheel.preciseY);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: handle_pad_button(d, &event->cbutton); break;
    case SDL_CONTROLLERAXISMOTION: handle_pad_axis(d, &event->caxis); break;
    case SDL_CONTROLLERDEVICEADDED: open_pad(d, event->cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED: handle_pad_removal(d, event->cdevice.which); break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)
            feed_event(d, (ph_device_event){.kind = PH_DEVICE_FOCUS_LOST});
        break;
    }
}

void devices_close(devices *d) {
    devices_capture(d, false);
    devices_set_pads_open(d, false);
    ARRAY_FREE(d->pads);
    if (d->pads_started) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    d->pads_attempted = d->pads_started = false;
}
