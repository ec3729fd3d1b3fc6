// The bridge to Dear ImGui, with no editor logic. Lengths are in points from the window's top left.
// Strings are UTF-8, and are never format strings.
//
// To add a widget, wrap it here and end with report_item, so that tests can find it by name.
#ifndef PH_IMGUI_BRIDGE_H
#define PH_IMGUI_BRIDGE_H

#include <SDL.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t ui_color; // 0xRRGGBBAA, in sRGB

typedef struct ui_point {
    float x, y;
} ui_point;

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

typedef enum ui_font {
    UI_REGULAR,
    UI_STRONG,
    UI_MONO,
    UI_HEADING,
    UI_SMALL,
    UI_FONT_COUNT
} ui_font;

typedef struct ui_desc {
    SDL_Window *window;
    SDL_GLContext gl;
    float zoom; // SDL coordinates per point
    void *context;
    // Called for each visible area and widget. `name` is NULL for an area.
    void (*report)(void *context, const char *area, const char *name, ui_rect rect, bool enabled);
} ui_desc;

bool ui_open(const ui_desc *desc);
void ui_close(void);
void ui_handle_event(const SDL_Event *event);

// Returns the whole window.
ui_rect ui_begin_frame(void);
// Draws into the bound framebuffer, and covers all of it.
void ui_end_frame(void);
// Whether the next frame would differ even without a new event.
bool ui_needs_redraw(void);
// Whether a text field has keyboard focus.
bool ui_is_typing(void);
void ui_stop_typing(void);
// Whether an open popup or a dragged widget has captured the pointer.
bool ui_captures_pointer(void);

// Layout. Functions without a rectangle place their item below the previous one.

// An area clips and scrolls its contents. Returns its inner rectangle.
ui_rect ui_begin_area(const char *name, ui_rect rect, ui_color background, float padding);
void ui_end_area(void);
// Reserves and returns a rectangle. A width of 0 spans the area.
ui_rect ui_reserve(ui_point size);

// Moves the layout cursor to `y`.
void ui_continue_below(float y);

typedef struct ui_rows {
    uint32_t first, end; // those in view
    ui_rect rect;        // of row 0, which may be far out of view
} ui_rows;
// Makes the area as long as `count` rows. With `follow`, an area at its end stays at its end.
ui_rows ui_list(uint32_t count, float row_height, bool follow);

// Scrolls the area by the minimum needed to show `rect`.
void ui_scroll_to(ui_rect rect);

// Popups. One is open at a time, sized to its contents. It closes on Escape, on a click elsewhere
// unless it is modal, and when a frame does not begin it. `name` is local to the current area.

// The popup opens below `anchor`, or where it fits, and is at least as wide.
void ui_open_popup(const char *name, ui_rect anchor);
bool ui_popup_is_open(const char *name);
bool ui_has_popup(void);
// If these return true, the popup is the current area until ui_end_popup.
bool ui_begin_popup(const char *name);
bool ui_begin_modal(const char *name);
void ui_end_popup(bool closes);

// Returns true, and closes the popup, when clicked. The caller draws an icon in `icon_rect`.
bool ui_menu_item(const char *name, const char *title, const char *shortcut, bool enabled,
                  ui_rect *icon_rect);
void ui_menu_separator(void);

bool ui_enter_pressed(void);
// Returns 1 if Down was pressed, -1 for Up, and otherwise 0.
int ui_get_arrow_step(void);

// Widgets. A name must be unique in its area.

typedef struct ui_interaction {
    bool hovered, is_pressed, clicked; // these seven are false while it is disabled
    bool pressed, double_clicked, right_clicked, dragged;
    bool tooltip_due; // hovered long enough for a tooltip
    ui_point drag;    // while held: how far it must move to stay under the pointer
    ui_point pointer; // where the pointer is
    ui_point wheel;   // in notches, while hovered
    bool shift_down, ctrl_down;
} ui_interaction;

// An invisible button, for the caller to draw.
ui_interaction ui_invisible_button(const char *name, ui_rect rect, bool enabled);
// Reports the rectangle of a widget that the caller hit-tests itself, for tests.
void ui_report(const char *name, ui_rect rect);
// Returns true when the text changed.
bool ui_text_field(const char *name, ui_rect rect, const char *hint, char *text, size_t size);

typedef enum ui_edit {
    UI_IDLE,
    UI_EDITING,        // active, with no new value
    UI_ENTERED,        // a typed value, or the first of a drag
    UI_DRAG_CONTINUED, // each later one
    UI_CANCELLED,
} ui_edit;

// Like ui_text_field, but reports a value only when editing ends. `text` has UI_MAX_TEXT bytes.
enum { UI_MAX_TEXT = 1024 };
ui_edit ui_text_entry(const char *name, ui_rect rect, char *text);

typedef struct ui_number {
    double value;
    double step, min, max;    // `step` is per point dragged; the caller validates typed values
    const char *display_text; // shown when not editing; must not contain %
    bool is_dragged;          // set with a new value: it was not typed
} ui_number;
// Dragged sideways, or clicked and typed into. The caller draws its background.
ui_edit ui_number_field(const char *name, ui_rect rect, ui_number *number);
// Hue, saturation and value, of a colour in sRGB.
ui_edit ui_color_picker(const char *name, float width, float color[3]);
// Gives keyboard focus to the next text field or entry.
void ui_focus_next(void);

// Wraps at the width of the area, or at a fixed width in a tooltip.
void ui_paragraph(const char *text, ui_font font, ui_color color);
void ui_same_line(void);
void ui_begin_tooltip(void);
void ui_end_tooltip(void);

typedef enum ui_pointer { UI_POINTER_RESIZE_X, UI_POINTER_RESIZE_Y } ui_pointer;
bool ui_pointer_is_down(void);
// Ignores drags and respects the current area's clipping.
bool ui_pointer_is_in(ui_rect rect);
// Whether the right button was released in `rect` of the current area, over any widget.
bool ui_is_right_clicked(ui_rect rect);
// Sets the cursor shape for this frame.
void ui_set_pointer(ui_pointer pointer);

// Drawing, in the current area

// Restricts drawing and hovering to `rect`, until ui_pop_clip.
void ui_push_clip(ui_rect rect);
void ui_pop_clip(void);
void ui_fill(ui_rect rect, ui_color color, float rounding);
// The outline lies inside `rect`.
void ui_outline(ui_rect rect, ui_color color, float rounding, float thickness);
void ui_disc(ui_point centre, float radius, ui_color color);
// `points` must be convex and clockwise.
void ui_polygon(const ui_point *points, uint32_t count, ui_color color);
void ui_stroke(const ui_point *points, uint32_t count, ui_color color, float thickness);
// A GL texture whose bottom row comes first.
void ui_image(uint32_t texture, ui_rect rect);
ui_point ui_measure(const char *text, ui_font font);
// Draws one line at the left of `rect`, centred on its height. Truncates it with "…", and returns
// true, if it does not fit.
bool ui_label(ui_rect rect, const char *text, ui_font font, ui_color color);

#ifdef __cplusplus
}
#endif

#endif
