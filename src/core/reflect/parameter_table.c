#include "core/reflect/parameter_table.h"

#include "base/glsl_tokens.h"
#include "core/reflect/field.h"

static ph_status check_name(const char *name, ph_error *err) {
    const glsl_token token = glsl_get_first(name);
    if (glsl_is_word(token) && glsl_is(token, name) && token.length < PH_PARAMETER_NAME_SIZE)
        return PH_OK;
    return ph_error_set(err, PH_UNKNOWN_KEY,
                        "got the parameter \"%.100s\", expected a GLSL identifier of at most %d "
                        "characters",
                        name, PH_PARAMETER_NAME_SIZE - 1);
}

static ph_status read_parameter(const reflect_heap *heap, const ph_value *value,
                                ph_parameter *parameter, ph_error *err) {
    static const ph_field scalar = {.type = &ph_type_ph_vec4, .flags = PH_UNIFORM};
    static const ph_field vectors[] = {
        {.type = &ph_type_ph_vec2}, {.type = &ph_type_ph_vec3}, {.type = &ph_type_ph_vec4}};
    switch (value->kind) {
    case PH_VALUE_NONE: return PH_OK;
    case PH_VALUE_BOOL:
        parameter->type = PH_PARAMETER_BOOL;
        if (value->boolean) parameter->value = (ph_vec4){1, 1, 1, 1};
        return PH_OK;
    case PH_VALUE_INTEGER:
    case PH_VALUE_NUMBER:
        parameter->type = PH_PARAMETER_FLOAT;
        return field_read(heap, "", &scalar, &parameter->value, value, false, err);
    case PH_VALUE_TEXT:
        parameter->type = PH_PARAMETER_IMAGE;
        return heap->resolve(heap->tables, &ph_type_ph_image_id, value->text, &parameter->image,
                             err);
    case PH_VALUE_ARRAY:
        if (value->count < 2 || value->count > 4) break;
        parameter->type = (ph_parameter_type)value->count;
        return field_read(heap, "", &vectors[value->count - 2], &parameter->value, value, false,
                          err);
    case PH_VALUE_TABLE: break;
    }
    return ph_error_set(err, PH_WRONG_TYPE,
                        "expected a number, an array of 2 to 4 numbers, true, false or the path "
                        "of an image");
}

static const char *get_parameter_name(const reflect_heap *heap, const ph_parameter *parameter) {
    return heap->get_name(heap->tables, &ph_type_ph_text, &parameter->name);
}

ph_status parameters_set(const reflect_heap *heap, ph_parameters *parameters, const char *name,
                         const ph_value *value, ph_error *err) {
    ph_parameter parameter = {0};
    ph_status status = check_name(name, err);
    if (status == PH_OK) status = read_parameter(heap, value, &parameter, err);
    if (status != PH_OK || !parameters) return status;

    ph_parameters result = {0};
    uint32_t count = 0, index = 0;
    for (uint32_t i = 0, end = parameters_count(parameters); i < end; i++) {
        const int order = strcmp(get_parameter_name(heap, &parameters->items[i]), name);
        if (order != 0) result.items[count++] = parameters->items[i];
        if (order < 0) index = count;
    }
    if (parameter.type != PH_PARAMETER_NONE) {
        if (count == PH_MAX_PARAMETERS)
            return ph_error_set(err, PH_TOO_BIG, "a table has at most %d parameters",
                                PH_MAX_PARAMETERS);
        heap->resolve(heap->tables, &ph_type_ph_text, name, &parameter.name, NULL);
        memmove(result.items + index + 1, result.items + index, (count - index) * sizeof parameter);
        result.items[index] = parameter;
    }
    *parameters = result;
    return PH_OK;
}

static ph_value write_parameter(const reflect_heap *heap, const ph_parameter *parameter,
                                ph_arena *arena) {
    const ph_vec4 v = parameter->value;
    if (parameter->type == PH_PARAMETER_IMAGE)
        return reflect_write(heap, &ph_type_ph_image_id, &parameter->image, arena);
    if (parameter->type == PH_PARAMETER_BOOL) return ph_value_bool(v.x != 0);
    if (parameter->type < PH_PARAMETER_VEC2 || parameter->type > PH_PARAMETER_VEC4)
        return ph_value_float(v.x);
    return ph_value_floats(arena, (const float[]){v.x, v.y, v.z, v.w}, parameter->type);
}

ph_value parameters_to_table(const reflect_heap *heap, const ph_parameters *parameters,
                             ph_arena *arena) {
    const uint32_t count = parameters_count(parameters);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, count);
    for (uint32_t i = 0; i < count; i++) {
        members[i] = (ph_member){get_parameter_name(heap, &parameters->items[i]),
                                 .value = write_parameter(heap, &parameters->items[i], arena)};
    }
    return ph_value_table(members, count);
}
