// A game's own executable, in a real window.
#include "player/player_fixture.h"
#include "player/x11_fixture.h"

#include <stdlib.h>
#include <unistd.h>

static void launch_probe(void) {
    desktop_launch(ARGV(probe_program, write_probe_project((probe_desc){0}), "--size", "200x120"));
    AWAIT(is_red(desktop_read_pixel(100, 60)));
}

TEST(the_window_shows_the_scene_at_any_size_and_closes) {
    launch_probe();
    REQUIRE(desktop_title_contains("probe"));
    REQUIRE(is_blue(desktop_read_pixel(2, 2)));
    const uint64_t first = desktop_hash_pixels(desktop_get_window_region());
    AWAIT(desktop_hash_pixels(desktop_get_window_region()) != first);

    run_xdotool("windowsize --sync WINDOW 400 200");
    AWAIT(is_red(desktop_read_pixel(200, 100)) && is_blue(desktop_read_pixel(398, 2)));
    run_xdotool("key F11");
    AWAIT(desktop_full_screen_is_requested());
    assert_int_equal(desktop_close(), 0);
}

TEST(keys_and_the_mouse_reach_the_game) {
    launch_probe();
    run_xdotool("key space");
    AWAIT(strstr(read_probe_trace(), "jump pressed\njump released\n"));
    desktop_move_pointer(50, 90);
    run_xdotool("click 1 click 4");
    AWAIT(strstr(read_probe_trace(), "pointer 0.25 0.75") &&
          strstr(read_probe_trace(), "wheel 1.00"));

    run_xdotool("key c");
    AWAIT(desktop_pointer_is_grabbed());
    run_xdotool("mousemove_relative 300 0");
    AWAIT(strstr(read_probe_trace(), "look 300.00"));

    run_xdotool("keydown m");
    AWAIT(strstr(read_probe_trace(), "marker pressed"));
    desktop_set_focus(false);
    AWAIT(strstr(read_probe_trace(), "marker released"));
    run_xdotool("keyup m");

    desktop_set_focus(true);
    run_xdotool("key f");
    assert_int_equal(desktop_wait(), 1);
}

TEST(a_window_ends_on_the_same_tick_and_state_as_a_headless_run) {
    const char *project = write_probe_project((probe_desc){0});
    // So fast that every frame has several ticks due.
    test_write("probe/main.scene.toml",
               ph_arena_format(test_arena(), "%s[physics]\nrate = 1000\n", probe_scene));
    desktop_launch(ARGV(probe_program, project, "--size=64x64", "--ticks=45", "--dump=-"));
    assert_int_equal(desktop_wait(), 0);
    const pid_t headless = child_start(
        "headless", ARGV(probe_program, project, "--headless", "--ticks=45", "--dump=-"));
    assert_int_equal(child_wait(headless), 0);
    const char *const outputs[] = {child_read_stdout("program"), child_read_stdout("headless")};
    const ph_value in_window = parse_json(outputs[0], strlen(outputs[0]));
    const ph_value in_headless = parse_json(outputs[1], strlen(outputs[1]));
    assert_near(require_number_at(&in_window, "tick"), 45, 0);
    REQUIRE(ph_value_equal(ph_value_member(&in_window, "objects"),
                           ph_value_member(&in_headless, "objects")));
}

static bool is_green(rgb c) { return c.g > 200 && c.r < 50; }

TEST(a_menu_is_clicked_and_what_it_sets_is_there_in_the_next_run) {
    enum { LEFT = 70, FIRST_ROW = 51, THIRD_ROW = 69 };
    test_write("data/playhead/probe/settings.toml", "not = [toml");
    launch_probe();
    run_xdotool("key Escape");
    AWAIT(is_green(desktop_read_pixel(LEFT, FIRST_ROW)));
    desktop_move_pointer(LEFT, FIRST_ROW);
    run_xdotool("click 1");
    AWAIT(strstr(read_probe_trace(), "marker pressed"));
    run_xdotool("key Down Left Down Return q");
    AWAIT(is_green(desktop_read_pixel(LEFT - 3, THIRD_ROW)));
    run_xdotool("key m");
    AWAIT(strstr(read_probe_trace(), "marker released\nmarker pressed"));
    assert_null(strstr(read_probe_trace(), "fire"));
    assert_int_equal(desktop_close(), 0);
    const char *stored =
        (const char *)test_read(test_path("data/playhead/probe/settings.toml")).data;
    assert_contains(stored, "music = 0.900\n");
    assert_contains(stored, "jump = [\"q\"]");
    REQUIRE(access(test_path("data/playhead/probe/settings.toml.damaged"), F_OK) == 0);

    launch_probe();
    run_xdotool("key q");
    AWAIT(strstr(read_probe_trace(), "jump pressed"));
    assert_int_equal(desktop_close(), 0);
}

TEST(sound_reaches_the_device_and_a_missing_device_is_one_notice) {
    const char *project = write_probe_project((probe_desc){.has_sound = true});
    use_file_as_sound_device();
    desktop_launch(ARGV(probe_program, project, "--size=64x64"));
    AWAIT(device_has_played(0.25f));
    assert_int_equal(desktop_close(), 0);

    setenv("SDL_AUDIODRIVER", "absent", true);
    desktop_launch(ARGV(probe_program, project, "--size=64x64", "--ticks=20"));
    assert_int_equal(desktop_wait(), 0);
    unsetenv("SDL_AUDIODRIVER");
    const char *notice = strstr(child_read_stderr("program"), "no sound device");
    REQUIRE(notice && !strstr(notice + 1, "no sound device"));
}

// Plays one tick in a window, and returns the game's line about its seed.
static const char *run_for_seed(const char *project, const char *option) {
    desktop_launch(ARGV(probe_program, project, "--size=64x64", "--ticks=1", option));
    assert_int_equal(desktop_wait(), 0);
    return child_read_stdout("program");
}

TEST(each_run_in_a_window_has_a_new_seed_which_its_recording_holds) {
    const char *project = write_probe_project((probe_desc){0}),
               *recording = test_path("run.recording");
    const char *record = ph_arena_format(test_arena(), "--record=%s", recording);
    const char *first = run_for_seed(project, record), *second = run_for_seed(project, record);
    assert_string_not_equal(first, second);
    const pid_t replay =
        child_start("replay", ARGV(probe_program, project, "--headless", "--replay", recording));
    assert_int_equal(child_wait(replay), 0);
    assert_contains(child_read_stdout("replay"), second);
    assert_contains(run_for_seed(project, "--seed=0"), "seed 0\n");
    child_wait(child_start("headless", ARGV(probe_program, project, "--headless", "--ticks=1")));
    assert_contains(child_read_stdout("headless"), "seed 0\n");
}

TEST(key_labels_follow_a_change_of_the_keyboard_layout) {
    launch_probe();
    desktop_set_keyboard_layout("fr");
    AWAIT(strstr(read_probe_trace(), "forward is Z"));
    launch_probe();
    test_write("notes", "");
    AWAIT(strstr(read_probe_trace(), "forward is Z"));
    desktop_set_keyboard_layout("us");
    assert_int_equal(desktop_close(), 0);
}
