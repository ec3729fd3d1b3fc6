// Replays history one tick or one journal entry at a time.
#include "core/session/session_state.h"
#include "core/world/world_runtime.h"

#include <playhead/field_history.h>

#include <inttypes.h>

static uint32_t count_entries(const ph_journal *journal, uint64_t tick) {
    return ph_journal_find(journal, tick + 1) - ph_journal_find(journal, tick);
}

ph_history_position ph_session_get_position(const ph_session *session) {
    const journal_position now = session->play.journal.now;
    return (ph_history_position){now.tick, now.entry_offset};
}

ph_history_step ph_session_get_next_step(const ph_session *session) {
    const ph_journal *journal = &session->play.journal;
    const uint64_t tick = journal->now.tick;
    const uint32_t first = ph_journal_find(journal, tick), count = count_entries(journal, tick);
    for (uint32_t offset = journal->now.entry_offset; offset < count; offset++) {
        const ph_entry_kind kind = journal_get_kind(journal, first + offset);
        if (kind != PH_ENTRY_INPUT) return (ph_history_step){{tick, offset + 1}, kind};
    }
    return (ph_history_step){{tick + 1, 0}, PH_ENTRY_INPUT};
}

ph_status ph_session_seek_position(ph_session *session, ph_history_position position,
                                   ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_running(session, err);
    if (status == PH_OK) status = session_check_reachable(session, position.tick, err);
    if (status != PH_OK) return status;
    const uint32_t entry_count = count_entries(&session->play.journal, position.tick);
    const journal_position target = {position.tick, PH_MIN(position.entry_offset, entry_count)};
    session_enter(session, err);
    session_pause(session);
    return session_leave(session, session_seek_position(session, target, false, err));
}

ph_status ph_session_replay_step(ph_session *session, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_running(session, err);
    if (status != PH_OK) return status;
    session_play *play = &session->play;
    const ph_history_step step = ph_session_get_next_step(session);
    if (step.end.tick > play->journal.last_tick)
        return ph_error_set(err, PH_OUT_OF_RANGE, "tick %" PRIu64 " is not recorded",
                            step.end.tick);
    session_enter(session, err);
    session_pause(session);
    if (step.entry_kind == PH_ENTRY_INPUT) {
        play->seeking = true;
        status = session_tick(session, err);
        play->seeking = false;
    } else {
        const journal_position end = {step.end.tick, step.end.entry_offset};
        world_set_silent(play->world, true);
        status = session_catch_up(session, journal_get_index(&play->journal, end), err);
        world_set_silent(play->world, false);
    }
    return session_leave(session, status);
}

void ph_session_pause_after_tick(ph_session *session) { session_pause(session); }

const char *ph_session_get_running_system(const ph_session *session) {
    return session->play.is_changing_level ? NULL : session->play.world->runtime->running_system;
}
