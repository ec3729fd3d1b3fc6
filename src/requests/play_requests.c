// Requests that control a play and move it through its history.
#include "requests/request_dispatch.h"

#include <playhead/history.h>

ph_status serve_pause(session_request *r) { return ph_session_pause(r->session, r->err); }

ph_status serve_resume(session_request *r) { return ph_session_resume(r->session, r->err); }

ph_status serve_step(session_request *r) {
    return ph_session_step(r->session, get_count_or(r->params, "ticks", 1), r->err);
}

ph_status serve_input(session_request *r) {
    return ph_session_set_player_input(r->session, (uint32_t)get_count_or(r->params, "player", 0),
                                       get_text(r->params, "action"), get_value(r->params, "value"),
                                       r->err);
}

ph_status serve_speed(session_request *r) {
    r->state->speed = get_number_or(r->params, "speed", 0);
    return PH_OK;
}

ph_status serve_seek(session_request *r) {
    const ph_status status = ph_session_seek_cancellable(
        r->session, get_count_or(r->params, "tick", 0), r->state->seek_cancellation, r->err);
    if (status == PH_OUT_OF_RANGE) ph_error_locate(r->err, NULL, (ph_place){0}, "tick");
    return status;
}

// Computed in the host, since the editor's tick lags while the game plays.
ph_status serve_step_back(session_request *r) {
    const ph_session_status status = ph_session_get_status(r->session);
    const uint64_t ticks =
        PH_MIN(get_count_or(r->params, "ticks", 1), status.tick - status.first_tick);
    return ph_session_seek(r->session, status.tick - ticks, r->err);
}

ph_status serve_branch(session_request *r) { return ph_session_branch(r->session, r->err); }

ph_status serve_restore_future(session_request *r) {
    return ph_session_restore_future(r->session, r->err);
}

ph_status serve_loop(session_request *r) {
    return ph_session_loop(r->session, get_count_or(r->params, "first", 0),
                           get_count_or(r->params, "last", 0), r->err);
}

ph_status serve_end_loop(session_request *r) {
    ph_session_end_loop(r->session);
    return PH_OK;
}
