// Values to and from JSON. Part of playhead::player.
#ifndef PLAYHEAD_JSON_H
#define PLAYHEAD_JSON_H

#include <playhead/value.h>

/// Appends `value` as one line, with neither a newline nor a terminator. Members keep their order,
/// and a number has the fewest digits that read back the same. PH_VALUE_NONE and a number that is
/// not finite become null; a byte that is not UTF-8 becomes U+FFFD.
PH_API void ph_json_write(const ph_value *value, ph_buffer *out);

/// Reads the one JSON value in `text` into `arena`; null gives PH_VALUE_NONE. Bad syntax, a
/// repeated key or a NUL in a string is PH_MALFORMED, with its line and column.
PH_API ph_status ph_json_read(ph_bytes text, ph_arena *arena, ph_value *value, ph_error *err);

#endif
