#include "core/store/chunk.h"

#include "base/thread_names.h"
#include "core/store/prefetch_queue.h"
#include "platform/thread_pool.h"
#include "platform/threading.h"

enum { BLOCK_ALIGNMENT = 32, MAX_POOLED_BYTES = 96 << 20 };

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

// Blocks come in few sizes: one for each column, and powers of two for lists. A stack, unlike a
// linked list, does not touch them, which would miss the cache.
typedef struct bucket {
    size_t size;
    ARRAY(void *) blocks;
} bucket;

struct store_pool {
    ARRAY(bucket) buckets;
    size_t pooled_bytes;
    os_thread_pool *threads; // NULL for one thread
    bool is_concurrent;      // in store_run_parallel, where `lock` guards the buckets
    os_mutex lock;
    bool queues_prefetches;
    prefetch_queue prefetches;
};

store_pool *store_pool_create(uint32_t thread_count) {
    store_pool *pool = HEAP_NEW(store_pool, 1);
    if (thread_count > 1) pool->threads = os_thread_pool_create(thread_count, TICK_THREAD_NAME);
    return pool;
}

void store_pool_destroy(store_pool *pool) {
    if (!pool) return;
    os_thread_pool_destroy(pool->threads);
    for (uint32_t i = 0; i < pool->buckets.count; i++) {
        bucket *b = &pool->buckets.items[i];
        while (b->blocks.count > 0) free(pool_allocate(pool, b->size));
        ARRAY_FREE(b->blocks);
    }
    ARRAY_FREE(pool->buckets);
    free(pool);
}

bool store_has_threads(const store *s) { return s->pool && s->pool->threads; }
bool pool_is_concurrent(const store_pool *pool) { return pool && pool->is_concurrent; }

void store_run_parallel(const store *s, uint32_t count, store_task *task, void *context) {
    if (!store_has_threads(s) || count < 2) {
        task(context, 0, count);
        return;
    }
    s->pool->is_concurrent = true;
    os_thread_pool_run(s->pool->threads, count, task, context);
    s->pool->is_concurrent = false;
}

static bucket *lock_bucket(store_pool *pool, size_t size) {
    if (pool->is_concurrent) os_mutex_lock(&pool->lock);
    for (uint32_t i = 0; i < pool->buckets.count; i++) {
        if (pool->buckets.items[i].size == size) return &pool->buckets.items[i];
    }
    ARRAY_PUSH(pool->buckets, (bucket){.size = size});
    return &pool->buckets.items[pool->buckets.count - 1];
}

static void unlock_buckets(store_pool *pool) {
    if (pool->is_concurrent) os_mutex_unlock(&pool->lock);
}

// Moves up to `max_count` blocks of `size` bytes to `out`, with the most recently freed last.
// Returns their number.
static uint32_t pop_blocks(store_pool *pool, size_t size, void **out, uint32_t max_count) {
    if (!pool) return 0;
    bucket *b = lock_bucket(pool, size);
    const uint32_t count = PH_MIN(b->blocks.count, max_count);
    b->blocks.count -= count;
    pool->pooled_bytes -= count * size;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = b->blocks.items[b->blocks.count + i];
        ASAN_UNPOISON_MEMORY_REGION(out[i], size);
    }
    unlock_buckets(pool);
    return count;
}

// Returns false if the pool is full.
static bool push_block(store_pool *pool, void *block, size_t size) {
    bucket *b = lock_bucket(pool, size);
    const bool fits = pool->pooled_bytes + size <= MAX_POOLED_BYTES;
    if (fits) {
        ARRAY_PUSH(b->blocks, block);
        pool->pooled_bytes += size;
        // So that the sanitizer still catches a pointer that outlived its chunk.
        ASAN_POISON_MEMORY_REGION(block, size);
    }
    unlock_buckets(pool);
    return fits;
}

void *pool_allocate(store_pool *pool, size_t size) {
    void *block;
    if (pop_blocks(pool, size, &block, 1) > 0) return block;
    const size_t rounded = (size + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
    return check_allocation(aligned_alloc(BLOCK_ALIGNMENT, rounded));
}

void pool_fill_reserve(store_pool *pool, size_t size, store_reserve *reserve) {
    reserve->count = pop_blocks(pool, size, reserve->blocks, PH_COUNT(reserve->blocks));
}

prefetch_queue *store_enable_prefetch_queue(store_pool *pool) {
    pool->queues_prefetches = true;
    return &pool->prefetches;
}

void store_disable_prefetch_queue(store_pool *pool) { pool->queues_prefetches = false; }

void pool_request_prefetch(store_pool *pool, const void *start, size_t size) {
    if (pool && pool->queues_prefetches && !pool->is_concurrent) {
        prefetch_queue_add(&pool->prefetches, (ph_bytes){start, size});
    } else {
        prefetch_bytes(start, size);
    }
}

void pool_prefetch(store_pool *pool, size_t size) {
    if (!pool) return;
    const bucket *b = lock_bucket(pool, size);
    const void *next = b->blocks.count > 0 ? b->blocks.items[b->blocks.count - 1] : NULL;
    unlock_buckets(pool);
    if (next) pool_request_prefetch(pool, next, size);
}

void pool_release(store_pool *pool, void *block, size_t size) {
    if (!pool || !push_block(pool, block, size)) free(block);
}
