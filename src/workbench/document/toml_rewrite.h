// Computes the smallest change to TOML text that sets, adds or removes a value.
#ifndef PH_TOML_REWRITE_H
#define PH_TOML_REWRITE_H

#include "workbench/document/statement_index.h"
#include "workbench/document/toml_format.h"

// The spans of a text in which to search for a path. Concatenated, they form a TOML document.
typedef struct text_view {
    const char *text;
    size_t size;
    const span *parts;
    uint32_t part_count;
    const statement_index *indices; // NULL, or one for each part; an empty one means to scan it
} text_view;

// Initialize with {0}. The caller frees `inserted`.
typedef struct text_change {
    span removed;
    ph_buffer inserted;
} text_change;

// Like ph_value_equal, but 0 and -0.0 differ, as they do in a scene's hash.
bool values_identical(const ph_value *a, const ph_value *b);

// Returns the text of the value at `path`, which must be written as `key = value`.
span rewrite_find_value(const text_view *view, const toml_path *path);
// Whether the text has a value at `path`.
bool rewrite_has_value(const text_view *view, const toml_path *path);
// Whether that value is a table or an array, and is not empty.
bool rewrite_has_elements(const text_view *view, const toml_path *path);
// Writes to `excerpt`, which is empty, a document with only the value at `path`, which is much
// quicker than to parse the view, and sets `excerpt_path` to its path there. Returns false if there
// is no such value.
bool rewrite_extract_value(const text_view *view, const toml_path *path, ph_buffer *excerpt,
                           toml_path *excerpt_path);

// Each returns false if there is nothing to change.

// `old` is the current value, or NULL. Parts equal to `value` keep their spelling. `as_floats`
// compares numbers at float precision.
bool rewrite_set(const text_view *view, const toml_path *path, const ph_value *old,
                 const ph_value *value, bool as_floats, text_change *change);
// Adds a table to the end of the array at `path`, which need not exist.
bool rewrite_append(const text_view *view, const toml_path *path, const ph_value *table,
                    text_change *change);
// A table may be split over several spans. This removes the first, so repeat until it returns
// false.
bool rewrite_remove(const text_view *view, const toml_path *path, text_change *change);
// Replaces the last key of `path` by a different `new_key`, where it is first written. Call it
// until it is false.
bool rewrite_rename_key(const text_view *view, const toml_path *path, const char *new_key,
                        text_change *change);

#endif
