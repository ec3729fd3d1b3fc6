// Reads and writes a tunable's value and bounds, according to its declared type.
#ifndef PH_TUNABLE_VALUES_H
#define PH_TUNABLE_VALUES_H

#include "core/scene/table_reader.h"

void tunable_read(const reflect_reader *r, const char *prefix, const ph_value *table,
                  ph_tunable *tunable);
// Returns a table of its type, group, value and any bounds.
ph_value tunable_to_table(const tables *t, const ph_tunable *tunable, ph_arena *arena);
// A failure changes nothing.
ph_status tunable_set(ph_tunable *tunable, const char *key, const ph_value *value, ph_error *err);

#endif
