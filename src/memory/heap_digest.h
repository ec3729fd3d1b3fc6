// A hash of the game's heap that is a sum over its words, and costs only the pages that change.
#ifndef PH_HEAP_DIGEST_H
#define PH_HEAP_DIGEST_H

#include "memory/memory_snapshot.h"

// Initialize with {0}.
typedef struct heap_digest {
    page_tree *contents[REGION_LIBC_STATE]; // of the heap's regions, as `value` covers them
    uint64_t value;
} heap_digest;

// Returns 0 if no game is running.
uint64_t heap_digest_update(heap_digest *digest);

#endif
