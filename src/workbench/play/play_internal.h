// The fields of a play, private to this directory.
#ifndef PH_PLAY_INTERNAL_H
#define PH_PLAY_INTERNAL_H

#include "protocol/preview_ring.h"
#include "workbench/workbench_state.h"

typedef enum play_phase {
    PLAY_BUILDING,
    PLAY_WAITING,  // for the previous play's game to exit, or for a debugger's host
    PLAY_STARTING, // a host is loading and starting the game
    PLAY_RUNNING,  // playing or paused
} play_phase;

// The host runs one request at a time.
typedef enum host_operation {
    OPERATION_NONE,
    OPERATION_JOB,
    OPERATION_SWAP,
    OPERATION_CONTENT,
    OPERATION_REPLACEMENT, // the host has exited, and play_update starts another
    OPERATION_RECOVERY,
    OPERATION_AWAITING_EXIT, // of the host whose input will be replayed
    OPERATION_INPUT_REPLAY,
} host_operation;

typedef struct play_code {
    generation *running; // NULL if the play runs no game code
    generation *incoming;
    bool needs_swap, is_swap_delayed;
    uint64_t swap_sources_digest; // of the sources that the newest generation was built from
    command_job *swap_job;
} play_code;

typedef struct watchdog {
    os_timer *timer;
    uint64_t heartbeat;
    double heartbeat_time;   // when the host last made progress
    uint32_t max_edit_count; // in one request of this play
    bool is_interrupting;
} watchdog;

typedef struct recovery_state {
    ph_fault fault;          // of the host that exited, until the play leaves `recovered_tick`
    uint64_t recovered_tick; // the tick at which the replacement host started
    bool resumes;            // the crash was in rejected new code, and the game was playing
    bool is_abandoned;
    uint32_t attempt_count;
} recovery_state;

// A host's frame references assets only by index, so the editor decodes the levels in the backup.
typedef struct play_scenes {
    ARRAY(ph_scene *) decoded;  // levels and revisions
    size_t decoded_size;        // of the backup's levels
    const ph_scene *presented;  // of the latest frame; NULL for the scene that the play began in
    ARRAY(ph_scene *) reloaded; // the latest load of each level whose assets changed on disk
    ph_arena arena;             // for the frame's meshes and images
} play_scenes;

typedef struct content_batch {
    const char *level; // NULL for every level
    edit_span creations;
} content_batch;

// What the host has not been told about the files.
typedef struct content_queue {
    ARRAY(ph_scene *) levels; // the document's scene, then its versions of the host's other levels
    ARRAY(content_batch) batches;
    uint32_t sent_count;    // those that the host has answered
    bool has_changed_files; // since the last batch was queued
    ph_scene *texts_scene;  // the document's when the host last got its unsaved texts
    ph_arena arena;
} content_queue;

// The latest query of the history. The status says whether it is running.
typedef struct query_state {
    ph_value params; // with its "method"; null before the first
    ph_value result;
    ph_error error;
    ph_arena arena;
    command_job *job; // waits for the result
    peer worker;
    bool needs_worker, is_connected, is_isolated;

    ph_value pause_condition; // the parameters of `pause_when`, or null
    ph_arena pause_arena;
} query_state;

typedef struct scrub_state {
    preview_reader reader;
    bool has_preview;      // of the tick that the latest pending scrub goes to
    ph_frame *frame;       // that preview over the exact frame; NULL if they are incompatible
    uint64_t frame_serial; // the workbench's when `frame` was composed
} scrub_state;

struct play {
    ph_workbench *workbench;
    supervisor *supervisor;
    ph_workbench_status *status;

    play_phase phase;
    ph_arena arena;
    ph_value options;
    ph_recording *replay; // that the play started from, or NULL

    host_operation operation;
    command_job *job; // whose request the host is running, or will run next
    host_request request;
    play_callback *callback;

    play_code code;
    watchdog watchdog;
    recovery_state recovery;
    timeline timeline;      // zeroed until the first host starts
    command_job *track_job; // waits for the timeline's awaited track
    query_state query;
    bool has_debug_script;

    free_view view;
    bool has_new_host; // whose first frame is relative to the authored one
    play_scenes scenes;
    scrub_state scrub;
    content_queue content;
    int64_t start_time_ns; // as in ph_session_pin_levels
};

// Returns `*slot` and sets it to NULL.
static inline command_job *job_detach(command_job **slot) {
    command_job *job = *slot;
    *slot = NULL;
    return job;
}

// play_controller.c

typedef enum host_purpose {
    HOST_STARTS_PLAY,
    HOST_RECOVERS_PLAY,
    HOST_REPLAYS_INPUT, // in the incoming generation instead of the running one
} host_purpose;

// Returns the parameters with which a new host loads the play's code and restores its backup.
ph_value play_describe(const play *p, const generation *code, ph_arena *arena);
ph_status play_start_host(play *p, host_purpose purpose, ph_error *err);

// play_frames.c

// `scene_id` is as in host_report. Returns false if it or `frame` is malformed.
bool play_receive_frame(play *p, uint64_t scene_id, ph_bytes frame);
// Presents the sounds, images and models of `scene`, a later load of a level.
void play_reload_assets(play *p, const ph_scene *scene);
// No frame may reference the levels or the reloaded assets afterwards.
void play_free_assets(play *p);

// scrub_controller.c

// Call before the host is replaced, and to free the preview.
void play_drop_preview(play *p);

// content_queue.c

void content_init(play *p);
// Call for each level that the host has loaded.
void content_watch_level(play *p, const ph_scene *played);
// Returns the open files that differ from those on disk, as ph_session_set_unsaved_texts takes
// them.
ph_value content_collect_unsaved_texts(play *p, ph_arena *arena);
// Sends the next batch, if the host is free.
void content_update(play *p);
// `reply` is NULL if the batch crashed the host.
void content_finish(play *p, const host_reply *reply);
void content_free(content_queue *queue);

// reload_request.c

// Makes `job` wait for the swap that a build has made due, if any.
build_callback swap_await;
void swap_update(play *p);
void swap_finish(play *p, const host_reply *reply);
void swap_on_retired(ph_workbench *workbench, uint64_t number);

// input_replay.c

// Fails if the journal no longer starts at tick 0.
ph_status input_replay_check(play *p, ph_error *err);
// Takes the place of the swap to the incoming generation.
void input_replay_begin(play *p);
void input_replay_update(play *p);
void input_replay_finish(play *p, const host_reply *reply);
void input_replay_on_exit(play *p, const ph_fault *fault);

// watchdog.c

// Starts polling a new host.
void watchdog_start(play *p);
// Updates the status's `hung` and `in_debugger`. `p` may be NULL.
void watchdog_check_host(play *p);
// Rejects `job` and returns false if the host is stopped in a debugger. `p` may be NULL.
bool watchdog_check_debugger(play *p, command_job *job);

// crash_recovery.c

void recovery_clear_fault(play *p);
// Call after updating the status. `failure` is as in ph_session_status.
void recovery_on_report(play *p, const char *failure);
// Implements supervisor_desc.on_exit.
void recovery_on_exit(void *context, const host_exit *ended);
// Starts a new host, or destroys the play if recovery has failed.
void recovery_replace_host(play *p);
void recovery_abandon(play *p, const ph_error *err);
// Returns the tick that the host is running or, between ticks, the last that it finished.
uint64_t recovery_get_tick(play *p, const shared_status *host_status);

// debug_commands.c

// Turns the result of a debug copy into a GDB script, or sets the query's error.
void debug_finish_query(play *p);
void debug_remove_script(play *p);

// query_commands.c

// Starts the worker that a query is waiting for.
void query_update(play *p);
void query_cancel(play *p);
void query_state_free(query_state *query);

// timeline_commands.c

// Finishes `track_job` once its range is complete.
void play_update_track_job(play *p);

#endif
