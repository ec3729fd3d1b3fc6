// Dumps that include the game's globals and heap, and the fields in which two of them differ, named
// as `get` names them.
#ifndef PH_DUMP_DIFF_H
#define PH_DUMP_DIFF_H

#include "base/allocation.h"

#include <playhead/session.h>

typedef struct field_difference {
    const char *target, *key;
    ph_value old_value, new_value; // no value in the dump that lacks the field or the target
} field_difference;

typedef ARRAY(field_difference) difference_list;

// `session` must be the one that has the game memory.
ph_value dump_create(ph_session *session, ph_arena *arena);
// Returns the ph_sum_word_hashes of the variables that a dump has.
uint64_t dump_digest_globals(ph_arena *scratch);

// Compares `old_dump` with the current tick of `session`, which has the game memory. Appends to
// `differences`, which then borrows from the dump and from `arena`. An address is no difference,
// nor is a member or a variable that only one version of the code has.
void dump_find_differences(const ph_value *old_dump, ph_session *session, ph_arena *arena,
                           difference_list *differences);

#endif
