// Getting and setting by dotted key.
#include "core/reflect/field.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "core/reflect/parameter_table.h"

#include <stdlib.h>

static ph_status enter_key_part(reflect_location *location, const char *part, ph_error *err) {
    const ph_field outer = location->field;
    if (outer.is_list || (!field_is_sequence(&outer) && outer.type->kind != PH_KIND_STRUCT)) {
        return ph_error_set(err, PH_UNKNOWN_KEY,
                            "\"%s\" has no keys inside it; give its whole value", outer.key);
    }
    if (outer.count > 0) {
        char *end;
        const unsigned long index = strtoul(part, &end, 10);
        if (!part[0] || *end || index >= field_get_length(&outer)) {
            return ph_error_set(err, PH_UNKNOWN_KEY, "got \"%s\", expected an index from 0 to %u",
                                part, field_get_length(&outer) - 1);
        }
        location->field = field_get_item(&outer);
        location->offset += (uint32_t)index * field_get_size(&location->field);
        return PH_OK;
    }
    const ph_field *field = type_find_field(outer.type, part, &location->offset);
    if (!field) {
        suggestion s = {.input = part};
        type_suggest_keys(outer.type, &s);
        return suggestion_error(&s, PH_UNKNOWN_KEY, "key", err);
    }
    location->field = *field;
    location->field.flags |= outer.flags & PH_NOT_LIVE;
    return PH_OK;
}

ph_status reflect_find(const ph_type *type, const char *key, reflect_location *location,
                       ph_error *err) {
    *location = (reflect_location){.field = {.key = type->name, .type = type}};
    for (const char *rest = key; *rest;) {
        if (location->field.type == &ph_type_ph_parameters &&
            !field_is_sequence(&location->field)) {
            location->parameter = rest;
            break;
        }
        const size_t length = strcspn(rest, ".");
        char part[128];
        text_format(part, sizeof part, "%.*s", (int)length, rest);
        const ph_status status = enter_key_part(location, part, err);
        if (status != PH_OK) {
            ph_error_locate(err, NULL, (ph_place){0}, key);
            return status;
        }
        rest += length + (rest[length] == '.');
    }
    return PH_OK;
}

ph_status reflect_get(const reflect_heap *heap, const ph_type *type, const void *data,
                      const char *key, ph_arena *arena, ph_value *value, ph_error *err) {
    reflect_location location;
    const ph_status status = reflect_find(type, key, &location, err);
    if (status != PH_OK) return status;
    *value =
        reflect_write_field(heap, &location.field, (const uint8_t *)data + location.offset, arena);
    if (location.parameter) *value = get_value(value, location.parameter);
    return PH_OK;
}

ph_status reflect_set(const reflect_heap *heap, const ph_type *type, void *data, const char *key,
                      const ph_value *value, bool live, ph_error *err) {
    reflect_location location;
    ph_status status = reflect_find(type, key, &location, err);
    if (status == PH_OK && location.parameter) {
        status = parameters_set(heap, (ph_parameters *)((uint8_t *)data + location.offset),
                                location.parameter, value, err);
        if (status != PH_OK) ph_error_locate(err, NULL, value->place, key);
        return status;
    }
    if (status == PH_OK) status = field_read(heap, key, &location.field, NULL, value, live, err);
    if (status != PH_OK) return status;
    return field_read(heap, key, &location.field, (uint8_t *)data + location.offset, value, live,
                      err);
}
