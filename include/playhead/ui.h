// A game's 2D interface: panels, images, text and controls, drawn again each tick or frame.
//
// It is presentation, like all of <playhead/draw.h>. A button reaches the game only by pressing one
// of its actions, so a recording holds what was chosen, and not where the pointer was.
#ifndef PLAYHEAD_UI_H
#define PLAYHEAD_UI_H

#include <playhead/frame.h>
#include <playhead/world.h>

/// Of every screen, in the units of a box.
#define PH_UI_HEIGHT 720.0f

enum {
    PH_MAX_PANELS = 1 << 12,
    PH_MAX_CONTROLS = 256,
    PH_MAX_MENU_CONTROLS = 24,
};

// clang-format off
/// A rectangle in its parent, which is the screen or the current group:
/// {.anchor = {1, 0}, .offset = {-20, 20}} is 20 in from the top right corner.
PH_BUILTIN_STRUCT(ph_ui_box,
    // a point of the parent and the same point of the box; (0, 0) is the top left
    PH_FIELD(ph_vec2, anchor),
    PH_FIELD(ph_vec2, offset), // from the one to the other, with y down
    PH_FIELD(ph_vec2, size),   // may be negative where `fill` is above 0
    PH_FIELD(ph_vec2, fill));  // the fraction of the parent's size that is added to `size`

PH_BUILTIN_STRUCT(ph_ui_style,
    PH_FIELD(ph_color, color), // zero: white for text and images, and near black for a plain panel
    PH_FIELD(float, fade),              // 1 is invisible
    PH_FIELD(float, radius),            // of a panel's corners
    PH_FIELD(ph_material_id, material), // the skin: a panel's texture and border, or a text's fonts
    PH_FIELD(ph_vec4, region),          // of that texture, as in ph_look
    PH_FIELD(ph_overflow, overflow));   // of text
// clang-format on

/// The box that covers its parent.
#define PH_UI_FILL (PH_LITERAL_(ph_ui_box){{0, 0}, {0, 0}, {0, 0}, {1, 1}})

// What is drawn later lies on top. `style` may be NULL.

/// A panel with a side of 0 is empty.
PH_API ph_status ph_ui_panel(ph_world *world, ph_ui_box box, const ph_ui_style *style);
/// UTF-8. `box.size.y` is the height of a line; 0: 32. If the box has a width, the style's
/// `overflow` fits the text to it.
PH_API ph_status ph_ui_text(ph_world *world, ph_ui_box box, const ph_ui_style *style,
                            const char *format, ...) PH_PRINTF(4, 5);
/// Returns the size of what ph_ui_text would draw. For frame callbacks only, so that no font can
/// change a run.
PH_API ph_vec2 ph_ui_measure_text(ph_world *world, ph_ui_box box, const ph_ui_style *style,
                                  const char *format, ...) PH_PRINTF(4, 5);

/// How a group positions its children: the panels, texts, controls and groups in it.
typedef enum ph_layout {
    PH_LAYOUT_FREE,   // each by its own anchor
    PH_LAYOUT_ROW,    // from left to right, each with its own width
    PH_LAYOUT_COLUMN, // from top to bottom, each with its own height
    PH_LAYOUT_GRID,   // row by row, each with the next of equal cells as its parent
} ph_layout;

typedef struct ph_ui_group {
    ph_layout layout;
    uint32_t columns, rows; // the cells of a grid that fit the group; 0: 1. More rows follow below
    float gap;              // between children
    float padding;          // inside each edge
    ph_vec2 scroll;         // moves the children left and up
    bool clips;             // nothing is drawn, hovered or clicked outside the group
    /// Bit N lets player N operate its controls. Each distinct mask has its own focus. 0: as in the
    /// parent, or everyone.
    uint32_t players;
} ph_ui_group;

/// Makes `box` the parent of what is drawn until ph_ui_end. `group` may be NULL. Call ph_ui_end
/// also after a failure; the children are then hidden.
PH_API ph_status ph_ui_begin(ph_world *world, ph_ui_box box, const ph_ui_group *group);
PH_API ph_status ph_ui_end(ph_world *world);

/// Something that the player works with the mouse, keys or a pad. Give one of `action`, `setting`
/// and `rebind`.
typedef struct ph_control {
    const char *text;
    const char *action;  // a button, which holds this action for one tick
    float value;         // what an axis is then held at, so that one action can serve a list; 0: 1
    const char *setting; // a slider or a choice for this key of ph_settings
    const char *rebind;  // shows this action's binds, and asks for another
    ph_color color;      // while it has the focus; zero: amber
    bool pointer_only;   // it leaves keys and pads to the game, as a button of a HUD should
    bool invisible;      // the game draws it instead, so it needs no `text`
    ph_material_id material;  // the skin of its panel and its text
    const char *focus_action; // an axis, which is held at `value` while this has the focus
} ph_control;

/// Outside a group, a control is drawn on top of everything else. A side with no size and no fill
/// is that of 420 by 48.
PH_API ph_status ph_ui_control(ph_world *world, ph_ui_box box, const ph_control *control);

typedef struct ph_control_state {
    bool focused;
    bool hovered; // the pointer is over it
    bool pressed; // the mouse button is down on it
} ph_control_state;

/// The state of the latest frame's control that has the same action, setting or rebind and the same
/// `value`, for the current group's `players`. For frame callbacks only; a tick reads
/// `focus_action`.
PH_API ph_control_state ph_ui_get_state(ph_world *world, const ph_control *control);
/// The current bind of `action` as `player` would name it, such as "Left Shift". For frame
/// callbacks only. The text is valid until the callback returns, and empty if there is no bind.
PH_API const char *ph_ui_get_bind_label(ph_world *world, uint32_t player, const char *action);

typedef struct ph_menu {
    const char *title;                         // may be NULL
    ph_control controls[PH_MAX_MENU_CONTROLS]; // up to the first with no text
    ph_color color;                            // for those that give none
    float width;                               // of the controls; 0: 420
    ph_material_id material;                   // the skin of the panel and the title
    ph_material_id control_material;           // for the controls that give none
} ph_menu;

/// Dims its parent, and draws a panel in its middle with the title and a column of the controls.
PH_API ph_status ph_ui_menu(ph_world *world, const ph_menu *menu);

#endif
