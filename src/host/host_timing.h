// A host's own measurements of its pacing, and of what each system costs.
#ifndef PH_HOST_TIMING_H
#define PH_HOST_TIMING_H

#include "protocol/tick_samples.h"

#include <playhead/monitor.h>

// An exponential moving average that starts at the first sample.
static inline float timing_smooth(float smoothed, double seconds) {
    return smoothed + ((float)seconds - smoothed) * (smoothed > 0 ? 0.1f : 1);
}

void timing_add_frame(ph_timing *timing, ph_timed_frame frame);
void timing_add_tick(ph_timing *timing, const ph_tick_report *report);
// The result refers to `names`, to which it adds.
cost_breakdown timing_find_slowest(const ph_tick_report *report, cost_name_list *names);

#endif
