#include "requests/request_dispatch.h"

#include "platform/real_time.h"

// A long step is split into slices of this length, to report progress and to handle Stop.
#define STEP_SLICE_SECONDS 0.02

static const struct {
    ph_status (*handler)(session_request *r);
    mutation_kind mutates;
} requests[REQUEST_COUNT] = {
#define REQUEST(ID, ...) [REQUEST_##ID] = {__VA_ARGS__},
#include "protocol/command_rows.h"
};

bool request_changes_world(request_kind kind) { return requests[kind].mutates == MUTATES_WORLD; }

bool request_has_handler(request_kind kind) { return requests[kind].handler != NULL; }

ph_status request_filter_status(const ph_session *session, ph_status status) {
    return status == PH_GAME_FAILED && ph_session_get_status(session).failure ? PH_OK : status;
}

host_reply request_run(ph_session *session, request_state *state, const host_request *request,
                       ph_arena *arena) {
    host_reply reply = {0};
    session_request r = {.session = session,
                         .state = state,
                         .params = &request->params,
                         .edits = request->edits,
                         .arena = arena,
                         .err = &reply.error};
    const ph_status status = requests[request->kind].handler(&r);
    reply.error.code = request_filter_status(session, status);
    reply.result = r.result;
    reply.edits = r.result_edits;
    reply.undo = r.undo;
    return reply;
}

host_reply request_run_steps(ph_session *session, uint64_t *remaining_ticks) {
    const double end = os_now() + STEP_SLICE_SECONDS;
    host_reply reply = {0};
    do {
        reply.error.code =
            request_filter_status(session, ph_session_step(session, 1, &reply.error));
        const ph_session_status status = ph_session_get_status(session);
        const bool halted = reply.error.code != PH_OK || status.failure || status.quit;
        *remaining_ticks = halted ? 0 : *remaining_ticks - 1;
    } while (*remaining_ticks > 0 && os_now() < end);
    return reply;
}
