// Searchable lists and modal dialogs, on Dear ImGui's popups.
#ifndef PH_POPUPS_H
#define PH_POPUPS_H

#include "editor/widgets/imgui_bridge.h"

#include <playhead/value.h>

typedef struct editor editor;

typedef struct chooser {
    const char *name;
    bool opens;       // in this frame
    ui_rect anchor;   // it opens below this
    const char *hint; // of the search field; NULL: it has none
    ph_value choices; // strings, unless `kind` is set
    const char *kind; // lists the scene's names, or the project's files, of this kind
    bool lists_files;
    bool is_loading;     // `choices` is incomplete
    bool offers_none;    // adds the choice ""
    bool offers_search;  // adds the search text as a choice, if nothing matches it
    const char *current; // marked with a check; may be NULL
} chooser;
// Call in every frame. Returns the choice in the frame in which it is made, and otherwise NULL.
const char *chooser_draw(editor *e, const chooser *c);

enum { MAX_DIALOG_BUTTONS = 2 };

// Escape and Cancel close it without a callback. Enter presses the first button.
typedef struct dialog {
    const char *title, *message;
    const char *text;                        // the text field's initial value; NULL: it has none
    const char *buttons[MAX_DIALOG_BUTTONS]; // static strings
    const char *file_kind; // static; if set, it is a chooser of such files with `text` checked
    bool accepts_any_path; // the chooser also takes a typed path that it does not list
    ph_value subject;
    // `text` is the file, the text field's value, or else the button's label.
    void (*on_submit)(editor *e, const ph_value *subject, const char *text);
} dialog;
// Copies `d`, which opens in the next frame.
void dialog_open(editor *e, const dialog *d);
// Call first in a frame, so that the widget map has the panels as blocked.
void dialog_draw(editor *e, ui_rect screen);

// Cuts a button from the right of `row`. Returns true if it is clicked.
bool dialog_draw_button(ui_rect *row, const char *text, ui_color fill);

// Whether any popup, including a menu, takes the keyboard.
bool popup_is_open(const editor *e);

// The state of the one open popup.
typedef struct popup_state {
    dialog dialog;
    ph_arena dialog_arena;
    bool dialog_opens;
    struct popup_input {
        char text[256];
        bool has_focused;
        bool submits; // Enter was pressed, and the choices are still loading
        int32_t highlight;
        uint32_t visible_count; // in the previous frame
    } input;
    float color[3], brightness; // of the colour picker
} popup_state;

#endif
