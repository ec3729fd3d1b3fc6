// History: every play can go back to any of its ticks, with no work from the game. The session
// keeps keyframes inside a memory budget, and re-runs the journal from the nearest.
//
// In the past, a step or a resume plays the recorded future, with the code that ran then. Input, an
// edit, a spawn or a destroy replaces that future, and goes on in the newest code.
#ifndef PLAYHEAD_HISTORY_H
#define PLAYHEAD_HISTORY_H

#include <playhead/session.h>

/// Pauses at the state after `tick`, before the edits stamped `tick`. The game's log is suppressed
/// meanwhile. If the replayed ticks differ, the status and the log report the first divergence.
PH_API ph_status ph_session_seek(ph_session *session, uint64_t tick, ph_error *err);

/// Drops the recorded future, so that the devices play from here, in the newest code and with the
/// values that were set later.
PH_API ph_status ph_session_branch(ph_session *session, ph_error *err);
/// Restores the most recently replaced future, and pauses at the branch point. It works once.
PH_API ph_status ph_session_restore_future(ph_session *session, ph_error *err);
/// The journal that this would restore, to read until the session next changes; or NULL.
PH_API const ph_journal *ph_session_get_replaced_journal(const ph_session *session);

/// Goes to `first`, and again whenever `last` has run. Each pass runs the recorded input through
/// the newest code and values: what was reloaded or set later is moved to `first`.
PH_API ph_status ph_session_loop(ph_session *session, uint64_t first, uint64_t last, ph_error *err);
/// Play continues from the current tick. A branch, or a seek outside the range, also ends a loop.
PH_API void ph_session_end_loop(ph_session *session);

/// Like ph_session_step, but it runs each tick twice and goes further back now and then, which
/// finds state that a game keeps outside the world. PH_DIVERGED names the tick, the object and the
/// field.
PH_API ph_status ph_session_verify(ph_session *session, uint64_t ticks, ph_error *err);

/// Creates a paused session with the same history, for inspecting other ticks without moving this
/// one. It has one thread, and only the `clock` and `find_code` hooks. It runs the same code, so
/// destroy it when `retire` is called. Destroying it does not call the game's `stop`.
PH_API ph_session *ph_session_clone(ph_session *session, ph_error *err);

/// Callbacks that store a play outside its process, for crash recovery. The bytes are valid only
/// during the call.
typedef struct ph_backup {
    void *context;
    /// Called before each tick and after each change. Pass `patch` to ph_journal_patch.
    void (*journal)(void *context, ph_bytes patch);
    /// Store each checksummed `keyframe` until it is dropped: about a dozen keyframes, and each
    /// loaded level. Without these two, only the journal is backed up.
    void (*keep)(void *context, uint64_t id, ph_bytes keyframe);
    void (*drop)(void *context, uint64_t id);
    /// A preloaded level is then given to `keep` by the thread that loaded it, at the same time as
    /// any other call, so that storing it delays no tick.
    bool keeps_levels_on_any_thread;
} ph_backup;

/// Whether bytes given to `keep` are a level. A level is never dropped, a play may load any number
/// of them, and a keyframe is of no use without its level.
PH_API bool ph_backup_is_level(ph_bytes kept);

/// The contents of a backup. A play that starts from it is paused after the last completed tick,
/// with the same handles and the whole history, and the game's `start` does not run. Frame
/// callbacks are skipped until the next tick or reload, in case they caused the crash.
typedef struct ph_recovery {
    const ph_journal *journal; // copied
    const ph_bytes
        *keyframes; // in any order; each is read when needed, so must stay valid until Stop
    uint32_t keyframe_count;
    uint64_t loop_first, loop_last; // the loop to stay in; none if they are equal or out of reach
    /// For a look at the history of a play that goes on in another process: the session becomes a
    /// clone, and first runs the game's `start`, if the history reaches it, to set up its statics.
    bool as_clone;
    const ph_journal *replaced_journal; // copied; from ph_session_get_replaced_journal, or NULL
} ph_recovery;

#endif
