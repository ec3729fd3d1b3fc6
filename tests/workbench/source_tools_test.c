// The code editor and the terminal are scripts that record their arguments.
#include "workbench/workbench_fixture.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *write_recorder(const char *name) {
    const char *output = test_path("arguments");
    const char *path = test_write(
        ph_arena_format(test_arena(), "bin/%s", name),
        ph_arena_format(
            test_arena(),
            "#!/bin/sh\nprintf '<%%s>' \"${0##*/}\" \"$@\" > '%s~'\n/bin/mv '%s~' '%s'\n", output,
            output, output));
    REQUIRE(chmod(path, 0700) == 0);
    return path;
}

static void open_project(void) {
    setenv("XDG_CONFIG_HOME", test_path("config"), true);
    setenv("PATH", test_path("bin"), true);
    unsetenv("VISUAL");
    unsetenv("TERMINAL");
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){0});
}

// `expected` has one %s, for the absolute path of `file`.
static void assert_opens_with(const char *file, const char *expected) {
    call_command("open_source",
                 ph_arena_format(test_arena(), "{\"file\": \"%s\", \"line\": 7}", file));
    WAIT_UNTIL(access(test_path("arguments"), F_OK) == 0);
    const int prefix_length = (int)strcspn(expected, "%");
    assert_string_equal((const char *)test_read(test_path("arguments")).data,
                        ph_arena_format(test_arena(), "%.*s%s%s", prefix_length, expected,
                                        test_path(file), expected + prefix_length + 2));
    unlink(test_path("arguments"));
}

TEST(the_preference_overrides_visual_which_overrides_the_desktop_handler) {
    open_project();
    assert_contains(expect_rejection(PH_UNAVAILABLE, "open_source", "{\"file\": \"project.toml\"}")
                        ->error.message,
                    "code_editor");
    write_recorder("xdg-open");
    assert_opens_with("project.toml", "<xdg-open><%s>");
    write_recorder("code");
    setenv("VISUAL", "code --reuse-window", true);
    assert_opens_with("project.toml", "<code><--reuse-window><--goto><%s:7:1>");
    write_recorder("my editor");
    call_command("preferences", "{\"code_editor\": \"'my editor' -l{line} {file}\"}");
    workbench_fixture_open((ph_workbench_desc){0});
    assert_opens_with("project.toml", "<my editor><-l7><%s>");
    call_command("preferences", "{\"code_editor\": \"\"}");
    assert_opens_with("project.toml", "<code><--reuse-window><--goto><%s:7:1>");
    workbench_fixture_close();
}

TEST(a_terminal_editor_gets_a_terminal) {
    open_project();
    setenv("VISUAL", "vim", true);
    assert_contains(expect_rejection(PH_UNAVAILABLE, "open_source", "{\"file\": \"project.toml\"}")
                        ->error.message,
                    "vim needs a terminal");
    write_recorder("xterm");
    assert_opens_with("project.toml", "<xterm><-e><vim><+7><%s>");
    write_recorder("kitty");
    call_command("preferences", "{\"terminal\": \"kitty\"}");
    assert_opens_with("project.toml", "<kitty><vim><+7><%s>");
    workbench_fixture_close();
}

TEST(a_file_name_is_one_literal_argument) {
    open_project();
    write_recorder("xdg-open");
    test_write("-a $HOME; {line} 'b'.c", "");
    assert_opens_with("-a $HOME; {line} 'b'.c", "<xdg-open><%s>");
    expect_rejection(PH_MISSING, "open_source", "{\"file\": \"absent.c\"}");
    workbench_fixture_close();
}

TEST(a_path_outside_the_project_is_relative_to_the_working_directory) {
    open_project();
    write_recorder("xdg-open");
    test_write("game/project.toml", "[project]\nscene = 'main.scene.toml'\n");
    workbench_fixture_open((ph_workbench_desc){.path = test_write("game/main.scene.toml", "")});
    char previous_directory[4096];
    REQUIRE(getcwd(previous_directory, sizeof previous_directory) && chdir(test_directory()) == 0);
    assert_opens_with("bin/xdg-open", "<xdg-open><%s>");
    REQUIRE(chdir(previous_directory) == 0);
    workbench_fixture_close();
}

TEST(invalid_preferences_are_reported_and_not_overwritten) {
    open_project();
    const char *path = test_write("config/playhead/preferences.toml", "\ncode_editor = 3\n");
    const ph_error *err =
        &expect_rejection(PH_MALFORMED, "preferences", "{\"terminal\": \"kitty\"}")->error;
    assert_string_equal(err->file, path);
    assert_int_equal(err->place.line, 2);
    assert_string_equal((const char *)test_read(path).data, "\ncode_editor = 3\n");
    workbench_fixture_close();
}
