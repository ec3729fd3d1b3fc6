// A query worker answers one question about a play's history, in a copy of the play.
#ifndef PH_QUERY_WORKER_H
#define PH_QUERY_WORKER_H

#include "host/host_loop.h"

typedef struct history_query {
    host *host;
    ph_session *session;    // a paused clone, at first at the shown position
    const ph_value *params; // of the command, with its "method" and the play's "last_tick"
    ph_arena *arena;
    ph_value result;
    ph_error *err;

    os_channel *channel;
    double reported_at;
} history_query;

// query_worker.c

// These take the socket that is attached to the current message.
void query_fork_worker(host *h, const ph_value *params);
// For a host that has run no game code. `play` describes the backup to restore.
_Noreturn void query_run_isolated(host *h, const ph_value *play);

// Call often: it restarts the worker's timeout, and exits if the query was cancelled.
void query_report_progress(history_query *q, double fraction);
// Only for a query that goes on after its result, and then exits by itself.
void query_send_reply(history_query *q, ph_status status);

// history_scan.c

// A step of history that changed the field in the query's `target` and `key`.
typedef struct field_change {
    bool is_found;
    ph_history_position start;
    ph_history_step step;
    ph_value old_value, new_value;     // null where the field does not exist
    const ph_field_location *location; // after the step
    ph_arena arena;
} field_change;

// Finds the nearest change before or after the query's `tick`, by default the shown position.
ph_status query_find_change(history_query *q, bool is_backward, field_change *change);
ph_status query_find_tick(history_query *q);

// write_search.c

ph_status query_last_write(history_query *q);
ph_status query_next_write(history_query *q);
// Finds the last write, and runs its tick up to it. `on_write` is called in a signal handler just
// after the write, with no watchpoint left. Fails if no instruction made the change.
ph_status query_run_to_write(history_query *q,
                             void (*on_write)(void *context, uintptr_t program_counter),
                             void *context);

// run_comparison.c and debug_copy.c

ph_status query_compare(history_query *q);
ph_status query_debug_tick(history_query *q);

#endif
