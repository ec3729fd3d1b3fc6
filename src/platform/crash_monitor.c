// Records go through a spool. The socket carries one byte after a crash, and its end of file tells
// the monitor that the monitored process is exiting.
#include "platform/crash_monitor.h"

#include "platform/crash_handler.h"
#include "platform/descriptor_io.h"
#include "platform/record_spool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_INTERVAL_MS = 250 };

// Global, since a signal handler needs it.
static struct {
    pid_t pid, parent_pid;
    int socket, spool;
} monitor;

_Noreturn static void run_monitor(const os_monitor_desc *desc, int socket) {
    os_spool_reader reader = {.spool = monitor.spool};
    for (bool is_exiting = false; !is_exiting;) {
        is_exiting = os_wait_readable(socket, -1, READ_INTERVAL_MS);
        os_spool_read(&reader, desc->on_record, desc->context);
    }
    desc->on_exit(desc->context, os_read(socket, &(char){0}, 1) == 1);
    _exit(EXIT_SUCCESS);
}

static void wait_for_monitor(bool crashed) {
    if (crashed) send(monitor.socket, "", 1, MSG_NOSIGNAL);
    shutdown(monitor.socket, SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(monitor.pid, NULL, 0));
}

// Ctrl+C signals the whole process group, so the monitor starts with all signals blocked.
static pid_t fork_with_signals_blocked(void) {
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    const pid_t child = fork();
    if (child != 0) sigprocmask(SIG_SETMASK, &previous, NULL);
    return child;
}

bool os_monitor_start(const os_monitor_desc *desc) {
    int sockets[2] = {-1, -1};
    monitor.spool = os_spool_create("playhead-journal");
    const pid_t child =
        monitor.spool >= 0 && os_socket_pair(sockets) ? fork_with_signals_blocked() : -1;
    os_close(sockets[child != 0]);
    if (child == 0) run_monitor(desc, sockets[1]);
    monitor.socket = os_close_unless(child > 0, sockets[0]);
    monitor.spool = os_close_unless(child > 0, monitor.spool);
    if (child < 0) return false;
    monitor.pid = child;
    monitor.parent_pid = getpid();
    os_set_exit_hook(wait_for_monitor);
    return true;
}

void os_monitor_send(ph_bytes record) { os_spool_write(monitor.spool, record); }

void os_monitor_stop(void) {
    if (monitor.parent_pid != getpid()) return;
    os_set_exit_hook(NULL);
    kill(monitor.pid, SIGKILL);
    wait_for_monitor(false);
    monitor.parent_pid = 0;
    close(monitor.socket);
    close(monitor.spool);
}
