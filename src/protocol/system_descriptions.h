// The types of a play's plugins, as sent to the editor by the host, which alone loads them.
#ifndef PH_SYSTEM_DESCRIPTIONS_H
#define PH_SYSTEM_DESCRIPTIONS_H

#include "base/allocation.h"

#include <playhead/game.h>

typedef struct encoded_system {
    const char *name;
    ph_bytes types; // from ph_game_encode
} encoded_system;

typedef struct encoded_systems {
    const encoded_system *items;
    uint32_t count;
} encoded_systems;

typedef struct system_description {
    const char *name;
    const ph_game *types; // only its `state` and the types of its `components` are set
} system_description;

// Initialize with {0}.
typedef struct system_descriptions {
    ARRAY(system_description) all;
    ph_arena arena;
} system_descriptions;

encoded_systems system_descriptions_encode(const ph_world *world, ph_arena *arena);
// Replaces the content of `systems`. Skips a system whose types would be invalid in a game.
void system_descriptions_decode(system_descriptions *systems, encoded_systems encoded);
void system_descriptions_free(system_descriptions *systems);

// NULL if there is no such system, or it has no state.
const ph_type *system_descriptions_find_state(const system_descriptions *systems, const char *name);
// Appends the systems' component types to those of `game`, as far as they fit.
void system_descriptions_add_components(const system_descriptions *systems, ph_game *game);

#endif
