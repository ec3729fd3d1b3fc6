// A host's status in shared memory, readable while the host hangs and after it exits. The game can
// corrupt it, so a reader copies and validates each value.
#ifndef PH_SHARED_STATUS_H
#define PH_SHARED_STATUS_H

#include "platform/crash_handler.h"
#include "protocol/sound_ring.h"

#include <playhead/monitor.h>

#include <stdatomic.h>

typedef enum host_activity {
    ACTIVITY_WAITING,
    ACTIVITY_QUERYING, // runs no game code
    ACTIVITY_STARTING,
    ACTIVITY_TICKING,
    ACTIVITY_PRESENTING,
    ACTIVITY_RELOADING,
    ACTIVITY_CHANGING, // an edit or a seek
    ACTIVITY_COUNT,
} host_activity;

typedef struct heap_usage {
    uint64_t blocks, bytes;
} heap_usage;

typedef struct shared_status {
    int pid;
    _Atomic uint32_t activity;
    _Atomic uint64_t heartbeat; // incremented on each tick and each change of activity

    uint32_t leases;
    heap_usage allocated; // in the game's heap

    ph_timing timing; // its frames are a ring buffer, and `frame_count` is unbounded
    os_crash crash;
} shared_status;

// The memory that a host shares with the editor.
typedef struct host_memory {
    shared_status status;
    sound_ring sound;
    _Alignas(64) uint8_t frame[];
} host_memory;

// Reserved address space; only touched pages are allocated.
#define HOST_MEMORY_BYTES ((size_t)2 << 30)

#endif
