// A small set of strings.
#ifndef PH_NAME_SET_H
#define PH_NAME_SET_H

#include "base/allocation.h"

// Initialize with {0}.
typedef ARRAY(char *) name_set;

bool name_set_has(const name_set *set, const char *name);
void name_set_assign(name_set *set, const char *name, bool is_member);
void name_set_free(name_set *set);

#endif
