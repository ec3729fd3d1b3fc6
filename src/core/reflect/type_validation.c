// Initial values, and checks of data and of descriptions.
#include "core/reflect/field.h"

#include "base/allocation.h"
#include "base/integer_values.h"
#include "base/strings.h"

enum { MAX_TYPE_BYTES = 64 << 20, MAX_TYPE_DEPTH = 32 };

static void initialize_fields(const ph_type *type, uint8_t *data);

static void initialize_element(const ph_field *field, void *data) {
    const ph_type *type = field->type;
    const double *initial = field->initial;
    switch (type->kind) {
    case PH_KIND_BOOL: *(bool *)data = initial[0] != 0; break;
    case PH_KIND_INT:
    case PH_KIND_UINT:
    case PH_KIND_ENUM: integer_store(type, data, integer_from_number(initial[0])); break;
    case PH_KIND_FLOAT:
    case PH_KIND_VECTOR:
    case PH_KIND_COLOR:
        if (type->kind == PH_KIND_FLOAT && type->size == sizeof(double)) {
            *(double *)data = initial[0];
        } else {
            for (uint32_t i = 0; i < type_component_count(type); i++)
                ((float *)data)[i] = (float)initial[i];
        }
        break;
    case PH_KIND_ROTATION:
        *(ph_quat *)data =
            ph_quat_from_angles(ph_v3((float)initial[0], (float)initial[1], (float)initial[2]));
        break;
    case PH_KIND_STRUCT: initialize_fields(type, data); break;
    case PH_KIND_CHAR:
    case PH_KIND_TEXT:
    case PH_KIND_OBJECT:
    case PH_KIND_REFERENCE: break;
    }
}

void field_initialize(const ph_field *field, void *data) {
    if (field_is_sequence(field)) {
        const ph_field item = field_get_item(field);
        for (size_t i = 0; !field->is_list && i < field_get_length(field); i++)
            field_initialize(&item, (uint8_t *)data + i * field_get_size(&item));
    } else if (field_is_string(field) && field->initial_text) {
        text_format(data, field->count, "%s", field->initial_text);
    } else {
        initialize_element(field, data);
    }
}

static void initialize_fields(const ph_type *type, uint8_t *data) {
    for (uint32_t i = 0; i < type->field_count; i++)
        field_initialize(&type->fields[i], data + type->fields[i].offset);
}

void *ph_type_initialize(const ph_type *type, void *data) {
    memset(data, 0, type->size);
    initialize_element(&(ph_field){.type = type}, data);
    return data;
}

static ph_status check_fields(const ph_type *type, const uint8_t *data, const key_path *path,
                              ph_error *err);

static ph_status check_element(const ph_field *field, const uint8_t *data, const key_path *path,
                               ph_error *err) {
    const ph_type *type = field->type;
    ph_status status = PH_OK;
    if (type->kind == PH_KIND_STRUCT) return check_fields(type, data, path, err);
    if (type->kind == PH_KIND_ENUM && (uint64_t)integer_load(type, data) >= type->option_count) {
        status = ph_error_set(err, PH_OUT_OF_RANGE, "got %d, which is no %s",
                              (int)integer_load(type, data), type->name);
    } else if (type->kind == PH_KIND_INT) {
        status = field_check_number(field, (double)integer_load(type, data), err);
    } else if (type->kind == PH_KIND_UINT) {
        status = field_check_number(field, (double)(uint64_t)integer_load(type, data), err);
    } else if (type->kind == PH_KIND_FLOAT && type->size == sizeof(double)) {
        status = field_check_number(field, *(const double *)data, err);
    } else if (type->kind == PH_KIND_FLOAT || type->kind == PH_KIND_VECTOR ||
               type->kind == PH_KIND_COLOR || type->kind == PH_KIND_ROTATION) {
        for (uint32_t i = 0; status == PH_OK && i < type_component_count(type); i++) {
            status = field_check_number(field, (double)((const float *)data)[i], err);
        }
    }
    if (status != PH_OK) key_path_locate(path, err);
    return status;
}

static ph_status check_member(const ph_field *field, const uint8_t *data, const key_path *path,
                              ph_error *err) {
    if (field->is_list) return PH_OK;
    if (!field_is_sequence(field)) return check_element(field, data, path, err);
    const ph_field item = field_get_item(field);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < field_get_length(field); i++) {
        status = check_member(&item, data + (size_t)i * field_get_size(&item),
                              &(key_path){path, NULL, i}, err);
    }
    return status;
}

static ph_status check_fields(const ph_type *type, const uint8_t *data, const key_path *path,
                              ph_error *err) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        const key_path named = {path, field->flags & PH_INLINE ? "" : field->key, 0};
        const ph_status status = check_member(field, data + field->offset, &named, err);
        if (status != PH_OK) return status;
    }
    return PH_OK;
}

ph_status ph_type_check_data(const ph_type *type, const void *data, ph_error *err) {
    return check_element(&(ph_field){.type = type}, data, NULL, err);
}

static ph_status reject_gap(const ph_type *type, uint32_t next_field, uint32_t size,
                            ph_error *err) {
    return ph_error_set(err, PH_CONFLICT,
                        "%s has %u undescribed bytes %s \"%s\"; declare it with PH_STRUCT",
                        type->name, size, next_field > 0 ? "after" : "before",
                        type->fields[next_field > 0 ? next_field - 1 : 0].key);
}

static ph_status check_field(const ph_type *type, const ph_field *field, ph_error *err) {
    const char *problem = NULL;
    if (!field->key || !field->type) {
        return ph_error_set(err, PH_MISSING, "a field of %s has no key or no type", type->name);
    }
    const uint32_t row_size = field->row_length > 0 ? field->row_length : field->count;
    if (field->row_length > 0 &&
        (field->is_list || field->count == 0 || field->count % field->row_length != 0)) {
        problem = "has a row_length that does not divide its count";
    } else if (field->type->kind == PH_KIND_CHAR && field->count == 0) {
        problem = "is a lone char; use PH_STRING or int8_t";
    } else if (field->initial_text && field->type->kind != PH_KIND_CHAR) {
        problem = "has an initial_text, which only a PH_STRING takes";
    } else if (field->initial_text && strlen(field->initial_text) >= row_size) {
        problem = "is too short for its initial_text";
    }
    return problem ? ph_error_set(err, PH_CONFLICT, "%s.%s %s", type->name, field->key, problem)
                   : PH_OK;
}

static ph_status check_layout(const ph_type *type, uint32_t depth, ph_error *err) {
    if (type->kind != PH_KIND_STRUCT) return PH_OK;
    if (type->field_count == 0) return ph_error_set(err, PH_MISSING, "%s has no field", type->name);
    if (type->size > MAX_TYPE_BYTES || depth > MAX_TYPE_DEPTH) {
        return ph_error_set(err, PH_TOO_BIG, "%s is over %d MiB, or nested over %d deep",
                            type->name, MAX_TYPE_BYTES >> 20, MAX_TYPE_DEPTH);
    }
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        ph_status status = check_field(type, field, err);
        if (status == PH_OK) status = check_layout(field->type, depth + 1, err);
        if (status != PH_OK) return status;
        if (field->offset < end || field->offset + field_get_size(field) > type->size) {
            return ph_error_set(err, PH_CONFLICT,
                                "%s.%s overlaps another field or the struct's end", type->name,
                                field->key);
        }
        const uint32_t alignment = field->is_list ? _Alignof(void *) : field->type->alignment;
        if (field->offset - end >= alignment) return reject_gap(type, i, field->offset - end, err);
        end = field->offset + field_get_size(field);
    }
    const uint32_t tail = type->size - end;
    return tail >= type->alignment ? reject_gap(type, type->field_count, tail, err) : PH_OK;
}

ph_status ph_type_check(const ph_type *type, ph_error *err) {
    ph_status status = check_layout(type, 0, err);
    if (status != PH_OK) return status;
    uint8_t *initial = HEAP_NEW(uint8_t, type->size);
    ph_error range;
    status = ph_type_check_data(type, ph_type_initialize(type, initial), &range);
    free(initial);
    if (status == PH_OK) return PH_OK;
    return ph_error_set(err, status, "the initial value of %s.%s is out of its range: %s",
                        type->name, range.key, range.message);
}
