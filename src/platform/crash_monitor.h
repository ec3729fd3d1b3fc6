// A child process that receives records from this one, so that they survive a crash or memory
// corruption here. A process has at most one monitor.
#ifndef PH_CRASH_MONITOR_H
#define PH_CRASH_MONITOR_H

#include <playhead/memory.h>

// The callbacks run in the monitor, with memory as of os_monitor_start.
typedef struct os_monitor_desc {
    void *context;
    bool (*on_record)(void *context, ph_bytes record); // as for os_spool_read
    // Unless this process was killed, it waits for this callback before exiting.
    void (*on_exit)(void *context, bool crashed);
} os_monitor_desc;

// Call before any thread starts. Returns false and sets errno on failure.
bool os_monitor_start(const os_monitor_desc *desc);
void os_monitor_send(ph_bytes record);
// Stops the monitor without running `on_exit`. Does nothing if none runs.
void os_monitor_stop(void);

#endif
