// The editor's Play and Stop. Each ends when the frame is published, before it is drawn.
#include "bench_workbench.h"
#include "physics_baseline.h"

#define PAUSE_SECONDS 0.15
enum { PILE_COUNT = 5000 };

static ph_workbench *open_workload(workload_kind kind, uint32_t count) {
    const char *path = workload_write(bench_arena(), (workload){.kind = kind, .count = count});
    return bench_open((ph_workbench_desc){.path = path});
}

static double start_play(ph_workbench *workbench) {
    const double start = bench_now();
    bench_call(workbench, "play", NULL);
    while (ph_workbench_frame(workbench)->tick == 0) ph_workbench_wait(workbench);
    return bench_now() - start;
}

static double play_and_stop(ph_workbench *workbench) {
    const double seconds = start_play(workbench);
    bench_call(workbench, "stop", NULL);
    bench_idle(workbench, PAUSE_SECONDS);
    return seconds;
}

static double time_play(void *workbench) {
    bench_idle(workbench, PAUSE_SECONDS);
    return play_and_stop(workbench);
}

static double time_play_after_stop(void *workbench) {
    start_play(workbench);
    bench_idle(workbench, PAUSE_SECONDS);
    bench_call(workbench, "stop", NULL);
    return play_and_stop(workbench);
}

static double time_play_after_edit(void *workbench) {
    static int edits;
    bench_idle(workbench, PAUSE_SECONDS);
    bench_call(workbench, "set",
               ph_arena_format(
                   bench_arena(),
                   "{\"target\": \"object:o7\", \"key\": \"at\", \"value\": [%d, 0, 0]}", ++edits));
    return play_and_stop(workbench);
}

// It includes sending the renumbered rows to the hosts, which the deletion defers.
static double time_play_after_deletion(void *workbench) {
    static int deletion_count;
    bench_idle(workbench, PAUSE_SECONDS);
    bench_call(workbench, "delete",
               ph_arena_format(bench_arena(), "{\"targets\": [\"object:o%d\"]}",
                               50007 + 10 * deletion_count++));
    return play_and_stop(workbench);
}

static void compare_with_godot(double (*measure)(void *workbench), uint32_t count) {
    ph_workbench *workbench = open_workload(WORKLOAD_CROWD, count);
    bench_compare((bench_side){.measure = measure, .context = workbench}, godot_launch(count), 5);
    ph_workbench_close(workbench);
}

BENCH("editor-play", .about = "Editor Play to the first tick's frame, crowd-100k",
      .goal = BENCH_FASTER, .target = 150) {
    compare_with_godot(time_play, 100000);
}

BENCH("editor-play-stopped", .about = "The same, straight after a Stop", .goal = BENCH_FASTER,
      .target = 150) {
    compare_with_godot(time_play_after_stop, 100000);
}

BENCH("editor-play-edited", .about = "The same, straight after an edit", .goal = BENCH_FASTER,
      .target = 150) {
    compare_with_godot(time_play_after_edit, 100000);
}

BENCH("editor-play-deleted", .about = "Editor Play straight after a deletion, crowd-100k") {
    compare_with_godot(time_play_after_deletion, 100000);
}

BENCH("editor-play-10k", .about = "Editor Play to the first tick's frame, crowd-10k",
      .goal = BENCH_FASTER, .target = 50) {
    compare_with_godot(time_play, 10000);
}

static double time_component_edit(void *workbench) {
    static int edits;
    const char *params = ph_arena_format(
        bench_arena(),
        "{\"target\": \"object:o7\", \"key\": \"components.spinner.step\", \"value\": [0, %d, 0]}",
        ++edits);
    const double start = bench_now();
    bench_call(workbench, "set", params);
    return bench_now() - start;
}

// Builds the game first, so that the editor knows its types.
static ph_workbench *open_game(uint32_t count) {
    const char *directory = bench_write_project(ph_arena_format(bench_arena(), "game-%u", count),
                                                (workload){WORKLOAD_CROWD, count, "spinner", NULL});
    bench_write_text(directory, "src/game.c",
                     "#include <playhead/playhead.h>\n"
                     "PH_STRUCT(spinner, PH_FIELD(ph_quat, step));\n"
                     "PH_GAME(.components = {{&ph_type_spinner}});\n");
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = directory});
    play_and_stop(workbench);
    return workbench;
}

BENCH("editor-play-game", .about = "Editor Play of a built game, a component an object, crowd-100k",
      .goal = BENCH_WITHIN, .target = 3) {
    ph_workbench *game = open_game(100000), *scene = open_workload(WORKLOAD_CROWD, 100000);
    bench_compare((bench_side){.measure = time_play, .context = game},
                  (bench_side){"editor-play", time_play, scene}, 9);
    ph_workbench_close(scene);
    ph_workbench_close(game);
}

BENCH("edit-component", .about = "Set one of those components' values while editing") {
    ph_workbench *large = open_game(100000), *small = open_game(10000);
    bench_compare((bench_side){.measure = time_component_edit, .context = large},
                  (bench_side){"crowd-10k", time_component_edit, small}, 9);
    ph_workbench_close(small);
    ph_workbench_close(large);
}

static double time_bare_start(void *unused) {
    (void)unused;
    bare_box floor;
    const bare_box *boxes = bare_pile(PILE_COUNT, &floor);
    const double start = bench_now();
    bare_world *world = bare_world_create(floor, boxes, PILE_COUNT, 0);
    bare_world_step(world);
    const double seconds = bench_now() - start;
    bare_world_destroy(world);
    return seconds;
}

BENCH("editor-play-pile", .about = "Editor Play to the first tick's frame, pile-5k",
      .goal = BENCH_WITHIN, .target = 1.5) {
    ph_workbench *workbench = open_workload(WORKLOAD_PILE, PILE_COUNT);
    bench_compare((bench_side){.measure = time_play, .context = workbench},
                  (bench_side){"Jolt", time_bare_start, NULL}, 9);
    ph_workbench_close(workbench);
}

static double time_stop(void *workbench) {
    start_play(workbench);
    bench_idle(workbench, PAUSE_SECONDS);
    const double start = bench_now();
    bench_call(workbench, "stop", NULL);
    BENCH_REQUIRE(ph_workbench_frame(workbench)->tick == 0);
    const double seconds = bench_now() - start;
    bench_idle(workbench, PAUSE_SECONDS);
    return seconds;
}

BENCH("editor-stop", .about = "Editor Stop to the authored frame, crowd-100k", .goal = BENCH_WITHIN,
      .target = 2) {
    ph_workbench *large = open_workload(WORKLOAD_CROWD, 100000);
    ph_workbench *small = open_workload(WORKLOAD_CROWD, 1000);
    bench_compare((bench_side){.measure = time_stop, .context = large},
                  (bench_side){"crowd-1k", time_stop, small}, 11);
    ph_workbench_close(small);
    ph_workbench_close(large);
}
