// A value is its kind, then its content; arrays and tables give their count first.
#include <playhead/value.h>

#include "base/serialization.h"

enum { MAX_VALUE_DEPTH = 256 };

void ph_value_encode(const ph_value *value, ph_buffer *out) {
    wire_write_uint(out, value->kind);
    switch (value->kind) {
    case PH_VALUE_NONE: break;
    case PH_VALUE_BOOL: wire_write_uint(out, value->boolean); break;
    case PH_VALUE_INTEGER: wire_write_uint(out, (uint64_t)value->integer); break;
    case PH_VALUE_NUMBER: WIRE_WRITE(out, value->number); break;
    case PH_VALUE_TEXT: wire_write_text(out, value->text); break;
    case PH_VALUE_ARRAY:
        wire_write_uint(out, value->count);
        for (uint32_t i = 0; i < value->count; i++) ph_value_encode(&value->items[i], out);
        break;
    case PH_VALUE_TABLE:
        wire_write_uint(out, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            wire_write_text(out, value->members[i].key);
            ph_value_encode(&value->members[i].value, out);
        }
        break;
    }
}

typedef struct decoder {
    wire_reader in;
    ph_arena *arena;
    size_t item_budget; // every item takes a byte, so nested counts can't add up to more than this
} decoder;

static uint32_t read_item_count(decoder *d) {
    const uint32_t count = wire_read_below(&d->in, d->item_budget + 1);
    d->item_budget -= count;
    return count;
}

static ph_value decode_value(decoder *d, uint32_t depth) {
    d->in.failed |= depth > MAX_VALUE_DEPTH;
    ph_value value = {.kind = (ph_value_kind)wire_read_below(&d->in, PH_VALUE_TABLE + 1)};
    switch (value.kind) {
    case PH_VALUE_NONE: break;
    case PH_VALUE_BOOL: value.boolean = wire_read_below(&d->in, 2); break;
    case PH_VALUE_INTEGER: value.integer = (int64_t)wire_read_uint(&d->in); break;
    case PH_VALUE_NUMBER: WIRE_READ(&d->in, value.number); break;
    case PH_VALUE_TEXT: value.text = wire_read_text(&d->in, d->arena); break;
    case PH_VALUE_ARRAY: {
        value.count = read_item_count(d);
        ph_value *items = PH_ARENA_NEW(d->arena, ph_value, value.count);
        for (uint32_t i = 0; i < value.count && !d->in.failed; i++)
            items[i] = decode_value(d, depth + 1);
        value.items = items;
        break;
    }
    case PH_VALUE_TABLE: {
        value.count = read_item_count(d);
        ph_member *members = PH_ARENA_NEW(d->arena, ph_member, value.count);
        for (uint32_t i = 0; i < value.count && !d->in.failed; i++) {
            members[i].key = wire_read_text(&d->in, d->arena);
            members[i].value = decode_value(d, depth + 1);
        }
        value.members = members;
        break;
    }
    }
    return value;
}

ph_status ph_value_decode(ph_bytes *bytes, ph_arena *arena, ph_value *value, ph_error *err) {
    decoder d = {.in.remaining = *bytes, .arena = arena, .item_budget = bytes->size};
    const ph_value decoded = decode_value(&d, 0);
    if (d.in.failed) return ph_error_set(err, PH_MALFORMED, "a value is truncated or damaged");
    *bytes = d.in.remaining;
    *value = decoded;
    return PH_OK;
}
