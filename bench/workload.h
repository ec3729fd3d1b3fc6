// The scenes that benchmarks and tests measure, written as a project's files.
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <playhead/math.h>
#include <playhead/memory.h>

typedef enum workload_kind {
    // Groups of one parent and 99 children, with no bodies.
    WORKLOAD_CROWD,
    // Unit boxes, 1.2 m apart in five staggered layers, above a fixed box named "floor".
    WORKLOAD_PILE,
} workload_kind;

enum { CROWD_GROUP_SIZE = 100, PILE_LAYERS = 5 };

// The objects are named "o0", "o1" and so on.
typedef struct workload {
    workload_kind kind;
    uint32_t count;
    const char *component; // a type that every object has, at its initial values; NULL: none
    const char *directory; // NULL: a directory under workloads/ in the build directory
} workload;

// Writes project.toml and main.scene.toml again, and returns the scene file's path.
const char *workload_write(ph_arena *arena, workload desc);
// Atomically replaces a file, creating its directories, and returns its path. Aborts on failure.
const char *workload_write_file(ph_arena *arena, const char *directory, const char *name,
                                ph_bytes bytes);
void workload_print(ph_buffer *text, const char *format, ...) PH_PRINTF(2, 3);

// For baselines that build the same scenes.

// Relative to its parent, which is the first object of its group.
ph_vec3 crowd_position(uint32_t index);
ph_vec3 pile_position(uint32_t index, uint32_t count);
// The floor's top is at y = 0, and its middle under the origin.
ph_vec3 pile_floor_size(uint32_t count);

#endif
