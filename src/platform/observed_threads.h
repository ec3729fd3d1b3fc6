// Replacements for the functions that create threads.
#ifndef PH_OBSERVED_THREADS_H
#define PH_OBSERVED_THREADS_H

#include "platform/loaded_binary.h"

// What the creator of a thread passed.
typedef struct os_thread_origin {
    const void *handle;
    size_t handle_size;
    void *argument;
} os_thread_origin;

// `origin` is valid from the first call to the end of the second.
typedef struct os_thread_observer {
    void (*thread_starting)(const os_thread_origin *origin);
    // Called however the thread ends, and also if it could not be created.
    void (*thread_ended)(const os_thread_origin *origin);
} os_thread_observer;

// Returns imports that notify `observer`, which must stay valid.
const os_import *os_get_thread_imports(const os_thread_observer *observer);

#endif
