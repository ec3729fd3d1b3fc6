// Counts the calls that any thread or library of this process makes to the heap.
#ifndef BENCH_HEAP_CALLS_H
#define BENCH_HEAP_CALLS_H

#include <stdint.h>

void heap_calls_start(void);
// Allocations and frees since the start.
uint64_t heap_calls_stop(void);

#endif
