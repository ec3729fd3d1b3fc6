// Threads and their synchronization. A zeroed os_mutex or os_once is ready for use.
#ifndef PH_THREADING_H
#define PH_THREADING_H

#include <playhead/api.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct os_mutex {
    uint64_t storage[5];
} os_mutex;

typedef struct os_once {
    int storage;
} os_once;

typedef struct os_thread {
    uint64_t storage;
} os_thread;

// Returns false if no thread could be started. A started thread must be joined.
bool os_thread_start(os_thread *thread, void *(*task)(void *context), void *context);
void os_thread_join(os_thread thread);

void os_mutex_lock(os_mutex *mutex);
void os_mutex_unlock(os_mutex *mutex);
void os_call_once(os_once *once, void (*function)(void));

// Calls `task` with both contexts, in parallel if a thread can be started, and waits for both.
void os_run_in_parallel(void *(*task)(void *context), void *first, void *second);
// Names the calling thread.
void os_set_thread_name(const char *name);
// Returns the number of cores that this process may use.
uint32_t os_count_cores(void);

#ifdef __cplusplus
}
#endif

#endif
