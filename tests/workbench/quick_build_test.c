// A reload first builds without optimization, and the preset's build follows.
#include "workbench/workbench_fixture.h"

#include <unistd.h>

#define PRECOMPILED_PATH "build/development/playhead-quick/game.precompiled"

// Each tick sets `count` to `value`, plus 100 in optimized code, and counts itself in a static.
static const char *format_game(int value) {
    return GAME(.top = "static int tick_count;",
                .tick = ph_arena_format(test_arena(),
                                        "tick_count++;\ns->count = %d;\n"
                                        "#ifdef __OPTIMIZE__\ns->count += 100;\n#endif",
                                        value));
}

static void assert_count(int expected) {
    step_ticks(1);
    assert_near(get_state_number("count"), expected, 0);
}

TEST(quick_code_runs_until_the_next_play_and_decides_no_error) {
    write_box_project(format_game(1));
    // With this many sources, a quick build links with gold where that is installed.
    for (int i = 0; i < 15; i++)
        test_write(ph_arena_format(test_arena(), "src/part-%d.c", i), "typedef int no_code;\n");
    test_write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(game LANGUAGES C)\n"
                                 "find_package(playhead REQUIRED)\nfile(GLOB sources src/*.c)\n"
                                 "playhead_add_game(game ${sources})\n"
                                 "target_compile_options(game PRIVATE -O1)\n");
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("play", "{\"paused\": true}");
    assert_count(101);
    reload_source(format_game(2));
    assert_count(2);
    const ph_value *tick_count = call_command("get", "{\"target\": \"global:tick_count\"}");
    assert_int_equal(tick_count->integer, 2);
    // gold gives its own tables symbols with sizes, which are no variables to migrate.
    reload_source(format_game(5));
    assert_count(5);

    const uint32_t generation = get_status()->generation;
    WAIT_UNTIL(access(test_path(PRECOMPILED_PATH), F_OK) == 0);
    call_command("reload", NULL);
    assert_int_equal(get_status()->generation, generation);

    // Without inlining, this function has no definition.
    reload_source(
        GAME(.top = "inline int get_three(void) { return 3; }", .tick = "s->count = get_three();"));
    assert_count(3);
    assert_int_equal(count_log_lines("get_three"), 0);

    reload_source(format_game(4));
    assert_count(4);
    assert_int_equal(count_log_lines("_DYNAMIC") + count_log_lines("_GLOBAL_OFFSET_TABLE_"), 0);
    call_command("stop", NULL);
    call_command("play", "{\"paused\": true}");
    assert_count(104);
    workbench_fixture_close();
}
