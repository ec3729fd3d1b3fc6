// Play skips the build tool only while that would have nothing to do.
#include "workbench/workbench_fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

// It grows with each run of Ninja, which repeats the project's glob.
static size_t get_ninja_log_size(void) {
    return test_read(test_path("build/development/.ninja_log")).size;
}

// Plays for one tick. Returns the game's count, which is a constant of its code.
static int play_one_tick(void) {
    call_command("play", "{\"paused\": true}");
    step_ticks(1);
    const int count = (int)get_state_number("count");
    call_command("stop", NULL);
    return count;
}

// The first Play builds the game, the second finds it up to date, and the third starts no tool.
static void expect_build_then_skip(int expected_count) {
    assert_int_equal(play_one_tick(), expected_count);
    const size_t built_size = get_ninja_log_size();
    assert_int_equal(play_one_tick(), expected_count);
    const size_t idle_size = get_ninja_log_size();
    assert_true(idle_size > built_size);
    assert_int_equal(play_one_tick(), expected_count);
    assert_int_equal(get_ninja_log_size(), idle_size);
}

static void write_project(const char *cmake_commands) {
    write_box_project(GAME(.top = "#include \"amount.h\"\n#include \"factor.h\"",
                           .tick = "s->count = AMOUNT * FACTOR + PART_COUNT;"));
    test_write("src/factor.h", "#define FACTOR 10\n");
    test_write("data/amount: $1.in", "#define AMOUNT 1\n");
    test_write(
        "CMakeLists.txt",
        ph_arena_format(test_arena(),
                        "%s%s\ntarget_include_directories(game PRIVATE ${CMAKE_BINARY_DIR})\n"
                        "file(GLOB_RECURSE parts CONFIGURE_DEPENDS parts/*.txt)\n"
                        "list(LENGTH parts count)\n"
                        "target_compile_definitions(game PRIVATE PART_COUNT=${count})\n",
                        (const char *)test_read(test_path("CMakeLists.txt")).data, cmake_commands));
    test_write("parts/deep/ignored.md", "");
    workbench_fixture_open((ph_workbench_desc){0});
}

TEST(a_change_to_any_input_of_the_build_ends_the_skipping) {
    write_project("set(input \"${CMAKE_SOURCE_DIR}/data/amount: $1.in\")\n"
                  "add_custom_command(OUTPUT amount.h COMMAND cp ${input} amount.h\n"
                  "  DEPENDS ${input} VERBATIM)\n"
                  "target_sources(game PRIVATE amount.h)");
    expect_build_then_skip(10);
    test_write("data/amount: $1.in", "#define AMOUNT 2\n");
    expect_build_then_skip(20);
    test_write("parts/deep/new.txt", "");
    expect_build_then_skip(21);

    const struct timespec old_times[] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    REQUIRE(utimensat(AT_FDCWD, test_write("src/factor.h", "#define FACTOR 30\n"), old_times, 0) ==
            0);
    assert_int_equal(play_one_tick(), 61);
    workbench_fixture_close();
}

TEST(a_command_that_runs_in_every_build_is_never_skipped) {
    test_write("undeclared.in", "#define AMOUNT 1\n");
    write_project("add_custom_target(amount ${CMAKE_COMMAND} -E copy_if_different\n"
                  "  ${CMAKE_SOURCE_DIR}/undeclared.in amount.h BYPRODUCTS amount.h)\n"
                  "add_dependencies(game_module amount)");
    for (int i = 0; i < 3; i++) assert_int_equal(play_one_tick(), 10);
    test_write("undeclared.in", "#define AMOUNT 2\n");
    assert_int_equal(play_one_tick(), 20);
    workbench_fixture_close();
}
