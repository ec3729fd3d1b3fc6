// Forks child processes that, with all their descendants, end when this process does.
#ifndef PH_PROCESS_TREE_H
#define PH_PROCESS_TREE_H

#include <playhead/api.h>

// POSIX fixes the first three. OS_SIGNAL_TIMEOUT is the result of os_set_process_timeout.
enum { OS_SIGNAL_QUIT = 3, OS_SIGNAL_KILL = 9, OS_SIGNAL_TIMEOUT = 14, OS_SIGNAL_LIMIT = 65 };

typedef struct os_exit {
    int status, signal; // `signal` is 0 after a normal exit
} os_exit;

// Returns a description such as "Segmentation fault".
const char *os_describe_signal(int signal);
// Returns a name such as "SEGV", or NULL if `signal` has none.
const char *os_get_signal_name(int signal);

// Makes this process adopt orphaned descendants and ignore SIGTERM. Returns a descriptor that is
// readable when a child has exited.
int os_become_subreaper(void);
// Like fork. The child leads a process group, is a subreaper, and is killed when its parent exits.
int os_fork_child(void);
// Lowers this process's priority, discards its output, and disables its core dump.
void os_enter_background(void);
// Returns false if the child `pid` is still running.
bool os_try_reap(int pid, os_exit *exit_status);
// Returns true if `pid` has been reaped; otherwise kills it and returns false.
bool os_reap_or_kill_child(int pid);
// Returns the pid of an exited child, or 0. The rest of its process group is killed.
int os_reap_child(int descriptor, os_exit *exit_status);
// Kills a child and its process group. Returns false if that is not permitted.
bool os_kill_child(int pid);
// Kills each child for which `should_keep` returns false. Returns the number killed.
uint32_t os_kill_children(bool (*should_keep)(void *context, int pid), void *context);
// Blocks until no descendant is left.
void os_kill_descendants(void);

// Makes a process record its stack and exit; see os_record_crashes.
void os_request_stack_dump(int pid);
// Whether the process is stopped by a debugger or by SIGSTOP.
bool os_is_stopped(int pid);
// Returns the processor time that a child has used, or 0 if it has exited.
double os_get_cpu_seconds(int pid);

#endif
