// Runs code that stops threads which do not exist in this process.
#ifndef PH_ABSENT_THREADS_H
#define PH_ABSENT_THREADS_H

#include "platform/loaded_binary.h"

// Calls `task`. Meanwhile the calls with which `binaries` join, signal or lock do nothing, as does
// their import `ignored_name`. A call that waits for another thread ends `task`.
void os_call_without_threads(const os_binary_list *binaries, const char *ignored_name,
                             void (*task)(void *context), void *context);

#endif
