// A play's keyframes in time order, and the eviction policy.
#ifndef PH_KEYFRAME_HISTORY_H
#define PH_KEYFRAME_HISTORY_H

#include "core/session/play_journal.h"
#include "core/world/tick_schedule.h"

// A keyframe's position, and the identity of the journal, scene and code that it requires.
typedef struct keyframe_label {
    journal_position position;
    uint64_t digest; // of the journal up to `position`
    uint64_t scene_hash;
    uint32_t code_id, active_additions;
} keyframe_label;

struct ph_keyframe {
    atomic_uint reference_count;
    keyframe_label label;
    world_snapshot snapshot;
};

// Returns its chunks to `pool`, which may be NULL. Accepts a NULL keyframe.
void keyframe_release(ph_keyframe *keyframe, store_pool *pool);

typedef struct keyframe_entry {
    keyframe_label label;
    ph_keyframe *keyframe;   // NULL until `stored` is decoded
    ph_bytes stored;         // the encoded keyframe from a backup
    uint64_t backup_id;      // 0 unless the backup holds it
    uint64_t memory_base_id; // of the base that its backup needs, or 0
    size_t bytes;            // the size not shared with the previous keyframe
} keyframe_entry;

// Initialize with {.base, .pool}.
typedef struct history {
    ARRAY(keyframe_entry) entries;
    size_t bytes;
    size_t external_bytes; // see ph_session_set_external_history_size
    const store *base;     // the scene's store, which is not counted in `bytes`
    store_pool *pool;
} history;

#define NO_KEYFRAME UINT32_MAX

// Returns the index of the latest keyframe at or before `position`.
uint32_t history_find(const history *h, journal_position position);
// Takes ownership of the entry's keyframe, and returns its index.
uint32_t history_insert(history *h, keyframe_entry entry);
void history_remove(history *h, uint32_t index);
// Call after decoding the entry's keyframe.
void history_update_size(history *h, uint32_t index);
void history_free(history *h);

// The ticks near which seeking must be fast.
typedef struct history_focus {
    uint64_t now, last;
    uint64_t radius; // ticks within this distance have equal priority
} history_focus;

// Returns the index of the cheapest keyframe to evict, among the backed-up ones if `backed_up`,
// else among the rest. Never the first or the last.
uint32_t history_find_eviction_index(const history *h, history_focus focus, bool backed_up);

#endif
