// A panel's cached query to the workbench. The panel requests it while drawing and gets the latest
// result; it is sent again only when its parameters or the world change.
#ifndef PH_CACHED_QUERY_H
#define PH_CACHED_QUERY_H

#include <playhead/workbench.h>

// Initialize with {0}.
typedef struct query {
    const char *method;
    ph_arena params_arena, result_arena;
    ph_value params, result;
    ph_error error; // of the result

    bool is_requested; // since it was last sent
    bool is_new;       // the parameters changed since it was last sent
    bool is_in_flight;
    bool is_current; // the result matches the current parameters
    uint64_t version;
    double sent_at;
} query;

// The result is null until the first reply, and valid until the next pump.
const ph_value *query_request(query *q, ph_command command);
// Sends a requested query if it is new, or if `version` changed and `min_interval_seconds` have
// passed. Returns true if it was sent.
bool query_send(query *q, ph_workbench *workbench, uint64_t version, double min_interval_seconds);
// Forces the next request to be sent, even with the same parameters.
void query_invalidate(query *q);
// Call after the workbench is closed.
void query_free(query *q);

#endif
