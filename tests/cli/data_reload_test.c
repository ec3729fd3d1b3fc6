// A game that reads its data with fopen and open, in the editor and in the player. The test's
// working directory is never the project's root.
#include "workbench/workbench_fixture.h"

#include <playhead/data_file.h>

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// Like a script interpreter: it reopens the stream as binary, and asks for its size.
static const char library_source[] =
    "#include <stdio.h>\n"
    "#include <sys/stat.h>\n"
    "int read_number(const char *path) {\n"
    "    FILE *file = fopen(path, \"r\");\n"
    "    if (file) file = freopen(path, \"rb\", file);\n"
    "    if (!file) return -1;\n"
    "    int number = 0;\n"
    "    struct stat info;\n"
    "    if (fstat(fileno(file), &info) == 0 && info.st_size > 0) fscanf(file, \"%d\", &number);\n"
    "    fclose(file);\n"
    "    return number;\n"
    "}\n";

static const char callbacks[] =
    "#include <fcntl.h>\n"
    "#include <pthread.h>\n"
    "#include <unistd.h>\n"
    "int read_number(const char *path);\n"
    "static int read_with_open(const char *path) {\n"
    "    char text[16] = {0};\n"
    "    const int file = open(path, O_RDONLY | O_NOFOLLOW);\n"
    "    if (read(file, text, sizeof text - 1) < 0) return -1;\n"
    "    close(file);\n"
    "    return atoi(text);\n"
    "}\n"
    "typedef struct request { const char *path; int number; } request;\n"
    "static void *serve_request(void *r) {\n"
    "    ((request *)r)->number = read_number(((request *)r)->path);\n"
    "    return NULL;\n"
    "}\n"
    "static int read_on_thread(const char *path) {\n"
    "    request r = {path, 0};\n"
    "    pthread_t thread;\n"
    "    pthread_create(&thread, NULL, serve_request, &r);\n"
    "    pthread_join(thread, NULL);\n"
    "    return r.number;\n"
    "}\n"
    "static int (*const readers[])(const char *) = {read_on_thread, read_with_open, read_number};\n"
    "static void file_changed(ph_world *world, const char *path) {\n"
    "    if (read_number(path) == 13) abort();\n"
    "    PH_STATE(world, state)->notified = read_on_thread(path);\n"
    "}\n"
    "static void start(ph_world *world) {\n"
    "    if (!getenv(\"COUNT_RUNS\")) return;\n"
    "    const int before = read_number(\"runs.txt\");\n"
    "    FILE *file = fopen(\"runs.tmp\", \"w\");\n"
    "    fprintf(file, \"%d\", before + 1);\n"
    "    fclose(file);\n"
    "    rename(\"runs.tmp\", \"runs.txt\");\n"
    "    ph_log(world, \"runs %d to %d, thread %d, huge %d, outside %d\", before,\n"
    "           read_number(\"./runs.txt\"), read_on_thread(\"data/thread.txt\"),\n"
    "           read_number(\"huge.bin\"),\n"
    "           read_number(\"../outside.txt\"));\n"
    "}\n";

static void write_project(void) {
    write_box_project(GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, notified),"
                                     " PH_FIELD(int, removed)",
                           .top = callbacks,
                           .tick = "s->count += readers[s->count % 3]("
                                   "\"data/number.txt\");\n"
                                   "if (ph_world_tick(world) == 5) remove(\"data/removed.txt\");\n"
                                   "s->removed = read_on_thread(\"data/removed.txt\");",
                           .members = ".start = start, .file_changed = file_changed"));
    test_write("src/reader.c", library_source);
    test_write("CMakeLists.txt",
               ph_arena_format(test_arena(),
                               "%sadd_library(reader SHARED src/reader.c)\n"
                               "target_link_libraries(game PRIVATE reader)\n",
                               (const char *)test_read(test_path("CMakeLists.txt")).data));
    test_write("data/number.txt", "1");
    test_write("data/removed.txt", "8");
}

static void check_editor(void) {
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    step_ticks(3);
    test_write("data/number.txt", "10");
    WAIT_UNTIL(count_log_lines("\"data/number.txt\" changed") == 1);
    assert_near(get_state_number("notified"), 10, 0);
    step_ticks(3);
    test_write("data/number.txt", "13");
    WAIT_UNTIL(get_status()->fault.kind == PH_FAULT_CRASH);
    test_write("data/number.txt", "20");
    step_ticks(1);
    assert_near(get_state_number("count"), 53, 0);

    const int host_pid = get_status()->host_pid;
    REQUIRE(kill(host_pid, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid != host_pid);
    call_command("seek", "{\"tick\": 4}");
    assert_near(get_state_number("count"), 13, 0);
    assert_near(get_state_number("removed"), 8, 0);
    call_command("seek", "{\"tick\": 7}");
    assert_near(get_state_number("removed"), -1, 0);
    call_command("record",
                 ph_arena_format(test_arena(), "{\"path\": \"%s\"}", test_path("play.recording")));
    workbench_fixture_close();
}

// `arguments` follow the program's name. Returns the standard error.
static const char *run_playhead(const char *directory, int expected_status,
                                const char *const *arguments) {
    const char *argv[12] = {"env", "-C", test_path(directory), "COUNT_RUNS=1",
                            BINARY_DIR "/bin/playhead"};
    for (size_t i = 0; arguments[i]; i++) argv[5 + i] = arguments[i];
    if (child_wait(child_start("run", argv)) != expected_status)
        FAIL("%s: %s", arguments[0], child_read_stderr("run"));
    return child_read_stderr("run");
}

static void check_other_files(void) {
    test_write("data/number.txt", "5");
    test_write("data/thread.txt", "5");
    test_write("outside.txt", "6");
    REQUIRE(truncate(test_write("huge.bin", "9"), PH_MAX_DATA_FILE_BYTES + 1) == 0);
    test_write("src/data/number.txt", "999");
    const char *const *run_parent = ARGV("run", "..", "--headless", "--ticks=1");
    assert_contains(run_playhead("src", 0, run_parent),
                    "runs -1 to 0, thread 5, huge 9, outside 6");
    assert_contains(child_read_stderr("run"), "\"huge.bin\" is larger than 64 MiB");
    assert_contains(run_playhead("src", 0, run_parent), "runs 0 to 1");

    test_write("runs.txt", "40");
    assert_contains(
        run_playhead(".", 0, ARGV("run", "--headless", "--ticks=1", "--record=run.recording")),
        "runs 40 to 41");
    test_write("data/thread.txt", "7");
    assert_contains(run_playhead(".", 0, ARGV("replay", "run.recording")),
                    "runs 40 to 41, thread 5");
}

static void check_replay(void) {
    assert_contains(run_playhead("src", 0, ARGV("replay", "../play.recording")),
                    "\"data/number.txt\" has changed since the recording");
    assert_contains(run_playhead("src", 1, ARGV("replay", "../play.recording", "--current-data")),
                    "tick 1 differs");
}

// One test, so that the game is compiled once.
TEST(fopen_in_a_linked_library_reloads_recovers_and_replays_and_leaves_other_files_alone) {
    write_project();
    check_editor();
    check_other_files();
    check_replay();
}
