// The timeline, the bar under the viewport and the Time menu, in the real window.
#include "editor/editor_driver.h"

#include <unistd.h>

enum { LAST_TICK = 120 };

static double get_status_number(const char *key) {
    return require_number_at(editor_call("status", "{}"), key);
}

static bool is_looping(void) { return !json_equals(editor_call("status", "{}"), "loop", "null"); }

static void play_falling_box(pid_t (*launch)(const char *path)) {
    launch(test_write("main.scene.toml",
                      "[[object]]\nname = 'box'\nmesh = 'box'\nat = [0, 9, 0]\nbody = {}\n"));
    editor_call("play", "{'paused': true}");
    editor_call("step", ph_arena_format(test_arena(), "{'ticks': %d}", LAST_TICK));
    widget_click("outliner/object:box");
    widget_click("bottom/timeline");
}

// The scrub bar spans twice the played ticks.
static double scrub_to_middle(void) {
    const region bar = widget_get_region("scrub/track");
    desktop_move_pointer(bar.x + bar.width / 4, bar.y + bar.height / 2);
    run_xdotool("click 1");
    AWAIT(get_status_number("tick") < LAST_TICK);
    return get_status_number("tick");
}

// Looks for the height curve in the lower part of one column. Its green is yellower than that of
// the cost graph.
static bool is_height_plotted(void) {
    const region r = widget_get_region("timeline/lanes");
    for (int y = r.y + r.height * 3 / 4; y < r.y + r.height; y++) {
        const rgb c = desktop_read_pixel(r.x + r.width * 9 / 20, y);
        if (c.g > c.r + 20 && c.r > c.b + 10) return true;
    }
    return false;
}

static void confirm_dialog(const char *button) {
    widget_click(button);
    AWAIT(!widget_is_visible(button));
}

static void stop_and_close(void) {
    editor_call("stop", "{}");
    AWAIT(editor_state_is("Editing"));
    assert_int_equal(desktop_close(), 0);
}

TEST(the_past_can_be_scrubbed_marked_plotted_replaced_and_looped) {
    play_falling_box(editor_launch_with_pixels);
    const double middle = scrub_to_middle();
    widget_click("scrub/step-back");
    AWAIT(get_status_number("tick") == middle - 1);
    widget_click("bottom/bookmark");
    AWAIT(editor_call("bookmarks", "{}")->count == 1);
    widget_drag("timeline/lanes", -100, 0);
    AWAIT(get_status_number("tick") > middle && get_status_number("tick") < LAST_TICK);
    assert_near(get_status_number("last_tick"), LAST_TICK, 0);

    assert_false(is_height_plotted());
    widget_choose("bottom/plot", "box · at");
    AWAIT(is_height_plotted());

    widget_click("scrub/take-over");
    AWAIT(editor_state_is("Playing"));
    editor_call("pause", "{}");
    widget_click("scrub/restore-future");
    AWAIT(!widget_is_enabled("scrub/restore-future") &&
          get_status_number("last_tick") == LAST_TICK);

    widget_click("scrub/loop");
    AWAIT(is_looping());
    stop_and_close();
}

// The position must map to a tick other than the current one.
static double click_lanes(int x, int y) {
    const double before = get_status_number("tick");
    desktop_move_pointer(x, y);
    run_xdotool("click 1");
    AWAIT(get_status_number("tick") != before);
    return get_status_number("tick");
}

TEST(a_click_near_a_mark_goes_to_it_and_the_wheel_zooms) {
    play_falling_box(editor_launch);
    editor_call("step", "{'ticks': 3000}");
    editor_call("bookmark", "{}");
    const double marked = get_status_number("tick");
    editor_call("step", "{'ticks': 3000}");
    const region r = widget_get_region("timeline/lanes");
    const int left = r.x + r.width / 4, right = r.x + r.width * 3 / 4, ruler = r.y + 8;
    const double first = click_lanes(left, ruler), span = click_lanes(right, ruler) - first;
    const int mark = left + (int)((marked - first) / span * (right - left));
    assert_near(click_lanes(mark + 3, ruler), marked, 0);

    run_xdotool("click --repeat 4 --delay 0 4");
    const double zoomed_first = click_lanes(left, ruler);
    REQUIRE(zoomed_first > first && click_lanes(right, ruler) - zoomed_first < span * 0.7);

    editor_call("speed", "{'speed': 0.1}");
    widget_click("toolbar/play");
    AWAIT(editor_state_is("Replaying"));
    stop_and_close();
}

TEST(the_time_menu_saves_a_moment_and_a_recording_which_it_opens_again) {
    play_falling_box(editor_launch);
    menu_choose("time", "save-moment");
    confirm_dialog("dialog/Save");
    AWAIT(access(test_path("tick-120.scene.toml"), F_OK) == 0);
    menu_choose("time", "save-recording");
    confirm_dialog("dialog/Save");
    AWAIT(access(test_path("play.recording"), F_OK) == 0);
    editor_call("stop", "{}");
    AWAIT(editor_state_is("Editing"));

    menu_choose("time", "open-recording");
    widget_type("popup/search",
                test_write_bytes(".elsewhere/a.bin", test_read(test_path("play.recording"))));
    AWAIT(editor_state_is("Paused"));
    editor_call("stop", "{}");
    const char *name =
        ph_arena_format(test_arena(), ".state/playhead/%s-20270101-120000-7.recording",
                        strrchr(test_directory(), '/') + 1);
    const char *crash_choice = ph_arena_format(test_arena(), "choices/%s", test_write(name, ""));
    menu_choose("time", "open-recording");
    AWAIT(widget_is_visible(crash_choice));
    widget_click("choices/play.recording");
    AWAIT(editor_state_is("Paused"));
    REQUIRE(get_status_number("tick") == 0 && get_status_number("last_tick") == LAST_TICK);
    stop_and_close();
}

TEST(the_time_menu_replaces_a_project_file_only_after_confirmation) {
    const char *path = test_write("play.recording", "notes");
    play_falling_box(editor_launch);
    menu_choose("time", "save-recording");
    confirm_dialog("dialog/Save");
    AWAIT(widget_is_visible("dialog/Replace"));
    assert_string_equal((const char *)test_read(path).data, "notes");
    confirm_dialog("dialog/Replace");
    AWAIT(test_read(path).size > strlen("notes"));
    stop_and_close();
}

TEST(each_overlay_button_switches_its_overlay) {
    play_falling_box(editor_launch);
    const ph_value *initial = editor_call("overlays", "{}");
    for (const ph_member *m = initial->members; m < initial->members + initial->count; m++) {
        widget_click(ph_arena_format(test_arena(), "viewport/%s", m->key));
        AWAIT(json_equals(editor_call("overlays", "{}"), m->key,
                          m->value.boolean ? "false" : "true"));
    }
    stop_and_close();
}
