// A play: created by Play and destroyed by Stop. It outlives any number of host processes.
#ifndef PH_PLAY_CONTROLLER_H
#define PH_PLAY_CONTROLLER_H

#include "protocol/frame_transfer.h"
#include "workbench/rpc/command_dispatch.h"
#include "workbench/timeline/timeline_model.h"

typedef struct play play;

// The editor's own camera. Editing has one, and each play has another.
typedef struct free_view {
    ph_camera camera;
    bool is_initialized;
    bool active; // overrides the frame's camera
} free_view;

// The data that outlives each play.
typedef struct play_resources {
    frame_reader frames; // its buffers are reused
    ph_arena options_arena;
    ph_value options;     // the parameters of the latest Play, which a restart reuses
    ph_arena fault_arena; // the status still shows a fault after it has stopped the play
    ph_device_event viewport;
    uint64_t last_session_id;
} play_resources;

// Finishes a job whose request succeeded. `result` is valid until the job is answered.
typedef void play_callback(ph_workbench *workbench, command_job *job, ph_value result);

// Create and destroy the workbench's supervisor and play resources.
void play_open(ph_workbench *workbench, const ph_workbench_desc *desc);
void play_close(ph_workbench *workbench);

// Creates the workbench's play, builds any game code, and starts a host. `job` gets the status or
// the error. The play takes ownership of `replay`, which may be NULL.
void play_start(ph_workbench *workbench, command_job *job, const ph_value *options,
                ph_recording *replay);
// Call after each loop iteration. May stop the play.
void play_update(ph_workbench *workbench);
// Destroys the play, if any, in any phase. Cancels the build and the jobs that wait for either.
void play_stop(ph_workbench *workbench);

// Ends a step after its current tick, and breaks that tick if it exceeds a grace period.
void watchdog_interrupt(ph_workbench *workbench);

// Whether `p` has a session, playing or paused. `p` may be NULL.
bool play_is_running(const play *p);
timeline *play_get_timeline(play *p);
free_view *play_get_view(play *p);
// Returns the frame to draw while a scrub is pending, or NULL. It is not state, so no command may
// read it. `p` may be NULL.
ph_frame *play_get_preview(play *p);
// Call these before and after the document reloads its files. The second gives the world what its
// levels have gained, and returns those creations.
void play_begin_file_changes(play *p);
edit_span play_add_content(play *p, bool has_changed_assets, ph_arena *arena);
// Lets the game retry a level that failed to load. `p` may be NULL.
void play_note_file_change(play *p);
// Whether a live edit or a level has loaded `file` as an asset. `p` may be NULL.
bool play_has_imported(const play *p, const char *file);

// Runs `request` in the host or, while editing, in the authored session. Its `edits` must stay
// valid as long as `job`.
void play_request(ph_workbench *workbench, command_job *job, const host_request *request,
                  play_callback *callback);
play_callback play_reply_status;

#endif
