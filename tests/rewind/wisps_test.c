// The example Wisps keeps its data in statics, in a malloc'd list and in Lua.
#include "workbench/workbench_fixture.h"

#include <signal.h>
#include <stdlib.h>

#define PLAYHEAD BINARY_DIR "/bin/playhead"
#define FORMAT(...) to_double_quotes(ph_arena_format(test_arena(), __VA_ARGS__))

static int run_program(const char *const *argv) { return child_wait(child_start("run", argv)); }

static void copy_example(void) {
    static const char *const files[] = {"CMakeLists.txt",   "project.toml",     "main.scene.toml",
                                        "wisp.prefab.toml", "tree.prefab.toml", "waves.lua",
                                        "src/game.c",       "src/waves.c",      "src/waves.h"};
    for (size_t i = 0; i < PH_COUNT(files); i++)
        test_write_bytes(files[i], test_read(FORMAT(SOURCE_DIR "/examples/wisps/%s", files[i])));
    setenv("CMAKE_PREFIX_PATH", LUA_INCLUDE_DIR "/..", true);
}

// Inserts `text` into src/game.c, before `anchor`.
static void insert_source(const char *text, const char *anchor) {
    const char *source = (const char *)test_read(test_path("src/game.c")).data;
    const char *found = strstr(source, anchor);
    REQUIRE(found);
    write_game_source(
        ph_arena_format(test_arena(), "%.*s%s%s", (int)(found - source), source, text, found));
}

static double get_global(const char *name, const char *key) {
    return require_number_at(
        call_command("get", FORMAT("{'target': 'global:%s', 'key': '%s'}", name, key)), "");
}

static uint64_t rerun_ticks(int first, int last) {
    call_command("seek", FORMAT("{'tick': %d}", first));
    step_ticks(last - first);
    REQUIRE(!get_status()->diverged && get_status()->fault.kind == PH_FAULT_NONE);
    return get_status()->hash;
}

TEST(wisps_rewinds_gains_a_field_survives_a_kill_and_verifies_in_its_export) {
    copy_example();
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", FORMAT("{'paused': true}"));
    step_ticks(100);
    call_command("input", FORMAT("{'action': 'move', 'value': [0.3, -0.2]}"));
    call_command("set", FORMAT("{'target': 'global:lantern', 'key': 'reach', 'value': 5}"));
    call_command("set", FORMAT("{'target': 'global:enemies', 'key': 'next.speed', 'value': 2}"));
    // Tick 200 is within the script's second pattern.
    step_ticks(100);
    const uint64_t early_hash = get_status()->hash;
    const double x = get_global("enemies", "next{2}.position.x");
    REQUIRE(get_global("score", "") > 0);
    assert_int_equal(rerun_ticks(50, 200), early_hash);

    insert_source("double age;\n", "float health, speed;");
    insert_source("wisp->age += 1;\n", "const float dt =");
    call_command("reload", NULL);
    assert_near(get_global("enemies", "next{2}.position.x"), x, 0);
    assert_near(get_global("enemies", "next{2}.age"), 0, 0);
    step_ticks(100);
    const uint64_t late_hash = get_status()->hash;
    const double age = get_global("enemies", "next.age");
    REQUIRE(age > 0);

    const int host_pid = get_status()->host_pid;
    REQUIRE(kill(host_pid, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid && get_status()->host_pid != host_pid);
    call_command("pause", NULL);
    assert_int_equal(rerun_ticks(150, 300), late_hash);
    assert_near(get_global("enemies", "next.age"), age, 0);
    const char *recording = test_path("build/play.recording");
    call_command("record", FORMAT("{'path': '%s'}", recording));
    workbench_fixture_close();

#ifndef __SANITIZE_ADDRESS__ // the game's executable would need the sanitizer too
    const char *executable = test_path("build/out/wisps");
    assert_int_equal(
        run_program(ARGV(PLAYHEAD, "export", test_directory(), "--to", test_path("build/out"))), 0);
    assert_int_equal(run_program(ARGV(executable, "--headless", "--replay", recording)), 0);
    assert_contains(child_read_stdout("run"), "Replayed 300 ticks, and each matches");
    assert_int_equal(run_program(ARGV(executable, "--verify", "--replay", recording)), 0);
    // Without its table of variables, the export can't apply the edits.
    test_write("build/out/lib/variables.bin", "damaged table");
    assert_int_equal(run_program(ARGV(executable, "--headless", "--replay", recording)), 1);
    assert_contains(child_read_stderr("run"), "does not describe its variables");
#else
    assert_int_equal(
        run_program(ARGV(PLAYHEAD, "replay", recording, "--project", test_directory())), 0);
#endif
}
