// What the editor's timeline learns of each tick. A host sends these as it runs. For other ticks it
// forks a replay worker, which runs them in a clone of the session and sends the same. If the game
// has threads, the replay worker is a new host instead, which gets the request "replay worker" and
// the editor's backup.
#ifndef PH_TICK_SAMPLES_H
#define PH_TICK_SAMPLES_H

#include "base/allocation.h"

#include <playhead/world.h>

typedef enum watch_id { WATCH_TRAIL, WATCH_PLOT, WATCH_COUNT } watch_id;

// A value to read after each tick, as ph_world_get names it.
typedef struct watch_expression {
    uint32_t serial; // 0 if disabled
    const char *target, *key;
} watch_expression;

enum { MAX_AXES = 4, MAX_BATCH_SAMPLES = 4096 };

typedef struct watch_value {
    float axes[MAX_AXES];
    uint8_t count; // 0 if the value is missing or not numeric
} watch_value;

enum { MAX_COST_NAMES = 1024, SLOWEST_COST_COUNT = 6, WHOLE_TICK_SHARE = UINT16_MAX };

typedef struct cost_name {
    char text[64];
} cost_name;

typedef ARRAY(cost_name) cost_name_list;

// Adds `name` if it is new. Returns MAX_COST_NAMES if the list is full.
static inline uint16_t cost_names_intern(cost_name_list *names, const char *name) {
    uint16_t index = 0;
    while (index < names->count &&
           strncmp(names->items[index].text, name, sizeof(cost_name) - 1) != 0)
        index++;
    if (index < names->count || index == MAX_COST_NAMES) return index;
    ARRAY_PUSH(*names, (cost_name){0});
    memcpy(names->items[index].text, name, strnlen(name, sizeof(cost_name) - 1));
    return index;
}

typedef struct cost_share {
    uint16_t name_index;
    uint16_t share; // of the tick's time, out of WHOLE_TICK_SHARE; 0 in an unused item
} cost_share;

typedef enum cost_group { COSTS_BY_SYSTEM, COSTS_BY_BEHAVIOUR, COST_GROUP_COUNT } cost_group;

// Small, since the editor stores one for every tick.
typedef struct cost_breakdown {
    cost_share slowest[COST_GROUP_COUNT][SLOWEST_COST_COUNT]; // in descending order
} cost_breakdown;

typedef struct tick_sample {
    uint64_t tick;
    float seconds;   // 0 from a replay worker
    uint32_t events; // excluding trigger stay events
    watch_value values[WATCH_COUNT];
    cost_breakdown costs;
} tick_sample;

// Initialize with {0}.
typedef struct sample_batch {
    uint32_t serials[WATCH_COUNT]; // of the watches that were sampled
    ARRAY(tick_sample) samples;
    cost_name_list cost_names;
} sample_batch;

// The ticks after `tick` were removed, or will be rerun.
typedef struct tick_invalidation {
    uint64_t tick;
    bool is_new; // as in ph_hooks
} tick_invalidation;

typedef struct tick_range {
    uint64_t first, last;
} tick_range;

#endif
