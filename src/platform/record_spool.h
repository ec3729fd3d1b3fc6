// An append-only record queue between two processes. A write never blocks on the reader, and a
// written record survives the writer's crash or memory corruption.
#ifndef PH_RECORD_SPOOL_H
#define PH_RECORD_SPOOL_H

#include <playhead/memory.h>

// Returns a descriptor, or -1 with errno set.
int os_spool_create(const char *label);
// Returns false and sets errno on failure.
bool os_spool_write(int spool, ph_bytes record);

// Initialize with {.spool = descriptor}.
typedef struct os_spool_reader {
    int spool;
    size_t consumed, freed;
} os_spool_reader;

// Calls `on_record` for each new complete record. Stops and returns false if it does.
bool os_spool_read(os_spool_reader *reader, bool (*on_record)(void *context, ph_bytes record),
                   void *context);

#endif
