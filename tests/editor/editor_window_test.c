// The editor's window on a scene with no game code.
#include "editor/editor_driver.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static rgb read_border_color(void) {
    const region r = widget_get_region("viewport");
    return desktop_read_pixel(r.x + r.width - 2, r.y + r.height / 4);
}

static bool is_green(rgb c) { return c.g > 180 && c.r < 100; }
static bool is_amber(rgb c) { return c.r > 220 && c.g > 150 && c.b < 100; }

static bool buttons_match(bool play, bool pause, bool step, bool stop) {
    return widget_is_enabled("toolbar/play") == play &&
           widget_is_enabled("toolbar/pause") == pause &&
           widget_is_enabled("toolbar/step") == step && widget_is_enabled("toolbar/stop") == stop;
}

static void await_editing(void) {
    AWAIT(editor_state_is("Editing") && buttons_match(true, false, false, false) &&
          is_blue(read_border_color()));
}

static void await_playing(void) {
    AWAIT(editor_state_is("Playing") && buttons_match(false, true, false, true) &&
          is_green(read_border_color()));
}

static void await_paused(void) {
    AWAIT(editor_state_is("Paused") && buttons_match(true, true, true, true) &&
          is_amber(read_border_color()));
}

static uint64_t launch_probe(void) {
    editor_launch_with_pixels(write_probe_project((probe_desc){0}));
    await_editing();
    REQUIRE(is_red(read_viewport_center()));
    return hash_viewport_pixels();
}

TEST(the_buttons_play_pause_step_and_stop_and_stop_restores_every_pixel) {
    REQUIRE(chdir(write_probe_project((probe_desc){0})) == 0);
    const uint64_t authored = launch_probe();
    REQUIRE(chdir("/") == 0);

    widget_click("toolbar/play");
    await_playing();
    const uint64_t playing = hash_viewport_pixels();
    AWAIT(hash_viewport_pixels() != playing);
    widget_click("toolbar/pause");
    await_paused();
    const uint64_t paused = hash_viewport_pixels();
    widget_click("toolbar/step");
    AWAIT(hash_viewport_pixels() != paused);
    await_paused();
    widget_click("toolbar/play");
    await_playing();
    widget_click("toolbar/stop");
    await_editing();
    assert_int_equal(hash_viewport_pixels(), authored);

    AWAIT(widget_is_visible("tooltip"));
    assert_int_equal(desktop_close(), 0);
    assert_int_equal(count_all_files(test_path("probe")), 2);
}

static void step_with_key(const char *key) {
    const uint64_t paused = hash_viewport_pixels();
    run_xdotool("key %s", key);
    AWAIT(hash_viewport_pixels() != paused);
    await_paused();
}

TEST(the_shortcuts_do_what_the_buttons_do) {
    launch_probe();
    run_xdotool("key F5");
    await_playing();
    run_xdotool("key F6");
    await_paused();
    step_with_key("F7");
    run_xdotool("key F6");
    await_playing();
    run_xdotool("key F8");
    await_editing();

    run_xdotool("key ctrl+p");
    await_playing();
    run_xdotool("key ctrl+p");
    await_paused();
    step_with_key("ctrl+period");
    run_xdotool("key ctrl+p");
    await_playing();
    run_xdotool("key shift+F8");
    await_editing();

    run_xdotool("key F11");
    AWAIT(desktop_full_screen_is_requested());
    run_xdotool("key ctrl+q");
    assert_int_equal(desktop_wait(), 0);
}

TEST(the_window_attaches_to_a_listening_game_and_leaves_it_running) {
    launch_probe();
    const char *socket_path = test_path("game.socket");
    const pid_t game = child_start("game", ARGV(playhead_program, "run", test_path("probe"),
                                                "--headless", "--listen", socket_path));
    AWAIT(access(socket_path, F_OK) == 0);
    // These belong to Launch and Attach, which are disabled here, and not to the Play of F5.
    run_xdotool("key ctrl+F5 ctrl+shift+F5");
    menu_choose("play", "attach-socket");
    widget_type("dialog/text", socket_path);
    AWAIT(editor_state_is("Attached"));
    run_xdotool("key F6");
    await_paused();
    step_with_key("F7");
    run_xdotool("key F8");
    await_editing();
    assert_int_equal(desktop_close(), 0);
    kill(game, SIGTERM);
    assert_int_equal(child_wait(game), 128 + SIGTERM);
}

TEST(each_gesture_moves_the_free_camera_and_the_scenes_own_is_a_key_away) {
    static const char *const gestures[] = {
        "mousedown 2 mousemove_relative 80 0 mouseup 2",
        "keydown alt mousedown 1 mousemove_relative 0 60 mouseup 1 keyup alt",
        "keydown shift mousedown 2 mousemove_relative 80 0 mouseup 2 keyup shift",
        "click 4",
    };
    const uint64_t authored = launch_probe();
    for (size_t i = 0; i < PH_COUNT(gestures); i++) {
        widget_hover("viewport");
        run_xdotool("%s", gestures[i]);
        AWAIT(hash_viewport_pixels() != authored);
        run_xdotool("key %s", i % 2 ? "Home" : "F9");
        AWAIT(hash_viewport_pixels() == authored);
    }

    run_xdotool("mousedown 3 keydown d");
    AWAIT(is_blue(read_viewport_center()));
    run_xdotool("keyup d mouseup 3");
    AWAIT(!desktop_pointer_is_grabbed());

    // Play looks through the game's camera, and Stop returns to the view from before it.
    run_xdotool("key F5");
    await_playing();
    REQUIRE(is_red(read_viewport_center()));
    widget_click("toolbar/camera");
    AWAIT(widget_is_enabled("toolbar/reset-camera"));
    widget_hover("viewport");
    run_xdotool("keydown shift mousedown 2 mousemove_relative 200 0 mouseup 2 keyup shift");
    AWAIT(is_blue(read_viewport_center()));
    widget_click("toolbar/camera");
    AWAIT(is_red(read_viewport_center()));
    run_xdotool("key F8");
    await_editing();
    REQUIRE(is_blue(read_viewport_center()));
    widget_click("toolbar/reset-camera");
    AWAIT(hash_viewport_pixels() == authored);
    assert_int_equal(desktop_close(), 0);
}

TEST(a_broken_scene_shows_its_problems_until_it_is_fixed) {
    const char *project = write_probe_project((probe_desc){0});
    test_write("probe/main.scene.toml", "[camera]\nfov = 'wide'\n");
    editor_launch_with_pixels(project);
    AWAIT(editor_state_is("Not loaded") && widget_is_visible("problem-list"));
    REQUIRE(buttons_match(false, false, false, false));
    assert_contains(child_read_stderr("program"), "main.scene.toml:2:");
    run_xdotool("key F5 F9 Home ctrl+l ctrl+r click 4 click 2");

    AWAIT(widget_is_enabled("problems/retry"));
    widget_hover("problems/retry");
    AWAIT(widget_is_visible("tooltip"));
    test_write("probe/main.scene.toml", probe_scene);
    widget_click("problems/retry");
    await_editing();
    assert_int_equal(desktop_close(), 0);
}

TEST(the_layout_follows_the_scale_the_split_and_the_window) {
    setenv("PLAYHEAD_SCALE", "1.25", true);
    launch_probe();
    unsetenv("PLAYHEAD_SCALE");
    assert_int_equal(widget_get_region("toolbar/play").height, 35);

    const region before = widget_get_region("viewport");
    widget_hover("window/bottom");
    run_xdotool("mousedown 1 mousemove_relative -- 0 -50 mouseup 1");
    AWAIT(abs(widget_get_region("viewport").height - (before.height - 50)) <= 1);

    run_xdotool("windowsize --sync WINDOW 1000 600");
    AWAIT(abs(widget_get_region("viewport").height - (before.height - 90)) <= 1);
    REQUIRE(is_red(read_viewport_center()));
    widget_click("toolbar/play");
    await_playing();
    assert_int_equal(desktop_close(), 0);
}

TEST(with_no_display_it_reports_it) {
    const pid_t editor = child_start("editor", ARGV("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY",
                                                    "-u", "SDL_VIDEODRIVER", playhead_program,
                                                    "edit", write_probe_project((probe_desc){0})));
    assert_int_equal(child_wait(editor), 1);
    assert_contains(child_read_stderr("editor"), "no display");
}
