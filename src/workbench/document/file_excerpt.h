// Parses only those objects of a large file that mention some words, without reading all its text.
#ifndef PH_FILE_EXCERPT_H
#define PH_FILE_EXCERPT_H

#include "workbench/document/open_file.h"

typedef struct file_excerpt {
    const ph_value *root; // like file_get_root's, with only those objects; NULL on a syntax error
    const uint32_t *indices; // of each of its objects in the file
} file_excerpt;

// Selects each object whose text has one of `words`, other than within a longer alphanumeric word,
// and an instance of each prefab. No word is empty, and the file is indexed.
file_excerpt file_read_excerpt(open_file *file, const char *const *words, uint32_t word_count,
                               ph_arena *arena);

#endif
