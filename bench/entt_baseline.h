// A crowd in EnTT, as a baseline.
#ifndef BENCH_ENTT_BASELINE_H
#define BENCH_ENTT_BASELINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct entt_crowd entt_crowd;

// `positions` has three numbers an object. The first of each group is the parent of the rest.
entt_crowd *entt_crowd_create(const float *positions, uint32_t count, uint32_t group_size);
void entt_crowd_destroy(entt_crowd *crowd);

// Play and Stop: snapshots the registry, clears it and restores it. Returns the objects restored.
uint32_t entt_crowd_snapshot_and_restore(entt_crowd *crowd);

// Gives every object a spinner, which holds the quaternion that it turns by.
void entt_crowd_add_spinners(entt_crowd *crowd, const float step[4]);
// Turns the objects from `first` up to but excluding `end`, and computes their world matrices.
// Ranges of whole groups may run in parallel.
void entt_crowd_spin(entt_crowd *crowd, uint32_t first, uint32_t end);
void entt_crowd_position(const entt_crowd *crowd, uint32_t index, float position[3]);

#ifdef __cplusplus
}
#endif

#endif
