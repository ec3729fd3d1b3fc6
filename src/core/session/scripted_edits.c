// The edit script passed to Play. Each batch enters the journal at its tick, so device input still
// works and a branch loses no batch.
#include "core/session/session_state.h"

#include <inttypes.h>

ph_status session_load_script(ph_session *session, const ph_play_desc *desc, ph_error *err) {
    session_play *play = &session->play;
    play->has_script = desc->edits != NULL;
    play->rejects_edits = (desc->edits || desc->replay) && !desc->edits_branch;
    for (uint32_t i = 0; desc->edits && i < desc->edit_count; i++) {
        const ph_stamped_edits *batch = &desc->edits[i];
        if (i > 0 && batch->tick < batch[-1].tick) {
            return ph_error_set(err, PH_CONFLICT,
                                "the edits for tick %" PRIu64 " follow those for tick %" PRIu64,
                                batch->tick, batch[-1].tick);
        }
        ph_arena_reset(&play->scratch);
        ph_journal_entry entry = make_edit_entry(batch->edits, batch->count, &play->scratch);
        entry.tick = batch->tick;
        journal_append(&play->script, &entry);
    }
    return PH_OK;
}

void session_adopt_replay(ph_session *session, const ph_journal *replay, bool ignore_hashes) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    const ph_journal *script = &play->script;
    journal->last_tick = replay->last_tick;
    journal->foreign_simulation = ignore_hashes ? 0 : replay->foreign_simulation;
    const uint32_t scripted = ph_journal_find(script, replay->last_tick);
    uint32_t next = 0;
    for (uint32_t i = 0; i < replay->marks.count; i++) {
        while (next < scripted && script->marks.items[next].tick <= replay->marks.items[i].tick)
            journal_append_from(journal, script, next++);
        const ph_entry_kind kind = journal_get_kind(replay, i);
        if (kind != PH_ENTRY_CODE && (kind != PH_ENTRY_EDIT || !play->has_script))
            journal_append_from(journal, replay, i);
    }
    while (next < scripted) journal_append_from(journal, script, next++);
    for (uint32_t i = 0; !ignore_hashes && i < replay->checks.count; i++)
        ARRAY_PUSH(journal->checks, replay->checks.items[i]);
}

void session_apply_script(ph_session *session) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    const uint64_t tick = journal->now.tick;
    uint32_t next = ph_journal_find(&play->script, tick);
    for (uint32_t i = ph_journal_find(journal, tick); i < journal->marks.count; i++)
        next += journal_get_kind(journal, i) == PH_ENTRY_EDIT;
    for (; next < ph_journal_find(&play->script, tick + 1); next++) {
        ph_arena_reset(&play->scratch);
        const ph_journal_entry entry = ph_journal_read(&play->script, next, &play->scratch);
        ph_error edit_error;
        if (session_apply_edits(session, &entry, &edit_error) == PH_OK) {
            session_add_pending(session, get_entry_edits(&entry, &play->scratch),
                                entry.value.count);
        } else {
            report_skipped(play->world, "edit", &edit_error);
        }
        session_insert(session, entry);
    }
}

ph_status session_check_editable(const ph_session *session, ph_error *err) {
    const ph_status status = session_check_running(session, err);
    if (status != PH_OK || !session->play.rejects_edits) return status;
    return ph_error_set(err, PH_WRONG_STATE,
                        "this play follows %s; ph_session_branch takes over from it",
                        session->play.has_script ? "a list of edits" : "a recording");
}
