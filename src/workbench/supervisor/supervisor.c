#include "workbench/supervisor/supervisor_internal.h"

#include "platform/descriptor_io.h"
#include "platform/process_tree.h"
#include "platform/unix_socket.h"

#include <playhead/scene_structure.h>

#include <errno.h>

// A host with this much unread input has stopped reading.
enum { MAX_INPUT_BACKLOG = 1 << 20 };

enum { MAX_IMMEDIATE_SCENE_BYTES = 256 << 10 };
static const double SCENE_DELAY_SECONDS = 0.02;

// A failure here recurs, and is reported, at the next Play.
static void prepare_standby(void *context) { fork_server_ensure_standby(context, NULL); }

// Externally launched hosts

static void stop_accepting_external(supervisor *s) {
    if (!s->rendezvous_watch) return;
    os_watch_stop(&s->rendezvous_watch);
    os_close(s->rendezvous);
}

// Returns false, with errno set, on failure.
static bool adopt_external_host(supervisor *s, int socket, int pid) {
    if (socket < 0) return false;
    host_process *h = host_process_create(s);
    h->external_pid = pid;
    const peer_desc desc = host_process_peer_desc(h);
    peer_adopt(&h->peer, &desc, socket);
    if (!host_process_handshake(h)) {
        host_process_free(h);
        return false;
    }
    s->external = h;
    return true;
}

static void on_external_connect(void *context) {
    supervisor *s = context;
    int pid = 0;
    const int socket = os_rendezvous_accept(s->rendezvous, &pid);
    if (adopt_external_host(s, socket, pid)) stop_accepting_external(s);
}

ph_status supervisor_attach(supervisor *s, int socket, int pid, ph_error *err) {
    if (!adopt_external_host(s, socket, pid)) return set_resource_error(err);
    s->external->is_attached = true;
    return PH_OK;
}

ph_status supervisor_accept_external(supervisor *s, const char *root, ph_error *err) {
    if (s->rendezvous_watch || s->external) return PH_OK;
    s->rendezvous = os_rendezvous_listen(root);
    if (s->rendezvous < 0) {
        return ph_error_set(err, PH_UNAVAILABLE, "can't wait for a host: %s",
                            errno == EADDRINUSE ? "another editor is waiting for this project's"
                                                : strerror(errno));
    }
    s->rendezvous_watch = os_watch_start(s->desc.loop, s->rendezvous, on_external_connect, s);
    return PH_OK;
}

bool supervisor_has_external(const supervisor *s) { return s->external != NULL; }

static ph_status activate_external_host(supervisor *s, ph_error *err) {
    if (!s->external->is_attached &&
        !peer_send_scene(&s->external->peer, NULL, MESSAGE_SCENE, s->scene, NULL))
        return set_resource_error(err);
    s->playing = s->external;
    s->external = NULL;
    return PH_OK;
}

// Hosts and plays

static void replace_scene(supervisor *s, const ph_scene *scene) {
    if (scene == s->scene) return;
    ph_scene *base = s->scene;
    s->scene = ph_scene_retain(scene);
    if (s->fork_server) fork_server_send_scene(s, base, NULL);
    ph_scene_release(base);
}

static void send_unsent_scene(void *context) {
    supervisor *s = context;
    if (!s->unsent_scene) return;
    replace_scene(s, s->unsent_scene);
    ph_scene_release(s->unsent_scene);
    s->unsent_scene = NULL;
    prepare_standby(s);
}

supervisor *supervisor_create(const supervisor_desc *desc) {
    supervisor *s = HEAP_NEW(supervisor, 1);
    s->desc = *desc;
    s->standby_timer = os_timer_create(desc->loop, prepare_standby, s);
    s->scene_timer = os_timer_create(desc->loop, send_unsent_scene, s);
    return s;
}

void supervisor_destroy(supervisor *s) {
    os_timer_destroy(&s->standby_timer);
    os_timer_destroy(&s->scene_timer);
    supervisor_stop(s);
    // Waits for the log lines of the game's stop callback.
    while (supervisor_is_stopping(s)) os_loop_run(s->desc.loop, true);
    if (s->fork_server) peer_disconnect(&s->fork_server_peer);
    while (s->fork_server) os_loop_run(s->desc.loop, true);
    for (host_process *h = s->hosts, *next; h; h = next) {
        next = h->next;
        host_process_on_exit(h, (os_exit){0});
    }
    ph_scene_release(s->unsent_scene);
    ph_scene_release(s->scene);
    ph_arena_free(&s->reply_arena);
    free(s);
}

// A large difference waits, so that the edit's result is shown first and a burst is sent once.
void supervisor_set_scene(supervisor *s, const ph_scene *scene) {
    ph_scene_release(s->unsent_scene);
    s->unsent_scene = ph_scene_retain(scene);
    if (s->fork_server && ph_scene_measure_unshared(scene, s->scene) > MAX_IMMEDIATE_SCENE_BYTES) {
        os_timer_set(s->scene_timer, SCENE_DELAY_SECONDS);
    } else {
        send_unsent_scene(s);
    }
}

// Returns NULL on failure.
static host_process *acquire_standby(supervisor *s, ph_error *err) {
    if (fork_server_ensure_standby(s, err) != PH_OK) return NULL;
    host_process *h = s->standby;
    s->standby = NULL;
    return h;
}

static ph_status activate_standby_host(supervisor *s, ph_error *err) {
    s->playing = acquire_standby(s, err);
    return s->playing ? PH_OK : PH_UNAVAILABLE;
}

ph_status supervisor_play(supervisor *s, const host_request *request, const ph_journal *replay,
                          ph_error *err) {
    PH_ASSERT(!s->played_scene);
    send_unsent_scene(s);
    const ph_status status =
        s->external ? activate_external_host(s, err) : activate_standby_host(s, err);
    if (status != PH_OK) return status;
    s->played_scene = ph_scene_retain(s->scene);
    backup_begin(&s->backup);
    if (replay && !journal_attach(replay, &s->playing->peer.channel))
        return set_resource_error(err);
    supervisor_request(s, request);
    return PH_OK;
}

// Takes the standby host, with the play's original scene. Returns NULL on failure.
static host_process *acquire_standby_for_played_scene(supervisor *s, ph_error *err) {
    ph_scene *latest = ph_scene_retain(s->scene);
    replace_scene(s, s->played_scene);
    host_process *h = acquire_standby(s, err);
    replace_scene(s, latest);
    ph_scene_release(latest);
    return h;
}

ph_status supervisor_recover(supervisor *s, const host_request *request, ph_error *err) {
    PH_ASSERT(s->played_scene && !s->playing);
    s->playing = acquire_standby_for_played_scene(s, err);
    if (!s->playing) return PH_UNAVAILABLE;
    if (!backup_attach(&s->backup, &s->playing->peer.channel)) return set_resource_error(err);
    supervisor_request(s, request);
    return PH_OK;
}

static void kill_replay_workers(supervisor *s, worker_kind kind) {
    for (host_process *h = s->hosts; h; h = h->next) {
        if (h->worker_kind == kind) host_process_kill_after(h, 0);
    }
}

static void send_watches(host_process *h, const watch_expression watches[WATCH_COUNT]) {
    host_message message = {.kind = MESSAGE_WATCHES};
    memcpy(message.watches, watches, sizeof message.watches);
    peer_send(&h->peer, &message);
}

void supervisor_send_watches(supervisor *s, const watch_expression watches[WATCH_COUNT]) {
    if (s->playing) send_watches(s->playing, watches);
}

void supervisor_start_replay_worker(supervisor *s, worker_kind kind,
                                    const watch_expression watches[WATCH_COUNT],
                                    const host_request *request, int socket) {
    kill_replay_workers(s, kind);
    host_process *h = acquire_standby_for_played_scene(s, NULL);
    if (!h) {
        os_close(socket);
        return;
    }
    h->worker_kind = kind;
    host_process_update_backup(s->playing);
    if (watches) send_watches(h, watches);
    os_channel_attach(&h->peer.channel, socket);
    if (backup_attach(&s->backup, &h->peer.channel)) {
        peer_send(&h->peer, MESSAGE(MESSAGE_REQUEST, .request = *request));
    } else {
        kill_replay_workers(s, kind);
    }
    os_timer_set(s->standby_timer, 0);
}

void supervisor_fork_worker(supervisor *s, const host_message *message, int socket) {
    os_channel_attach(&s->playing->peer.channel, socket);
    supervisor_send(s, message);
}

void supervisor_send(supervisor *s, const host_message *message) {
    if (s->playing) peer_send(&s->playing->peer, message);
}

void supervisor_request(supervisor *s, const host_request *request) {
    PH_ASSERT(s->playing && !s->awaits_reply);
    s->awaits_reply = true;
    supervisor_send(s, MESSAGE(MESSAGE_REQUEST, .request = *request));
}

void supervisor_feed(supervisor *s, const ph_device_event *event) {
    if (s->playing && os_channel_get_backlog(&s->playing->peer.channel) <= MAX_INPUT_BACKLOG)
        supervisor_send(s, MESSAGE(MESSAGE_DEVICE, .device = *event));
}

uint32_t supervisor_read_sound(supervisor *s, ph_stereo *frames, uint32_t capacity) {
    host_process *h = s->playing;
    return h ? sound_ring_read(&host_process_memory(h)->sound, &h->sound_position, frames, capacity)
             : 0;
}

void supervisor_update_sounds(supervisor *s, const ph_scene *scene) {
    if (s->playing)
        peer_send_scene(&s->playing->peer, NULL, MESSAGE_SOUNDS, scene, s->played_scene);
}

void supervisor_break(supervisor *s) {
    host_process *h = s->playing;
    if (!h || h->interrupted || h->is_attached) return;
    h->interrupted = true;
    if (h->external_pid) {
        os_request_stack_dump(h->external_pid);
    } else {
        host_process_signal(h, MESSAGE_BREAK);
    }
    host_process_kill_after(h, STOP_GRACE_SECONDS);
}

static void stop_playing_host(supervisor *s) {
    for (worker_kind kind = WORKER_TIMELINE; kind < WORKER_KIND_COUNT; kind++)
        kill_replay_workers(s, kind);
    host_process_stop(s->playing);
    s->playing = NULL;
    s->awaits_reply = false;
}

void supervisor_suspend_play(supervisor *s) {
    host_process_update_backup(s->playing);
    stop_playing_host(s);
    s->suspended_backup = s->backup;
    s->backup = (backup){0};
    backup_begin(&s->backup);
}

ph_status supervisor_replay_input(supervisor *s, const host_request *request, ph_error *err) {
    s->playing = acquire_standby_for_played_scene(s, err);
    if (!s->playing) return PH_UNAVAILABLE;
    if (!journal_attach(s->suspended_backup.journal, &s->playing->peer.channel))
        return set_resource_error(err);
    supervisor_request(s, request);
    return PH_OK;
}

void supervisor_end_input_replay(supervisor *s, bool succeeded) {
    if (!succeeded) {
        stop_playing_host(s);
        const backup abandoned = s->backup;
        s->backup = s->suspended_backup;
        s->suspended_backup = abandoned;
    }
    backup_free(&s->suspended_backup);
}

void supervisor_stop(supervisor *s) {
    stop_accepting_external(s);
    stop_playing_host(s);
    host_process_stop(s->external);
    s->external = NULL;
    backup_free(&s->backup);
    backup_free(&s->suspended_backup);
    ph_scene_release(s->played_scene);
    s->played_scene = NULL;
    standby_update_types(s);
}

// A killed host no longer runs, even if a debugger keeps it from being reaped.
bool supervisor_is_stopping(const supervisor *s) {
    for (const host_process *h = s->hosts; h; h = h->next) {
        if (h != s->standby && h != s->external && h != s->playing && !h->killed) return true;
    }
    return false;
}

const shared_status *supervisor_get_status(const supervisor *s) {
    return s->playing ? &host_process_memory(s->playing)->status : NULL;
}

const uint8_t *supervisor_get_frame(const supervisor *s) {
    return host_process_memory(s->playing)->frame;
}

const ph_journal *supervisor_get_journal(supervisor *s) {
    if (s->playing) backup_read_journal(&s->backup, &s->playing->journal);
    return s->backup.journal;
}

ph_bytes supervisor_get_levels(supervisor *s) {
    if (s->playing) backup_read_levels(&s->backup, &s->playing->levels);
    return ph_buffer_bytes(&s->backup.levels);
}

uint32_t supervisor_keyframe_count(const supervisor *s) { return s->backup.keyframes.count; }
