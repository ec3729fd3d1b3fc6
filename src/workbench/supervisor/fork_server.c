// The editor's side of the fork server, which receives each new scene and forks the standby host.
#include "platform/descriptor_io.h"
#include "platform/process_tree.h"
#include "workbench/supervisor/supervisor_internal.h"

#include <errno.h>

ph_status set_resource_error(ph_error *err) {
    return ph_error_set(err, PH_UNAVAILABLE, "can't start a host: %s", strerror(errno));
}

static bool on_fork_server_message(void *context, const host_message *message) {
    supervisor *s = context;
    host_process *h = s->hosts;
    while (h && h->serial != message->exited.serial) h = h->next;
    if (h) host_process_on_exit(h, message->exited.exit_status);
    return true;
}

static void on_fork_server_disconnect(void *context) {
    peer_disconnect(&((supervisor *)context)->fork_server_peer);
}

static void on_fork_server_exit(void *context, os_exit exit_status) {
    (void)exit_status;
    supervisor *s = context;
    peer_drain(&s->fork_server_peer);
    peer_close(&s->fork_server_peer);
    os_process_terminate(&s->fork_server);
    while (s->hosts) host_process_on_exit(s->hosts, (os_exit){.signal = OS_SIGNAL_KILL});
}

// Uses shared memory, so that a large scene does not wait for the event loop to drain a socket.
bool peer_send_scene(peer *p, peer *second, message_kind kind, const ph_scene *scene,
                     const ph_scene *base) {
    ph_buffer bytes = {0};
    ph_scene_encode(scene, base, &bytes);
    const int descriptor = os_sealed_copy("playhead-scene", ph_buffer_bytes(&bytes));
    ph_buffer_free(&bytes);
    if (descriptor < 0) return false;
    if (second) {
        os_channel_attach(&second->channel, os_duplicate(descriptor));
        peer_send(second, MESSAGE(kind));
    }
    os_channel_attach(&p->channel, descriptor);
    peer_send(p, MESSAGE(kind));
    return true;
}

ph_status fork_server_send_scene(supervisor *s, const ph_scene *base, ph_error *err) {
    peer *standby = s->standby ? &s->standby->peer : NULL;
    if (peer_send_scene(&s->fork_server_peer, standby, MESSAGE_SCENE, s->scene, base)) return PH_OK;
    const ph_status status = set_resource_error(err);
    peer_disconnect(&s->fork_server_peer); // otherwise it would play the old scene
    return status;
}

const char *const *supervisor_command_line(const supervisor *s, ph_arena *arena) {
    const char **argv = PH_ARENA_NEW(arena, const char *, 6);
    if (s->playing && s->playing->is_attached) return argv;
    argv[0] = s->desc.host_program;
    if (s->playing && s->playing->external_pid) {
        argv[1] = "--join";
        argv[2] = ph_scene_project(s->played_scene)->root;
    } else {
        argv[1] = PH_VERSION;
        argv[2] = "--fork-server";
        argv[3] = ph_arena_format(arena, "%u", s->desc.threads);
        argv[4] = ph_arena_format(arena, "%zu", s->desc.history_bytes);
    }
    return argv;
}

static ph_status start_fork_server(supervisor *s, ph_error *err) {
    const peer_desc desc = {
        s->desc.loop,           FROM_FORK_SERVER,         s->desc.log, PH_FROM_EDITOR, s,
        on_fork_server_message, on_fork_server_disconnect};
    peer_descriptors remote;
    if (peer_open(&s->fork_server_peer, &desc, &remote)) {
        const os_process_desc process = {.arguments =
                                             supervisor_command_line(s, &s->fork_server_peer.arena),
                                         .output = remote.output,
                                         .extra_descriptor = remote.socket,
                                         .exited = on_fork_server_exit,
                                         .context = s};
        s->fork_server = os_process_start(s->desc.loop, &process, err);
        os_close(remote.socket);
        os_close(remote.output);
    } else {
        set_resource_error(err);
    }
    if (s->fork_server) return fork_server_send_scene(s, NULL, err);
    peer_close(&s->fork_server_peer);
    return PH_UNAVAILABLE;
}

void standby_update_types(supervisor *s) {
    const generation *newest = s->desc.generations->newest;
    if (!s->standby || !newest || s->standby->types_generation == newest->number) return;
    s->standby->types_generation = newest->number;
    peer_send(&s->standby->peer,
              MESSAGE(MESSAGE_GAME_TYPES, .game_types = ph_buffer_bytes(&newest->types)));
}

ph_status fork_server_ensure_standby(supervisor *s, ph_error *err) {
    if (!s->fork_server && start_fork_server(s, err) != PH_OK) return PH_UNAVAILABLE;
    if (!s->fork_server_peer.watch) {
        return ph_error_set(err, PH_UNAVAILABLE, "playhead-host has ended; play again");
    }
    if (s->standby) return PH_OK;

    host_process *h = host_process_create(s);
    const peer_desc desc = host_process_peer_desc(h);
    peer_descriptors remote;
    const bool is_open = peer_open(&h->peer, &desc, &remote);
    if (!is_open || !host_process_handshake(h)) {
        const ph_status status = set_resource_error(err);
        if (is_open) os_close(remote.socket);
        if (is_open) os_close(remote.output);
        host_process_free(h);
        return status;
    }
    os_channel_attach(&s->fork_server_peer.channel, remote.socket);
    os_channel_attach(&s->fork_server_peer.channel, remote.output);
    host_process_signal(h, MESSAGE_FORK);
    s->standby = h;
    standby_update_types(s);
    return PH_OK;
}
