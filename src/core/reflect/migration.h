// Migrates data between two versions of a type, matching fields by name.
#ifndef PH_MIGRATION_H
#define PH_MIGRATION_H

#include "core/reflect/reflect.h"

// Whether both types have the same binary layout, including their lists' item types.
bool reflect_has_same_layout(const ph_type *a, const ph_type *b);

// Two versions of a type, each with its tables.
typedef struct migration {
    reflect_heap from_heap, to_heap;
    const ph_type *from, *to;
    bool crosses_scenes; // clears object handles, and remaps strings and references by name
} migration;

// Fills `to`, with its own copies of lists. A value that can't be represented keeps its initial
// value; the result is then false, and `err` names the first such field.
bool reflect_migrate(const migration *m, const void *from, void *to, ph_error *err);

// Reports each field that was added, removed, renamed or changed in type.
void reflect_report_changes(const ph_type *from, const ph_type *to, ph_problems *report);

#endif
