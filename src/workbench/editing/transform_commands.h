// The edits of a world-space move, for the commands that compute one.
#ifndef PH_TRANSFORM_COMMANDS_H
#define PH_TRANSFORM_COMMANDS_H

#include "protocol/edit_values.h"
#include "protocol/viewport_rows.h"

// Computed positions and angles are rounded to this step, to keep float noise out of files.
#define ROUNDING_STEP 1e-4

ph_vec3 round_position(ph_vec3 position);
// Appends the edit that moves the object or light `target` by `offset`, unless that is zero.
void transform_add_translation(edit_list *edits, const char *target, const drag_start_row *start,
                               ph_vec3 offset, ph_arena *arena);

#endif
