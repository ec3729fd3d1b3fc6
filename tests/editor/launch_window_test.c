// The buttons that appear only for a damaged project, and those that start and attach to a game.
#include "editor/editor_driver.h"

#include <sys/stat.h>

static bool has_status(const char *key, const char *expected) {
    return json_equals(editor_call("status", "{}"), key, expected);
}

// The compiler blocks on the FIFO, so the build lasts until it is cancelled.
static void check_cancelled_launch(void) {
    const ph_bytes source = test_read(test_path("probe/src/game.c"));
    REQUIRE(mkfifo(test_path("blocked.h"), 0600) == 0);
    test_write("probe/src/game.c",
               ph_arena_format(test_arena(), "#include \"%s\"\n", test_path("blocked.h")));
    menu_choose("play", "launch");
    AWAIT(has_status("building", "true"));
    menu_choose("play", "cancel-build");
    AWAIT(has_status("building", "false"));
    test_write_bytes("probe/src/game.c", source);
}

static void check_launch_and_attach(void) {
    editor_call("watch", "{'on': false}");
    check_cancelled_launch();
    menu_choose("play", "launch");
    AWAIT(!has_status("launched_pid", "null"));
    // The game's window covers the editor's, and takes the focus.
    run_xdotool("search --sync --all --onlyvisible --pid %d --name . windowunmap --sync",
                (int)ph_value_at(editor_call("status", "{}"), "launched_pid")->integer);
    desktop_set_focus(true);
    menu_choose("play", "attach");
    AWAIT(has_status("attached", "true"));
}

TEST(the_window_repairs_a_build_shows_problems_launches_and_attaches) {
    const char *project = write_probe_project((probe_desc){.has_game = true});
    test_write(
        "probe/build/development/CMakeCache.txt",
        "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere\nCMAKE_CACHEFILE_DIR:INTERNAL=/elsewhere\n");
    editor_launch(project);
    widget_click("setup/repair");
    AWAIT(!widget_is_visible("setup/repair") && has_status("building", "false"));

    test_write("probe/main.scene.toml", "[camera]\nfov = 'wide'\n");
    AWAIT(widget_is_visible("broken/show-problems"));
    widget_click("bottom/log");
    AWAIT(!widget_is_visible("problem-list"));
    widget_click("broken/show-problems");
    AWAIT(widget_count("problem-list") > 0);
    test_write("probe/main.scene.toml", probe_scene);
    AWAIT(!widget_is_visible("broken/show-problems"));

#ifdef __SANITIZE_ADDRESS__ // a game's executable can't link the sanitized libraries
    (void)check_launch_and_attach;
#else
    check_launch_and_attach();
#endif
    editor_call("stop", "{}");
    assert_int_equal(desktop_close(), 0);
}
