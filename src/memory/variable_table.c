// The encoding is a checksum and then one value: [types, variables], whose items are arrays of
// fields. A type is referred to by its index plus 1.
#include "memory/variable_table.h"

#include "base/value_literals.h"
#include "memory/pair_map.h"

#include <xxhash.h>

#define RECORD(arena, ...) copy_record(arena, PH_VALUES(__VA_ARGS__))

static ph_value copy_record(ph_arena *arena, ph_value record) {
    return ph_value_copy(arena, &record);
}

static uint64_t compute_checksum(ph_bytes bytes, uint64_t fingerprint) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, fingerprint);
}

// Encoding

typedef struct table_encoder {
    ph_arena arena;
    ARRAY(const debug_type *) types;
    pair_map references; // by type
} table_encoder;

static ph_value intern_type(table_encoder *e, const debug_type *type) {
    if (!type) return count_value(0);
    ph_value *reference = pair_map_find(&e->references, type, NULL);
    if (reference) return *reference;
    ARRAY_PUSH(e->types, type);
    reference = PH_ARENA_NEW(&e->arena, ph_value, 1);
    *reference = count_value(e->types.count);
    pair_map_add(&e->references, &e->arena, (pair_map_bucket){type, NULL, reference});
    return *reference;
}

static ph_value encode_type(table_encoder *e, const debug_type *type) {
    ph_arena *arena = &e->arena;
    value_list parts = {0};
    for (size_t i = 0; type->members && i < type->count; i++) {
        const debug_member *m = &type->members[i];
        ARRAY_PUSH(parts, RECORD(arena, ph_value_text(m->name), intern_type(e, m->type),
                                 count_value(m->offset), count_value(m->bit_offset),
                                 count_value(m->bit_count)));
    }
    for (size_t i = 0; type->enumerators && i < type->count; i++) {
        ARRAY_PUSH(parts, RECORD(arena, ph_value_text(type->enumerators[i].name),
                                 ph_value_integer(type->enumerators[i].value)));
    }
    return RECORD(arena, count_value(type->kind), ph_value_text(type->name),
                  count_value(type->size), ph_value_bool(type->is_signed),
                  ph_value_bool(type->is_char), intern_type(e, type->target),
                  count_value(type->count), list_finish(&parts, arena));
}

// An absolute path names the build machine's directories, so only its last two parts are kept.
static ph_value encode_path(const char *path) {
    const char *start = path + strlen(path);
    for (int slash_count = 0; start > path && (slash_count += start[-1] == '/') < 2;) start--;
    return ph_value_text(path[0] == '/' ? start : path);
}

static ph_value encode_variable(table_encoder *e, const debug_symbol *v) {
    ph_arena *arena = &e->arena;
    value_list pieces = {0};
    for (const debug_piece *p = v->pieces; p != v->pieces + v->piece_count; p++) {
        ARRAY_PUSH(pieces, RECORD(arena, count_value(p->address), count_value(p->offset),
                                  count_value(p->size), ph_value_bool(p->is_flag),
                                  count_value(p->flag_values[0]), count_value(p->flag_values[1])));
    }
    return RECORD(arena, ph_value_text(v->name), ph_value_text(v->function), encode_path(v->unit),
                  encode_path(v->file), intern_type(e, v->type), count_value(v->address),
                  ph_value_bool(v->is_external), list_finish(&pieces, arena));
}

void variable_table_encode(const debug_info *info, uint64_t fingerprint, ph_buffer *out) {
    table_encoder e = {0};
    value_list variables = {0}, types = {0};
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol *symbol = &info->symbols.items[i];
        if (symbol->type && symbol->is_writable) ARRAY_PUSH(variables, encode_variable(&e, symbol));
    }
    for (uint32_t i = 0; i < e.types.count; i++)
        ARRAY_PUSH(types, encode_type(&e, e.types.items[i]));
    ph_buffer body = {0};
    const ph_value table =
        PH_VALUES(list_finish(&types, &e.arena), list_finish(&variables, &e.arena));
    ph_value_encode(&table, &body);
    const uint64_t checksum = compute_checksum(ph_buffer_bytes(&body), fingerprint);
    ph_buffer_append(out, &checksum, sizeof checksum);
    ph_buffer_append(out, body.data, body.size);
    ph_buffer_free(&body);
    ARRAY_FREE(e.types);
    ph_arena_free(&e.arena);
}

// Decoding. The checksum has matched, so the table is as trusted as the executable.

static const debug_type *resolve_type(const debug_type *types, ph_value reference) {
    return reference.integer > 0 ? &types[reference.integer - 1] : NULL;
}

static debug_type decode_type(const debug_type *types, const ph_value *f, ph_arena *arena) {
    debug_type type = {(debug_kind)f[0].integer,     f[1].text,
                       .size = (size_t)f[2].integer, .is_signed = f[3].boolean,
                       .is_char = f[4].boolean,      .target = resolve_type(types, f[5]),
                       .count = (size_t)f[6].integer};
    const ph_value parts = f[7];
    debug_member *members = PH_ARENA_NEW(arena, debug_member, parts.count);
    debug_enumerator *enumerators = PH_ARENA_NEW(arena, debug_enumerator, parts.count);
    for (uint32_t i = 0; i < parts.count; i++) {
        const ph_value *p = parts.items[i].items;
        if (type.kind == DEBUG_ENUM) {
            enumerators[i] = (debug_enumerator){p[0].text, p[1].integer};
        } else {
            members[i] = (debug_member){p[0].text, resolve_type(types, p[1]), (size_t)p[2].integer,
                                        (uint8_t)p[3].integer, (uint8_t)p[4].integer};
        }
    }
    type.members = members;
    type.enumerators = enumerators;
    return type;
}

static debug_symbol decode_variable(const debug_type *types, const ph_value *f, uintptr_t load_bias,
                                    ph_arena *arena) {
    debug_piece *pieces = PH_ARENA_NEW(arena, debug_piece, f[7].count);
    for (uint32_t i = 0; i < f[7].count; i++) {
        const ph_value *p = f[7].items[i].items;
        pieces[i] = (debug_piece){load_bias + (uintptr_t)p[0].integer,
                                  (size_t)p[1].integer,
                                  (size_t)p[2].integer,
                                  p[3].boolean,
                                  {(uint64_t)p[4].integer, (uint64_t)p[5].integer}};
    }
    const debug_type *type = &types[f[4].integer - 1];
    return (debug_symbol){f[0].text,
                          f[1].text,
                          f[2].text,
                          f[3].text,
                          .is_described = true,
                          .is_writable = true,
                          .is_external = f[6].boolean,
                          .type = type,
                          .size = type->size,
                          .address = f[5].integer ? load_bias + (uintptr_t)f[5].integer : 0,
                          .pieces = pieces,
                          .piece_count = f[7].count};
}

debug_info *variable_table_decode(ph_bytes encoded, uint64_t fingerprint, uintptr_t load_bias) {
    uint64_t checksum;
    if (encoded.size < sizeof checksum) return NULL;
    memcpy(&checksum, encoded.data, sizeof checksum);
    ph_bytes body = {encoded.data + sizeof checksum, encoded.size - sizeof checksum};
    debug_info *info = HEAP_NEW(debug_info, 1);
    ph_arena *arena = &info->arena;
    ph_value table;
    if (checksum != compute_checksum(body, fingerprint) ||
        ph_value_decode(&body, arena, &table, NULL) != PH_OK) {
        debug_info_destroy(info);
        return NULL;
    }
    const ph_value type_records = table.items[0], variables = table.items[1];
    debug_type *types = PH_ARENA_NEW(arena, debug_type, type_records.count);
    for (uint32_t i = 0; i < type_records.count; i++)
        types[i] = decode_type(types, type_records.items[i].items, arena);
    for (uint32_t i = 0; i < variables.count; i++)
        ARRAY_PUSH(info->symbols,
                   decode_variable(types, variables.items[i].items, load_bias, arena));
    info->has_types = true;
    return info;
}
