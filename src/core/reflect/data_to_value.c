// From described data to values.
#include "core/reflect/field.h"

#include "base/integer_values.h"
#include "core/reflect/parameter_table.h"

static uint32_t count_keys(const ph_type *type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->flags & PH_RUNTIME) continue;
        count += field->flags & PH_INLINE ? count_keys(field->type) : 1;
    }
    return count;
}

// Returns the member after the last that it filled.
static ph_member *write_members(const reflect_heap *heap, const ph_type *type, const uint8_t *data,
                                ph_arena *arena, ph_member *next) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->flags & PH_RUNTIME) continue;
        if (field->flags & PH_INLINE) {
            next = write_members(heap, field->type, data + field->offset, arena, next);
        } else {
            const ph_value value = reflect_write_field(heap, field, data + field->offset, arena);
            *next++ = (ph_member){.key = field->key, .value = value};
        }
    }
    return next;
}

static ph_value write_integer(const ph_type *type, const void *data, ph_arena *arena) {
    const int64_t integer = integer_load(type, data);
    if (type->kind == PH_KIND_ENUM && (uint64_t)integer < type->option_count) {
        return ph_value_text(type->options[integer]);
    }
    return integer_to_value(type, integer, arena);
}

ph_value reflect_write(const reflect_heap *heap, const ph_type *type, const void *data,
                       ph_arena *arena) {
    switch (type->kind) {
    case PH_KIND_BOOL: return ph_value_bool(*(const uint8_t *)data != 0);
    case PH_KIND_INT:
    case PH_KIND_UINT:
    case PH_KIND_CHAR:
    case PH_KIND_ENUM: return write_integer(type, data, arena);
    case PH_KIND_FLOAT:
        return type->size == sizeof(double) ? ph_value_number(*(const double *)data)
                                            : ph_value_float(*(const float *)data);
    case PH_KIND_VECTOR:
    case PH_KIND_COLOR: return ph_value_floats(arena, data, type_component_count(type));
    case PH_KIND_ROTATION: {
        const ph_vec3 angles = ph_quat_to_angles(*(const ph_quat *)data);
        return ph_value_floats(arena, (const float[]){angles.x, angles.y, angles.z}, 3);
    }
    case PH_KIND_TEXT:
    case PH_KIND_OBJECT:
    case PH_KIND_REFERENCE: {
        const char *name = heap->get_name(heap->tables, type, data);
        return name ? ph_value_text(name) : (ph_value){0};
    }
    case PH_KIND_STRUCT: break;
    }
    if (type == &ph_type_ph_parameters) return parameters_to_table(heap, data, arena);
    const uint32_t count = count_keys(type);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, count);
    write_members(heap, type, data, arena, members);
    return ph_value_table(members, count);
}

ph_value reflect_write_field(const reflect_heap *heap, const ph_field *field, const void *data,
                             ph_arena *arena) {
    if (field_is_string(field))
        return ph_value_text(ph_arena_text(arena, data, strnlen(data, field->count)));
    if (!field_is_sequence(field)) return reflect_write(heap, field->type, data, arena);
    uint32_t count = field_get_length(field);
    const uint8_t *elements = data;
    if (field->is_list) {
        elements = heap->list_read(heap->tables, field->type, *(const ph_list *)data, &count);
    }
    const ph_field item = field_get_item(field);
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = reflect_write_field(heap, &item, elements + i * field_get_size(&item), arena);
    return ph_value_array(items, count);
}
