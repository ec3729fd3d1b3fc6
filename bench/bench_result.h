// The result that a row's child process returns to the parent.
#ifndef PH_BENCH_RESULT_H
#define PH_BENCH_RESULT_H

#include "bench.h"

typedef struct bench_result {
    double ours, baseline; // in the row's unit; NAN: not measured
    char baseline_name[64];
    char notes[1024];
    bool failed;
} bench_result;

bench_result bench_run(const bench_row *row);

#endif
