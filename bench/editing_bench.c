// Benchmarks of opening, editing and saving a scene, and of the idle editor.
#include "bench_workbench.h"
#include "toml_baseline.h"

#include "platform/file_io.h"

#include <playhead/object.h>

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CROWD_SIZE = 100000, EDITS_PER_SAMPLE = 50 };

static char *write_crowd(uint32_t count) {
    return (char *)workload_write(bench_arena(),
                                  (workload){.kind = WORKLOAD_CROWD, .count = count});
}

static const char *next_move(void) {
    static int moves;
    return ph_arena_format(bench_arena(),
                           "{\"target\": \"object:o7\", \"key\": \"at\", \"value\": [%d, 0, 0]}",
                           ++moves);
}

// Opening

static double time_open(void *path) {
    const double start = bench_now();
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = path});
    BENCH_REQUIRE(ph_workbench_frame(workbench)->page_count > 0);
    const double seconds = bench_now() - start;
    ph_workbench_close(workbench);
    return seconds;
}

static double time_parse(void *path) {
    const double start = bench_now();
    BENCH_REQUIRE(bare_toml_objects(path) == CROWD_SIZE);
    const double seconds = bench_now() - start;
    malloc_trim(0); // or the next sample would pay for merging the blocks that this one freed
    return seconds;
}

static double time_first_open(void *path) {
    char cache_directory[PATH_MAX];
    os_user_path(cache_directory, "XDG_CACHE_HOME", ".cache", "scenes");
    os_remove(cache_directory);
    return time_open(path);
}

static void compare_with_parsing(double (*measure)(void *path)) {
    setenv("XDG_CACHE_HOME", BINARY_DIR "/workloads/.cache", true);
    char *path = write_crowd(CROWD_SIZE);
    bench_compare((bench_side){.measure = measure, .context = path},
                  (bench_side){"toml++", time_parse, path}, 5);
}

BENCH("open", .about = "Open crowd-100k in the editor, and cache it", .goal = BENCH_WITHIN,
      .target = 1.25) {
    compare_with_parsing(time_first_open);
}

// The warm-up sample is the first open.
BENCH("open-again", .about = "Open crowd-100k again with no file changed", .goal = BENCH_FASTER,
      .target = 5) {
    compare_with_parsing(time_open);
}

// Saving

static double time_edit_and_save(void *workbench) {
    bench_idle(workbench, 0.02);
    const char *move = next_move();
    const double start = bench_now();
    bench_call(workbench, "set", move);
    bench_call(workbench, "save", NULL);
    return bench_now() - start;
}

static void write_and_sync(const char *path, int flags, ph_bytes bytes) {
    const int file = open(path, flags, 0666);
    BENCH_REQUIRE(file >= 0 && os_write_all(file, bytes) && fsync(file) == 0 && close(file) == 0);
}

static double time_atomic_write(void *text) {
    const double start = bench_now();
    write_and_sync(WORKLOAD_DIR "/bare.draft", O_WRONLY | O_CREAT | O_TRUNC, ph_buffer_bytes(text));
    BENCH_REQUIRE(rename(WORKLOAD_DIR "/bare.draft", WORKLOAD_DIR "/bare.toml") == 0);
    write_and_sync(WORKLOAD_DIR, O_RDONLY | O_DIRECTORY, (ph_bytes){0});
    return bench_now() - start;
}

BENCH("edit-save", .about = "Edit one value and save, crowd-10k", .goal = BENCH_WITHIN,
      .target = 2) {
    const char *path = write_crowd(CROWD_SIZE / 10);
    ph_buffer text = {0};
    BENCH_OK(os_read_file(path, &text, &bench_error));
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = path});
    bench_compare((bench_side){.measure = time_edit_and_save, .context = workbench},
                  (bench_side){"atomic write", time_atomic_write, &text}, 31);
    ph_workbench_close(workbench);
    ph_buffer_free(&text);
}

// Editing

static double time_moves(void *workbench) {
    const double start = bench_now();
    for (int i = 0; i < EDITS_PER_SAMPLE; i++) bench_call(workbench, "set", next_move());
    return (bench_now() - start) / EDITS_PER_SAMPLE;
}

static double time_round_trip(void *context) {
    const int socket = *(int *)context;
    char message[96] = "";
    const double start = bench_now();
    for (int i = 0; i < EDITS_PER_SAMPLE; i++)
        BENCH_REQUIRE(write(socket, message, sizeof message) > 0 &&
                      read(socket, message, sizeof message) > 0);
    return (bench_now() - start) / EDITS_PER_SAMPLE;
}

static void compare_live_edits(uint32_t count) {
    int ends[2];
    BENCH_REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    if (fork() == 0) {
        close(ends[0]);
        char message[96];
        while (read(ends[1], message, sizeof message) > 0 &&
               write(ends[1], message, sizeof message) > 0)
            continue;
        _exit(EXIT_SUCCESS);
    }
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = write_crowd(count)});
    bench_call(workbench, "play", "{\"paused\": true}");
    bench_idle(workbench, 0.3);
    bench_compare((bench_side){.measure = time_moves, .context = workbench},
                  (bench_side){"socket", time_round_trip, &ends[0]}, 21);
    ph_workbench_close(workbench);
    close(ends[0]);
}

BENCH("live-edit", .about = "Live edit sent to acknowledged, paused, crowd-1k",
      .goal = BENCH_WITHIN, .target = 10) {
    compare_live_edits(CROWD_SIZE / 100);
}

BENCH("live-edit-100k", .about = "The same in crowd-100k", .goal = BENCH_WITHIN, .target = 10) {
    compare_live_edits(CROWD_SIZE);
}

BENCH("edit-value", .about = "Set one value while editing, crowd-100k") {
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = write_crowd(CROWD_SIZE)});
    bench_alone((bench_side){.measure = time_moves, .context = workbench}, 7);
    ph_workbench_close(workbench);
}

// Every object is selected, moved during play, copied and deleted again, and the moves are kept.
static double time_mass_edits(void *workbench) {
    ph_buffer text = {0};
    workload_print(&text, "{\"targets\": [\"object:o0\"");
    ph_world *world = ph_workbench_world(workbench);
    for (ph_object o = {0}; (o = ph_object_next(world, o)).generation != 0;) {
        if (o.slot % CROWD_GROUP_SIZE != 0)
            workload_print(&text, ", \"object:%s\"", ph_object_name(world, o));
    }
    workload_print(&text, "]}");
    const char *targets = ph_arena_text(bench_arena(), (const char *)text.data, text.size);
    ph_buffer_free(&text);
    const double start = bench_now();
    bench_call(workbench, "select", targets);
    bench_call(workbench, "play", "{\"paused\": true}");
    bench_call(workbench, "transform", "{\"move\": [1, 0, 0]}");
    bench_call(workbench, "duplicate", targets);
    bench_call(workbench, "undo", NULL);
    bench_call(workbench, "stop", NULL);
    bench_call(workbench, "keep", NULL);
    bench_call(workbench, "undo", NULL);
    return bench_now() - start;
}

BENCH("edit-all", .about = "Move, copy, undo and keep all of crowd-20k", .goal = BENCH_WITHIN,
      .target = 11) {
    ph_workbench *large = bench_open((ph_workbench_desc){.path = write_crowd(20000)});
    ph_workbench *small = bench_open((ph_workbench_desc){.path = write_crowd(2000)});
    bench_compare((bench_side){.measure = time_mass_edits, .context = large},
                  (bench_side){"crowd-2k", time_mass_edits, small}, 3);
    ph_workbench_close(small);
    ph_workbench_close(large);
}

// Whole programs

static pid_t start_program(const char *const *argv) {
    pid_t child;
    BENCH_REQUIRE(posix_spawnp(&child, argv[0], NULL, NULL, (char *const *)argv, environ) == 0);
    return child;
}

static void end_program(pid_t child) {
    BENCH_REQUIRE(waitpid(child, NULL, WNOHANG) == 0);
    kill(child, SIGTERM);
    waitpid(child, NULL, 0);
}

static double time_headless_run(void *path) {
    const double start = bench_now();
    int exit_status = -1;
    waitpid(start_program((const char *[]){BINARY_DIR "/bin/playhead", "run", path, "--headless",
                                           "--ticks=1", NULL}),
            &exit_status, 0);
    BENCH_REQUIRE(exit_status == 0);
    return bench_now() - start;
}

BENCH("run", .about = "`playhead run` to its exit after a tick, crowd-100k") {
    bench_compare((bench_side){.measure = time_headless_run, .context = write_crowd(CROWD_SIZE)},
                  godot_launch(CROWD_SIZE), 3);
}

// With no display SDL polls for events, which a real window does not.
static pid_t start_display(void) {
    int ends[2];
    BENCH_REQUIRE(pipe(ends) == 0);
    const pid_t server = start_program((const char *[]){
        "Xvfb", "-noreset", "-displayfd", ph_arena_format(bench_arena(), "%d", ends[1]), NULL});
    close(ends[1]);
    char name[16] = ":";
    BENCH_REQUIRE(read(ends[0], name + 1, sizeof name - 2) > 0);
    name[strcspn(name, "\n")] = '\0';
    setenv("DISPLAY", name, true);
    return server;
}

static double get_cpu_seconds(pid_t process) {
    clockid_t clock;
    struct timespec used;
    BENCH_REQUIRE(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

BENCH("editor-idle", .about = "A core's share that the idle editor's window uses", .unit = "%",
      .goal = BENCH_AT_MOST, .target = 1) {
    enum { WARM_UP_SECONDS = 6, IDLE_SECONDS = 4 };
    const pid_t server = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") ? 0 : start_display();
    const pid_t editor = start_program((const char *[]){BINARY_DIR "/bin/playhead", "edit",
                                                        SOURCE_DIR "/examples/playground", NULL});
    sleep(WARM_UP_SECONDS);
    const double before = get_cpu_seconds(editor);
    sleep(IDLE_SECONDS);
    const double used = get_cpu_seconds(editor) - before;
    end_program(editor);
    if (server) end_program(server);
    bench_report(100 * used / IDLE_SECONDS);
}
