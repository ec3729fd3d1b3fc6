// Searches a play's history for a change of a field, or for a condition on it. The change index
// skips ticks that left the field alone. The others are replayed, and the field read after each.
#include "host/field_storage.h"
#include "host/query_worker.h"
#include "requests/field_condition.h"

#include <inttypes.h>

// A seek costs many ticks, so a backward search replays windows that double in length.
enum { MIN_WINDOW_TICKS = 32, MAX_WINDOW_TICKS = 4096 };
// A forward search consults the index at this interval.
enum { SKIP_INTERVAL_TICKS = 16 };

typedef struct history_scan {
    history_query *query;
    uint64_t first_tick, last_tick; // of the history
    ph_value value, previous_value; // after and before the latest step
    ph_status read_status;          // of `value`
    ph_arena value_arena, previous_arena, location_arena;
} history_scan;

static bool is_before(ph_history_position a, ph_history_position b) {
    return a.tick != b.tick ? a.tick < b.tick : a.entry_offset < b.entry_offset;
}

static history_scan begin_scan(history_query *q) {
    const ph_session_status status = ph_session_get_status(q->session);
    // The editor's `last_tick` excludes a tick that crashed, but lags behind a running play.
    const uint64_t last_tick = PH_MAX(get_count_or(q->params, "last_tick", 0), status.tick);
    return (history_scan){.query = q,
                          .first_tick = status.first_tick,
                          .last_tick = PH_MIN(last_tick, status.last_tick)};
}

static void free_scan(history_scan *scan) {
    ph_arena_free(&scan->value_arena);
    ph_arena_free(&scan->previous_arena);
    ph_arena_free(&scan->location_arena);
}

static ph_status read_field(const history_query *q, ph_arena *arena, ph_value *value,
                            ph_error *err) {
    return field_read_value(q->session, get_text(q->params, "target"), get_text(q->params, "key"),
                            arena, value, err);
}

static ph_status read_value(history_scan *scan) {
    const history_query *q = scan->query;
    const ph_arena recycled = scan->previous_arena;
    scan->previous_arena = scan->value_arena;
    scan->previous_value = scan->value;
    scan->value_arena = recycled;
    ph_arena_reset(&scan->value_arena);
    scan->read_status = read_field(q, &scan->value_arena, &scan->value, NULL);
    return scan->read_status;
}

// Call it after a read_value that failed.
static ph_status report_read_error(history_scan *scan) {
    return read_field(scan->query, &scan->value_arena, &scan->value, scan->query->err);
}

static ph_status seek_and_read(history_scan *scan, ph_history_position position) {
    const history_query *q = scan->query;
    if (position.tick < scan->first_tick || position.tick > scan->last_tick) {
        return ph_error_set(q->err, PH_OUT_OF_RANGE,
                            "got tick %" PRIu64 ", expected %" PRIu64 " to %" PRIu64, position.tick,
                            scan->first_tick, scan->last_tick);
    }
    const ph_status status = ph_session_seek_position(q->session, position, q->err);
    if (status == PH_OK) read_value(scan);
    return status;
}

// Counts the ticks next to the current one that are known to have left the field unchanged.
static uint64_t count_unchanged_ticks(history_scan *scan, bool is_backward) {
    const history_query *q = scan->query;
    const ph_history_position now = ph_session_get_position(q->session);
    if (!q->host->changes || scan->read_status != PH_OK || now.entry_offset > 0) return 0;
    ph_arena_reset(&scan->location_arena);
    const uint64_t count = ph_change_index_count_unchanged(
        q->host->changes, q->session,
        storage_locate_field(q->session, q->params, &scan->location_arena),
        is_backward ? now.tick : now.tick + 1, is_backward);
    return PH_MIN(count, is_backward ? now.tick - scan->first_tick : scan->last_tick - now.tick);
}

// Stores the step in `change` if it changed the field.
static ph_status replay_step(history_scan *scan, field_change *change) {
    const history_query *q = scan->query;
    const ph_history_position start = ph_session_get_position(q->session);
    const ph_history_step step = ph_session_get_next_step(q->session);
    const ph_status status = ph_session_replay_step(q->session, q->err);
    if (status != PH_OK) return status;
    read_value(scan);
    if (!change || values_are_identical(&scan->previous_value, &scan->value)) return PH_OK;
    ph_arena_reset(&change->arena);
    change->is_found = true;
    change->start = start;
    change->step = step;
    change->old_value = ph_value_copy(&change->arena, &scan->previous_value);
    change->new_value = ph_value_copy(&change->arena, &scan->value);
    change->location = storage_locate_field(q->session, q->params, &change->arena);
    return PH_OK;
}

// Replays up to `end`, and checks that the field then has the value that the play had.
static ph_status replay_window(history_scan *scan, ph_history_position end,
                               const ph_value *expected, double progress, field_change *change) {
    history_query *q = scan->query;
    ph_status status = PH_OK;
    while (status == PH_OK && !is_before(end, ph_session_get_next_step(q->session).end)) {
        status = replay_step(scan, change);
        query_report_progress(q, progress);
    }
    if (status != PH_OK || values_are_identical(&scan->value, expected)) return status;
    return ph_error_set(q->err, PH_DIVERGED,
                        "a replay gives this field another value at tick %" PRIu64
                        " than the play had; a frame callback, a thread or state that does not "
                        "rewind changed it",
                        end.tick);
}

static ph_status scan_backward(history_scan *scan, field_change *change) {
    history_query *q = scan->query;
    const ph_value expected = ph_value_copy(q->arena, &scan->value);
    ph_history_position end = ph_session_get_position(q->session);
    const double tick_count = (double)(end.tick - scan->first_tick + 1);
    uint64_t unchanged_count = count_unchanged_ticks(scan, true), window_ticks = MIN_WINDOW_TICKS;
    ph_status status = PH_OK;
    while (status == PH_OK && !change->is_found) {
        end.tick -= unchanged_count;
        if (end.tick == scan->first_tick && end.entry_offset == 0) break;
        if (unchanged_count > 0) window_ticks = MIN_WINDOW_TICKS;
        const double progress = 1 - (double)(end.tick - scan->first_tick + 1) / tick_count;
        const ph_history_position start = {
            .tick = end.tick - PH_MIN(window_ticks, end.tick - scan->first_tick)};
        status = seek_and_read(scan, start);
        if (status != PH_OK) break;
        unchanged_count = count_unchanged_ticks(scan, true);
        status = replay_window(scan, end, &expected, progress, change);
        end = start;
        window_ticks = PH_MIN(2 * window_ticks, MAX_WINDOW_TICKS);
    }
    return status;
}

// Replays one step, or skips ticks that leave the field unchanged. `change` may be NULL.
static ph_status advance_scan(history_scan *scan, uint64_t start_tick, field_change *change) {
    const uint64_t tick = ph_session_get_position(scan->query->session).tick;
    query_report_progress(scan->query,
                          (double)(tick - start_tick) / (double)(scan->last_tick - start_tick + 1));
    const uint64_t unchanged_count =
        (tick - start_tick) % SKIP_INTERVAL_TICKS == 0 ? count_unchanged_ticks(scan, false) : 0;
    if (unchanged_count == 0) return replay_step(scan, change);
    return seek_and_read(scan, (ph_history_position){.tick = tick + unchanged_count});
}

static bool has_next_step(const history_scan *scan) {
    return ph_session_get_next_step(scan->query->session).end.tick <= scan->last_tick;
}

static ph_status scan_forward(history_scan *scan, field_change *change) {
    const uint64_t start_tick = ph_session_get_position(scan->query->session).tick;
    ph_status status = PH_OK;
    while (status == PH_OK && !change->is_found && has_next_step(scan))
        status = advance_scan(scan, start_tick, change);
    return status;
}

ph_status query_find_change(history_query *q, bool is_backward, field_change *change) {
    history_scan scan = begin_scan(q);
    ph_status status = PH_OK;
    if (get_value(q->params, "tick").kind == PH_VALUE_NONE) {
        read_value(&scan);
    } else {
        status = seek_and_read(
            &scan, (ph_history_position){get_count_or(q->params, "tick", 0), UINT32_MAX});
    }
    if (status == PH_OK) status = scan.read_status == PH_OK ? PH_OK : report_read_error(&scan);
    *change = (field_change){.old_value = ph_value_copy(q->arena, &scan.value)};
    change->new_value = change->old_value;
    if (status == PH_OK) status = (is_backward ? scan_backward : scan_forward)(&scan, change);
    free_scan(&scan);
    return status;
}

// A condition is tested where a seek stops: after a tick, and before the edits stamped with it.
static ph_status scan_for_condition(history_scan *scan) {
    history_query *q = scan->query;
    // An object may be missing at the shown tick and exist at others, but a key may not.
    ph_status status = read_value(scan) == PH_UNKNOWN_KEY
                           ? report_read_error(scan)
                           : condition_check(q->params, &scan->value, q->err);
    bool has_existed = scan->read_status == PH_OK;
    const uint64_t start_tick = PH_MAX(get_count_or(q->params, "first", 0), scan->first_tick);
    if (status == PH_OK) status = seek_and_read(scan, (ph_history_position){.tick = start_tick});
    for (; status == PH_OK; status = advance_scan(scan, start_tick, NULL)) {
        const ph_history_position now = ph_session_get_position(q->session);
        if (!has_existed && condition_check(q->params, &scan->value, q->err) != PH_OK)
            return q->err->code;
        has_existed |= scan->read_status == PH_OK;
        const bool holds = now.entry_offset == 0 && condition_holds(q->params, &scan->value);
        if (!holds && has_next_step(scan)) continue;
        q->result = TABLE(q->arena, MEMBER("tick", holds ? count_value(now.tick) : (ph_value){0}));
        return has_existed ? PH_OK : report_read_error(scan);
    }
    return status;
}

ph_status query_find_tick(history_query *q) {
    history_scan scan = begin_scan(q);
    const ph_status status = scan_for_condition(&scan);
    free_scan(&scan);
    return status;
}
