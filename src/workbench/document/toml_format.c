#include "workbench/document/toml_format.h"

#include "base/allocation.h"
#include "base/strings.h"

#include <inttypes.h>

toml_path path_key(toml_path path, const char *key) {
    PH_ASSERT(path.count < MAX_PATH_PARTS);
    path.parts[path.count++].key = key;
    return path;
}

toml_path path_index(toml_path path, uint32_t index) {
    path = path_key(path, NULL);
    path.parts[path.count - 1].index = index;
    return path;
}

const ph_value *path_follow(const ph_value *root, const toml_path *path) {
    for (uint32_t i = 0; root && i < path->count; i++) {
        const uint32_t index = path->parts[i].index;
        if (path->parts[i].key) {
            root = ph_value_member(root, path->parts[i].key);
        } else {
            root = root->kind == PH_VALUE_ARRAY && index < root->count ? &root->items[index] : NULL;
        }
    }
    return root;
}

void format_text(ph_buffer *out, const char *text) { ph_buffer_append(out, text, strlen(text)); }

static void format_string(ph_buffer *out, const char *text) {
    format_text(out, "\"");
    for (; *text; text++) {
        char escaped[8] = {*text};
        if (*text == '"' || *text == '\\') text_format(escaped, sizeof escaped, "\\%c", *text);
        if ((uint8_t)*text < ' ' || *text == 0x7f)
            text_format(escaped, sizeof escaped, "\\u%04X", *text);
        format_text(out, escaped);
    }
    format_text(out, "\"");
}

static void format_name(ph_buffer *out, const char *key) {
    static const char bare[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    (key[0] && !key[strspn(key, bare)] ? format_text : format_string)(out, key);
}

void format_key(ph_buffer *out, const toml_path *path, uint32_t first) {
    for (uint32_t i = first; i < path->count; i++) {
        if (!path->parts[i].key) continue;
        if (i > first) format_text(out, ".");
        format_name(out, path->parts[i].key);
    }
}

// Uses the fewest digits that round-trip, and an exponent only for very large or small numbers.
static void format_number(ph_buffer *out, double number) {
    char text[48];
    int digits = 1;
    do text_format(text, sizeof text, "%.*e", digits - 1, number);
    while (strtod(text, NULL) != number && ++digits <= 17);
    const char *e = strchr(text, 'e');
    const int exponent = e ? (int)strtol(e + 1, NULL, 10) : 0;
    if (e && exponent >= -5 && exponent < 16) {
        text_format(text, sizeof text, "%.*f", PH_MAX(digits - 1 - exponent, 1), number);
    }
    // The application may have set a locale with a decimal comma.
    if (strchr(text, ',')) *strchr(text, ',') = '.';
    format_text(out, text);
}

static void format_pair(ph_buffer *out, const ph_member *member) {
    format_name(out, member->key);
    format_text(out, " = ");
    format_value(out, &member->value);
}

static void format_inline_table(ph_buffer *out, const ph_value *table) {
    bool is_empty = true;
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->members[i].value.kind == PH_VALUE_NONE) continue;
        format_text(out, is_empty ? "{ " : ", ");
        format_pair(out, &table->members[i]);
        is_empty = false;
    }
    format_text(out, is_empty ? "{}" : " }");
}

void format_value(ph_buffer *out, const ph_value *value) {
    char integer[24];
    switch (value->kind) {
    case PH_VALUE_NONE: format_string(out, ""); break;
    case PH_VALUE_BOOL: format_text(out, value->boolean ? "true" : "false"); break;
    case PH_VALUE_INTEGER:
        text_format(integer, sizeof integer, "%" PRId64, value->integer);
        format_text(out, integer);
        break;
    case PH_VALUE_NUMBER: format_number(out, value->number); break;
    case PH_VALUE_TEXT: format_string(out, value->text); break;
    case PH_VALUE_ARRAY:
        format_text(out, "[");
        for (uint32_t i = 0; i < value->count; i++) {
            if (i > 0) format_text(out, ", ");
            format_value(out, &value->items[i]);
        }
        format_text(out, "]");
        break;
    case PH_VALUE_TABLE: format_inline_table(out, value); break;
    }
}

// A tile map's rows are readable only one below another.
static void format_rows(ph_buffer *out, const ph_value *rows, const char *newline) {
    format_text(out, "rows = [");
    for (uint32_t i = 0; i < rows->count; i++) {
        format_text(out, newline);
        format_text(out, "    ");
        format_value(out, &rows->items[i]);
        format_text(out, ",");
    }
    if (rows->count > 0) format_text(out, newline);
    format_text(out, "]");
}

void format_table(ph_buffer *out, const toml_path *path, bool is_item, const ph_value *table,
                  const char *newline) {
    const ph_member *const end = table->members + table->count;
    const bool may_nest = path->count < MAX_PATH_PARTS;
    uint32_t inner_count = 0;
    for (const ph_member *member = table->members; may_nest && member != end; member++) {
        inner_count += member->value.kind == PH_VALUE_TABLE;
    }
    // A table that holds only tables needs no header of its own.
    bool has_written = is_item || inner_count < table->count || table->count == 0;
    if (has_written) {
        format_text(out, is_item ? "[[" : "[");
        format_key(out, path, 0);
        format_text(out, is_item ? "]]" : "]");
        format_text(out, newline);
    }
    for (const ph_member *member = table->members; member != end; member++) {
        if (member->value.kind == PH_VALUE_NONE ||
            (may_nest && member->value.kind == PH_VALUE_TABLE))
            continue;
        if (is_item && text_equal(member->key, "rows") && member->value.kind == PH_VALUE_ARRAY) {
            format_rows(out, &member->value, newline);
        } else {
            format_pair(out, member);
        }
        format_text(out, newline);
    }
    for (const ph_member *member = table->members; may_nest && member != end; member++) {
        if (member->value.kind != PH_VALUE_TABLE) continue;
        if (has_written) format_text(out, newline);
        const toml_path inner = path_key(*path, member->key);
        format_table(out, &inner, false, &member->value, newline);
        has_written = true;
    }
}

static bool is_table_array(const ph_value *value) {
    return value->kind == PH_VALUE_ARRAY && value->count > 0 &&
           value->items[0].kind == PH_VALUE_TABLE;
}

void format_file(ph_buffer *out, const ph_value *root) {
    const ph_member *const end = root->members + root->count;
    for (const ph_member *member = root->members; member != end; member++) {
        if (member->value.kind == PH_VALUE_NONE || member->value.kind == PH_VALUE_TABLE ||
            is_table_array(&member->value))
            continue;
        format_pair(out, member);
        format_text(out, "\n");
    }
    for (const ph_member *member = root->members; member != end; member++) {
        const ph_value *value = &member->value;
        const toml_path path = path_key((toml_path){0}, member->key);
        const uint32_t count = is_table_array(value) ? value->count : value->kind == PH_VALUE_TABLE;
        for (uint32_t i = 0; i < count; i++) {
            format_text(out, "\n");
            format_table(out, &path, is_table_array(value),
                         is_table_array(value) ? &value->items[i] : value, "\n");
        }
    }
}
