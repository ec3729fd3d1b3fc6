// Runs a game's callback on the spans of a component, on the session's threads. A task owns whole
// pages, and so every chunk that it writes.
#include "core/tables/page_refresh.h"
#include "core/world/span_api.h"
#include "core/world/world_memory.h"

enum { POSE_COLUMN_COUNT = 3, COMPONENT_INDEX = POSE_COLUMN_COUNT, SPAN_COLUMN_COUNT };
enum {
    POSE_MASK = PH_SPAN_POSITIONS | PH_SPAN_ROTATIONS | PH_SPAN_SCALES,
    VALID_MASK = POSE_MASK | PH_SPAN_COMPONENTS | PH_SPAN_MATRICES,
};

_Static_assert(PH_SPAN_COMPONENTS == 1 << COMPONENT_INDEX,
               "a ph_span_column is a bit of `columns`");

static const char call[] = "PH_PARALLEL_SPANS";

typedef struct span_job {
    tables *tables;
    store *store;
    const store *previous; // at the start of the tick
    uint32_t columns[SPAN_COLUMN_COUNT];
    uint32_t write_mask;
    ph_span_callback *callback;
    void *context;
    uint32_t first_page;
    bool refreshes_matrices;
    atomic_bool has_non_finite_pose;
} span_job;

typedef struct chunk_id {
    uint32_t column, index;
} chunk_id;

// One thread's range of pages.
typedef struct span_task {
    span_job *job;
    store_reserve reserves[SPAN_COLUMN_COUNT];
    // The chunks of the current page to which only this job has pointers.
    uint32_t exclusive_count;
    chunk_id exclusive_chunks[POSE_COLUMN_COUNT + PH_PAGE_SIZE];
} span_task;

static bool is_written(const span_job *job, uint32_t index) { return job->write_mask >> index & 1; }

static void *open_rows(span_task *task, uint32_t column_index, uint32_t slot) {
    store *s = task->job->store;
    const uint32_t column = task->job->columns[column_index];
    const uint32_t index = store_find(s, column, slot).index;
    if (!store_is_borrowed(s, column, index))
        task->exclusive_chunks[task->exclusive_count++] = (chunk_id){column, index};
    return store_write_reserved(s, column, slot, &task->reserves[column_index]);
}

static void run_span(span_task *task, slot_range span) {
    span_job *job = task->job;
    void *written[SPAN_COLUMN_COUNT] = {0};
    const void *read[SPAN_COLUMN_COUNT];
    for (uint32_t i = 0; i < SPAN_COLUMN_COUNT; i++) {
        if (is_written(job, i)) written[i] = open_rows(task, i, span.first);
        read[i] = store_read(job->store, job->columns[i], span.first);
    }
    const ph_span_arrays arrays = {span.first,
                                   span.count,
                                   {read[0], read[1], read[2], read[3]},
                                   {written[0], written[1], written[2], written[3]}};
    job->callback(&arrays, job->context);
    for (uint32_t i = 0; i < POSE_COLUMN_COUNT; i++) {
        if (written[i] && !span_is_finite(job->store, job->columns[i], span))
            job->has_non_finite_pose = true;
    }
}

// Prefetches the headers that opening the chunks of `page` reads. Queues its components, and the
// blocks that the written chunks will be copied to.
static void prefetch_page(span_task *task, uint32_t page, prefetch_queue *queue) {
    const span_job *job = task->job;
    const uint32_t column = job->columns[COMPONENT_INDEX], slot = page * PH_PAGE_SIZE;
    const store_column *c = job->store->columns.items[column];
    prefetch_queue_add(
        queue, (ph_bytes){store_read(job->store, column, slot), (size_t)c->row_size << c->shift});
    store_prefetch_after(job->store, column + 1, slot - 1);
    __builtin_prefetch(store_get_chunk(job->store, COLUMN_MATRIX, page));
    for (uint32_t i = 0; i < SPAN_COLUMN_COUNT; i++) {
        if (!is_written(job, i)) continue;
        const uint32_t index = store_find(job->store, job->columns[i], slot).index;
        __builtin_prefetch(store_get_chunk(job->store, job->columns[i], index));
        prefetch_queue_add(queue,
                           store_peek_reserve(job->store, job->columns[i], &task->reserves[i]));
    }
}

static void finish_page(span_task *task, uint32_t first_page, uint32_t page, bool has_next_page) {
    const span_job *job = task->job;
    for (uint32_t i = 0; i < task->exclusive_count; i++) {
        const chunk_id chunk = task->exclusive_chunks[i];
        store_seal_chunk(job->store, chunk.column, chunk.index, job->previous);
    }
    task->exclusive_count = 0;
    prefetch_queue upcoming = {0};
    if (has_next_page) prefetch_page(task, page + 1, &upcoming);
    if (!job->refreshes_matrices) return;
    const bool was_borrowed = store_is_borrowed(job->store, COLUMN_MATRIX, page);
    tables_refresh_page(job->tables, first_page, page, has_next_page ? &upcoming : NULL);
    if (!was_borrowed) store_seal_chunk(job->store, COLUMN_MATRIX, page, NULL);
}

static void run_pages(void *context, uint32_t first, uint32_t end) {
    span_job *job = context;
    span_task task = {.job = job};
    const uint32_t column = job->columns[COMPONENT_INDEX];
    const uint32_t first_page = job->first_page + first, end_page = job->first_page + end;
    for (uint32_t page = first_page; page < end_page; page++) {
        const store_chunk *flags = store_get_chunk(job->store, column + 1, page);
        if (!flags) continue;
        for (uint32_t row = 0; row < PH_PAGE_SIZE;) {
            slot_range span = {page * PH_PAGE_SIZE + row, 0};
            if (flags->data[row] & ENABLED)
                span.count = span_measure(job->store, column, span.first);
            if (span.count > 0) run_span(&task, span);
            row += PH_MAX(span.count, 1);
        }
        finish_page(&task, first_page, page, page + 1 < end_page);
    }
    for (uint32_t i = 0; i < SPAN_COLUMN_COUNT; i++)
        store_release_reserve(job->store, job->columns[i], &task.reserves[i]);
}

static ph_status check_spans_movable(ph_world *world, const ph_type *type) {
    ph_status status = PH_OK;
    for (ph_span span = {.type = type};
         status == PH_OK && span_may_have_bodies(world) && ph_span_next(world, &span);)
        status = span_check_movable(world, call, &span);
    return status;
}

// Does the bookkeeping of the writes, which is not thread-safe. Returns the number of pages.
static uint32_t prepare_job(ph_world *world, const ph_type *type, span_job *job) {
    const uint32_t column = job->columns[COMPONENT_INDEX];
    uint32_t end_slot = 0;
    world_flush_edits(world);
    for (ph_span span = {.type = type}; ph_span_next(world, &span);) {
        if (end_slot == 0) job->first_page = span.first_slot / PH_PAGE_SIZE;
        end_slot = span.first_slot + span.count;
        if (job->write_mask & POSE_MASK)
            tables_mark_range_moved(&world->tables, span.first_slot, span.count);
        if (is_written(job, COMPONENT_INDEX)) span_track_components(world, column, &span);
    }
    if (end_slot == 0) return 0;
    for (uint32_t i = 0; i < SPAN_COLUMN_COUNT; i++) {
        if (is_written(job, i)) store_open_rows(job->store, job->columns[i], end_slot);
    }
    job->refreshes_matrices =
        (job->write_mask & PH_SPAN_MATRICES) && tables_begin_page_refreshes(job->tables);
    return (end_slot - 1) / PH_PAGE_SIZE + 1 - job->first_page;
}

// The calling thread gets the rights and the heap of a worker, so that it makes no difference which
// thread runs a span. Returns false if the world rejected a call from the callback.
static bool run_job(ph_world *world, span_job *job, uint32_t page_count) {
    const ph_memory_scope scope = world->runtime->memory_scope;
    const update_context updating = world->updating;
    const ph_status previous_code = world->error.code;
    world_set_memory_scope(world, PH_MEMORY_IDLE, scope.is_external);
    world->access = ACCESS_READ;
    world->updating = (update_context){0};
    world->error.code = PH_OK;
    store_run_parallel(job->store, page_count, run_pages, job);
    const bool is_valid = world->error.code == PH_OK;
    world->error.code = previous_code;
    world->updating = updating;
    world->access = ACCESS_SIMULATE;
    world_set_memory_scope(world, scope.phase, scope.is_external);
    return is_valid;
}

static void schedule_pose_validation(ph_world *world, const ph_type *type, const span_job *job) {
    for (ph_span span = {.type = type}; ph_span_next(world, &span);) {
        for (uint32_t i = 0; i < POSE_COLUMN_COUNT; i++) {
            if (!is_written(job, i)) continue;
            ARRAY_PUSH(world->runtime->borrowed_poses,
                       (borrowed_poses){job->columns[i], span.first_slot, span.count});
        }
    }
}

ph_status ph_span_run_parallel(ph_world *world, const ph_type *type, uint32_t write_mask,
                               ph_span_callback *callback, void *context) {
    if (world_check_writable(world, call) != PH_OK) return world->error.code;
    const uint32_t column = world_get_component_column(world, call, type);
    if (column == NO_COLUMN) return world->error.code;
    if (!callback) return world_fail(world, call, PH_MISSING, "the callback is NULL");
    if (write_mask > VALID_MASK) {
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "got the write_mask %u, expected ph_span_column flags", write_mask);
    }
    if ((write_mask & POSE_MASK) && check_spans_movable(world, type) != PH_OK)
        return world->error.code;

    span_job job = {.tables = &world->tables,
                    .store = &world->tables.store,
                    .previous = &world->runtime->previous.store,
                    .columns = {COLUMN_POSITION, COLUMN_ROTATION, COLUMN_SCALE, column},
                    .write_mask = write_mask,
                    .callback = callback,
                    .context = context};
    const bool is_valid = run_job(world, &job, prepare_job(world, type, &job));
    if (job.refreshes_matrices) tables_refresh_matrices(job.tables);
    if (job.has_non_finite_pose) schedule_pose_validation(world, type, &job);
    if (is_valid) return PH_OK;
    return world_fail(
        world, call, PH_WRONG_STATE,
        "the callback called a function that takes the world, which is not thread-safe");
}
