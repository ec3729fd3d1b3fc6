// The user's own programs: a code editor and a terminal. Their commands come from the user's
// preferences or environment, never from a project, and no shell interprets them.
#ifndef PH_EXTERNAL_TOOLS_H
#define PH_EXTERNAL_TOOLS_H

#include "platform/event_loop.h"
#include "workbench/log/log_buffer.h"

// The programs outlive `loop`. An unsuccessful exit before then is added to `log`, unless it is
// NULL.
typedef struct tool_launcher {
    os_loop *loop;
    log_buffer *log;
} tool_launcher;

// `path` is absolute. A line or a column of 0 is unknown.
ph_status tools_open_source(tool_launcher launcher, const char *path, ph_place location,
                            ph_error *err);
// `arguments` is NULL-terminated.
ph_status tools_run_in_terminal(tool_launcher launcher, const char *const *arguments,
                                ph_error *err);

#endif
