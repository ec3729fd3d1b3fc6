// The bridge to toml++. Call it through ph_toml_parse, which rejects input that would overflow the
// stack.
#ifndef PH_TOML_BRIDGE_H
#define PH_TOML_BRIDGE_H

#include <playhead/value.h>

#ifdef __cplusplus
extern "C" {
#endif

// Table members are sorted by key, and dates and times become strings. Line numbers are offset by
// `lines_before`, except in `err`.
ph_status toml_parse(ph_bytes text, uint32_t lines_before, uint32_t max_depth, ph_arena *arena,
                     ph_value *root, ph_error *err);

#ifdef __cplusplus
}
#endif

#endif
