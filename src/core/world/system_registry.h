// The systems of one world: their order, registrations and status.
#ifndef PH_SYSTEM_REGISTRY_H
#define PH_SYSTEM_REGISTRY_H

#include "core/world/engine_storage.h"
#include "core/world/tick_schedule.h"

#include <playhead/storage.h>

typedef struct running_system {
    const ph_system *system;
    void *self;
    uint32_t report;
    bool owns_heap;    // its attach allocated; each attach does so anew, so that can't rewind
    void *bound_state; // or NULL
    ph_storage storage;
    ph_buffer before_dry_run; // its saved state while a batch of edits is validated, or empty
} running_system;

// In these three structs, `owner` indexes the running systems. Each list is sorted by owner.

typedef struct system_step {
    uint32_t owner;
    ph_step *run;
    void *self;
} system_step;

typedef struct system_teardown {
    uint32_t owner;
    void (*run)(void *data);
    void *data;
} system_teardown;

typedef struct system_service {
    uint32_t owner;
    char *name;
    void *implementation;
} system_service;

// The game's systems are last in every list, so a reload removes them by truncation.
typedef struct system_registry {
    ARRAY(running_system) running;
    ARRAY(system_step) steps[PH_PHASE_COUNT];
    ARRAY(system_teardown) teardowns;
    ARRAY(system_service) services;
    ARRAY(ph_system_report) reports;
    uint32_t engine_count; // the number of running systems that are not the game's
    bool attaching;        // the last running system is in its attach callback
    bool in_clone;
    engine_storage *storage;
    ph_problems component_problems; // in the scene's components of the contributed systems
} system_registry;

// system_order.c

// Fills `order` with indices into `systems`, and a report for each. `provided` has the services of
// the systems already attached.
void systems_sort(const ph_system *const *systems, uint32_t count, const system_registry *provided,
                  uint32_t *order, ph_system_report *reports);
void system_report_error(ph_system_report *report, const char *format, ...) PH_PRINTF(2, 3);

// system_registry.c

// Adds the columns of every system, whether or not it will attach, and attaches them. The world is
// open before and after.
void systems_start(ph_world *world, const world_desc *desc);
// Replaces the previous game's systems with those of `world->game`.
void systems_adopt_game(ph_world *world);
void systems_detach_game(system_registry *registry);
// Whether `system` is the engine's or a plugin's, instead of Playhead's or the game's.
bool systems_is_contributed(const ph_world *world, const ph_system *system);
void systems_free(system_registry *registry);

// system_services.c

// Reports an error and returns NULL if no system is attaching.
running_system *systems_get_attaching(ph_world *world, const char *call);
void *systems_find_service(const system_registry *registry, const char *name);

// system_state.c: what systems keep outside the world.

// Stores the systems' hashes in the open world.
void systems_hash(ph_world *world);
// If `key`, of the world's state, is one of those hashes, `err` names the system.
bool systems_explain_hash(const ph_world *world, const char *key, ph_error *err);
void systems_save(ph_world *world, ph_buffer *out);
ph_status systems_restore(ph_world *world, ph_bytes saved, ph_error *err);
// These two handle one system that has `save`, in the same format.
void system_save(ph_world *world, const running_system *running, ph_buffer *out);
ph_status system_restore_saved(ph_world *world, const running_system *running, ph_bytes saved,
                               ph_error *err);
bool systems_game_saves(const ph_world *world);
// After a reload, restores each new system from the state saved by the old one of the same name.
ph_status systems_transfer_state(ph_world *world, ph_bytes saved, ph_error *err);

#endif
