// The `_Thread_local` variables of a loaded binary.
#ifndef PH_THREAD_STORAGE_H
#define PH_THREAD_STORAGE_H

#include "platform/loaded_binary.h"

#include <playhead/memory.h>

typedef struct os_thread_storage {
    uint8_t *data;
    size_t size;      // 0 if the binary has no such variable
    ph_bytes initial; // the bytes after these start as zeros
} os_thread_storage;

// Returns the calling thread's instance.
os_thread_storage os_get_thread_storage(const os_binary *binary);

#endif
