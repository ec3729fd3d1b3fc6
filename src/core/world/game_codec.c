// Serializes a game's types. Each is written once, after its field types, and then referred to by
// index; the primitives come first.
#include <playhead/describe.h>

#include "base/allocation.h"
#include "base/serialization.h"

enum { CODEC_VERSION = 3, MAX_ELEMENTS = 64 << 20 };

static const ph_type *const primitives[] = {
    NULL,
    &ph_type_bool,
    &ph_type_char,
    &ph_type_float,
    &ph_type_double,
    &ph_type_int8_t,
    &ph_type_int16_t,
    &ph_type_int32_t,
    &ph_type_int64_t,
    &ph_type_uint8_t,
    &ph_type_uint16_t,
    &ph_type_uint32_t,
    &ph_type_uint64_t,
    &ph_type_ph_vec2,
    &ph_type_ph_vec3,
    &ph_type_ph_vec4,
    &ph_type_ph_color,
    &ph_type_ph_quat,
    &ph_type_ph_text,
    &ph_type_ph_object,
    &ph_type_ph_mesh_id,
    &ph_type_ph_image_id,
    &ph_type_ph_material_id,
    &ph_type_ph_layer_id,
};

typedef ARRAY(const ph_type *) type_list;

static type_list list_primitives(void) {
    type_list types = {0};
    for (size_t i = 0; i < PH_COUNT(primitives); i++) ARRAY_PUSH(types, primitives[i]);
    return types;
}

// Returns the index of `type`, appending it and its field types if they are new.
static uint32_t intern_type(type_list *types, const ph_type *type) {
    for (uint32_t i = 0; i < types->count; i++) {
        if (types->items[i] == type) return i;
    }
    for (uint32_t i = 0; i < type->field_count; i++) intern_type(types, type->fields[i].type);
    ARRAY_PUSH(*types, type);
    return types->count - 1;
}

static void encode_optional(ph_buffer *out, const char *text) {
    wire_write_text(out, text ? text : "");
}

static const char *decode_optional(wire_reader *in, ph_arena *arena) {
    const char *text = wire_read_text(in, arena);
    return text[0] ? text : NULL;
}

static void encode_field(ph_buffer *out, type_list *types, const ph_field *field) {
    wire_write_text(out, field->key);
    wire_write_uint(out, intern_type(types, field->type));
    wire_write_uint(out, field->offset);
    wire_write_uint(out, field->count);
    wire_write_uint(out, field->is_list);
    wire_write_uint(out, field->row_length);
    wire_write_uint(out, field->flags);
    wire_write_uint(out, field->range.bounded);
    wire_write_uint(out, field->range.excludes_min);
    WIRE_WRITE(out, field->range.min);
    WIRE_WRITE(out, field->range.max);
    WIRE_WRITE(out, field->initial);
    encode_optional(out, field->initial_text);
    encode_optional(out, field->unit);
    encode_optional(out, field->former_key);
}

static const ph_type *decode_type_index(wire_reader *in, const type_list *types) {
    return types->items[wire_read_below(in, types->count)];
}

static void decode_field(wire_reader *in, const type_list *types, ph_arena *arena,
                         ph_field *field) {
    field->key = wire_read_text(in, arena);
    field->type = decode_type_index(in, types);
    field->offset = wire_read_below(in, MAX_ELEMENTS);
    field->count = wire_read_below(in, MAX_ELEMENTS);
    field->is_list = wire_read_below(in, 2);
    field->row_length = wire_read_below(in, MAX_ELEMENTS);
    field->flags = wire_read_below(in, UINT32_MAX);
    field->range.bounded = wire_read_below(in, 2);
    field->range.excludes_min = wire_read_below(in, 2);
    WIRE_READ(in, field->range.min);
    WIRE_READ(in, field->range.max);
    WIRE_READ(in, field->initial);
    field->initial_text = decode_optional(in, arena);
    field->unit = decode_optional(in, arena);
    field->former_key = decode_optional(in, arena);
    in->failed |= !field->type || (uint64_t)field->count * field->type->size > MAX_ELEMENTS;
    for (size_t i = 0; i < PH_COUNT(field->initial); i++)
        in->failed |= !(field->initial[i] > -0x1p63 && field->initial[i] <= 0x1p64);
}

static void encode_type(ph_buffer *out, type_list *types, const ph_type *type) {
    wire_write_text(out, type->name);
    wire_write_uint(out, type->size);
    wire_write_uint(out, type->alignment);
    wire_write_uint(out, type->option_count);
    for (uint32_t i = 0; i < type->option_count; i++) wire_write_text(out, type->options[i]);
    wire_write_uint(out, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) encode_field(out, types, &type->fields[i]);
}

// Whether each field is aligned wherever the type itself is, in an array of them too.
static bool is_aligned(const ph_type *type) {
    bool aligned = __builtin_popcount(type->alignment) == 1 && type->size > 0 &&
                   type->size % type->alignment == 0;
    for (uint32_t i = 0; aligned && i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        const uint32_t field_alignment =
            field->is_list ? _Alignof(ph_list) : field->type->alignment;
        aligned = field->offset % field_alignment == 0 && field_alignment <= type->alignment;
    }
    return aligned;
}

static const ph_type *decode_type(wire_reader *in, const type_list *types, ph_arena *arena) {
    ph_type *type = PH_ARENA_NEW(arena, ph_type, 1);
    type->name = wire_read_text(in, arena);
    type->size = wire_read_below(in, MAX_ELEMENTS + 1);
    type->alignment = wire_read_below(in, 64 + 1);
    type->option_count = wire_read_count(in, 1);
    const char **options = PH_ARENA_NEW(arena, const char *, type->option_count);
    for (uint32_t i = 0; i < type->option_count; i++) options[i] = wire_read_text(in, arena);
    type->field_count = wire_read_count(in, sizeof(double[6]));
    ph_field *fields = PH_ARENA_NEW(arena, ph_field, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) decode_field(in, types, arena, &fields[i]);
    type->options = options;
    type->fields = fields;
    type->kind = type->option_count > 0 ? PH_KIND_ENUM : PH_KIND_STRUCT;
    in->failed = in->failed || !is_aligned(type) ||
                 (type->kind == PH_KIND_ENUM &&
                  (type->field_count > 0 || type->size > 8 || type->size != type->alignment));
    return type;
}

void ph_game_encode(const ph_game *game, ph_buffer *out) {
    type_list types = list_primitives();
    intern_type(&types, game->state);
    for (size_t i = 0; i < PH_MAX_COMPONENT_TYPES; i++)
        intern_type(&types, game->components[i].type);
    wire_write_uint(out, CODEC_VERSION);
    wire_write_uint(out, types.count - PH_COUNT(primitives));
    for (size_t i = PH_COUNT(primitives); i < types.count; i++)
        encode_type(out, &types, types.items[i]);
    wire_write_uint(out, intern_type(&types, game->state));
    for (size_t i = 0; i < PH_MAX_COMPONENT_TYPES; i++) {
        wire_write_uint(out, intern_type(&types, game->components[i].type));
        encode_optional(out, game->components[i].former_name);
    }
    for (size_t i = 0; i < PH_MAX_ACTIONS; i++) {
        encode_optional(out, game->actions[i].name);
        wire_write_uint(out, game->actions[i].kind);
    }
    ARRAY_FREE(types);
}

const ph_game *ph_game_decode(ph_bytes bytes, ph_arena *arena, ph_error *err) {
    wire_reader in = {.remaining = bytes};
    in.failed = wire_read_uint(&in) != CODEC_VERSION;
    type_list types = list_primitives();
    for (uint32_t remaining = wire_read_count(&in, 5); remaining > 0 && !in.failed; remaining--) {
        const ph_type *type = decode_type(&in, &types, arena);
        ARRAY_PUSH(types, type);
    }
    ph_game *game = PH_ARENA_NEW(arena, ph_game, 1);
    game->version = PH_GAME_VERSION;
    game->state = decode_type_index(&in, &types);
    for (size_t i = 0; i < PH_MAX_COMPONENT_TYPES; i++) {
        game->components[i].type = decode_type_index(&in, &types);
        game->components[i].former_name = decode_optional(&in, arena);
    }
    for (size_t i = 0; i < PH_MAX_ACTIONS; i++) {
        game->actions[i].name = decode_optional(&in, arena);
        game->actions[i].kind = wire_read_below(&in, PH_STICK + 1);
    }
    ARRAY_FREE(types);
    if (!in.failed) return ph_game_check(game, err) == PH_OK ? game : NULL;
    ph_error_set(err, PH_MALFORMED, "the game's description is damaged, or from another version");
    return NULL;
}
