// Statics, the heap, libraries and the C library's state are part of history.
#include "workbench/workbench_fixture.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define PLAYHEAD BINARY_DIR "/bin/playhead"

enum {
    MODE_OVERFLOW = 1,
    MODE_DOUBLE_FREE,
    MODE_EXHAUST,
    MODE_THREAD,
    MODE_UNREPEATABLE,
    MODE_ARCHIVE
};

static void write_settings(int mode) {
    test_write("project.toml", ph_arena_format(test_arena(),
                                               "[project]\nscene = 'main.scene.toml'\n"
                                               "[game]\ntarget = 'game'\nheap_limit_mib = 32\n"
                                               "external_libraries = ['external', 'archived']\n"
                                               "[tunables.mode]\ntype = 'int'\ndefault = %d\n",
                                               mode));
}

static void write_game(int increment) {
    write_game_source(ph_arena_format(
        test_arena(), "#define INCREMENT %d\n#define LOG_DIRECTORY \"%s\"\n%s", increment,
        test_path("logs"),
        (const char *)test_read(SOURCE_DIR "/tests/rewind/game/plain_c_game.c").data));
}

static void open_project(void) {
    write_settings(0);
    write_game(1);
    test_write("main.scene.toml", "[[object]]\nname = 'a'\n");
    test_write("logs/ticks.log", "");
    test_write("data/lines.txt", "a\nbb\nccc\ndddd\neeeee\nffffff\nggggggg\n");
    test_write("src/counter.c", "#include <stdlib.h>\n"
                                "int COUNT(void) {\n"
                                "    static int *calls;\n"
                                "    if (!calls) calls = calloc(1, sizeof *calls);\n"
                                "    return ++*calls;\n"
                                "}\n");
    test_write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\n"
               "project(game LANGUAGES C)\n"
               "find_package(playhead 0.1 REQUIRED)\n"
               "playhead_add_game(game src/game.c)\n"
               "foreach(name IN ITEMS tracked external)\n"
               "  add_library(${name} SHARED src/counter.c)\n"
               "  target_compile_definitions(${name} PRIVATE COUNT=count_${name}_calls)\n"
               "endforeach()\n"
               "add_library(archived STATIC src/counter.c)\n"
               "target_compile_definitions(archived PRIVATE COUNT=count_archived_calls)\n"
               "target_compile_options(game PRIVATE -O0)\n"
               "target_include_directories(game PRIVATE \"" LUA_INCLUDE_DIR "\")\n"
               "target_link_libraries(game PRIVATE tracked external archived \"" LUA_LIBRARY
               "\")\n");
    workbench_fixture_open((ph_workbench_desc){0});
}

static uint64_t step_to_hash(int ticks) {
    step_ticks(ticks);
    REQUIRE(!get_status()->diverged);
    return get_status()->hash;
}

static void seek_to(int tick) {
    call_command("seek", ph_arena_format(test_arena(), "{\"tick\": %d}", tick));
    REQUIRE(!get_status()->diverged);
}

static void set_mode(int mode) {
    call_command(
        "set",
        ph_arena_format(test_arena(),
                        "{\"target\": \"tunable:mode\", \"key\": \"value\", \"value\": %d}", mode));
}

static void restart_play(void) {
    call_command("stop", NULL);
    call_command("play", "{\"paused\": true}");
}

static void kill_and_recover(int pid) {
    const int host = get_status()->host_pid;
    REQUIRE(kill(pid, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid && get_status()->host_pid != host);
    call_command("pause", NULL);
}

static int get_parent_pid(int pid) {
    FILE *file = fopen(ph_arena_format(test_arena(), "/proc/%d/stat", pid), "r");
    char line[256];
    REQUIRE(file && fgets(line, sizeof line, file));
    fclose(file);
    return (int)strtol(strrchr(line, ')') + strlen(") S "), NULL, 10);
}

// Returns the lines of the host's memory map for the code of the game and of its libraries.
static const char *read_code_mappings(void) {
    FILE *file = fopen(ph_arena_format(test_arena(), "/proc/%d/maps", get_status()->host_pid), "r");
    REQUIRE(file);
    const char *lines = "";
    for (char line[1024]; fgets(line, sizeof line, file);) {
        if (strstr(line, " r-xp ") && (strstr(line, "/generations/") || strstr(line, "liblua")))
            lines = ph_arena_format(test_arena(), "%s%s", lines, line);
    }
    fclose(file);
    assert_contains(lines, "liblua");
    return lines;
}

static void require_plot_of_calls(uint32_t last_tick) {
    const ph_value *values = ph_value_member(
        call_command("plot", "{\"target\": \"state\", \"key\": \"calls\"}"), "values");
    assert_int_equal(values->count, last_tick + 1);
    for (uint32_t tick = 0; tick < values->count; tick++)
        assert_near(require_number_at(&values->items[tick], ""), tick, 0);
}

// Neither a seek nor a plot may change the game's file.
static void require_logged_ticks(size_t count) {
    assert_int_equal(test_read(test_path("logs/ticks.log")).size, count * strlen("tick\n"));
}

static void check_seeks_and_recovery(void) {
    restart_play();
    // One step runs no frames between its ticks, and single steps do.
    const uint64_t early = step_to_hash(30), late = step_to_hash(570);
    srand(42); // NOLINT(bugprone-random-generator-seed): it is the game's seed
    assert_near(get_state_number("first_rand"), rand(), 0);
    assert_near(get_state_number("seconds"), 10, 0);
    assert_near(get_state_number("system_total"), 1200, 0);
    seek_to(0);
    for (int i = 0; i < 30; i++) step_ticks(1);
    assert_int_equal(get_status()->hash, early);
    require_plot_of_calls(600);
    require_logged_ticks(600);

    seek_to(590);
    const char *mappings = read_code_mappings();
    kill_and_recover(get_status()->host_pid);
    assert_int_equal(step_to_hash(10), late);
    // A new fork server has the C library at another address.
    kill_and_recover(get_parent_pid(get_status()->host_pid));
    assert_string_equal(read_code_mappings(), mappings);
    seek_to(20);
    assert_int_equal(step_to_hash(10), early);

    call_command("input", "{\"action\": \"go\", \"value\": true}");
    assert_int_not_equal(step_to_hash(570), late);
    assert_near(get_state_number("calls"), 600, 0);
}

static void check_heap_faults(void) {
    static const char *const causes[] = {[MODE_OVERFLOW] = "heap overflow",
                                         [MODE_DOUBLE_FREE] = "double free"};
    for (int mode = MODE_OVERFLOW; mode <= MODE_DOUBLE_FREE; mode++) {
        restart_play();
        const uint64_t hash = step_to_hash(20);
        set_mode(mode);
        step_ticks(50);
        REQUIRE(get_status()->fault.kind == PH_FAULT_CRASH);
        WAIT_UNTIL(count_log_lines(causes[mode]) > 0);
        seek_to(0);
        assert_int_equal(step_to_hash(20), hash);
    }
    restart_play();
    set_mode(MODE_EXHAUST);
    step_ticks(3);
    REQUIRE(
        ph_value_member(call_command("get", "{\"target\": \"state\"}"), "is_exhausted")->boolean);
    assert_int_equal(count_log_lines("limited to 32 MiB"), 1);
}

static void require_lease_count(int expected) {
    assert_near(require_number_at(call_command("details", NULL), "leases"), expected, 0);
}

static void check_leased_thread(void) {
    restart_play();
    step_ticks(5);
    set_mode(MODE_THREAD);
    const uint64_t hash = step_to_hash(295);
    require_plot_of_calls(300);
    require_logged_ticks(300);
    // The game's own flag says that the worker runs, and `quiesce` has not yet been called.
    kill_and_recover(get_status()->host_pid);
    assert_int_equal(get_status()->hash, hash);
    require_lease_count(1);
    seek_to(0);
    require_lease_count(0);
    seek_to(290);
    assert_int_equal(step_to_hash(10), hash);
    require_lease_count(1);
}

static void check_generations(void) {
    restart_play();
    const uint64_t before_reload = step_to_hash(50);
    set_mode(MODE_THREAD);
    step_ticks(10);
    write_game(2);
    call_command("reload", NULL);
    const uint64_t after_reload = step_to_hash(40);
    assert_near(get_state_number("calls"), 60 + 2 * 40, 0);
    const char *mappings = read_code_mappings();

    // The new host loads the second generation before the first.
    kill_and_recover(get_status()->host_pid);
    assert_int_equal(get_status()->hash, after_reload);
    for (int pass = 0; pass < 2; pass++) {
        seek_to(40);
        assert_int_equal(step_to_hash(10), before_reload);
        assert_int_equal(step_to_hash(50), after_reload);
        require_lease_count(1);
    }
    assert_string_equal(read_code_mappings(), mappings);

    call_command("loop", "{\"first\": 20, \"last\": 30}");
    call_command("pause", NULL);
    step_to_hash(25);
    assert_near(get_state_number("calls"), 20 + 2 * (get_status()->tick - 20), 0);
}

static void check_external_archive(void) {
    restart_play();
    step_ticks(1);
    set_mode(MODE_ARCHIVE);
    step_ticks(10);
    seek_to(0);
    set_mode(MODE_ARCHIVE);
    step_ticks(5);
    assert_near(get_state_number("archived_calls"), 10 + 5, 0);
    assert_int_equal(count_log_lines("external_libraries"), 0);
}

static int run_program(const char *const *argv) { return child_wait(child_start("run", argv)); }

static void check_other_players(void) {
    restart_play();
    step_ticks(40);
    call_command("input", "{\"action\": \"go\", \"value\": true}");
    step_ticks(40);
    const char *recording = test_path("play.recording");
    call_command("record", ph_arena_format(test_arena(), "{\"path\": \"%s\"}", recording));
    workbench_fixture_close();
    assert_int_equal(
        run_program(ARGV(PLAYHEAD, "replay", recording, "--project", test_directory())), 0);
#ifndef __SANITIZE_ADDRESS__ // the game's executable would need the sanitizer too
    assert_int_equal(
        run_program(ARGV(PLAYHEAD, "export", test_directory(), "--to", test_path("build/out"))), 0);
    assert_int_equal(
        run_program(ARGV(test_path("build/out/game"), "--headless", "--replay", recording)), 0);
    assert_int_equal(
        run_program(ARGV(test_path("build/out/game"), "--verify", "--replay", recording)), 0);
#endif
    static const int modes[] = {0, MODE_THREAD, MODE_UNREPEATABLE};
    for (size_t i = 0; i < PH_COUNT(modes); i++) {
        write_settings(modes[i]);
        assert_int_equal(run_program(ARGV(PLAYHEAD, "verify", test_directory(), "--ticks", "40")),
                         modes[i] == MODE_UNREPEATABLE);
    }
    assert_contains(child_read_stderr("run"), "hidden_input");
}

// The checks share one build of the game.
TEST(a_game_in_plain_c_rewinds_recovers_and_replays_exactly) {
    open_project();
    check_seeks_and_recovery();
    check_heap_faults();
    check_leased_thread();
    check_generations();
    check_external_archive();
    check_other_players();
}
