// Systems extend a play. Each attaches on Play, runs in the phases of a tick or a frame, and
// detaches on Stop. Playhead's physics and terrain are systems like any other.
#ifndef PLAYHEAD_SYSTEM_H
#define PLAYHEAD_SYSTEM_H

#include <playhead/event.h>
#include <playhead/frame.h>

typedef enum ph_phase {
    // Each tick, once queued changes are applied:
    PH_PHASE_EARLY_UPDATE,
    PH_PHASE_INPUT,
    PH_PHASE_FIXED_UPDATE, // after the game's tick and behaviours
    PH_PHASE_PHYSICS,      // its events are delivered before the next phase
    PH_PHASE_ANIMATION,
    // Each frame, where only presentation may be written:
    PH_PHASE_UPDATE,
    PH_PHASE_LATE_UPDATE, // after interpolation
    PH_PHASE_END_OF_FRAME,
    PH_PHASE_COUNT,
} ph_phase;

typedef enum ph_change_kind {
    PH_CHANGE_ADDED,      // a component was added or enabled, or came with a spawned object
    PH_CHANGE_REMOVING,   // an enabled one is about to go or be disabled; it can still be read
    PH_CHANGE_EDITED,     // a live edit changed a component or, with no object, a table of `type`
    PH_CHANGE_TELEPORTED, // the object or one of its ancestors jumped; `type` is NULL
} ph_change_kind;

typedef struct ph_change {
    ph_change_kind kind;
    ph_object object;
    const ph_type *type;
} ph_change;

enum { PH_MAX_SYSTEM_TYPES = 8, PH_MAX_SYSTEM_SERVICES = 8 };

/// Playhead's own services. Naming one orders a system after it; its calls take the world.
#define PH_PHYSICS_SERVICE "physics"
#define PH_TERRAIN_SERVICE "terrain"

typedef void ph_step(ph_world *world, void *self);

/// Every member but the name is optional. Systems attach, and run within a phase, in the order in
/// which they were registered, except that one comes after those whose services it names.
typedef struct ph_system {
    const char *name;
    const char *provides[PH_MAX_SYSTEM_SERVICES];   // services that its `attach` will provide
    const char *runs_after[PH_MAX_SYSTEM_SERVICES]; // those that it uses if they are there
    const char *needs[PH_MAX_SYSTEM_SERVICES];      // those without which it does not run

    /// Data that the world keeps for it, which is hashed and rewound with no more work. A game's
    /// system leaves these out, and uses the game's own.
    const ph_type *state;
    const ph_type *components[PH_MAX_SYSTEM_TYPES];

    void *self; // what the functions below get, unless `attach` replaces it
    /// Called on Play, before the game starts. If it fails, its registrations are undone, and play
    /// continues without it. A game's system attaches again at each reload, and may only read the
    /// world.
    ph_status (*attach)(ph_world *world, void **self, ph_error *err);
    /// On Stop, in the reverse order, if it attached.
    void (*detach)(void *self);

    ph_step *phases[PH_PHASE_COUNT];
    void (*changed)(ph_world *world, void *self, const ph_change *change);
    /// Adds the system's drawing to `frame`. The data must stay valid until the next call.
    void (*present)(ph_world *world, void *self, ph_frame *frame);

    /// State outside the world, for keyframes, reloads and Stop; see <playhead/storage.h>. When
    /// `restore` runs, the world is already restored.
    void (*save)(ph_world *world, void *self, ph_buffer *out);
    ph_status (*restore)(ph_world *world, void *self, ph_bytes saved, ph_error *err);
    /// Of that state, after each tick. It becomes part of the world's hash.
    uint64_t (*hash)(ph_world *world, void *self);
} ph_system;

// Call these inside `attach`. What they register is removed when the system detaches.

/// Runs `step` in a phase, after the system's own `phases` and what it added earlier.
PH_API ph_status ph_system_add_step(ph_world *world, ph_phase phase, ph_step *step, void *self);
/// Teardowns run in reverse, after the system's `detach`, and also if its `attach` fails.
PH_API ph_status ph_system_add_teardown(ph_world *world, void (*teardown)(void *data), void *data);
/// PH_CONFLICT if another system has provided it.
PH_API ph_status ph_system_provide(ph_world *world, const char *service, void *implementation);
/// Sets the system's description in the editor's list.
PH_API void ph_system_say(ph_world *world, const char *format, ...) PH_PRINTF(2, 3);

/// NULL, and no error, if no running system provides it.
PH_API void *ph_world_service(ph_world *world, const char *service);
/// The system's `self`, or NULL if it is not running.
PH_API void *ph_system_self(ph_world *world, const ph_system *system);
/// Whether `world` belongs to a ph_session_clone, whose systems must not use devices.
PH_API bool ph_world_is_clone(ph_world *world);

/// An indirection to a service that outlives plays. Initialize with {.idle = the implementation to
/// use while nothing is playing}.
typedef struct ph_relay {
    void *idle;
    struct ph_relay_link *links; // these two are Playhead's
    bool locked;
} ph_relay;

/// Call inside `attach`: the relay returns `implementation` until the system detaches. Ignored in a
/// clone.
PH_API ph_status ph_relay_point(ph_world *world, ph_relay *relay, void *implementation);
/// Returns the implementation of the newest running play, or else `idle`. Call it before each use.
PH_API void *ph_relay_get(ph_relay *relay);

typedef enum ph_system_state {
    PH_SYSTEM_RUNNING,
    PH_SYSTEM_REFUSED, // it failed to attach, or its plugin is broken
    PH_SYSTEM_MISSING, // a service that it needs is not there, or its plugin is not
} ph_system_state;

typedef struct ph_system_report {
    ph_system_state state;
    bool of_game;
    char name[128];
    char said[256];
    char problem[512]; // why it is not running, or what is wrong with its place in the order
    bool is_target;    // "system:NAME" has values, to read and to edit
} ph_system_report;

/// Every system of a play, in order, then each unknown component type as PH_SYSTEM_MISSING. The
/// result is valid until the session next changes.
PH_API const ph_system_report *ph_world_systems(ph_world *world, uint32_t *count);

enum { PH_PLUGIN_VERSION = 1, PH_MAX_PLUGIN_SYSTEMS = 32 };

typedef struct ph_plugin {
    uint32_t version; // set by PH_PLUGIN, and checked before any other member is read
    const ph_system *systems[PH_MAX_PLUGIN_SYSTEMS];
} ph_plugin;

/// Defines the one symbol that a plugin exports. Its arguments point to the plugin's systems.
#define PH_PLUGIN(...)                                                                             \
    PH_C_LINKAGE_ const ph_plugin ph_plugin_descriptor = {PH_PLUGIN_VERSION, {__VA_ARGS__}}
PH_API const ph_plugin ph_plugin_descriptor;

/// Adds events to this tick's. For the physics phase.
PH_API ph_status ph_world_emit(ph_world *world, const ph_event *events, uint32_t count);

#endif
