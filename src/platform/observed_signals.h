// Records the signal actions that a binary installs, so that another process can install them.
#ifndef PH_OBSERVED_SIGNALS_H
#define PH_OBSERVED_SIGNALS_H

#include "platform/loaded_binary.h"

enum { OS_SIGNAL_COUNT = 65 };

// Indexed by signal number. A zero handler is the default action.
typedef struct os_signal_actions {
    uintptr_t handlers[OS_SIGNAL_COUNT];
    uint64_t masks[OS_SIGNAL_COUNT];
    int flags[OS_SIGNAL_COUNT];
} os_signal_actions;

// Returns imports for `signal` and `sigaction`. Each call is recorded in the table that
// `get_actions` returns, unless that is NULL.
const os_import *os_get_signal_imports(os_signal_actions *(*get_actions)(void));

bool os_has_signal_handlers(const os_signal_actions *actions);
// Installs `actions` for the signals that have the default action in this process.
void os_install_signal_actions(const os_signal_actions *actions);

#endif
