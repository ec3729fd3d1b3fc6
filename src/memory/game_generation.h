// The binaries whose statics are game memory, for each loaded build of a game.
#ifndef PH_GAME_GENERATION_H
#define PH_GAME_GENERATION_H

#include "memory/tracked_region.h"
#include "platform/loaded_binary.h"

#include <playhead/game.h>
#include <playhead/scene.h>

// Generations share a library that did not change.
typedef struct game_binary {
    os_binary loaded;
    char *name; // the soname of a library, also of a renamed copy
    bool creates_threads;
    tracked_region statics;
    void *extension; // the observer's
    uint32_t reference_count;
} game_binary;

typedef struct game_generation {
    const ph_game *game;
    bool may_export_callbacks;     // to the C library or an external library
    ARRAY(game_binary *) binaries; // the one that defines `game`, then its libraries
} game_generation;

// Supplies what needs debug information. Every member is optional.
typedef struct game_memory_observer {
    // Called once its imports are redirected. It may call game_memory_exclude.
    void (*binary_added)(game_binary *binary);
    void (*binary_removed)(game_binary *binary);
    // Called before any code of `generation` runs in place of another's.
    void (*activating)(const game_generation *generation);
    // The binaries that only `to` has hold their initial values. A failure is rolled back.
    ph_status (*migrate)(const game_generation *from, const game_generation *to,
                         ph_problems *report, ph_error *err);
    // Called after a restore changed the generation, to copy the variables that do not rewind.
    void (*transfer_handles)(const game_generation *from, const game_generation *to);
    // Whether code outside game memory may still call a function of `binary`.
    bool (*is_in_use)(const game_binary *binary);
    // Returns the binary's variables and their types, or NULL.
    const struct debug_info *(*get_debug_info)(game_binary *binary);
} game_memory_observer;

void generation_set_observer(const game_memory_observer *observer);
// Never NULL.
const game_memory_observer *generation_get_observer(void);

// Redirects the imports of the game's binaries, and records their initial statics.
void generation_add(const ph_game *game, const ph_project *project, ph_problems *problems);
// Call after each os_intercept_files, which replaces some of the same imports.
void generation_observe_streams(const ph_game *game);
// Makes later additions allocate as if they were not tracked, so their heap can't be restored.
void generation_keep_system_heap(void);
// Lets the loaded plugins free the game's heap blocks.
void generation_redirect_plugins(void);
void generation_remove(const ph_game *game);
// `game` must have been added.
const game_generation *generation_find(const ph_game *game);
bool generation_has_binary(const game_generation *generation, const game_binary *binary);

// The running generation, or NULL.
const game_generation *game_memory_get_generation(void);
void generation_set_running(const game_generation *generation);

#endif
