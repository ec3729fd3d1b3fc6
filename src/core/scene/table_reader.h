// Reads keys that have no type description, and reports their errors.
#ifndef PH_TABLE_READER_H
#define PH_TABLE_READER_H

#include "core/scene/sections.h"

// A dotted key for a message, returned by value: `join_key(a, b).text` is valid for one call.
typedef struct dotted_key {
    char text[128];
} dotted_key;

// Either part may be "".
dotted_key join_key(const char *prefix, const char *key);

// Loading stops at PH_MAX_PROBLEMS, since further problems would be dropped.
bool is_problem_limit_reached(const reflect_reader *r);

void report_problem(const reflect_reader *r, ph_error *err, ph_place position, const char *key);
void report_error(const reflect_reader *r, ph_status code, ph_place position, const char *key,
                  const char *format, ...) PH_PRINTF(5, 6);
// Reports an error whose key is a member of `table`, or "".
void report_in_table(const reflect_reader *r, ph_error *err, const char *prefix,
                     const ph_value *table);

// Each reports a mismatch and returns false. `keys` is NULL-terminated.
bool expect_table(const reflect_reader *r, const char *key, const ph_value *value);
bool expect_keys(const reflect_reader *r, const char *prefix, const ph_value *table,
                 const char *const *keys);
bool expect_text(const reflect_reader *r, const char *key, const ph_value *value);
// Returns NULL if the key is absent or invalid.
const ph_value *read_optional_text(const reflect_reader *r, const char *prefix,
                                   const ph_value *table, const char *key);
const ph_value *read_required_text(const reflect_reader *r, const char *prefix,
                                   const ph_value *table, const char *key);
// Returns an array of strings, which is empty if the key is absent or invalid.
ph_value read_optional_texts(const reflect_reader *r, const char *prefix, const ph_value *table,
                             const char *key);

// Returns the string at `key`, or NULL, without reporting an error.
const char *find_member_text(const ph_value *table, const char *key);
// A copy of `table` in which `member` is added or replaced. It keeps the members sorted.
ph_value sorted_table_with(ph_arena *arena, const ph_value *table, ph_member member);

#endif
