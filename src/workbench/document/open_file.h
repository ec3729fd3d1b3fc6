// An open file: its bytes and, for TOML, its values. Each [[object]] is parsed separately, so
// changing one of 100,000 reparses only that one.
#ifndef PH_OPEN_FILE_H
#define PH_OPEN_FILE_H

#include "workbench/document/block_text.h"
#include "workbench/document/toml_rewrite.h"

typedef struct open_file {
    char *path; // relative to the project root
    block_text text;
    ph_buffer saved;       // the contents on disk when last read or written
    uint64_t revision;     // counts the changes to `text`
    bool unsaved;          // `text` differs from `saved`
    bool missing;          // deleted from disk
    bool is_created;       // by this document
    bool may_have_changed; // on disk
    bool conflict;         // changed on disk while unsaved
    bool logged;           // the unsaved-work log has its base contents

    bool is_heights;  // a heights file rather than TOML
    bool is_unparsed; // it was indexed without a parse, so no object has its `table`
    ph_arena tables_arena, root_arena;
    ph_value root; // null after the text has changed
} open_file;

bool has_same_content(const ph_buffer *a, const ph_buffer *b);

open_file *file_create(const char *path, ph_bytes bytes);
void file_free(open_file *file);

// These two return the whole text, null-terminated. After a change they copy it.
static inline ph_bytes file_get_bytes(open_file *file) { return block_text_join(&file->text); }
static inline const char *file_get_chars(open_file *file) {
    return (const char *)file_get_bytes(file).data;
}

void file_splice(open_file *file, span removed, ph_bytes inserted);
// Records the file's current contents on disk.
void file_set_saved(open_file *file, ph_bytes bytes);

// Restores the index in a new file with the same text, without parsing. Parses if `in` is
// malformed.
void file_decode_index(open_file *file, wire_reader *in);

// Indexes the objects of a new file, so that an excerpt can be read without parsing the rest.
void file_index_unparsed(open_file *file);

// Returns the file's values, valid until it changes, or NULL if it does not parse.
const ph_value *file_get_root(open_file *file, ph_error *err);

// These two give each value its position in the file, and return false if the text does not parse.

// Also fails if that text defines an object.
bool file_parse_non_objects(const open_file *file, ph_arena *arena, ph_value *root);
// `indices` are ascending.
bool file_parse_objects(const open_file *file, const uint32_t *indices, uint32_t count,
                        ph_arena *arena, ph_value *tables);

// The smallest part of a file that contains a path, and the path relative to it. The view's text is
// that of some of the file's blocks, and is valid until the file changes.
typedef struct file_part {
    text_view view;
    toml_path path;
    const struct viewed_block *blocks;
    uint32_t block_count;
} file_part;

// With `appends`, `path` names an array that will be appended to.
file_part file_find_part(const open_file *file, const toml_path *path, bool appends,
                         ph_arena *arena);
// Converts a range of the view's text to one of the file, as it was when `part` was found.
span file_part_locate(const file_part *part, span range);
// Returns NULL if `path` does not exist. Parses only that value, so its positions are
// meaningful only relative to one another.
const ph_value *file_get_value(const open_file *file, const toml_path *path, ph_arena *arena);
// These two parse nothing.
bool file_has_value(const open_file *file, const toml_path *path);
// Whether `path` is a table or an array that is not empty.
bool file_has_elements(const open_file *file, const toml_path *path);

#endif
