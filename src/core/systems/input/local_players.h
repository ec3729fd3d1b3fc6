// The local players' mappers, and the assignment of devices to them. It is outside the simulation.
#ifndef PH_LOCAL_PLAYERS_H
#define PH_LOCAL_PLAYERS_H

#include "core/systems/input/input_mapper.h"
#include "core/systems/input/pad_set.h"

typedef struct player_devices {
    pad_reference pad;
    bool has_keyboard;     // or its part of a shared one
    bool pressed_key_last; // rather than its pad
    bool joined;           // as last read from the world
    pad_controls routed;   // what its events have told it of its pad
} player_devices;

typedef struct routed_event {
    uint32_t player;
    ph_device_event event;
} routed_event;

// Initialize with {0}, then call players_set_game.
typedef struct local_players {
    uint32_t count;
    input_mapper *mappers[PH_MAX_PLAYERS];
    player_devices devices[PH_MAX_PLAYERS];
    bool shares_keyboard;
    bool has_real_press; // until then, the assignment follows the world's
    pad_set pads;
    ARRAY(routed_event) routed; // the result of players_route_event
} local_players;

// Fails, naming the action, if the game's players, actions or binds are invalid. `game` may be
// NULL.
ph_status players_check_game(const ph_game *game, ph_error *err);
// `game` has passed that check, and `s` outlives the players. Keeps the state of the devices, and
// each action's queued input by name.
void players_set_game(local_players *players, const ph_game *game, const settings *s);
void players_free(local_players *players);
void players_use_settings(local_players *players, const settings *s);

// Replaces `routed` with what `event` means for each player. `is_real` is false for a script's.
void players_route_event(local_players *players, ph_world *world, const ph_device_event *event,
                         bool is_real);
// Call before a tick reads the mappers. Frees the devices of each player that left.
void players_follow_world(local_players *players, ph_world *world);
// mapper_resynchronize for each player.
void players_resynchronize(local_players *players, ph_world *world);
// The pad that rumbles for `player`.
pad_reference players_get_pad(const local_players *players, uint32_t player);

#endif
