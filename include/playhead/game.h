// A game is one descriptor. It keeps its data in the world and none in statics, so that Stop,
// rewind and reload need no help from it.
//
//     PH_GAME(.state = &ph_type_my_state,
//             .actions = {{.name = "jump", .binds = {"space", "pad.a"}}},
//             .components = {{.type = &ph_type_coin, .fixed_update = spin}},
//             .tick = tick);
#ifndef PLAYHEAD_GAME_H
#define PLAYHEAD_GAME_H

#include <playhead/animation.h>
#include <playhead/coroutine.h>
#include <playhead/event.h>
#include <playhead/input.h>
#include <playhead/system.h>

enum { PH_GAME_VERSION = 1, PH_MAX_COMPONENT_TYPES = 256, PH_MAX_GAME_SYSTEMS = 64 };

/// A component type, and what each object with an enabled one does. Types run in the order that
/// the game lists them, and the objects of a type in slot order.
typedef struct ph_behaviour {
    const ph_type *type;
    /// Once, before its first fixed_update.
    void (*start)(ph_world *world, ph_object self);
    /// Each tick, after the game's tick.
    void (*fixed_update)(ph_world *world, ph_object self);
    /// Resumed whenever its wait has ended, after the systems' fixed updates, from the tick in
    /// which it starts.
    void (*coroutine)(ph_world *world, ph_object self, ph_coroutine *co);
    /// For each event that names the object; `other` is the event's other object.
    void (*collision)(ph_world *world, ph_object self, ph_object other, const ph_event *event);
    /// For each of the object's animation events.
    void (*animated)(ph_world *world, ph_object self, const ph_animation_event *event);
    /// Each frame, before and after poses are interpolated.
    void (*update)(ph_world *world, ph_object self, float seconds);
    void (*late_update)(ph_world *world, ph_object self, float seconds);
    /// When a started component is removed, its object is destroyed, or play stops.
    void (*destroy)(ph_world *world, ph_object self);

    /// Called for each object after a reload changed the type and migrated its fields by name.
    /// `before` is the old component as a table. Return true to accept values that could not be
    /// migrated.
    bool (*migrate)(ph_world *world, ph_object self, const ph_value *before);
    const char *former_name; // the type's name in earlier code
    bool freezes;            // ph_world_freeze suspends its fixed_update and its coroutine
} ph_behaviour;

/// Every member is optional.
typedef struct ph_game {
    uint32_t version; // set by PH_GAME, and checked before any other member is read
    const ph_type *state;
    ph_action actions[PH_MAX_ACTIONS];
    ph_behaviour components[PH_MAX_COMPONENT_TYPES];
    /// They attach after every other system, so they can need any service.
    const ph_system *systems[PH_MAX_GAME_SYSTEMS];
    /// The scene's movers wait for ph_world_pose_movers, instead of running by themselves.
    bool drives_movers;

    /// Called once per level, on its new world, before the behaviours start.
    void (*start)(ph_world *world);
    void (*tick)(ph_world *world);
    /// Called after a physics step that had events, before the behaviours receive them.
    void (*events)(ph_world *world, const ph_event *events, uint32_t count);
    /// Likewise, after animation has advanced.
    void (*animated)(ph_world *world, const ph_animation_event *events, uint32_t count);
    /// Once a frame, after the late updates. `seconds` is game time since the last frame.
    void (*frame)(ph_world *world, float seconds);
    void (*stop)(ph_world *world);

    /// As for a behaviour, when a reload changed the state's type.
    bool (*migrate)(ph_world *world, const ph_value *before);
    /// Before a reload, while a lease is held: join the game's threads. It may only read the world.
    void (*quiesce)(ph_world *world);
    /// Between two ticks, when a data file that the play has read was saved, created or deleted.
    /// It may change the world, and a read of `path` gives the new content.
    void (*file_changed)(ph_world *world, const char *path);
    /// For an adapter; see <playhead/program.h>.
    const struct ph_program *program;

    /// The most local players, up to PH_MAX_PLAYERS; 0: 1.
    uint32_t player_count;
    /// The scene's "start" and "hit" sounds wait for ph_sound_play_cued, instead of playing by
    /// themselves.
    bool drives_sounds;
} ph_game;

/// Pins the game's code for a thread of its own: no reload happens while a lease is held.
typedef struct ph_lease ph_lease;
/// Acquire a lease before starting the thread. Returns NULL in the authored world.
PH_API ph_lease *ph_lease_take(ph_world *world);
/// Releases the lease from any thread, preferably the one that joined the worker. Accepts NULL.
PH_API void ph_lease_end(ph_lease *lease);

/// Sets the scene's movers to their poses at time `seconds`.
PH_API ph_status ph_world_pose_movers(ph_world *world, double seconds);

/// Defines the one symbol that a game exports. Its arguments set the members of a ph_game.
// clang-format off
#define PH_GAME(...)                                                                               \
    PH_BEGIN_DESIGNATED_                                                                           \
    PH_C_LINKAGE_ const ph_game ph_game_descriptor = {.version = PH_GAME_VERSION, __VA_ARGS__}     \
    PH_END_DESIGNATED_
// clang-format on
PH_API const ph_game ph_game_descriptor;

#endif
