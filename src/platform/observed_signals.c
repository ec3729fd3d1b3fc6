#include "platform/observed_signals.h"

#include <signal.h>
#include <string.h>

static os_signal_actions *(*get_recorded_actions)(void);

static void record_action(int number) {
    os_signal_actions *actions = get_recorded_actions();
    struct sigaction action;
    if (!actions || sigaction(number, NULL, &action) != 0) return;
    actions->handlers[number] = (uintptr_t)action.sa_handler;
    memcpy(&actions->masks[number], &action.sa_mask, sizeof actions->masks[number]);
    actions->flags[number] = action.sa_flags;
}

static int set_action(int number, const struct sigaction *action, struct sigaction *previous) {
    const int result = sigaction(number, action, previous);
    if (action) record_action(number);
    return result;
}

static sighandler_t set_bsd_handler(int number, sighandler_t handler) {
    const sighandler_t previous = signal(number, handler);
    record_action(number);
    return previous;
}

// In strict ISO C, `signal` names this function.
static sighandler_t set_sysv_handler(int number, sighandler_t handler) {
    const sighandler_t previous = sysv_signal(number, handler);
    record_action(number);
    return previous;
}

const os_import *os_get_signal_imports(os_signal_actions *(*get_actions)(void)) {
    static const os_import imports[] = {
        OS_IMPORT("sigaction", set_action),
        OS_IMPORT("signal", set_bsd_handler),
        OS_IMPORT("__sysv_signal", set_sysv_handler),
        {0},
    };
    get_recorded_actions = get_actions;
    return imports;
}

bool os_has_signal_handlers(const os_signal_actions *actions) {
    for (int number = 1; number < OS_SIGNAL_COUNT; number++) {
        if (actions->handlers[number] && actions->handlers[number] != (uintptr_t)SIG_IGN)
            return true;
    }
    return false;
}

void os_install_signal_actions(const os_signal_actions *actions) {
    for (int number = 1; number < OS_SIGNAL_COUNT; number++) {
        struct sigaction action;
        if (!actions->handlers[number] || sigaction(number, NULL, &action) != 0 ||
            action.sa_handler != SIG_DFL)
            continue;
        action.sa_flags = actions->flags[number];
        memcpy(&action.sa_handler, &actions->handlers[number], sizeof action.sa_handler);
        memcpy(&action.sa_mask, &actions->masks[number], sizeof actions->masks[number]);
        sigaction(number, &action, NULL);
    }
}
