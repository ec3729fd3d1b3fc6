// Arrays and lists as sequences of items. An item of a two-dimensional array is one of its rows.
#ifndef PH_FIELD_SHAPE_H
#define PH_FIELD_SHAPE_H

#include <playhead/type.h>

static inline bool field_is_string(const ph_field *field) {
    return field->type->kind == PH_KIND_CHAR && field->count > 0 && field->row_length == 0;
}

// Whether the field's value is an array.
static inline bool field_is_sequence(const ph_field *field) {
    return field->is_list || (field->count > 0 && !field_is_string(field));
}

// Returns the item count of a fixed array.
static inline uint32_t field_get_length(const ph_field *field) {
    return field->row_length > 0 ? field->count / field->row_length : field->count;
}

// Returns the description of one item of a sequence.
static inline ph_field field_get_item(const ph_field *field) {
    ph_field item = *field;
    item.count = field->row_length;
    item.row_length = 0;
    item.is_list = false;
    return item;
}

#endif
