// Commands that summarize a range of ticks. Each splits it into equal buckets, so that the reply's
// size depends on the screen's width and not on the play's length.
#include "base/qualified_targets.h"
#include "base/queued_entries.h"
#include "base/strings.h"
#include "workbench/play/play_internal.h"
#include "workbench/viewport/overlay_builder.h"

#include <inttypes.h>

typedef struct buckets {
    tick_range range;
    uint64_t size; // in ticks
} buckets;

// Returns false after rejecting the job.
static bool read_buckets(const ph_workbench *workbench, command_job *job, buckets *b) {
    const ph_workbench_status *status = &workbench->status;
    const uint64_t first = get_count_or(&job->params, "first", 0);
    const uint64_t last = get_count_or(&job->params, "last", UINT64_MAX);
    if (first > last) {
        job_reject(job, PH_OUT_OF_RANGE, "expected `first` to be at most `last`");
        return false;
    }
    b->range.first = PH_MIN(PH_MAX(first, status->first_tick), status->last_tick);
    b->range.last = PH_MAX(PH_MIN(last, status->last_tick), b->range.first);
    b->size = (b->range.last - b->range.first) / get_count_or(&job->params, "buckets", 1) + 1;
    return true;
}

// Buckets start at multiples of their size, so that their bounds are stable while the range moves.
static tick_range get_bucket(const buckets *b, uint64_t tick) {
    PH_ASSERT(b->size > 0);
    return (tick_range){tick, PH_MIN(tick - tick % b->size + b->size - 1, b->range.last)};
}

#define FOR_EACH_BUCKET(b, bucket)                                                                 \
    for (tick_range bucket = get_bucket(b, (b)->range.first); (bucket).first <= (b)->range.last;   \
         (bucket) = get_bucket(b, (bucket).last + 1))

// Marks

typedef struct mark {
    const char *kind;
    uint64_t tick, count;
    const char *text;
} mark;

static void add_mark(value_list *marks, mark m, ph_arena *arena) {
    if (m.count == 0) return;
    ARRAY_PUSH(*marks,
               TABLE(arena, MEMBER("kind", ph_value_text(m.kind)),
                     MEMBER("tick", count_value(m.tick)), MEMBER("count", count_value(m.count)),
                     MEMBER("text", ph_value_text(m.text))));
}

static const char *describe_entry(const ph_journal_entry *entry, ph_arena *arena) {
    const ph_value *value = &entry->value;
    switch (entry->kind) {
    case PH_ENTRY_INPUT: {
        const double x = get_number_or(value, "0", 0), y = get_number_or(value, "1", 0);
        return y != 0 ? ph_arena_format(arena, "%s = [%.3g, %.3g]", entry->name, x, y)
                      : ph_arena_format(arena, "%s = %.3g", entry->name, x);
    }
    case PH_ENTRY_SPAWN: return ph_arena_format(arena, "spawn %s", get_text(value, "name"));
    case PH_ENTRY_DESTROY:
        return ph_arena_format(arena, "%s %s", is_cancellation(entry) ? "cancel" : "destroy",
                               entry->name);
    case PH_ENTRY_EDIT:
        return ph_arena_format(arena, "%s %s", strip_level(get_text(value, "0.0")),
                               get_text(value, "0.1"));
    case PH_ENTRY_CODE: return ph_arena_format(arena, "generation %" PRId64, value->integer);
    case PH_ENTRY_CONTENT: return "new content";
    default: return entry->name;
    }
}

static void add_entry_marks(value_list *marks, const ph_journal *journal, tick_range bucket,
                            ph_arena *arena) {
    mark input = {.kind = "input"}, edit = {.kind = "edit"}, reload = {.kind = "reload"};
    mark *const of_kind[PH_ENTRY_KIND_COUNT] = {
        [PH_ENTRY_INPUT] = &input,   [PH_ENTRY_SPAWN] = &edit,  [PH_ENTRY_DESTROY] = &edit,
        [PH_ENTRY_EDIT] = &edit,     [PH_ENTRY_FILE] = &reload, [PH_ENTRY_CODE] = &reload,
        [PH_ENTRY_CONTENT] = &reload};
    const uint32_t end = ph_journal_find(journal, bucket.last + 1);
    for (uint32_t i = ph_journal_find(journal, bucket.first); i < end; i++) {
        mark *m = of_kind[ph_journal_read(journal, i, NULL).kind];
        if (!m || m->count++ > 0) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, arena);
        m->tick = entry.tick;
        m->text = describe_entry(&entry, arena);
    }
    add_mark(marks, input, arena);
    add_mark(marks, edit, arena);
    add_mark(marks, reload, arena);
}

static void add_summary_marks(value_list *marks, const timeline *t, tick_range bucket,
                              ph_arena *arena) {
    static const char *const log_kinds[] = {
        [PH_INFO] = "log", [PH_WARNING] = "warning", [PH_ERROR] = "error"};
    mark event = {.kind = "event", .text = ""}, logged = {0};
    const tick_summary *most_severe = NULL;
    for (uint64_t tick = bucket.first; tick <= bucket.last && tick < t->current.ticks.count;
         tick++) {
        const tick_summary *summary = &t->current.ticks.items[tick];
        if (event.count == 0) event.tick = tick;
        event.count += summary->events;
        logged.count += summary->log_line > 0;
        if (!summary->log_line || (most_severe && most_severe->severity >= summary->severity))
            continue;
        most_severe = summary;
        logged.tick = tick;
    }
    add_mark(marks, event, arena);
    if (!most_severe) return;
    const ph_log_line *line = log_line(t->desc.log, t->first_log_line + most_severe->log_line - 1);
    logged.kind = log_kinds[most_severe->severity];
    logged.text = line ? line->text : "";
    add_mark(marks, logged, arena);
}

static void add_annotation_marks(value_list *marks, const char *kind,
                                 const annotation_list *annotations, tick_range range,
                                 ph_arena *arena) {
    for (uint32_t i = annotation_find(annotations, range.first);
         i < annotation_find(annotations, range.last + 1); i++)
        add_mark(marks, (mark){kind, annotations->items[i].tick, 1, annotations->items[i].text},
                 arena);
}

void handle_marks(ph_workbench *workbench, command_job *job) {
    buckets b;
    if (!read_buckets(workbench, job, &b)) return;
    const timeline_branch *c = &workbench->play->timeline.current;
    const ph_journal *journal = supervisor_get_journal(workbench->supervisor);
    value_list marks = {0};
    FOR_EACH_BUCKET(&b, bucket) {
        add_entry_marks(&marks, journal, bucket, &job->arena);
        add_summary_marks(&marks, &workbench->play->timeline, bucket, &job->arena);
    }
    add_annotation_marks(&marks, "crash", &c->faults, b.range, &job->arena);
    add_annotation_marks(&marks, "bookmark", &c->bookmarks, b.range, &job->arena);
    job_succeed(job, list_finish(&marks, &job->arena));
}

// Costs

void handle_costs(ph_workbench *workbench, command_job *job) {
    buckets b;
    if (!read_buckets(workbench, job, &b)) return;
    const timeline_branch *c = &workbench->play->timeline.current;
    value_list ticks = {0}, seconds = {0};
    FOR_EACH_BUCKET(&b, bucket) {
        uint64_t worst = bucket.first;
        for (uint64_t tick = worst; tick <= bucket.last && tick < c->ticks.count; tick++) {
            if (c->ticks.items[tick].seconds > c->ticks.items[worst].seconds) worst = tick;
        }
        if (worst >= c->ticks.count || c->ticks.items[worst].seconds <= 0) continue;
        ARRAY_PUSH(ticks, count_value(worst));
        ARRAY_PUSH(seconds, ph_value_number((double)c->ticks.items[worst].seconds));
    }
    job_succeed(job, TABLE(&job->arena, MEMBER("bucket", count_value(b.size)),
                           MEMBER("ticks", list_finish(&ticks, &job->arena)),
                           MEMBER("seconds", list_finish(&seconds, &job->arena))));
}

static ph_value costs_to_value(const timeline *t, const tick_summary *summary, cost_group group,
                               ph_arena *arena) {
    value_list costs = {0};
    for (uint32_t i = 0; i < SLOWEST_COST_COUNT; i++) {
        const cost_share cost = summary->costs.slowest[group][i];
        if (cost.share == 0 || cost.name_index >= t->cost_names.count) continue;
        const char *name = t->cost_names.items[cost.name_index].text;
        const float seconds = summary->seconds * (float)cost.share / WHOLE_TICK_SHARE;
        ARRAY_PUSH(costs, TABLE(arena, MEMBER("name", ph_value_text(name)),
                                MEMBER("seconds", ph_value_float(seconds))));
    }
    return list_finish(&costs, arena);
}

void handle_tick_cost(ph_workbench *workbench, command_job *job) {
    const timeline *t = &workbench->play->timeline;
    const uint64_t tick = get_count_or(&job->params, "tick", workbench->status.tick);
    if (tick >= t->current.ticks.count || t->current.ticks.items[tick].seconds <= 0) {
        job_reject_key(job, "tick", PH_MISSING,
                       "tick %" PRIu64 " has no cost, since this play has not run it", tick);
        return;
    }
    const tick_summary *summary = &t->current.ticks.items[tick];
    ph_arena *arena = &job->arena;
    job_succeed(job,
                TABLE(arena, MEMBER("tick", count_value(tick)),
                      MEMBER("seconds", ph_value_float(summary->seconds)),
                      MEMBER("systems", costs_to_value(t, summary, COSTS_BY_SYSTEM, arena)),
                      MEMBER("behaviours", costs_to_value(t, summary, COSTS_BY_BEHAVIOUR, arena))));
}

// Plots and trails

static ph_value sample_to_value(const watch_value *r, ph_arena *arena) {
    if (r->count == 0) return (ph_value){0};
    return r->count == 1 ? ph_value_float(r->axes[0]) : ph_value_floats(arena, r->axes, r->count);
}

// Finds the ticks of each axis's minimum and maximum in `bucket`, so that no spike is lost.
static void find_extremes(const track *k, tick_range bucket, uint64_t extremes[MAX_AXES][2]) {
    for (uint32_t axis = 0; axis < MAX_AXES; axis++) {
        uint64_t *min_tick = &extremes[axis][0], *max_tick = &extremes[axis][1];
        *min_tick = *max_tick = UINT64_MAX;
        for (uint64_t tick = bucket.first; tick <= bucket.last; tick++) {
            if (axis >= k->items[tick].reading.count) continue;
            const float number = k->items[tick].reading.axes[axis];
            if (*min_tick == UINT64_MAX) *min_tick = *max_tick = tick;
            if (number < k->items[*min_tick].reading.axes[axis]) *min_tick = tick;
            if (number > k->items[*max_tick].reading.axes[axis]) *max_tick = tick;
        }
    }
}

// A bucket without a number yields null.
static ph_value series_to_value(const track *k, buckets b, ph_arena *arena) {
    value_list ticks = {0}, values = {0};
    b.range.last = PH_MIN(b.range.last, PH_MAX(k->count, 1) - 1);
    FOR_EACH_BUCKET(&b, bucket) {
        if (k->count == 0) break;
        uint64_t extremes[MAX_AXES][2];
        find_extremes(k, bucket, extremes);
        for (uint64_t tick = bucket.first; tick <= bucket.last; tick++) {
            bool is_included = extremes[0][0] == UINT64_MAX && tick == bucket.first;
            for (uint32_t axis = 0; axis < MAX_AXES; axis++)
                is_included |= extremes[axis][0] == tick || extremes[axis][1] == tick;
            if (!is_included) continue;
            ARRAY_PUSH(ticks, count_value(tick));
            ARRAY_PUSH(values, sample_to_value(&k->items[tick].reading, arena));
        }
    }
    return TABLE(arena, MEMBER("ticks", list_finish(&ticks, arena)),
                 MEMBER("values", list_finish(&values, arena)));
}

static bool has_number(const ph_value *series) {
    const ph_value values = get_array(series, "values");
    for (uint32_t i = 0; i < values.count; i++) {
        if (values.items[i].kind != PH_VALUE_NONE) return true;
    }
    return false;
}

static void reply_track(ph_workbench *workbench, command_job *job, watch_id id) {
    const timeline *t = &workbench->play->timeline;
    buckets b;
    if (!read_buckets(workbench, job, &b)) return;
    // The play may have advanced since the request.
    b.range = t->requested[id];
    const ph_value series = series_to_value(&t->current.tracks[id], b, &job->arena);
    const bool is_complete = replay_is_done(t, id, b.range);
    if (is_complete && !has_number(&series)) {
        job_reject(job, PH_MISSING,
                   "%.120s has no number at \"%.120s\" in ticks %" PRIu64 " to %" PRIu64,
                   t->watches[id].target, t->watches[id].key, b.range.first, b.range.last);
        return;
    }
    b.range.first = PH_MAX(b.range.first, t->branch_tick);
    job_succeed(job,
                TABLE(&job->arena, MEMBER("ticks", get_value(&series, "ticks")),
                      MEMBER("values", get_value(&series, "values")),
                      MEMBER("complete", ph_value_bool(is_complete)),
                      MEMBER("old", series_to_value(&t->replaced.tracks[id], b, &job->arena))));
}

void play_update_track_job(play *p) {
    timeline *t = &p->timeline;
    if (!p->track_job || !replay_is_done(t, t->awaited, t->requested[t->awaited])) return;
    reply_track(p->workbench, job_detach(&p->track_job), t->awaited);
    t->awaited = WATCH_COUNT;
}

static void run_track(ph_workbench *workbench, command_job *job, watch_id id,
                      watch_expression requested) {
    buckets b;
    if (!read_buckets(workbench, job, &b)) return;
    if (!requested.target[0]) {
        job_reject(job, PH_MISSING,
                   id == WATCH_PLOT ? "the target is empty" : "select an object first");
        return;
    }
    play *p = workbench->play;
    replay_request(&p->timeline, id, requested, b.range);
    if (get_bool(&job->params, "wait") && p->timeline.is_requested[id]) {
        p->track_job = job;
        p->timeline.awaited = id;
    } else {
        reply_track(workbench, job, id);
    }
}

void handle_plot(ph_workbench *workbench, command_job *job) {
    if (!job_check_key(job)) return;
    run_track(workbench, job, WATCH_PLOT,
              (watch_expression){.target = get_text(&job->params, "target"),
                                 get_text(&job->params, "key")});
}

void handle_trail(ph_workbench *workbench, command_job *job) {
    run_track(workbench, job, WATCH_TRAIL, trail_get_watch(workbench));
}
