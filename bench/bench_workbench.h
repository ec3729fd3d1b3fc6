// For rows that drive the editor without its window.
#ifndef PH_BENCH_WORKBENCH_H
#define PH_BENCH_WORKBENCH_H

#include "bench.h"

#include <playhead/workbench.h>

// Writes a project whose game builds from src/*.c, which the caller writes. Returns its directory.
const char *bench_write_project(const char *name, workload scene);
void bench_write_text(const char *directory, const char *name, const char *text);

// These fail the row on error.
ph_workbench *bench_open(ph_workbench_desc desc);
// Sends a command and waits for its result. `params` is JSON, or NULL.
const ph_value *bench_call(ph_workbench *workbench, const char *method, const char *params);
// Lets background work end, as it would between the user's actions.
void bench_idle(ph_workbench *workbench, double seconds);

#endif
