// The parts of game memory that need debug information: handles that do not rewind, and reloads.
#ifndef PH_DEBUG_OBSERVER_H
#define PH_DEBUG_OBSERVER_H

#include "memory/game_generation.h"
#include "memory/program_image.h"

// For game_memory_add_game.
extern const game_memory_observer debug_observer;

// `binary` was added under that observer.
program_image *get_binary_image(const game_binary *binary);

#endif
