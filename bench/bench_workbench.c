#include "bench_workbench.h"

#include <playhead/json.h>

#include <poll.h>
#include <string.h>

void bench_write_text(const char *directory, const char *name, const char *text) {
    workload_write_file(bench_arena(), directory, name,
                        (ph_bytes){(const uint8_t *)text, strlen(text)});
}

const char *bench_write_project(const char *name, workload scene) {
    scene.directory = ph_arena_format(bench_arena(), BINARY_DIR "/workloads/%s", name);
    workload_write(bench_arena(), scene);
    bench_write_text(scene.directory, "project.toml",
                     "[project]\nscene = 'main.scene.toml'\n[game]\ntarget = 'game'\n");
    bench_write_text(scene.directory, "CMakeLists.txt",
                     "cmake_minimum_required(VERSION 3.25)\nproject(game LANGUAGES C)\n"
                     "find_package(playhead REQUIRED)\nfile(GLOB sources "
                     "src/*.c)\nplayhead_add_game(game ${sources})\n"
                     "target_compile_options(game PRIVATE -Og)\n");
    return scene.directory;
}

ph_workbench *bench_open(ph_workbench_desc desc) {
    ph_problems problems = {0};
    ph_workbench *workbench = ph_workbench_open(&desc, &problems);
    if (!workbench) bench_fail("%s: %s", desc.path, problems.items[0].error.message);
    ph_problems_free(&problems);
    return workbench;
}

static void store_result(void *context, const ph_reply *reply) {
    if (reply->error) bench_fail("%s", reply->error->message);
    ph_value *result = PH_ARENA_NEW(bench_arena(), ph_value, 1);
    *result = ph_value_copy(bench_arena(), &reply->result);
    *(const ph_value **)context = result;
}

const ph_value *bench_call(ph_workbench *workbench, const char *method, const char *params) {
    const ph_value *result = NULL;
    ph_command command = {.method = method, .context = (void *)&result, .done = store_result};
    if (params) {
        const ph_bytes text = {(const uint8_t *)params, strlen(params)};
        BENCH_OK(ph_json_read(text, bench_arena(), &command.params, &bench_error));
    }
    ph_workbench_send(workbench, &command);
    while (!result) ph_workbench_wait(workbench);
    return result;
}

void bench_idle(ph_workbench *workbench, double seconds) {
    for (const double end = bench_now() + seconds; bench_now() < end;) {
        poll(&(struct pollfd){ph_workbench_descriptor(workbench), POLLIN, 0}, 1, 1);
        ph_workbench_pump(workbench);
    }
}
