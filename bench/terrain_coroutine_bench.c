// Terrain strokes and coroutines.
#include "bench.h"

#include <playhead/edit.h>
#include <playhead/playhead.h>

enum { STROKES_PER_SAMPLE = 20, WALKERS = 10000 };

static ph_scene *build_scene(ph_value table) {
    ph_scene *scene = ph_scene_build(&(ph_build_desc){.scene = table}, NULL);
    BENCH_REQUIRE(scene);
    return scene;
}

// On the corner that four tiles share, with the tick and the frame that follow it.
static double time_stroke(void *context) {
    ph_session *session = context;
    ph_arena arena = {0};
    const double start = bench_now();
    for (int i = 0; i < STROKES_PER_SAMPLE; i++) {
        const ph_stroke stroke = {
            i % 2 ? PH_BRUSH_LOWER : PH_BRUSH_RAISE, {32, 32}, 6, .strength = 1};
        const ph_edit *edits;
        uint32_t count;
        BENCH_REQUIRE(ph_terrain_plan(ph_session_world(session), "hills", &stroke, &arena, &edits,
                                      &count) == PH_OK);
        BENCH_OK(ph_session_edit(session, edits, count, &bench_error));
        BENCH_OK(ph_session_step(session, 1, &bench_error));
        ph_session_frame(session);
        ph_arena_reset(&arena);
    }
    const double seconds = bench_now() - start;
    ph_arena_free(&arena);
    return seconds / (double)STROKES_PER_SAMPLE;
}

static bench_side make_sculpt_side(const char *name, int tiles) {
    const ph_value terrain =
        PH_TABLE(PH_KEY("name", "hills"), PH_KEY("samples", 33), PH_KEY("spacing", 1),
                 PH_KEY("tiles", PH_VALUES(PH_VALUE(tiles), PH_VALUE(tiles))));
    ph_session *session = bench_session(
        (ph_session_desc){.scene = build_scene(PH_TABLE(PH_KEY("terrain", PH_VALUES(terrain))))});
    BENCH_OK(ph_session_play(session, &(ph_play_desc){.paused = true}, &bench_error));
    return (bench_side){name, time_stroke, session};
}

BENCH("stroke-16x16", .about = "A stroke during play on 16×16 tiles, then a tick and a frame",
      .goal = BENCH_WITHIN, .target = 1.2) {
    bench_compare(make_sculpt_side(NULL, 16), make_sculpt_side("2×2 tiles", 2), 21);
}

// clang-format off
PH_STRUCT(walker, PH_FIELD(int, steps), PH_FIELD(int, pause));
// clang-format on

static void walk(ph_world *world, ph_object self, ph_coroutine *co) {
    (void)world, (void)self;
    walker *my = PH_LOCALS(co, walker);
    PH_RESUME(co) {
        for (;; my->steps++) PH_WAIT_TICKS(stride, (uint32_t)my->pause);
    }
}

static void count_step(ph_world *world, ph_object self) { PH_WRITE(world, self, walker)->steps++; }

static bench_side make_walker_side(const char *name, int pause, const ph_game *game) {
    ph_value *objects = PH_ARENA_NEW(bench_arena(), ph_value, WALKERS);
    for (uint32_t i = 0; i < WALKERS; i++) {
        const ph_value object = PH_TABLE(
            PH_KEY("name", ph_arena_format(bench_arena(), "walker %u", i)),
            PH_KEY("components", PH_TABLE(PH_KEY("walker", PH_TABLE(PH_KEY("pause", pause))))));
        objects[i] = ph_value_copy(bench_arena(), &object);
    }
    ph_scene *scene = build_scene(PH_TABLE(PH_KEY("object", ph_value_array(objects, WALKERS))));
    return bench_ticking(name, (ph_session_desc){.scene = scene}, game);
}

static const ph_game by_coroutines = {.version = PH_GAME_VERSION,
                                      .components = {{&ph_type_walker, .coroutine = walk}}};
static const ph_game by_behaviours = {
    .version = PH_GAME_VERSION, .components = {{&ph_type_walker, .fixed_update = count_step}}};

BENCH("coroutines-10k", .about = "A tick that resumes 10,000 coroutines") {
    bench_compare(make_walker_side(NULL, 1, &by_coroutines),
                  make_walker_side("behaviours", 1, &by_behaviours), 21);
}

BENCH("coroutines-10k-waiting", .about = "A tick in which 10,000 coroutines all wait") {
    bench_alone(make_walker_side(NULL, 1000000, &by_coroutines), 21);
}
