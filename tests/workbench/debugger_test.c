// With the real gdb.
#include "workbench/workbench_fixture.h"

#include <stdio.h>
#include <unistd.h>

static const char *format_adding_game(const char *function, int amount) {
    return GAME(.top = ph_arena_format(
                    test_arena(), "static void %s(state *s, int amount) { s->count += amount; }",
                    function),
                .tick = ph_arena_format(test_arena(), "%s(s, %d);", function, amount));
}

// At each AWAIT in the script, gdb waits for release_gdb.
#define AWAIT "shell touch waiting; until rm go 2>/dev/null; do sleep 0.02; done\n"

static pid_t start_gdb(const char *script) {
    if (child_wait(child_start("gdb", ARGV("gdb", "--version"))) != 0) test_skip_all("gdb");
    const char *path = test_write(
        "script", ph_arena_format(test_arena(),
                                  "cd %s\nset debuginfod enabled off\nset breakpoint pending on\n"
                                  "set environment ASAN_OPTIONS detect_leaks=0\n%s",
                                  test_directory(), script));
    // Reading every library's symbols would take most of this test's time.
    return child_start(
        "gdb", ARGV("gdb", "-nx", "-batch", "-iex", "set debug-file-directory", "-x", path));
}

static void await_gdb(void) { WAIT_UNTIL(remove(test_path("waiting")) == 0); }

static void release_gdb(void) { test_write("go", ""); }

TEST(gdb_attaches_and_stops_in_two_generations_and_that_is_no_hang) {
    workbench_fixture_play(format_adding_game("first", 11));
    const pid_t gdb =
        start_gdb(ph_arena_format(test_arena(),
                                  "attach %d\nbreak first\nbreak second\n" AWAIT "continue\n" AWAIT
                                  "continue\nbacktrace 2\ndetach\n",
                                  get_status()->host_pid));
    await_gdb();
    const command_response *stepping = send_command("step", NULL);
    release_gdb();
    await_gdb();
    // For longer than a hang takes to be reported.
    REQUIRE(ph_value_at(call_command("status", NULL), "in_debugger")->boolean);
    const pid_t sleeper = child_start("sleep", ARGV("sleep", "2.5"));
    WAIT_UNTIL(!process_exists(sleeper));
    child_wait(sleeper);
    REQUIRE(get_status()->in_debugger && !count_log_lines("hangs") && !stepping->is_received);
    release_gdb();
    await_response(stepping);

    reload_source(format_adding_game("second", 22));
    step_ticks(1);
    WAIT_UNTIL(!process_exists(gdb));
    assert_int_equal(child_wait(gdb), 0);
    assert_contains(child_read_stdout("gdb"), "amount=11) at ");
    assert_contains(child_read_stdout("gdb"), "amount=22) at ");
    assert_near(get_state_number("count"), 33, 0);
    workbench_fixture_close();
}

TEST(gdb_launches_a_host_and_a_reload_waits_until_it_continues) {
    write_box_project(format_adding_game("first", 11));
    workbench_fixture_open((ph_workbench_desc){0});
    const command_response *playing = send_command("play", "{\"debugger\": true}");
    WAIT_UNTIL(count_log_lines("--join"));
    const pid_t gdb =
        start_gdb("file " BINARY_DIR "/bin/playhead-host\ntbreak first\nrun --join .\n" AWAIT
                  "tbreak second\ncontinue\n" AWAIT "kill\n");
    REQUIRE(await_response(playing)->error.code == PH_OK);
    await_gdb();
    const uint32_t generation = get_status()->generation;
    write_game_source(format_adding_game("second", 22));
    assert_contains(expect_rejection(PH_BUSY, "reload", NULL)->error.message, "debugger");
    expect_rejection(PH_BUSY, "interrupt", NULL);
    call_command("reload", "{\"wait\": false}");
    WAIT_UNTIL(!get_status()->building);
    REQUIRE(get_status()->generation == generation && get_status()->in_debugger);

    release_gdb();
    await_gdb();
    WAIT_UNTIL(get_status()->generation != generation);
    release_gdb();
    WAIT_UNTIL(get_status()->fault.kind == PH_FAULT_CRASH);
    REQUIRE(get_status()->state == PH_PAUSED && !get_status()->in_debugger);
    assert_int_equal(child_wait(gdb), 0);
    assert_contains(child_read_stdout("gdb"), "amount=22) at ");
    workbench_fixture_close();
}
