// Splits pending rows by level, since a plan has the names of one scene.
#ifndef PH_LEVEL_ROWS_H
#define PH_LEVEL_ROWS_H

#include "workbench/editing/pending_patch.h"

typedef struct level_rows {
    const char *level; // a scene file
    edit_span rows;
} level_rows;

typedef struct level_rows_span {
    const level_rows *items;
    uint32_t count;
} level_rows_span;

// Levels may share a file, so the rows keep their order. Only a level whose rows create, delete or
// rename has them all together. The result is in `arena`.
level_rows_span split_rows_by_level(const pending_patch *pending, edit_span rows, ph_arena *arena);

#endif
