// The world's internals, for the rest of the core.
#ifndef PH_WORLD_INTERNAL_H
#define PH_WORLD_INTERNAL_H

#include "core/scene/scene_data.h"

#include <playhead/playhead.h>

struct ph_edit;

// The access rights of the running callback.
typedef enum world_access {
    ACCESS_READ,     // between callbacks, and in the authored world
    ACCESS_SIMULATE, // in start and in a tick
    ACCESS_UPDATE,   // in a frame, before interpolation
    ACCESS_PRESENT,  // in a frame, after interpolation
} world_access;

typedef struct world_runtime world_runtime;

// Caches checks on the object whose fixed_update is running, since most calls refer to it and no
// callback can invalidate them. All zero outside fixed_update.
typedef struct update_context {
    uint64_t identity; // see object_get_identity
    uint32_t session;
    bool moves_freely; // its subtree has no body
    const ph_type *type;
    uint32_t column;
    const void *component; // borrowed
    ph_quat *rotations;    // of the object's page, once ph_object_turn has opened them
} update_context;

// The systems of the embedding program and of plugins.
typedef struct contributed_systems {
    const ph_system *const *items;
    uint32_t count;
} contributed_systems;

// Imports what `edit` names into `t`, and makes the result the world's scene; see live_import.h.
typedef ph_status world_importer(ph_world *world, tables *t, const struct ph_edit *edit,
                                 ph_error *err);

struct ph_world {
    tables tables;
    update_context updating;
    const ph_scene *scene;    // the level, or a revision of it
    world_importer *importer; // the session's
    const ph_game *game;      // NULL without game code
    uint32_t
        first_game_column; // columns from here on hold the game's types; 0 until they are added
    contributed_systems contributed;
    bool skips_unknown_components;   // since they may belong to a plugin that is not loaded
    bool rejects_unknown_components; // in a check; a play goes on without them
    world_access access;
    uint32_t threads; // at least 1
    ph_error error;
    ph_arena scratch;                          // reset as each tick and each frame starts
    world_runtime *runtime;                    // NULL in a read-only world
    struct ph_session *session;                // the owning session; opaque outside it
    struct speaker *speaker;                   // the session's
    const ph_settings *settings;               // the session's; for presentation only
    ph_world *owner;                           // for an authored view, its running world; else NULL
    struct physics_prebuilt *prebuilt_physics; // consumed when physics attaches; may be NULL
    struct frame_parts *frame;
};

// Moves failure paths out of line, so that successful checks are nearly free.
#define PH_COLD __attribute__((cold))

// Argument checks for public functions. Each reports its own failure under the name `call`; pass
// __func__.

PH_COLD ph_status world_fail(ph_world *world, const char *call, ph_status code, const char *format,
                             ...) PH_PRINTF(4, 5);
// Reports an error that a lower layer filled in.
PH_COLD ph_status world_report(ph_world *world, const char *call, const ph_error *err);
PH_COLD ph_status world_reject_write(ph_world *world, const char *call);
PH_COLD ph_status world_reject_object(ph_world *world, const char *call, ph_object object);

static inline ph_status world_check_writable(ph_world *world, const char *call) {
    if (world->access == ACCESS_SIMULATE) return PH_OK;
    world_reject_write(world, call);
    return PH_WRONG_STATE;
}

// The slot and the generation, which the ABI passes in one register.
static inline uint64_t object_get_identity(ph_object object) {
    uint64_t identity;
    memcpy(&identity, &object, sizeof identity);
    return identity;
}

static inline ph_object object_from_identity(uint64_t identity, uint32_t session) {
    ph_object object = {.session = session};
    memcpy(&object, &identity, sizeof identity);
    return object;
}

static inline bool world_is_updating(const ph_world *world, ph_object object) {
    return world->updating.identity == object_get_identity(object) &&
           world->updating.session == object.session;
}

static inline ph_status world_check_object(ph_world *world, const char *call, ph_object object) {
    const object_record *record = tables_record(&world->tables, object.slot);
    if (object.session == world->tables.session && record->generation == object.generation &&
        (record->flags & RECORD_ALIVE)) {
        return PH_OK;
    }
    world_reject_object(world, call, object);
    return PH_STALE_HANDLE;
}

// world_check_writable and world_check_object.
static inline ph_status world_check_change(ph_world *world, const char *call, ph_object object) {
    const ph_status status = world_check_writable(world, call);
    return status != PH_OK ? status : world_check_object(world, call, object);
}

ph_status world_check_text(ph_world *world, const char *call, const char *parameter,
                           const char *text);
// Physics squares vectors and multiplies them together, which must not overflow.
#define WORLD_MAX_MAGNITUDE 1e12f

static inline bool world_is_in_range(ph_vec3 v) {
    return fabsf(v.x) <= WORLD_MAX_MAGNITUDE && fabsf(v.y) <= WORLD_MAX_MAGNITUDE &&
           fabsf(v.z) <= WORLD_MAX_MAGNITUDE;
}

// Checks that `value` is finite and within WORLD_MAX_MAGNITUDE.
ph_status world_check_finite(ph_world *world, const char *call, const char *parameter,
                             ph_vec3 value);
// Rejects a zero or non-finite rotation, and normalizes any other.
ph_status world_check_rotation(ph_world *world, const char *call, ph_quat *rotation);

void world_log(ph_world *world, ph_severity severity, const char *format, ...) PH_PRINTF(3, 4);

// Returns the row of a named entry, or reports an error and returns NO_ROW.
uint32_t world_find_entry(ph_world *world, const char *call, entry_kind kind, const char *name);

// Notifies the systems of the game's writes to built-in components. Call it before a query.
void world_flush_edits(ph_world *world);

// Like ph_world_authored, but does not load the game's components.
ph_world *world_get_authored(ph_world *world);

// ph_game_check_scene for a level that `world` is to enter, with its systems' types too.
void world_check_level(const ph_world *world, const ph_scene *level, ph_problems *problems);
// A table of the states of the contributed systems, by system name.
ph_value world_get_system_states(ph_world *world, ph_arena *arena);

// Notifies the systems. `slot` is NO_SLOT for a change to a table that is not an object's.
void world_notify(ph_world *world, ph_change_kind kind, uint32_t slot, const ph_type *type);
// Notifies the systems that a subtree teleported, and disables its interpolation.
void world_notify_teleport(ph_world *world, uint32_t slot);

#endif
