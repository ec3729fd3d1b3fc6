// JSON helpers. Header-only, so that tests of the core need not link playhead::player.
#ifndef PH_JSON_HELPERS_H
#define PH_JSON_HELPERS_H

#include "support/test.h"

#include <playhead/json.h>

static inline ph_value parse_json(const char *text, size_t length) {
    ph_value value;
    const ph_bytes bytes = {(const uint8_t *)text, length};
    REQUIRE_OK(ph_json_read(bytes, test_arena(), &value, &test_error));
    return value;
}

// Replaces ' with ", so that JSON literals need no backslashes.
static inline const char *to_double_quotes(const char *json) {
    char *text = ph_arena_format(test_arena(), "%s", json);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    return text;
}

static inline char *format_json(ph_value value) {
    ph_buffer json = {0};
    ph_json_write(&value, &json);
    char *text = ph_arena_text(test_arena(), (const char *)json.data, json.size);
    ph_buffer_free(&json);
    return text;
}

#endif
