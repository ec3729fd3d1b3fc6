// Formats values as TOML text. Each function appends to `out`.
#ifndef PH_TOML_FORMAT_H
#define PH_TOML_FORMAT_H

#include <playhead/value.h>

enum { MAX_PATH_PARTS = 32 };

// The path of a value in a TOML file.
typedef struct toml_path {
    struct {
        const char *key; // NULL for an item of an array
        uint32_t index;
    } parts[MAX_PATH_PARTS];
    uint32_t count;
} toml_path;

toml_path path_key(toml_path path, const char *key);
toml_path path_index(toml_path path, uint32_t index);
// Returns NULL if `path` does not exist in `root`.
const ph_value *path_follow(const ph_value *root, const toml_path *path);

void format_text(ph_buffer *out, const char *text);
// Formats the segments of `path` from `first` on as a dotted key.
void format_key(ph_buffer *out, const toml_path *path, uint32_t first);
// Formats inline, omitting null members.
void format_value(ph_buffer *out, const ph_value *value);
// Formats a header and its pairs, then each nested table. Every line ends with `newline`.
void format_table(ph_buffer *out, const toml_path *path, bool is_item, const ph_value *table,
                  const char *newline);

// A whole file.
void format_file(ph_buffer *out, const ph_value *root);

#endif
