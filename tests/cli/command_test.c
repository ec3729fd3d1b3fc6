// The playhead command, run as its users run it.
#include "workbench/workbench_fixture.h"

static const char *output, *errors;

// Runs a shell line in the test's directory, with the command on PATH, and returns its exit status.
static int run_shell(const char *line) {
    const char *setting = "cd \"$1\" && PATH=$2/bin:$PATH:" CMAKE_DIRECTORY " && eval \"$3\"";
    const int exit_status = child_wait(
        child_start(".shell", ARGV("sh", "-c", setting, "sh", test_directory(), BINARY_DIR, line)));
    output = child_read_stdout(".shell");
    errors = child_read_stderr(".shell");
    return exit_status;
}

#define EXPECT(exit_status, line)                                                                  \
    (run_shell(line) == (exit_status) ? (void)0 : FAIL("%s:\n%s%s", line, output, errors))

// Line `number` of the output, from 0.
static ph_value parse_output_line(int number) {
    const char *line = output;
    for (; number > 0 && strchr(line, '\n'); number--) line = strchr(line, '\n') + 1;
    return parse_json(line, strcspn(line, "\n"));
}

TEST(wrong_usage_exits_with_2_and_bad_input_with_1) {
    EXPECT(0, "playhead --version");
    assert_string_equal(output, "playhead " PH_VERSION "\n");
    EXPECT(0, "playhead --help");
    assert_contains(output, "doctor [PATH]");
    EXPECT(0, "playhead run --help");
    assert_contains(output, "--headless");
    static const char *const invalid_usages[] = {"playhead",
                                                 "playhead fly",
                                                 "playhead new",
                                                 "playhead check a b",
                                                 "playhead drive --fast",
                                                 "playhead run --ticks x",
                                                 "playhead doctor --repair=yes",
                                                 "playhead edit --listen"};
    for (size_t i = 0; i < PH_COUNT(invalid_usages); i++) {
        EXPECT(2, invalid_usages[i]);
        REQUIRE(!output[0] && errors[0]);
    }
    test_write("a.scene.toml", "[[object]]\nname = 'a'\nmesh = 'box'\nsacle = 2\n");
    static const char *const readers[] = {"playhead check a.scene.toml",
                                          "playhead drive a.scene.toml </dev/null",
                                          "playhead run a.scene.toml --headless --ticks 1"};
    for (size_t i = 0; i < PH_COUNT(readers); i++) {
        EXPECT(1, readers[i]);
        assert_contains(errors, "a.scene.toml:4:1: error: ");
    }
    EXPECT(1, "playhead check nowhere");
    assert_contains(errors, "nowhere");
}

TEST(drive_answers_each_line_in_order_and_goes_on_after_a_bad_one) {
    write_box_project(NULL);
    test_write("script",
               "\xef\xbb\xbf{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":\"play\",\"params\":{"
               "\"paused\":true}}\r\n"
               "\n{oops\n"
               "{\"jsonrpc\":\"2.0\",\"method\":\"step\",\"params\":{\"ticks\":40}}\n"
               "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"fly\"}\n"
               "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"step\",\"params\":{\"ticks\":\"x\"}}\n"
               "{\"jsonrpc\":\"2.0\",\"id\":4,\"method\":\"status\"}\n"
               "{\"jsonrpc\":\"2.0\",\"id\":5,\"method\":\"dump\"}");
    EXPECT(0, "playhead drive <script");
    ph_value responses[6];
    for (int i = 0; i < (int)PH_COUNT(responses); i++) responses[i] = parse_output_line(i);
    assert_string_equal(require_text_at(&responses[0], "id"), "a");
    assert_near(require_number_at(&responses[1], "error.code"), -32700, 0);
    assert_near(require_number_at(&responses[2], "error.code"), -32601, 0);
    assert_string_equal(require_text_at(&responses[3], "error.data.code"), "wrong_type");
    assert_string_equal(require_text_at(&responses[3], "error.data.key"), "ticks");
    assert_near(require_number_at(&responses[4], "result.tick"), 40, 0);
    REQUIRE(!process_exists((int)require_number_at(&responses[4], "result.host_pid")));

    EXPECT(0, "playhead run --headless --ticks 40 --dump -");
    const ph_value dump = parse_output_line(0);
    REQUIRE(ph_value_equal(&dump, ph_value_at(&responses[5], "result")));
    EXPECT(0, "head -c 2000000 /dev/zero | tr '\\0' x | playhead drive");
    assert_contains(output, "too_big");
}

#define REQUEST(method, params)                                                                    \
    "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"" method "\", \"params\": {" params "}}\n"
#define BOX_KEY(key) "\"target\": \"object:box\", \"key\": \"" key "\""

TEST(recover_restores_the_work_of_scripts_that_ended_without_saving) {
    write_box_project(NULL);
    test_write("other.scene.toml", "");
    test_write("first", REQUEST("set", BOX_KEY("order") ", \"value\": 1"));
    test_write("second", REQUEST("set", BOX_KEY("order") ", \"value\": 2") REQUEST("play", "")
                             REQUEST("set", BOX_KEY("fade") ", \"value\": 1"));
    test_write("read", REQUEST("get", BOX_KEY("order")) REQUEST("status", ""));
    test_write("recover", REQUEST("recover", ""));
    test_write("drop", REQUEST("discard", "") REQUEST("revert", ""));
    EXPECT(0, "playhead drive <first && playhead drive <second");
    assert_contains(errors, "`recover` restores it");

    // The script's own requests, then the value of `order` and the number of pending edits.
    static const struct {
        const char *scripts;
        int request_count, order, pending_count;
    } runs[] = {{"", 0, 0, 0},
                {"recover", 1, 2, 1},
                {"", 0, 2, 1},
                {"drop recover", 3, 1, 0},
                {"drop recover", 3, 0, 0}};
    for (size_t i = 0; i < PH_COUNT(runs); i++) {
        EXPECT(0, ph_arena_format(test_arena(), "cat %s read | playhead drive %s", runs[i].scripts,
                                  i == 1 ? "other.scene.toml" : ""));
        const ph_value order = parse_output_line(runs[i].request_count);
        const ph_value status = parse_output_line(runs[i].request_count + 1);
        assert_near(require_number_at(&order, "result"), runs[i].order, 0);
        assert_near(require_number_at(&status, "result.pending"), runs[i].pending_count, 0);
    }
    assert_contains(output, "no script has left unsaved work");
}

TEST(a_new_project_builds_plays_and_is_checked_against_its_types) {
    EXPECT(0, "playhead new 'my game' && cd 'my game' && grep -q game.c compile_commands.json");
    EXPECT(0, "playhead new 'other/my game' >&2 && grep -h '^save_directory = .my game-' "
              "'my game/project.toml' 'other/my game/project.toml' | sort -u | wc -l");
    assert_string_equal(output, "2\n");
    EXPECT(1, "playhead new 'my game'");
    assert_contains(errors, "not empty");
    EXPECT(0, "cd 'my game' && playhead doctor && playhead run --headless --ticks 30 --dump -");
    const ph_value dump = parse_output_line(1);
    assert_near(require_number_at(&dump, "tick"), 30, 0);

    EXPECT(1, "cd 'my game' && playhead check && sed -i '/components.coin/a spinn = 2' "
              "coin.prefab.toml && playhead check");
    assert_contains(errors, "coin.prefab.toml:");
    assert_contains(errors, "spinn");
    EXPECT(0, "cd 'my game' && sed -i 's/\\<spin\\>/spinn/' src/game.c && playhead check");
    assert_contains(errors, "the code has changed since");
    EXPECT(1, "cd 'my game' && echo oops >>src/game.c && playhead run --headless --ticks 1");
    assert_contains(errors, "src/game.c:");
}

// If a change to the simulation fails the recording, run `make recordings`.
TEST(a_new_project_builds_by_hand_and_passes_its_tests_until_its_play_changes) {
    EXPECT(0, "playhead new game && cd game && cmake --preset sanitizer &&"
              "cmake --build --preset sanitizer --target game && ctest --preset sanitizer");
    assert_contains(output, "smoke");
    EXPECT(8, "cd game && sed -i 's/default = 16/default = 9/' project.toml &&"
              "ctest --preset sanitizer -R play.recording");
    assert_contains(output, "tick 0 differs");
    EXPECT(0, "cd game && cmake --build --preset sanitizer --target update_recordings &&"
              "ctest --preset sanitizer -R play.recording");
}

TEST(a_crash_fails_a_run_and_a_killed_editor_takes_the_game_with_it) {
    write_box_project(GAME(.top = "static void start(ph_world *world) {\n"
                                  "    if (!getenv(\"LINGER\")) return;\n"
                                  "    if (fork() == 0) { setsid(); printf(\"pids %d %d\\n\", "
                                  "getppid(), getpid()); }\n"
                                  "    for (;;) pause();\n"
                                  "}",
                           .tick = "*(volatile int *)0 = s->count;", .members = ".start = start"));
    EXPECT(1, "playhead run --headless");
    assert_contains(errors, "Segmentation fault");
    assert_contains(errors, ph_arena_format(test_arena(), "src/game.c:%d: note: in tick",
                                            find_game_line("volatile")));
    EXPECT(1, "playhead run --headless --record crash.recording");
    assert_contains(errors, "note: in tick");

    EXPECT(0, "echo '{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"play\"}' >script; : >log;"
              "LINGER=1 playhead drive <script 2>log & until grep -q pids log; do sleep 0.02; done;"
              "kill -9 $!; for pid in $(sed -n 's/^pids //p' log); do"
              "  echo $pid; while [ -d /proc/$pid ]; do sleep 0.02; done; done");
    REQUIRE(parse_output_line(0).integer > 0 && parse_output_line(1).integer > 0);
    // The next build removes the files that the killed editor left.
    EXPECT(0, "playhead run --headless --ticks 0");
    assert_int_equal(count_files(test_path("build/development/generations")), 0);
}

TEST(doctor_finds_what_is_wrong_and_repairs_only_what_is_ours) {
    EXPECT(0, "playhead new first");
    EXPECT(1, "rm -r first/build && PATH=$2/bin playhead doctor first");
    assert_contains(errors, "no C compiler");
    EXPECT(0,
           "playhead doctor --repair first && cp -R first copy && cd copy &&"
           "echo '{\"version\": 6}' >CMakeUserPresets.json && cat CMake*Presets.json >../presets &&"
           "sed -i 's#/lib/cmake#/old/lib/cmake#' local.cmake && echo 'set(MINE 1)' >>local.cmake");
    EXPECT(1, "playhead doctor copy");
    assert_contains(errors, "the cache is stale: it was made for the sources in");
    assert_contains(errors, "local.cmake: warning: names another SDK");

    workbench_fixture_open((ph_workbench_desc){.path = test_path("copy")});
    REQUIRE(count_log_lines("the cache is stale") == 1);
    call_command("play", "{\"simulate\": true}");
    expect_rejection(PH_WRONG_STATE, "doctor", "{\"repair\": true}");
    call_command("stop", NULL);
    assert_int_equal(ph_value_at(call_command("doctor", "{\"repair\": true}"), "problems")->count,
                     0);
    workbench_fixture_close();
    EXPECT(0, "cd copy && playhead doctor && cat CMake*Presets.json | cmp - ../presets && grep -q "
              "MINE local.cmake");
    assert_string_equal(errors, "");

    EXPECT(1, "sed -i 's/playhead 0.1/playhead 7.2/' copy/CMakeLists.txt && playhead doctor "
              "--repair copy");
    assert_contains(errors, "needs the SDK of Playhead 7.2");
}

#ifndef __SANITIZE_ADDRESS__ // the game's executable would need the sanitizer too
TEST(an_export_takes_every_level_and_plugin_and_no_hidden_file_and_rejects_broken_data) {
    write_box_project(
        GAME(.tick = "if (++s->count == 1) ph_level_change(world, \"far/cave.scene.toml\");"));
    test_write("far/cave.scene.toml", "[sound.drip]\nfile = 'far/drip.wav'\n");
    test_write(".secret", "");
    test_write("extra.c",
               "#include <playhead/playhead.h>\n"
               "static void say(ph_world *w, void *self) { ph_log(w, \"plugged in\"); }\n"
               "static const ph_system extra = {\"extra\", .phases = {say}};\n"
               "PH_PLUGIN(&extra);\n");
    EXPECT(0, "echo 'playhead_add_plugin(extra extra.c)' >>CMakeLists.txt && "
              "sed -i '/^\\[game]/a plugins = [\"plugins/extra.so\"]' project.toml");
    EXPECT(1, "playhead export --to out");
    assert_contains(errors, "cave.scene.toml:2:");
    EXPECT(0,
           "cp '" SOURCE_DIR "/templates/game/coin.wav' far/drip.wav && playhead export --to out");
    EXPECT(0, "rm -r far plugins build && ls -A out && out/game --headless --ticks 3");
    REQUIRE(!strstr(output, "secret") && !strstr(output, "src") && !strstr(errors, "error"));
    assert_contains(errors, "tick 3: plugged in");
    EXPECT(0, "grep -F \"name = \\\"$(basename \"$PWD\")\" out/project.toml");
}

TEST(a_library_beside_a_plugin_loads_in_a_run_and_in_the_export) {
    write_box_project(GAME(0));
    test_write("depth.c", "int get_depth(void) { return 7; }\n");
    test_write(
        "sea.c",
        "#include <playhead/playhead.h>\n"
        "int get_depth(void);\n"
        "static void report(ph_world *w, void *self) { ph_log(w, \"depth %d\", get_depth()); }\n"
        "static const ph_system sea = {\"sea\", .phases = {report}};\n"
        "PH_PLUGIN(&sea);\n");
    test_write("sea.cmake", "add_library(depth SHARED depth.c)\n"
                            "set_target_properties(depth PROPERTIES\n"
                            "  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/plugins)\n"
                            "playhead_add_plugin(sea sea.c)\n"
                            "target_link_libraries(sea PRIVATE depth)\n"
                            "add_dependencies(game_module sea)\n");
    EXPECT(0, "echo 'include(sea.cmake)' >>CMakeLists.txt && "
              "sed -i '/^\\[game]/a plugins = [\"plugins/sea.so\"]' project.toml");
    EXPECT(0, "playhead run --headless --ticks 1");
    assert_contains(errors, "tick 1: depth 7");
    EXPECT(0, "playhead export --to out && rm -r plugins build && out/game --headless --ticks 1");
    assert_contains(errors, "tick 1: depth 7");
}
#endif
