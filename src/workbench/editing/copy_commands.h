#ifndef PH_COPY_COMMANDS_H
#define PH_COPY_COMMANDS_H

#include <playhead/workbench.h>

// Whether the open scene is the one that the project starts with.
bool workbench_has_start_scene_open(const ph_workbench *workbench);

#endif
