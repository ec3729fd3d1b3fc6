// Game memory in the backup. A large memory is stored once as a *base*, and each keyframe then
// stores only its difference from one.
#ifndef PH_MEMORY_BACKUP_H
#define PH_MEMORY_BACKUP_H

#include "base/allocation.h"
#include "base/serialization.h"

#include <playhead/session.h>

typedef struct memory_base {
    uint64_t id;
    uint32_t code_id;
    ph_bytes stored;              // after a recovery
    ph_memory_snapshot *snapshot; // of the newest base, and of one that was decoded; else NULL
} memory_base;

typedef ARRAY(memory_base) memory_base_list;

#endif
