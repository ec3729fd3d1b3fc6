// The inspector's rows for the uniforms of shaders.
#ifndef PH_PARAMETER_ROWS_H
#define PH_PARAMETER_ROWS_H

#include "workbench/editing/form_model.h"

#include <playhead/frame.h>

// Adds a section for the `parameters` of objects, materials or the finish, if the last of `tables`
// has any or uses one of the shaders of `frame`.
void form_add_parameters(form *f, const ph_frame *frame, const ph_value *tables,
                         uint32_t table_count);

#endif
