#include "workbench/document/toml_syntax.h"

#include "base/allocation.h"

#include <playhead/scene.h>

static bool is_blank(char c) { return c == ' ' || c == '\t'; }
static bool is_quote(char c) { return c == '"' || c == '\''; }

size_t skip_byte_order_mark(ph_bytes text) {
    return text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static size_t skip_line(const char *text, size_t offset, size_t end) {
    const char *newline = memchr(text + offset, '\n', end - offset);
    return newline ? (size_t)(newline - text) + 1 : end;
}

// Skips whitespace, comments and commas.
static size_t skip_separators(const char *text, size_t offset, size_t end) {
    while (offset < end && text[offset] && strchr(" \t\r\n,#", text[offset])) {
        offset = text[offset] == '#' ? skip_line(text, offset, end) : offset + 1;
    }
    return offset;
}

static size_t skip_string(const char *text, size_t offset, size_t end) {
    const char quote = text[offset];
    const bool multiline =
        offset + 2 < end && text[offset + 1] == quote && text[offset + 2] == quote;
    for (offset += multiline ? 3 : 1; offset < end; offset++) {
        if (text[offset] == '\\' && quote == '"') {
            offset++;
        } else if (text[offset] == quote) {
            if (!multiline) return offset + 1;
            size_t run = 1;
            while (offset + run < end && run < 5 && text[offset + run] == quote) run++;
            if (run >= 3) return offset + run;
        }
    }
    return end;
}

// Scans up to the first unquoted `stop`.
static span scan_key(const char *text, size_t offset, size_t end, char stop) {
    span key = {offset, offset};
    while (key.end < end && text[key.end] != stop && text[key.end] != '\n') {
        key.end = is_quote(text[key.end]) ? skip_string(text, key.end, end) : key.end + 1;
    }
    return key;
}

static span scan_value(const char *text, size_t offset, size_t end) {
    while (offset < end && is_blank(text[offset])) offset++;
    span value = {offset, offset};
    for (uint32_t depth = 0; offset < end;) {
        const char c = text[offset];
        const bool closes = c == ']' || c == '}';
        if (depth == 0 && (closes || c == ',' || c == '#' || c == '\n' || c == '\r')) break;
        depth += (c == '[' || c == '{') - closes;
        offset = is_quote(c) ? skip_string(text, offset, end)
                 : c == '#'  ? skip_line(text, offset, end)
                             : offset + 1;
        if (!is_blank(c)) value.end = offset;
    }
    return value;
}

static void scan_pair(const char *text, size_t offset, size_t end, statement *pair) {
    pair->kind = STATEMENT_PAIR;
    pair->key = scan_key(text, offset, end, '=');
    pair->value = scan_value(text, PH_MIN(pair->key.end + 1, end), end);
}

bool next_statement(const char *text, span *rest, statement *found) {
    const size_t offset = skip_separators(text, rest->start, rest->end);
    if (offset == rest->end) return false;
    found->lines.start = offset;
    while (found->lines.start > rest->start && is_blank(text[found->lines.start - 1]))
        found->lines.start--;
    if (text[offset] == '[') {
        const bool is_item = offset + 1 < rest->end && text[offset + 1] == '[';
        found->kind = is_item ? STATEMENT_ITEM : STATEMENT_TABLE;
        found->key = scan_key(text, offset + 1 + is_item, rest->end, ']');
        found->value = (span){found->key.end, found->key.end};
    } else {
        scan_pair(text, offset, rest->end, found);
    }
    rest->start = found->lines.end = skip_line(text, found->value.end, rest->end);
    return true;
}

bool next_member(const char *text, span *rest, statement *found) {
    const size_t offset = skip_separators(text, rest->start, rest->end);
    if (offset == rest->end) return false;
    scan_pair(text, offset, rest->end, found);
    rest->start = found->value.end;
    return true;
}

bool next_item(const char *text, span *rest, span *item) {
    *item = scan_value(text, skip_separators(text, rest->start, rest->end), rest->end);
    rest->start = item->end;
    return item->end > item->start;
}

bool next_key_part(const char *text, span *rest, span *part) {
    while (rest->start < rest->end && is_blank(text[rest->start])) rest->start++;
    if (rest->start >= rest->end) return false;
    *part = scan_key(text, rest->start, rest->end, '.');
    rest->start = part->end + 1;
    while (part->end > part->start && is_blank(text[part->end - 1])) part->end--;
    return true;
}

bool key_part_equals(const char *text, span part, const char *name) {
    const char *start = text + part.start;
    const size_t size = part.end - part.start;
    if (size < 2 || !is_quote(*start))
        return size == strlen(name) && memcmp(start, name, size) == 0;
    if (!memchr(start, '\\', size))
        return size - 2 == strlen(name) && memcmp(start + 1, name, size - 2) == 0;
    ph_arena arena = {0};
    const char *pair = ph_arena_format(&arena, "%.*s=0", (int)size, start);
    ph_value root;
    const bool same = ph_toml_parse((ph_bytes){(const uint8_t *)pair, strlen(pair)}, &arena, &root,
                                    NULL) == PH_OK &&
                      ph_value_member(&root, name);
    ph_arena_free(&arena);
    return same;
}
