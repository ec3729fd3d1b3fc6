// Finding a write that is far back in history.
#include "bench_workbench.h"

#include "base/value_literals.h"

enum { MINUTE_TICKS = 60 * 60, PLAYED_TICKS = 11 * MINUTE_TICKS };

static double time_search(void *workbench) {
    const double start = bench_now();
    const ph_value *change =
        bench_call(workbench, "last_write", "{\"target\": \"state\", \"key\": \"shots_fired\"}");
    const double seconds = bench_now() - start;
    BENCH_REQUIRE(get_count_or(change, "tick", UINT64_MAX) < MINUTE_TICKS);
    BENCH_REQUIRE(get_count_or(change, "stack.0.line", 0) > 0);
    return seconds;
}

static double time_run_from_start(void *workbench) {
    bench_call(workbench, "seek", "{\"tick\": 0}");
    const double start = bench_now();
    bench_call(workbench, "step", ph_arena_format(bench_arena(), "{\"ticks\": %d}", PLAYED_TICKS));
    return bench_now() - start;
}

BENCH("last-write", .about = "The last write to a field, 10 minutes back in Siege",
      .goal = BENCH_FASTER, .target = 20) {
    ph_workbench *workbench =
        bench_open((ph_workbench_desc){.path = SOURCE_DIR "/examples/siege/demo.scene.toml"});
    bench_call(workbench, "play", "{\"paused\": true}");
    time_run_from_start(workbench);
    bench_compare((bench_side){.measure = time_search, .context = workbench},
                  (bench_side){"replaying from tick 0", time_run_from_start, workbench}, 3);
    ph_workbench_close(workbench);
}
