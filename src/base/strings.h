// String comparison and formatting into fixed buffers. Header-only, so every library can use it.
#ifndef PH_STRINGS_H
#define PH_STRINGS_H

#include <playhead/api.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static inline bool text_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

// A qsort and bsearch comparator for arrays of strings.
static inline int text_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Returns the part of `text` after `prefix`, or NULL if it has no such prefix.
static inline const char *text_strip_prefix(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool text_starts_with(const char *text, const char *prefix) {
    return text_strip_prefix(text, prefix) != NULL;
}

static inline bool text_ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    return length >= strlen(suffix) && text_equal(text + length - strlen(suffix), suffix);
}

static inline uint32_t text_count_lines(const char *start, const char *end) {
    uint32_t lines = 0;
    for (; start < end; start++) lines += *start == '\n';
    return lines;
}

// For a path or dotted key: returns the part after `parent` and `separator`, "" if `text` equals
// `parent`, or NULL if it is not under `parent`.
static inline const char *text_relative_to(const char *text, const char *parent, char separator) {
    const char *rest = text_strip_prefix(text, parent);
    if (!rest || !rest[0]) return rest;
    return rest[0] == separator ? rest + 1 : NULL;
}

// Whether `byte` is a UTF-8 continuation byte.
static inline bool text_is_continuation(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

// In a function whose last named parameter is `format`: evaluates `call` with the va_list
// `arguments`.
#define WITH_ARGUMENTS(call)                                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        call;                                                                                      \
        va_end(arguments);                                                                         \
    } while (0)

// Like vsnprintf, but truncation never splits a UTF-8 sequence, which JSON would reject.
PH_PRINTF(3, 0)
static inline void text_vformat(char *text, size_t size, const char *format, va_list arguments) {
    if ((size_t)vsnprintf(text, size, format, arguments) < size || size < 2) return;
    size_t last = size - 2;
    while (last > 0 && text_is_continuation(text[last])) last--;
    if ((uint8_t)text[last] >= 0x80) text[last] = '\0';
}

PH_PRINTF(3, 4) static inline void text_format(char *text, size_t size, const char *format, ...) {
    WITH_ARGUMENTS(text_vformat(text, size, format, arguments));
}

// Appends to the existing string.
PH_PRINTF(3, 4) static inline void text_append(char *text, size_t size, const char *format, ...) {
    const size_t used = strlen(text);
    WITH_ARGUMENTS(text_vformat(text + used, size - used, format, arguments));
}

#define TEXT_COPY(array, source) text_format(array, sizeof(array), "%s", source)

#endif
