// A session plays a scene: the editor's host, a shipped game and a test all drive one.
// It opens no window, reads no clock and writes no file. Use each session from one thread at a
// time. From inside one of its own callbacks, a call that would change it is rejected with
// PH_WRONG_STATE.
#ifndef PLAYHEAD_SESSION_H
#define PLAYHEAD_SESSION_H

#include <playhead/game.h>
#include <playhead/journal.h>
#include <playhead/memory_hooks.h>
#include <playhead/parts.h>
#include <playhead/scene.h>
#include <playhead/settings.h>
#include <playhead/sound.h>
#include <playhead/system.h>

typedef struct ph_session ph_session;

typedef enum ph_play_state { PH_EDITING, PH_PLAYING, PH_PAUSED } ph_play_state;

typedef struct ph_log_entry {
    uint64_t tick;
    ph_severity severity;
    const char *message; // is valid only during the call
} ph_log_entry;

/// One build of a game.
typedef struct ph_code {
    const ph_game *game; // must stay valid until it is retired
    uint32_t id;         // the caller's number for it
    size_t bytes;        // its memory cost, which counts against the history budget
} ph_code;

typedef struct ph_cost {
    const char *name; // of a system, "game", or "world" for spawns and matrices
    double seconds;
} ph_cost;

/// It is valid only during the call. The times are zero without a `clock` hook.
typedef struct ph_tick_report {
    uint64_t tick;
    bool repeated; // it has run before, as in a seek
    uint32_t event_count;
    double seconds;
    const ph_cost *costs;
    uint32_t cost_count;
    const ph_cost *behaviour_costs; // by component type; these are parts of the cost of "game"
    uint32_t behaviour_cost_count;
} ph_tick_report;

/// Each is optional, and is called only when the state really changes. A step calls none.
typedef struct ph_hooks {
    void *context;
    void (*play)(void *context); // before the game starts
    void (*pause)(void *context);
    void (*resume)(void *context);
    void (*stop)(void *context); // after the game has stopped
    void (*log)(void *context, const ph_log_entry *entry);
    void (*ticked)(void *context, const ph_tick_report *report);
    /// The ticks after `tick` were removed, or will be rerun. With `is_new`, they became the future
    /// that ph_session_restore_future would restore.
    void (*outdated)(void *context, uint64_t tick, bool is_new);
    /// Seconds from any start. It spaces keyframes by what ticks cost, and never changes a result.
    double (*clock)(void *context);
    /// No tick in the history needs this code any more, so it may be unloaded.
    void (*retire)(void *context, uint32_t code_id);
    /// After a recovery, for earlier code that the past needs.
    ph_status (*find_code)(void *context, uint32_t code_id, ph_code *code, ph_error *err);

    /// Saved games, which without these last only for the play. Reading gives PH_MISSING for an
    /// empty slot, and writing no value empties one.
    ph_status (*read_save)(void *context, const char *slot, ph_arena *arena, ph_value *table,
                           ph_error *err);
    ph_status (*write_save)(void *context, const char *slot, const ph_value *table, ph_error *err);
} ph_hooks;

typedef struct ph_session_desc {
    const ph_scene *scene;           // required; the session holds it, and never changes it
    const ph_system *const *systems; // registered after Playhead's own; they outlast the session
    uint32_t system_count;
    bool load_plugins;    // on Play, those that project.toml names; their systems come next
    uint32_t threads;     // for physics and spans; 0: one a core. No result depends on it
    uint32_t max_ticks;   // in one advance; 0: 8
    uint32_t sound_rate;  // from 8,000 to 192,000 frames a second; 0: 48,000
    size_t history_bytes; // the budget; 0: 512 MiB
    bool no_history;      // only the journal is kept, as in a shipped game, so there is no seeking
    ph_hooks hooks;
    const ph_memory_hooks *memory; // outlasts the session; NULL: only the world rewinds
    bool announces_systems;        // Play logs the names of the running systems
} ph_session_desc;

/// Starts out editing. It makes no thread until Play.
PH_API ph_session *ph_session_create(const ph_session_desc *desc, ph_error *err);
/// Stops first if needed. Accepts NULL.
PH_API void ph_session_destroy(ph_session *session);
/// Replaces the scene: immediately while editing, and at Stop during play, although its sound files
/// take effect immediately.
PH_API ph_status ph_session_set_scene(ph_session *session, const ph_scene *scene, ph_error *err);

// Playing. Play, pause, resume and stop succeed, and do nothing, when there is nothing to do.

/// One batch of live edits; see <playhead/edit.h>.
typedef struct ph_stamped_edits {
    uint64_t tick; // the tick count when it was applied
    const struct ph_edit *edits;
    uint32_t count;
} ph_stamped_edits;

typedef struct ph_play_desc {
    const ph_game *game; // must stay valid until Stop; NULL plays what the scene defines
    uint64_t seed;       // used as given, 0 included
    bool paused;
    uint32_t code_id; // these two make `game` a ph_code
    size_t code_bytes;

    /// Copied: values by name, in place of the project's. A table there declares a tunable.
    ph_value tunables;

    // With either of the next two, live edits, spawns and despawns are rejected until a
    // ph_session_branch.

    /// Copied, in order of tick. Each applies before the tick after its stamp, in place of any
    /// edits in `replay`.
    const ph_stamped_edits *edits;
    uint32_t edit_count;
    /// Copied, seed and all. It becomes the recorded future, and its reloads are left out.
    const ph_journal *replay;
    bool ignore_hashes; // of the replay: they are recorded again
    bool edits_branch;  // they are not rejected, and replace the future as after any seek

    const struct ph_backup *backup;     // copied; see <playhead/history.h>
    const struct ph_recovery *recovery; // with it, `game` is the newest code

    /// What `memory` makes time() return at tick 0, in seconds since 1970; 0: a fixed date. It is
    /// journaled, and a replay uses its own.
    int64_t start_time;
} ph_play_desc;

/// Optional, for an idle moment while editing: builds the scene's colliders and bodies, so that the
/// next Play of it is quicker. It runs no code of yours, and changes no result.
PH_API void ph_session_warm_up(ph_session *session);
/// Makes the world and starts the game, at tick 0. `desc` may be NULL.
PH_API ph_status ph_session_play(ph_session *session, const ph_play_desc *desc, ph_error *err);
PH_API ph_status ph_session_pause(ph_session *session, ph_error *err);
PH_API ph_status ph_session_resume(ph_session *session, ph_error *err);
PH_API ph_status ph_session_stop(ph_session *session, ph_error *err);

/// Runs `ticks` ticks while paused. It ends early if the game quits, with PH_GAME_FAILED, or with
/// PH_DIVERGED on the first recorded tick whose result differs.
PH_API ph_status ph_session_step(ph_session *session, uint64_t ticks, ph_error *err);

typedef struct ph_advance_stats {
    uint32_t ticks;           // run by this advance
    float alpha;              // as in ph_frame
    double dropped_seconds;   // of game time that was due, past max_ticks
    double next_tick_seconds; // real time until another tick is due
} ph_advance_stats;

/// Advances real time by `seconds` and runs the ticks that become due; none unless playing.
/// Whatever ends a step early pauses the session on that tick, with the same result. `stats` may be
/// NULL.
PH_API ph_status ph_session_advance(ph_session *session, double seconds, ph_advance_stats *stats,
                                    ph_error *err);

typedef struct ph_session_status {
    ph_play_state state;
    uint64_t tick;
    uint64_t first_tick, last_tick; // what a seek can reach
    bool quit;                      // the game asked to end
    bool captures_mouse;            // only while playing
    ph_motors motors;               // player 0's; likewise
    ph_pad_rumble rumble;           // every player's; likewise
    const char *failure;            // why the game failed on this tick, or NULL

    const ph_error *divergence; // how this run diverged from the recorded one, or NULL
    uint64_t diverged_tick;
    bool has_future;         // a step would play something recorded
    bool can_restore_future; // one was replaced
    bool looping;
    uint64_t loop_first, loop_last;
    size_t history_bytes;
    uint32_t keyframe_count;

    uint32_t code_id; // of the code that is running, which in the past may not be the newest
    uint32_t leases;
} ph_session_status;

PH_API ph_session_status ph_session_get_status(const ph_session *session);
/// Hashes only the simulation state. The cost is proportional to the changes since the last call.
PH_API uint64_t ph_session_hash(ph_session *session);

// Queries. None of them changes a hash.

/// To read: the running world, or the authored one while editing. It is valid until Play or Stop,
/// or until a tick or a seek changes the level or its assets.
PH_API ph_world *ph_session_world(ph_session *session);
/// The level that this world came from. It is valid until Stop.
PH_API const ph_scene *ph_session_level(ph_session *session);
/// Runs the frame callbacks and interpolates. The frame is valid until the session next changes.
PH_API const ph_frame *ph_session_frame(ph_session *session);

// Sound. After N ticks, exactly N × sound_rate ÷ the tick rate frames have been mixed, rounded
// down. A seek mixes nothing, and drops what was waiting, as does Play.

/// Reads the oldest buffered frames, and returns their count. Only the latest two seconds are
/// buffered.
PH_API uint32_t ph_session_take_sound(ph_session *session, ph_stereo *frames, uint32_t capacity);

// The player's settings. They last across plays; <playhead/settings.h> has the keys.

PH_API const ph_settings *ph_session_settings(const ph_session *session);
/// Incremented on each change to the settings, so the caller knows when to store them.
PH_API uint64_t ph_session_settings_serial(const ph_session *session);
/// The key "" gives a table of all of them.
PH_API ph_status ph_session_get_setting(const ph_session *session, const char *key, ph_arena *arena,
                                        ph_value *value, ph_error *err);
PH_API ph_status ph_session_set_setting(ph_session *session, const char *key, ph_value value,
                                        ph_error *err);
/// Applies the valid keys of such a table, and adds a warning for each invalid one.
PH_API void ph_session_restore_settings(ph_session *session, ph_value table, ph_problems *problems);

// External input, which is journaled. These fail while editing.

/// The latest frame's UI controls receive `event` first; the game receives it unless they consume
/// it.
PH_API ph_status ph_session_feed(ph_session *session, const ph_device_event *event, ph_error *err);
/// Holds an action at a bool, a number or [x, y] until it is next set.
PH_API ph_status ph_session_input(ph_session *session, const char *action, ph_value value,
                                  ph_error *err);
/// The same for any local player; ph_session_input is for player 0.
PH_API ph_status ph_session_set_player_input(ph_session *session, uint32_t player,
                                             const char *action, ph_value value, ph_error *err);
/// Checked now, and applied as the next tick starts. `object` is a table as in a scene file.
PH_API ph_status ph_session_spawn(ph_session *session, ph_value object, ph_error *err);
PH_API ph_status ph_session_despawn(ph_session *session, const char *name, ph_error *err);

/// A copy of the journal so far, its recorded future included.
PH_API ph_journal *ph_session_copy_journal(const ph_session *session);
/// The journal itself, to read until the session next changes.
PH_API const ph_journal *ph_session_journal(const ph_session *session);

// Keyframes

/// A snapshot of the state after one tick, including physics. It shares unchanged data.
typedef struct ph_keyframe ph_keyframe;

/// NULL, and an error, while editing. It may outlive the session, but not the game's code.
PH_API ph_keyframe *ph_session_keyframe(ph_session *session, ph_error *err);
/// Returns to a keyframe, from this play or any other of the same scene and game.
PH_API ph_status ph_session_restore(ph_session *session, const ph_keyframe *keyframe,
                                    ph_error *err);
/// Accepts NULL.
PH_API void ph_keyframe_destroy(ph_keyframe *keyframe);

#endif
