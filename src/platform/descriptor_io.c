#include "platform/descriptor_io.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

void os_close(int descriptor) {
    const int error_number = errno;
    if (descriptor >= 0) close(descriptor);
    errno = error_number;
}

int os_close_unless(bool succeeded, int descriptor) {
    if (!succeeded) os_close(descriptor);
    return succeeded ? descriptor : -1;
}

int os_duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

void os_redirect(int target, int source) { dup2(source, target); }

FILE *os_open_stream(int descriptor) { return fdopen(descriptor, "w"); }

ptrdiff_t os_read(int descriptor, void *data, size_t capacity) {
    return TEMP_FAILURE_RETRY(read(descriptor, data, capacity));
}

bool os_write_all(int descriptor, ph_bytes bytes) {
    for (size_t written = 0; written < bytes.size;) {
        const ssize_t size = write(descriptor, bytes.data + written, bytes.size - written);
        if (size >= 0) {
            written += (size_t)size;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool os_wait_readable(int descriptor, int other, int timeout_ms) {
    struct pollfd entries[] = {{descriptor, POLLIN, 0}, {other, POLLIN, 0}};
    return TEMP_FAILURE_RETRY(poll(entries, PH_COUNT(entries), timeout_ms)) > 0 &&
           entries[0].revents;
}

bool os_socket_pair(int sockets[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0;
}
