#include "protocol/command_schema.h"

#include "base/value_literals.h"

#include <playhead/json.h>

// clang-format off
#define JSON(...) #__VA_ARGS__
#define VECTOR_SCHEMA(length)                                                                      \
    JSON({"type": "array", "items": {"type": "number"}, "minItems": length, "maxItems": length})
// The types are spelled out, since some clients send the value of an empty schema as a string.
#define VALUE_SCHEMA(...)                                                                          \
    JSON({"type": ["boolean", "number", "string", "array", __VA_ARGS__], "items": {}})

static const char *get_kind_schema(parameter_kind kind) {
    switch (kind) {
    case PARAMETER_BOOL: return JSON({"type": "boolean"});
    case PARAMETER_COUNT: return JSON({"type": "integer", "minimum": 0});
    case PARAMETER_NUMBER: return JSON({"type": "number"});
    case PARAMETER_TEXT: return JSON({"type": "string"});
    case PARAMETER_TEXTS: return JSON({"type": "array", "items": {"type": "string"}});
    case PARAMETER_VEC2: return VECTOR_SCHEMA(2);
    case PARAMETER_VEC3: return VECTOR_SCHEMA(3);
    case PARAMETER_EDITS:
        return "{\"type\": \"array\", \"items\": {\"type\": \"object\","
               " \"required\": [\"target\", \"key\", \"value\"], \"properties\": {"
               "\"target\": {\"type\": \"string\"}, \"key\": {\"type\": \"string\"}, \"value\": "
               VALUE_SCHEMA("object", "null") "}}}";
    case PARAMETER_ARRAY: return JSON({"type": "array", "items": {}});
    case PARAMETER_TABLE: return JSON({"type": "object"});
    case PARAMETER_ANY: return VALUE_SCHEMA("object");
    case PARAMETER_NULLABLE: break;
    }
    return VALUE_SCHEMA("object", "null");
}
// clang-format on

static ph_value parse_json_literal(const char *json, ph_arena *arena) {
    ph_value value = {0};
    ph_json_read((ph_bytes){(const uint8_t *)json, strlen(json)}, arena, &value, NULL);
    return value;
}

static void add_keyword(ph_value *schema, const char *keyword, ph_value value, ph_arena *arena) {
    *schema = table_with(arena, *schema, (ph_member)MEMBER(keyword, value));
}

static ph_value make_bound(const parameter_desc *p, double bound) {
    return p->kind == PARAMETER_COUNT ? ph_value_integer((int64_t)bound) : ph_value_number(bound);
}

static ph_value make_parameter_schema(const parameter_desc *p, ph_arena *arena) {
    ph_value schema = parse_json_literal(get_kind_schema(p->kind), arena);
    if (p->range.bounded) {
        add_keyword(&schema, "minimum", make_bound(p, p->range.min), arena);
        add_keyword(&schema, "maximum", make_bound(p, p->range.max), arena);
    }
    if (p->options) {
        const bool is_array = p->kind == PARAMETER_TEXTS;
        ph_value text = is_array ? get_value(&schema, "items") : schema;
        add_keyword(&text, "enum",
                    texts_value(p->options->options, p->options->option_count, arena), arena);
        schema = is_array ? table_with(arena, schema, (ph_member)MEMBER("items", text)) : text;
    }
    if (p->default_json)
        add_keyword(&schema, "default", parse_json_literal(p->default_json, arena), arena);
    return schema;
}

ph_value command_make_schema(const command_desc *c, ph_arena *arena) {
    ph_value properties = ph_value_table(NULL, 0);
    value_list required = {0};
    for (const parameter_desc *p; (p = command_get_parameter(c, properties.count));) {
        properties = table_with(arena, properties,
                                (ph_member)MEMBER(p->name, make_parameter_schema(p, arena)));
        if (p->required) ARRAY_PUSH(required, ph_value_text(p->name));
    }
    return TABLE(arena, MEMBER("type", ph_value_text("object")), MEMBER("properties", properties),
                 MEMBER("required", list_finish(&required, arena)),
                 MEMBER("additionalProperties", ph_value_bool(false)));
}
