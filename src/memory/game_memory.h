// Game memory: the statics of a game and of its libraries, its heap, and the C library's hidden
// state. It belongs to the process, so there is only one.
#ifndef PH_GAME_MEMORY_H
#define PH_GAME_MEMORY_H

#include "memory/game_generation.h"
#include "memory/memory_exclusions.h"

#include <playhead/memory_hooks.h>

// Adds the loaded code that defines `game`, before any of its callbacks runs. The first call sets
// up game memory with the settings of `project`, and with `observer`, which may be NULL. Warnings
// and the cause of a failure go to `problems`.
ph_status game_memory_add_game(const ph_game *game, const ph_project *project,
                               const game_memory_observer *observer, ph_problems *problems);
// Whether the C library or an external library may hold a pointer to one of that code's functions,
// which then has to stay loaded.
bool game_memory_is_game_in_use(const ph_game *game);
// Call before unloading that code.
void game_memory_remove_game(const ph_game *game);

// For the session that plays the games that were added.
extern const ph_memory_hooks game_memory_hooks;

#endif
