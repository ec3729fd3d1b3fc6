// Parses a large scene in slices of consecutive [[object]] tables. Short inputs keep the parser's
// nodes in the CPU cache, which is much faster than parsing the whole file.
#ifndef PH_TOML_SLICES_H
#define PH_TOML_SLICES_H

#include "base/allocation.h"

#include <playhead/value.h>

// A run of complete [[object]] tables, followed by another [[object]] header.
typedef struct toml_slice {
    const char *start, *end;
    uint32_t lines_before; // set by the parse
} toml_slice;

typedef struct toml_slicer {
    ph_bytes text;
    const char *run_start; // the start of the current run of objects, or NULL
    ARRAY(toml_slice) slices;
} toml_slicer;

// Call for each table header in order; `header` points to its first bracket.
void slicer_add_header(toml_slicer *slicer, const char *header);
// The result equals that of parsing the whole text.
ph_status slicer_parse(toml_slicer *slicer, ph_arena *arena, ph_value *root, ph_error *err);

#endif
