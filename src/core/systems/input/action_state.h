// Input inside the simulation: derives edges and repeats from resolved action values.
#ifndef PH_ACTION_STATE_H
#define PH_ACTION_STATE_H

#include "core/world/world_internal.h"

#include <playhead/system.h>

// A channel carries one value of one player: an action's, by its index in the game's list, or one
// of these. Only player 0 has the pointer and the viewport. The devices are the player's pad id
// plus 1, or 0, and whether it has the keyboard.
enum { CHANNEL_POINTER = PH_MAX_ACTIONS, CHANNEL_VIEWPORT, CHANNEL_DEVICES, CHANNEL_COUNT };
#define NO_CHANNEL UINT32_MAX

extern const ph_system input_system;

uint32_t input_action_count(const ph_game *game);
// At least 1. `game` may be NULL.
uint32_t input_get_player_count(const ph_game *game);
ph_status input_check_player(const ph_game *game, uint32_t player, ph_error *err);
// The same for a public function, which reports under the name `call`.
ph_status world_check_player(ph_world *world, const char *call, uint32_t player);
// Whether some key bind names a player.
bool input_shares_keyboard(const ph_game *game);

// Journals store channel names, so a recording survives changes to the game's action list. They are
// "move" for player 0 and "@1:move" for player 1.
const char *input_get_channel_name(const ph_game *game, uint32_t player, uint32_t channel,
                                   ph_arena *arena);
uint32_t input_find_channel(const ph_game *game, const char *name, uint32_t *player);
// Finds only actions. On failure `err` suggests the closest name.
uint32_t input_find_action(const ph_game *game, const char *name, ph_error *err);

ph_vec2 input_read_channel(ph_world *world, uint32_t player, uint32_t channel);
// Call at the start of a tick.
void input_set_channel(ph_world *world, uint32_t player, uint32_t channel, ph_vec2 value);
// After a code swap, in the open world: carries each action's state over by name.
void input_migrate_actions(ph_world *world, const ph_game *old_game);
// After a level change, in the open world.
void input_inherit_state(ph_world *world, tables *old);
// The viewport's width over its height.
float input_get_aspect(ph_world *world);
bool input_captures_mouse(ph_world *world);
bool input_has_joined(ph_world *world, uint32_t player);
// Returns "" for none.
const char *input_get_context(ph_world *world, uint32_t player);

// player_inspection.c. Call it as the system attaches.
ph_status input_provide_service(ph_world *world);

#endif
