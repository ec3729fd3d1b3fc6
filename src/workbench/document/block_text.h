// A file's text, stored in blocks that each start at an [[object]], with an index of the objects.
// A splice moves only the text of its block.
#ifndef PH_BLOCK_TEXT_H
#define PH_BLOCK_TEXT_H

#include "base/allocation.h"
#include "base/serialization.h"
#include "workbench/document/statement_index.h"

#include <playhead/value.h>

// An [[object]] with its tables, up to the next header that is not one of them.
typedef struct object_text {
    span range;            // in its block
    ph_value table;        // parsed on demand
    uint32_t lines_before; // the line offset that the positions in `table` assume
} object_text;

typedef struct text_block {
    size_t offset; // in the file
    uint32_t objects_before, lines_before;
    ph_buffer text; // null-terminated
    ARRAY(object_text) objects;
    ARRAY(statement_index) statement_indices; // built on demand
    bool has_other_text;                      // outside its objects
    struct block_summary *summary;            // see file_excerpt.c; freed when the text changes
} text_block;

typedef struct block_text {
    ARRAY(text_block) blocks; // at least one
    size_t size;
    uint32_t object_count;
    bool is_indexed;  // otherwise there is one block, and it has no objects
    ph_buffer joined; // a cache for block_text_join
} block_text;

static inline const char *get_block_chars(const text_block *block) {
    return (const char *)block->text.data;
}

block_text block_text_create(void);
void block_text_free(block_text *text);

void block_text_splice(block_text *text, span removed, ph_bytes inserted);
// Returns the whole text, null-terminated and valid until the next change.
ph_bytes block_text_join(block_text *text);
// Appends the bytes of `range` to `out`.
void block_text_read(const block_text *text, span range, ph_buffer *out);
uint8_t block_text_get_byte(const block_text *text, size_t offset);
// Counts the line breaks before `offset`.
uint32_t block_text_count_lines(const block_text *text, size_t offset);
// Compares the block at `first_offset` first, so pass the location of a likely difference.
bool block_text_equals(const block_text *text, ph_bytes bytes, size_t first_offset);

// Indexing leaves one block, which the first splice or this call splits.
void block_text_split(block_text *text);
// Discards the index and, if `is_indexed`, builds it again.
void block_text_reset_index(block_text *text, bool is_indexed);
void block_text_encode_index(const block_text *text, ph_buffer *out);
// `text` has the encoded text, and no index yet.
void block_text_decode_index(block_text *text, wire_reader *in);

// Returns the block of the object `index`, or the last one if there is no such object.
text_block *block_text_find_object(const block_text *text, uint32_t index);
// The range in the file of the object `index`.
span block_text_locate_object(const block_text *text, uint32_t index);
// The number of objects of `block` that start before `offset` in it.
uint32_t block_count_objects_before(const text_block *block, size_t offset);
// `range` is an object of `block`, or all that is between two. Returns its index, which is valid
// until the text changes, or an empty one if `range` is short.
statement_index block_index_statements(text_block *block, span range);
uint32_t count_newlines(ph_bytes bytes);
uint32_t block_count_lines(const text_block *block, span range);

#endif
