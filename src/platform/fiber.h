// A function that runs on its own stack and can be suspended. All its state is in one block of
// memory, so a copy of that block restores it.
#ifndef PH_FIBER_H
#define PH_FIBER_H

#include <stddef.h>

typedef struct os_fiber os_fiber;

// `memory` is zeroed, and holds the fiber and its stack. `function` starts at the first resume.
os_fiber *os_fiber_create(void *memory, size_t size, void (*function)(void));
// Runs the fiber until it yields or returns. It must not have returned.
void os_fiber_resume(os_fiber *fiber);
// Call from the fiber's function.
void os_fiber_yield(os_fiber *fiber);

#endif
