#include "platform/threading.h"

#include <pthread.h>
#include <sched.h>

_Static_assert(sizeof(os_mutex) >= sizeof(pthread_mutex_t), "os_mutex is too small");

void os_mutex_lock(os_mutex *mutex) { pthread_mutex_lock((pthread_mutex_t *)mutex); }
void os_mutex_unlock(os_mutex *mutex) { pthread_mutex_unlock((pthread_mutex_t *)mutex); }
void os_call_once(os_once *once, void (*function)(void)) { pthread_once(&once->storage, function); }

bool os_thread_start(os_thread *thread, void *(*task)(void *context), void *context) {
    return pthread_create(&thread->storage, NULL, task, context) == 0;
}

void os_thread_join(os_thread thread) { pthread_join(thread.storage, NULL); }

void os_run_in_parallel(void *(*task)(void *context), void *first, void *second) {
    pthread_t thread;
    const bool has_thread = pthread_create(&thread, NULL, task, second) == 0;
    task(first);
    if (has_thread) {
        pthread_join(thread, NULL);
    } else {
        task(second);
    }
}

void os_set_thread_name(const char *name) { pthread_setname_np(pthread_self(), name); }

uint32_t os_count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}
