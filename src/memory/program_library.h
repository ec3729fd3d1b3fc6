// The private copy of the library that a ph_program runs on. Playhead may use that library too,
// and only a copy that nothing else has called can be game memory.
#ifndef PH_PROGRAM_LIBRARY_H
#define PH_PROGRAM_LIBRARY_H

#include "memory/library_selection.h"

#include <playhead/program.h>

// Loads the copy, once for the process, if `game` is a program. Call before game_memory_add_game.
ph_status program_library_load(const ph_game *game, ph_error *err);
// Adds the copy to the tracked libraries, and binds the game's imports to it. Warns of imports
// whose effects can't repeat.
void program_library_bind(const ph_program *program, library_selection *selection,
                          ph_problems *problems);

#endif
