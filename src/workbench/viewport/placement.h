// Puts objects on surfaces: new ones on the surface at a viewport position, and selected ones on
// the surface below them.
#ifndef PH_PLACEMENT_H
#define PH_PLACEMENT_H

#include "workbench/rpc/command_dispatch.h"

// Whether the job has the `drop_at` parameter of DROP_PARAMS.
bool placement_is_requested(const command_job *job);
// Returns the world position of the surface at `drop_at`.
ph_vec3 placement_find_point(ph_workbench *workbench, const command_job *job);
// Moves the `created` targets onto that surface, as part of the last undo step, and finishes `job`.
void placement_move_created(ph_workbench *workbench, command_job *job, ph_value created);

#endif
