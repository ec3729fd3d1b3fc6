#include "protocol/message_codec.h"

#include "base/allocation.h"
#include "base/strings.h"

static uint64_t load_unsigned(const void *member, uint32_t size) {
    if (size == sizeof(uint8_t)) return *(const uint8_t *)member;
    return size == sizeof(uint32_t) ? *(const uint32_t *)member : *(const uint64_t *)member;
}

static void encode_items(const wire_field *field, const uint8_t *items, uint32_t count,
                         ph_buffer *out) {
    for (size_t i = 0; i < count; i++)
        wire_encode(field->item_fields, items + i * field->item_size, out);
}

static void encode_field(const wire_field *field, const uint8_t *data, ph_buffer *out) {
    const void *member = data + field->offset;
    switch (field->kind) {
    case WIRE_END: break;
    case WIRE_BOOL:
    case WIRE_UNSIGNED: wire_write_uint(out, load_unsigned(member, field->size)); break;
    case WIRE_FLOATS:
    case WIRE_RAW: ph_buffer_append(out, member, field->size); break;
    case WIRE_TEXT: wire_write_optional_text(out, *(const char *const *)member); break;
    case WIRE_CHARS: wire_write_text(out, member); break;
    case WIRE_BYTES: {
        const ph_bytes *bytes = member;
        wire_write_bytes(out, bytes->data, bytes->size);
        break;
    }
    case WIRE_VALUE: ph_value_encode(member, out); break;
    case WIRE_STRUCTS: encode_items(field, member, field->size / field->item_size, out); break;
    case WIRE_LIST: {
        const uint32_t count = (uint32_t)load_unsigned(data + field->count_offset, sizeof count);
        const uint8_t *items;
        memcpy((void *)&items, member, sizeof items);
        wire_write_uint(out, count);
        encode_items(field, items, count, out);
        break;
    }
    }
}

void wire_encode(const wire_field *fields, const void *data, ph_buffer *out) {
    for (; fields && fields->kind != WIRE_END; fields++) encode_field(fields, data, out);
}

static void decode_unsigned(const wire_field *field, void *member, wire_reader *in) {
    const uint64_t number = wire_read_uint(in);
    const uint64_t max = field->max ? field->max : UINT64_MAX >> (64 - 8 * field->size);
    in->failed |= number < field->min || number > max;
    if (field->size == sizeof(uint8_t)) *(uint8_t *)member = (uint8_t)number;
    if (field->size == sizeof(uint32_t)) *(uint32_t *)member = (uint32_t)number;
    if (field->size == sizeof(uint64_t)) *(uint64_t *)member = number;
}

static void decode_items(const wire_field *field, uint8_t *items, uint32_t count, wire_reader *in,
                         ph_arena *arena) {
    for (size_t i = 0; i < count && !in->failed; i++)
        wire_decode(field->item_fields, items + i * field->item_size, in, arena);
}

static void decode_field(const wire_field *field, uint8_t *data, wire_reader *in, ph_arena *arena) {
    void *member = data + field->offset;
    switch (field->kind) {
    case WIRE_END: break;
    case WIRE_BOOL: *(bool *)member = wire_read_below(in, 2); break;
    case WIRE_UNSIGNED: decode_unsigned(field, member, in); break;
    case WIRE_FLOATS:
        wire_read_raw(in, member, field->size);
        for (size_t i = 0; i < field->size / sizeof(float); i++)
            in->failed |= !isfinite(((float *)member)[i]);
        break;
    case WIRE_RAW: wire_read_raw(in, member, field->size); break;
    case WIRE_TEXT: {
        const char *text = wire_read_optional_text(in, arena);
        *(const char **)member = text || field->is_optional ? text : "";
        break;
    }
    case WIRE_CHARS: text_format(member, field->size, "%s", wire_read_text(in, arena)); break;
    case WIRE_BYTES: *(ph_bytes *)member = bytes_copy(arena, wire_read_bytes(in)); break;
    case WIRE_VALUE:
        in->failed |= ph_value_decode(&in->remaining, arena, member, NULL) != PH_OK;
        break;
    case WIRE_STRUCTS:
        decode_items(field, member, field->size / field->item_size, in, arena);
        break;
    case WIRE_LIST: {
        // Each item takes at least one byte.
        const uint32_t count = wire_read_below(in, PH_MIN(field->max, in->remaining.size) + 1);
        uint8_t *items = ph_arena_alloc(arena, (size_t)count * field->item_size);
        memcpy(member, (void *)&items, sizeof items);
        memcpy(data + field->count_offset, &count, sizeof count);
        decode_items(field, items, count, in, arena);
        break;
    }
    }
}

void wire_decode(const wire_field *fields, void *data, wire_reader *in, ph_arena *arena) {
    for (; fields && fields->kind != WIRE_END && !in->failed; fields++)
        decode_field(fields, data, in, arena);
}
