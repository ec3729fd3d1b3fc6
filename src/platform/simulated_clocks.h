// Replacements for the C library's clock functions.
#ifndef PH_SIMULATED_CLOCKS_H
#define PH_SIMULATED_CLOCKS_H

#include "platform/loaded_binary.h"

typedef struct os_clock_source {
    // Returns false if the calling thread is to read the real clocks. Otherwise sets `nanoseconds`
    // to the time since 1970 if `is_calendar`, else since any start.
    bool (*read)(bool is_calendar, int64_t *nanoseconds);
    // Called before any thread sleeps. Returns true if that replaces the sleep.
    bool (*advance)(int64_t nanoseconds);
} os_clock_source;

// Returns imports that use `source`: time, clock, clock_gettime, gettimeofday and timespec_get, the
// waits whose deadline comes from one of those, and the sleeps.
const os_import *os_get_clock_imports(os_clock_source source);

#endif
