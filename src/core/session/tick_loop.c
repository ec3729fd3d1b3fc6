// Looping a range of ticks through the newest code and values.
#include "core/session/session_state.h"

#include "base/qualified_targets.h"

#include <inttypes.h>

// A batch that only sets values can move to any tick, unlike one that creates or removes.
static bool sets_values(const ph_journal_entry *entry) {
    bool only_sets = entry->kind == PH_ENTRY_EDIT;
    for (uint32_t i = 0; only_sets && i < entry->value.count; i++) {
        const ph_value *parts = entry->value.items[i].items;
        only_sets = parts[1].text[0] && parts[2].kind != PH_VALUE_NONE;
    }
    return only_sets;
}

// session_activate_newest supersedes these.
static bool activates_newer_version(ph_entry_kind kind) {
    return kind == PH_ENTRY_CODE || kind == PH_ENTRY_FILE || kind == PH_ENTRY_CONTENT;
}

static bool sets_same_keys(const ph_journal_entry *a, const ph_journal_entry *b) {
    bool same = a->value.count == b->value.count && text_equal(a->name, b->name);
    for (uint32_t i = 0; same && i < a->value.count; i++) {
        const ph_value *x = a->value.items[i].items;
        const ph_value *y = b->value.items[i].items;
        same = text_equal(x[0].text, y[0].text) && text_equal(x[1].text, y[1].text) &&
               x[2].kind != PH_VALUE_TABLE;
    }
    return same;
}

static bool has_later_values(session_play *play) {
    const ph_journal *journal = &play->journal;
    bool found = false;
    for (uint32_t i = ph_journal_find(journal, play->loop.first + 1);
         !found && i < journal->marks.count; i++) {
        if (entry_waits_for_tick(journal_get_kind(journal, i))) continue;
        ph_arena_reset(&play->scratch);
        const ph_journal_entry entry = ph_journal_read(journal, i, &play->scratch);
        found = activates_newer_version(entry.kind) || sets_values(&entry);
    }
    return found;
}

// Whether the next edit in `tail` sets the same keys again, as each step of a drag does.
static bool is_overwritten(const ph_journal *tail, uint32_t index, const ph_journal_entry *entry,
                           ph_arena *arena) {
    while (++index < tail->marks.count) {
        if (journal_get_kind(tail, index) != PH_ENTRY_EDIT) continue;
        const ph_journal_entry next = ph_journal_read(tail, index, arena);
        return sets_values(&next) && sets_same_keys(entry, &next);
    }
    return false;
}

// Another level may have a target of the same name.
static bool belongs_to_other_level(ph_session *session, const ph_journal_entry *entry) {
    if (text_equal(entry->name, session_get_level_label(session))) return false;
    for (uint32_t i = 0; i < entry->value.count; i++) {
        const char *target = entry->value.items[i].items[0].text;
        if (!is_level_independent(target) && strip_level(target) == target) return true;
    }
    return false;
}

// Moves an entry to the current tick. Returns false if it cannot move, as when its object is
// spawned later.
static bool hoist_entry(ph_session *session, const ph_journal *tail, uint32_t index) {
    session_play *play = &session->play;
    if (entry_waits_for_tick(journal_get_kind(tail, index))) return false;
    ph_arena_reset(&play->scratch);
    ph_journal_entry entry = ph_journal_read(tail, index, &play->scratch);
    if (activates_newer_version(entry.kind)) return true;
    if (belongs_to_other_level(session, &entry)) return false;
    if (!sets_values(&entry) && entry.tick > play->journal.now.tick) return false;
    if (sets_values(&entry) && is_overwritten(tail, index, &entry, &play->scratch)) return true;
    if (session_apply_edits(session, &entry, &(ph_error){0}) != PH_OK) return false;
    entry.tick = play->journal.now.tick;
    journal_append(&play->journal, &entry);
    play->journal.now.entry_offset++;
    return true;
}

ph_status session_pull_future_changes(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    const ph_status status = session_activate_newest(session, err);
    if (status != PH_OK) return status;
    ph_journal tail = {0};
    session_reopen_future(session, &tail);
    bool *moved = HEAP_NEW(bool, tail.marks.count);
    for (uint32_t i = 0; i < tail.marks.count; i++) moved[i] = hoist_entry(session, &tail, i);
    for (uint32_t i = 0; i < tail.marks.count; i++) {
        if (!moved[i]) journal_append_from(&play->journal, &tail, i);
    }
    free(moved);
    journal_clear(&tail);
    session_add_keyframe(session);
    session_retire_unused(session);
    return PH_OK;
}

ph_status session_restart_loop(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    const journal_position start = {.tick = play->loop.first};
    ph_status status = session_check_reachable(session, start.tick, err);
    bool moves = status == PH_OK && play->loop.stale && has_later_values(play);
    if (status == PH_OK && !moves) {
        const uint32_t entry_offset = ph_journal_find(&play->journal, start.tick + 1) -
                                      journal_get_index(&play->journal, start);
        status = session_seek_position(session, (journal_position){start.tick, entry_offset}, false,
                                       err);
        moves = !play_is_newest(play);
    }
    if (status == PH_OK && moves) status = session_seek_position(session, start, false, err);
    if (status == PH_OK && moves) status = session_pull_future_changes(session, err);
    play->loop.stale = false;
    play->loop.enabled = status == PH_OK;
    return status;
}

static ph_status start_loop(ph_session *session, uint64_t first, uint64_t last, ph_error *err) {
    ph_status status = session_check_reachable(session, first, err);
    if (status == PH_OK) status = session_check_reachable(session, last, err);
    if (status != PH_OK) return status;
    if (first >= last) {
        return ph_error_set(err, PH_OUT_OF_RANGE,
                            "got ticks %" PRIu64 " to %" PRIu64 ", expected the earlier one first",
                            first, last);
    }
    session_play *play = &session->play;
    play->amending &= play->loop.enabled;
    play->loop = (session_loop){.stale = true, .first = first, .last = last};
    return session_restart_loop(session, err);
}

ph_status ph_session_loop(ph_session *session, uint64_t first, uint64_t last, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_enter(session, err);
    return status != PH_OK ? status : session_leave(session, start_loop(session, first, last, err));
}

void ph_session_end_loop(ph_session *session) {
    session->play.loop.enabled = session->play.amending = false;
}
