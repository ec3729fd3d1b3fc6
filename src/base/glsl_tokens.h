// Splits GLSL into tokens, skipping comments. Header-only, so every library can use it.
#ifndef PH_GLSL_TOKENS_H
#define PH_GLSL_TOKENS_H

#include "base/strings.h"

#include <ctype.h>

// An identifier, a keyword, a number or one other character.
typedef struct glsl_token {
    const char *start;
    uint32_t length; // 0 at the end of the source
    uint32_t line;
    bool is_in_directive;
} glsl_token;

static inline bool glsl_is(glsl_token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}

static inline bool glsl_is_one_of(glsl_token token, const char *characters) {
    return token.length == 1 && strchr(characters, token.start[0]) != NULL;
}

static inline bool glsl_is_word_character(char c) { return isalnum((uint8_t)c) || c == '_'; }

static inline bool glsl_is_word(glsl_token token) {
    return glsl_is_word_character(token.start[0]) && !isdigit((uint8_t)token.start[0]);
}

static inline bool glsl_is_number(const char *text) {
    return isdigit((uint8_t)text[text[0] == '.']);
}

static inline const char *glsl_skip_space(const char *text) {
    for (;;) {
        if (text_starts_with(text, "//")) {
            text += strcspn(text, "\n");
        } else if (text_starts_with(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else if (isspace((uint8_t)*text)) {
            text++;
        } else {
            return text;
        }
    }
}

static inline bool glsl_continues_number(const char *at) {
    return glsl_is_word_character(*at) || *at == '.' ||
           ((*at == '-' || *at == '+') && tolower((uint8_t)at[-1]) == 'e');
}

static inline glsl_token glsl_get_next(glsl_token previous) {
    const char *gap = previous.start + previous.length, *start = glsl_skip_space(gap);
    const char *end = start + (*start != '\0');
    while (glsl_is_number(start) ? glsl_continues_number(end)
                                 : glsl_is_word_character(*start) && glsl_is_word_character(*end))
        end++;
    uint32_t line = previous.line;
    for (; gap < start; gap++) line += *gap == '\n';
    const bool continues_line = line == previous.line || glsl_is(previous, "\\");
    return (glsl_token){start, (uint32_t)(end - start), line,
                        *start == '#' || (*start && previous.is_in_directive && continues_line)};
}

static inline glsl_token glsl_get_first(const char *source) {
    return glsl_get_next((glsl_token){.start = source, .line = 1});
}

#endif
