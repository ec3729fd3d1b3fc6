// Leases on a game's code: one reference count, which a thread may hold past the world's end.
#include "core/world/world_runtime.h"

struct ph_lease {
    atomic_uint reference_count; // the world, and each lease
};

ph_lease *ph_lease_take(ph_world *world) {
    world_runtime *run = world->runtime;
    if (!run) {
        world_fail(world, __func__, PH_WRONG_STATE, "only a running game can take a lease");
        return NULL;
    }
    if (!run->lease) {
        run->lease = HEAP_NEW(ph_lease, 1);
        run->lease->reference_count = 1;
    }
    run->lease->reference_count++;
    return run->lease;
}

void ph_lease_end(ph_lease *lease) {
    if (lease && --lease->reference_count == 0) free(lease);
}

void world_quiesce(ph_world *world) {
    if (world_lease_count(world) == 0 || !world->game || !world->game->quiesce) return;
    if (world->runtime->memory) {
        world->runtime->memory->call_quiesce(world, world->game->quiesce, true);
    } else {
        world->game->quiesce(world);
    }
}

void world_quiesce_absent_threads(ph_world *world) {
    if (world_lease_count(world) == 0 && world->runtime->memory && world->game->quiesce)
        world->runtime->memory->call_quiesce(world, world->game->quiesce, false);
}

uint32_t world_lease_count(const ph_world *world) {
    return world->runtime->lease ? world->runtime->lease->reference_count - 1 : 0;
}
