// Internal to reflection: numeric fields, range checks and dotted keys.
#ifndef PH_FIELD_H
#define PH_FIELD_H

#include "base/field_shape.h"
#include "base/suggestions.h"
#include "core/reflect/reflect.h"

#include <string.h>

static inline uint32_t field_element_count(const ph_field *field) {
    return field->count > 0 ? field->count : 1;
}

static inline uint32_t field_get_size(const ph_field *field) {
    return field->is_list ? (uint32_t)sizeof(ph_list)
                          : field->type->size * field_element_count(field);
}

// The number of floats in a vector or colour type.
static inline uint32_t type_component_count(const ph_type *type) {
    return type->size / sizeof(float);
}

// For PH_KIND_INT, PH_KIND_UINT and PH_KIND_ENUM.
int64_t integer_load(const ph_type *type, const void *data);
void integer_store(const ph_type *type, void *data, int64_t integer);

// Checks `number` against the field's range and the limits of its type.
ph_status field_check_number(const ph_field *field, double number, ph_error *err);
// Initializes the member at `data`, which must be zeroed: that is the initial value of lists,
// handles and references.
void field_initialize(const ph_field *field, void *data);

// A dotted key as a linked list on the stack, formatted only when an error occurs.
typedef struct key_path {
    const struct key_path *parent;
    const char *key; // NULL for an array element
    uint32_t index;
} key_path;

// Formats `path` into the key of `err`, which may be NULL.
void key_path_locate(const key_path *path, ph_error *err);

// Also searches inline structs. Adds the field's offset to `offset`.
const ph_field *type_find_field(const ph_type *type, const char *key, uint32_t *offset);
// Whether `key`, which may be NULL, is the first `length` bytes of `text`.
static inline bool key_equal(const char *key, const char *text, size_t length) {
    return key && strncmp(key, text, length) == 0 && !key[length];
}
// The field whose key, or else whose former key, is the first `length` bytes of `part`; or NULL.
const ph_field *type_match_field(const ph_type *type, const char *part, size_t length);
// The element type that one part of a dotted key leads to. An array's index leads to `type` itself.
const ph_type *type_follow_key(const ph_type *type, const char *part, size_t length);
void type_suggest_keys(const ph_type *type, suggestion *s);

// Only validates if `data` is NULL. `err` receives the first error.
ph_status field_read(const reflect_heap *heap, const char *key, const ph_field *field, void *data,
                     const ph_value *value, bool live, ph_error *err);

#endif
