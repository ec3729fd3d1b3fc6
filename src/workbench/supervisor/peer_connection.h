// The editor's connection to a child process: its messages and its output.
#ifndef PH_PEER_CONNECTION_H
#define PH_PEER_CONNECTION_H

#include "platform/line_reader.h"
#include "protocol/host_messages.h"
#include "workbench/log/log_buffer.h"

typedef struct peer_desc {
    os_loop *loop;
    message_direction direction; // of the messages that it receives
    log_buffer *log;
    ph_log_source source; // for its output lines
    void *context;
    // Returns false if the message is invalid. Must not close the peer.
    bool (*on_message)(void *context, const host_message *message);
    // Called once when the channel is closed or corrupt.
    void (*on_disconnect)(void *context);
} peer_desc;

typedef struct peer {
    peer_desc desc;
    os_channel channel;
    ph_arena arena; // of the message being handled
    os_watch *watch;
    os_line_reader *output;
} peer;

// The descriptors for the other process.
typedef struct peer_descriptors {
    int socket, output;
} peer_descriptors;

// On failure sets errno, and `p` is safe to close.
bool peer_open(peer *p, const peer_desc *desc, peer_descriptors *remote);
// For a process whose output is not captured. Takes ownership of `socket`.
void peer_adopt(peer *p, const peer_desc *desc, int socket);
void peer_send(peer *p, const host_message *message);
// Call after sending directly on its channel.
void peer_flush(peer *p);
// Processes all messages and output that an exited process left.
void peer_drain(peer *p);
// Closes only the channel, which tells the other process to exit.
void peer_disconnect(peer *p);
void peer_close(peer *p);

#endif
