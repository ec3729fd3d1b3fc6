// Describes why a host exited.
#ifndef PH_FAULT_REPORT_H
#define PH_FAULT_REPORT_H

#include "platform/event_loop.h"
#include "protocol/shared_status.h"
#include "workbench/log/log_buffer.h"

typedef struct host_exit {
    const shared_status *status;
    os_exit exit_status;
    bool corrupt;     // killed for an invalid message or a closed channel
    bool interrupted; // terminated on request
} host_exit;

// The stack is allocated in `arena`, and ends at the outermost frame in `code_directory`, which may
// be NULL. The caller sets the tick.
ph_fault fault_from_exit(const host_exit *ended, const char *code_directory, ph_arena *arena);
host_activity fault_get_activity(const shared_status *status);

// Logs an error that starts with `prefix`, and one line per stack frame.
void fault_log(log_buffer *log, const char *prefix, const ph_fault *fault);
// Returns null if there is no fault.
ph_value fault_to_value(const ph_fault *fault, ph_arena *arena);

#endif
