// Finds the first difference between two states of a world, for error messages.
#include "core/tables/tables.h"

#include "base/strings.h"
#include "core/reflect/field.h"

typedef struct comparison {
    tables *sides[2];
    ph_error *err;
} comparison;

static void format_value(const ph_value *value, char *text, size_t size) {
    double number;
    if (ph_value_as_number(value, &number)) {
        text_append(text, size, "%.12g", number);
    } else if (value->kind == PH_VALUE_ARRAY) {
        for (uint32_t i = 0; i < value->count; i++) {
            text_append(text, size, "%s", i == 0 ? "[" : ", ");
            format_value(&value->items[i], text, size);
        }
        text_append(text, size, "]");
    } else if (value->kind == PH_VALUE_TEXT) {
        text_append(text, size, "\"%s\"", value->text);
    } else {
        text_append(text, size, "%s",
                    value->kind != PH_VALUE_BOOL ? "none"
                    : value->boolean             ? "true"
                                                 : "false");
    }
}

static bool report_difference(const comparison *c, const ph_field *field,
                              const uint8_t *const data[2]) {
    char texts[2][120] = {"", ""};
    ph_arena arena = {0};
    for (int side = 0; side < 2; side++) {
        const reflect_heap heap = tables_make_heap(c->sides[side]);
        const ph_value value = reflect_write_field(&heap, field, data[side], &arena);
        format_value(&value, texts[side], sizeof texts[side]);
    }
    ph_arena_free(&arena);
    ph_error_set(c->err, PH_DIVERGED, "was %s, and is now %s", texts[0], texts[1]);
    return true;
}

// The key is built from its innermost part outwards.
static bool prefix_key(ph_error *err, const char *part) {
    char key[sizeof err->key];
    text_format(key, sizeof key, "%s%s%s", part, part[0] && err->key[0] ? "." : "", err->key);
    TEXT_COPY(err->key, key);
    return true;
}

static bool field_differs(const comparison *c, const ph_field *field, const uint8_t *a,
                          const uint8_t *b);

static bool element_differs(const comparison *c, const ph_type *type, const uint8_t *a,
                            const uint8_t *b) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field_differs(c, field, a + field->offset, b + field->offset))
            return prefix_key(c->err, field->flags & PH_INLINE ? "" : field->key);
    }
    if (type->kind == PH_KIND_STRUCT) return false;
    const bool same =
        type->kind == PH_KIND_TEXT
            ? text_equal(tables_get_text(c->sides[0], *(const ph_text *)a),
                         tables_get_text(c->sides[1], *(const ph_text *)b))
            : memcmp(a, b,
                     type->kind == PH_KIND_OBJECT ? offsetof(ph_object, session) : type->size) == 0;
    return !same && report_difference(c, &(ph_field){.type = type}, (const uint8_t *[]){a, b});
}

static bool field_differs(const comparison *c, const ph_field *field, const uint8_t *a,
                          const uint8_t *b) {
    if (field_is_string(field)) {
        return strncmp((const char *)a, (const char *)b, field->count) != 0 &&
               report_difference(c, field, (const uint8_t *[]){a, b});
    }
    if (!field_is_sequence(field)) return element_differs(c, field->type, a, b);
    uint32_t counts[2] = {field_get_length(field), field_get_length(field)};
    if (field->is_list) {
        a = tables_list_read(c->sides[0], field->type, *(const ph_list *)a, &counts[0]);
        b = tables_list_read(c->sides[1], field->type, *(const ph_list *)b, &counts[1]);
    }
    if (counts[0] != counts[1]) {
        ph_error_set(c->err, PH_DIVERGED, "had %u items, and now has %u", counts[0], counts[1]);
        return true;
    }
    const ph_field item = field_get_item(field);
    for (uint32_t i = 0; i < counts[0]; i++) {
        const size_t offset = (size_t)i * field_get_size(&item);
        if (!field_differs(c, &item, a + offset, b + offset)) continue;
        char index[16];
        text_format(index, sizeof index, "%u", i);
        return prefix_key(c->err, index);
    }
    return false;
}

bool tables_column_differs(tables *a, tables *b, uint32_t column, uint32_t *row, ph_error *err) {
    const store_column *x = a->store.columns.items[column];
    const store_column *y = b->store.columns.items[column];
    if (x->role == COLUMN_DERIVED || x->role == COLUMN_LISTS || column == COLUMN_TEXT) return false;
    const comparison c = {{a, b}, err};
    const ph_type *type = x->role == COLUMN_FLAGS ? &ph_type_uint8_t : x->type;
    const uint32_t rows = PH_MAX(x->chunk_count, y->chunk_count) << x->shift;
    for (*row = 0; *row < rows; ++*row) {
        // A row larger than `store_zeros` cannot be read if its chunk is unallocated.
        const bool readable =
            x->row_size <= STORE_CHUNK_BYTES ||
            (store_get_chunk(&a->store, column, *row) && store_get_chunk(&b->store, column, *row));
        if (!readable || !element_differs(&c, type, store_read(&a->store, column, *row),
                                          store_read(&b->store, column, *row)))
            continue;
        if (x->role == COLUMN_FLAGS)
            ph_error_set(err, PH_DIVERGED, "was added, removed or enabled in only one of the runs");
        return true;
    }
    return false;
}
