// Callbacks that make memory outside the world part of a session's history. Playhead's host and
// player implement them for a game's statics and heap; see docs/game-memory.md.
#ifndef PLAYHEAD_MEMORY_HOOKS_H
#define PLAYHEAD_MEMORY_HOOKS_H

#include <playhead/game.h>
#include <playhead/value.h>

/// An immutable, reference-counted copy of the memory. The implementation defines it.
typedef struct ph_memory_snapshot ph_memory_snapshot;

typedef enum ph_memory_phase {
    PH_MEMORY_IDLE,       // outside ticks and frames
    PH_MEMORY_SIMULATING, // in `start`, a tick or a live edit
    PH_MEMORY_PRESENTING, // in a frame, or in a system's `restore`
} ph_memory_phase;

/// Describes the game code that runs next on the calling thread.
typedef struct ph_memory_scope {
    ph_world *world;
    ph_memory_phase phase;
    bool
        is_external; // it belongs to a system whose `attach` allocated, so its heap must not rewind
} ph_memory_scope;

/// Every member is required. They act on the process, so use a ph_session_clone only in a fork.
typedef struct ph_memory_hooks {
    /// Called on Play, before any callback of `game`.
    void (*begin_play)(const ph_game *game);
    /// Called before the game's first `start`, with ph_play_desc's `start_time`.
    void (*set_start_time)(int64_t unix_seconds);
    void (*set_scope)(ph_memory_scope scope);
    /// Returns a count that rises when the calling thread allocates memory that does not rewind.
    uint64_t (*count_external_allocations)(void);
    void (*finish_tick)(void);
    /// Must call `quiesce` with `world`. Unless `has_lease`, the threads and leases that it ends
    /// exist only in the restored memory, so those calls must have no effect.
    void (*call_quiesce)(ph_world *world, void (*quiesce)(ph_world *world), bool has_lease);
    /// Gives the statics of `game`, which is not running, their initial values.
    void (*reset_game)(const ph_game *game);
    /// Resets `game`, and migrates the memory to it. After a failure, a snapshot is restored.
    ph_status (*swap_game)(const ph_game *game, ph_problems *report, ph_error *err);

    ph_memory_snapshot *(*save)(ph_world *world);
    /// Also returns to the game that was running when `snapshot` was saved.
    void (*restore)(ph_world *world, const ph_memory_snapshot *snapshot);
    ph_memory_snapshot *(*retain)(ph_memory_snapshot *snapshot);
    void (*release)(ph_memory_snapshot *snapshot);
    /// Returns the bytes of `snapshot` that `other`, which may be NULL, does not share.
    size_t (*get_unshared_size)(const ph_memory_snapshot *snapshot,
                                const ph_memory_snapshot *other);
    /// Whether the memory differs from `snapshot`. If so, `err` names the first difference.
    bool (*find_difference)(const ph_memory_snapshot *snapshot, ph_error *err);

    /// These two serve a target such as "global:score", whose `key` is a C member path.
    ph_status (*get_global)(const char *target, const char *key, ph_arena *arena, ph_value *value,
                            ph_error *err);
    /// A dry run only validates. A failure must change nothing.
    ph_status (*set_global)(const char *target, const char *key, ph_value value, bool is_dry_run,
                            ph_error *err);

    /// For another process. `base` is NULL, or a snapshot of the same game that `decode` also gets.
    void (*encode)(const ph_memory_snapshot *snapshot, const ph_memory_snapshot *base,
                   ph_buffer *out);
    /// Returns NULL if `encoded` is malformed.
    ph_memory_snapshot *(*decode)(const ph_game *game, ph_bytes encoded,
                                  const ph_memory_snapshot *base);
} ph_memory_hooks;

#endif
