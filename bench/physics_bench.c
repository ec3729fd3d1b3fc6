// Physics benchmarks against bare Jolt: piles, ray casts and triggers.
#include "bench.h"
#include "physics_baseline.h"

#include <playhead/playhead.h>
#include <playhead/session.h>

#include <string.h>

enum { PILE_TICKS = 120, TICKS_PER_SLICE = 5, RAY_COUNT = 10000, TRIGGER_COUNT = 1000 };

typedef struct pile {
    uint32_t count;
    ph_session *session;
    bare_box floor;
    const bare_box *boxes;
    double bare_seconds; // of the latest fall
} pile;

static ph_session *open_session(const char *path) {
    ph_scene *scene = bench_load(path);
    ph_session *session = bench_session((ph_session_desc){.scene = scene});
    ph_scene_release(scene);
    return session;
}

static const char *write_pile(uint32_t count) {
    return workload_write(bench_arena(), (workload){.kind = WORKLOAD_PILE, .count = count});
}

const bare_box *bare_pile(uint32_t count, bare_box *floor) {
    const ph_vec3 size = pile_floor_size(count);
    *floor = (bare_box){{0, -size.y / 2, 0}, {size.x / 2, size.y / 2, size.z / 2}};
    bare_box *boxes = PH_ARENA_NEW(bench_arena(), bare_box, count);
    for (uint32_t i = 0; i < count; i++) {
        const ph_vec3 at = pile_position(i, count);
        boxes[i] = (bare_box){{at.x, at.y, at.z}, {0.5f, 0.5f, 0.5f}};
    }
    return boxes;
}

static pile make_pile(uint32_t count) {
    pile result = {.count = count, .session = open_session(write_pile(count))};
    result.boxes = bare_pile(count, &result.floor);
    return result;
}

// The first tick creates the engine's world, which the Play rows measure.
static void restart_play(ph_session *session) {
    BENCH_OK(ph_session_stop(session, &bench_error));
    BENCH_OK(ph_session_play(session, &(ph_play_desc){.paused = true}, &bench_error));
    BENCH_OK(ph_session_step(session, 1, &bench_error));
}

static bare_world *start_bare(const pile *p) {
    bare_world *world = bare_world_create(p->floor, p->boxes, p->count, 0);
    bare_world_step(world);
    return world;
}

static double time_ticks(ph_session *session, int ticks, uint64_t *events) {
    const double begin = bench_now();
    for (int tick = 0; tick < ticks; tick++) {
        BENCH_OK(ph_session_step(session, 1, &bench_error));
        uint32_t count;
        ph_world_events(ph_session_world(session), &count);
        *events += count;
    }
    return bench_now() - begin;
}

static double time_our_tick(void *session) {
    restart_play(session);
    uint64_t events = 0;
    const double seconds = time_ticks(session, PILE_TICKS, &events);
    BENCH_REQUIRE(events > 0);
    return seconds / PILE_TICKS;
}

// Machine load drifts during a fall of several seconds, so the two simulations are interleaved.
static double time_both_piles(void *context) {
    pile *p = context;
    restart_play(p->session);
    bare_world *bare = start_bare(p);
    uint64_t events = 0;
    double ours = 0;
    p->bare_seconds = 0;
    for (int done = 0; done < PILE_TICKS; done += TICKS_PER_SLICE) {
        ours += time_ticks(p->session, TICKS_PER_SLICE, &events);
        const double begin = bench_now();
        for (int tick = 0; tick < TICKS_PER_SLICE; tick++) bare_world_step(bare);
        p->bare_seconds += bench_now() - begin;
    }
    bare_world_destroy(bare);
    BENCH_REQUIRE(events > 0);
    return ours / PILE_TICKS;
}

static double last_bare_tick(void *context) { return ((pile *)context)->bare_seconds / PILE_TICKS; }

static void compare_ticks(uint32_t count, uint32_t repeats) {
    pile p = make_pile(count);
    bench_compare((bench_side){.measure = time_both_piles, .context = &p},
                  (bench_side){"Jolt", last_bare_tick, &p}, repeats);
    ph_session_destroy(p.session);
}

BENCH("tick-pile-1k", .about = "Tick of pile-1k, with events and history", .goal = BENCH_WITHIN,
      .target = 1) {
    compare_ticks(1000, 7);
}

BENCH("tick-pile-5k", .about = "Tick of pile-5k, with events and history", .goal = BENCH_WITHIN,
      .target = 1) {
    compare_ticks(5000, 3);
}

// From above the pile and around it, slanting down.
static ph_ray make_ray(uint32_t n) {
    const uint32_t column = n % 100, row = n / 100;
    const ph_vec3 from = {(float)column * 0.23f - 11.5f, 12, (float)row * 0.23f - 11.5f};
    return (ph_ray){from, {0.36f, -0.8f, 0.48f}};
}

static double time_our_rays(void *context) {
    ph_world *world = ph_session_world(context);
    const double begin = bench_now();
    for (uint32_t i = 0; i < RAY_COUNT; i++) {
        ph_hit hit;
        BENCH_REQUIRE(ph_cast_ray(world, make_ray(i), 50, NULL, &hit));
    }
    return bench_now() - begin;
}

static double time_bare_rays(void *context) {
    const double begin = bench_now();
    for (uint32_t i = 0; i < RAY_COUNT; i++) {
        const ph_ray ray = make_ray(i);
        const float from[3] = {ray.from.x, ray.from.y, ray.from.z};
        const float direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
        BENCH_REQUIRE(bare_world_cast_ray(context, from, direction, 50) >= 0);
    }
    return bench_now() - begin;
}

BENCH("rays-10k", .about = "10,000 ray casts into pile-1k", .goal = BENCH_WITHIN, .target = 1.1) {
    const pile p = make_pile(1000);
    restart_play(p.session);
    bare_world *bare = start_bare(&p);
    bench_compare((bench_side){.measure = time_our_rays, .context = p.session},
                  (bench_side){"Jolt", time_bare_rays, bare}, 21);
    bare_world_destroy(bare);
    ph_session_destroy(p.session);
}

// One where each box starts, so that all of them are crossed as the pile falls.
static const char *write_pile_with_triggers(void) {
    const char *pile_path = write_pile(TRIGGER_COUNT);
    ph_buffer text = {0};
    workload_print(&text, "include = [\"main.scene.toml\"]\n");
    for (uint32_t i = 0; i < TRIGGER_COUNT; i++) {
        const ph_vec3 at = pile_position(i, TRIGGER_COUNT);
        workload_print(&text,
                       "[[object]]\nname = \"t%u\"\nat = [%g, %g, %g]\n"
                       "[object.trigger]\nshape = \"sphere\"\nradius = 0.4\n",
                       i, (double)at.x, (double)at.y, (double)at.z);
    }
    const char *directory =
        ph_arena_text(bench_arena(), pile_path, (size_t)(strrchr(pile_path, '/') - pile_path));
    const char *path = workload_write_file(bench_arena(), directory, "triggers.scene.toml",
                                           ph_buffer_bytes(&text));
    ph_buffer_free(&text);
    return path;
}

BENCH("triggers-1k", .about = "Tick of pile-1k falling through 1,000 triggers") {
    ph_session *with = open_session(write_pile_with_triggers());
    ph_session *without = open_session(write_pile(TRIGGER_COUNT));
    bench_compare((bench_side){.measure = time_our_tick, .context = with},
                  (bench_side){"no triggers", time_our_tick, without}, 3);
    ph_session_destroy(with);
    ph_session_destroy(without);
}
