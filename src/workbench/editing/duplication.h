// The edits that duplicate some targets. A reference to a target that the same command duplicates
// names its copy.
#ifndef PH_DUPLICATION_H
#define PH_DUPLICATION_H

#include "workbench/rpc/command_dispatch.h"

// Handles the reply to a "copies" request: applies the edits and finishes the job.
void create_copies(ph_workbench *workbench, command_job *job, ph_value result);
// Returns the table that creates `copy`, an item of that reply. It is null for a prefab's member
// that its instance creates.
ph_value get_copied_table(ph_workbench *workbench, const ph_value *copy, ph_arena *arena);
// `name` is NULL, or a string in a component of unknown type that would change if it were a
// reference. Rejects `job` and returns false if a build could tell.
bool check_untyped_reference(const ph_workbench *workbench, command_job *job, const char *name);

#endif
