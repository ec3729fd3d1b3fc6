// Calls the world's ph_memory_hooks. Each function does nothing in a world that has none.
#ifndef PH_WORLD_MEMORY_H
#define PH_WORLD_MEMORY_H

#include "core/world/world_runtime.h"

static inline void world_set_memory_scope(ph_world *world, ph_memory_phase phase,
                                          bool is_external) {
    world_runtime *run = world->runtime;
    if (!run->memory) return;
    run->memory_scope = (ph_memory_scope){world, phase, is_external};
    run->memory->set_scope(run->memory_scope);
}

// Returns the hooks that reach the game's globals, or NULL with `err` set.
static inline const ph_memory_hooks *world_require_memory(const ph_world *world, ph_error *err) {
    if (world->game && world->runtime && world->runtime->memory) return world->runtime->memory;
    ph_error_set(err, PH_MISSING, "there are no globals until a game's code is playing");
    return NULL;
}

// Brackets a callback of the running system at `index`. Pass the result to world_leave_system.
static inline bool world_enter_system(ph_world *world, uint32_t index) {
    const world_runtime *run = world->runtime;
    const bool enters =
        run->systems.running.items[index].owns_heap && !run->memory_scope.is_external;
    if (enters) world_set_memory_scope(world, run->memory_scope.phase, true);
    return enters;
}

static inline void world_leave_system(ph_world *world, bool has_entered) {
    if (has_entered) world_set_memory_scope(world, world->runtime->memory_scope.phase, false);
}

#endif
