// The session's interface to a world: creation, ticks, frames and destruction.
#ifndef PH_TICK_SCHEDULE_H
#define PH_TICK_SCHEDULE_H

#include "core/world/world_internal.h"

#include <playhead/edit.h>

typedef struct world_logger {
    void (*log)(void *context, const ph_log_entry *entry); // NULL disables logging
    void *context;
} world_logger;

typedef struct world_clock {
    double (*now)(void *context); // NULL always reads 0
    void *context;
} world_clock;

static inline double world_clock_now(world_clock clock) {
    return clock.now ? clock.now(clock.context) : 0;
}

// Quit and failure requests from the game, since the start of the latest tick.
typedef struct world_outcome {
    bool quit, failed;
    char failure[384];
} world_outcome;

// The rate at which ticks become due. Not hashed, and not readable by the simulation.
typedef struct world_pacing {
    float speed;
    ph_hit_stop stop;
    double since_stop; // in real seconds
} world_pacing;

typedef struct prebuilt_components prebuilt_components;

typedef struct world_desc {
    const ph_scene *scene;
    const ph_game *game;
    struct ph_session *session; // for systems that read data files as they attach; may be NULL
    const ph_system *const *systems;
    uint32_t system_count, threads;
    uint32_t contributed_count;         // the number of trailing `systems` that are not built in
    const ph_problems *missing_plugins; // plugins that failed to load; may be NULL
    struct engine_storage *storage;     // outlasts the world; NULL with only built-in systems
    bool is_clone;
    const ph_world *original; // for a clone, which skips the systems that failed in the original
    uint32_t tag;             // stored in its handles; nonzero
    uint64_t seed;
    ph_value tunables; // as in ph_play_desc
    store_pool *pool;
    struct physics_prebuilt *prebuilt_physics;      // built from the same scene; may be NULL
    const prebuilt_components *prebuilt_components; // may be NULL
    world_logger logger;
    world_clock clock;             // times each system
    bool skip_components;          // set when a snapshot will replace the contents
    const ph_memory_hooks *memory; // may be NULL
} world_desc;

// Validates a system before it is registered.
ph_status world_check_system(const ph_system *system, ph_error *err);

// Creates a read-only view of `scene`, which must outlive it.
ph_world *world_create_read_only(const ph_scene *scene);
// Attaches the systems. No code of the game runs until world_start.
ph_world *world_create(const world_desc *desc, ph_error *err);
void world_start(ph_world *world);
// Runs the game's last callbacks.
void world_stop(ph_world *world);
// Detaches the systems and frees either kind of world. Accepts NULL.
void world_destroy(ph_world *world);

// Ends the behaviours, as Stop would.
void world_end_level(ph_world *world);
// Destroys `old` and creates a world that continues its play. The scene must be valid for the game.
ph_world *world_replace(ph_world *old, const world_desc *desc);
// Copies time, tunables and game state from the previous level's tables into an open world.
void world_inherit(ph_world *world, tables *old);
void world_inherit_state(ph_world *world, tables *old, const ph_type *type);

// Takes over the live edits of the previous level's tables, and applies those for this level.
void world_resume_edits(ph_world *world, const tables *previous);
// Creates a read-only world of `level` with the types and the live edits of `world`.
ph_world *world_preview_level(const ph_world *world, const ph_scene *level);

// The simulation is writable between these two calls.
void world_open(ph_world *world);
void world_close(ph_world *world);

// The tick's journal entries are applied between these two calls.
void world_begin_tick(ph_world *world);
void world_finish_tick(ph_world *world);

// Returns the timings of the latest tick.
const ph_cost *world_get_costs(const ph_world *world, uint32_t *count);
const ph_cost *world_get_behaviour_costs(const ph_world *world, uint32_t *count);
void world_set_silent(ph_world *world, bool silent);
// Frames run no game code until the next tick or code swap.
void world_suspend_frames(ph_world *world);
uint32_t world_lease_count(const ph_world *world);
// Calls the game's `quiesce` if a lease is held.
void world_quiesce(ph_world *world);
// After restoring memory from a tick with a lease, lets the game record that its threads are gone.
void world_quiesce_absent_threads(ph_world *world);

world_outcome *world_get_outcome(ph_world *world);
world_pacing *world_get_pacing(ph_world *world);
// Returns the number of ticks run while not frozen, which is the movers' clock.
uint64_t world_get_unfrozen_ticks(const ph_world *world);
double world_get_tick_rate(const ph_world *world);
// In a frame, after interpolation: as in ph_frame.
float world_get_shown_alpha(const ph_world *world);

// The next frames show the current state without interpolating from the previous tick.
void world_restart_interpolation(ph_world *world);
// `elapsed` is game time since the last frame. The caller sets `cut`.
ph_frame *world_get_frame(ph_world *world, float alpha, float elapsed);

// Structural changes from outside. `t` is the tables of the open world, or a copy on which to
// validate the change, which notifies nothing. `err` is never NULL from here on.
ph_status world_spawn_now(ph_world *world, tables *t, const ph_value *table, ph_error *err);
ph_status world_destroy_now(ph_world *world, tables *t, const char *name, ph_error *err);

// Between ticks. Only a batch that passed the check may be applied.
ph_status world_check_edits(ph_world *world, const ph_edit *edits, uint32_t count, ph_error *err);
void world_apply_edits(ph_world *world, const ph_edit *edits, uint32_t count);
// Adds a spawn, or for a null `table` a destruction, that waits for a tick to the level's edit log.
void world_log_queued_edit(ph_world *world, const char *name, ph_value table);

// Between ticks: migrates the game's data to the types of the validated `game`, and activates it. A
// failure changes nothing.
ph_status world_swap(ph_world *world, const ph_game *game, ph_problems *report, ph_error *err);

// The complete simulation state between two ticks. Initialize with {0}.
typedef struct world_snapshot {
    tables tables;
    ph_buffer systems; // each system's saved state
    float speed;
    ph_memory_snapshot *memory; // NULL in a world without memory hooks
    const ph_memory_hooks *memory_hooks;
    bool has_lease;
} world_snapshot;

void world_save(ph_world *world, world_snapshot *snapshot);
// Whether the world's current code can restore `snapshot` without a swap.
bool world_can_restore(const ph_world *world, const world_snapshot *snapshot);
// `game` must define the snapshot's types. If a system fails to restore, the play can't continue.
ph_status world_restore(ph_world *world, const world_snapshot *snapshot, const ph_game *game,
                        ph_error *err);
// For another process with the same scene, systems and build. Decoding changes only `snapshot`.
// With `components`, which `world` was created with, the chunks that it still shares are omitted.
void world_encode_snapshot(const ph_world *world, const ph_scene *scene,
                           const prebuilt_components *components, const world_snapshot *snapshot,
                           ph_buffer *out);
ph_status world_decode_snapshot(const ph_world *world, const ph_scene *scene, const ph_game *game,
                                wire_reader *in, world_snapshot *snapshot, ph_error *err);
// Requires world_can_restore. If they differ, `err` names the first differing target and key.
bool world_find_difference(ph_world *world, const world_snapshot *snapshot, ph_error *err);
void world_snapshot_free(world_snapshot *snapshot);

#endif
