#include "platform/message_channel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/socket.h>
#include <unistd.h>

// Game code can write to the socket by mistake. The checksum detects that immediately, instead of
// after waiting for a body that never arrives.
typedef struct header {
    uint32_t kind, size, check;
} header;

enum { READ_BYTES = 256 << 10, MAX_DESCRIPTORS = 64 };

typedef struct descriptor_space {
    alignas(struct cmsghdr) char bytes[CMSG_SPACE(MAX_DESCRIPTORS * sizeof(int))];
} descriptor_space;

static uint32_t header_check(header h) { return (h.kind + 0x70686561u) * 0x9e3779b1u ^ h.size; }

os_channel os_channel_open(int socket) { return (os_channel){.socket = socket}; }

static void close_all(const int *descriptors, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) close(descriptors[i]);
}

void os_channel_close(os_channel *channel) {
    os_close(channel->socket);
    close_all(channel->descriptors_in.items, channel->descriptors_in.count);
    close_all(channel->descriptors_out.items, channel->descriptors_out.count);
    ARRAY_FREE(channel->descriptors_in);
    ARRAY_FREE(channel->descriptors_out);
    ph_buffer_free(&channel->in);
    ph_buffer_free(&channel->out);
    *channel = (os_channel){.socket = -1, .disconnected = true};
}

void os_channel_shut_down(os_channel *channel) {
    shutdown(channel->socket, SHUT_RDWR);
    channel->out_sent = channel->out.size;
}

// Discards consumed bytes once they are at least half of the buffer, so the cost is amortized.
static void compact_buffer(ph_buffer *buffer, size_t *consumed) {
    if (*consumed == 0 || *consumed < buffer->size - *consumed) return;
    buffer->size -= *consumed;
    memmove(buffer->data, buffer->data + *consumed, buffer->size);
    *consumed = 0;
}

void os_channel_write(os_channel *channel, ph_bytes bytes) {
    compact_buffer(&channel->out, &channel->out_sent);
    ph_buffer_append(&channel->out, bytes.data, bytes.size);
}

ph_buffer *os_channel_begin(os_channel *channel, uint32_t kind) {
    os_channel_write(channel, (ph_bytes){(const uint8_t *)&(header){.kind = kind}, sizeof(header)});
    channel->header_offset = channel->out.size - sizeof(header);
    return &channel->out;
}

void os_channel_attach(os_channel *channel, int descriptor) {
    ARRAY_PUSH(channel->descriptors_out, descriptor);
}

void os_channel_finish(os_channel *channel) {
    uint8_t *destination = channel->out.data + channel->header_offset;
    header h;
    memcpy(&h, destination, sizeof h);
    h.size = (uint32_t)(channel->out.size - channel->header_offset - sizeof h);
    h.check = header_check(h);
    memcpy(destination, &h, sizeof h);
    os_channel_flush(channel);
}

size_t os_channel_get_backlog(const os_channel *channel) {
    return channel->out.size - channel->out_sent;
}

// Descriptors are sent with the earliest possible bytes, so none arrives after its message.
static ssize_t send_pending(os_channel *channel) {
    const uint32_t pending_count = channel->descriptors_out.count;
    const uint32_t count = PH_MIN(pending_count, MAX_DESCRIPTORS);
    int *descriptors = channel->descriptors_out.items;
    struct iovec bytes = {channel->out.data + channel->out_sent,
                          pending_count > count ? 1 : os_channel_get_backlog(channel)};
    struct msghdr message = {.msg_iov = &bytes, .msg_iovlen = 1};
    descriptor_space space = {0};
    if (count > 0) {
        message.msg_control = space.bytes;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
        struct cmsghdr *control = CMSG_FIRSTHDR(&message);
        control->cmsg_len = CMSG_LEN(count * sizeof(int));
        control->cmsg_level = SOL_SOCKET;
        control->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(control), descriptors, count * sizeof(int));
    }
    const ssize_t sent = sendmsg(channel->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0 && count > 0) {
        close_all(descriptors, count);
        channel->descriptors_out.count -= count;
        memmove(descriptors, descriptors + count, (pending_count - count) * sizeof(int));
    }
    return sent;
}

void os_channel_flush(os_channel *channel) {
    while (os_channel_get_backlog(channel) > 0) {
        const ssize_t sent = send_pending(channel);
        if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return;
        // The peer has closed, so the rest is dropped. The next receive detects the disconnect.
        channel->out_sent = sent < 0 ? channel->out.size : channel->out_sent + (size_t)sent;
    }
}

static void store_descriptors(os_channel *channel, struct msghdr *message) {
    const struct cmsghdr *control = CMSG_FIRSTHDR(message);
    if (!control || control->cmsg_type != SCM_RIGHTS) return;
    const size_t count = (control->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    for (size_t i = 0; i < count; i++) {
        int descriptor;
        memcpy(&descriptor, CMSG_DATA(control) + i * sizeof(int), sizeof descriptor);
        ARRAY_PUSH(channel->descriptors_in, descriptor);
    }
}

bool os_channel_receive(os_channel *channel) {
    if (channel->disconnected) return false;
    compact_buffer(&channel->in, &channel->in_consumed);
    descriptor_space space;
    struct iovec bytes = {ph_buffer_extend(&channel->in, READ_BYTES), READ_BYTES};
    struct msghdr message = {.msg_iov = &bytes,
                             .msg_iovlen = 1,
                             .msg_control = space.bytes,
                             .msg_controllen = sizeof space.bytes};
    const ssize_t size = recvmsg(channel->socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    channel->disconnected = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
    channel->in.size -= READ_BYTES - (size_t)PH_MAX(size, 0);
    if (size > 0) store_descriptors(channel, &message);
    return size > 0;
}

bool os_channel_read_message(os_channel *channel, uint32_t *kind, ph_bytes *body) {
    const size_t remaining = channel->in.size - channel->in_consumed;
    header h;
    if (remaining < sizeof h) return false;
    const uint8_t *start = channel->in.data + channel->in_consumed;
    memcpy(&h, start, sizeof h);
    channel->corrupt = h.check != header_check(h) || h.size > OS_MAX_MESSAGE_BYTES;
    if (channel->corrupt || remaining - sizeof h < h.size) return false;
    *kind = h.kind;
    *body = (ph_bytes){start + sizeof h, h.size};
    channel->in_consumed += sizeof h + h.size;
    return true;
}

int os_channel_read_descriptor(os_channel *channel) {
    if (channel->descriptors_in.count == 0) return -1;
    const int first = channel->descriptors_in.items[0];
    ARRAY_REMOVE(channel->descriptors_in, 0);
    return first;
}

void os_channel_wait(os_channel *channel, int other, double seconds) {
    const short writing = os_channel_get_backlog(channel) > 0 ? POLLOUT : 0;
    struct pollfd poll_entries[] = {{channel->socket, POLLIN | writing, 0}, {other, POLLIN, 0}};
    const int64_t nanoseconds = isinf(seconds) ? 0 : (int64_t)(fmax(seconds, 0) * 1e9);
    const struct timespec timeout = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    if (ppoll(poll_entries, PH_COUNT(poll_entries), isinf(seconds) ? NULL : &timeout, NULL) <= 0)
        return;
    os_channel_flush(channel);
    os_channel_receive(channel);
}
