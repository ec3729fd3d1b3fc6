#include "platform/unix_socket.h"

#include "base/strings.h"
#include "platform/descriptor_io.h"
#include "platform/file_io.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static int create_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static int connect_to(const struct sockaddr_un *address) {
    const int s = create_socket();
    return os_close_unless(
        s >= 0 && connect(s, (const struct sockaddr *)address, sizeof *address) == 0, s);
}

static int listen_at(const struct sockaddr_un *address, int backlog) {
    // A socket's file inherits the descriptor's mode, so it is never accessible to other users.
    const int s = create_socket();
    return os_close_unless(s >= 0 && fchmod(s, S_IRUSR | S_IWUSR) == 0 &&
                               bind(s, (const struct sockaddr *)address, sizeof *address) == 0 &&
                               listen(s, backlog) == 0,
                           s);
}

static bool is_stale_socket(const struct sockaddr_un *address) {
    struct stat info;
    if (lstat(address->sun_path, &info) != 0 || !S_ISSOCK(info.st_mode)) return false;
    const int probe = connect_to(address);
    os_close(probe);
    return probe < 0 && errno == ECONNREFUSED;
}

// Returns false if `path` is empty or too long.
static bool get_path_address(const char *path, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    TEXT_COPY(address->sun_path, path);
    return path[0] && strlen(path) < sizeof address->sun_path;
}

int os_socket_listen(const char *path, ph_error *err) {
    struct sockaddr_un address;
    if (!get_path_address(path, &address)) {
        ph_error_set(err, PH_OUT_OF_RANGE, "a socket's path has 1 to %zu bytes",
                     sizeof address.sun_path - 1);
        return -1;
    }
    if (is_stale_socket(&address)) unlink(path);
    const int listening = listen_at(&address, SOMAXCONN);
    if (listening >= 0) return listening;
    const bool is_in_use = errno == EADDRINUSE;
    os_path_error(err, is_in_use ? PH_CONFLICT : PH_UNWRITABLE, path, "can't listen here: %s",
                  is_in_use ? "another program or a file has this path" : strerror(errno));
    return -1;
}

int os_socket_accept(int listening) {
    return accept4(listening, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

// An abstract socket has no permissions, so each end checks the peer's user.
static int close_unless_same_user(int socket, int *pid) {
    struct ucred peer;
    if (socket < 0 ||
        getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return os_close_unless(false, socket);
    *pid = peer.pid;
    errno = EACCES;
    return os_close_unless(peer.uid == geteuid(), socket);
}

int os_socket_connect(const char *path, int *pid) {
    struct sockaddr_un address;
    if (get_path_address(path, &address)) return close_unless_same_user(connect_to(&address), pid);
    errno = ENAMETOOLONG;
    return -1;
}

static bool get_rendezvous_address(const char *directory, struct sockaddr_un *address) {
    struct stat info;
    if (stat(directory, &info) != 0) return false;
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    text_format(address->sun_path + 1, sizeof address->sun_path - 1, "playhead-%u-%lx-%lx",
                geteuid(), info.st_dev, info.st_ino);
    return true;
}

int os_rendezvous_listen(const char *directory) {
    struct sockaddr_un address;
    return get_rendezvous_address(directory, &address) ? listen_at(&address, 1) : -1;
}

int os_rendezvous_accept(int listening, int *pid) {
    return close_unless_same_user(os_socket_accept(listening), pid);
}

int os_rendezvous_connect(const char *directory) {
    struct sockaddr_un address;
    if (!get_rendezvous_address(directory, &address)) return -1;
    return close_unless_same_user(connect_to(&address), &(int){0});
}
