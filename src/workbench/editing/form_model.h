// Builds form rows from described values, for the `inspect` and `tunables` commands.
#ifndef PH_FORM_MODEL_H
#define PH_FORM_MODEL_H

#include "base/allocation.h"

#include <playhead/type.h>
#include <playhead/value.h>

// Initialize with its arena. A form may show several targets, with one table of values each.
typedef struct form {
    ph_arena *arena;
    ARRAY(ph_value) sections, rows;
    // Space-separated keys to include or exclude. NULL disables the filter.
    const char *only, *except;
} form;

// Adds a row for each key of `type`. `prefix` is the key of the table, or "". A key that a table
// lacks shows its initial value.
void form_add_fields(form *f, const char *prefix, const ph_type *type, const ph_value *tables,
                     uint32_t table_count);
// Like form_add_fields for an unknown type: adds the last table's keys, except `skipped`.
void form_add_undescribed(form *f, const char *prefix, const ph_value *tables, uint32_t table_count,
                          const char *skipped);
// Adds a row for the member `name`, which may contain dots, of each table's table `prefix`.
void form_add_member(form *f, const char *prefix, const char *name, const ph_type *type,
                     const ph_value *tables, uint32_t table_count);
// Adds the row of a target that is one value, such as a tunable.
void form_add_single(form *f, const char *target, const char *label, const ph_field *field,
                     const ph_value *table);
// Adds the row of a key that has no default: `table` may lack it, and adding it writes `suggested`.
void form_add_optional(form *f, const ph_field *field, ph_value suggested, const ph_value *table);
// Ends a section with the rows added so far. `key` names a removable table, or is NULL.
void form_end_section(form *f, const char *title, const char *key);
// Returns the array of sections, and frees the form's lists.
ph_value form_finish(form *f);

// A table with the initial value of each field of `type`.
ph_value form_create_initial_table(const ph_type *type, ph_arena *arena);

#endif
