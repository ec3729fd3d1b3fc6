// A watchpoint that needs no debug register. It makes the watched pages read-only, and single-steps
// each instruction that writes to one. A process has one at a time. A system call can't write to
// those pages meanwhile, so use it only in a disposable process.
#ifndef PH_WATCHPOINT_H
#define PH_WATCHPOINT_H

#include "platform/crash_handler.h"

// `address` may be NULL, for zeros that have no storage. A range that is not `is_value` only
// decides where the value is, as a pointer to it does.
typedef void os_memory_visitor(void *context, const void *address, size_t size, bool is_value);

// The callbacks run in a signal handler, on the thread that wrote.
typedef struct os_watchpoint_desc {
    void *context;
    // Visits the watched memory. It is called again after each write to that memory. Returning
    // false removes the watchpoint.
    bool (*locate)(void *context, os_memory_visitor *visit, void *visitor_context);
    // Called after a write changed the value. Returning false removes the watchpoint.
    bool (*on_change)(void *context);
    // Optional. Called once `on_change` has removed it, with the address of the next instruction.
    void (*on_stop)(void *context, uintptr_t program_counter);
} os_watchpoint_desc;

void os_watchpoint_start(const os_watchpoint_desc *desc);
// Removes it, and fills the frames of `stack` with those of the last change. Returns false if the
// value is not as that change left it.
bool os_watchpoint_finish(os_crash *stack);

#endif
