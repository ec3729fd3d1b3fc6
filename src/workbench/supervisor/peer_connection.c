#include "workbench/supervisor/peer_connection.h"

#include "platform/descriptor_io.h"

// Exceeds a socket's capacity, and bounds the time spent on a descendant that keeps writing.
enum { MAX_DRAIN_READS = 16 };

static void on_line(void *context, const char *text) {
    const peer *p = context;
    log_add(p->desc.log, (ph_log_line){.source = p->desc.source, .text = text});
}

static bool receive_messages(peer *p) {
    if (!p->watch) return false;
    const bool received = os_channel_receive(&p->channel);
    host_message message;
    while (message_receive(&p->channel, p->desc.direction, &p->arena, &message)) {
        if (!p->desc.on_message(p->desc.context, &message)) p->channel.corrupt = true;
    }
    if (p->channel.disconnected || p->channel.corrupt) {
        os_watch_stop(&p->watch);
        p->desc.on_disconnect(p->desc.context);
    }
    return received;
}

static void on_ready(void *context) {
    peer *p = context;
    os_channel_flush(&p->channel);
    receive_messages(p);
    peer_flush(p);
}

void peer_adopt(peer *p, const peer_desc *desc, int socket) {
    *p = (peer){.desc = *desc, .channel = os_channel_open(socket)};
    p->watch = os_watch_start(desc->loop, socket, on_ready, p);
}

bool peer_open(peer *p, const peer_desc *desc, peer_descriptors *remote) {
    *p = (peer){.channel = os_channel_open(-1)};
    int sockets[2];
    if (!os_socket_pair(sockets)) return false;
    peer_adopt(p, desc, sockets[0]);
    p->output = os_line_reader_open(desc->loop, on_line, p, &remote->output);
    remote->socket = sockets[1];
    if (!p->output) os_close(sockets[1]);
    return p->output != NULL;
}

void peer_flush(peer *p) {
    if (p->watch) os_watch_set_events(p->watch, true, os_channel_get_backlog(&p->channel) > 0);
}

void peer_send(peer *p, const host_message *message) {
    message_send(&p->channel, message);
    peer_flush(p);
}

void peer_drain(peer *p) {
    for (int i = 0; i < MAX_DRAIN_READS && receive_messages(p); i++) continue;
    os_line_reader_close(&p->output);
}

void peer_disconnect(peer *p) {
    os_watch_stop(&p->watch);
    os_channel_close(&p->channel);
    ph_arena_free(&p->arena);
}

void peer_close(peer *p) {
    peer_disconnect(p);
    os_line_reader_close(&p->output);
}
