// What runs is what is on disk, however the project is built and whenever a file is saved.
#include "workbench/workbench_fixture.h"

#include <playhead/monitor.h>

#include <stdio.h>
#include <unistd.h>

#define PLAY_PAUSED "{\"paused\": true}"

static void append_to_cmake_lists(const char *lines) {
    const char *text = (const char *)test_read(test_path("CMakeLists.txt")).data;
    test_write("CMakeLists.txt", ph_arena_format(test_arena(), "%s%s\n", text, lines));
}

static void write_amount(const char *name, int amount) {
    test_write(name, ph_arena_format(test_arena(), "#define AMOUNT %d\n", amount));
}

// Atomically, as `ln -sfn` does.
static void write_link(const char *name, const char *target) {
    REQUIRE(symlink(target, test_path(".new-link")) == 0);
    REQUIRE(rename(test_path(".new-link"), test_path(name)) == 0);
}

// The games here store in `count` what their code was compiled with.
static int run_tick(void) {
    step_ticks(1);
    return (int)get_state_number("count");
}

// Two objects include a header that is in no watch directory, so the count is 101 * AMOUNT. Around
// the compilation of game.c, the launcher runs before.sh and after.sh once each, if they exist.
static void write_hooked_project(const char *generator) {
    write_box_project(GAME(.top = "#include \"../data/amount.txt\"\nint get_other_amount(void);",
                           .tick = "s->count = AMOUNT + 100 * get_other_amount();"));
    test_write("src/other.c",
               "#include \"../data/amount.txt\"\nint get_other_amount(void) { return AMOUNT; }\n");
    write_amount("data/amount.txt", 1);
    test_write("launcher.sh",
               "run_hook() { if mv \"$1\" running.sh 2>/dev/null; then sh running.sh; fi; }\n"
               "case \"$*\" in *game.c) ;; *) exec \"$@\";; esac\n"
               "(cd ../.. && run_hook before.sh); \"$@\"; status=$?\n"
               "(cd ../.. && run_hook after.sh); exit $status\n");
    append_to_cmake_lists("target_sources(game PRIVATE src/other.c)\n"
                          "set_property(TARGET game_module PROPERTY C_COMPILER_LAUNCHER\n"
                          "  sh ${CMAKE_SOURCE_DIR}/launcher.sh)");
    test_write("CMakePresets.json",
               ph_arena_format(test_arena(),
                               "{\"version\": 6, \"configurePresets\": "
                               "[{\"name\": \"development\", \"generator\": \"%s\"}]}",
                               generator));
}

// The old time hides the save from every version of every build tool.
static void write_hook(const char *name, const char *amount, const char *more_commands) {
    test_write(name, ph_arena_format(test_arena(),
                                     "echo '#define AMOUNT %s' >data/amount.txt\n"
                                     "touch -d 2001-01-01 data/amount.txt\n%s\n",
                                     amount, more_commands));
}

static void check_saves_during_builds(const char *generator) {
    write_hooked_project(generator);
    write_hook("after.sh", "2", ""); // in the first build, before which the header is unknown
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", PLAY_PAUSED);
    assert_int_equal(run_tick(), 202);

    // The content is the same before and after the build, but not when game.c is read.
    write_amount("data/amount.txt", 3);
    write_hook("before.sh", "9", "");
    write_hook("after.sh", "3", "");
    call_command("reload", NULL);
    assert_int_equal(run_tick(), 303);

    // The error is in a version that is gone.
    write_amount("data/amount.txt", 4);
    write_hook("before.sh", "oops", "");
    write_hook("after.sh", "5", "");
    call_command("restart", NULL);
    assert_int_equal(run_tick(), 505);
    workbench_fixture_close();
}

TEST(a_problem_from_cmake_includes_its_reason) {
    write_box_project(GAME(.tick = ""));
    append_to_cmake_lists("message(WARNING \"the first reason\")\nfind_package(absent REQUIRED)");
    workbench_fixture_open((ph_workbench_desc){0});
    expect_rejection(PH_BUILD_FAILED, "play", NULL);
    const ph_problems *problems = ph_workbench_build_problems(workbench);
    REQUIRE(problems->count == 2);
    assert_string_equal(problems->items[0].error.message, "message: the first reason");
    assert_contains(problems->items[1].error.message, "absentConfig.cmake");
}

TEST(a_save_during_a_ninja_build_reaches_every_object) { check_saves_during_builds("Ninja"); }

TEST(a_save_during_a_make_build_reaches_every_object) {
    check_saves_during_builds("Unix Makefiles");
}

TEST(a_save_during_a_cancelled_build_reaches_the_next_one) {
    write_hooked_project("Ninja");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", PLAY_PAUSED);
    write_amount("data/amount.txt", 2);
    write_hook("after.sh", "3",
               "until [ $(grep -c other.c.o "
               "build/development/.ninja_log) -ge 2 ]; do sleep 0.01; done; : >saved; sleep 600");
    call_command("reload", "{\"wait\": false}");
    WAIT_UNTIL(access(test_path("saved"), F_OK) == 0);
    call_command("cancel_build", NULL);
    call_command("reload", NULL);
    assert_int_equal(run_tick(), 303);
    workbench_fixture_close();
}

TEST(a_save_cancels_the_build_of_the_previous_save) {
    write_hooked_project("Ninja");
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("play", PLAY_PAUSED);
    assert_int_equal(run_tick(), 101);
    write_hook("before.sh", "5", "sleep 600");
    write_amount("data/amount.txt", 4);
    WAIT_UNTIL(run_tick() == 505);
    workbench_fixture_close();
}

TEST(a_save_while_the_module_is_probed_is_built_before_activation) {
    write_box_project(GAME(.top = "#include \"amount.h\"\n"
                                  "__attribute__((constructor)) static void save(void)"
                                  " { rename(ROOT \"/next\", ROOT \"/src/amount.h\"); }",
                           .tick = "s->count = AMOUNT;"));
    append_to_cmake_lists("target_compile_definitions(game PRIVATE ROOT=\"${CMAKE_SOURCE_DIR}\")");
    write_amount("src/amount.h", 1);
    write_amount("next", 2);
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", PLAY_PAUSED);
    assert_int_equal(run_tick(), 2);
    workbench_fixture_close();
}

TEST(a_header_that_every_build_writes_does_not_restart_the_build) {
    write_box_project(GAME(.top = "#include \"amount.h\"", .tick = "s->count = AMOUNT;"));
    write_amount("amount.in", 7);
    append_to_cmake_lists("add_custom_target(amount cp amount.in src/amount.h\n"
                          "  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}\n"
                          "  BYPRODUCTS ${CMAKE_SOURCE_DIR}/src/amount.h)\n"
                          "add_dependencies(game_module amount)");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", PLAY_PAUSED);
    call_command("reload", NULL);
    REQUIRE(run_tick() == 7 && !count_log_lines("building again"));
    workbench_fixture_close();
}

static const char *format_edit(uint64_t revision) {
    return ph_arena_format(test_arena(),
                           "{\"target\": \"object:box\", \"key\": \"at\", \"value\": [0, 5, 0],"
                           " \"revision\": %d}",
                           (int)revision);
}

TEST(an_edit_with_a_revision_from_before_a_reload_is_rejected) {
    workbench_fixture_play(GAME(.tick = "s->count = 1;"));
    uint64_t revision = get_status()->revision;
    call_command("reload", NULL);
    assert_int_equal(get_status()->revision, revision);
    reload_source(GAME(.tick = "s->count = 2;"));
    assert_string_equal(expect_rejection(PH_CONFLICT, "set", format_edit(revision))->error.key,
                        "revision");
    call_command("set", format_edit(get_status()->revision));

    call_command("stop", NULL);
    revision = get_status()->revision;
    reload_source(GAME(.tick = "s->count = 3;"));
    expect_rejection(PH_CONFLICT, "set", format_edit(revision));
    workbench_fixture_close();
}

TEST(sources_are_watched_through_links_wherever_they_lead) {
    write_box_project(GAME(.top = "#include \"linked/amount.txt\"", .tick = "s->count = AMOUNT;"));
    write_amount(".first/value", 1);
    write_amount(".second/amount.txt", 4);
    write_link(".first/amount.txt", "value");
    write_link(".current", ".first");
    write_link("src/linked", "../.current");
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("play", PLAY_PAUSED);
    assert_int_equal(run_tick(), 1);
    write_amount(".first/value", 2);
    WAIT_UNTIL(run_tick() == 2);
    write_link(".current", test_path(".second")); // whose file is older than the last build
    WAIT_UNTIL(run_tick() == 4);
    write_amount(".second/amount.txt", 5);
    WAIT_UNTIL(run_tick() == 5);
    workbench_fixture_close();
}

TEST(the_projects_shared_libraries_are_reloaded_and_rewound_with_the_module) {
    write_box_project(GAME(.top = "int get_outer(void);", .tick = "s->count += get_outer();"));
    test_write("vendor/outer.c",
               "int get_inner(void);\nint get_outer(void) { return get_inner(); }");
    test_write("vendor/inner.c", "int get_inner(void) { return 1; }");
    append_to_cmake_lists("add_library(outer SHARED vendor/outer.c)\n"
                          "add_library(inner SHARED vendor/inner.c)\n"
                          "set_target_properties(inner PROPERTIES VERSION 1.2 SOVERSION 1)\n"
                          "target_link_libraries(outer PRIVATE inner)\n"
                          "target_link_libraries(game PRIVATE outer)");
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("play", PLAY_PAUSED);
    step_ticks(3);
    const uint32_t generation = get_status()->generation;
    test_write("vendor/inner.c", "int get_inner(void) { return 100; }");
    WAIT_UNTIL(get_status()->generation > generation);
    assert_int_equal(run_tick(), 103);
    call_command("seek", "{\"tick\": 2}");
    assert_near(get_state_number("count"), 2, 0);
    workbench_fixture_close();
    assert_int_equal(count_files(test_path("build/development/generations")), 0);
}

static void write_base_presets(int amount) {
    test_write(
        "presets/base.json",
        ph_arena_format(
            test_arena(),
            "{\"version\": 6, \"configurePresets\": ["
            " {\"name\": \"first\", \"hidden\": true, \"environment\": {\"NUMBER\": \"%d\"}},"
            " {\"name\": \"second\", \"hidden\": true, \"generator\": \"Ninja Multi-Config\","
            "  \"environment\": {\"NUMBER\": \"9\","
            "   \"CPATH\": \"${sourceDir}/${presetName}/$env{NUMBER}\"}},"
            " {\"name\": \"development\", \"inherits\": [\"first\", \"second\"]}],"
            " \"buildPresets\": [{\"name\": \"development\","
            "  \"configurePreset\": \"development\", \"configuration\": \"Release\"}]}",
            amount));
}

TEST(presets_are_included_inherited_and_expanded_for_the_build) {
    write_box_project(GAME(.top = "#include <amount.h>\n#ifndef NDEBUG\n#error not Release\n#endif",
                           .tick = "s->count = AMOUNT;"));
    write_amount("development/1/amount.h", 1);
    write_amount("development/2/amount.h", 2);
    test_write("CMakePresets.json", "{\"version\": 6, \"include\": [\"presets/base.json\"]}");
    write_base_presets(1);
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    assert_int_equal(ph_value_at(call_command("doctor", NULL), "problems")->count, 0);
    call_command("play", PLAY_PAUSED);
    assert_int_equal(run_tick(), 1);
    write_base_presets(2);
    WAIT_UNTIL(run_tick() == 2);
    workbench_fixture_close();
}
