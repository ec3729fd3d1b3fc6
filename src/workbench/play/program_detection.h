#ifndef PH_PROGRAM_DETECTION_H
#define PH_PROGRAM_DETECTION_H

#include <playhead/workbench.h>

// Whether the project's game is an SDL program, which has no use for its scene.
bool workbench_has_sdl_game(const ph_workbench *workbench);

#endif
