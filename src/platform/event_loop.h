// The editor's event loop: descriptors, timers and child processes. Callbacks run only inside
// os_loop_run, and never after their handle is stopped or destroyed.
#ifndef PH_EVENT_LOOP_H
#define PH_EVENT_LOOP_H

#include "platform/process_tree.h"

#include <playhead/error.h>

typedef struct os_loop os_loop;
typedef struct os_watch os_watch;
typedef struct os_timer os_timer;
typedef struct os_process os_process;

typedef void os_callback(void *context);

// Returns NULL if the process is out of file descriptors.
os_loop *os_loop_create(void);
// All its handles must have been stopped or destroyed.
void os_loop_destroy(os_loop *loop);
// Runs the ready callbacks. With `wait`, first blocks until one is ready.
void os_loop_run(os_loop *loop, bool wait);
// Arguments for poll, to embed this loop in another.
int os_loop_get_descriptor(const os_loop *loop);
int os_loop_get_timeout_ms(const os_loop *loop);

// Calls `ready` while `descriptor` is readable, and makes it non-blocking.
os_watch *os_watch_start(os_loop *loop, int descriptor, os_callback *ready, void *context);
void os_watch_set_events(os_watch *watch, bool reads, bool writes);
// Stop a watch before closing its descriptor. Accepts NULL.
void os_watch_stop(os_watch **watch);

os_timer *os_timer_create(os_loop *loop, os_callback *callback, void *context);
// Schedules one call, replacing any earlier schedule.
void os_timer_set(os_timer *timer, double seconds);
void os_timer_destroy(os_timer **timer);

typedef struct os_process_desc {
    const char *const *arguments;   // argv, NULL-terminated; not interpreted by a shell
    const char *const *environment; // NAME=value overrides, NULL-terminated
    const char *directory;          // the working directory; NULL inherits it
    int output, extra_descriptor; // the child's stdout and stderr, and its descriptor 3; 0 for none
    int lock_descriptor;          // kept open until the child has been reaped; 0 for none
    // If set, replaces `output`. It must not terminate the process.
    void (*on_line)(void *context, const char *line);
    void (*exited)(void *context, os_exit exit_status);
    void *context;
} os_process_desc;

// The child runs in a new session, so it does not receive the terminal's Ctrl+C.
os_process *os_process_start(os_loop *loop, const os_process_desc *desc, ph_error *err);
// Gives up the handle. The process keeps running after its loop is destroyed, and `exited` is
// called only if it exits before that. Not for a process with `on_line`.
void os_process_detach(os_process *process);
int os_process_id(const os_process *process);
// Sends SIGTERM to the process group if it is still running. The loop reaps it later. Delivers
// the remaining output to `on_line`. Accepts NULL.
void os_process_terminate(os_process **process);

#endif
