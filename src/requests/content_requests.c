// The request that tells a play what its files have gained.
#include "requests/request_dispatch.h"

#include <playhead/content.h>

ph_status serve_add_content(session_request *r) {
    const ph_value *unsaved = ph_value_member(r->params, "unsaved");
    if (unsaved) ph_session_set_unsaved_texts(r->session, *unsaved);
    return ph_session_add_content(r->session, get_text(r->params, "level"), r->edits.items,
                                  r->edits.count, r->err);
}
