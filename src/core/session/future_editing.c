// Changes to the recorded future: discarding, rerunning and restoring it.
#include "core/session/session_state.h"

static void invalidate_future(ph_session *session) {
    session_play *play = &session->play;
    if (!play->amending) journal_assign(&play->replaced, &play->journal);
    play->has_replaced = true;
    const journal_position now = play->journal.now;
    if (session->hooks.outdated)
        session->hooks.outdated(session->hooks.context, now.tick, !play->amending);
    journal_truncate_checks(&play->journal, now.tick);
    play->logged_tick = PH_MIN(play->logged_tick, now.tick);
    const uint32_t retained_count = history_find(&play->history, now) + 1;
    while (play->history.entries.count > retained_count)
        session_remove_keyframe(session, play->history.entries.count - 1);
}

void session_reopen_future(ph_session *session, ph_journal *tail) {
    session_play *play = &session->play;
    if (!play_has_future(play)) return;
    invalidate_future(session);
    play->amending = true;
    journal_truncate(&play->journal, play_cursor(play), tail);
}

static bool is_superseded(const ph_journal *tail, uint32_t index,
                          const ph_journal_entry *inserted) {
    const ph_entry_kind kind = journal_get_kind(tail, index);
    if (kind != PH_ENTRY_FILE || inserted->kind != PH_ENTRY_FILE) return kind == PH_ENTRY_CODE;
    ph_arena arena = {0};
    const bool is_same_file = text_equal(ph_journal_read(tail, index, &arena).name, inserted->name);
    ph_arena_free(&arena);
    return is_same_file;
}

void session_insert(ph_session *session, ph_journal_entry entry) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    ph_journal tail = {0};
    session_reopen_future(session, &tail);
    entry.tick = journal->now.tick;
    journal_append(journal, &entry);
    journal->now.entry_offset++;
    for (uint32_t i = 0; i < tail.marks.count; i++) {
        if (!is_superseded(&tail, i, &entry)) journal_append_from(journal, &tail, i);
    }
    journal_clear(&tail);
    play->loop.stale = true;
}

ph_status session_branch(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    const ph_status status = session_activate_newest(session, err);
    if (status != PH_OK) return status;
    if (play_has_future(play)) {
        session_reopen_future(session, NULL);
        play->journal.last_tick = play->journal.now.tick;
        session_retire_unused(session);
    }
    play->amending = play->loop.enabled = false;
    play->divergence.code = PH_OK;
    return PH_OK;
}

ph_status ph_session_branch(ph_session *session, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_enter(session, err);
    if (status != PH_OK) return status;
    session->play.has_script = session->play.rejects_edits = false;
    if (play_has_future(&session->play)) status = session_pull_future_changes(session, err);
    return session_leave(session, status == PH_OK ? session_branch(session, err) : status);
}

static ph_status restore_future(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    if (!play->has_replaced || play->history.entries.count == 0)
        return ph_error_set(err, PH_MISSING, "no replaced future is kept");
    session_pause(session);
    journal_copy_pins(&play->replaced, &play->journal);
    journal_clear(&play->journal);
    play->journal = play->replaced;
    play->replaced = (ph_journal){0};
    play->has_replaced = play->amending = play->loop.enabled = false;
    play->logged_tick = play->journal.last_tick;
    for (uint32_t i = play->history.entries.count; i-- > 0;) {
        const keyframe_label *label = &play->history.entries.items[i].label;
        if (!journal_leads_to(&play->journal, label->position, label->digest))
            session_remove_keyframe(session, i);
    }
    return session_seek_position(session, play->journal.now, true, err);
}

ph_status ph_session_restore_future(ph_session *session, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_enter(session, err);
    return status != PH_OK ? status : session_leave(session, restore_future(session, err));
}

const ph_journal *ph_session_get_replaced_journal(const ph_session *session) {
    return session->play.has_replaced ? &session->play.replaced : NULL;
}
