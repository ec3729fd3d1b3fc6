// Read-only requests on the world.
#include "requests/request_dispatch.h"

#include "memory/start_changes.h"

ph_status serve_get(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const ph_status status = ph_world_get(world, get_text(r->params, "target"),
                                          get_text(r->params, "key"), r->arena, &r->result);
    if (status != PH_OK) *r->err = *ph_world_error(world);
    return status;
}

ph_status serve_dump(session_request *r) {
    r->result = ph_world_dump(ph_session_world(r->session), r->arena);
    return PH_OK;
}

ph_status serve_events(session_request *r) {
    r->result = ph_world_dump_events(ph_session_world(r->session), r->arena);
    return PH_OK;
}

// Does nothing, but like every reply, its reply is sent after the latest frame.
ph_status serve_frame(session_request *r) {
    (void)r;
    return PH_OK;
}

ph_status serve_as_scene(session_request *r) {
    const char *variable = start_changes_get_variable();
    if (variable[0]) {
        return ph_error_set(r->err, PH_CONFLICT,
                            "`start` sets the static \"%s\", but a saved tick has no statics and "
                            "skips `start`; set it on first use instead, or save a recording",
                            variable);
    }
    r->result = ph_world_as_scene(ph_session_world(r->session), r->arena);
    return PH_OK;
}
