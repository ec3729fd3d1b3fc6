// A game's interface: a tick that draws controls, and the frame that is made of them.
#include "bench.h"

#include <playhead/playhead.h>

static uint32_t row_count;

static ph_ui_box get_row_box(uint32_t i) {
    return (ph_ui_box){.offset = {0, 3 * (float)i}, .size = {300, 30}};
}

static void draw_controls(ph_world *world) {
    static const ph_control kinds[] = {
        {"Go", .action = "go"}, {"Music", .setting = "volumes.music"}, {"Go", .rebind = "go"}};
    for (uint32_t i = 0; i < row_count; i++)
        ph_ui_control(world, get_row_box(i), &kinds[i % PH_COUNT(kinds)]);
}

static void draw_panels(ph_world *world) {
    for (uint32_t i = 0; i < row_count; i++) {
        ph_ui_panel(world, get_row_box(i), NULL);
        ph_ui_text(world, get_row_box(i), NULL, "Row %u", i);
    }
}

static double time_frame(void *session) {
    const double start = bench_now();
    for (int i = 0; i < TICKS_PER_SAMPLE; i++) {
        BENCH_OK(ph_session_step(session, 1, &bench_error));
        BENCH_REQUIRE(ph_session_frame(session)->panel_count >= row_count);
    }
    return (bench_now() - start) / (double)TICKS_PER_SAMPLE;
}

static bench_side make_ui_side(const char *name, void (*tick)(ph_world *world)) {
    ph_game *game = PH_ARENA_NEW(bench_arena(), ph_game, 1);
    *game = (ph_game){PH_GAME_VERSION, .actions = {{"go", .binds = {"space"}}}, .tick = tick};
    const ph_scene *scene = bench_load(SOURCE_DIR "/examples/gallery/sprites.scene.toml");
    return (bench_side){name, time_frame,
                        bench_ticking(name, (ph_session_desc){.scene = scene}, game).context};
}

static void time_rows(uint32_t count) {
    row_count = count;
    bench_compare(make_ui_side(NULL, draw_controls),
                  make_ui_side("as many panels with text", draw_panels), 15);
}

BENCH("controls-8", .about = "A tick and a frame with 8 controls, before drawing") { time_rows(8); }
BENCH("controls-256", .about = "The same with 256") { time_rows(256); }
