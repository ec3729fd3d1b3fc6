// Turns the journal's device events into SDL's events and device state.
#include "sdl/sdl_adapter.h"

// SDL reserves 0 for a device that is unknown.
enum { DEVICE_ID = 1, PAD_BUTTON_COUNT = SDL_GAMEPAD_BUTTON_TOUCHPAD + 1 };

static struct {
    ARRAY(ph_device_event) queue;
    SDL_FPoint position;
    SDL_FPoint captured_motion; // since SDL_GetRelativeMouseState
    SDL_MouseButtonFlags buttons;
    bool is_relative;
    SDL_JoystickID pad_ids[PH_MAX_PLAYERS];
} input;

static void push_event(SDL_Event event) {
    if (SDL_EventEnabled(event.type)) SDL_PushEvent(&event);
}

// The keyboard

// SDL has no function that sets the state of a key, but gives out its own array.
static bool *get_key_states(void) { return (bool *)SDL_GetKeyboardState(NULL); }

static void update_modifiers(SDL_Scancode scancode, bool down) {
    static const SDL_Keymod modifiers[] = {SDL_KMOD_LCTRL, SDL_KMOD_LSHIFT, SDL_KMOD_LALT,
                                           SDL_KMOD_LGUI,  SDL_KMOD_RCTRL,  SDL_KMOD_RSHIFT,
                                           SDL_KMOD_RALT,  SDL_KMOD_RGUI};
    const SDL_Keymod state = SDL_GetModState();
    if (scancode == SDL_SCANCODE_CAPSLOCK && down) SDL_SetModState(state ^ SDL_KMOD_CAPS);
    if (scancode < SDL_SCANCODE_LCTRL || scancode > SDL_SCANCODE_RGUI) return;
    const SDL_Keymod modifier = modifiers[scancode - SDL_SCANCODE_LCTRL];
    SDL_SetModState((SDL_Keymod)(down ? state | modifier : state & ~modifier));
}

// Of another layout than SDL's default, only the unshifted characters are known.
static SDL_Keycode get_typed_character(const SDL_KeyboardEvent *key) {
    if (key->key == SDL_GetKeyFromScancode(key->scancode, SDL_KMOD_NONE, false))
        return SDL_GetKeyFromScancode(key->scancode, key->mod, false);
    const bool is_upper = !(key->mod & SDL_KMOD_SHIFT) != !(key->mod & SDL_KMOD_CAPS);
    return is_upper && key->key <= SDLK_Z ? (SDL_Keycode)SDL_toupper((int)key->key) : key->key;
}

static void type_text(const SDL_KeyboardEvent *key) {
    static char texts[64][8]; // an event's text must outlive the event
    static size_t text_count;
    const SDL_Keycode character = get_typed_character(key);
    if (character < SDLK_SPACE || character == SDLK_DELETE || character > 0x10ffff ||
        key->mod & (SDL_KMOD_CTRL | SDL_KMOD_LALT | SDL_KMOD_GUI))
        return;
    char *text = texts[text_count++ % PH_COUNT(texts)];
    *SDL_UCS4ToUTF8(character, text) = '\0';
    push_event(
        (SDL_Event){.text = {SDL_EVENT_TEXT_INPUT, .windowID = key->windowID, .text = text}});
}

static void set_key(SDL_Window *window, uint32_t code, bool down, uint32_t character) {
    if (code >= SDL_SCANCODE_COUNT || get_key_states()[code] == down) return;
    const SDL_Scancode scancode = (SDL_Scancode)code;
    get_key_states()[code] = down;
    update_modifiers(scancode, down);
    const SDL_KeyboardEvent key = {
        .type = down ? SDL_EVENT_KEY_DOWN : SDL_EVENT_KEY_UP,
        .windowID = SDL_GetWindowID(window),
        .which = DEVICE_ID,
        .scancode = scancode,
        .key = character ? character : SDL_GetKeyFromScancode(scancode, SDL_KMOD_NONE, true),
        .mod = SDL_GetModState(),
        .down = down};
    push_event((SDL_Event){.key = key});
    if (down && SDL_TextInputActive(window)) type_text(&key);
}

// The mouse

static void move_mouse(SDL_Window *window, SDL_FPoint position, SDL_FPoint motion) {
    if (motion.x == 0 && motion.y == 0) return;
    input.position = position;
    input.captured_motion.x += motion.x;
    input.captured_motion.y += motion.y;
    push_event((SDL_Event){.motion = {SDL_EVENT_MOUSE_MOTION, .windowID = SDL_GetWindowID(window),
                                      .which = DEVICE_ID, .state = input.buttons, .x = position.x,
                                      .y = position.y, .xrel = motion.x, .yrel = motion.y}});
}

static void set_pointer(SDL_Window *window, ph_vec2 fraction) {
    int width = 1, height = 1;
    SDL_GetWindowSize(window, &width, &height);
    const SDL_FPoint to = {ph_clamp(roundf(fraction.x * (float)width), 0, (float)width - 1),
                           ph_clamp(roundf(fraction.y * (float)height), 0, (float)height - 1)};
    move_mouse(window, to, (SDL_FPoint){to.x - input.position.x, to.y - input.position.y});
}

static void set_mouse_button(SDL_Window *window, uint32_t code, bool down) {
    if (code >= SDL_BUTTON_X2 || (bool)(input.buttons & 1u << code) == down) return;
    input.buttons ^= 1u << code;
    push_event(
        (SDL_Event){.button = {down ? SDL_EVENT_MOUSE_BUTTON_DOWN : SDL_EVENT_MOUSE_BUTTON_UP,
                               .windowID = SDL_GetWindowID(window), .which = DEVICE_ID,
                               .button = (Uint8)(SDL_BUTTON_LEFT + code), .down = down, .clicks = 1,
                               .x = input.position.x, .y = input.position.y}});
}

static void turn_wheel(SDL_Window *window, ph_vec2 notches) {
    push_event(
        (SDL_Event){.wheel = {SDL_EVENT_MOUSE_WHEEL, .windowID = SDL_GetWindowID(window),
                              .which = DEVICE_ID, .x = notches.x, .y = notches.y,
                              .mouse_x = input.position.x, .mouse_y = input.position.y,
                              .integer_x = (Sint32)notches.x, .integer_y = (Sint32)notches.y}});
}

static SDL_MouseButtonFlags report_mouse(SDL_FPoint point, float *x, float *y) {
    if (x) *x = point.x;
    if (y) *y = point.y;
    return input.buttons;
}

static SDL_MouseButtonFlags get_mouse_state(float *x, float *y) {
    return report_mouse(input.position, x, y);
}

static SDL_MouseButtonFlags take_mouse_motion(float *x, float *y) {
    const SDL_FPoint motion = input.captured_motion;
    input.captured_motion = (SDL_FPoint){0};
    return report_mouse(motion, x, y);
}

static bool set_relative_mode(SDL_Window *window, bool is_enabled) {
    (void)window;
    input.is_relative = is_enabled;
    return calling_world && ph_input_capture_mouse(calling_world, is_enabled) == PH_OK;
}

static bool is_in_relative_mode(SDL_Window *window) {
    (void)window;
    return input.is_relative;
}

static void warp_mouse(SDL_Window *window, float x, float y) {
    (void)window;
    input.position = (SDL_FPoint){x, y};
}

// The pads

static SDL_Joystick *get_pad(uint32_t index) {
    const SDL_JoystickID id = input.pad_ids[index];
    return id && SDL_WasInit(SDL_INIT_JOYSTICK) ? SDL_GetJoystickFromID(id) : NULL;
}

// Returns NULL if the program has not initialized joysticks.
static SDL_Joystick *attach_pad(uint32_t index) {
    if (!SDL_WasInit(SDL_INIT_JOYSTICK) || get_pad(index)) return get_pad(index);
    const SDL_VirtualJoystickDesc desc = {.version = sizeof desc,
                                          .type = SDL_JOYSTICK_TYPE_GAMEPAD,
                                          .naxes = SDL_GAMEPAD_AXIS_COUNT,
                                          .nbuttons = PAD_BUTTON_COUNT,
                                          .name = "Playhead pad"};
    input.pad_ids[index] = SDL_AttachVirtualJoystick(&desc);
    return SDL_OpenJoystick(input.pad_ids[index]);
}

// Many programs look for pads only as they start.
void input_attach_first_pad(void) { attach_pad(0); }

static void set_pad_axis(SDL_Joystick *pad, uint32_t axis, float value) {
    // A joystick's trigger rests at the minimum.
    const float level = axis >= SDL_GAMEPAD_AXIS_LEFT_TRIGGER ? 2 * value - 1 : value;
    const float scaled =
        ph_clamp(level * -SDL_JOYSTICK_AXIS_MIN, SDL_JOYSTICK_AXIS_MIN, SDL_JOYSTICK_AXIS_MAX);
    if (pad) SDL_SetJoystickVirtualAxis(pad, (int)axis, (Sint16)scaled);
}

static void set_pad_button(SDL_Joystick *pad, uint32_t button, bool down) {
    if (!pad) return;
    SDL_SetJoystickVirtualButton(pad, (int)button, down);
    SDL_UpdateJoysticks(); // or a press and a release in one tick would cancel out
}

static void release_pad(SDL_Joystick *pad) {
    for (uint32_t i = 0; i < SDL_GAMEPAD_AXIS_COUNT; i++) set_pad_axis(pad, i, 0);
    for (uint32_t i = 0; i < PAD_BUTTON_COUNT; i++) set_pad_button(pad, i, false);
}

// All devices

static void release_all(SDL_Window *window) {
    for (uint32_t i = 0; i < SDL_SCANCODE_COUNT; i++) set_key(window, i, false, 0);
    for (uint32_t i = 0; i < SDL_BUTTON_X2; i++) set_mouse_button(window, i, false);
    for (uint32_t i = 0; i < PH_MAX_PLAYERS; i++) release_pad(get_pad(i));
}

static void deliver_event(SDL_Window *window, const ph_device_event *event) {
    const ph_vec2 value = event->value;
    switch (event->kind) {
    case PH_DEVICE_KEY: set_key(window, event->code, event->down, event->character); break;
    case PH_DEVICE_MOUSE_BUTTON: set_mouse_button(window, event->code, event->down); break;
    case PH_DEVICE_MOUSE_MOTION:
        if (input.is_relative) move_mouse(window, input.position, (SDL_FPoint){value.x, value.y});
        break;
    case PH_DEVICE_POINTER:
        if (!input.is_relative) set_pointer(window, value);
        break;
    case PH_DEVICE_WHEEL: turn_wheel(window, value); break;
    case PH_DEVICE_PAD_BUTTON:
        set_pad_button(attach_pad(event->pad), event->code, event->down);
        break;
    case PH_DEVICE_PAD_AXIS: set_pad_axis(attach_pad(event->pad), event->code, value.x); break;
    case PH_DEVICE_PAD_REMOVED: release_pad(get_pad(event->pad)); break;
    case PH_DEVICE_FOCUS_LOST: release_all(window); break;
    case PH_DEVICE_VIEWPORT:

    case PH_DEVICE_KEY_LAYOUT: break;
    }
}

void input_queue_event(ph_world *world, const ph_device_event *event) {
    (void)world;
    // Assigned by member, so that no padding from Playhead's stack enters game memory.
    ARRAY_RESERVE(input.queue, input.queue.count + 1);
    ph_device_event *copy = memset(&input.queue.items[input.queue.count++], 0, sizeof *copy);
    copy->kind = event->kind;
    copy->code = event->code;
    copy->down = event->down;
    copy->value = event->value;
    copy->character = event->character;
    copy->pad = event->pad;
}

void input_deliver_events(void) {
    SDL_Window *window = calling_world && input.queue.count > 0 ? get_main_window() : NULL;
    if (!window) return;
    const uint32_t count = input.queue.count;
    input.queue.count = 0;
    for (uint32_t i = 0; i < count; i++) deliver_event(window, &input.queue.items[i]);
}

const ph_import input_imports[] = {
    REPLACE(SDL_GetMouseState, get_mouse_state),
    REPLACE(SDL_GetGlobalMouseState, get_mouse_state),
    REPLACE(SDL_GetRelativeMouseState, take_mouse_motion),
    REPLACE(SDL_SetWindowRelativeMouseMode, set_relative_mode),
    REPLACE(SDL_GetWindowRelativeMouseMode, is_in_relative_mode),
    REPLACE(SDL_WarpMouseInWindow, warp_mouse),
    {0},
};
