// A burst of prefetches stalls until most have completed. A loop with much work in each iteration
// therefore queues its prefetches, and issues a few between iterations.
#ifndef PH_PREFETCH_QUEUE_H
#define PH_PREFETCH_QUEUE_H

#include "core/store/store.h"

enum { PREFETCH_STEP_LINES = 4, PREFETCH_STEP_SIZE = PREFETCH_STEP_LINES * CACHE_LINE };

// Initialize with {0}. A range may have been freed by its turn, since a prefetch never faults.
typedef struct prefetch_queue {
    uint32_t count;
    ph_bytes ranges[8];
} prefetch_queue;

// Until it is disabled, the stores of `pool` add their prefetches to the queue that this returns.
prefetch_queue *store_enable_prefetch_queue(store_pool *pool);
void store_disable_prefetch_queue(store_pool *pool);

// Prefetches `range` at once if it is shorter than a step, or if the queue is full.
static inline void prefetch_queue_add(prefetch_queue *queue, ph_bytes range) {
    if (range.size >= PREFETCH_STEP_SIZE && queue->count < PH_COUNT(queue->ranges)) {
        queue->ranges[queue->count++] = range;
    } else {
        prefetch_bytes(range.data, range.size);
    }
}

// Prefetches PREFETCH_STEP_LINES cache lines, unless the queue is empty.
static inline void prefetch_queue_step(prefetch_queue *queue) {
    if (queue->count == 0) return;
    ph_bytes *range = &queue->ranges[queue->count - 1];
    prefetch_bytes(range->data, PREFETCH_STEP_SIZE);
    range->data += PREFETCH_STEP_SIZE;
    range->size -= PREFETCH_STEP_SIZE;
    if (range->size < PREFETCH_STEP_SIZE) queue->count--;
}

#endif
