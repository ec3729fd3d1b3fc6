// Records a preview of each tick, for the editor to show while its timeline is dragged.
#include "host/host_loop.h"

#include <playhead/content.h>

// The previews take at most this fraction of the history's budget.
enum { BUDGET_DIVISOR = 4 };

static bool is_seek_cancelled(void *context) {
    const preview_ring *ring = context;
    return ring->is_seek_cancelled;
}

void previews_start(host *h) {
    preview_ring *ring = (preview_ring *)((uint8_t *)h->shared + PREVIEW_RING_OFFSET);
    preview_writer_start(&h->previews, ring,
                         ph_session_get_history_budget(h->session) / BUDGET_DIVISOR);
    h->request_state.seek_cancellation = (ph_cancellation){is_seek_cancelled, ring};
}

void previews_add_tick(host *h, const ph_tick_report *report) {
    const uint64_t hash = ph_session_hash(h->session);
    if (!preview_writer_begin_tick(&h->previews, report->tick, hash)) return;
    const ph_scene *revision = ph_session_get_revision(h->session);
    preview_write(&h->previews, ph_session_get_simulated_frame(h->session), hash,
                  revision == h->scene ? 0 : ph_scene_get_id(revision), report->seconds);
    ph_session_set_external_history_size(h->session, preview_writer_get_size(&h->previews));
}
