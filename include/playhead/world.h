// The world: the running copy of a scene, and all that a tick can change.
//
// A call that can fail returns a ph_status, or a zeroed result if it reads something. It then has
// changed nothing, ph_world_error has the cause, and the log shows it once. Calls that write the
// simulation work in start, tick and event callbacks; frame callbacks may only read it.
#ifndef PLAYHEAD_WORLD_H
#define PLAYHEAD_WORLD_H

#include <playhead/declare.h>
#include <playhead/value.h>

typedef struct ph_world ph_world;

/// The latest failure of a call on this world.
PH_API const ph_error *ph_world_error(ph_world *world);

/// The scene as it was authored, to read with the same calls and the same handles.
PH_API ph_world *ph_world_authored(ph_world *world);

// Time

/// 0 in start, and N during and after the Nth tick.
PH_API uint64_t ph_world_tick(ph_world *world);
/// The length of a tick, in seconds.
PH_API float ph_world_dt(ph_world *world);
PH_API double ph_world_seconds(ph_world *world);
/// Suspends physics, movers, animation and the behaviours that have `freezes`, as for a pause menu.
/// The game's ticks continue.
PH_API ph_status ph_world_freeze(ph_world *world, bool frozen);
PH_API bool ph_world_frozen(ph_world *world);
/// From 1/16 to 16. It changes how often ticks run, and never what they compute.
PH_API ph_status ph_world_set_speed(ph_world *world, float speed);

// clang-format off
/// A moment of slow motion, in real seconds. Like speed, it changes only the pacing.
PH_BUILTIN_STRUCT(ph_hit_stop,
    PH_FIELD(float, floor), // the speed factor during `hold_seconds`, 0 to 1
    PH_FIELD(float, hold_seconds), PH_FIELD(float, ease_seconds));
// clang-format on
PH_API ph_status ph_world_hit_stop(ph_world *world, ph_hit_stop stop);

// Random numbers. They follow from the play's seed, and rewind with the world.

PH_API uint32_t ph_random(ph_world *world);
/// From `low` up to, but not including, `high`.
PH_API float ph_random_float(ph_world *world, float low, float high);
/// From `low` to `high`, both included.
PH_API int32_t ph_random_int(ph_world *world, int32_t low, int32_t high);
/// The play's seed, or the latest that ph_random_set_seed was given.
PH_API uint64_t ph_random_get_seed(ph_world *world);
/// Restarts the random numbers as a play with `seed` starts them. This rewinds and replays too.
PH_API ph_status ph_random_set_seed(ph_world *world, uint64_t seed);

// The log, and ending the game

PH_API void ph_log(ph_world *world, const char *format, ...) PH_PRINTF(2, 3);
PH_API void ph_warn(ph_world *world, const char *format, ...) PH_PRINTF(2, 3);
/// Ends the game when this tick is done.
PH_API void ph_quit(ph_world *world);
/// Lets this tick finish, then pauses the editor on it or ends a run with exit status 1.
PH_API void ph_fail(ph_world *world, const char *format, ...) PH_PRINTF(2, 3);
/// ph_fail, with the file, the line and the condition, unless `condition` holds.
#define PH_CHECK(world, condition)                                                                 \
    ((condition) ? (void)0                                                                         \
                 : ph_fail(world, "%s:%d: check failed: %s", __FILE__, __LINE__, #condition))

// Interned strings

/// Equal strings give equal ids. At most 1,023 bytes.
PH_API ph_text ph_text_make(ph_world *world, const char *text);
/// The result is valid until the callback returns.
PH_API const char *ph_text_read(ph_world *world, ph_text text);

// Values by name, as files and the protocol spell them.
// A target is "object:NAME", "material:NAME", "light:NAME", "mover:NAME", "sound:NAME", "rig:NAME",
// "terrain:NAME", "tunable:NAME", "camera", "finish", "sun", "sky", "physics" or "state". A key is
// dotted, such as "body.friction"; the key "" is the whole table.

PH_API ph_status ph_world_get(ph_world *world, const char *target, const char *key, ph_arena *arena,
                              ph_value *value);
/// An array of the names of one kind: "material", "light", "mover", "sound", "rig", "terrain",
/// "tunable", "mesh", "image" or "layer".
PH_API ph_status ph_world_names(ph_world *world, const char *kind, ph_arena *arena,
                                ph_value *names);
/// Changes when an object comes, goes, or gets another name, tag or parent. Not for a callback.
PH_API uint64_t ph_world_hierarchy_hash(ph_world *world);
/// The whole simulation as a table: tick, hash, objects and the rest. Not for use in a callback.
PH_API ph_value ph_world_dump(ph_world *world, ph_arena *arena);
/// Returns the world as the tables of a scene file that continues from the current state.
PH_API ph_value ph_world_as_scene(ph_world *world, ph_arena *arena);

#endif
