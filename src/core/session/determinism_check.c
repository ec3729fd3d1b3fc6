// Finds state that a game keeps outside the world, by running every tick more than once.
#include "core/session/session_state.h"

#include "base/hash_functions.h"
#include "base/strings.h"

#include <inttypes.h>

enum { REWIND_INTERVAL_TICKS = 16, MAX_REWIND_TICKS = 48 };

static bool has_memory_difference(const ph_keyframe *keyframe, ph_error *difference) {
    const world_snapshot *snapshot = &keyframe->snapshot;
    return snapshot->memory &&
           snapshot->memory_hooks->find_difference(snapshot->memory, difference);
}

// A game copies leftovers of the stack into its memory as padding, so each run starts with none.
__attribute__((noinline, no_sanitize_address)) static void clear_stack(void) {
    volatile uint64_t words[4096];
    for (size_t i = 0; i < PH_COUNT(words); i++) words[i] = 0;
}

static ph_status report_mismatch(ph_session *session, const ph_keyframe *first_run, ph_error *err) {
    session_play *play = &session->play;
    ph_error difference = {0};
    const bool found = first_run && world_can_restore(play->world, &first_run->snapshot) &&
                       world_find_difference(play->world, &first_run->snapshot, &difference);
    if (found) {
        ph_error_set(&play->divergence, PH_DIVERGED, "tick %" PRIu64 " differs when run again: %s",
                     play->diverged_tick, difference.message);
    }
    if (first_run && has_memory_difference(first_run, &difference)) {
        text_append(play->divergence.message, sizeof play->divergence.message, "; so does %s",
                    difference.message);
    }
    *err = play->divergence;
    return PH_DIVERGED;
}

static ph_status check_cached_hashes(ph_session *session, ph_error *err) {
    const store *s = &session->play.world->tables.store;
    if (store_hash(s) == store_rehash(s)) return PH_OK;
    return ph_error_set(err, PH_DIVERGED,
                        "tick %" PRIu64 " wrote the world through a pointer that was kept from an "
                        "earlier callback, or that was only for reading",
                        session->play.journal.now.tick);
}

// `recent` holds the latest ticks as they first ran, by tick modulo its size.
static ph_status rerun_ticks(ph_session *session, ph_keyframe *const *recent, uint64_t from,
                             ph_error *err) {
    session_play *play = &session->play;
    const uint64_t end = play->journal.now.tick;
    ph_status status =
        session_restore_keyframe(session, recent[from % (MAX_REWIND_TICKS + 1)], err);
    while (status == PH_OK && play->journal.now.tick < end) {
        if (session->memory) clear_stack();
        status = session_tick(session, err);
        if (status == PH_OK && play->divergence.code != PH_OK)
            return report_mismatch(session, recent[play->journal.now.tick % (MAX_REWIND_TICKS + 1)],
                                   err);
    }
    return status;
}

// Runs the latest tick again. Its first run followed a frame, which may write memory that no tick
// reads, so a difference in memory counts only if a third run differs from the second too.
static ph_status rerun_latest_tick(ph_session *session, ph_keyframe *const *recent, ph_error *err) {
    const uint64_t tick = session->play.journal.now.tick;
    const ph_keyframe *previous_run = recent[tick % (MAX_REWIND_TICKS + 1)];
    ph_keyframe *second_run = NULL;
    ph_error difference;
    ph_status status;
    while ((status = rerun_ticks(session, recent, tick - 1, err)) == PH_OK &&
           has_memory_difference(previous_run, &difference)) {
        if (second_run) {
            status = ph_error_set(err, PH_DIVERGED, "tick %" PRIu64 " differs when run again: %s",
                                  tick, difference.message);
            break;
        }
        previous_run = second_run = session_make_keyframe(session);
    }
    keyframe_release(second_run, session->pool);
    return status;
}

static void save_current_keyframe(ph_session *session, ph_keyframe **recent) {
    ph_keyframe **slot = &recent[session->play.journal.now.tick % (MAX_REWIND_TICKS + 1)];
    keyframe_release(*slot, session->pool);
    *slot = session_make_keyframe(session);
}

static ph_status verify_tick(ph_session *session, ph_keyframe **recent, uint64_t done,
                             ph_error *err) {
    session_play *play = &session->play;
    // Frames run only between first runs, so state that a frame leaks into a tick is detected too.
    world_get_frame(play->world, 1, ph_world_dt(play->world));
    ph_status status = session_tick(session, err);
    if (status == PH_OK && play->divergence.code != PH_OK)
        return report_mismatch(session, NULL, err);
    if (status == PH_OK) status = check_cached_hashes(session, err);
    if (status != PH_OK || program_has_external_state(play->world)) return status;
    save_current_keyframe(session, recent);
    const uint64_t tick = play->journal.now.tick;
    status = rerun_latest_tick(session, recent, err);
    if (status == PH_OK && done % REWIND_INTERVAL_TICKS == 0) {
        const uint64_t rewind_ticks = 1 + hash_combine(tick, 0) % PH_MIN(done, MAX_REWIND_TICKS);
        status = rerun_ticks(session, recent, tick - rewind_ticks, err);
    }
    // Continues from the first run, so that what the frames wrote accumulates as it does in a play.
    const ph_memory_snapshot *first_run = recent[tick % (MAX_REWIND_TICKS + 1)]->snapshot.memory;
    if (status == PH_OK && first_run) session->memory->restore(play->world, first_run);
    return status;
}

ph_status ph_session_verify(ph_session *session, uint64_t ticks, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_enter(session, err);
    if (status != PH_OK) return status;
    session_pause(session);
    ph_keyframe *recent[MAX_REWIND_TICKS + 1] = {0};
    save_current_keyframe(session, recent);
    uint64_t last_restorable_tick = 0;
    for (uint64_t done = 1; status == PH_OK && done <= ticks; done++) {
        if (!program_has_external_state(session->play.world))
            last_restorable_tick = session->play.journal.now.tick;
        status = verify_tick(session, recent, done, err);
        const world_outcome *outcome = world_get_outcome(session->play.world);
        if (status == PH_OK && outcome->failed)
            status = ph_error_set(err, PH_GAME_FAILED, "%s", outcome->failure);
        if (outcome->quit) break;
    }
    if (status == PH_OK && program_has_external_state(session->play.world))
        status = rerun_ticks(session, recent, last_restorable_tick, err);
    for (size_t i = 0; i < PH_COUNT(recent); i++) keyframe_release(recent[i], session->pool);
    world_restart_interpolation(session->play.world);
    return session_leave(session, status);
}
