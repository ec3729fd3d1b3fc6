// A plain SDL3 program in a real host, against its own executable. Both use SDL's software
// renderer, which is the fastest one without a graphics card.
#include "bench_workbench.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES_PER_SAMPLE = 300 };

// Its argument is the number of frames to run.
static const char game_source[] =
    "#include <SDL3/SDL.h>\n"
    "int main(int argc, char **argv) {\n"
    "    SDL_Window *window;\n"
    "    SDL_Renderer *renderer;\n"
    "    SDL_Init(SDL_INIT_VIDEO);\n"
    "    if (!SDL_CreateWindowAndRenderer(\"\", 640, 480, 0, &window, &renderer)) return 1;\n"
    "    SDL_Surface *image = SDL_CreateSurface(32, 32, SDL_PIXELFORMAT_ARGB8888);\n"
    "    SDL_ClearSurface(image, 1, 0.5f, 0, 0.5f);\n"
    "    SDL_Texture *sprite = SDL_CreateTextureFromSurface(renderer, image);\n"
    "    for (int frame = argc > 1 ? SDL_atoi(argv[1]) : 1 << 30; frame > 0; frame--) {\n"
    "        for (SDL_Event event; SDL_PollEvent(&event);) continue;\n"
    "        SDL_RenderClear(renderer);\n"
    "        for (int i = 0; i < 500; i++) {\n"
    "            const SDL_FRect rect = {SDL_rand(608), SDL_rand(448), 32, 32};\n"
    "            SDL_RenderTexture(renderer, sprite, NULL, &rect);\n"
    "        }\n"

    "        SDL_RenderPresent(renderer);\n"
    "    }\n"
    "    return 0;\n"
    "}\n";

static double time_process(char *const *argv, char *const *environment) {
    const double start = bench_now();
    pid_t pid;
    int status;
    BENCH_REQUIRE(posix_spawn(&pid, argv[0], NULL, NULL, argv, environment) == 0);
    BENCH_REQUIRE(waitpid(pid, &status, 0) == pid && status == 0);
    return bench_now() - start;
}

static double time_frames_alone(char *executable, int frame_count) {
    char *const argv[] = {executable, ph_arena_format(bench_arena(), "%d", frame_count), NULL};
    return time_process(argv, (char *const[]){(char *)"SDL_VIDEO_DRIVER=dummy",
                                              (char *)"SDL_RENDER_DRIVER=software", NULL});
}

// The shorter run measures the start-up.
static double time_frame_alone(void *executable) {
    const double start_up_seconds = time_frames_alone(executable, 1);
    return (time_frames_alone(executable, FRAMES_PER_SAMPLE + 1) - start_up_seconds) /
           FRAMES_PER_SAMPLE;
}

static double time_hosted_frame(void *workbench) {
    const char *params = ph_arena_format(bench_arena(), "{\"ticks\": %d}", FRAMES_PER_SAMPLE);
    const double start = bench_now();
    bench_call(workbench, "step", params);
    const double seconds = bench_now() - start;
    BENCH_REQUIRE(!ph_workbench_get_status(workbench)->fault.kind);
    return seconds / FRAMES_PER_SAMPLE;
}

BENCH("sdl-frame", .about = "A hosted SDL game's frame of 500 sprites, with history",
      .goal = BENCH_WITHIN, .target = 1.15) {
    const char *directory =
        bench_write_project("sdl-game", (workload){.kind = WORKLOAD_CROWD, .count = 1});
    bench_write_text(directory, "src/game.c", game_source);
    bench_write_text(directory, "CMakeLists.txt",
                     "cmake_minimum_required(VERSION 3.25)\nproject(game LANGUAGES C)\n"
                     "find_package(playhead REQUIRED)\nplayhead_add_sdl_game(game src/game.c)\n");
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = directory});
    bench_call(workbench, "play", "{\"paused\": true}");
    char *build = ph_arena_format(bench_arena(), "%s/build/development", directory);
    time_process((char *const[]){(char *)BINARY_DIR "/lib/playhead/bin/cmake", (char *)"--build",
                                 build, (char *)"--", (char *)"--quiet", NULL},
                 environ);
    char *executable = ph_arena_format(bench_arena(), "%s/game", build);
    bench_compare((bench_side){.measure = time_hosted_frame, .context = workbench},
                  (bench_side){"alone", time_frame_alone, executable}, 7);
    ph_workbench_close(workbench);
}
