#include "core/systems/input/binds.h"

#include "base/strings.h"
#include "base/suggestions.h"

// clang-format off
static const char *const control_names[CONTROL_COUNT] = {
    [4] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r",
    "s", "t", "u", "v", "w", "x", "y", "z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    "enter", "escape", "backspace", "tab", "space", "minus", "equals", "left_bracket",
    "right_bracket", "backslash",
    [51] = "semicolon", "apostrophe", "grave", "comma", "period", "slash", "caps_lock",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
    "print_screen", "scroll_lock", "pause", "insert", "home", "page_up", "delete", "end",
    "page_down", "right", "left", "down", "up", "num_lock", "keypad_divide", "keypad_multiply",
    "keypad_minus", "keypad_plus", "keypad_enter", "keypad_1", "keypad_2", "keypad_3", "keypad_4",
    "keypad_5", "keypad_6", "keypad_7", "keypad_8", "keypad_9", "keypad_0", "keypad_period",
    [224] = "left_ctrl", "left_shift", "left_alt", "left_super",
    "right_ctrl", "right_shift", "right_alt", "right_super",

    [CONTROL_MOUSE_BUTTONS] = "mouse.left", "mouse.middle", "mouse.right", "mouse.back",
    "mouse.forward", "mouse.wheel_up", "mouse.wheel_down",
    [CONTROL_PAD_BUTTONS] = "pad.a", "pad.b", "pad.x", "pad.y", "pad.back", "pad.guide", "pad.start",
    "pad.left_stick_button", "pad.right_stick_button", "pad.left_shoulder", "pad.right_shoulder",
    "pad.up", "pad.down", "pad.left", "pad.right",
    [CONTROL_PAD_AXES] = "pad.left_x", "pad.left_y", "pad.right_x", "pad.right_y",
    "pad.left_trigger", "pad.right_trigger",
    [CONTROL_MOTION_X] = "mouse.x", "mouse.y", "mouse.wheel",
};

static const struct {
    const char *name, *expansion;
} sticks[] = {
    {"wasd", "a/d/s/w"},
    {"arrows", "left/right/down/up"},
    {"pad.dpad", "pad.left/pad.right/pad.down/pad.up"},
    {"pad.left_stick", "/pad.left_x//pad.left_y"},
    {"pad.right_stick", "/pad.right_x//pad.right_y"},
    {"mouse.motion", "/mouse.x//mouse.y"},
};
// clang-format on

static uint32_t control_from_code(uint32_t first, uint32_t end, uint32_t code) {
    return code < end - first ? first + code : CONTROL_NONE;
}

uint32_t control_from_event(const ph_device_event *event) {
    const uint32_t code = event->code;
    switch (event->kind) {
    case PH_DEVICE_KEY_LAYOUT:
    case PH_DEVICE_KEY: return control_from_code(0, CONTROL_MOUSE_BUTTONS, code);
    case PH_DEVICE_MOUSE_BUTTON:
        return control_from_code(CONTROL_MOUSE_BUTTONS, CONTROL_WHEEL_UP, code);
    case PH_DEVICE_PAD_BUTTON:
        return control_from_code(CONTROL_PAD_BUTTONS, CONTROL_PAD_AXES, code);
    case PH_DEVICE_PAD_AXIS: return control_from_code(CONTROL_PAD_AXES, CONTROL_MOTION_X, code);
    case PH_DEVICE_WHEEL:
        if (event->value.y == 0) return CONTROL_NONE;
        return event->value.y > 0 ? CONTROL_WHEEL_UP : CONTROL_WHEEL_DOWN;
    default: return CONTROL_NONE;
    }
}

const char *get_control_name(uint32_t control) {
    return control_names[control] ? control_names[control] : "";
}

static ph_status find_control(const char *name, uint16_t *control, ph_error *err) {
    *control = CONTROL_NONE;
    if (!name[0]) return PH_OK;
    for (uint32_t i = 0; i < CONTROL_COUNT; i++) {
        if (!control_names[i] || !text_equal(control_names[i], name)) continue;
        *control = (uint16_t)i;
        return PH_OK;
    }
    suggestion nearest = {.input = name};
    for (size_t i = 0; i < PH_COUNT(sticks); i++)
        suggestion_add_candidate(&nearest, sticks[i].name);
    for (uint32_t i = 0; i < CONTROL_COUNT; i++) {
        if (control_names[i]) suggestion_add_candidate(&nearest, control_names[i]);
    }
    return suggestion_error(&nearest, PH_UNKNOWN_NAME, "control", err);
}

const char *strip_player_prefix(const char *text, uint32_t *player) {
    const bool has_prefix = text[0] >= '0' && text[0] <= '9' && text[1] == ':';
    *player = has_prefix ? (uint32_t)(text[0] - '0') : ANY_PLAYER;
    return has_prefix ? text + 2 : text;
}

bool bind_is_for_pad(const char *text) {
    return text_starts_with(text + strspn(text, "/"), "pad.");
}

ph_status bind_parse(const ph_action *action, const char *text, bind *parsed, ph_error *err) {
    const char *rest = text;
    for (size_t i = 0; i < PH_COUNT(sticks); i++) {
        if (text_equal(sticks[i].name, text)) rest = sticks[i].expansion;
    }
    uint16_t controls[5] = {0};
    uint32_t count = 0;
    for (bool more = true; more && count < PH_COUNT(controls); count++) {
        const size_t length = strcspn(rest, "/");
        char name[64];
        text_format(name, sizeof name, "%.*s", (int)length, rest);
        const ph_status status = find_control(name, &controls[count], err);
        if (status != PH_OK) return status;
        more = rest[length] == '/';
        rest += length + more;
    }
    if (action->kind == PH_STICK ? count != 4 : count > (action->kind == PH_AXIS ? 2 : 1)) {
        static const char *const expected[] = {
            [PH_BUTTON] = "a button, which takes one control, such as \"space\"",
            [PH_AXIS] = "an axis, which takes one or two controls, such as \"a/d\"",
            [PH_STICK] = "a stick, which takes four controls or a name such as \"wasd\"",
        };
        return ph_error_set(err, PH_WRONG_TYPE, "\"%s\" can't be bound to %s", text,
                            expected[action->kind]);
    }
    *parsed = count == 1 ? (bind){.positive[0] = controls[0]}
                         : (bind){{controls[0], controls[2]}, {controls[1], controls[3]}};
    return PH_OK;
}
