// The storage that an engine's systems keep outside the world; see <playhead/storage.h>.
#ifndef PH_ENGINE_STORAGE_H
#define PH_ENGINE_STORAGE_H

#include "core/world/tick_schedule.h"

// A system's storage for one play. If it is the system's described state, the state's column
// mirrors it between ticks, and is what keyframes, hashes, dumps and edits use.
typedef struct storage_binding {
    const ph_system *system;
    void *data;
    void *authored;              // a live state's contents before Play, or NULL
    void (*destroy)(void *data); // for a clone's storage, or NULL
} storage_binding;

// Lasts from Play to Stop, through every level's world. Initialize with {0}.
typedef struct engine_storage {
    ARRAY(storage_binding) bindings;
    // The world once its systems had attached, if one of the engine's has `save`.
    world_snapshot initial;
    const ph_scene *initial_level; // NULL if there is no such snapshot
    int process_id;
} engine_storage;

// Takes `initial`, if it is needed. The world is open before and after.
void storage_save_initial(ph_world *world);
// Restores `initial` in a world of its level.
void storage_restore_initial(ph_world *world);
// Between two levels: clears the handles and references in the bound states.
void storage_clear_handles(engine_storage *storage);
// Once the world is destroyed. Restores the authored contents of the bound states.
void storage_free(engine_storage *storage);

// These copy each bound state to its column, and from it.
void storage_copy_to_world(ph_world *world);
void storage_copy_from_world(ph_world *world);

// Fails if a system of the new `clone` has the storage of one in `original`, which is then restored
// from `saved`.
ph_status storage_check_clone(ph_world *clone, ph_world *original, ph_bytes saved, ph_error *err);

// Accessors

// Returns the system with accessors that `target` names, or NULL.
struct running_system *storage_find_accessors(const ph_world *world, const char *target);
ph_status storage_get(const struct running_system *running, const char *key, ph_arena *arena,
                      ph_value *value, ph_error *err);
ph_status storage_set(const struct running_system *running, const char *key, ph_value value,
                      ph_error *err);
// Saves the system's storage, unless it has been saved since storage_end_dry_run, which restores
// it.
void storage_begin_dry_run(ph_world *world, struct running_system *running);
void storage_end_dry_run(ph_world *world);

#endif
