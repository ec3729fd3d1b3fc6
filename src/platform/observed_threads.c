#include "platform/observed_threads.h"

#include <pthread.h>
#include <threads.h>

typedef struct thread_start {
    void *(*posix_function)(void *argument);
    thrd_start_t c11_function;
    os_thread_origin origin;
} thread_start;

static const os_thread_observer *thread_observer;
static pthread_key_t start_key; // its destructor also runs after pthread_exit and a cancellation

static thread_start *begin_thread(thread_start start) {
    thread_start *copy = HEAP_NEW(thread_start, 1);
    *copy = start;
    thread_observer->thread_starting(&copy->origin);
    return copy;
}

static void end_thread(void *start) {
    thread_observer->thread_ended(&((thread_start *)start)->origin);
    free(start);
}

static void *run_posix_thread(void *context) {
    const thread_start *start = context;
    pthread_setspecific(start_key, start);
    return start->posix_function(start->origin.argument);
}

static int run_c11_thread(void *context) {
    const thread_start *start = context;
    pthread_setspecific(start_key, start);
    return start->c11_function(start->origin.argument);
}

static int create_posix_thread(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*function)(void *argument), void *argument) {
    thread_start *start =
        begin_thread((thread_start){function, NULL, {thread, sizeof *thread, argument}});
    const int result = pthread_create(thread, attributes, run_posix_thread, start);
    if (result != 0) end_thread(start);
    return result;
}

static int create_c11_thread(thrd_t *thread, thrd_start_t function, void *argument) {
    thread_start *start =
        begin_thread((thread_start){NULL, function, {thread, sizeof *thread, argument}});
    const int result = thrd_create(thread, run_c11_thread, start);
    if (result != thrd_success) end_thread(start);
    return result;
}

const os_import *os_get_thread_imports(const os_thread_observer *observer) {
    static const os_import imports[] = {
        OS_IMPORT("pthread_create", create_posix_thread),
        OS_IMPORT("thrd_create", create_c11_thread),
        {0},
    };
    if (!thread_observer) pthread_key_create(&start_key, end_thread);
    thread_observer = observer;
    return imports;
}
