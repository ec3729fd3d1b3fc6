// Draws the results of the `inspect` and `tunables` commands as editable fields.
#ifndef PH_FORM_VIEW_H
#define PH_FORM_VIEW_H

#include "editor/editor_state.h"

// One row of a section, with the data needed to set it.
typedef struct form_field {
    ph_value targets; // one for each of the row's values
    const ph_value *row;
    const ph_value *array_row; // the row of the enclosing array, or else `row`
    const char *name;          // of its widget
} form_field;

// Draws in the current area, below the previous item.
void form_draw(editor *e, const ph_value *result);
// Gives `rect` the context menu of the field, or of one axis. A later one takes a click from an
// earlier one.
void form_draw_field_menu(editor *e, const form_field *field, int axis, ui_rect rect);

// "half_height" is shown as "Half height".
const char *format_key_label(ph_arena *arena, const char *key);

// form_fields.c

// Draws the widget for the field's type.
void field_draw(editor *e, const form_field *field, ui_rect rect);
// Sets the value, or one axis of it, on every target. A drag `merges` into one undo step.
enum { ALL_AXES = -1 };
void field_set(editor *e, const form_field *field, int axis, ph_value value, bool merges);
// Removes the list item that the row shows.
void field_remove_item(editor *e, const form_field *field);
// Returns the last target's value.
ph_value field_get_value(const form_field *field);
// Converts a linear colour.
ui_color get_swatch_color(const ph_value *value);
// Formats a value briefly, for a table or tooltip.
const char *summarize_value(ph_arena *arena, const ph_value *value);

#endif
