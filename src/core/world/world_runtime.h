// Internal to the world.
#ifndef PH_WORLD_RUNTIME_H
#define PH_WORLD_RUNTIME_H

#include "core/world/asset_references.h"
#include "core/world/coroutines.h"
#include "core/world/system_registry.h"
#include "core/world/tick_schedule.h"
#include "core/world/world_state.h"

typedef struct running_behaviour {
    const ph_behaviour *behaviour;
    uint32_t column;
    uint32_t coroutines; // their column, or NO_COLUMN
} running_behaviour;

// A built-in component that the game borrowed for writing, with its previous value.
typedef struct borrowed_component {
    uint32_t column, slot;
    void *before;
} borrowed_component;

// Per-system timing of the latest tick.
typedef struct world_profiler {
    world_clock clock;
    double last;
    ARRAY(ph_cost) costs;           // the game, the world's own work, then each system
    ARRAY(ph_cost) behaviour_costs; // in the order of `behaviours`
} world_profiler;

// Starts timing the callbacks of one behaviour. The result is for profiler_end_behaviour.
static inline double profiler_begin_behaviour(const world_profiler *profiler) {
    return world_clock_now(profiler->clock);
}

static inline void profiler_end_behaviour(world_profiler *profiler, uint32_t index, double start) {
    if (index < profiler->behaviour_costs.count)
        profiler->behaviour_costs.items[index].seconds += world_clock_now(profiler->clock) - start;
}

// Positions, rotations or scales that a span borrowed for writing.
typedef struct borrowed_poses {
    uint32_t column, first, count;
} borrowed_poses;

struct world_runtime {
    system_registry systems;
    const char *running_system; // the name of the system whose phase is running, or NULL
    ARRAY(running_behaviour) behaviours;
    ARRAY(frame_coroutine_list) frame_coroutines;
    uint32_t state_column; // of the world_state
    ph_world authored;

    ph_lease *lease;
    const ph_memory_hooks *memory; // may be NULL
    ph_memory_scope memory_scope;

    world_logger logger;
    bool silent;           // suppresses logging
    bool frames_suspended; // skips the game's frame callbacks until the next tick
    world_profiler profiler;
    ARRAY(uint64_t) logged; // hashes of the errors already logged
    world_outcome outcome;
    world_pacing pacing;
    ARRAY(borrowed_component) borrowed;
    uint32_t validated_count; // entries of `borrowed` that world_flush_edits has processed
    bool validating;
    ARRAY(borrowed_poses) borrowed_poses;
    reference_cache references;
    // For meshes and images: no earlier row is free for reuse. Reset as the world opens.
    uint32_t min_free_rows[ENTRY_IMAGE + 1];

    tables previous; // the state before the latest tick
    double presented_seconds;
    float presented_alpha;
    tables presented;           // the interpolated state of the latest frame
    ARRAY(uint32_t) teleported; // slots not to interpolate from `previous`
    bool camera_teleported;
    struct {
        uint32_t column;
        void *copy;
    } state_copy; // a scratch copy, returned when a frame callback asks to write state
};

static inline const world_state *world_read_state(const ph_world *world) {
    if (!world->runtime) return (const world_state *)store_zeros;
    return TABLES_READ(&world->tables, world->runtime->state_column, world_state, 0);
}

static inline world_state *world_write_state(ph_world *world) {
    return TABLES_WRITE(&world->tables, world->runtime->state_column, world_state, 0);
}

static inline const ph_type *world_get_type(const ph_world *world, uint32_t column) {
    return world->tables.store.columns.items[column]->type;
}

// During a tick, the pointer observes later writes.
static inline const void *world_borrow(ph_world *world, uint32_t column, uint32_t row) {
    store *s = &world->tables.store;
    return world->access == ACCESS_SIMULATE ? store_borrow(s, column, row)
                                            : store_read(s, column, row);
}

// world_log.c

// Validates `data` against the type's ranges, and checks its references.
ph_status world_check_data(ph_world *world, const char *call, const ph_type *type,
                           const void *data);

// stage_api.c

// world_check_data, plus the cross-field constraints of the column's type.
ph_status world_check_row(ph_world *world, const char *call, uint32_t column, const void *data);

// transform_api.c

ph_status world_check_movable(ph_world *world, const char *call, uint32_t slot);
ph_status world_check_transform(ph_world *world, const char *call, ph_transform *transform);
// Disables interpolation from the previous tick for a subtree.
void world_skip_interpolation(ph_world *world, uint32_t root);

// component_api.c

// Returns the data column, or reports an error and returns NO_COLUMN if `type` is not a component.
static inline uint32_t world_get_component_column(ph_world *world, const char *call,
                                                  const ph_type *type) {
    const uint32_t flags_column = tables_find_column(&world->tables, type, COLUMN_FLAGS);
    if (flags_column != NO_COLUMN) return flags_column - 1;
    world_fail(world, call, PH_UNKNOWN_NAME,
               "%s is not a component; list it in PH_GAME's .components", type->name);
    return NO_COLUMN;
}

uint32_t world_find_component(const ph_world *world, const char *name, ph_error *err);
uint32_t world_find_user_component(const ph_world *world, const char *name, ph_error *err);
void world_set_enabled(ph_world *world, uint32_t column, uint32_t slot, bool on);
// Saves a built-in component's value before a write, for world_validate_borrowed.
void world_track_borrowed(ph_world *world, uint32_t column, uint32_t slot);
// Reverts out-of-range writes, and notifies the systems of the others.
void world_validate_borrowed(ph_world *world);

// span_api.c

// Reverts non-finite transform values written through spans.
void world_validate_poses(ph_world *world);

// structural_changes.c: changes that apply now, outside any callback of the game.

// Reads one of a scene's `[object.components.Type]` tables into `t`.
ph_status world_read_component(ph_world *world, tables *t, const scene_component *component,
                               ph_problems *problems);
// Notifies the systems and behaviours of an added component.
void world_notify_added(ph_world *world, uint32_t column, uint32_t slot);
void world_notify_spawned(ph_world *world, uint32_t root);
// Runs its destroy callback, if it was started.
void world_end_behaviour(ph_world *world, uint32_t column, uint32_t slot);
void world_notify_removed(ph_world *world, uint32_t column, uint32_t slot);
void world_remove_component(ph_world *world, uint32_t column, uint32_t slot);
void world_destroy_subtree(ph_world *world, uint32_t root);
// Like world_destroy_subtree, but notifies nothing.
void world_release_subtree(tables *t, uint32_t root);
ph_status world_spawn_table(ph_world *world, tables *t, uint32_t slot, const ph_value *table,
                            ph_error *err);
// Imports what `table` names and spawns it, notifying no system. Returns its slot, or NO_SLOT.
uint32_t world_spawn_unannounced(ph_world *world, tables *t, const ph_value *table, ph_error *err);
// See scene_spawn_entry.
ph_status world_spawn_entry(ph_world *world, tables *t, const char *target, const ph_value *table,
                            ph_error *err);

// prefab_edits.c

// Gives a spawned object, of which no system knows yet, the live edits of its prefabs.
void world_initialize_instance(ph_world *world, tables *t, uint32_t root);
// Spawns the sample of a prefab target, and notifies nothing. Returns NO_SLOT on failure.
uint32_t world_spawn_sample(ph_world *world, tables *t, const char *target, ph_error *err);
ph_status world_get_prefab_value(ph_world *world, const char *target, const char *key,
                                 ph_arena *arena, ph_value *value, ph_error *err);

// change_application.c

void world_apply_commands(ph_world *world);

// behaviours.c

// A running component is enabled and has started.
static inline bool has_running_flags(uint8_t flags) {
    return (flags & (ENABLED | START_PENDING)) == ENABLED;
}

static inline bool is_running(const tables *t, uint32_t column, uint32_t slot) {
    return has_running_flags(tables_get_flags(t, column, slot));
}

static inline uint32_t find_next_running(const tables *t, uint32_t column, uint32_t slot) {
    while (slot != NO_SLOT && !is_running(t, column, slot))
        slot = tables_next_component(t, column, slot + 1, ENABLED);
    return slot;
}

void world_start_behaviours(ph_world *world);
// Replaces the `start` callbacks of the game and its behaviours.
void world_resume_moment(ph_world *world, const ph_value *moment);
void world_stop_behaviours(ph_world *world);
void world_run_fixed_updates(ph_world *world);
void world_run_updates(ph_world *world, bool late, float seconds);
void world_deliver_events(ph_world *world);

// tick_schedule.c

void world_run_phase(ph_world *world, ph_phase phase);
void world_present_systems(ph_world *world, ph_frame *frame);

// interpolation.c

void world_interpolate(ph_world *world, float alpha);

// frame_build.c

void world_free_frame(ph_world *world);

// value_access.c

// Like ph_world_get, but logs nothing. `value` may point into the tables.
ph_status world_get_value(ph_world *world, const char *target, const char *key, ph_arena *arena,
                          ph_value *value, ph_error *err);
// Returns the part of an object's `key` after "components.", or NULL for any other target or key.
const char *world_get_component_key(const char *target, const char *key);
// The column of the target "state" or "system:NAME"; NO_COLUMN, with `err` set, if it has none.
uint32_t world_find_state_column(const ph_world *world, const char *target, ph_error *err);
bool world_is_state_target(const char *target);

// system_types.c

void world_add_system_types(tables *t, const ph_system *system);
// Whether `column` holds the components of a contributed system.
bool world_is_system_component(const ph_world *world, uint32_t column);
// The column of the state of the contributed system at `index`, or NO_COLUMN.
uint32_t world_get_system_state_column(const ph_world *world, uint32_t index);
// Fills the contributed systems' columns from the scene, except for types that `game` lists too.
void world_read_system_components(ph_world *world, const ph_game *game, ph_problems *problems);
// Whether a component of this type in a scene or a prefab is left unread, and is no error.
bool world_skips_component(const ph_world *world, const char *type_name);

// game_types.c

// Matches the former name if `former`, else the current one. `game` may be NULL.
const ph_behaviour *game_find_behaviour(const ph_game *game, const char *name, bool former);
// Creates a read-only copy of a world whose tables are sealed.
ph_world *world_copy_read_only(const ph_world *world);
// Adds the columns of `world->game`.
void world_add_game_types(ph_world *world);
// Fills them from the scene's `[object.components.Type]` tables.
void world_read_scene_components(ph_world *world, ph_problems *problems);
// Activates `game`. The tables must already have its types.
void world_adopt_game(ph_world *world, const ph_game *game);

#endif
