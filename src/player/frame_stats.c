#include "player/frame_stats.h"

#include <math.h>

static const char *const stage_keys[STAGE_COUNT] = {"simulation_ms", "submit_ms", "present_ms"};

static const struct {
    const char *key;
    uint32_t percent;
} percentiles[] = {{"p50", 50}, {"p95", 95}, {"p99", 99}, {"max", 100}};

// Rounds to 0.1 microseconds, which is below the clock's precision.
static double to_milliseconds(double seconds) { return round(seconds * 1e7) / 1e4; }

static ph_member make_count_member(const char *key, uint64_t count) {
    return (ph_member){.key = key, .value = ph_value_integer((int64_t)count)};
}

static ph_member make_time_member(const char *key, double time_ms) {
    return (ph_member){.key = key, .value = ph_value_number(time_ms)};
}

static void write_table(stats *s, const ph_member *members, uint32_t count) {
    const ph_value table = ph_value_table(members, count);
    output_write(&s->out, &table);
}

void stats_add(stats *s, const frame_record *frame) {
    if (!s->out.file) return;
    ph_member line[4 + STAGE_COUNT] = {
        make_count_member("frame", s->milliseconds[0].count),
        make_count_member("tick", frame->tick),
        make_count_member("ticks", frame->ticks),
        make_time_member("dropped_ms", to_milliseconds(frame->dropped_seconds)),
    };
    for (frame_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const double time_ms = to_milliseconds(frame->seconds[stage]);
        ARRAY_PUSH(s->milliseconds[stage], time_ms);
        line[4 + stage] = make_time_member(stage_keys[stage], time_ms);
    }
    s->dropped_seconds += frame->dropped_seconds;
    write_table(s, line, PH_COUNT(line));
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

// Uses the nearest-rank method, so each value is a measured time. Returns null if `count` is 0.
static ph_value compute_percentiles(double *times, uint32_t count, ph_member *members) {
    if (count == 0) return (ph_value){0};
    qsort(times, count, sizeof *times, compare_times);
    for (size_t i = 0; i < PH_COUNT(percentiles); i++) {
        const uint64_t rank = ((uint64_t)count * percentiles[i].percent + 99) / 100;
        members[i] = make_time_member(percentiles[i].key, times[rank - 1]);
    }
    return ph_value_table(members, PH_COUNT(percentiles));
}

ph_status stats_close(stats *s, ph_error *err) {
    const uint32_t frames = s->milliseconds[0].count;
    ph_member ranks[STAGE_COUNT][PH_COUNT(percentiles)];
    ph_member summary[2 + STAGE_COUNT] = {
        make_count_member("frames", frames),
        make_time_member("dropped_ms", to_milliseconds(s->dropped_seconds)),
    };
    for (frame_stage stage = 0; stage < STAGE_COUNT; stage++) {
        summary[2 + stage] = (ph_member){
            .key = stage_keys[stage],
            .value = compute_percentiles(s->milliseconds[stage].items, frames, ranks[stage]),
        };
        ARRAY_FREE(s->milliseconds[stage]);
    }
    const ph_member line = {.key = "summary", .value = ph_value_table(summary, PH_COUNT(summary))};
    write_table(s, &line, 1);
    return output_close(&s->out, err);
}
