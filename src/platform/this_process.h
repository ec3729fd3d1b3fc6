// The state of the calling process.
#ifndef PH_THIS_PROCESS_H
#define PH_THIS_PROCESS_H

#include "platform/process_id.h"

#include <stdbool.h>

// Whether there is a thread besides the caller and those whose names start with `ignored_prefix`.
bool os_has_other_threads(const char *ignored_prefix);
// Sets an environment variable, unless it is already set.
void os_set_default_variable(const char *name, const char *value);
// Makes a write to a closed pipe fail, instead of terminating the process.
void os_ignore_broken_pipes(void);
// Terminates the process after `seconds`, replacing any earlier timeout.
void os_set_process_timeout(unsigned seconds);
// Lets any debugger of the same user attach; by default only an ancestor may.
void os_allow_debuggers(void);
// Whether a debugger is attached.
bool os_is_traced(void);
// Makes the process exit with its parent, leave no core dump, and be the first that the kernel
// kills when memory runs out.
void os_become_worker(void);

#endif
