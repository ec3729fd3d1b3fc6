// Reading one field, and testing it against a `condition` and a `value`.
#ifndef PH_FIELD_CONDITION_H
#define PH_FIELD_CONDITION_H

#include "requests/request_dispatch.h"

// As the `get` request, except that `key` may also index any vector or list. On failure `value` is
// null. `err` may be NULL, which saves the search for a name to suggest.
ph_status field_read_value(ph_session *session, const char *target, const char *key,
                           ph_arena *arena, ph_value *value, ph_error *err);
// As ph_value_equal, except that NaN equals NaN.
bool values_are_identical(const ph_value *first, const ph_value *second);

// Fails if the condition in `params` can't apply to a field that has the value `field`.
ph_status condition_check(const ph_value *params, const ph_value *field, ph_error *err);
// A null `field`, which does not exist, satisfies no condition.
bool condition_holds(const ph_value *params, const ph_value *field);

// Copies `params`, which is null or has no `target` to remove the condition.
void pause_condition_set(pause_condition *condition, const ph_value *params);
// Call after each tick. Returns true if that tick made the condition hold.
bool pause_condition_update(pause_condition *condition, ph_session *session);

#endif
