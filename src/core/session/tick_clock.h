// Converts real time to ticks.
#ifndef PH_TICK_CLOCK_H
#define PH_TICK_CLOCK_H

#include "core/world/tick_schedule.h"

// A fixed-point accumulator with the rounding remainder carried, so that one second yields exactly
// `rate` ticks however frames split it. Initialize with {0}.
typedef struct tick_clock {
    int64_t accumulator;
    double remainder;
} tick_clock;

// Sets `ticks` and `dropped_seconds`.
void clock_advance(tick_clock *clock, world_pacing *pacing, double rate, double seconds,
                   uint32_t max_ticks, ph_advance_stats *stats);
float clock_get_alpha(const tick_clock *clock);
// A lower bound: during a hit stop the tick may be due later.
double clock_seconds_to_tick(const tick_clock *clock, const world_pacing *pacing, double rate);

#endif
