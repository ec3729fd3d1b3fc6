// Rumble. It is outside the world, so a tick that runs again never repeats it.
#include "core/session/session_state.h"

enum { MAX_RUMBLE_SECONDS = 60, MAX_RUMBLES = 64 };

static ph_status start_rumble(ph_world *world, const char *call, uint32_t player, ph_motors motors,
                              float seconds) {
    if (world_check_writable(world, call) != PH_OK ||
        world_check_player(world, call, player) != PH_OK)
        return world->error.code;
    if (!(motors.low >= 0 && motors.low <= 1 && motors.high >= 0 && motors.high <= 1 &&
          seconds > 0 && seconds <= (float)MAX_RUMBLE_SECONDS)) {
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "expected levels from 0 to 1, and a time above 0 and up to %d seconds",
                          MAX_RUMBLE_SECONDS);
    }
    session_play *play = &world->session->play;
    if (!play->is_first_run) return PH_OK;
    const uint64_t now = ph_world_tick(world);
    uint32_t active_count = 0;
    for (uint32_t i = play->rumbles.count == MAX_RUMBLES; i < play->rumbles.count; i++) {
        if (play->rumbles.items[i].end_tick > now)
            play->rumbles.items[active_count++] = play->rumbles.items[i];
    }
    play->rumbles.count = active_count;
    const uint64_t ticks = (uint64_t)fmaxf(roundf(seconds / ph_world_dt(world)), 1);
    ARRAY_PUSH(play->rumbles, (rumble){player, motors, now + ticks});
    return PH_OK;
}

ph_status ph_rumble(ph_world *world, ph_motors motors, float seconds) {
    return start_rumble(world, __func__, 0, motors, seconds);
}

ph_status ph_player_rumble(ph_world *world, uint32_t player, ph_motors motors, float seconds) {
    return start_rumble(world, __func__, player, motors, seconds);
}

ph_motors session_get_motors(const ph_session *session, uint32_t player) {
    const session_play *play = &session->play;
    const float scale = session->state == PH_PLAYING ? session->settings.values.rumble : 0;
    ph_motors motors = {0};
    for (uint32_t i = 0; i < play->rumbles.count; i++) {
        const rumble *r = &play->rumbles.items[i];
        if (r->player != player || r->end_tick <= play->journal.now.tick) continue;
        motors = (ph_motors){ph_max(motors.low, r->motors.low * scale),
                             ph_max(motors.high, r->motors.high * scale)};
    }
    return motors;
}

ph_pad_rumble session_get_pad_rumble(const ph_session *session) {
    ph_pad_rumble output = {0};
    for (uint32_t player = 0; player < session->play.players.count; player++) {
        const pad_reference pad = players_get_pad(&session->play.players, player);
        if (!pad) continue;
        output.pads[player] = pad - 1;
        output.motors[player] = session_get_motors(session, player);
    }
    return output;
}
