// The statements of a long range of TOML text, with hashes of their keys, so that a lookup can skip
// the unrelated ones without scanning them.
#ifndef PH_STATEMENT_INDEX_H
#define PH_STATEMENT_INDEX_H

#include "base/allocation.h"
#include "workbench/document/toml_syntax.h"

// Values that are not the hash of any key.
enum { KEY_ABSENT = 0, KEY_ESCAPED = 2 };

typedef struct indexed_statement {
    uint64_t key_hashes[2]; // of the key's first two parts
    size_t shift;           // add it to the spans of `scanned` for offsets from the range's start
    statement scanned;
} indexed_statement;

typedef struct statement_index {
    span range;
    ARRAY(indexed_statement) statements;
} statement_index;

uint64_t hash_key_part(const char *key, size_t size);

// The caller frees `statements`.
statement_index statement_index_create(const char *text, span range);
// `offset` is where the index's range starts in the caller's text.
statement locate_statement(const indexed_statement *indexed, size_t offset);

// `index` covers one [[object]] of `text`, or all that is between two. Updates it for a splice that
// has yet to be applied to `text`. Returns false, and changes nothing, if the splice is outside the
// range or could change where an object starts or ends.
bool statement_index_splice(statement_index *index, const char *text, span removed,
                            ph_bytes inserted);

#endif
