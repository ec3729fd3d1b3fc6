// A host: the process that runs one play.
#ifndef PH_HOST_LOOP_H
#define PH_HOST_LOOP_H

#include "memory/game_memory.h"
#include "platform/game_module.h"
#include "player/profile.h"
#include "player/time_stretch.h"
#include "protocol/preview_ring.h"
#include "requests/request_dispatch.h"

#include <playhead/field_history.h>
#include <playhead/file_hosting.h>
#include <playhead/history.h>

typedef struct loaded_code {
    uint32_t generation;
    os_module module;
} loaded_code;

typedef ARRAY(int) pid_list;

typedef struct sampler {
    watch_expression watches[WATCH_COUNT];
    ph_arena arena, scratch; // for the watches, and for one sample
    sample_batch batch;      // not yet sent
    pid_list worker_pids;    // replay workers not yet reaped
} sampler;

// The fork server initializes the first group of members, which each host inherits.
typedef struct host {
    uint32_t threads;
    size_t history_bytes;
    ph_scene *scene;
    ph_session *session;
    frame_writer frames;
    preview_writer previews;
    bool needs_warm_up;

    os_channel channel;
    host_memory *shared;
    int journal, levels; // spools
    ph_arena message_arena;
    ph_arena arena; // for the current request
    request_state request_state;
    bool stopping;

    bool has_reply;
    host_reply reply;
    uint64_t remaining_steps;

    profile profile;
    const ph_scene *presented_revision; // of the last frame's level; NULL for `scene`

    bool changed;        // since the last frame was written
    bool frame_consumed; // the editor has finished reading that frame
    double frame_time, advance_time, next_tick_time;
    double ticked_time;     // when ticks were last due; 0 after a pause in pacing
    ARRAY(ph_stereo) sound; // of the latest ticks
    time_stretcher stretcher;
    double file_poll_time;
    float tick_seconds;
    uint64_t lines_dropped;
    sampler sampler;
    ph_change_index *changes; // NULL until a play starts
    pid_list query_pids;      // query workers not yet reaped
    pid_list debug_copy_pids;

    ph_buffer game_types; // that a standby host warms up for
    char *code_directory;
    ARRAY(loaded_code) code;
    ARRAY(ph_bytes) keyframes; // received from the crashed host
} host;

// host_loop.c

_Noreturn void host_exit_with_error(const char *message);
// Applies the scene difference that is attached on `channel`. Exits on failure.
void host_receive_scene(host *h, os_channel *channel);
// Serves the editor on `socket`, starting with MESSAGE_HANDSHAKE, until Stop or a disconnect. Then
// exits.
_Noreturn void host_serve(host *h, int socket);
// Also increments the heartbeat.
void host_set_activity(host *h, host_activity activity);
PH_PRINTF(2, 3) void host_warn(host *h, const char *format, ...);

// module_loader.c: the generations of the game's code

ph_status code_find(void *context, uint32_t generation, ph_code *code, ph_error *err);
void code_retire(void *context, uint32_t generation);
// Loads the generation that a play starts with.
ph_status code_start(host *h, const ph_value *params, ph_code *code, ph_error *err);
host_reply code_swap(host *h, const ph_value *params);

// file_refresh.c: the game's data files

void files_refresh(host *h, ph_refresh_mode mode);
double files_seconds_until_poll(const host *h);
void files_poll_if_due(host *h);

// backup_transfer.c: state that survives a crash

ph_backup backup_make_hooks(host *h);
void backup_send_replaced_journal(host *h);
// These take what is attached to the request. The caller frees the journals, also on failure.
ph_status backup_receive_journal(host *h, ph_journal **journal, ph_error *err);
ph_status backup_receive(host *h, const ph_value *params, ph_recovery *recovery, ph_error *err);

// worker_process.c: replay workers and query workers

// Ends the workers in `pids`, and forks another. Returns true in the worker. If the game has
// threads, it sends MESSAGE_FORK_UNSAFE on `channel` instead.
bool worker_fork(host *h, pid_list *pids, os_channel *channel);
// For a host that has run no game code: makes it a worker, and restores the attached backup.
// Returns NULL on failure.
ph_session *worker_recover_clone(host *h, const ph_value *params);
// Blocks until everything is sent, and restarts the worker's timeout.
void worker_flush_channel(os_channel *channel);

// tick_sampler.c: timeline samples

// Samples the tick that `session` has just run. A full batch is sent on `channel`. `report` is NULL
// in a replay worker.
void sampler_add_tick(sampler *s, ph_session *session, const ph_tick_report *report,
                      os_channel *channel);
void sampler_flush(sampler *s, os_channel *channel);
void sampler_on_invalidated(void *context, uint64_t tick, bool is_new);
void sampler_set_watches(host *h, const watch_expression watches[WATCH_COUNT]);
void sampler_start_replay(host *h, tick_range range);
// For a host that has run no game code: makes it a replay worker, and ends the process after that.
_Noreturn void sampler_run_isolated_replay(host *h, const ph_value *params);

// preview_recording.c

void previews_start(host *h);
void previews_add_tick(host *h, const ph_tick_report *report);

// host_profile.c: settings and saved games

void player_open_profile(host *h);
void player_store_settings(host *h, bool flush);
ph_status player_read_save(void *context, const char *slot, ph_arena *arena, ph_value *table,
                           ph_error *err);
ph_status player_write_save(void *context, const char *slot, const ph_value *table, ph_error *err);

// module_probe.c

// Waits for end of file on descriptor 3, then loads `module` and writes its types. Returns the exit
// status.
int probe_run(const char *module, const char *types);

#endif
