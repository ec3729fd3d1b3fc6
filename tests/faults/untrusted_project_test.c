// A project's text is never interpreted as a command or a format, and its code runs only on Play.
#include "workbench/workbench_fixture.h"

#include <playhead/recording.h>

#include <stdio.h>
#include <unistd.h>

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)
#define PAYLOAD "$(touch ran) `touch ran` %s%n%s 'x'"

static const char playhead[] = BINARY_DIR "/bin/playhead";

static int run_program(const char *const *argv) { return child_wait(child_start(".run", argv)); }

static bool has_payload_run(void) {
    REQUIRE(run_program(ARGV("find", test_directory(), "-name", "ran")) == 0);
    return child_read_stdout(".run")[0];
}

TEST(nothing_of_ours_can_start_a_shell) {
    REQUIRE(run_program(ARGV("nm", "--dynamic", "--undefined-only", playhead,
                             BINARY_DIR "/bin/playhead-host", BINARY_DIR "/lib/libplayhead_core.so",
                             BINARY_DIR "/lib/libplayhead_player.so")) == 0);
    const char *imports = child_read_stdout(".run");
    assert_contains(imports, " posix_spawn");
    static const char *const shells[] = {"system", "popen", "wordexp"};
    for (size_t i = 0; i < PH_COUNT(shells); i++)
        assert_true(!strstr(imports, FORMAT(" %s@", shells[i])) &&
                    !strstr(imports, FORMAT(" %s\n", shells[i])));
}

TEST(paths_and_names_that_look_like_commands_and_formats_are_only_text) {
    const char *directory = test_path(PAYLOAD);
    REQUIRE(chdir(test_directory()) == 0 && run_program(ARGV(playhead, "new", directory)) == 0);
    test_write(PAYLOAD "/" PAYLOAD ".scene.toml",
               "[[object]]\nname = \"" PAYLOAD "\"\nparent = \"" PAYLOAD "!\"");
    assert_int_equal(run_program(ARGV(playhead, "check", directory)), 1);
    assert_contains(child_read_stderr(".run"), PAYLOAD
                    ".scene.toml:3:10: error: object.parent: unknown object \"" PAYLOAD "!\"");
    workbench_fixture_open((ph_workbench_desc){.path = directory});
    call_command("create", "{\"name\": \"" PAYLOAD "\"}");
    call_command("play", "{\"paused\": true}");
    assert_string_equal(
        require_text_at(call_command("get", "{\"target\": \"object:" PAYLOAD "\"}"), "name"),
        PAYLOAD);
    workbench_fixture_close();
    REQUIRE(chdir("/") == 0);
    assert_false(has_payload_run());
}

TEST(opening_checking_and_reading_a_recording_run_none_of_a_projects_code) {
    write_box_project(GAME(0));
    test_write("CMakeLists.txt", "file(TOUCH ran)\nmessage(FATAL_ERROR \"far enough\")");
    test_write("project.toml", "[game]\ntarget = 'game'\nplugins = ['trap.so']");
    test_write("trap.c", FORMAT("#include <stdio.h>\n__attribute__((constructor)) void f(void) { "
                                "fopen(\"%s\", \"w\"); }",
                                test_path("ran")));
    REQUIRE(run_program(ARGV("cc", "-shared", "-fPIC", "-o", test_path("trap.so"),
                             test_path("trap.c"))) == 0);
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true, \"simulate\": true}");
    call_command("record", FORMAT("{\"path\": \"%s\"}", test_path("run.phrec")));
    REQUIRE(has_payload_run() && remove(test_path("ran")) == 0);

    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("inspect", "{\"targets\": [\"object:box\"]}");
    call_command("set", "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 50}");
    call_command("save", NULL);
    call_command("dump", NULL);
    assert_int_equal(run_program(ARGV(playhead, "check", test_directory())), 0);
    ph_recording *recording = ph_recording_read(test_path("run.phrec"), &test_error);
    ph_problems problems = {0};
    ph_scene_release(ph_recording_load_scene(recording, test_directory(), &problems));
    ph_problems_free(&problems);
    ph_recording_destroy(recording);
    assert_false(has_payload_run());
    expect_rejection(PH_BUILD_FAILED, "play", NULL);
    assert_true(has_payload_run());
    workbench_fixture_close();
}
