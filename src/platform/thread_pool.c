// Uses only atomics and semaphores, so a fork never inherits a held lock.
#include "platform/thread_pool.h"

#include "base/allocation.h"
#include "platform/threading.h"

#include <errno.h>
#include <fenv.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    BATCHES_PER_THREAD = 8, // so that a thread that starts late or is preempted delays little
    MAX_BATCH_SIZE = 32,
    MAX_POLL_COUNT = 20000, // about as long as waking a sleeping thread
    SIGNAL_STACK_BYTES = 1 << 20,
};

typedef struct parallel_loop {
    os_batch_task *task;
    void *context;
    uint32_t count, batch_size, batch_count;
    fenv_t environment;
} parallel_loop;

struct os_thread_pool {
    uint32_t thread_count;
    const char *thread_name;
    pid_t owner; // the process that has the workers; 0 until they start
    ARRAY(os_thread) workers;
    sem_t work_available, work_finished;
    atomic_bool is_stopping;
    parallel_loop loop; // a worker reads it only while it has claimed a batch
    atomic_uint unclaimed_count, unfinished_count;
};

static void wait_for_semaphore(sem_t *semaphore) { TEMP_FAILURE_RETRY(sem_wait(semaphore)); }

static bool claim_batch(os_thread_pool *pool, uint32_t *index) {
    unsigned unclaimed_count = pool->unclaimed_count;
    do {
        if (unclaimed_count == 0) return false;
    } while (!atomic_compare_exchange_weak(&pool->unclaimed_count, &unclaimed_count,
                                           unclaimed_count - 1));
    *index = pool->loop.batch_count - unclaimed_count;
    return true;
}

static void run_batches(os_thread_pool *pool, bool is_worker) {
    const parallel_loop *loop = &pool->loop;
    for (uint32_t index; claim_batch(pool, &index);) {
        if (is_worker) fesetenv(&loop->environment);
        const uint32_t first = index * loop->batch_size;
        loop->task(loop->context, first, PH_MIN(first + loop->batch_size, loop->count));
        if (atomic_fetch_sub(&pool->unfinished_count, 1) == 1) sem_post(&pool->work_finished);
    }
}

static void *run_worker(void *context) {
    os_thread_pool *pool = context;
    // So that a crash handler can report a stack overflow in a task.
    char signal_stack[SIGNAL_STACK_BYTES];
    stack_t previous_stack;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &previous_stack);
    os_set_thread_name(pool->thread_name);
    sem_post(&pool->work_finished);
    for (; !pool->is_stopping; wait_for_semaphore(&pool->work_available)) run_batches(pool, true);
    sigaltstack(&previous_stack, NULL);
    return NULL;
}

// Workers receive only the signals that they cause, and leave the others to the program's threads.
static void start_workers(os_thread_pool *pool) {
    static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < PH_COUNT(fault_signals); i++) sigdelset(&blocked, fault_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pool->owner = getpid();
    os_thread thread;
    while (pool->workers.count + 1 < pool->thread_count &&
           os_thread_start(&thread, run_worker, pool))
        ARRAY_PUSH(pool->workers, thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    for (uint32_t i = 0; i < pool->workers.count; i++) wait_for_semaphore(&pool->work_finished);
}

os_thread_pool *os_thread_pool_create(uint32_t thread_count, const char *thread_name) {
    os_thread_pool *pool = HEAP_NEW(os_thread_pool, 1);
    pool->thread_count = thread_count;
    pool->thread_name = thread_name;
    sem_init(&pool->work_available, false, 0);
    sem_init(&pool->work_finished, false, 0);
    return pool;
}

void os_thread_pool_destroy(os_thread_pool *pool) {
    if (!pool) return;
    const uint32_t worker_count = pool->owner == getpid() ? pool->workers.count : 0;
    pool->is_stopping = true;
    for (uint32_t i = 0; i < worker_count; i++) sem_post(&pool->work_available);
    for (uint32_t i = 0; i < worker_count; i++) os_thread_join(pool->workers.items[i]);
    sem_destroy(&pool->work_available);
    sem_destroy(&pool->work_finished);
    ARRAY_FREE(pool->workers);
    free(pool);
}

void os_thread_pool_run(os_thread_pool *pool, uint32_t count, os_batch_task *task, void *context) {
    if (count == 0) return;
    if (!pool->owner) start_workers(pool);
    const uint32_t even_size = count / (pool->thread_count * BATCHES_PER_THREAD);
    const uint32_t batch_size = PH_MIN(PH_MAX(even_size, 1), MAX_BATCH_SIZE);
    const uint32_t batch_count = (count + batch_size - 1) / batch_size;
    pool->loop = (parallel_loop){.task = task,
                                 .context = context,
                                 .count = count,
                                 .batch_size = batch_size,
                                 .batch_count = batch_count};
    fegetenv(&pool->loop.environment);
    pool->unfinished_count = batch_count;
    pool->unclaimed_count = batch_count;
    for (uint32_t i = 0; i < PH_MIN(pool->workers.count, batch_count - 1); i++)
        sem_post(&pool->work_available);
    run_batches(pool, false);
    for (uint32_t i = 0; i < MAX_POLL_COUNT && pool->unfinished_count > 0; i++) continue;
    wait_for_semaphore(&pool->work_finished);
}
