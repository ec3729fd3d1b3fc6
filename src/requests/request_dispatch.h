// What each request does to a session: the host's during play, and the editor's own while editing.
// protocol/command_rows.h lists the requests and their handlers.
#ifndef PH_REQUEST_DISPATCH_H
#define PH_REQUEST_DISPATCH_H

#include "base/value_literals.h"
#include "protocol/host_messages.h"
#include "requests/outline_query.h"

#include <playhead/scrubbing.h>

// See field_condition.h. Initialize with {0}.
typedef struct pause_condition {
    ph_value params; // of `pause_when`, or null
    bool held;       // after the previous tick
    ph_arena arena, scratch;
} pause_condition;

// State that persists between requests, besides the session.
typedef struct request_state {
    outline outline;
    double speed; // of the clock that a host feeds to its session
    pause_condition pause_condition;
    ph_cancellation seek_cancellation;
    // Serves `globals`. NULL unless this is a host that has loaded a game.
    ph_value (*list_globals)(const ph_value *params, ph_arena *arena);
} request_state;

typedef struct session_request {
    ph_session *session;
    request_state *state;
    const ph_value *params; // as the workbench checked them
    ph_arena *arena;        // for the result
    ph_value result;
    edit_span edits;              // to apply
    edit_span result_edits, undo; // as in host_reply
    ph_error *err;
} session_request;

#define REQUEST(ID, handler, mutation) ph_status handler(session_request *r);
#include "protocol/command_rows.h"

// Whether its row has MUTATES_WORLD.
bool request_changes_world(request_kind kind);
// False for the requests that a host handles itself.
bool request_has_handler(request_kind kind);
// The result lives in `arena`.
host_reply request_run(ph_session *session, request_state *state, const host_request *request,
                       ph_arena *arena);
// Runs one slice of a step, and counts `*remaining_ticks` down: to 0 if the game fails or quits.
host_reply request_run_steps(ph_session *session, uint64_t *remaining_ticks);
// A game that fails is paused on that tick. The status reports it, and the request succeeds.
ph_status request_filter_status(const ph_session *session, ph_status status);

#endif
