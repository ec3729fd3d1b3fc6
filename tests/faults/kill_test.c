// Processes are killed a random time after a random response. FUZZ_SEED varies both.
#include "fuzz/mutate.h"
#include "workbench/workbench_fixture.h"

#include <playhead/render.h>

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)
#define REQUEST(method, params)                                                                    \
    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}\n"
#define SET_BOTH(format)                                                                           \
    REQUEST("edit", "\"edits\":[{\"target\":\"camera\",\"key\":\"far\",\"value\":" format "},"     \
                    "{\"target\":\"tunable:mark\",\"key\":\"value\",\"value\":" format "}]")

// Keeps the editor's standard input open until the kill. Returns once all its descendants have
// exited.
static void drive_and_kill(const char *script, uint32_t response_count,
                           uint32_t max_delay_microseconds) {
    int in[2], out[2];
    REQUIRE(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0);
    REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    mkdir(test_path(".temporary"), 0700);
    const pid_t editor = fork();
    if (editor == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        if (!freopen("/dev/null", "w", stderr)) _exit(1);
        setenv("TMPDIR", test_path(".temporary"), true);
        execl(BINARY_DIR "/bin/playhead", "playhead", "drive", test_directory(), NULL);
        _exit(CHILD_NOT_FOUND);
    }
    close(in[0]);
    close(out[1]);
    REQUIRE(write(in[1], script, strlen(script)) == (ssize_t)strlen(script));
    FILE *replies = fdopen(out[0], "r");
    REQUIRE(replies);
    for (char line[4096]; response_count > 0; response_count--) {
        REQUIRE(fgets(line, sizeof line, replies));
        assert_contains(line, "\"result\"");
    }
    usleep(fuzz_random(max_delay_microseconds));
    kill(editor, SIGKILL);
    assert_int_equal(child_wait(editor), 128 + SIGKILL);
    close(in[1]);
    fclose(replies);
    alarm(60);
    while (wait(NULL) > 0) continue;
    alarm(0);
    assert_int_equal(count_files(test_path(".temporary")), 0);
}

static const char *stray_file;

static int record_stray_file(const char *path, const struct stat *info, int kind,
                             struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    if (strstr(path, ".saving") || strstr(path, ".playhead") || strstr(path, "/generations/"))
        stray_file = FORMAT("%s", path);
    return 0;
}

// Call after an editor has opened the project and closed normally.
static void require_no_stray_files(void) {
    stray_file = NULL;
    nftw(test_directory(), record_stray_file, 16, FTW_PHYS);
    if (stray_file) FAIL("%s is left", stray_file);
}

static void write_project(const char *source) {
    write_box_project(source);
    test_write("project.toml", FORMAT("%s[tunables.mark]\ntype = 'int'\ndefault = 100\n",
                                      test_read(test_path("project.toml")).data));
}

// Opens the project, and returns the latest number that SET_BOTH gave to both of its files.
static int recover_mark(void) {
    workbench_fixture_open((ph_workbench_desc){0});
    const double far = require_number_at(call_command("get", "{\"target\": \"camera\"}"), "far");
    assert_near(require_number_at(call_command("get", "{\"target\": \"tunable:mark\"}"), "value"),
                far, 0);
    call_command("save", NULL);
    return (int)far;
}

TEST(an_editor_that_is_killed_while_it_edits_and_saves_loses_no_acknowledged_edit) {
    write_project(NULL);
    for (int round = 0, mark = 100; round < 25; round++) {
        const char *script = "";
        for (int i = 1; i <= 20; i++)
            script = FORMAT("%s" SET_BOTH("%d") REQUEST("%s", ""), script, mark + i, mark + i,
                            fuzz_random(3) ? "save" : "status");
        const int acknowledged = 1 + (int)fuzz_random(4);
        drive_and_kill(script, 2 * acknowledged - 1, 3000);
        const int min_mark = mark + acknowledged;
        mark = recover_mark();
        assert_true(mark >= min_mark);
        workbench_fixture_close();
        require_no_stray_files();
    }
}

TEST(an_edit_after_a_save_comes_back_with_no_conflict) {
    write_project(NULL);
    drive_and_kill(FORMAT(SET_BOTH("%d") REQUEST("save", "") SET_BOTH("%d"), 101, 101, 102, 102), 3,
                   1);
    workbench_fixture_open((ph_workbench_desc){0});
    REQUIRE(get_status()->unsaved && get_status()->conflicts == 0);
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
    assert_near(require_number_at(call_command("get", "{\"target\": \"camera\"}"), "far"), 101, 0);
    workbench_fixture_close();
    require_no_stray_files();
}

#define SET_CAMERA(key, value)                                                                     \
    REQUEST("set", "\"target\":\"camera\",\"key\":\"" key "\",\"value\":" value)

TEST(live_edits_that_were_neither_kept_nor_dropped_are_recovered_after_a_kill) {
    write_project(NULL);
    drive_and_kill(
        REQUEST("play", "") SET_CAMERA("fov", "41") SET_CAMERA("near", "2") REQUEST("undo", "")
            SET_CAMERA("fov", "42") SET_CAMERA("far", "77") REQUEST("create", "\"name\":\"crate\"")
                REQUEST("discard", "\"only\":[{\"target\":\"camera\",\"key\":\"far\"}]"),
        8, 1);
    drive_and_kill(REQUEST("status", ""), 1,
                   1); // killed again, before the edits are kept or discarded
    workbench_fixture_open((ph_workbench_desc){0});
    REQUIRE(get_status()->pending == 2 && !get_status()->unsaved &&
            count_log_lines("pending again") == 1);
    call_command("keep", NULL);
    call_command("save", NULL);
    const char *text = (const char *)test_read(test_path("main.scene.toml")).data;
    assert_contains(text, "fov = 42");
    assert_contains(text, "crate");
    REQUIRE(!strstr(text, "near") && !strstr(text, "77"));
    workbench_fixture_close();
    require_no_stray_files();
}

TEST(a_process_that_is_killed_while_it_writes_a_file_leaves_none) {
    static const uint8_t pixels[64 * 64 * 4];
    const pid_t writer = fork();
    if (writer == 0) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, 16});
        ph_png_write(test_path("picture.png"), 64, 64, pixels, &(ph_error){0});
        _exit(0);
    }
    assert_int_equal(child_wait(writer), 128 + SIGXFSZ);
    assert_int_equal(count_files(test_directory()), 0);
}

TEST(a_journal_that_was_only_begun_is_removed) {
    write_project(NULL);
    for (int begun = 0; begun < 2; begun++) {
        mkdir(test_path(".playhead"), 0777);
        if (begun) test_write(".playhead/unsaved-abcdef", "");
        assert_int_equal(recover_mark(), 100);
        workbench_fixture_close();
        require_no_stray_files();
    }
}

TEST(an_editor_that_is_killed_while_it_builds_reloads_or_seeks_leaves_a_project_that_plays) {
    static const char playing[] =
        REQUEST("play", "\"paused\":true") REQUEST("step", "\"ticks\":300")
            REQUEST("seek", "\"tick\":100") REQUEST("reload", "") REQUEST("seek", "\"tick\":250");
    // The first rounds kill during CMake's configuration and compilation, the others afterwards.
    static const struct {
        uint32_t response_count, microseconds;
    } rounds[] = {{1, 300000}, {1, 900000}, {2, 5000}, {1, 150000}, {3, 5000}, {4, 30000}};
    write_project(GAME(0));
    for (int i = 0; i < (int)PH_COUNT(rounds); i++) {
        write_game_source(GAME(.tick = FORMAT("s->count += %d;", i)));
        drive_and_kill(FORMAT(SET_BOTH("%d") "%s", 101 + i, 101 + i, playing),
                       rounds[i].response_count, rounds[i].microseconds);
    }
    assert_int_equal(recover_mark(), 100 + PH_COUNT(rounds));
    call_command("play", "{\"paused\": true}");
    step_ticks(10);
    assert_int_equal(get_state_number("count"), 10 * (PH_COUNT(rounds) - 1));
    workbench_fixture_close();
    require_no_stray_files();
}

static void pump_for_random_time(uint32_t max_polls) {
    for (uint32_t polls = fuzz_random(max_polls); polls > 0; polls--) {
        ph_workbench_pump(workbench);
        usleep(200);
    }
}

TEST(a_host_that_is_killed_while_it_seeks_steps_or_reloads_loses_no_tick_and_no_live_edit) {
    workbench_fixture_play(GAME(0));
    step_ticks(200);
    call_command("set",
                 "{\"target\": \"object:box\", \"key\": \"body.velocity\", \"value\": [0, 9, 0]}");
    step_ticks(400);
    const uint64_t hash = get_status()->hash;
    for (int round = 0; round < 12; round++) {
        const int host = get_status()->host_pid;
        const bool reloads = round % 6 == 5;
        if (reloads) write_game_source(GAME(.top = FORMAT("const int unused = %d;", round)));
        if (!reloads) call_command("seek", "{\"tick\": 10}");
        const command_response *busy =
            reloads     ? send_command("reload", NULL)
            : round % 2 ? send_command("step", "{\"ticks\": 500}")
                        : send_command("seek", FORMAT("{\"tick\": %u}", fuzz_random(600)));
        pump_for_random_time(reloads ? 600 : 10);
        kill(host, SIGKILL);
        await_response(busy);
        WAIT_UNTIL(get_status()->host_pid != host);
        call_command("seek", "{\"tick\": 600}");
        assert_int_equal(get_status()->hash, hash);
        assert_int_equal(get_status()->pending, 1);
        assert_false(process_exists(host));
    }
    workbench_fixture_close();
    require_no_stray_files();
}

// After tick 20, writes random bytes over the start of each mapping shared with the editor.
static const char corrupting_source[] =
    "#include <string.h>\n"
    "static void scribble(ph_world *world) {\n"
    "    FILE *maps = fopen(\"/proc/self/maps\", \"r\");\n"
    "    srand((unsigned)ph_world_tick(world));\n"
    "    for (char line[512]; fgets(line, sizeof line, maps);) {\n"
    "        unsigned char *bytes = (unsigned char *)strtoul(line, NULL, 16);\n"
    "        if (!strstr(line, \"rw-s\") || !strstr(line, \"playhead\")) continue;\n"
    "        for (int i = 0; i < 4000; i++) bytes[rand() % 8192] = (unsigned char)rand();\n"
    "        puts(\"scribbled\");\n"
    "    }\n"
    "    fflush(stdout);\n"
    "    fclose(maps);\n"
    "}\n"
    "static void frame(ph_world *world, float seconds) { if (ph_world_tick(world) > 20) "
    "scribble(world); }";

TEST(a_game_that_corrupts_shared_memory_harms_neither_the_editor_nor_the_history) {
    workbench_fixture_play(
        GAME(.top = corrupting_source, .members = ".frame = frame",
             .tick = "if (++s->count > 20) scribble(world); if (s->count == 60) abort();"));
    step_ticks(20);
    const uint64_t hash = get_status()->hash;
    call_command("set", "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 50}");
    call_command("resume", NULL);
    WAIT_UNTIL(
        (ph_workbench_frame(workbench), call_command("timing", NULL), get_status()->fault.kind));
    WAIT_UNTIL(count_log_lines("scribbled") > 0);
    call_command("details", NULL);
    call_command("seek", "{\"tick\": 20}");
    assert_int_equal(get_status()->hash, hash);
    call_command("keep", NULL);
    call_command("stop", NULL);
    assert_near(require_number_at(call_command("get", "{\"target\": \"camera\"}"), "fov"), 50, 0);
    workbench_fixture_close();
}
