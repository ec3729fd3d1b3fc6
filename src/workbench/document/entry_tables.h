// Reads the written tables of many materials or meshes, with one parse for each file.
#ifndef PH_ENTRY_TABLES_H
#define PH_ENTRY_TABLES_H

#include "workbench/document/document.h"

// For targets of one kind. Initialize with `doc` and `arena`.
typedef struct entry_reader {
    document *doc;
    ph_arena *arena;
    const struct parsed_section *sections;
} entry_reader;

// Like document_get_table. The result is in the reader's arena.
const ph_value *entry_reader_get_table(entry_reader *reader, const char *target);

#endif
