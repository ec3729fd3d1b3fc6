// The session's internals.
#ifndef PH_SESSION_STATE_H
#define PH_SESSION_STATE_H

#include "core/session/file_set.h"
#include "core/session/file_versions.h"
#include "core/session/keyframe_history.h"
#include "core/session/level_loader.h"
#include "core/session/memory_backup.h"
#include "core/session/plugin_loader.h"
#include "core/session/program_input.h"
#include "core/session/shared_files.h"
#include "core/session/tick_clock.h"
#include "core/systems/audio/output_buffer.h"
#include "core/systems/input/local_players.h"
#include "core/systems/menu/menu_navigation.h"
#include "core/world/engine_storage.h"

#include <playhead/content.h>
#include <playhead/history.h>
#include <playhead/patch.h>

// The cost of replaying a range of ticks.
typedef struct replay_cost {
    uint32_t ticks;
    double seconds;
} replay_cost;

typedef struct session_loop {
    bool enabled;
    bool stale; // code or values may have to be moved to its start
    uint64_t first, last;
} session_loop;

typedef struct rumble {
    uint32_t player;
    ph_motors motors;
    uint64_t end_tick;
} rumble;

// All state that lasts from Play to Stop.
typedef struct session_play {
    ph_world *world;
    engine_storage storage;
    local_players players;
    program_input program_input;
    menu menu;
    ARRAY(rumble) rumbles;
    tick_clock clock;
    uint64_t hash; // the last computed hash, returned during callbacks

    ph_journal journal;
    uint64_t logged_tick; // the latest tick whose log lines were delivered
    bool seeking;
    ph_journal replaced; // the journal before its future was last replaced
    bool has_replaced;
    bool amending; // further changes belong to the same replacement
    session_loop loop;
    ph_error divergence; // its code is PH_OK while there is none
    uint64_t diverged_tick;

    ph_patch *pending; // NULL until the first edit
    ph_journal script; // the edits in ph_play_desc
    bool has_script, rejects_edits;
    ph_value tunables; // the tunables in ph_play_desc
    ph_arena arguments_arena;

    history history;
    replay_cost since_keyframe;
    size_t saved_bytes;    // the systems' state size in the latest keyframe
    double memory_seconds; // the time that game memory added to the latest keyframe

    ph_backup backup;
    replay_cost since_backup;
    double backup_seconds; // the duration of the latest backup
    ph_buffer outgoing;
    memory_base_list memory_bases;
    size_t memory_bytes; // of the game memory in the latest backup

    ARRAY(ph_scene *) levels; // and revisions; excludes the session's own scene
    level_loader loader;
    bool is_changing_level;     // `world` may be destroyed
    uint64_t level_change_tick; // of the latest change that ran
    bool is_replay;
    bool is_first_run; // the current ticks were never recorded

    file_table files;
    const data_file
        *incoming_file; // during the game's `file_changed`, whose reads get this version
    file_version incoming_version;

    ARRAY(ph_code) codes; // after a recovery, each is loaded on first use
    uint32_t code_id, newest_id;
    uint32_t active_additions, addition_count; // see added_content.c

    // The tables with the queued spawns and destroys applied, for validating the next one.
    tables preview;
    bool has_preview;

    double presented_seconds; // of the latest frame
    ph_arena scratch;
} session_play;

struct ph_session {
    ph_play_state state;
    bool busy; // in a callback
    bool is_clone, is_pending_disabled, announces_systems;
    ph_scene *scene, *next_scene;
    ph_problems reload_errors; // since the latest valid scene
    ph_world *authored;
    session_play play;

    system_list systems; // those in its desc, then the plugins'
    uint32_t builtin_count, registered_count;
    plugin_registry plugins;
    const ph_world *original; // set only while a clone is being created
    uint32_t threads, max_ticks;
    size_t history_budget; // 0 without history
    ph_hooks hooks;
    const ph_memory_hooks *memory; // may be NULL
    store_pool *pool;
    struct physics_prebuilt *prebuilt_physics; // for the next Play of `scene`, or NULL
    prebuilt_components *prebuilt_components;  // likewise
    speaker speaker;
    settings settings;
    int64_t start_time_ns; // 0 unless levels are pinned
    file_set unsaved_texts;
    shared_files shared_files; // outside `play`, since a thread may outlast that

    ph_frame *frame; // a cache; NULL after any change
    bool cut;        // for the next frame
};

// Inside the session `err` is never NULL.
#define OWN_ERROR_IF_NULL(err)                                                                     \
    ph_error own_##err;                                                                            \
    if (!(err)) (err) = &own_##err

// Returns a random tag for the handles of a play.
uint32_t make_session_tag(void);

static inline double session_now(const ph_session *session) {
    return world_clock_now((world_clock){session->hooks.clock, session->hooks.context});
}

// asset_imports.c
world_importer session_import;

static inline void session_attach_world(ph_session *session) {
    session->play.world->importer = session_import;
    session->play.world->session = session;
    session->play.world->speaker = &session->speaker;
    session->play.world->settings = &session->settings.values;
}

// Returns the index of the first entry that has not been applied.
static inline uint32_t play_cursor(const session_play *play) {
    return journal_get_index(&play->journal, play->journal.now);
}

static inline bool play_has_future(const session_play *play) {
    const ph_journal *journal = &play->journal;
    return journal->now.tick < journal->last_tick || play_cursor(play) < journal->marks.count;
}

// session_state.c

// Fails if called from a callback.
ph_status session_check_idle(const ph_session *session, ph_error *err);
// Also fails while editing.
ph_status session_check_running(const ph_session *session, ph_error *err);
// Bracket a call that changes the play, to block re-entry from callbacks. session_leave returns
// `status`.
ph_status session_enter(ph_session *session, ph_error *err);
ph_status session_leave(ph_session *session, ph_status status);
void session_pause(ph_session *session);
// Marks a discontinuity in time: the next frame is not interpolated, and has `cut` set.
void session_cut(ph_session *session);

// play_lifetime.c

world_desc make_world_desc(ph_session *session, const ph_scene *level, const ph_game *game,
                           bool skip_components);
// Pass `skip_components` if a keyframe will replace the world. On failure, free the play.
ph_status session_prepare(ph_session *session, const ph_play_desc *desc, bool skip_components,
                          ph_error *err);
// Prepares the play and starts the game, or recovers.
ph_status session_begin(ph_session *session, const ph_play_desc *desc, ph_error *err);
void session_free_play(ph_session *session);

// scripted_edits.c

ph_status session_load_script(ph_session *session, const ph_play_desc *desc, ph_error *err);
// Makes `replay` the recorded future, with the script's edits if there is a script.
void session_adopt_replay(ph_session *session, const ph_journal *replay, bool ignore_hashes);
// Before an unrecorded tick: applies and journals the script's batches that are due.
void session_apply_script(ph_session *session);
// session_check_running, which also fails during a script or a recording.
ph_status session_check_editable(const ph_session *session, ph_error *err);

// embedding_api.c

// Call after the world has applied `edits`.
void session_add_pending(ph_session *session, const ph_edit *edits, uint32_t count);

// input_validation.c

// Copies `edits`, whose values may point into the world that they change.
ph_journal_entry make_edit_entry(const ph_edit *edits, uint32_t count, ph_arena *arena);

// session_tick.c

// Adds a spawn or a destruction to the level's edit log, in journal order.
void log_queued_entry(ph_world *world, const ph_journal_entry *entry);
// Logs a journal entry that no longer applies under the current code or values.
void report_skipped(ph_world *world, const char *description, const ph_error *err);
// Applies the edits and reloads that are stamped with this tick, up to the entry `end`.
ph_status session_catch_up(ph_session *session, uint32_t end, ph_error *err);
// Runs one tick, from the journal if it is recorded, else with the mapper's input. Fails before the
// tick if the required code can't be activated.
ph_status session_tick(ph_session *session, ph_error *err);
// Records or verifies the hash of the tick just run. Returns false on a mismatch.
bool session_check_tick(ph_session *session);
ph_edit *get_entry_edits(const ph_journal_entry *entry, ph_arena *arena);
ph_status session_apply_edits(ph_session *session, const ph_journal_entry *entry, ph_error *err);

// settings_api.c and rumble.c

// Call after the settings have changed.
void session_apply_settings(ph_session *session);
ph_motors session_get_motors(const ph_session *session, uint32_t player);
ph_pad_rumble session_get_pad_rumble(const ph_session *session);

// keyframe.c

ph_keyframe *session_make_keyframe(ph_session *session);
// The journal must contain the keyframe's position.
ph_status session_restore_keyframe(ph_session *session, const ph_keyframe *keyframe, ph_error *err);

// session_levels.c

// Returns NULL if the play has no such level.
const ph_scene *session_find_level(const ph_session *session, uint64_t identity);
void session_replace_world(ph_session *session, const ph_scene *level, const ph_game *game,
                           bool skip_components);
// The `name` of an edit entry: the running level's file, or "" in the play's first scene.
const char *session_get_level_label(ph_session *session);
// Call at the end of a tick.
void session_apply_level_change(ph_session *session);

// level_preload.c

// Call before a tick. With `records`, journals the end of each preload that the game polls.
void session_update_preloads(ph_session *session, bool records);
// Applies an input entry that no channel has, if it is the end of a preload.
void preload_apply_input(ph_world *world, const char *input_name);

// keyframe_policy.c

// Adds a keyframe for the current state. Returns its index, or NO_KEYFRAME if history is disabled.
uint32_t session_add_keyframe(ph_session *session);
// After a tick that took `seconds`: adds a keyframe if one is due.
void session_update_history(ph_session *session, double seconds);
void session_remove_keyframe(ph_session *session, uint32_t index);
// Evicts keyframes, then trims the oldest ticks, until the history is within its budget.
void session_enforce_budget(ph_session *session);
size_t session_get_history_size(const ph_session *session);
uint64_t session_get_first_tick(const ph_session *session);

// seek.c

// With `force_restore`, always restores a keyframe, since the current state may not match the
// journal.
ph_status session_seek_position(ph_session *session, journal_position target, bool force_restore,
                                ph_error *err);
ph_status session_check_reachable(const ph_session *session, uint64_t tick, ph_error *err);

// future_editing.c

// Truncates the journal at the current position, and activates the newest code.
ph_status session_branch(ph_session *session, ph_error *err);
// Invalidates the future: drops its checks and keyframes, and moves its entries to the empty
// journal `tail`. The caller appends those that should remain.
void session_reopen_future(ph_session *session, ph_journal *tail);
// Journals an entry that was just applied, before the recorded future, whose reloads it supersedes.
void session_insert(ph_session *session, ph_journal_entry entry);

// tick_loop.c

ph_status session_restart_loop(ph_session *session, ph_error *err);
// Applies the newest code and the recorded future's edits at the current position.
ph_status session_pull_future_changes(ph_session *session, ph_error *err);

// code_versions.c

ph_status session_find_game(ph_session *session, uint32_t id, const ph_game **game, ph_error *err);
// Changes the world and the mapper, and not the journal.
ph_status session_swap(ph_session *session, uint32_t id, ph_problems *report, ph_error *err);
// Whether the newest code, additions and data files are all active.
bool play_is_newest(session_play *play);
// Activates and journals those that are not.
ph_status session_activate_newest(ph_session *session, ph_error *err);
// Registers code that the journal or a keyframe references, so that it is retired when unused.
void session_register_code(ph_session *session, uint32_t id);
void session_retire_unused(ph_session *session);

// data_files.c
// Pins what the game's threads have read, and gives them the present versions.
void session_share_files(ph_session *session);

// Whether any file's version at the current position differs from its newest.
bool play_has_outdated_files(session_play *play);
// Tells the game of each such file, and journals the changes.
void session_activate_newest_files(ph_session *session);
// The same without the journal, for a caller that restores a keyframe afterwards.
void session_preview_newest_files(ph_session *session);
void session_replay_file_change(ph_session *session, const ph_journal_entry *entry);

// added_content.c

// Call after the journal has got the pins of another.
void session_count_additions(ph_session *session);
// Activates the additions before the index `end`. Journals nothing.
void session_apply_additions(ph_session *session, uint32_t end);
// For a level that was just entered. Its own additions are in the log of its edits.
void session_apply_shared_additions(ph_session *session);
void session_activate_additions(ph_session *session);

// backup_restore.c

void session_back_up_journal(ph_session *session);
void session_back_up(ph_session *session, uint32_t index);
void session_back_up_level(ph_session *session, const ph_scene *level);
// The two halves of session_back_up_level. They read no session, so any thread may call them.
void backup_encode_level(const ph_scene *level, ph_buffer *out);
void backup_store(const ph_backup *backup, ph_bytes stored);
// Decodes a keyframe entry that came from a backup.
ph_status session_decode_keyframe(ph_session *session, uint32_t index, ph_error *err);
ph_status session_recover(ph_session *session, const ph_recovery *recovery, ph_error *err);
// Stores all the game memory of `keyframe`, and returns its id.
uint64_t session_send_memory_base(ph_session *session, const ph_keyframe *keyframe);
// Returns what follows the header of a stored item, or NULL data if the item is damaged.
ph_bytes backup_get_payload(ph_bytes stored);

// memory_backup.c

// Returns the base for a backup of `keyframe`, storing a new one if needed; NULL if it needs none.
const memory_base *session_choose_memory_base(ph_session *session, const ph_keyframe *keyframe);
void session_drop_unused_memory_bases(ph_session *session);
ph_status session_decode_memory(ph_session *session, const ph_game *game, uint64_t base_id,
                                ph_bytes encoded, world_snapshot *snapshot, ph_error *err);
void session_free_memory_bases(ph_session *session);

#endif
