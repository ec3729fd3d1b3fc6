// The benchmark harness. A row is defined in any file of this directory, and runs in a process of
// its own, so that no row inherits another's heap or threads:
//
//     static double time_ours(void *context) {
//         const double start = bench_now();
//         ...
//         return bench_now() - start;
//     }
//
//     BENCH("sort-1k", .about = "Sort 1,000 numbers", .goal = BENCH_FASTER, .target = 2) {
//         bench_compare((bench_side){.measure = time_ours, .context = &numbers},
//                       (bench_side){"qsort", time_qsort, &numbers}, 21);
//     }
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "workload.h"

#include <playhead/session.h>

typedef enum bench_goal {
    BENCH_REPORT,  // no target
    BENCH_FASTER,  // baseline / ours is `target` or more
    BENCH_WITHIN,  // ours / baseline is `target` or less
    BENCH_AT_MOST, // ours is `target` or less, in the row's unit
} bench_goal;

typedef struct bench_row {
    const char *name, *about;
    const char *unit; // NULL: the sides measure seconds, which are shown as milliseconds
    bench_goal goal;
    double target;
    double percentile; // of our samples; 0: the median, as the baseline always has
    bool on_request;   // too slow for every run: it runs only when named
    void (*run)(void);
} bench_row;

// Defines a row. Its body ends by calling bench_compare, bench_alone or bench_report once.
#define BENCH(...) BENCH_NUMBERED_(__COUNTER__, __VA_ARGS__)

typedef struct bench_side {
    const char *name; // of a baseline
    // One sample, with its own set-up left out. A baseline that is not on this machine returns NAN.
    double (*measure)(void *context);
    void *context;
} bench_side;

// Warms each side up once, then takes `repeats` samples of each in turn.
void bench_compare(bench_side ours, bench_side baseline, uint32_t repeats);
void bench_alone(bench_side ours, uint32_t repeats);
// For a count, which needs no repeats.
void bench_report(double ours);

// The sampling of bench_compare, for a row that derives its figure. Both are as measured.
typedef struct bench_pair {
    double ours, baseline;
} bench_pair;
bench_pair bench_sample(bench_side ours, bench_side baseline, uint32_t repeats);

// A line to print under the row.
void bench_note(const char *format, ...) PH_PRINTF(1, 2);

// Returns seconds on a monotonic clock.
double bench_now(void);
// Returns an arena that lives until the row ends.
ph_arena *bench_arena(void);
// Loads a scene or a project, or fails the row.
ph_scene *bench_load(const char *path);

// Ends the row as failed, which makes the exit status 1. A missed target does not.
_Noreturn void bench_fail(const char *format, ...) PH_PRINTF(1, 2);
#define BENCH_REQUIRE(condition)                                                                   \
    ((condition) ? (void)0 : bench_fail("%s:%d: %s", __FILE__, __LINE__, #condition))
// For a call that takes `&bench_error` as its error.
extern ph_error bench_error;
#define BENCH_OK(call)                                                                             \
    ((call) == PH_OK ? (void)0 : bench_fail("%s: %s", #call, bench_error.message))

// Sessions

// A sample is the mean of a run of ticks, so that it includes the amortized cost of keyframes.
enum { TICKS_PER_SAMPLE = 32 };

// Creates a session with a clock hook, which a host uses to space keyframes.
ph_session *bench_session(ph_session_desc desc);
// Plays, and measures a tick. The side's context is the session. `game` may be NULL.
bench_side bench_ticking(const char *name, ph_session_desc desc, const ph_game *game);

// Godot on a crowd of `count` nodes, as baselines.

// From its launch to its first frame.
bench_side godot_launch(uint32_t count);
// A frame in which a script on each node turns it, and every world matrix is then computed.
bench_side godot_scripted_tick(uint32_t count);

// What BENCH expands to.
void bench_register(const bench_row *row);
#define BENCH_NUMBERED_(number, ...) BENCH_DEFINE_(number, __VA_ARGS__)
#define BENCH_DEFINE_(number, ...)                                                                 \
    static void run_row_##number(void);                                                            \
    __attribute__((constructor)) static void register_row_##number(void) {                         \
        static const bench_row row = {.run = run_row_##number, .name = __VA_ARGS__};               \
        bench_register(&row);                                                                      \
    }                                                                                              \
    static void run_row_##number(void)

#endif
