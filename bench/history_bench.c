// Benchmarks of seeking, crash recovery and the memory of a long play.
#include "bench_workbench.h"
#include "spinning.h"

#include <playhead/scrubbing.h>
#include <playhead/viewport.h>

#include <inttypes.h>
#include <malloc.h>

enum { TICK_RATE = 60, RECENT_TICKS = 30 * TICK_RATE, SEEKS = 100 };

// It keeps every body awake, and crashes on "go".
static const char impulse_game[] =
    "#include <playhead/playhead.h>\n"
    "static void tick(ph_world *world) {\n"
    "    if (ph_input(world, \"go\").held) *(volatile int *)8 = 1;\n"
    "    if (ph_world_tick(world) % 20 != 0) return;\n"
    "    PH_FOR_EACH (world, ph_body, box) {\n"
    "        if (PH_READ(world, box, ph_body)->kind == PH_DYNAMIC)\n"
    "            ph_body_add_impulse(world, box, ph_v3(0, ph_random_float(world, 0.5f, 1), 0));\n"
    "    }\n"
    "}\n"
    "PH_GAME(.tick = tick, .actions = {{\"go\"}});\n";

static ph_workbench *open_active_pile(const char *name, uint32_t count) {
    const char *directory =
        bench_write_project(name, (workload){.kind = WORKLOAD_PILE, .count = count});
    bench_write_text(directory, "src/game.c", impulse_game);
    return bench_open((ph_workbench_desc){.path = directory});
}

static double timed_call(ph_workbench *workbench, const char *method, const char *key,
                         uint64_t number) {
    const char *params = ph_arena_format(bench_arena(), "{\"%s\": %" PRIu64 "}", key, number);
    const double start = bench_now();
    bench_call(workbench, method, params);
    return bench_now() - start;
}

// Seeking

static double time_seek(void *workbench) {
    static uint64_t seeks;
    const ph_workbench_status *status = ph_workbench_get_status(workbench);
    const uint64_t range = status->last_tick < RECENT_TICKS ? status->last_tick : RECENT_TICKS;
    // The stride is coprime to the keyframe interval.
    const double seconds =
        timed_call(workbench, "seek", "tick", status->last_tick - ++seeks * 701 % range);
    BENCH_REQUIRE(!status->diverged);
    return seconds;
}

// Times the ticks right after a seek, so that both run under the same machine load.
static double time_seek_budget(void *workbench) {
    enum { TICKS = 4 };
    return fmax(8 * timed_call(workbench, "step", "ticks", TICKS) / TICKS, 1.0 / TICK_RATE);
}

static void compare_seeks(ph_workbench *workbench) {
    bench_call(workbench, "play", "{\"paused\": true}");
    timed_call(workbench, "step", "ticks", RECENT_TICKS / 3);
    const double seconds = timed_call(workbench, "step", "ticks", RECENT_TICKS);
    bench_note("a tick takes %.3f ms, and history holds %zu MiB", 1e3 * seconds / RECENT_TICKS,
               ph_workbench_get_status(workbench)->history_bytes >> 20);
    bench_compare((bench_side){.measure = time_seek, .context = workbench},
                  (bench_side){"8 ticks or a frame", time_seek_budget, workbench}, SEEKS);
    ph_workbench_close(workbench);
}

BENCH("seek-pile", .about = "Seek to any tick of the last 30 s, pile-1k, p95", .goal = BENCH_WITHIN,
      .target = 1, .percentile = 95) {
    compare_seeks(open_active_pile("stirred-1k", 1000));
}

// A drag sends a new position every frame, while the previous one's seek is still running.
static double time_scrub(void *workbench) {
    static uint64_t scrub_count;
    bench_idle(workbench, 1.0 / TICK_RATE);
    const uint64_t last_tick = ph_workbench_get_status(workbench)->last_tick;
    const uint64_t tick = 1 + ++scrub_count * 701 % last_tick;
    const double start = bench_now();
    ph_workbench_scrub(workbench, tick);
    while (ph_workbench_viewport(workbench)->frame->tick != tick) ph_workbench_wait(workbench);
    return bench_now() - start;
}

static void time_scrubs(ph_workbench *workbench, uint64_t tick_count) {
    bench_call(workbench, "play", "{\"paused\": true}");
    timed_call(workbench, "step", "ticks", tick_count);
    bench_alone((bench_side){.measure = time_scrub, .context = workbench}, SEEKS);
    const double start = bench_now();
    const uint64_t tick = ph_workbench_get_scrub_tick(workbench);
    bench_call(workbench, "bookmarks", NULL); // waits for the seek
    const ph_workbench_status *status = ph_workbench_get_status(workbench);
    BENCH_REQUIRE(status->tick == tick && !status->diverged);
    bench_note("the exact state follows the last position in %.1f ms, and history holds %zu MiB",
               1e3 * (bench_now() - start), status->history_bytes >> 20);
    ph_workbench_close(workbench);
}

BENCH("scrub-pile-1k", .about = "Drag the timeline over 30 s of pile-1k, to that tick's frame, p95",
      .goal = BENCH_AT_MOST, .target = 1e3 / TICK_RATE, .percentile = 95) {
    time_scrubs(open_active_pile("stirred-1k", 1000), RECENT_TICKS);
}

BENCH("scrub-pile-5k", .about = "The same over 3 s of pile-5k", .goal = BENCH_AT_MOST,
      .target = 1e3 / TICK_RATE, .percentile = 95) {
    time_scrubs(open_active_pile("stirred-5k", 5000), RECENT_TICKS / 10);
}

static ph_workbench *open_example(const char *name) {
    return bench_open((ph_workbench_desc){
        .path = ph_arena_format(bench_arena(), SOURCE_DIR "/examples/%s", name)});
}

BENCH("seek-siege", .about = "The same in the example Siege", .goal = BENCH_WITHIN, .target = 1,
      .percentile = 95) {
    compare_seeks(open_example("siege"));
}

BENCH("seek-playground", .about = "The same in the playground", .goal = BENCH_WITHIN, .target = 1,
      .percentile = 95) {
    compare_seeks(open_example("playground"));
}

BENCH("seek-lighthouse", .about = "The same in Lighthouse", .goal = BENCH_WITHIN, .target = 1,
      .percentile = 95) {
    compare_seeks(open_example("lighthouse"));
}

BENCH("seek-acorn", .about = "The same in Acorn", .goal = BENCH_WITHIN, .target = 1,
      .percentile = 95) {
    compare_seeks(open_example("acorn"));
}

// Recovering

static double time_recovery(void *workbench) {
    timed_call(workbench, "step", "ticks", 101);
    bench_idle(workbench, 0.15);
    bench_call(workbench, "input", "{\"action\": \"go\", \"value\": true}");
    const ph_workbench_status *status = ph_workbench_get_status(workbench);
    const uint64_t tick = status->tick;
    const double seconds = timed_call(workbench, "step", "ticks", 1);
    BENCH_REQUIRE(status->fault.kind == PH_FAULT_CRASH && status->tick == tick &&
                  status->first_tick == 0);
    bench_call(workbench, "input", "{\"action\": \"go\", \"value\": false}");
    return seconds;
}

static double time_play_and_seek(void *workbench) {
    bench_idle(workbench, 0.15);
    const double start = bench_now();
    bench_call(workbench, "play", "{\"paused\": true}");
    bench_call(workbench, "step", NULL);
    const double playing = bench_now() - start;
    timed_call(workbench, "step", "ticks", RECENT_TICKS / 3);
    const double seconds = playing + time_seek(workbench);
    bench_call(workbench, "stop", NULL);
    return seconds;
}

BENCH("recovery", .about = "Crash to paused at the last good tick, after 10 minutes of pile-200",
      .goal = BENCH_WITHIN, .target = 3) {
    ph_workbench *crashing = open_active_pile("stirred-long", 200),
                 *short_run = open_active_pile("stirred-short", 200);
    bench_call(crashing, "play", "{\"paused\": true}");
    timed_call(crashing, "step", "ticks", (uint64_t)10 * 60 * TICK_RATE);
    bench_compare((bench_side){.measure = time_recovery, .context = crashing},
                  (bench_side){"Play + seek", time_play_and_seek, short_run}, 11);
    ph_workbench_close(short_run);
    ph_workbench_close(crashing);
}

// Memory

static size_t get_heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

BENCH("history-hour", .about = "Heap that an hour of spinning crowd-20k adds, at its most",
      .unit = "MiB", .goal = BENCH_AT_MOST, .target = 512) {
    ph_scene *scene = bench_load(
        workload_write(bench_arena(), (workload){WORKLOAD_CROWD, 20000, .component = "spinner"}));
    ph_session *session = bench_session((ph_session_desc){.scene = scene});
    BENCH_OK(ph_session_play(session, &(ph_play_desc){.game = &spin_by_spans, .paused = true},
                             &bench_error));
    BENCH_OK(ph_session_step(session, 1, &bench_error));
    const size_t before = get_heap_bytes();
    size_t peak = before;
    for (int minute = 0; minute < 60; minute++) {
        BENCH_OK(ph_session_step(session, (uint64_t)60 * TICK_RATE, &bench_error));
        if (get_heap_bytes() > peak) peak = get_heap_bytes();
    }
    const ph_session_status status = ph_session_get_status(session);
    bench_note("%u keyframes, and seeks reach back to tick %" PRIu64, status.keyframe_count,
               status.first_tick);
    bench_report((double)(peak - before) / (1 << 20));
    ph_session_destroy(session);
    ph_scene_release(scene);
}
