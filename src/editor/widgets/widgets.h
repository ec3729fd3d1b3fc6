// The themed controls that panels share.
#ifndef PH_WIDGETS_H
#define PH_WIDGETS_H

#include "editor/widgets/icons.h"
#include "editor/widgets/rect_layout.h"
#include "editor/widgets/theme.h"

#include <playhead/memory.h>

// An icon, a text or both.
typedef struct caption {
    icon icon;
    const char *text;
    ui_font font;
} caption;

// With a margin on each side.
float caption_measure(caption c);
void caption_draw(caption c, ui_rect rect, ui_color icon_color, ui_color text_color);

typedef struct button {
    const char *name;
    caption caption;
    const char *tip, *shortcut; // either may be NULL
    ui_color fill;              // COLOR_NONE: flat until hovered
    ui_color text_color;        // COLOR_NONE: contrasts with `fill`
    bool disabled;
} button;

// True when clicked.
bool button_draw(const button *b, ui_rect rect);
bool icon_button(const char *name, icon id, const char *tip, ui_rect rect);
// Cuts a button's width, plus spacing, from the right of `row`.
ui_rect cut_button(ui_rect *row, caption c);
// True when clicked.
bool dropdown_draw(const char *name, ui_rect rect, const char *text, ui_color color);
// `detail`, such as a shortcut, may be NULL.
void tooltip_draw(const char *text, const char *detail);
// Draws a list row's background. Buttons on the row must be submitted first.
ui_interaction row_interact(const char *name, ui_rect rect, bool selected);
// Draws a panel's empty-state message.
void placeholder_draw(ui_rect rect, const char *text);

// These cut the item's width and a space from `row`, and draw it there.
void icon_left(ui_rect *row, icon id, ui_color color);
void label_left(ui_rect *row, const char *text, ui_font font, ui_color color);
void label_right(ui_rect *row, const char *text, ui_font font, ui_color color);

ui_color get_severity_color(ph_severity severity);
// Formats `file:line:column`, omitting unknown parts.
const char *format_location(ph_arena *arena, const char *file, ph_place location);

#endif
