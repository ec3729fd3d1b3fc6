#include "workbench/editing/parameter_rows.h"

#include "base/strings.h"
#include "base/value_literals.h"

static const ph_type *get_row_type(const ph_uniform *uniform) {
    static const ph_type *const types[] = {
        [PH_PARAMETER_FLOAT] = &ph_type_float,       [PH_PARAMETER_VEC2] = &ph_type_ph_vec2,
        [PH_PARAMETER_VEC3] = &ph_type_ph_vec3,      [PH_PARAMETER_VEC4] = &ph_type_ph_vec4,
        [PH_PARAMETER_INT] = &ph_type_int32_t,       [PH_PARAMETER_BOOL] = &ph_type_bool,
        [PH_PARAMETER_IMAGE] = &ph_type_ph_image_id,
    };
    return uniform->is_color && uniform->type == PH_PARAMETER_VEC3 ? &ph_type_ph_color
                                                                   : types[uniform->type];
}

// `inherited`, which may be NULL, replaces the uniform's initial value.
static ph_field describe_uniform(const ph_uniform *uniform, const ph_value *inherited) {
    const float initial[] = {uniform->initial.x, uniform->initial.y, uniform->initial.z,
                             uniform->initial.w};
    ph_field field = {.key = uniform->name, .type = get_row_type(uniform), .range = uniform->range};
    for (uint32_t i = 0; i < PH_COUNT(initial); i++) {
        field.initial[i] = ph_value_float(initial[i]).number;
        if (!inherited) continue;
        if (inherited->kind == PH_VALUE_BOOL) field.initial[i] = inherited->boolean;
        ph_value_as_number(i < inherited->count ? &inherited->items[i] : inherited,
                           &field.initial[i]);
    }
    return field;
}

// Returns the values of `field` in each table, with a number repeated for a vector's components.
static const ph_value *get_row_tables(const ph_field *field, const ph_value *parameters,
                                      uint32_t count, ph_arena *arena) {
    ph_value *tables = PH_ARENA_NEW(arena, ph_value, count);
    const bool is_vector =
        field->type->kind == PH_KIND_VECTOR || field->type->kind == PH_KIND_COLOR;
    for (uint32_t i = 0; i < count; i++) {
        tables[i] = parameters[i];
        const float x = (float)get_number_or(&parameters[i], field->key, (double)NAN);
        if (!is_vector || isnan(x)) continue;
        const ph_value vector =
            ph_value_floats(arena, (const float[]){x, x, x, x}, field->type->size / sizeof x);
        tables[i] = TABLE(arena, MEMBER(field->key, vector));
    }
    return tables;
}

void form_add_parameters(form *f, const ph_frame *frame, const ph_value *tables,
                         uint32_t table_count) {
    const ph_value *last = &tables[table_count - 1];
    const ph_value *object_shaders = ph_value_member(last, "shaders");
    ph_value *parameters = PH_ARENA_NEW(f->arena, ph_value, table_count);
    for (uint32_t i = 0; i < table_count; i++) parameters[i] = get_value(&tables[i], "parameters");
    ph_value added = ph_value_table(NULL, 0), undeclared = parameters[table_count - 1];
    if (undeclared.kind != PH_VALUE_TABLE) return;
    for (uint32_t index = 0; index < frame->shader_count; index++) {
        const ph_shader *shader = &frame->shaders[index];
        const ph_value *inherited = ph_value_member(object_shaders, shader->path);
        if (!inherited && !text_equal(get_text(last, "shader"), shader->path)) continue;
        for (uint32_t i = 0; i < shader->uniform_count; i++) {
            const ph_uniform *uniform = &shader->uniforms[i];
            if (ph_value_member(&added, uniform->name) ||
                (inherited && uniform->type == PH_PARAMETER_IMAGE))
                continue;
            added = table_with(f->arena, added, (ph_member){.key = uniform->name});
            undeclared = table_without(f->arena, undeclared, uniform->name);
            const ph_field field =
                describe_uniform(uniform, ph_value_member(inherited, uniform->name));
            const ph_type wrapper = {.kind = PH_KIND_STRUCT, .fields = &field, .field_count = 1};
            form_add_fields(f, "parameters", &wrapper,
                            get_row_tables(&field, parameters, table_count, f->arena), table_count);
        }
    }
    parameters[table_count - 1] = undeclared;
    form_add_undescribed(f, "parameters", parameters, table_count, "");
    if (f->rows.count > 0) form_end_section(f, "parameters", NULL);
}
