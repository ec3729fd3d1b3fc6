#include "core/reflect/field.h"

#include "base/strings.h"

#include <float.h>

int64_t integer_load(const ph_type *type, const void *data) {
    uint64_t bits = 0;
    memcpy(&bits, data, type->size);
    const unsigned unused_bits = 64 - 8 * type->size;
    return type->kind == PH_KIND_INT ? (int64_t)(bits << unused_bits) >> unused_bits
                                     : (int64_t)bits;
}

void integer_store(const ph_type *type, void *data, int64_t integer) {
    memcpy(data, &integer, type->size);
}

static bool is_integer(const ph_type *type) {
    return type->kind == PH_KIND_INT || type->kind == PH_KIND_UINT;
}

static ph_range get_type_range(const ph_type *type) {
    if (is_integer(type)) {
        const double values = ldexp(1, (int)(8 * type->size));
        return type->kind == PH_KIND_INT ? (ph_range)PH_BETWEEN(-values / 2, values / 2 - 1)
                                         : (ph_range)PH_BETWEEN(0, values - 1);
    }
    const bool is_double = type->kind == PH_KIND_FLOAT && type->size == sizeof(double);
    const double largest = is_double ? DBL_MAX : (double)FLT_MAX;
    return (ph_range)PH_BETWEEN(-largest, largest);
}

static ph_status check_range(ph_range range, double number, bool as_float, ph_error *err) {
    // Compares as floats, or a bound of 0.1 would reject 0.1f.
    const double stored = as_float ? (double)(float)number : number;
    const double min = as_float ? (double)(float)range.min : range.min;
    const double max = as_float ? (double)(float)range.max : range.max;
    if ((range.excludes_min ? stored > min : stored >= min) && stored <= max) return PH_OK;

    char expected[96];
    if (range.max < (double)FLT_MAX && range.min <= -(double)FLT_MAX) {
        text_format(expected, sizeof expected, "%.10g or less", range.max);
    } else if (range.max < (double)FLT_MAX || !isinf(range.max)) {
        text_format(expected, sizeof expected, "%s%.10g to %.10g",
                    range.excludes_min ? "more than " : "", range.min, range.max);
    } else if (range.excludes_min) {
        text_format(expected, sizeof expected, "more than %.10g", range.min);
    } else {
        text_format(expected, sizeof expected, "%.10g or more", range.min);
    }
    return ph_error_set(err, PH_OUT_OF_RANGE, "got %.*g, expected %s", as_float ? 7 : 15, number,
                        expected);
}

ph_status field_check_number(const ph_field *field, double number, ph_error *err) {
    if (!isfinite(number)) {
        return ph_error_set(err, PH_OUT_OF_RANGE, "got %s, expected a finite number",
                            isnan(number) ? "NaN" : "infinity");
    }
    const ph_range type_range = get_type_range(field->type);
    const ph_status status = check_range(type_range, number, false, err);
    if (!field->range.bounded || (status != PH_OK && isinf(field->range.max) && number > 0)) {
        return status;
    }
    const bool as_float = status == PH_OK && type_range.max == (double)FLT_MAX;
    const ph_status range_status = check_range(field->range, number, as_float, err);
    return range_status != PH_OK ? range_status : status;
}

static void format_path(const key_path *path, char *text, size_t size) {
    if (path->parent) format_path(path->parent, text, size);
    const char *dot = text[0] ? "." : "";
    if (!path->key) {
        text_append(text, size, "%s%u", dot, path->index);
    } else if (path->key[0]) {
        text_append(text, size, "%s%s", dot, path->key);
    }
}

void key_path_locate(const key_path *path, ph_error *err) {
    if (!err) return;
    err->key[0] = '\0';
    if (path) format_path(path, err->key, sizeof err->key);
}

const ph_field *type_find_field(const ph_type *type, const char *key, uint32_t *offset) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        const ph_field *found = NULL;
        if (field->flags & PH_INLINE) {
            found = type_find_field(field->type, key, offset);
        } else if (field->key[0] == key[0] && text_equal(field->key, key)) {
            found = field;
        }
        if (found && !(field->flags & PH_RUNTIME)) {
            *offset += field->offset;
            return found;
        }
    }
    return NULL;
}

static const ph_field *match_field(const ph_type *type, const char *part, size_t length,
                                   bool by_former_key) {
    for (const ph_field *field = type->fields; field != type->fields + type->field_count; field++) {
        if (field->flags & PH_RUNTIME) continue;
        if (field->flags & PH_INLINE) {
            const ph_field *inner = match_field(field->type, part, length, by_former_key);
            if (inner) return inner;
        } else if (key_equal(by_former_key ? field->former_key : field->key, part, length)) {
            return field;
        }
    }
    return NULL;
}

const ph_field *type_match_field(const ph_type *type, const char *part, size_t length) {
    const ph_field *field = match_field(type, part, length, false);
    return field ? field : match_field(type, part, length, true);
}

const ph_type *type_follow_key(const ph_type *type, const char *part, size_t length) {
    if (length > 0 && strspn(part, "0123456789") == length) return type;
    const ph_field *field = type_match_field(type, part, length);
    return field ? field->type : NULL;
}

void type_suggest_keys(const ph_type *type, suggestion *s) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->flags & PH_RUNTIME) continue;
        if (field->flags & PH_INLINE) {
            type_suggest_keys(field->type, s);
        } else {
            suggestion_add_candidate(s, field->key);
        }
    }
}
