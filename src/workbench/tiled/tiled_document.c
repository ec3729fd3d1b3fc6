#include "workbench/tiled/tiled_document.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "platform/file_io.h"

#include <playhead/json.h>

#include <expat.h>

enum { MAX_ELEMENT_DEPTH = 64 };

typedef enum element_form {
    FORM_ITEM,   // an item of the array `key`
    FORM_MEMBER, // the member `key`
    FORM_LIST,   // the member `key` is the array of its children
    FORM_INLINE, // its members are its parent's
    FORM_FLAG,   // the member `key` is true
    FORM_POINTS, // the member `key` is its `points`
    FORM_GID,    // its `gid` is an item of the array `key`
} element_form;

// Where the JSON format has an element. The first match applies, and others are ignored.
static const struct element_rule {
    const char *name, *parent; // a NULL parent matches any
    element_form form;
    const char *key;
    const char *type; // the value of its `type`, or NULL
} element_rules[] = {
    {"tileset", "map", FORM_ITEM, "tilesets", NULL},
    {"tileset", "template", FORM_MEMBER, "tileset", NULL},
    {"tileoffset", NULL, FORM_MEMBER, "tileoffset", NULL},
    {"tile", "tileset", FORM_ITEM, "tiles", NULL},
    {"tile", NULL, FORM_GID, "data", NULL},
    {"animation", NULL, FORM_LIST, "animation", NULL},
    {"frame", NULL, FORM_ITEM, "items", NULL},
    {"image", NULL, FORM_INLINE, NULL, NULL},
    {"layer", NULL, FORM_ITEM, "layers", "tilelayer"},
    {"data", "layer", FORM_INLINE, NULL, NULL},
    {"chunk", "data", FORM_ITEM, "chunks", NULL},
    {"objectgroup", "tile", FORM_MEMBER, "objectgroup", NULL},
    {"objectgroup", NULL, FORM_ITEM, "layers", "objectgroup"},
    {"imagelayer", NULL, FORM_ITEM, "layers", "imagelayer"},
    {"group", NULL, FORM_ITEM, "layers", "group"},
    {"object", "template", FORM_MEMBER, "object", NULL},
    {"object", NULL, FORM_ITEM, "objects", NULL},
    {"ellipse", NULL, FORM_FLAG, "ellipse", NULL},
    {"capsule", NULL, FORM_FLAG, "capsule", NULL},
    {"point", NULL, FORM_FLAG, "point", NULL},
    {"text", NULL, FORM_MEMBER, "text", NULL},
    {"polygon", NULL, FORM_POINTS, "polygon", NULL},
    {"polyline", NULL, FORM_POINTS, "polyline", NULL},
    {"properties", NULL, FORM_LIST, "properties", NULL},
    {"property", NULL, FORM_ITEM, "items", NULL},
};

typedef struct child_array {
    const char *key;
    value_list items;
} child_array;

typedef struct open_element {
    const char *name;
    ph_value table;
    ARRAY(child_array) arrays;
    ph_buffer text;
} open_element;

typedef struct xml_reader {
    XML_Parser parser;
    ph_arena *arena;
    open_element stack[MAX_ELEMENT_DEPTH];
    uint32_t depth;
    bool is_too_deep;
    ph_value root;
} xml_reader;

static bool is_word_in(const char *words, const char *word) {
    char padded[32];
    text_format(padded, sizeof padded, " %s ", word);
    return strstr(words, padded) != NULL;
}

// Returns `text` itself unless it is a JSON number or bool. Unlike strtod, this ignores the locale.
static ph_value parse_scalar(const char *text, size_t length, ph_arena *arena) {
    ph_value value;
    const bool is_scalar = ph_json_read((ph_bytes){(const uint8_t *)text, length}, arena, &value,
                                        &(ph_error){0}) == PH_OK &&
                           value.kind >= PH_VALUE_BOOL && value.kind <= PH_VALUE_NUMBER;
    return is_scalar ? value : ph_value_text(ph_arena_text(arena, text, length));
}

static void set_member(xml_reader *r, ph_value *table, const char *key, ph_value value) {
    *table = table_with(r->arena, *table, (ph_member)MEMBER(key, value));
}

static ph_member convert_attribute(const char *element, const char *key, const char *text,
                                   ph_arena *arena) {
    ph_value value = is_word_in(" name type class source template trans value points ", key)
                         ? ph_value_text(ph_arena_format(arena, "%s", text))
                         : parse_scalar(text, strlen(text), arena);
    if (is_word_in(" visible infinite repeatx repeaty ", key))
        value = ph_value_bool(!text_equal(text, "0"));
    if (!text_equal(element, "image"))
        return (ph_member)MEMBER(ph_arena_format(arena, "%s", key), value);
    if (text_equal(key, "trans")) return (ph_member)MEMBER("transparentcolor", value);
    return (ph_member)MEMBER(
        ph_arena_format(arena, "image%s", text_equal(key, "source") ? "" : key), value);
}

static void on_start_element(void *context, const char *name, const char **attributes) {
    xml_reader *r = context;
    if (r->depth == MAX_ELEMENT_DEPTH) {
        r->is_too_deep = true;
        XML_StopParser(r->parser, XML_FALSE);
        return;
    }
    uint32_t count = 0;
    while (attributes[2 * (size_t)count]) count++;
    ph_member *members = PH_ARENA_NEW(r->arena, ph_member, count);
    for (size_t i = 0; i < count; i++)
        members[i] = convert_attribute(name, attributes[2 * i], attributes[2 * i + 1], r->arena);
    r->stack[r->depth++] = (open_element){ph_arena_format(r->arena, "%s", name),
                                          .table = ph_value_table(members, count)};
}

static void on_text(void *context, const char *text, int length) {
    xml_reader *r = context;
    ph_buffer_append(&r->stack[r->depth - 1].text, text, (size_t)length);
}

static void add_item(open_element *parent, const char *key, ph_value item) {
    uint32_t index = 0;
    while (index < parent->arrays.count && !text_equal(parent->arrays.items[index].key, key))
        index++;
    if (index == parent->arrays.count) ARRAY_PUSH(parent->arrays, (child_array){.key = key});
    ARRAY_PUSH(parent->arrays.items[index].items, item);
}

// Converts "0,0 8,4".
static ph_value parse_points(const char *text, ph_arena *arena) {
    value_list points = {0};
    while (*(text += strspn(text, " "))) {
        const size_t length = strcspn(text, " "), x_length = strcspn(text, ", ");
        const size_t y_offset = PH_MIN(x_length + 1, length);
        ARRAY_PUSH(points,
                   TABLE(arena, MEMBER("x", parse_scalar(text, x_length, arena)),
                         MEMBER("y", parse_scalar(text + y_offset, length - y_offset, arena))));
        text += length;
    }
    return list_finish(&points, arena);
}

// Pops the innermost element, and returns its table.
static ph_value close_element(xml_reader *r) {
    open_element *element = &r->stack[--r->depth];
    ph_value table = element->table;
    const char *text =
        element->text.size == 0
            ? ""
            : ph_arena_text(r->arena, (const char *)element->text.data, element->text.size);
    if (is_word_in(" data chunk ", element->name))
        set_member(r, &table, "data", ph_value_text(text));
    if (text_equal(element->name, "property")) {
        if (ph_value_member(&table, "value")) text = get_text(&table, "value");
        set_member(r, &table, "value",
                   is_word_in(" int float bool object ", get_text(&table, "type"))
                       ? parse_scalar(text, strlen(text), r->arena)
                       : ph_value_text(text));
    }
    for (uint32_t i = 0; i < element->arrays.count; i++) {
        child_array *array = &element->arrays.items[i];
        set_member(r, &table, array->key, list_finish(&array->items, r->arena));
    }
    ARRAY_FREE(element->arrays);
    ph_buffer_free(&element->text);
    return table;
}

static void attach_element(xml_reader *r, const struct element_rule *rule, ph_value table) {
    open_element *parent = &r->stack[r->depth - 1];
    if (rule->type) set_member(r, &table, "type", ph_value_text(rule->type));
    switch (rule->form) {
    case FORM_ITEM: add_item(parent, rule->key, table); return;
    case FORM_GID: add_item(parent, rule->key, count_value(get_count_or(&table, "gid", 0))); return;
    case FORM_INLINE:
        for (uint32_t i = 0; i < table.count; i++)
            set_member(r, &parent->table, table.members[i].key, table.members[i].value);
        return;
    case FORM_LIST: table = get_array(&table, "items"); break;
    case FORM_FLAG: table = ph_value_bool(true); break;
    case FORM_POINTS: table = parse_points(get_text(&table, "points"), r->arena); break;
    case FORM_MEMBER: break;
    }
    set_member(r, &parent->table, rule->key, table);
}

static void on_end_element(void *context, const char *name) {
    xml_reader *r = context;
    if (r->is_too_deep) return;
    r->root = close_element(r);
    if (r->depth == 0) {
        set_member(r, &r->root, "type", ph_value_text(r->stack[0].name));
        return;
    }
    for (size_t i = 0; i < PH_COUNT(element_rules); i++) {
        const struct element_rule *rule = &element_rules[i];
        if (!text_equal(rule->name, name) ||
            (rule->parent && !text_equal(rule->parent, r->stack[r->depth - 1].name)))
            continue;
        attach_element(r, rule, r->root);
        return;
    }
}

static ph_status read_xml(ph_bytes text, ph_arena *arena, ph_value *root, ph_error *err) {
    xml_reader r = {check_allocation(XML_ParserCreate(NULL)), .arena = arena};
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start_element, on_end_element);
    XML_SetCharacterDataHandler(r.parser, on_text);
    ph_status status = PH_OK;
    if (XML_Parse(r.parser, (const char *)text.data, (int)text.size, XML_TRUE) != XML_STATUS_OK) {
        status = ph_error_set(err, PH_MALFORMED, "invalid XML: %s",
                              r.is_too_deep ? "the elements nest too deeply"
                                            : XML_ErrorString(XML_GetErrorCode(r.parser)));
        err->place = (ph_place){(uint32_t)XML_GetCurrentLineNumber(r.parser),
                                (uint32_t)XML_GetCurrentColumnNumber(r.parser) + 1};
    }
    while (r.depth > 0) close_element(&r);
    XML_ParserFree(r.parser);
    *root = r.root;
    return status;
}

ph_status tiled_read_document(const char *path, const char *type, ph_arena *arena, ph_value *root,
                              ph_error *err) {
    ph_buffer file = {0};
    ph_status status = os_read_regular_file(path, MAX_TILED_FILE_BYTES, &file, err);
    if (status == PH_OK) {
        const ph_bytes text = ph_buffer_bytes(&file);
        ph_buffer_append(&file, "", 1);
        const char *start = (const char *)file.data;
        const bool is_json = start[strspn(start, " \t\r\n")] == '{';
        status =
            (is_json ? ph_json_read : read_xml)((ph_bytes){file.data, text.size}, arena, root, err);
    }
    ph_buffer_free(&file);
    // Early versions wrote no `type` in JSON.
    const char *found = status == PH_OK ? get_text(root, "type") : "";
    if (found[0] && !text_equal(found, type))
        status = ph_error_set(err, PH_MALFORMED, "expected a Tiled %s, got a %.40s", type, found);
    if (status != PH_OK) ph_error_locate(err, path, err->place, NULL);
    return status;
}
