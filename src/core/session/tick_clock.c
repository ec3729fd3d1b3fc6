#include "core/session/tick_clock.h"

enum { UNITS_PER_TICK = 1 << 24 };

// Returns the game time that `stop` has removed, `seconds` after it began.
static double compute_lost_time(ph_hit_stop stop, double seconds) {
    const double hold = (double)stop.hold_seconds;
    const double ease = (double)stop.ease_seconds;
    const double eased = fmin(fmax(seconds - hold, 0), ease);
    const double easing = ease > 0 ? eased - eased * eased / (2 * ease) : 0;
    return (1 - (double)stop.floor) * (fmin(seconds, hold) + easing);
}

void clock_advance(tick_clock *clock, world_pacing *pacing, double rate, double seconds,
                   uint32_t max_ticks, ph_advance_stats *stats) {
    const double lost = compute_lost_time(pacing->stop, pacing->since_stop + seconds) -
                        compute_lost_time(pacing->stop, pacing->since_stop);
    pacing->since_stop += seconds;
    const double ticks = fmax(seconds - lost, 0) * (double)pacing->speed * rate;
    // Clamped, so that a very long suspend cannot overflow the accumulator.
    const double counted = fmin(ticks, 0x1p32);
    const double units = counted * UNITS_PER_TICK + clock->remainder;
    clock->remainder = units - rint(units);
    clock->accumulator += (int64_t)rint(units);

    const int64_t due = PH_MAX(clock->accumulator, 0) / UNITS_PER_TICK;
    clock->accumulator -= due * UNITS_PER_TICK;
    stats->ticks = (uint32_t)PH_MIN(due, (int64_t)max_ticks);
    stats->dropped_seconds = ((double)(due - stats->ticks) + (ticks - counted)) / rate;
}

float clock_get_alpha(const tick_clock *clock) {
    return (float)PH_MAX(clock->accumulator, 0) / UNITS_PER_TICK;
}

double clock_seconds_to_tick(const tick_clock *clock, const world_pacing *pacing, double rate) {
    return (double)(UNITS_PER_TICK - clock->accumulator) / UNITS_PER_TICK /
           (rate * (double)pacing->speed);
}
