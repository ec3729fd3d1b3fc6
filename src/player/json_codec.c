#include <playhead/json.h>

#include "base/allocation.h"
#include "base/utf8.h"

#include <jansson.h>
#include <math.h>

// Writing

// A game's log and a compiler's output may hold any bytes.
static json_t *text_to_json(const char *text) {
    json_t *json = json_string(text);
    if (json) return json;
    static const char replacement[] = "\xef\xbf\xbd";
    ph_buffer sanitized = {0};
    while (*text) {
        const size_t length = utf8_get_length(text);
        ph_buffer_append(&sanitized, length ? text : replacement,
                         length ? length : sizeof replacement - 1);
        text += PH_MAX(length, 1);
    }
    json = json_stringn((const char *)sanitized.data, sanitized.size);
    ph_buffer_free(&sanitized);
    return json;
}

static int append_bytes(const char *bytes, size_t size, void *out) {
    ph_buffer_append(out, bytes, size);
    return 0;
}

static void write_scalar(json_t *json, ph_buffer *out) {
    PH_ASSERT(json_dump_callback(check_allocation(json), append_bytes, out, JSON_ENCODE_ANY) == 0);
    json_decref(json);
}

static void write_char(char character, ph_buffer *out) {
    *ph_buffer_extend(out, 1) = (uint8_t)character;
}

// Jansson formats each scalar. A tree of its nodes for a large dump would cost several times the
// memory and time of the text, so arrays and tables are written directly.
void ph_json_write(const ph_value *value, ph_buffer *out) {
    switch (value->kind) {
    case PH_VALUE_NONE: write_scalar(json_null(), out); break;
    case PH_VALUE_BOOL: write_scalar(json_boolean(value->boolean), out); break;
    case PH_VALUE_INTEGER: write_scalar(json_integer(value->integer), out); break;
    case PH_VALUE_NUMBER:
        write_scalar(isfinite(value->number) ? json_real(value->number) : json_null(), out);
        break;
    case PH_VALUE_TEXT: write_scalar(text_to_json(value->text), out); break;
    case PH_VALUE_ARRAY:
        write_char('[', out);
        for (uint32_t i = 0; i < value->count; i++) {
            if (i > 0) write_char(',', out);
            ph_json_write(&value->items[i], out);
        }
        write_char(']', out);
        break;
    case PH_VALUE_TABLE:
        write_char('{', out);
        for (uint32_t i = 0; i < value->count; i++) {
            if (i > 0) write_char(',', out);
            write_scalar(text_to_json(value->members[i].key), out);
            write_char(':', out);
            ph_json_write(&value->members[i].value, out);
        }
        write_char('}', out);
        break;
    }
}

// Reading

static ph_value value_from_json(json_t *json, ph_arena *arena);

static ph_value array_from_json(const json_t *json, ph_arena *arena) {
    const uint32_t count = (uint32_t)json_array_size(json);
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = value_from_json(json_array_get(json, i), arena);
    return ph_value_array(items, count);
}

static ph_value table_from_json(json_t *json, ph_arena *arena) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, json_object_size(json));
    uint32_t count = 0;
    for (void *iterator = json_object_iter(json); iterator;
         iterator = json_object_iter_next(json, iterator)) {
        members[count++] = (ph_member){
            .key = ph_arena_text(arena, json_object_iter_key(iterator),
                                 json_object_iter_key_len(iterator)),
            .value = value_from_json(json_object_iter_value(iterator), arena),
        };
    }
    return ph_value_table(members, count);
}

static ph_value value_from_json(json_t *json, ph_arena *arena) {
    switch (json_typeof(json)) {
    case JSON_OBJECT: return table_from_json(json, arena);
    case JSON_ARRAY: return array_from_json(json, arena);
    case JSON_STRING:
        return ph_value_text(
            ph_arena_text(arena, json_string_value(json), json_string_length(json)));
    case JSON_INTEGER: return ph_value_integer(json_integer_value(json));
    case JSON_REAL: return ph_value_number(json_real_value(json));
    case JSON_TRUE:
    case JSON_FALSE: return ph_value_bool(json_is_true(json));
    case JSON_NULL: break;
    }
    return (ph_value){0};
}

ph_status ph_json_read(ph_bytes text, ph_arena *arena, ph_value *value, ph_error *err) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *start = text.size > 0 ? (const char *)text.data : "";
    const size_t skipped = text.size >= 3 && memcmp(start, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t failure;
    json_t *json = json_loadb(start + skipped, text.size - skipped,
                              JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &failure);
    if (!json) {
        const ph_place place = {(uint32_t)PH_MAX(failure.line, 1),
                                (uint32_t)PH_MAX(failure.column, 1)};
        ph_error_set(err, PH_MALFORMED, "not JSON: %s", failure.text);
        ph_error_locate(err, NULL, place, NULL);
        return PH_MALFORMED;
    }
    *value = value_from_json(json, arena);
    json_decref(json);
    return PH_OK;
}
