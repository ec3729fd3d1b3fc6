// UTF-8 validation. Header-only, so every library can use it.
#ifndef PH_UTF8_H
#define PH_UTF8_H

#include "base/strings.h"

// Decodes the first code point of `text`. Returns its byte length, or 0 if it is invalid UTF-8.
static inline size_t utf8_decode(const char *text, uint32_t *code_point) {
    const uint8_t first = (uint8_t)text[0];
    *code_point = first;
    if (first < 0x80) return 1;
    if (first < 0xc2 || first > 0xf4) return 0;
    const size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    *code_point &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if (!text_is_continuation(text[i])) return 0;
        *code_point = *code_point << 6 | (text[i] & 0x3f);
    }
    static const uint32_t minimum[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const bool is_surrogate = *code_point >= 0xd800 && *code_point <= 0xdfff;
    return *code_point < minimum[length] || *code_point > 0x10ffff || is_surrogate ? 0 : length;
}

static inline size_t utf8_get_length(const char *text) { return utf8_decode(text, &(uint32_t){0}); }

#endif
