// Recomputes stale ticks of the requested tracks, with one replay worker at a time.
#include "base/strings.h"
#include "platform/real_time.h"
#include "workbench/timeline/timeline_model.h"

// Each worker costs the host a fork, so during a drag one runs at least this long before it is
// replaced.
#define MIN_WORKER_SECONDS 0.12

static void set_watch(timeline *t, watch_id id, const char *target, const char *key) {
    watch_expression *g = &t->watches[id];
    if (g->serial ? text_equal(g->target, target) && text_equal(g->key, key) : !target[0]) return;
    free((void *)g->target);
    free((void *)g->key);
    *g = (watch_expression){target[0] ? ++t->last_serial : 0, text_duplicate(target),
                            text_duplicate(key)};
    t->current.tracks[id].count = t->replaced.tracks[id].count = 0;
    t->watching_pid = 0;
}

// Narrows `range` to its first and last invalid ticks in the play. Returns false if it has none.
static bool find_gap(const timeline *t, watch_id id, tick_range *range) {
    const track *k = &t->current.tracks[id];
    range->first = PH_MAX(range->first, t->desc.status->first_tick);
    range->last = PH_MIN(range->last, PH_MIN(t->desc.status->last_tick, PH_MAX_RECORDING_TICKS));
    while (range->first <= range->last && range->first < k->count &&
           k->items[range->first].is_valid)
        range->first++;
    if (range->first > range->last) return false;
    while (range->last < k->count && k->items[range->last].is_valid) range->last--;
    return true;
}

bool replay_is_done(const timeline *t, watch_id id, tick_range range) {
    return !find_gap(t, id, &range);
}

void replay_request(timeline *t, watch_id id, watch_expression watch, tick_range range) {
    if (t->awaited == id) return;
    set_watch(t, id, watch.target, watch.key);
    t->requested[id] = range;
    t->is_requested[id] = watch.target[0] && !replay_is_done(t, id, range);
    if (t->is_requested[id] && !t->worker.watch) os_timer_set(t->wake, 0);
}

void replay_stop(timeline *t) {
    if (t->worker.watch) peer_disconnect(&t->worker);
}

static bool on_worker_message(void *context, const host_message *message) {
    timeline *t = context;
    if (message->kind == MESSAGE_SAMPLES) {
        timeline_add_samples(t, &message->batch, true);
        return true;
    }
    if (t->is_fork_unsafe) return false; // an isolated worker never sends MESSAGE_FORK_UNSAFE
    t->is_fork_unsafe = t->worker_is_stale = true;
    t->replayed_at = 0;
    return true;
}

// Ticks that the worker did not reach, as after a crash, are marked valid and empty until the play
// changes.
static void finish_replay(timeline *t) {
    timeline_changed(t);
    for (watch_id id = 0; id < WATCH_COUNT && !t->worker_is_stale; id++) {
        if (!t->watches[id].serial || t->watches[id].serial != t->replayed_serials[id]) continue;
        for (uint64_t tick = t->replayed.first; tick <= t->replayed.last; tick++) {
            track_point *point = get_point(&t->current.tracks[id], tick);
            if (!point->is_valid) *point = (track_point){.is_valid = true};
        }
    }
}

static void on_worker_disconnect(void *context) {
    timeline *t = context;
    peer_disconnect(&t->worker);
    finish_replay(t);
}

static void start_worker(timeline *t, tick_range range) {
    t->replayed = range;
    t->replayed_at = os_now();
    t->worker_is_stale = false;
    for (watch_id id = 0; id < WATCH_COUNT; id++) t->replayed_serials[id] = t->watches[id].serial;
    int sockets[2];
    if (!os_socket_pair(sockets)) {
        finish_replay(t);
        return;
    }
    const peer_desc desc = {t->desc.loop, FROM_REPLAY_WORKER, .context = t,
                            .on_message = on_worker_message, .on_disconnect = on_worker_disconnect};
    peer_adopt(&t->worker, &desc, sockets[0]);
    if (t->is_fork_unsafe) {
        t->desc.start_isolated_worker(t->desc.context, range, sockets[1]);
    } else {
        supervisor_fork_worker(t->desc.supervisor, MESSAGE(MESSAGE_REPLAY, .replay = range),
                               sockets[1]);
    }
}

// The trail has priority, since a plot may span hours. Returns false if no requested tick is
// invalid.
static bool find_next_gap(timeline *t, watch_id *id, tick_range *gap) {
    for (*id = 0; *id < WATCH_COUNT; ++*id) {
        *gap = t->requested[*id];
        t->is_requested[*id] = t->is_requested[*id] && find_gap(t, *id, gap);
        if (t->is_requested[*id]) return true;
    }
    return false;
}

static bool is_being_replayed(const timeline *t, watch_id id, tick_range gap) {
    return t->worker.watch && !t->worker_is_stale &&
           t->replayed_serials[id] == t->watches[id].serial && t->replayed.first <= gap.first &&
           gap.first <= t->replayed.last;
}

void replay_update(timeline *t) {
    if (!supervisor_get_status(t->desc.supervisor)) return;
    if (t->last_serial > 0 && t->watching_pid != t->desc.status->host_pid) {
        supervisor_send_watches(t->desc.supervisor, t->watches);
        t->watching_pid = t->desc.status->host_pid;
    }
    watch_id id;
    tick_range gap;
    if (!find_next_gap(t, &id, &gap) || is_being_replayed(t, id, gap)) return;
    const double remaining_seconds = t->replayed_at + MIN_WORKER_SECONDS - os_now();
    if (remaining_seconds > 0 && t->awaited == WATCH_COUNT) {
        os_timer_set(t->wake, remaining_seconds);
        return;
    }
    replay_stop(t);
    start_worker(t, gap);
}
