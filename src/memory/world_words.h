// Finds the addresses that a game has stored in the world, as integers.
#ifndef PH_WORLD_WORDS_H
#define PH_WORLD_WORDS_H

#include "memory/memory_migration.h"

#include <playhead/game.h>

// Lists the 64-bit integers in the state and the enabled components of `game` that point into the
// heap or into `images`. The caller frees the list.
world_word_list list_world_words(ph_world *world, const ph_game *game, const image_list *images);

#endif
