// A non-blocking channel between two processes, for messages and file descriptors.
#ifndef PH_MESSAGE_CHANNEL_H
#define PH_MESSAGE_CHANNEL_H

#include "base/allocation.h"
#include "platform/descriptor_io.h"

typedef struct os_channel {
    int socket; // -1 once it is closed
    ph_buffer in, out;
    size_t in_consumed, out_sent;
    size_t header_offset; // of the message being written
    ARRAY(int) descriptors_in;
    ARRAY(int) descriptors_out;
    bool disconnected; // the peer closed it; buffered messages can still be read
    bool corrupt;      // the peer sent an invalid header
} os_channel;

enum { OS_MAX_MESSAGE_BYTES = 1 << 30 };

// Takes ownership of `socket`.
os_channel os_channel_open(int socket);
void os_channel_close(os_channel *channel);
// Ends the stream in both directions, and discards the unsent bytes.
void os_channel_shut_down(os_channel *channel);

// Queues `bytes` without a message header.
void os_channel_write(os_channel *channel, ph_bytes bytes);
// Starts a message. Append its body to the returned buffer, then call os_channel_finish.
ph_buffer *os_channel_begin(os_channel *channel, uint32_t kind);
// Sends `descriptor` with the current message, and takes ownership of it.
void os_channel_attach(os_channel *channel, int descriptor);
// Sends as much as the socket accepts; the rest waits for os_channel_flush.
void os_channel_finish(os_channel *channel);
void os_channel_flush(os_channel *channel);
size_t os_channel_get_backlog(const os_channel *channel);

// Reads the available bytes. Returns false if there were none.
bool os_channel_receive(os_channel *channel);
// Gets the next complete message. `body` is valid until the next receive.
bool os_channel_read_message(os_channel *channel, uint32_t *kind, ph_bytes *body);
// Returns the next attached descriptor, which the caller then owns, or -1.
int os_channel_read_descriptor(os_channel *channel);

// For a process without an event loop: blocks until the channel or `other` (which may be -1) is
// readable, then flushes and receives. `seconds` may be INFINITY.
void os_channel_wait(os_channel *channel, int other, double seconds);

#endif
