#include "workbench/timeline/timeline_model.h"
#include "base/strings.h"

#include <inttypes.h>

// Appends zeroed items until `index` is valid.
#define ARRAY_EXTEND(array, index)                                                                 \
    while ((array).count <= (index)) ARRAY_PUSH(array, (__typeof__(*(array).items)){0})

#define ARRAY_ASSIGN(array, source)                                                                \
    for ((array).count = 0; (array).count < (source).count;)                                       \
    ARRAY_PUSH(array, (source).items[(array).count])

track_point *get_point(track *t, uint64_t tick) {
    if (tick > PH_MAX_RECORDING_TICKS) return NULL;
    ARRAY_EXTEND(*t, tick);
    return &t->items[tick];
}

static tick_summary *get_summary(timeline_branch *c, uint64_t tick) {
    if (tick > PH_MAX_RECORDING_TICKS) return NULL;
    ARRAY_EXTEND(c->ticks, tick);
    return &c->ticks.items[tick];
}

uint32_t annotation_find(const annotation_list *annotations, uint64_t tick) {
    uint32_t index = 0;
    while (index < annotations->count && annotations->items[index].tick < tick) index++;
    return index;
}

void annotation_set(annotation_list *annotations, uint64_t tick, const char *text) {
    const uint32_t index = annotation_find(annotations, tick);
    if (index == annotations->count || annotations->items[index].tick != tick)
        ARRAY_INSERT(*annotations, index, (annotation){.tick = tick});
    TEXT_COPY(annotations->items[index].text, text);
}

static void branch_assign(timeline_branch *c, const timeline_branch *source) {
    ARRAY_ASSIGN(c->ticks, source->ticks);
    for (watch_id id = 0; id < WATCH_COUNT; id++) ARRAY_ASSIGN(c->tracks[id], source->tracks[id]);
    ARRAY_ASSIGN(c->bookmarks, source->bookmarks);
    ARRAY_ASSIGN(c->faults, source->faults);
}

static void branch_free(timeline_branch *c) {
    ARRAY_FREE(c->ticks);
    for (watch_id id = 0; id < WATCH_COUNT; id++) ARRAY_FREE(c->tracks[id]);
    ARRAY_FREE(c->bookmarks);
    ARRAY_FREE(c->faults);
}

void timeline_changed(timeline *t) {
    t->desc.status->timeline_serial++;
    t->has_changed = true;
}

// From the host

static void index_log_lines(timeline *t) {
    for (; t->log_end < t->desc.log->end; t->log_end++) {
        const ph_log_line *line = log_line(t->desc.log, t->log_end);
        if (!line || line->source != PH_FROM_GAME) continue;
        tick_summary *summary = get_summary(&t->current, line->tick);
        if (!summary || (summary->log_line && summary->severity >= line->severity)) continue;
        summary->log_line = (uint32_t)(t->log_end - t->first_log_line + 1);
        summary->severity = (uint8_t)line->severity;
    }
}

// `name_indices` maps each of the batch's cost names to the timeline's.
static void set_costs(tick_summary *summary, const tick_sample *sample,
                      const uint16_t *name_indices, uint32_t name_count) {
    summary->seconds = sample->seconds;
    for (cost_group group = 0; group < COST_GROUP_COUNT; group++) {
        for (uint32_t i = 0; i < SLOWEST_COST_COUNT; i++) {
            const cost_share cost = sample->costs.slowest[group][i];
            if (cost.name_index >= name_count) continue;
            summary->costs.slowest[group][i] =
                (cost_share){name_indices[cost.name_index], cost.share};
        }
    }
}

// During a loop, the host may still be on a pass older than a replay worker's results.
static void add_sample(timeline *t, const sample_batch *batch, const tick_sample *sample,
                       const uint16_t *name_indices, bool is_replayed) {
    const bool is_current = !is_replayed || !t->worker_is_stale;
    tick_summary *summary = get_summary(&t->current, sample->tick);
    if (!summary) return;
    if (is_current) summary->events = (uint16_t)PH_MIN(sample->events, UINT16_MAX);
    if (!is_replayed) {
        if (summary->seconds <= 0)
            set_costs(summary, sample, name_indices, batch->cost_names.count);
        if (sample->tick == t->fatal_tick) t->fatal_tick = 0;
    }
    for (watch_id id = 0; id < WATCH_COUNT; id++) {
        if (!t->watches[id].serial || batch->serials[id] != t->watches[id].serial) continue;
        track_point *point = get_point(&t->current.tracks[id], sample->tick);
        if (!point->is_valid || (is_replayed && is_current))
            *point = (track_point){sample->values[id], is_current};
    }
}

void timeline_add_samples(timeline *t, const sample_batch *batch, bool is_replayed) {
    uint16_t name_indices[MAX_COST_NAMES];
    for (uint32_t i = 0; i < batch->cost_names.count; i++)
        name_indices[i] = cost_names_intern(&t->cost_names, batch->cost_names.items[i].text);
    for (uint32_t i = 0; i < batch->samples.count; i++)
        add_sample(t, batch, &batch->samples.items[i], name_indices, is_replayed);
    if (is_replayed) timeline_changed(t);
}

// Stale values stay visible until new ones replace them.
void timeline_invalidate(timeline *t, tick_invalidation invalidation) {
    const ph_workbench_status *status = t->desc.status;
    index_log_lines(t);
    timeline_branch *c = &t->current;
    if (invalidation.is_new) branch_assign(&t->replaced, c);
    const uint64_t shared =
        status->looping ? PH_MIN(invalidation.tick, status->loop_first) : invalidation.tick;
    t->branch_tick = invalidation.is_new ? shared : PH_MIN(shared, t->branch_tick);
    c->ticks.count = (uint32_t)PH_MIN(c->ticks.count, invalidation.tick + 1);
    c->faults.count = annotation_find(&c->faults, invalidation.tick);
    for (track *k = c->tracks; k != c->tracks + WATCH_COUNT; k++) {
        for (uint64_t tick = shared + 1; tick < k->count; tick++) k->items[tick].is_valid = false;
    }
    t->fatal_tick = 0;
    t->worker_is_stale = true;
    timeline_changed(t);
}

// The fault is marked at the current tick, which after a crash is the last completed one.
static void record_fault(timeline *t) {
    const ph_workbench_status *status = t->desc.status;
    const ph_fault *fault = &status->fault;
    const bool is_new = fault->kind != PH_FAULT_NONE && !t->shows_fault;
    t->shows_fault = fault->kind != PH_FAULT_NONE;
    if (!t->shows_fault) return;
    const ph_journal_info info = ph_journal_get_info(supervisor_get_journal(t->desc.supervisor));
    const bool is_unfinished = info.first_tick + info.hashed_ticks == status->last_tick;
    // An edit or a reload also removes the hashes of later ticks, but those stay reachable.
    const bool died_in_last_tick = fault->tick == status->last_tick && !status->looping;
    if (is_unfinished && died_in_last_tick && status->last_tick == status->tick + 1)
        t->fatal_tick = status->last_tick;
    if (!is_new) return;
    char text[sizeof(annotation){0}.text];
    text_format(text, sizeof text, "tick %" PRIu64 ": %s", fault->tick, fault->message);
    annotation_set(&t->current.faults, status->tick, text);
    timeline_changed(t);
}

void timeline_on_report(timeline *t) {
    ph_workbench_status *status = t->desc.status;
    index_log_lines(t);
    record_fault(t);
    annotation_list *bookmarks = &t->current.bookmarks;
    bookmarks->count = annotation_find(bookmarks, status->last_tick + 1);
    if (t->fatal_tick && t->fatal_tick == status->last_tick) status->last_tick--;
}

void timeline_restore(timeline *t) {
    index_log_lines(t);
    const timeline_branch abandoned = t->current;
    t->current = t->replaced;
    t->replaced = abandoned;
    for (uint32_t i = 0; i < annotation_find(&abandoned.bookmarks, t->branch_tick + 1); i++) {
        const annotation *shared = &abandoned.bookmarks.items[i];
        annotation_set(&t->current.bookmarks, shared->tick, shared->text);
    }
    t->worker_is_stale = true;
    timeline_changed(t);
}

// Lifetime

// The timer only wakes the event loop.
static void on_wake(void *context) { (void)context; }

void timeline_init(timeline *t, const timeline_desc *desc) {
    *t = (timeline){*desc, .first_log_line = desc->log->end, .log_end = desc->log->end,
                    .awaited = WATCH_COUNT, .wake = os_timer_create(desc->loop, on_wake, NULL)};
}

void timeline_free(timeline *t) {
    replay_stop(t);
    os_timer_destroy(&t->wake);
    branch_free(&t->current);
    branch_free(&t->replaced);
    ARRAY_FREE(t->cost_names);
    for (watch_id id = 0; id < WATCH_COUNT; id++) {
        free((void *)t->watches[id].target);
        free((void *)t->watches[id].key);
    }
}
