// Manages host processes: a standby host that is ready for Play, the playing host, and hosts that
// are still exiting after Stop.
#ifndef PH_SUPERVISOR_H
#define PH_SUPERVISOR_H

#include "workbench/build/generations.h"
#include "workbench/supervisor/fault_report.h"
#include "workbench/supervisor/peer_connection.h"

typedef struct supervisor supervisor;

typedef enum worker_kind {
    WORKER_NONE, // a host that plays, or waits to
    WORKER_TIMELINE,
    WORKER_QUERY,
    WORKER_DEBUG_COPY,
    WORKER_KIND_COUNT,
} worker_kind;

// The callbacks concern the playing host, and must not start or stop a host.
typedef struct supervisor_desc {
    os_loop *loop;
    log_buffer *log;
    const generations *generations;
    const char *host_program; // must outlast the supervisor
    uint32_t threads;
    size_t history_bytes;
    void *context;
    // Gets each message but log lines and keyframes. A reply is valid until the next one. Returns
    // false if the message is invalid.
    bool (*on_message)(void *context, const host_message *message);
    // The playing host has exited. The play must be recovered or stopped.
    void (*on_exit)(void *context, const host_exit *end);
} supervisor_desc;

supervisor *supervisor_create(const supervisor_desc *desc);
// Blocks until every process has exited.
void supervisor_destroy(supervisor *s);

// Sets the scene for the next Play. Only its difference from the previous one is sent.
void supervisor_set_scene(supervisor *s, const ph_scene *scene);

// Until the next Play or Stop, accepts a host launched externally for the project at `root`.
ph_status supervisor_accept_external(supervisor *s, const char *root, ph_error *err);
bool supervisor_has_external(const supervisor *s);
// Makes the game that has sent its greeting on `socket` the external host. Owns `socket`.
ph_status supervisor_attach(supervisor *s, int socket, int pid, ph_error *err);

// Makes the external or standby host the playing host, and sends it `request`. `replay` may be
// NULL.
ph_status supervisor_play(supervisor *s, const host_request *request, const ph_journal *replay,
                          ph_error *err);
// Like supervisor_play after a crash, with the play's original scene, journal and keyframes.
ph_status supervisor_recover(supervisor *s, const host_request *request, ph_error *err);
// Stops the playing host, and sets its backup aside for supervisor_replay_input.
void supervisor_suspend_play(supervisor *s);
// Like supervisor_play, with the suspended play's original scene and journal.
ph_status supervisor_replay_input(supervisor *s, const host_request *request, ph_error *err);
// Discards the suspended play if the replay `succeeded`. Otherwise stops the replay's host, and
// makes the suspended play the one that supervisor_recover restores.
void supervisor_end_input_replay(supervisor *s, bool succeeded);
// Needs a playing host. Sends `watches`, unless NULL, `request` and the backup to a new host, which
// answers on `socket`, and kills the previous one of that `kind`. Owns `socket`, also on failure.
void supervisor_start_replay_worker(supervisor *s, worker_kind kind,
                                    const watch_expression watches[WATCH_COUNT],
                                    const host_request *request, int socket);
// Needs a playing host, which forks the worker that answers `message` on `socket`. Owns `socket`.
void supervisor_fork_worker(supervisor *s, const host_message *message, int socket);
// Requires a playing host with no outstanding request.
void supervisor_request(supervisor *s, const host_request *request);

// These do nothing without a playing host.
void supervisor_send(supervisor *s, const host_message *message);
void supervisor_send_watches(supervisor *s, const watch_expression watches[WATCH_COUNT]);
void supervisor_feed(supervisor *s, const ph_device_event *event);
uint32_t supervisor_read_sound(supervisor *s, ph_stereo *frames, uint32_t capacity);
// The play's voices use that scene's sound files from now on.
void supervisor_update_sounds(supervisor *s, const ph_scene *scene);
// Makes the playing host record its stack and exit.
void supervisor_break(supervisor *s);
// Returns immediately. The host is killed after a grace period for the game's stop callback.
void supervisor_stop(supervisor *s);

// Whether a stopped host may still be running the game.
bool supervisor_is_stopping(const supervisor *s);
// Returns NULL if no host is playing.
const shared_status *supervisor_get_status(const supervisor *s);
// Requires a playing host. The game can modify this memory at any time.
const uint8_t *supervisor_get_frame(const supervisor *s);
// Returns NULL if no host is playing. The game can modify this memory too.
struct preview_ring *supervisor_get_previews(supervisor *s);
// Updates and returns the editor's copy of the journal, or NULL outside a play.
const ph_journal *supervisor_get_journal(supervisor *s);
// Updates and returns the backup's levels and revisions, each as wire_write_bytes writes it.
ph_bytes supervisor_get_levels(supervisor *s);
uint32_t supervisor_keyframe_count(const supervisor *s);
// Returns the NULL-terminated argv of the playing host or its fork server.
const char *const *supervisor_command_line(const supervisor *s, ph_arena *arena);

#endif
