// Keyframe policy: when to add one, and which to evict to stay within the memory budget.
#include "core/session/session_state.h"

enum {
    // A seek runs fewer ticks than this, or for about KEYFRAME_SECONDS, whichever is longer.
    MIN_KEYFRAME_TICKS = 5,
    MAX_KEYFRAME_TICKS = 240,
    MIN_BACKUP_TICKS = 12,
    BACKUP_TIME_RATIO = 40,    // minimum ratio of tick time to backup time
    MEMORY_TIME_RATIO = 25,    // likewise, to the time of copying game memory
    MIN_MEMORY_TIME_RATIO = 4, // also after MAX_KEYFRAME_TICKS
    QUICK_SEEK_SECONDS = 30,
    MIN_KEYFRAMES = 24, // below this, eviction costs too much seek time
    MAX_KEYFRAMES = 1024,
    LARGE_MEMORY_BYTES = 16 << 20,
};

static const double KEYFRAME_SECONDS = 0.008;
static const double BACKUP_SECONDS = 0.016;
static const double UNMEASURED_TICK_SECONDS = 0.0005;

uint64_t session_get_first_tick(const ph_session *session) {
    const session_play *play = &session->play;
    return play->history.entries.count > 0 ? play->history.entries.items[0].label.position.tick
                                           : play->journal.now.tick;
}

size_t session_get_history_size(const ph_session *session) {
    const session_play *play = &session->play;
    size_t bytes = play->history.bytes + play->history.external_bytes +
                   journal_get_size(&play->journal) + journal_get_size(&play->replaced);
    for (uint32_t i = 0; i < play->codes.count; i++) {
        if (play->codes.items[i].id != play->newest_id) bytes += play->codes.items[i].bytes;
    }
    return bytes;
}

void session_remove_keyframe(ph_session *session, uint32_t index) {
    session_play *play = &session->play;
    const uint64_t backup_id = play->history.entries.items[index].backup_id;
    history_remove(&play->history, index);
    if (!backup_id || !play->backup.drop) return;
    play->backup.drop(play->backup.context, backup_id);
    session_drop_unused_memory_bases(session);
}

static bool evict_keyframe(ph_session *session) {
    session_play *play = &session->play;
    const history_focus focus = {play->journal.now.tick, play->journal.last_tick,
                                 (uint64_t)(QUICK_SEEK_SECONDS * world_get_tick_rate(play->world))};
    const uint32_t index = history_find_eviction_index(&play->history, focus, false);
    if (index != NO_KEYFRAME) session_remove_keyframe(session, index);
    return index != NO_KEYFRAME;
}

// The current position and the start of a loop stay reachable.
static bool evict_oldest(ph_session *session) {
    session_play *play = &session->play;
    history *h = &play->history;
    const journal_position needed =
        play->loop.enabled ? (journal_position){.tick = play->loop.first} : play->journal.now;
    if (h->entries.count < 2 || position_is_before(needed, h->entries.items[1].label.position))
        return false;
    // Backing up a large game memory takes long, so the history starts only where a backup exists.
    if (play->memory_bytes > LARGE_MEMORY_BYTES && h->entries.count > 2 &&
        !h->entries.items[1].backup_id) {
        session_remove_keyframe(session, 1);
        return true;
    }
    session_back_up(session, 1);
    session_remove_keyframe(session, 0);
    const keyframe_label *first = &h->entries.items[0].label;
    if (journal_get_size(&play->journal) > session->history_budget / 4) {
        journal_pin_trimmed_versions(&play->journal, first->position.tick);
        journal_trim(&play->journal, first->position.tick);
    }
    if (position_is_before(play->replaced.now, first->position) ||
        !journal_leads_to(&play->replaced, first->position, first->digest)) {
        journal_clear(&play->replaced);
        play->has_replaced = false;
    }
    session_retire_unused(session);
    return true;
}

void session_enforce_budget(ph_session *session) {
    const history *h = &session->play.history;
    if (h->entries.count > MAX_KEYFRAMES) evict_keyframe(session);
    while (h->entries.count > 0 && session_get_history_size(session) > session->history_budget) {
        const bool should_evict =
            h->entries.count > MIN_KEYFRAMES && h->bytes > session->history_budget / 2;
        if (!(should_evict && evict_keyframe(session)) && !evict_oldest(session) &&
            !evict_keyframe(session))
            return;
    }
}

// Returns the index of the keyframe at the current journal position, or NO_KEYFRAME.
static uint32_t find_current_keyframe(const session_play *play) {
    const uint32_t index = history_find(&play->history, play->journal.now);
    const bool is_now =
        index != NO_KEYFRAME &&
        !position_is_before(play->history.entries.items[index].label.position, play->journal.now);
    return is_now ? index : NO_KEYFRAME;
}

// Saving the memory first isolates its cost; the keyframe's own save then finds no change.
static void measure_memory_save(ph_session *session) {
    if (!session->memory || !session->play.world->game) return;
    const double started = session_now(session);
    session->memory->release(session->memory->save(session->play.world));
    session->play.memory_seconds = session_now(session) - started;
}

uint32_t session_add_keyframe(ph_session *session) {
    session_play *play = &session->play;
    play->since_keyframe = (replay_cost){0};
    const uint32_t existing = find_current_keyframe(play);
    if (session->history_budget == 0 || existing != NO_KEYFRAME) return existing;
    if (program_has_external_state(play->world)) return NO_KEYFRAME;
    ph_keyframe *keyframe = session_make_keyframe(session);
    return history_insert(&play->history,
                          (keyframe_entry){.label = keyframe->label, .keyframe = keyframe});
}

static bool add_replay_cost(replay_cost *sum, double seconds, uint32_t min_ticks,
                            double min_seconds) {
    sum->seconds += seconds;
    return ++sum->ticks >= min_ticks && sum->seconds >= min_seconds;
}

void session_update_history(ph_session *session, double seconds) {
    session_play *play = &session->play;
    if (session->history_budget == 0 || program_has_external_state(play->world)) return;
    if (!session->hooks.clock) seconds = UNMEASURED_TICK_SECONDS;
    const bool keyframe_due =
        add_replay_cost(&play->since_keyframe, seconds, MIN_KEYFRAME_TICKS,
                        fmax(KEYFRAME_SECONDS, MEMORY_TIME_RATIO * play->memory_seconds)) ||
        (play->since_keyframe.ticks >= MAX_KEYFRAME_TICKS &&
         play->since_keyframe.seconds >= MIN_MEMORY_TIME_RATIO * play->memory_seconds);
    const bool backup_due =
        add_replay_cost(&play->since_backup, seconds, MIN_BACKUP_TICKS,
                        fmax(BACKUP_SECONDS, BACKUP_TIME_RATIO * play->backup_seconds));
    const bool is_past = play->journal.now.tick < play->journal.last_tick;
    if (!keyframe_due && !(is_past && find_current_keyframe(play) != NO_KEYFRAME)) return;
    measure_memory_save(session);
    const uint32_t index = session_add_keyframe(session);
    if (backup_due) session_back_up(session, index);
    session_enforce_budget(session);
}
