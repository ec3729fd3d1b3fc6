#include "core/systems/input/key_labels.h"

#include "base/utf8.h"

// What the keys from FIRST_CHARACTER_KEY on type on a US keyboard; a space for those that no layout
// changes.
static const char us_characters[] = "abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\ ;'`,./";
enum { FIRST_CHARACTER_KEY = 4 };

// The names that are not simply their words with capitals.
// clang-format off
static const struct {
    const char *name, *label;
} labels[] = {
    {"escape", "Esc"}, {"minus", "-"}, {"equals", "="}, {"left_bracket", "["},
    {"right_bracket", "]"}, {"backslash", "\\"}, {"semicolon", ";"}, {"apostrophe", "'"},
    {"grave", "`"}, {"up", "Up Arrow"}, {"down", "Down Arrow"}, {"left", "Left Arrow"},
    {"right", "Right Arrow"}, {"arrows", "Arrow Keys"}, {"keypad_minus", "Keypad -"},
    {"keypad_plus", "Keypad +"}, {"keypad_multiply", "Keypad *"},
    {"mouse.left", "Left Click"}, {"mouse.middle", "Middle Click"}, {"mouse.right", "Right Click"},
    {"mouse.motion", "Mouse"}, {"mouse.wheel_up", "Wheel Up"}, {"mouse.wheel_down", "Wheel Down"},
    {"pad.a", "A Button"}, {"pad.b", "B Button"}, {"pad.x", "X Button"}, {"pad.y", "Y Button"},
    {"pad.back", "Back Button"}, {"pad.guide", "Guide Button"}, {"pad.start", "Start Button"},
    {"pad.left_shoulder", "Left Bumper"}, {"pad.right_shoulder", "Right Bumper"},
    {"pad.left_stick_button", "Left Stick Click"}, {"pad.right_stick_button", "Right Stick Click"},
    {"pad.dpad", "D-Pad"}, {"pad.up", "D-Pad Up"}, {"pad.down", "D-Pad Down"},
    {"pad.left", "D-Pad Left"}, {"pad.right", "D-Pad Right"},
    {"pad.left_x", "Left Stick X"}, {"pad.left_y", "Left Stick Y"},
    {"pad.right_x", "Right Stick X"}, {"pad.right_y", "Right Stick Y"},
};
// clang-format on

static const char *format_name(const char *name, ph_arena *arena) {
    for (size_t i = 0; i < PH_COUNT(labels); i++) {
        if (text_equal(labels[i].name, name)) return labels[i].label;
    }
    char *label = ph_arena_format(arena, "%s", name + (text_starts_with(name, "pad.") ? 4 : 0));
    for (char *c = label; *c; c++) {
        if (*c == '_' || *c == '.') *c = ' ';
        if ((c == label || c[-1] == ' ') && *c >= 'a' && *c <= 'z') *c = (char)(*c - 'a' + 'A');
    }
    return label;
}

// Keycaps show capitals. This covers the letters of Latin-1, Greek and Cyrillic.
static uint32_t to_capital(uint32_t c) {
    if (c >= 0x450 && c <= 0x45f) return c - 0x50;
    const bool is_small = (c >= 0xe0 && c <= 0xfe && c != 0xf7) ||
                          (c >= 0x3b1 && c <= 0x3c9 && c != 0x3c2) || (c >= 0x430 && c <= 0x44f);
    return is_small ? c - 0x20 : c;
}

// Latin, Greek and Cyrillic, which the font has.
static bool is_drawable(uint32_t character) {
    return (character > 0x20 && character < 0x7f) || (character > 0xa0 && character < 0x250) ||
           (character >= 0x386 && character < 0x500);
}

static const char *format_character(uint32_t character, ph_arena *arena) {
    character = to_capital(character);
    if (character >= 0x80)
        return ph_arena_format(arena, "%c%c", 0xc0 | character >> 6, 0x80 | (character & 0x3f));
    // A comma, a period and a slash are spelled out, since they also separate the keys of a label.
    const char *us_key = strchr(us_characters, (int)character);
    return us_key ? format_name(
                        get_control_name(FIRST_CHARACTER_KEY + (uint32_t)(us_key - us_characters)),
                        arena)
                  : ph_arena_format(arena, "%c", character);
}

static const char *format_control(const key_layout *layout, const char *name, ph_arena *arena) {
    for (uint32_t i = 0; us_characters[i]; i++) {
        const uint32_t control = FIRST_CHARACTER_KEY + i;
        if (us_characters[i] != ' ' && text_equal(get_control_name(control), name) &&
            is_drawable(layout->characters[control]))
            return format_character(layout->characters[control], arena);
    }
    return format_name(name, arena);
}

// "wasd" spells its keys, so it becomes "ZQSD" on a French keyboard.
static const char *format_wasd(const key_layout *layout, ph_arena *arena) {
    const char *keys[] = {"w", "a", "s", "d"}, *separator = "";
    for (size_t i = 0; i < PH_COUNT(keys); i++) {
        keys[i] = format_control(layout, keys[i], arena);
        if (keys[i][utf8_get_length(keys[i])]) separator = "/";
    }
    return ph_arena_format(arena, "%s%s%s%s%s%s%s", keys[0], separator, keys[1], separator, keys[2],
                           separator, keys[3]);
}

const char *key_layout_format_bind(const key_layout *layout, const char *text, ph_arena *arena) {
    if (text_equal(text, "wasd")) return format_wasd(layout, arena);
    const size_t length = strcspn(text, "/");
    const char *first = format_control(layout, ph_arena_text(arena, text, length), arena);
    if (!text[length]) return first;
    return ph_arena_format(arena, "%s/%s", first,
                           key_layout_format_bind(layout, text + length + 1, arena));
}
