// Worker threads that share a loop with the calling thread. The caller waits only for iterations
// that a worker has begun, so a pool also works in a forked child, which has no workers.
#ifndef PH_THREAD_POOL_H
#define PH_THREAD_POOL_H

#include <playhead/api.h>

typedef struct os_thread_pool os_thread_pool;
// Runs the iterations from `first` up to but excluding `end`.
typedef void os_batch_task(void *context, uint32_t first, uint32_t end);

// `thread_count` includes the caller. The workers start on first use, and are named `thread_name`.
os_thread_pool *os_thread_pool_create(uint32_t thread_count, const char *thread_name);
void os_thread_pool_destroy(os_thread_pool *pool);

// Splits `count` iterations into batches, and returns when `task` has run for each. Workers use the
// caller's floating-point environment. Calls must not overlap or nest.
void os_thread_pool_run(os_thread_pool *pool, uint32_t count, os_batch_task *task, void *context);

#endif
