// Unix sockets between processes of the same user. Each function returns a socket, or -1.
#ifndef PH_UNIX_SOCKET_H
#define PH_UNIX_SOCKET_H

#include <playhead/error.h>

// Creates an owner-only socket file. It replaces a stale socket at `path`, but no other file.
int os_socket_listen(const char *path, ph_error *err);
// Does not block.
int os_socket_accept(int listening);
// Fails unless the listener is a process of the same user. Sets errno on failure.
int os_socket_connect(const char *path, int *pid);

// An abstract socket, named after `directory`, that connects two unrelated processes. These set
// errno on failure.
int os_rendezvous_listen(const char *directory);
int os_rendezvous_accept(int listening, int *pid);
int os_rendezvous_connect(const char *directory);

#endif
