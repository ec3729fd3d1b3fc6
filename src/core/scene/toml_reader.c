// Parses TOML into values: checks limits first, and explains syntax errors.
#include <playhead/scene.h>

#include "base/allocation.h"
#include "base/strings.h"
#include "core/scene/scene_limits.h"
#include "core/scene/toml_slices.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static ph_place get_source_position(const char *text, const char *at) {
    ph_place position = {1, 1};
    for (; text < at; text++) {
        position.column += !text_is_continuation(*text);
        if (*text == '\n') position = (ph_place){position.line + 1, 1};
    }
    return position;
}

// The last byte of the string that opens at `at`, or of the line or the text if it never closes.
static const char *find_string_end(const char *at) {
    const char quote = *at;
    const bool multiline = at[1] == quote && at[2] == quote;
    for (at += multiline ? 3 : 1; *at && (multiline || *at != '\n'); at++) {
        if (*at == '\\' && quote == '"' && at[1]) {
            at++;
        } else if (*at == quote && !multiline) {
            return at;
        } else if (*at == quote && at[1] == quote && at[2] == quote) {
            // Up to two more quotes are the end of the string's own text.
            return at + 2 + (at[3] == quote) + (at[3] == quote && at[4] == quote);
        }
    }
    return at - 1;
}

// toml++ recurses once for each level and each dot, and takes about 100 bytes a value.
static ph_status check_limits(const char *text, toml_slicer *slicer, ph_error *err) {
    uint32_t depth = 0, dots = 0, values = 0;
    bool in_pair = false;
    for (const char *at = text; *at; at++) {
        if (*at == '[' && depth == 0 && !in_pair) slicer_add_header(slicer, at);
        switch (*at) {
        case '"':
        case '\'': at = find_string_end(at); continue;
        case '#': at += strcspn(at, "\n") - 1; continue;
        case '\n':
            dots = 0;
            in_pair = false;
            continue;
        case ']':
        case '}': depth -= depth > 0; continue;
        case '.': dots++; break;
        case '[':
        case '{': depth++; __attribute__((fallthrough));
        case ',':
        case '=':
            dots = 0;
            in_pair = true;
            break;
        default: continue;
        }
        values += dots != 1; // the first dot is usually a number's
        if (values > MAX_TOML_VALUES) {
            ph_error_set(err, PH_TOO_BIG, "a file can hold at most %d values", MAX_TOML_VALUES);
        } else if (depth > MAX_NESTING || dots >= MAX_NESTING) {
            ph_error_set(err, PH_TOO_BIG, "keys, tables and arrays can nest at most %d deep",
                         MAX_NESTING);
        } else {
            continue;
        }
        err->place = get_source_position(text, at);
        return PH_TOO_BIG;
    }
    return PH_OK;
}

// In an inline table the parser reads the decimals as the next key, and fails after them.
static bool is_at_decimal_comma(const char *line, const char *at) {
    if (*at != ',' || !is_digit(at[1])) {
        while (at > line && at[-1] == ' ') at--;
        while (at > line && is_digit(at[-1])) at--;
        at -= at > line;
    }
    return at > line && is_digit(at[-1]) && at[0] == ',' && is_digit(at[1]);
}

static bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80); }

// Returns the likely cause of a syntax error at byte `at` of `line`, or NULL.
static const char *guess_error_cause(const char *line, const char *at, const char *message) {
    if (strstr(message, "utf-8")) return "the file is not UTF-8 text; save it as UTF-8";
    if (is_at_decimal_comma(line, at)) return "a number takes a decimal point, not a decimal comma";
    if (strstr(message, "escape") || strstr(message, "unicode scalar")) {
        return "a backslash starts an escape; write paths with /";
    }
    if (text_starts_with(at, "“") || text_starts_with(at, "”") || text_starts_with(at, "‘")) {
        return "these are curly quotes; write straight ones (\")";
    }
    if (text_starts_with(at, "−") || text_starts_with(at, "–"))
        return "write the minus sign as a plain -";
    if (text_starts_with(at, "\xc2\xa0")) return "this is a no-break space; write a plain one";
    if (text_starts_with(at, "//") || *at == ';') return "a comment starts with #";
    if (text_starts_with(line, "<<<<<<<")) return "this is an unresolved merge conflict";
    if (text_starts_with(at, "```")) return "this is a Markdown fence; delete the line";
    if (*at == ':') return "a key and its value are joined by =";
    if (*at == '\r' || strstr(message, "'\\r'")) return "lines must end with LF or CRLF, not CR";
    const char *value = line + strcspn(line, "=\n");
    const bool is_keyed = *value == '=' || line[strspn(line, " \t")] == '[';
    if (is_keyed && at < value && is_letter(*at))
        return "a name with spaces, accents or another script goes in quotes";
    if (*value != '=') return NULL;
    if (*at == '(') return "an array goes in square brackets";
    const char *before = at - (at - line > 1 && at[-1] == ' ');
    if (at > value && is_digit(before[-1]) && (is_letter(*at) || *at == '%'))
        return "a number has no unit or suffix";
    value += 1 + strspn(value + 1, " \t");
    if (at[0] == '.' && is_digit(at[1]))
        return "a number needs a digit before its point, as in 0.5";
    if (strchr("TF", *value) &&
        (!strncasecmp(value, "true", 4) || !strncasecmp(value, "false", 5))) {
        return "true and false are written in lower case";
    }
    if (is_letter(*value) && at - value <= 5) return "text needs quotes around it";
    return NULL;
}

// Adds the line's key and, for a common mistake, the cause to a syntax error.
static void explain_syntax_error(const char *text, ph_error *err) {
    const char *line = text;
    for (uint32_t i = 1; i < err->place.line && strchr(line, '\n'); i++) {
        line = strchr(line, '\n') + 1;
    }
    const char *at = line;
    for (uint32_t column = 1; column < err->place.column && *at && *at != '\n'; column++) {
        for (at++; text_is_continuation(*at);) at++;
    }
    const char *key = line + strspn(line, " \t");
    const size_t length =
        strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (key[length + strspn(key + length, " \t")] == '=') {
        text_format(err->key, sizeof err->key, "%.*s", (int)length, key);
    }
    const char *cause = guess_error_cause(line, at, err->message);
    const char *detail = strstr(err->message, ": ");
    char message[sizeof err->message];
    text_format(message, sizeof message, "%s", cause ? cause : "not valid TOML");
    text_append(message, sizeof message, " (%s)", detail ? detail + 2 : err->message);
    TEXT_COPY(err->message, message);
}

ph_status ph_toml_parse(ph_bytes bytes, ph_arena *arena, ph_value *root, ph_error *err) {
    ph_error ignored;
    if (!err) err = &ignored;
    err->code = PH_OK;
    toml_slicer slicer = {.text = bytes};
    const char *text = (const char *)bytes.data;
    const bool wide = text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff");
    const char *zero = memchr(text, 0, bytes.size);
    if (text_starts_with(text, "\xef\xbb\xbf")) text += 3;
    if (wide || zero) {
        ph_error_set(err, PH_MALFORMED, "the file is %s; save it as UTF-8 text",
                     wide ? "UTF-16 text" : "binary or UTF-16, since it holds a zero byte");
        err->place = get_source_position(text, wide ? text : zero);
    } else if (check_limits(text, &slicer, err) == PH_OK) {
        if (slicer_parse(&slicer, arena, root, err) != PH_OK) explain_syntax_error(text, err);
    }
    ARRAY_FREE(slicer.slices);
    if (err->code == PH_OK) return PH_OK;
    err->place.line = PH_MAX(err->place.line, 1);
    return err->code;
}
