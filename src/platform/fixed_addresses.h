// A stack and a function whose addresses repeat in every process.
#ifndef PH_FIXED_ADDRESSES_H
#define PH_FIXED_ADDRESSES_H

#include "platform/loaded_binary.h"

// Calls `task` on the stack, or on the current one if that is unavailable or already in use. Only
// one thread may use it.
void os_call_on_fixed_stack(void (*task)(void *context), void *context);

// Returns a function that jumps to `target`, or else `target`. A process has only one.
os_function os_get_fixed_thunk(os_function target);

#endif
