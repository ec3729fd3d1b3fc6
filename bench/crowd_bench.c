// Crowd benchmarks of the core: Play and Stop, ticks, memory and scaling.
#include "bench.h"
#include "entt_baseline.h"
#include "heap_calls.h"
#include "spinning.h"

#include "base/allocation.h"
#include "platform/thread_pool.h"
#include "platform/threading.h"

#include <playhead/playhead.h>

#include <malloc.h>

enum { CROWD_SIZE = 100000 };

static ph_scene *load_crowd(uint32_t count, const char *component) {
    return bench_load(
        workload_write(bench_arena(), (workload){WORKLOAD_CROWD, count, component, NULL}));
}

static const ph_system *const spin_systems[] = {&matrix_reader};

// On one thread, like the baselines that it is compared with.
static bench_side make_spin_side(const char *name, const ph_scene *scene, const ph_game *game,
                                 bool history) {
    const ph_session_desc desc = {scene, spin_systems, PH_COUNT(spin_systems), .threads = 1,
                                  .no_history = !history};
    return bench_ticking(name, desc, game);
}

// Also builds frames, to include any work that Play or Stop defers.
static double time_play_and_stop(void *context) {
    ph_session *session = context;
    const double start = bench_now();
    BENCH_OK(ph_session_play(session, &(ph_play_desc){.paused = true}, &bench_error));
    BENCH_OK(ph_session_step(session, 1, &bench_error));
    BENCH_REQUIRE(ph_session_frame(session)->tick == 1);
    BENCH_OK(ph_session_stop(session, &bench_error));
    BENCH_REQUIRE(ph_session_frame(session)->tick == 0);
    return bench_now() - start;
}

static bench_side make_play_stop_side(const ph_scene *scene) {
    return (bench_side){.measure = time_play_and_stop,
                        .context = bench_session((ph_session_desc){.scene = scene})};
}

static entt_crowd *create_entt_crowd(uint32_t count) {
    ph_vec3 *positions = PH_ARENA_NEW(bench_arena(), ph_vec3, count);
    for (uint32_t i = 0; i < count; i++) positions[i] = crowd_position(i);
    return entt_crowd_create((const float *)positions, count, CROWD_GROUP_SIZE);
}

static double time_entt_snapshot(void *entt) {
    const double start = bench_now();
    BENCH_REQUIRE(entt_crowd_snapshot_and_restore(entt) == CROWD_SIZE);
    return bench_now() - start;
}

typedef struct entt_spinning {
    entt_crowd *crowd;
    uint32_t count;
    os_thread_pool *threads;
} entt_spinning;

// An iteration is this many objects, so that a batch amortizes looking up EnTT's group.
enum { ENTT_ITERATION_SIZE = 10 * CROWD_GROUP_SIZE };

static void spin_entt_range(void *crowd, uint32_t first, uint32_t end) {
    entt_crowd_spin(crowd, first * ENTT_ITERATION_SIZE, end * ENTT_ITERATION_SIZE);
}

static double time_entt_tick(void *context) {
    const entt_spinning *entt = context;
    const double start = bench_now();
    for (int i = 0; i < TICKS_PER_SAMPLE; i++)
        os_thread_pool_run(entt->threads, entt->count / ENTT_ITERATION_SIZE, spin_entt_range,
                           entt->crowd);
    return (bench_now() - start) / TICKS_PER_SAMPLE;
}

static void require_same_positions(ph_session *ours, const entt_spinning *entt) {
    ph_world *world = ph_session_world(ours);
    for (uint32_t i = 0; i < entt->count; i += 997) {
        const ph_object object = ph_object_find(world, ph_arena_format(bench_arena(), "o%u", i));
        float at[3];
        entt_crowd_position(entt->crowd, i, at);
        BENCH_REQUIRE(ph_vec3_distance(ph_object_position(world, object),
                                       ph_v3(at[0], at[1], at[2])) < 0.01f);
    }
}

BENCH("library-play", .about = "Library play + one tick + stop, crowd-100k", .goal = BENCH_FASTER,
      .target = 10) {
    entt_crowd *entt = create_entt_crowd(CROWD_SIZE);
    bench_compare(make_play_stop_side(load_crowd(CROWD_SIZE, NULL)),
                  (bench_side){"EnTT snapshot + restore", time_entt_snapshot, entt}, 31);
    entt_crowd_destroy(entt);
}

static void compare_with_entt(uint32_t count, const ph_game *game, uint32_t thread_count,
                              uint32_t repeats) {
    entt_spinning entt = {create_entt_crowd(count), count,
                          os_thread_pool_create(thread_count, "entt")};
    const ph_quat step = PH_DEFAULT(spinner).step;
    entt_crowd_add_spinners(entt.crowd, (const float[]){step.x, step.y, step.z, step.w});
    const ph_session_desc desc = {load_crowd(count, "spinner"), spin_systems,
                                  PH_COUNT(spin_systems), .threads = thread_count,
                                  .no_history = true};
    const bench_side ours = bench_ticking(NULL, desc, game);
    bench_compare(ours, (bench_side){"EnTT owning group", time_entt_tick, &entt}, repeats);
    require_same_positions(ours.context, &entt);
    os_thread_pool_destroy(entt.threads);
    entt_crowd_destroy(entt.crowd);
}

BENCH("tick-spans", .about = "Tick, spinning crowd-100k, bulk API", .goal = BENCH_FASTER,
      .target = 2) {
    compare_with_entt(CROWD_SIZE, &spin_by_spans, 1, 21);
}

BENCH("tick-spans-callback", .about = "The same with PH_PARALLEL_SPANS, on one thread",
      .goal = BENCH_FASTER, .target = 2) {
    compare_with_entt(CROWD_SIZE, &spin_in_parallel, 1, 21);
}

BENCH("tick-spans-1m", .about = "Tick, spinning crowd-1M, on all cores", .goal = BENCH_FASTER,
      .target = 2) {
    compare_with_entt(10 * CROWD_SIZE, &spin_in_parallel, os_count_cores(), 7);
    bench_note("threads on each side: %u", os_count_cores());
}

BENCH("tick-spans-history", .about = "Tick, spinning crowd-100k, bulk API, with history",
      .goal = BENCH_WITHIN, .target = 2) {
    const ph_scene *scene = load_crowd(CROWD_SIZE, "spinner");
    bench_compare(make_spin_side(NULL, scene, &spin_by_spans, true),
                  make_spin_side("ours without it", scene, &spin_by_spans, false), 21);
}

BENCH("tick-behaviours", .about = "Tick, spinning crowd-100k, a behaviour an object",
      .goal = BENCH_FASTER, .target = 50) {
    const ph_scene *scene = load_crowd(CROWD_SIZE, "spinner");
    const bench_side ours = make_spin_side(NULL, scene, &spin_by_behaviours, false);
    bench_compare(ours, godot_scripted_tick(CROWD_SIZE), 7);
    const ph_session_desc desc = {scene, spin_systems, PH_COUNT(spin_systems), .no_history = true};
    const bench_pair times = bench_sample(bench_ticking(NULL, desc, &spin_by_behaviours), ours, 7);
    bench_note("on all cores, which is the default: %.3g ms, against %.3g ms on one",
               times.ours * 1000, times.baseline * 1000);
}

BENCH("tick-idle", .about = "Tick, idle crowd-100k, with history", .goal = BENCH_WITHIN,
      .target = 2) {
    const ph_session_desc large = {.scene = load_crowd(CROWD_SIZE, NULL)};
    const ph_session_desc small = {.scene = load_crowd(1000, NULL)};
    bench_compare(bench_ticking(NULL, large, NULL), bench_ticking("ours at crowd-1k", small, NULL),
                  1001);
}

static double get_heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

BENCH("memory-object", .about = "Heap held by crowd-100k, loaded and playing, an object",
      .unit = "bytes", .goal = BENCH_AT_MOST, .target = 300) {
    const double before = get_heap_bytes();
    const bench_side side =
        bench_ticking(NULL, (ph_session_desc){.scene = load_crowd(CROWD_SIZE, NULL)}, NULL);
    side.measure(side.context);
    ph_session_frame(side.context);
    bench_report((get_heap_bytes() - before) / CROWD_SIZE);
}

BENCH("heap-calls", .about = "Heap calls in a steady tick, spinning crowd-100k", .unit = "calls",
      .goal = BENCH_AT_MOST, .target = 0) {
    const bench_side side =
        make_spin_side(NULL, load_crowd(CROWD_SIZE, "spinner"), &spin_by_spans, false);
    // Warm up past the journal's first capacity doublings.
    for (int ticks = 0; ticks < 300; ticks += TICKS_PER_SAMPLE) side.measure(side.context);
    heap_calls_start();
    side.measure(side.context);
    bench_report((double)heap_calls_stop() / TICKS_PER_SAMPLE);
}

static double report_growth(const char *work, bench_side large, bench_side small) {
    const bench_pair times = bench_sample(large, small, 5);
    const double growth = times.ours / times.baseline;
    bench_note("%s: %.3g ms to %.3g ms, %.1f×", work, times.baseline * 1000, times.ours * 1000,
               growth);
    return growth;
}

static double time_load(void *path) {
    const double start = bench_now();
    ph_scene *scene = bench_load(path);
    const double seconds = bench_now() - start;
    ph_scene_release(scene);
    return seconds;
}

static bench_side make_load_side(uint32_t count) {
    const workload crowd = {.kind = WORKLOAD_CROWD, .count = count};
    return (bench_side){.measure = time_load,
                        .context = (char *)workload_write(bench_arena(), crowd)};
}

BENCH("growth", .about = "The most that Play or a load grows from crowd-100k to crowd-1M",
      .unit = "times", .goal = BENCH_AT_MOST, .target = 12) {
    const ph_scene *small = load_crowd(CROWD_SIZE, "spinner");
    const ph_scene *large = load_crowd(10 * CROWD_SIZE, "spinner");
    double worst = report_growth("play + one tick + stop", make_play_stop_side(large),
                                 make_play_stop_side(small));
    worst = fmax(
        worst, report_growth("load", make_load_side(10 * CROWD_SIZE), make_load_side(CROWD_SIZE)));
    bench_report(worst);
}
