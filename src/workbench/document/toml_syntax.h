// Locates statements in TOML text without parsing their values. It is safe on any input, but
// results are meaningful only for valid TOML.
#ifndef PH_TOML_SYNTAX_H
#define PH_TOML_SYNTAX_H

#include <playhead/memory.h>

// A half-open range of byte offsets.
typedef struct span {
    size_t start, end;
} span;

typedef enum statement_kind {
    STATEMENT_PAIR,  // key = value
    STATEMENT_TABLE, // [key]
    STATEMENT_ITEM,  // [[key]]
} statement_kind;

typedef struct statement {
    statement_kind kind;
    span lines; // including indentation, comment and line ending
    span key, value;
} statement;

// Each consumes one element from the start of `rest`, and returns false if there is none.

// `rest` must start at the beginning of a line.
bool next_statement(const char *text, span *rest, statement *found);
// `rest` is what is between the braces of an inline table. Only `key` and `value` are filled.
bool next_member(const char *text, span *rest, statement *found);
// `rest` is what is between the brackets of an array.
bool next_item(const char *text, span *rest, span *item);
// `rest` is a dotted key. A part keeps its quotes.
bool next_key_part(const char *text, span *rest, span *part);

bool key_part_equals(const char *text, span part, const char *name);

static inline span span_inside(span brackets) {
    return (span){brackets.start + 1, brackets.end - 1};
}
// `shift` may have wrapped around.
static inline span shift_span(span range, size_t shift) {
    return (span){range.start + shift, range.end + shift};
}
// Returns the offset after any byte-order mark.
size_t skip_byte_order_mark(ph_bytes text);

#endif
