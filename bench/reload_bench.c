// Hot reload benchmarks: from saving a source to running new code, and the pause during the swap.
#include "bench_workbench.h"

#include "platform/descriptor_io.h"
#include "platform/file_lock.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAUSE_SECONDS 0.1
enum { RULE_COUNT = 64 };

typedef struct game_project {
    const char *directory;
    ph_workbench *workbench;
    int saves;
} game_project;

// About 800 lines. Each save changes what a tick does, and no type.
static void save_game(game_project *p) {
    ph_buffer text = {0};
    workload_print(&text, "#include <playhead/playhead.h>\n"
                          "PH_STRUCT(state, PH_FIELD(int, save), PH_FIELD(float, score));\n"
                          "PH_STRUCT(walker, PH_FIELD(float, speed), PH_FIELD(ph_vec3, goal));\n");
    for (int i = 0; i < RULE_COUNT; i++) {
        workload_print(&text,
                       "static void rule_%d(ph_world *world, state *s) {\n"
                       "    const ph_object self = ph_object_find(world, \"o%d\");\n"
                       "    const ph_vec3 at = ph_object_position(world, self);\n"
                       "    const ph_vec3 away = ph_vec3_sub(at, ph_v3(%d, 0, 1));\n"
                       "    if (away.x > s->score) {\n"
                       "        s->score += away.y * ph_world_dt(world);\n"
                       "        ph_object_turn(world, self, ph_quat_about(PH_UP, %d));\n"
                       "    } else if (ph_random_int(world, 0, 9) == 0) {\n"
                       "        s->score -= ph_random_float(world, 0, 1);\n"
                       "    }\n"
                       "}\n\n",
                       i, i, i, i);
    }
    workload_print(&text, "static void (*const rules[])(ph_world *, state *) = {\n");
    for (int i = 0; i < RULE_COUNT; i++)
        workload_print(&text, "rule_%d,%c", i, i % 4 == 3 ? '\n' : ' ');
    workload_print(
        &text,
        "};\n"
        "static void tick(ph_world *world) {\n"
        "    state *s = PH_STATE(world, state);\n"
        "    rules[ph_world_tick(world) %% PH_COUNT(rules)](world, s);\n"
        "    s->save = %d;\n"
        "}\n"
        "PH_GAME(.state = &ph_type_state, .components = {{&ph_type_walker}}, .tick = tick);\n",
        ++p->saves);
    workload_write_file(bench_arena(), p->directory, "src/game.c", ph_buffer_bytes(&text));
    ph_buffer_free(&text);
}

static game_project play_game(const char *name, workload scene, int more_files) {
    game_project p = {.directory = bench_write_project(name, scene)};
    for (int i = 0; i < more_files; i++) {
        bench_write_text(p.directory, ph_arena_format(bench_arena(), "src/part-%d.c", i),
                         ph_arena_format(bench_arena(),
                                         "#include <playhead/playhead.h>\nvoid part_%d(ph_world "
                                         "*world) { ph_log(world, \"%d\"); }\n",
                                         i, i));
    }
    save_game(&p);
    p.workbench = bench_open((ph_workbench_desc){.path = p.directory});
    bench_call(p.workbench, "play", NULL);
    return p;
}

// The build with the preset's options follows a quick one, and holds the build directory's lock.
static void wait_for_follow_up(const game_project *p) {
    const char *directory = ph_arena_format(bench_arena(), "%s/build/development", p->directory);
    int lock;
    do bench_idle(p->workbench, PAUSE_SECONDS);
    while ((lock = os_try_lock_directory(directory)) < 0);
    os_close(lock);
}

static double time_save(void *context) {
    game_project *p = context;
    const ph_workbench_status *status = ph_workbench_get_status(p->workbench);
    bench_call(p->workbench, "reload", NULL); // catches up with the baseline's save
    bench_call(p->workbench, "watch", NULL);
    wait_for_follow_up(p);
    const uint32_t generation = status->generation;
    const double start = bench_now();
    save_game(p);
    while (status->generation == generation) ph_workbench_wait(p->workbench);
    while (bench_call(p->workbench, "get", "{\"target\": \"state\", \"key\": \"save\"}")->integer !=
           p->saves) {
        ph_workbench_wait(p->workbench);
    }
    const double seconds = bench_now() - start;
    bench_call(p->workbench, "watch", "{\"on\": false}");
    return seconds;
}

static double time_ninja(void *context) {
    game_project *p = context;
    char *directory = ph_arena_format(bench_arena(), "%s/build/development", p->directory);
    char *const argv[] = {(char *)"ninja", (char *)"-C", directory, (char *)"game_module", NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    wait_for_follow_up(p);
    bench_call(p->workbench, "pause", NULL);
    const double start = bench_now();
    save_game(p);
    pid_t ninja;
    int exit_status = -1;
    BENCH_REQUIRE(posix_spawnp(&ninja, argv[0], &quiet, NULL, argv, environ) == 0);
    BENCH_REQUIRE(waitpid(ninja, &exit_status, 0) == ninja && exit_status == 0);
    const double seconds = bench_now() - start;
    posix_spawn_file_actions_destroy(&quiet);
    bench_call(p->workbench, "resume", NULL);
    return seconds;
}

BENCH("reload-save", .about = "Source saved to new code ticking, game", .goal = BENCH_FASTER,
      .target = 2) {
    game_project p = play_game("game", (workload){.kind = WORKLOAD_CROWD, .count = 100}, 0);
    bench_compare((bench_side){.measure = time_save, .context = &p},
                  (bench_side){"ninja", time_ninja, &p}, 11);
    ph_workbench_close(p.workbench);
}

BENCH("reload-save-many", .about = "The same in a game of 100 more source files",
      .goal = BENCH_FASTER, .target = 2) {
    game_project p = play_game("game-many", (workload){.kind = WORKLOAD_CROWD, .count = 100}, 100);
    bench_compare((bench_side){.measure = time_save, .context = &p},
                  (bench_side){"ninja", time_ninja, &p}, 7);
    ph_workbench_close(p.workbench);
}

// Measured by the host, from before it loads the module until it can tick again.
static double time_swap(void *context) {
    game_project *p = context;
    save_game(p);
    bench_call(p->workbench, "reload", NULL);
    const ph_value *details = bench_call(p->workbench, "details", NULL);
    return ph_value_at(details, "phases.load")->number +
           ph_value_at(details, "phases.swap")->number;
}

// Like a host, it opens a module that it has not seen, after a wait.
static double time_dlopen(void *context) {
    const game_project *p = context;
    const char *module = ph_value_at(bench_call(p->workbench, "details", NULL), "module")->text;
    bench_idle(p->workbench, PAUSE_SECONDS);
    const double start = bench_now();
    void *library = dlopen(module, RTLD_NOW | RTLD_LOCAL);
    const double seconds = bench_now() - start;
    BENCH_REQUIRE(library && dlclose(library) == 0);
    return seconds;
}

BENCH("reload-swap", .about = "Simulation held during a swap, layouts unchanged, crowd-100k",
      .goal = BENCH_WITHIN, .target = 3) {
    game_project p =
        play_game("game-crowd", (workload){WORKLOAD_CROWD, 100000, .component = "walker"}, 0);
    bench_compare((bench_side){.measure = time_swap, .context = &p},
                  (bench_side){"dlopen", time_dlopen, &p}, 11);
    ph_workbench_close(p.workbench);
}
