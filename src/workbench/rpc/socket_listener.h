// Serves the protocol on a socket, to any number of clients. ph_workbench_listen starts it.
#ifndef PH_SOCKET_LISTENER_H
#define PH_SOCKET_LISTENER_H

typedef struct listener listener;

// Call after each loop iteration: flushes output and closes finished clients. Accepts NULL.
void listener_update(listener *l);
// Call when no command is pending. Removes the socket. Accepts NULL.
void listener_close(listener *l);

#endif
