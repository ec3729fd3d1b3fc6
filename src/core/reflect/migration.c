#include "core/reflect/migration.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "core/reflect/field.h"

#include <float.h>

static bool has_same_shape(const ph_field *a, const ph_field *b) {
    return a->count == b->count && a->row_length == b->row_length && a->is_list == b->is_list;
}

bool reflect_has_same_layout(const ph_type *a, const ph_type *b) {
    if (a == b) return true;
    bool same = a->kind == b->kind && a->size == b->size && a->field_count == b->field_count &&
                a->option_count == b->option_count && text_equal(a->name, b->name);
    for (uint32_t i = 0; same && i < a->option_count; i++)
        same = text_equal(a->options[i], b->options[i]);
    for (uint32_t i = 0; same && i < a->field_count; i++) {
        const ph_field *x = &a->fields[i];
        const ph_field *y = &b->fields[i];
        same = text_equal(x->key, y->key) && x->offset == y->offset && has_same_shape(x, y) &&
               reflect_has_same_layout(x->type, y->type);
    }
    return same;
}

// Starts at `start_index`, since most fields keep their index.
static const ph_field *find_field(const ph_type *type, const char *key, uint32_t start_index) {
    for (uint32_t i = 0; key && i < type->field_count; i++) {
        const ph_field *field = &type->fields[(start_index + i) % type->field_count];
        if (text_equal(field->key, key)) return field;
    }
    return NULL;
}

// Matches `key` before `former_key`, which may stay in the code long after its reload.
static const ph_field *find_source_field(const ph_type *from, const ph_type *to, uint32_t index) {
    const ph_field *same = find_field(from, to->fields[index].key, index);
    return same ? same : find_field(from, to->fields[index].former_key, index);
}

typedef char type_text[128];

static const char *format_type(const ph_field *field, type_text text) {
    const char *name = field->type->name;
    if (field->is_list) {
        text_format(text, sizeof(type_text), "a list of %s", name);
    } else if (field->row_length > 0) {
        text_format(text, sizeof(type_text), "%s[%u][%u]", name, field_get_length(field),
                    field->row_length);
    } else if (field->count > 0) {
        text_format(text, sizeof(type_text), "%s[%u]", name, field->count);
    } else {
        return name;
    }
    return text;
}

typedef struct migration_context {
    const migration *migration;
    ph_error *err;
    bool failed;
} migration_context;

PH_PRINTF(3, 4)
static void reject_value(migration_context *c, const key_path *path, const char *format, ...) {
    if (c->failed) return;
    c->failed = true;
    WITH_ARGUMENTS(ph_error_vset(c->err, PH_NEEDS_RESTART, format, arguments));
    key_path_locate(path, c->err);
}

static void reject_conversion(migration_context *c, const key_path *path, const ph_field *from,
                              const ph_field *to) {
    type_text old_name, new_name;
    reject_value(c, path, "%s can't become %s", format_type(from, old_name),
                 format_type(to, new_name));
}

static bool is_number(const ph_type *type) {
    return type->kind == PH_KIND_BOOL || type->kind == PH_KIND_INT || type->kind == PH_KIND_UINT ||
           type->kind == PH_KIND_FLOAT;
}

// A long double holds every 64-bit integer exactly.
static long double number_load(const ph_type *type, const void *data) {
    if (type->kind == PH_KIND_FLOAT) {
        return type->size == sizeof(double) ? (long double)*(const double *)data
                                            : (long double)*(const float *)data;
    }
    const int64_t integer = integer_load(type, data);
    return type->kind == PH_KIND_INT ? (long double)integer : (long double)(uint64_t)integer;
}

// A double may round to a float. Any other conversion must be exact.
static bool number_store(const ph_type *type, void *data, long double number, bool may_round) {
    if (type->kind == PH_KIND_FLOAT && type->size == sizeof(double)) {
        if (!may_round && (long double)(double)number != number) return false;
        *(double *)data = (double)number;
    } else if (type->kind == PH_KIND_FLOAT) {
        if (isfinite(number) && fabsl(number) > (long double)FLT_MAX) return false;
        if (!may_round && (long double)(float)number != number) return false;
        *(float *)data = (float)number;
    } else {
        const long double values = type->kind == PH_KIND_BOOL ? 2 : ldexpl(1, 8 * (int)type->size);
        const long double minimum = type->kind == PH_KIND_INT ? -values / 2 : 0;
        if (!(number >= minimum && number < minimum + values) || floorl(number) != number)
            return false;
        integer_store(type, data, number < 0 ? (int64_t)number : (int64_t)(uint64_t)number);
    }
    return true;
}

static void migrate_option(migration_context *c, const key_path *path, const ph_type *from_type,
                           const void *from, const ph_type *to_type, void *to) {
    const uint64_t index = (uint64_t)integer_load(from_type, from);
    const char *spelling = index < from_type->option_count ? from_type->options[index] : "";
    for (uint32_t i = 0; i < to_type->option_count; i++) {
        if (!text_equal(to_type->options[i], spelling)) continue;
        integer_store(to_type, to, i);
        return;
    }
    reject_value(c, path, "it holds \"%s\", which %s no longer has", spelling, to_type->name);
}

static bool is_vector(const ph_type *type) {
    return type->kind == PH_KIND_VECTOR || type->kind == PH_KIND_COLOR;
}

static void migrate_vector(migration_context *c, const key_path *path, const ph_type *from_type,
                           const float *from, const ph_type *to_type, float *to) {
    for (uint32_t axis = type_component_count(to_type); axis < type_component_count(from_type);
         axis++) {
        if (from[axis] == 0) continue;
        reject_value(c, path, "%s has no component for its %g", to_type->name, (double)from[axis]);
        return;
    }
    memcpy(to, from, PH_MIN(from_type->size, to_type->size));
}

static void copy_same_type(const migration *m, const ph_type *type, const void *from, void *to) {
    const bool is_name = type->kind == PH_KIND_TEXT || type->kind == PH_KIND_REFERENCE;
    if (!m->crosses_scenes || (!is_name && type->kind != PH_KIND_OBJECT)) {
        memcpy(to, from, type->size);
    } else if (is_name) {
        const char *name = m->from_heap.get_name(m->from_heap.tables, type, from);
        if (name) m->to_heap.resolve(m->to_heap.tables, type, name, to, NULL);
    }
}

static void migrate_field(migration_context *c, const key_path *path, const ph_field *from_field,
                          const uint8_t *from, const ph_field *to_field, uint8_t *to);

static void migrate_element(migration_context *c, const key_path *path, const ph_type *from_type,
                            const uint8_t *from, const ph_type *to_type, uint8_t *to) {
    if (from_type->kind == PH_KIND_STRUCT && to_type->kind == PH_KIND_STRUCT) {
        for (uint32_t i = 0; i < to_type->field_count; i++) {
            const ph_field *field = &to_type->fields[i];
            const ph_field *source = find_source_field(from_type, to_type, i);
            if (!source) continue;
            migrate_field(c, &(key_path){path, field->key, 0}, source, from + source->offset, field,
                          to + field->offset);
        }
    } else if (reflect_has_same_layout(from_type, to_type)) {
        copy_same_type(c->migration, to_type, from, to);
    } else if (is_number(from_type) && is_number(to_type)) {
        const long double number = number_load(from_type, from);
        if (!number_store(to_type, to, number, from_type->kind == PH_KIND_FLOAT))
            reject_value(c, path, "it holds %.15Lg, which %s can't", number, to_type->name);
    } else if (from_type->kind == PH_KIND_ENUM && to_type->kind == PH_KIND_ENUM) {
        migrate_option(c, path, from_type, from, to_type, to);
    } else if (is_vector(from_type) && is_vector(to_type)) {
        migrate_vector(c, path, from_type, (const float *)from, to_type, (float *)to);
    } else {
        reject_conversion(c, path, &(ph_field){.type = from_type}, &(ph_field){.type = to_type});
    }
}

static bool is_text(const ph_field *field) {
    return field_is_string(field) ||
           (field->type->kind == PH_KIND_TEXT && !field->is_list && field->count == 0);
}

static void migrate_text(migration_context *c, const key_path *path, const ph_field *from_field,
                         const uint8_t *from, const ph_field *to_field, uint8_t *to) {
    const reflect_heap *heap = &c->migration->from_heap;
    char *text = field_is_string(from_field)
                     ? check_allocation(strndup((const char *)from, from_field->count))
                     : text_duplicate(heap->get_name(heap->tables, from_field->type, from));
    heap = &c->migration->to_heap;
    const bool fits = field_is_string(to_field)
                          ? strlen(text) < to_field->count
                          : heap->resolve(heap->tables, to_field->type, text, to, NULL) == PH_OK;
    if (!fits) reject_value(c, path, "its %zu bytes of text no longer fit", strlen(text));
    if (fits && field_is_string(to_field)) strncpy((char *)to, text, to_field->count);
    free(text);
}

// A fixed array may be truncated if the removed items have their initial values.
static bool are_initial(const ph_field *item, const uint8_t *items, uint32_t count) {
    const size_t size = field_get_size(item);
    uint8_t *initial = HEAP_NEW(uint8_t, size);
    field_initialize(item, initial);
    bool same = true;
    for (size_t i = 0; same && i < count; i++) same = memcmp(items + i * size, initial, size) == 0;
    free(initial);
    return same;
}

// Rows stay rows only if `other` has them too. Otherwise the elements are taken in memory order.
static ph_field get_matching_shape(const ph_field *field, const ph_field *other) {
    ph_field shape = *field;
    if (other->row_length == 0) shape.row_length = 0;
    return shape;
}

// Whether a value has only numbers, with no padding, so that its bytes migrate as they are.
static bool is_plain_data(const ph_field *field) {
    const ph_type *type = field->type;
    if (field->is_list) return false;
    if (type->kind != PH_KIND_STRUCT)
        return is_number(type) || is_vector(type) || type->kind == PH_KIND_ROTATION ||
               type->kind == PH_KIND_ENUM;
    size_t size = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!is_plain_data(&type->fields[i])) return false;
        size += field_get_size(&type->fields[i]);
    }
    return size == type->size;
}

// One value, a fixed array and a list are all sequences here, so each can become the others.
static void migrate_sequence(migration_context *c, const key_path *path, ph_field from_field,
                             const uint8_t *from, ph_field to_field, uint8_t *to) {
    const migration *m = c->migration;
    const ph_field from_item = field_get_item(&from_field);
    const ph_field to_item = field_get_item(&to_field);
    const size_t from_size = field_get_size(&from_item);
    const uint32_t to_size = field_get_size(&to_item);
    uint32_t count = PH_MAX(field_get_length(&from_field), 1);
    if (from_field.is_list) {
        from = m->from_heap.list_read(m->from_heap.tables, from_field.type, *(const ph_list *)from,
                                      &count);
    }
    const uint32_t capacity = to_field.is_list ? PH_MIN(count, MAX_LIST_BYTES / to_size)
                                               : PH_MAX(field_get_length(&to_field), 1);
    if (capacity < count &&
        (from_field.is_list ||
         !are_initial(&from_item, from + capacity * from_size, count - capacity))) {
        reject_value(c, path, "it holds %u items, and the new capacity is %u", count, capacity);
    }
    if (to_field.is_list)
        to = m->to_heap.list_replace(m->to_heap.tables, to_field.type, (ph_list *)to, capacity);
    count = PH_MIN(count, capacity);
    if (count > 0 && has_same_shape(&from_item, &to_item) && is_plain_data(&to_item) &&
        reflect_has_same_layout(from_item.type, to_item.type)) {
        memcpy(to, from, (size_t)count * to_size);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const key_path item = {path, NULL, i};
        migrate_field(c, field_is_sequence(&to_field) ? &item : path, &from_item,
                      from + i * from_size, &to_item, to + (size_t)i * to_size);
    }
}

static void migrate_field(migration_context *c, const key_path *path, const ph_field *from_field,
                          const uint8_t *from, const ph_field *to_field, uint8_t *to) {
    const bool has_rows = from_field->row_length > 0 && to_field->row_length > 0;
    if (!has_rows &&
        (from_field->type->kind == PH_KIND_CHAR || to_field->type->kind == PH_KIND_CHAR)) {
        if (is_text(from_field) && is_text(to_field)) {
            migrate_text(c, path, from_field, from, to_field, to);
        } else {
            reject_conversion(c, path, from_field, to_field);
        }
    } else if (field_is_sequence(from_field) || field_is_sequence(to_field)) {
        migrate_sequence(c, path, get_matching_shape(from_field, to_field), from,
                         get_matching_shape(to_field, from_field), to);
    } else {
        migrate_element(c, path, from_field->type, from, to_field->type, to);
    }
}

bool reflect_migrate(const migration *m, const void *from, void *to, ph_error *err) {
    migration_context c = {.migration = m, .err = err};
    migrate_element(&c, &(key_path){.key = m->to->name}, m->from, from, m->to,
                    ph_type_initialize(m->to, to));
    return !c.failed;
}

PH_PRINTF(4, 5)
static void report_change(ph_problems *report, ph_severity severity, const key_path *path,
                          const char *format, ...) {
    ph_error line;
    WITH_ARGUMENTS(ph_error_vset(&line, PH_OK, format, arguments));
    key_path_locate(path, &line);
    ph_problems_add(report, severity, &line);
}

static void report_fields(const ph_type *from, const ph_type *to, const key_path *path,
                          ph_problems *report) {
    for (uint32_t i = 0; i < to->field_count; i++) {
        const ph_field *field = &to->fields[i];
        const ph_field *source = find_source_field(from, to, i);
        const key_path named = {path, field->key, 0};
        if (!source) {
            report_change(report, PH_INFO, &named, "added, with its initial value");
            continue;
        }
        if (!text_equal(source->key, field->key))
            report_change(report, PH_INFO, &named, "renamed from %s", source->key);
        type_text old_text, new_text;
        const char *old_name = format_type(source, old_text);
        const char *new_name = format_type(field, new_text);
        if (!text_equal(old_name, new_name)) {
            report_change(report, PH_INFO, &named, "converted from %s to %s", old_name, new_name);
        } else if (field->type->kind == PH_KIND_ENUM &&
                   !reflect_has_same_layout(source->type, field->type)) {
            report_change(report, PH_INFO, &named, "mapped to the new options of %s",
                          field->type->name);
        }
        if (source->type->kind == PH_KIND_STRUCT && field->type->kind == PH_KIND_STRUCT)
            report_fields(source->type, field->type, &named, report);
    }
    for (uint32_t i = 0; i < from->field_count; i++) {
        bool is_retained = false;
        for (uint32_t k = 0; !is_retained && k < to->field_count; k++)
            is_retained = find_source_field(from, to, k) == &from->fields[i];
        if (!is_retained)
            report_change(report, PH_WARNING, &(key_path){path, from->fields[i].key, 0},
                          "dropped, with its value");
    }
}

void reflect_report_changes(const ph_type *from, const ph_type *to, ph_problems *report) {
    const key_path root = {.key = to->name};
    if (!text_equal(from->name, to->name))
        report_change(report, PH_INFO, &root, "renamed from %s", from->name);
    report_fields(from, to, &root, report);
}
