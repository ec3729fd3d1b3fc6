// Anonymous shared memory, passed between processes by descriptor, so none is ever left behind.
#ifndef PH_SHARED_MEMORY_H
#define PH_SHARED_MEMORY_H

#include <playhead/memory.h>

typedef struct os_mapping {
    uint8_t *data; // NULL if not mapped
    size_t size;
} os_mapping;

// These return a descriptor, or -1 with errno set. `label` is for debuggers.

// Creates lazily allocated, zero-filled memory that is sealed against shrinking.
int os_shared_create(const char *label, size_t size);
// Creates an immutable copy of `bytes`.
int os_sealed_copy(const char *label, ph_bytes bytes);
// Creates an immutable copy of the regular file `source`.
int os_sealed_file_copy(const char *label, int source);

// Maps the whole file. The descriptor may then be closed.
os_mapping os_map(int descriptor, bool writable);
// Replaces the mapping with private zero pages, as a forked child may need.
void os_unshare(os_mapping mapping);
void os_unmap(os_mapping *mapping);

// Touches heap pages in small steps while `should_continue` returns true, to take their page faults
// early.
void os_prefault_heap(bool (*should_continue)(void *context), void *context);

#endif
