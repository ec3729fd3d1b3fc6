// The names of a game's variables in targets: "global:NAME" and "global:FILE:NAME". A function's
// static is also "FUNCTION.NAME", and FILE is any trailing part of a source file's path.
#ifndef PH_GLOBAL_NAMES_H
#define PH_GLOBAL_NAMES_H

#include "memory/debug_info.h"

#include <playhead/error.h>

typedef ARRAY(const debug_symbol *) variable_list;

// Appends the described variables of `info` that are called `name`, or all if that is NULL.
void list_variables(const debug_info *info, const char *name, variable_list *variables);
// Returns the unqualified name in `target`.
const char *get_variable_name(const char *target);
// Returns the one variable that `target` denotes, or NULL with `err` set.
const debug_symbol *select_variable(const variable_list *variables, const char *target,
                                    ph_error *err);
typedef struct named_variable {
    const debug_symbol *variable;
    const char *target; // the shortest that denotes it
    bool is_unique;     // false if even the longest denotes another variable too
} named_variable;

// Sorts `all` by name. The result is terminated by a NULL `variable`.
const named_variable *name_writable_variables(variable_list *all, ph_arena *arena);

#endif
