// Source locations that open in the user's code editor.
#ifndef PH_SOURCE_LINKS_H
#define PH_SOURCE_LINKS_H

#include "editor/editor_state.h"

typedef struct source_location {
    const char *file; // "" if there is none
    ph_place place;
} source_location;

// Returns the first `file:line` or `file:line:column` in `text` whose file exists.
source_location source_find_in_text(editor *e, const char *text);
// Also works while no project is loaded.
void source_open(editor *e, source_location location);
// Makes a widget open `location`, if there is one, and gives it a tooltip.
void source_handle_interaction(editor *e, ui_interaction interaction, source_location location);
// Cuts the text of `location`, if there is one, from the left of `row`, and draws it as a link.
void source_draw_label(editor *e, source_location location, ui_rect *row, bool is_hovered);
// Draws a list's row for `frame`.
void stack_frame_draw(editor *e, const char *name, const ph_stack_frame *frame, ui_rect rect);
// Opens the dialog for the preference `code_editor`.
void source_choose_editor(editor *e);

#endif
