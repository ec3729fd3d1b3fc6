// The session's support for previews that an editor stores.
#include "core/session/session_state.h"
#include "core/world/frame_build.h"

#include <playhead/scrubbing.h>

const ph_frame *ph_session_get_simulated_frame(ph_session *session) {
    if (session->state == PH_EDITING) return ph_session_frame(session);
    const ph_frame *frame = world_get_simulated_frame(session->play.world);
    if (frame) session->frame = NULL;
    return frame;
}

bool ph_journal_has_hash(const ph_journal *journal, uint64_t tick, uint64_t hash) {
    const uint64_t index = tick - journal->first_tick;
    return index < journal->checks.count && journal->checks.items[index] == (uint32_t)hash;
}

size_t ph_session_get_history_budget(const ph_session *session) { return session->history_budget; }

void ph_session_set_external_history_size(ph_session *session, size_t bytes) {
    if (session->state != PH_EDITING) session->play.history.external_bytes = bytes;
}
