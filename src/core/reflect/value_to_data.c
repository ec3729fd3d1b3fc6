// Reads values into described data. All input is validated against its type here.
#include "core/reflect/field.h"

#include "base/integer_values.h"
#include "base/strings.h"
#include "core/reflect/parameter_table.h"

enum { MAX_LIST_ITEMS = 1 << 22 };

typedef struct read_context {
    const reflect_heap *heap;
    ph_problems *problems; // NULL: only `first` is kept
    const char *file;
    bool live;
    bool requires_keys; // a table must give its required keys
    bool stored;        // written by earlier code, whose type may have had another layout
    bool failed;
    ph_error error; // the one being reported
    ph_error *first;
} read_context;

// Records `r->error`, which the caller has just set.
static void record_error(read_context *r, const key_path *path, ph_place place) {
    ph_error_locate(&r->error, r->file, place, NULL);
    key_path_locate(path, &r->error);
    if (r->problems) ph_problems_add(r->problems, PH_ERROR, &r->error);
    if (r->first && !r->failed) *r->first = r->error;
    r->failed = true;
}

static void report_wrong_type(read_context *r, const key_path *path, const ph_value *value,
                              const char *expected) {
    char actual[96] = "nothing";
    switch (value->kind) {
    case PH_VALUE_NONE: break;
    case PH_VALUE_BOOL: TEXT_COPY(actual, value->boolean ? "true" : "false"); break;
    case PH_VALUE_INTEGER:
        text_format(actual, sizeof actual, "%lld", (long long)value->integer);
        break;
    case PH_VALUE_NUMBER: text_format(actual, sizeof actual, "%.10g", value->number); break;
    case PH_VALUE_TEXT: text_format(actual, sizeof actual, "the text \"%s\"", value->text); break;
    case PH_VALUE_ARRAY: text_format(actual, sizeof actual, "an array of %u", value->count); break;
    case PH_VALUE_TABLE: TEXT_COPY(actual, "a table"); break;
    }
    ph_error_set(&r->error, PH_WRONG_TYPE, "got %s, expected %s", actual, expected);
    record_error(r, path, value->place);
}

static bool read_number(read_context *r, const key_path *path, const ph_field *field,
                        const ph_value *value, double *number) {
    if (!ph_value_as_number(value, number)) {
        const bool quoted = value->kind == PH_VALUE_TEXT && value->text[0] &&
                            !value->text[strspn(value->text, "0123456789+-.,e ")];
        report_wrong_type(r, path, value,
                          quoted ? "a number, with no quotes and a point before any decimals"
                                 : "a number");
        return false;
    }
    if (field_check_number(field, *number, &r->error) == PH_OK) return true;
    record_error(r, path, value->place);
    return false;
}

static void read_integer(read_context *r, const key_path *path, const ph_field *field, void *data,
                         const ph_value *value) {
    const bool is_unsigned = field->type->kind == PH_KIND_UINT;
    const uint64_t large = is_unsigned ? parse_large_integer(value) : 0;
    ph_value rounded;
    if (large > 0) {
        rounded = ph_value_number((double)large);
        rounded.place = value->place;
        value = &rounded;
    }
    double number;
    if (!read_number(r, path, field, value, &number)) return;
    if (value->kind == PH_VALUE_NUMBER &&
        (number != floor(number) || (!is_unsigned && fabs(number) > 0x1p62))) {
        report_wrong_type(r, path, value, "a whole number");
    } else if (data) {
        const int64_t integer =
            value->kind == PH_VALUE_INTEGER ? value->integer : integer_from_number(number);
        integer_store(field->type, data, large > 0 ? (int64_t)large : integer);
    }
}

static bool read_axes(read_context *r, const key_path *path, const ph_field *field, uint32_t count,
                      const ph_value *value, float axes[4]) {
    double number;
    const bool uniform = field->flags & PH_UNIFORM;
    // A scalar 0 is accepted as the zero vector.
    if (ph_value_as_number(value, &number) && (uniform || number == 0)) {
        if (!read_number(r, path, field, value, &number)) return false;
        for (uint32_t i = 0; i < count; i++) axes[i] = (float)number;
        return true;
    }
    if (value->kind != PH_VALUE_ARRAY || (value->count != count && !r->stored)) {
        char expected[128];
        const bool too_many = value->kind == PH_VALUE_ARRAY && value->count > count;
        text_format(expected, sizeof expected, "%san array of %u numbers%s",
                    uniform ? "a number or " : "", count,
                    too_many ? " (decimals take a point, as a comma starts another number)" : "");
        report_wrong_type(r, path, value, expected);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        number = field->initial[i];
        if (i < value->count && !read_number(r, path, field, &value->items[i], &number))
            return false;
        axes[i] = (float)number;
    }
    return true;
}

static void read_option(read_context *r, const key_path *path, const ph_type *type, void *data,
                        const ph_value *value) {
    const char *input = value->kind == PH_VALUE_TEXT ? value->text : "";
    for (uint32_t i = 0; i < type->option_count; i++) {
        if (!text_equal(type->options[i], input)) continue;
        if (data) integer_store(type, data, i);
        return;
    }
    suggestion s = {.input = input};
    for (uint32_t i = 0; i < type->option_count; i++)
        suggestion_add_candidate(&s, type->options[i]);
    if (value->kind == PH_VALUE_TEXT) {
        suggestion_error(&s, PH_UNKNOWN_NAME, "choice", &r->error);
        record_error(r, path, value->place);
    } else {
        char expected[sizeof s.known + 32];
        text_format(expected, sizeof expected, "one of these, in quotes: %s", s.known);
        report_wrong_type(r, path, value, expected);
    }
}

static bool resolve_in_scope(const reflect_heap *heap, const char *name, void *data) {
    for (size_t length = heap->scope ? strlen(heap->scope) : 0; length > 0; length--) {
        if (heap->scope[length - 1] != '/') continue;
        char scoped[2048];
        text_format(scoped, sizeof scoped, "%.*s%s", (int)length, heap->scope, name);
        if (heap->resolve(heap->tables, &ph_type_ph_object, scoped, data, NULL) == PH_OK)
            return true;
    }
    return false;
}

static void read_name(read_context *r, const key_path *path, const ph_type *type, void *data,
                      const ph_value *value) {
    // TOML has no null, so "" in an array means no reference.
    const bool is_empty_item = !path->key && value->kind == PH_VALUE_TEXT && !value->text[0];
    if (value->kind == PH_VALUE_NONE || is_empty_item) {
        if (data) memset(data, 0, type->size);
    } else if (value->kind != PH_VALUE_TEXT) {
        report_wrong_type(r, path, value,
                          type->kind == PH_KIND_TEXT ? "text in quotes" : "a name in quotes");
    } else if (type->kind == PH_KIND_OBJECT && resolve_in_scope(r->heap, value->text, data)) {
        return;
    } else if (r->heap->resolve(r->heap->tables, type, value->text, data, &r->error) != PH_OK) {
        if (!r->stored || type->kind == PH_KIND_TEXT) record_error(r, path, value->place);
        if (r->stored && data) memset(data, 0, type->size);
    }
}

static void read_string(read_context *r, const key_path *path, const ph_field *field, char *data,
                        const ph_value *value) {
    if (value->kind != PH_VALUE_TEXT) {
        report_wrong_type(r, path, value, "text in quotes");
    } else if (strlen(value->text) >= field->count) {
        ph_error_set(&r->error, PH_TOO_BIG, "got %zu bytes of text, expected at most %u",
                     strlen(value->text), field->count - 1);
        record_error(r, path, value->place);
    } else if (data) {
        memset(data, 0, field->count);
        memcpy(data, value->text, strlen(value->text) + 1);
    }
}

static void read_table(read_context *r, const key_path *path, const ph_type *type, uint8_t *data,
                       const ph_value *table, const char *const *other_keys);

static void read_element(read_context *r, const key_path *path, const ph_field *field, void *data,
                         const ph_value *value) {
    const ph_type *type = field->type;
    double number;
    float axes[4];
    switch (type->kind) {
    case PH_KIND_BOOL:
        if (value->kind != PH_VALUE_BOOL) {
            report_wrong_type(r, path, value, "true or false");
        } else if (data) {
            *(bool *)data = value->boolean;
        }
        break;
    case PH_KIND_INT:
    case PH_KIND_UINT: read_integer(r, path, field, data, value); break;
    case PH_KIND_FLOAT:
        if (!read_number(r, path, field, value, &number) || !data) break;
        if (type->size == sizeof(double)) {
            *(double *)data = number;
        } else {
            *(float *)data = (float)number;
        }
        break;
    case PH_KIND_VECTOR:
    case PH_KIND_COLOR:
        if (read_axes(r, path, field, type_component_count(type), value, axes) && data) {
            memcpy(data, axes, type->size);
        }
        break;
    case PH_KIND_ROTATION:
        if (read_axes(r, path, field, 3, value, axes) && data) {
            *(ph_quat *)data = ph_quat_from_angles(ph_v3(axes[0], axes[1], axes[2]));
        }
        break;
    case PH_KIND_ENUM: read_option(r, path, type, data, value); break;
    case PH_KIND_CHAR: read_string(r, path, field, data, value); break;
    case PH_KIND_TEXT:
    case PH_KIND_OBJECT:
    case PH_KIND_REFERENCE: read_name(r, path, type, data, value); break;
    case PH_KIND_STRUCT: read_table(r, path, type, data, value, NULL); break;
    }
}

static bool accepts_items(read_context *r, const key_path *path, const ph_field *field,
                          const ph_value *value) {
    const bool any_count = field->is_list || r->stored;
    const uint32_t length = field_get_length(field);
    if (value->kind != PH_VALUE_ARRAY || (!any_count && value->count != length)) {
        char expected[32] = "an array";
        if (!field->is_list) text_append(expected, sizeof expected, " of %u", length);
        report_wrong_type(r, path, value, expected);
        return false;
    }
    if (value->count > MAX_LIST_ITEMS ||
        (size_t)value->count * field->type->size > MAX_LIST_BYTES) {
        ph_error_set(&r->error, PH_TOO_BIG, "a list holds at most %d items and %d MiB",
                     MAX_LIST_ITEMS, MAX_LIST_BYTES >> 20);
        record_error(r, path, value->place);
        return false;
    }
    return true;
}

static void read_field(read_context *r, const key_path *path, const ph_field *field, void *data,
                       const ph_value *value) {
    if (r->live && (field->flags & PH_NOT_LIVE)) {
        ph_error_set(&r->error, PH_WRONG_STATE, "can't change during play; stop first");
        record_error(r, path, value->place);
    } else if (!field_is_sequence(field)) {
        read_element(r, path, field, data, value);
    } else if (accepts_items(r, path, field, value)) {
        const bool previously_required = r->requires_keys;
        r->requires_keys |= field->is_list && !r->stored;
        uint8_t *items = data;
        if (field->is_list && data) {
            items = r->heap->list_replace(r->heap->tables, field->type, data, value->count);
        }
        const ph_field item = field_get_item(field);
        const size_t item_size = field_get_size(&item);
        const uint32_t length = field->is_list ? value->count : field_get_length(field);
        for (uint32_t i = 0; i < value->count && i < length; i++) {
            read_field(r, &(key_path){path, NULL, i}, &item, items ? items + i * item_size : NULL,
                       &value->items[i]);
        }
        r->requires_keys = previously_required;
    }
}

// In the description's order, so that the result doesn't depend on the order of a file's keys.
// Returns how many of the table's keys it used.
static uint32_t read_fields(read_context *r, const key_path *path, const ph_type *type,
                            uint8_t *data, const ph_value *table) {
    uint32_t used = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        uint8_t *member = data ? data + field->offset : NULL;
        if (field->flags & PH_RUNTIME) continue;
        if (field->flags & PH_INLINE) {
            used += read_fields(r, path, field->type, member, table);
            continue;
        }
        const key_path named = {path, field->key, 0};
        const ph_value *value = ph_value_member(table, field->key);
        if (!value && r->stored && field->former_key)
            value = ph_value_member(table, field->former_key);
        if (value) {
            read_field(r, &named, field, member, value);
            used++;
        } else if (r->requires_keys && (field->flags & PH_REQUIRED)) {
            ph_error_set(&r->error, PH_MISSING, "this key is required");
            record_error(r, &named, table->place);
        }
    }
    return used;
}

static bool contains_key(const char *key, const char *const *keys) {
    for (; keys && *keys; keys++) {
        if ((*keys)[0] == key[0] && text_equal(*keys, key)) return true;
    }
    return false;
}

static void read_parameters(read_context *r, const key_path *path, ph_parameters *parameters,
                            const ph_value *table) {
    for (const ph_member *member = table->members; member != table->members + table->count;
         member++) {
        if (parameters_set(r->heap, parameters, member->key, &member->value, &r->error) != PH_OK)
            record_error(r, &(key_path){path, member->key, 0}, member->value.place);
    }
}

static void read_table(read_context *r, const key_path *path, const ph_type *type, uint8_t *data,
                       const ph_value *table, const char *const *other_keys) {
    if (table->kind != PH_VALUE_TABLE) {
        report_wrong_type(r, path, table, "a table");
        return;
    }
    if (type == &ph_type_ph_parameters) {
        read_parameters(r, path, (ph_parameters *)data, table);
        return;
    }
    if (read_fields(r, path, type, data, table) == table->count || r->stored) return;
    for (uint32_t i = 0; i < table->count; i++) {
        const ph_member *member = &table->members[i];
        if (contains_key(member->key, other_keys) ||
            type_find_field(type, member->key, &(uint32_t){0})) {
            continue;
        }
        suggestion s = {.input = member->key};
        for (const char *const *key = other_keys; key && *key; key++)
            suggestion_add_candidate(&s, *key);
        type_suggest_keys(type, &s);
        suggestion_error(&s, PH_UNKNOWN_KEY, "key", &r->error);
        record_error(r, &(key_path){path, member->key, 0}, member->place);
    }
}

// The error is left unset, since clearing it would cost more than reading most tables.
static void init_context(read_context *r, const reflect_heap *heap, ph_problems *problems,
                         const char *file) {
    r->heap = heap;
    r->problems = problems;
    r->file = file;
    r->live = r->stored = r->failed = false;
    r->requires_keys = true;
    r->first = NULL;
}

bool reflect_read(const reflect_reader *reader, const char *prefix, const ph_type *type, void *data,
                  const ph_value *table, const char *const *other_keys) {
    read_context r;
    init_context(&r, &reader->heap, reader->problems, reader->file);
    read_table(&r, &(key_path){.key = prefix ? prefix : ""}, type, data, table, other_keys);
    return !r.failed;
}

bool reflect_read_field(const reflect_reader *reader, const char *key, const ph_field *field,
                        void *data, const ph_value *value) {
    read_context r;
    init_context(&r, &reader->heap, reader->problems, reader->file);
    read_field(&r, &(key_path){.key = key ? key : ""}, field, data, value);
    return !r.failed;
}

static ph_status read_until_error(read_context *r, const char *key, const ph_field *field,
                                  void *data, const ph_value *value, ph_error *err) {
    ph_error first;
    r->first = &first;
    read_field(r, &(key_path){.key = key}, field, data, value);
    r->first = NULL;
    if (!r->failed) return PH_OK;
    if (err) *err = first;
    return first.code;
}

ph_status field_read(const reflect_heap *heap, const char *key, const ph_field *field, void *data,
                     const ph_value *value, bool live, ph_error *err) {
    return read_until_error(&(read_context){.heap = heap, .live = live}, key, field, data, value,
                            err);
}

ph_status reflect_read_stored(const reflect_heap *heap, const ph_type *type, void *data,
                              const ph_value *table, ph_error *err) {
    return read_until_error(&(read_context){.heap = heap, .stored = true}, type->name,
                            &(ph_field){.type = type}, data, table, err);
}
