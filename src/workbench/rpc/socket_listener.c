#include "workbench/rpc/socket_listener.h"

#include "platform/message_channel.h"
#include "platform/unix_socket.h"
#include "workbench/workbench_state.h"

enum {
    MAX_CLIENTS = 64,
    // Reading from a client pauses at the first two limits. At MAX_BACKLOG it is disconnected.
    MAX_PENDING_REQUESTS = 4096,
    SLOW_BACKLOG = 1 << 20,
    MAX_BACKLOG = 256 << 20,
};

typedef struct client {
    connection connection;
    os_channel channel; // used as a byte stream
    os_watch *watch;
} client;

struct listener {
    ph_workbench *workbench;
    char *path;
    int socket;
    os_watch *watch;
    ARRAY(client *) clients;
};

static void write_line(void *context, ph_bytes line) {
    os_channel *channel = &((client *)context)->channel;
    if (os_channel_get_backlog(channel) > MAX_BACKLOG) os_channel_shut_down(channel);
    os_channel_write(channel, line);
}

// Requests that a client sent before disconnecting still run.
static bool should_read(const client *c) {
    return !c->channel.disconnected && c->connection.pending_count < MAX_PENDING_REQUESTS &&
           os_channel_get_backlog(&c->channel) < SLOW_BACKLOG;
}

static void on_client_ready(void *context) {
    client *c = context;
    if (!should_read(c)) return;
    if (os_channel_receive(&c->channel))
        connection_receive(&c->connection, ph_buffer_bytes(&c->channel.in));
    c->channel.in.size = 0;
    if (c->channel.disconnected) connection_end(&c->connection);
}

static void on_connection(void *context) {
    listener *l = context;
    const int socket = os_socket_accept(l->socket);
    if (socket < 0) return;
    client *c = HEAP_NEW(client, 1);
    c->connection = (connection){.workbench = l->workbench, .context = c, .write = write_line};
    c->channel = os_channel_open(socket);
    c->watch = os_watch_start(l->workbench->loop, socket, on_client_ready, c);
    ARRAY_PUSH(l->clients, c);
}

static void close_client(client *c) {
    subscription_end(&c->connection);
    connection_free(&c->connection);
    os_watch_stop(&c->watch);
    os_channel_close(&c->channel);
    free(c);
}

void listener_update(listener *l) {
    if (!l) return;
    for (uint32_t i = l->clients.count; i-- > 0;) {
        client *c = l->clients.items[i];
        os_channel_flush(&c->channel);
        if (c->channel.disconnected && c->connection.pending_count == 0 &&
            os_channel_get_backlog(&c->channel) == 0) {
            close_client(c);
            l->clients.items[i] = l->clients.items[--l->clients.count];
        } else {
            os_watch_set_events(c->watch, should_read(c), os_channel_get_backlog(&c->channel) > 0);
        }
    }
    os_watch_set_events(l->watch, l->clients.count < MAX_CLIENTS, false);
}

ph_status ph_workbench_listen(ph_workbench *workbench, const char *path, ph_error *err) {
    if (workbench->listener) return ph_error_set(err, PH_WRONG_STATE, "it is listening already");
    ph_error failure;
    const int socket = os_socket_listen(path, &failure);
    if (socket < 0 && err) *err = failure;
    if (socket < 0) return failure.code;
    listener *l = HEAP_NEW(listener, 1);
    *l = (listener){.workbench = workbench, .path = text_duplicate(path), .socket = socket};
    l->watch = os_watch_start(workbench->loop, socket, on_connection, l);
    workbench->listener = l;
    return PH_OK;
}

void listener_close(listener *l) {
    if (!l) return;
    for (uint32_t i = 0; i < l->clients.count; i++) {
        os_channel_flush(&l->clients.items[i]->channel);
        close_client(l->clients.items[i]);
    }
    ARRAY_FREE(l->clients);
    os_watch_stop(&l->watch);
    remove(l->path);
    os_close(l->socket);
    free(l->path);
    free(l);
}
