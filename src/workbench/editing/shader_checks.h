// Compiles the project's shaders whenever one changes, to list their errors.
#ifndef PH_SHADER_CHECKS_H
#define PH_SHADER_CHECKS_H

#include <playhead/workbench.h>

// Initialize with {0}.
typedef struct shader_checks {
    uint64_t digest; // of the shaders that were last compiled
    ph_problems problems;
} shader_checks;

// Returns a frame that has at least the shaders in use, valid until the workbench next changes.
ph_frame shader_checks_get_shaders(ph_workbench *workbench);
void shader_checks_update(ph_workbench *workbench);

#endif
