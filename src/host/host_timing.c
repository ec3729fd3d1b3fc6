#include "host/host_timing.h"

#include "base/allocation.h"
#include "base/strings.h"

void timing_add_frame(ph_timing *timing, ph_timed_frame frame) {
    timing->frames[timing->frame_count % PH_TIMED_FRAMES] = frame;
    timing->dropped_seconds += frame.dropped_seconds;
    timing->frame_count++;
}

void timing_add_tick(ph_timing *timing, const ph_tick_report *report) {
    const uint32_t count = PH_MIN(report->cost_count, PH_TIMED_SYSTEMS);
    for (uint32_t i = 0; i < count; i++) {
        ph_timed_system *system = &timing->systems[i];
        if (strncmp(system->name, report->costs[i].name, sizeof system->name - 1) != 0) {
            TEXT_COPY(system->name, report->costs[i].name);
            system->seconds = 0;
        }
        system->seconds = timing_smooth(system->seconds, report->costs[i].seconds);
    }
    timing->system_count = count;
}

static void select_slowest(const ph_cost *costs, uint32_t cost_count, double tick_seconds,
                           cost_name_list *names, cost_share shares[SLOWEST_COST_COUNT]) {
    ph_cost slowest[SLOWEST_COST_COUNT + 1] = {0};
    for (uint32_t i = 0; i < cost_count; i++) {
        uint32_t rank = SLOWEST_COST_COUNT;
        for (; rank > 0 && slowest[rank - 1].seconds < costs[i].seconds; rank--)
            slowest[rank] = slowest[rank - 1];
        slowest[rank] = costs[i];
    }
    for (uint32_t i = 0; i < SLOWEST_COST_COUNT && slowest[i].name; i++) {
        const double fraction = fmin(slowest[i].seconds / tick_seconds, 1);
        shares[i] = (cost_share){cost_names_intern(names, slowest[i].name),
                                 (uint16_t)(fraction * WHOLE_TICK_SHARE)};
    }
}

cost_breakdown timing_find_slowest(const ph_tick_report *report, cost_name_list *names) {
    cost_breakdown breakdown = {0};
    select_slowest(report->costs, report->cost_count, report->seconds, names,
                   breakdown.slowest[COSTS_BY_SYSTEM]);
    select_slowest(report->behaviour_costs, report->behaviour_cost_count, report->seconds, names,
                   breakdown.slowest[COSTS_BY_BEHAVIOUR]);
    return breakdown;
}
