// Sessions for the rows that time ticks.
#include "bench.h"

static double read_clock(void *unused) {
    (void)unused;
    return bench_now();
}

ph_session *bench_session(ph_session_desc desc) {
    desc.hooks.clock = read_clock;
    ph_session *session = ph_session_create(&desc, &bench_error);
    BENCH_REQUIRE(session);
    return session;
}

static double time_tick(void *session) {
    const double start = bench_now();
    for (int i = 0; i < TICKS_PER_SAMPLE; i++) BENCH_OK(ph_session_step(session, 1, &bench_error));
    return (bench_now() - start) / TICKS_PER_SAMPLE;
}

bench_side bench_ticking(const char *name, ph_session_desc desc, const ph_game *game) {
    ph_session *session = bench_session(desc);
    BENCH_OK(ph_session_play(session, &(ph_play_desc){.game = game, .paused = true}, &bench_error));
    return (bench_side){name, time_tick, session};
}
