// How the target "players" and a saved moment reach the input system, which is in a higher layer.
#ifndef PH_PLAYER_SERVICE_H
#define PH_PLAYER_SERVICE_H

#include "core/world/world_internal.h"

#define PLAYER_SERVICE_NAME "playhead.players"
#define PLAYERS_TARGET "players"

typedef struct player_service {
    // Returns a table with the members "player_0", "player_1" and so on.
    ph_value (*describe)(ph_world *world, ph_arena *arena);
    // Sets each player's `joined` and `context` from such a table, which may lack any member.
    void (*restore)(ph_world *world, ph_value players);
} player_service;

#endif
