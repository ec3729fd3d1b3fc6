// Running ticks, by count or by real time.
#include "core/session/session_state.h"

#include <playhead/reload.h>

static bool has_halted(const ph_session *session) {
    const world_outcome *outcome = world_get_outcome(session->play.world);
    return outcome->quit || outcome->failed;
}

static ph_status report_outcome(const ph_session *session, ph_error *err) {
    const world_outcome *outcome = world_get_outcome(session->play.world);
    return outcome->failed ? ph_error_set(err, PH_GAME_FAILED, "%s", outcome->failure) : PH_OK;
}

static ph_status play_tick(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    const bool wraps = play->loop.enabled && play->journal.now.tick >= play->loop.last;
    ph_status status = wraps ? session_restart_loop(session, err) : PH_OK;
    const bool had_diverged = play->divergence.code != PH_OK;
    if (status == PH_OK) status = session_tick(session, err);
    if (status != PH_OK) return status;
    if (had_diverged || play->divergence.code == PH_OK) return report_outcome(session, err);
    *err = play->divergence;
    return PH_DIVERGED;
}

ph_status ph_session_step(ph_session *session, uint64_t ticks, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_running(session, err);
    if (status != PH_OK || ticks == 0) return status;
    if (session->state == PH_PLAYING)
        return ph_error_set(err, PH_WRONG_STATE, "can't step while playing; pause first");
    session_enter(session, err);
    do {
        status = play_tick(session, err);
    } while (--ticks > 0 && status == PH_OK && !has_halted(session));
    world_restart_interpolation(session->play.world);
    return session_leave(session, status);
}

// A replay leaves out the reloads, so its entries have other offsets.
static journal_position get_replayed_position(const ph_journal *original) {
    journal_position position = {.tick = original->now.tick};
    const uint32_t first = ph_journal_find(original, position.tick);
    for (uint32_t i = 0; i < original->now.entry_offset; i++)
        position.entry_offset += journal_get_kind(original, first + i) != PH_ENTRY_CODE;
    return position;
}

static ph_status run_to_position(ph_session *session, journal_position target, ph_error *err) {
    session_play *play = &session->play;
    ph_status status = PH_OK;
    play->seeking = true;
    while (status == PH_OK && play->journal.now.tick < target.tick && !has_halted(session))
        status = session_tick(session, err);
    play->seeking = false;
    if (play->journal.now.tick != target.tick) target = play->journal.now;
    return status == PH_OK ? session_seek_position(session, target, false, err) : status;
}

ph_status ph_session_catch_up(ph_session *session, const ph_journal *original, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_running(session, err);
    if (status == PH_OK) status = session_check_reachable(session, original->now.tick, err);
    if (status != PH_OK) return status;
    session_enter(session, err);
    session_pause(session);
    return session_leave(session, run_to_position(session, get_replayed_position(original), err));
}

// The `ticked` hook may pause.
static bool is_advancing(const ph_session *session) {
    return session->state == PH_PLAYING && !has_halted(session);
}

ph_status ph_session_advance(ph_session *session, double seconds, ph_advance_stats *stats,
                             ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_advance_stats local_stats;
    if (!stats) stats = &local_stats;
    *stats = (ph_advance_stats){.alpha = 1, .next_tick_seconds = HUGE_VAL};
    ph_status status = session_check_idle(session, err);
    if (status != PH_OK) return status;
    if (!(seconds >= 0 && isfinite(seconds))) {
        return ph_error_set(err, PH_OUT_OF_RANGE,
                            "got %g seconds, expected a finite time of 0 or more", seconds);
    }
    if (session->state != PH_PLAYING) return PH_OK;

    session_enter(session, err);
    session_play *play = &session->play;
    clock_advance(&play->clock, world_get_pacing(play->world), world_get_tick_rate(play->world),
                  seconds, session->max_ticks, stats);
    // A frame callback may have halted the game since the last tick.
    status = report_outcome(session, err);
    const uint32_t due = stats->ticks;
    for (stats->ticks = 0; status == PH_OK && stats->ticks < due && is_advancing(session);
         stats->ticks++)
        status = play_tick(session, err);
    if (status != PH_OK || !is_advancing(session)) {
        session_pause(session);
    } else {
        stats->alpha = clock_get_alpha(&play->clock);
        stats->next_tick_seconds = clock_seconds_to_tick(
            &play->clock, world_get_pacing(play->world), world_get_tick_rate(play->world));
    }
    return session_leave(session, status);
}
