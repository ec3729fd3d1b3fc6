// Benchmarks with fixed samples, for testing the harness.
#include "bench.h"

#include <signal.h>

static double next_sample(void *context) { return *(*(const double **)context)++; }

// The first sample of each side is its warm-up.
static void compare_samples(const double *ours, const double *baseline) {
    bench_compare((bench_side){NULL, next_sample, &ours},
                  (bench_side){"the other", next_sample, &baseline}, 3);
}

static const double fast_samples[] = {9, 0.5, 0.001, 0.002};
static const double slow_samples[] = {0, 0.008, 0.009, 0.001};

BENCH("faster-met", .about = "", .goal = BENCH_FASTER, .target = 3) {
    compare_samples(fast_samples, slow_samples);
}
BENCH("faster-missed", .about = "", .goal = BENCH_FASTER, .target = 5) {
    compare_samples(fast_samples, slow_samples);
}
BENCH("within-met", .about = "", .goal = BENCH_WITHIN, .target = 5) {
    compare_samples(slow_samples, fast_samples);
}
BENCH("within-missed", .about = "", .goal = BENCH_WITHIN, .target = 3) {
    compare_samples(slow_samples, fast_samples);
}
BENCH("limit", .about = "", .unit = "calls", .goal = BENCH_AT_MOST) { bench_report(1); }
BENCH("crash", .about = "") { raise(SIGKILL); }
BENCH("absent", .about = "", .goal = BENCH_FASTER, .target = 2) {
    compare_samples(fast_samples, (const double[]){NAN});
}
