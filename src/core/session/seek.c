// Seeking: restores a keyframe, then replays the journal.
#include "core/session/session_state.h"

#include <playhead/scrubbing.h>

#include <inttypes.h>

// Restores the latest decodable keyframe at or before `target`. Removes corrupt ones.
static ph_status restore_nearest_keyframe(ph_session *session, journal_position target,
                                          ph_error *err) {
    history *h = &session->play.history;
    ph_status status = ph_error_set(err, PH_MISSING, "no keyframe is left to start from");
    while (h->entries.count > 0) {
        // The first keyframe may follow a reload on its tick whose old code is unloaded.
        const uint32_t found = history_find(h, target);
        const uint32_t index = found == NO_KEYFRAME ? 0 : found;
        if (h->entries.items[index].label.position.tick > target.tick) break;
        status = session_decode_keyframe(session, index, err);
        if (status == PH_OK)
            return session_restore_keyframe(session, h->entries.items[index].keyframe, err);
        if (status != PH_MALFORMED) break;
        session_remove_keyframe(session, index);
    }
    return status;
}

static ph_status seek_position(ph_session *session, journal_position target, bool force_restore,
                               ph_cancellation cancellation, ph_error *err) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    const uint32_t nearest = history_find(&play->history, target);
    const bool can_run_forward =
        !force_restore && play->divergence.code == PH_OK && nearest != NO_KEYFRAME &&
        !position_is_before(target, journal->now) &&
        !position_is_before(journal->now, play->history.entries.items[nearest].label.position);
    ph_status status = can_run_forward ? PH_OK : restore_nearest_keyframe(session, target, err);
    play->seeking = true;
    while (status == PH_OK && journal->now.tick < target.tick) {
        if (cancellation.is_requested && cancellation.is_requested(cancellation.context)) {
            target = journal->now;
            break;
        }
        status = session_tick(session, err);
    }
    play->seeking = false;
    world_set_silent(play->world, true);
    const uint32_t end =
        PH_MIN(journal_get_index(journal, target), ph_journal_find(journal, target.tick + 1));
    if (status == PH_OK) status = session_catch_up(session, end, err);
    world_set_silent(play->world, false);
    world_restart_interpolation(play->world);
    session_cut(session);
    return status;
}

ph_status session_seek_position(ph_session *session, journal_position target, bool force_restore,
                                ph_error *err) {
    return seek_position(session, target, force_restore, (ph_cancellation){0}, err);
}

ph_status session_check_reachable(const ph_session *session, uint64_t tick, ph_error *err) {
    if (session->history_budget == 0)
        return ph_error_set(err, PH_UNAVAILABLE, "this session keeps no history");
    const uint64_t first = session_get_first_tick(session);
    const uint64_t last = session->play.journal.last_tick;
    if (tick >= first && tick <= last) return PH_OK;
    return ph_error_set(err, PH_OUT_OF_RANGE,
                        "got tick %" PRIu64 ", expected %" PRIu64 " to %" PRIu64, tick, first,
                        last);
}

ph_status ph_session_seek(ph_session *session, uint64_t tick, ph_error *err) {
    return ph_session_seek_cancellable(session, tick, (ph_cancellation){0}, err);
}

ph_status ph_session_seek_cancellable(ph_session *session, uint64_t tick,
                                      ph_cancellation cancellation, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_running(session, err);
    if (status == PH_OK) status = session_check_reachable(session, tick, err);
    if (status != PH_OK) return status;
    session_enter(session, err);
    session_pause(session);
    session->speaker.count = 0;
    session_loop *loop = &session->play.loop;
    loop->enabled &= tick >= loop->first && tick <= loop->last;
    session->play.amending &= loop->enabled;
    return session_leave(session, seek_position(session, (journal_position){.tick = tick}, false,
                                                cancellation, err));
}
